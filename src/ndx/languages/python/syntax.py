"""Parsing, and small questions about tree-sitter's Python nodes."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

import tree_sitter_python
from tree_sitter import Language, Node, Parser

from ndx.languages.grammar_gaps import filled, gap, parse_across_gaps

FUNCTION_AND_CLASS = ("function_definition", "class_definition")
IMPORT_STATEMENTS = ("import_statement", "import_from_statement", "future_import_statement")
# Valid code that the grammar rejects, with what the parser is shown instead.
_BRIDGES = (
    gap(rb"(?m)(?:^|[:;])[ \t]*(lazy[ \t]+(?:import|from))\b", lambda found: found.split()[1].ljust(len(found))),
    # `return a, *(b)`, and `[*a for a in b]`
    gap(rb"""(?:[,=]|\breturn|\byield|\bin) (\*)(?=[(\[{"'-])""", filled(b"~")),
    gap(rb"[(\[{]\s*(\*\*?)(?=[^\n,]*\sfor\s)", filled(b"~")),
    # `f"{x:=^10}"`
    gap(rb"\{[^{}\n(]*(?:\([^{}\n]*\)[^{}\n(]*)?:(=)[<>^+\-#\w,.%]*[{}]", filled(b"<")),
    # `b"\u"`, and `rf"\{{"`
    gap(rb"(?<!\\)(?:\\\\)*(\\)[uU{}]", filled(b"_")),
    # Inside brackets, a line may be indented less than its block. The parser counts a tab as eight.
    gap(
        rb"(?m)^[^#\n]*(?:[-+/%|&^=<>~]|(?<!import )\*|(?<![.\d])\.|\b(?:and|or|not|in|is|if|else|for))\n( +)",
        filled(b"\t"),
    ),
)
_TARGET_GROUPS = {
    *("pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern", "dictionary_splat_pattern"),
    *("tuple", "list", "list_splat", "expression_list", "parenthesized_expression", "as_pattern_target"),
}


@cache
def grammar() -> Language:
    return Language(tree_sitter_python.language())


@cache
def _parser() -> Parser:
    return Parser(grammar())


@lru_cache(maxsize=8)  # an edited file is read for its facts, and then for its outline
def parse(text: bytes) -> Node:
    return parse_across_gaps(_parser(), text, _BRIDGES)


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def line_of(node: Node) -> int:
    return node.start_point[0] + 1


def end_line_of(node: Node) -> int:
    return node.end_point[0] + 1


def field(node: Node, name: str) -> Node | None:
    return node.child_by_field_name(name)


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments and line continuations."""
    return [child for child in node.named_children if not child.is_extra or child.is_error] if node else []


def ancestors(node: Node) -> Iterator[Node]:
    while parent := node.parent:
        yield parent
        node = parent


def undecorated(node: Node) -> Node:
    return (field(node, "definition") or node) if node.type == "decorated_definition" else node


def decorators(node: Node) -> list[Node]:
    """The expressions that decorate a statement."""
    if node.type != "decorated_definition":
        return []
    return [expression for child in node.children if child.type == "decorator" for expression in parts(child)]


def dotted(node: Node | None) -> str:
    """`a.b.c` for a chain of plain names, also when it is called or subscripted; otherwise empty."""
    names: list[str] = []
    if node and node.type in ("call", "subscript"):
        node = node.child(0)
    while node and node.type == "attribute":
        names.append(text_of(field(node, "attribute")))
        node = node.child(0)
    return ".".join([text_of(node), *reversed(names)]) if node and node.type == "identifier" else ""


def literal(node: Node | None) -> str | None:
    """The text between a string's quotes, unless it is computed."""
    if not node or node.type != "string" or any(child.type == "interpolation" for child in node.children):
        return None
    return "".join(text_of(child) for child in node.children if child.type == "string_content")


def targets(node: Node | None) -> list[Node]:
    """What an assignment, loop or `del` writes to, unpacked: names, attributes and subscripts."""
    if node is None:
        return []
    return [leaf for child in parts(node) for leaf in targets(child)] if node.type in _TARGET_GROUPS else [node]


def assignment(statement: Node) -> tuple[list[Node], Node | None]:
    """The targets and the value of `a = b = value`. No targets if the statement is something else."""
    found: list[Node] = []
    node = statement.child(0) if statement.type == "expression_statement" else None
    while node and node.type in ("assignment", "augmented_assignment"):
        found += targets(node.child(0))
        node = field(node, "right")
    return found, node


def alias_name(statement: Node) -> str:
    """The name in `type Name = ...`. Empty for `type(x).y = 1`, which the grammar mistakes for one."""
    found = re.match(r"type\s+(\w+)", text_of(statement)) if statement.type == "type_alias_statement" else None
    return found[1] if found else ""


def is_docstring(statement: Node) -> bool:
    first = statement.child(0) if statement.type == "expression_statement" else None
    return first is not None and first.type in ("string", "concatenated_string")


def first_error(root: Node) -> int:
    """The line of the first syntax error, or 0. The grammar lacks defaults for type parameters, which are fine."""
    todo = [root] if root.has_error else []
    while todo:
        node = todo.pop()
        if node.is_error or node.is_missing:
            return line_of(node)
        broken = [child for child in node.children if child.has_error]
        if not broken:
            return line_of(node)
        todo += [child for child in reversed(broken) if child.type != "type_parameter"]
    return 0
