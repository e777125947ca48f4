"""Small questions about syntax nodes."""

import re
import sys
from collections.abc import Collection, Iterator

from tree_sitter import Node

FUNCTION_DECLARATIONS = frozenset({"function_declaration", "generator_function_declaration"})
FUNCTION_VALUES = frozenset({"arrow_function", "function_expression", "generator_function"})
FUNCTIONS = FUNCTION_DECLARATIONS | FUNCTION_VALUES | {"method_definition"}
CLASSES = frozenset({"class_declaration", "abstract_class_declaration", "class"})
FIELDS = frozenset({"field_definition", "public_field_definition"})
VARIABLES = frozenset({"lexical_declaration", "variable_declaration"})
COMMENTS = frozenset({"comment", "html_comment"})
# They change nothing about the value inside them.
WRAPPERS = frozenset({"parenthesized_expression", "as_expression", "satisfies_expression", "non_null_expression"})
_ESCAPE = re.compile(r"(?s)\\(?:x([0-9a-fA-F]{2})|u([0-9a-fA-F]{4})|u\{([0-9a-fA-F]+)\}|(\r\n|.))")
_CONTROLS = dict(zip("0bfnrtv", "\0\b\f\n\r\t\v", strict=True)) | {"\n": "", "\r\n": ""}


def text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="surrogateescape") if node else ""


def line(node: Node) -> int:
    return node.start_point[0] + 1


def end_line(node: Node) -> int:
    return node.end_point[0] + 1


def field(node: Node | None, name: str) -> Node | None:
    return node.child_by_field_name(name) if node else None


def parts(node: Node | None) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if child.type not in COMMENTS] if node else []


def part(node: Node | None, kind: str) -> Node | None:
    """The first child of this kind, which may be a keyword."""
    return next((child for child in node.children if child.type == kind), None) if node else None


def unwrapped(node: Node) -> Node:
    while node.type in WRAPPERS and (inside := parts(node)):
        node = inside[0]
    return node


def literal(node: Node | None) -> str | None:
    """The contents of a string, or of a template with nothing to fill in."""
    if node and (node.type == "string" or (node.type == "template_string" and not part(node, "template_substitution"))):
        written = text(node)[1:-1]
        return _ESCAPE.sub(_unescaped, written) if "\\" in written else written
    return None


def _unescaped(escape: re.Match[str]) -> str:
    if digits := escape[1] or escape[2] or escape[3]:
        code = int(digits, 16)
        return chr(code) if code <= sys.maxunicode and not 0xD800 <= code <= 0xDFFF else escape[0]
    return _CONTROLS.get(escape[4], escape[4])


def key_name(node: Node | None) -> str:
    """A property or an exported name, which may be quoted; "" if it is computed."""
    if node is None or node.type == "computed_property_name":
        return ""
    return literal(node) or text(node)


def dotted(node: Node | None) -> str:
    """`a.b.c` for a plain chain of names; "" for anything else."""
    names = []
    while node and (node := unwrapped(node)).type == "member_expression":
        names.append(text(field(node, "property")))
        node = field(node, "object")
    if node is None or node.type not in ("identifier", "this", "meta_property"):
        return ""
    return ".".join([text(node), *reversed(names)])


def arguments(call: Node) -> list[Node]:
    listed = field(call, "arguments")
    return [listed] if listed and listed.type == "template_string" else parts(listed)


def contains(outer: Node | None, inner: Node) -> bool:
    return outer is not None and outer.start_byte <= inner.start_byte and inner.end_byte <= outer.end_byte


def ancestry(root: Node, node: Node) -> list[Node]:
    """From the root down to the node. `Node.parent` starts from the root each time, so this is the cheaper way up."""
    chain = [root]
    while chain[-1] != node and (child := chain[-1].child_with_descendant(node)):
        chain.append(child)
    return chain


def ancestries(root: Node, node: Node, kinds: Collection[str]) -> Iterator[list[Node]]:
    """That of each node of these kinds inside this one. One walk, since each alone would search a long list again."""
    chain = ancestry(root, node)
    todo = [(len(chain) - 1, node)]
    while todo:
        depth, current = todo.pop()
        chain[depth:] = [current]
        if current.type in kinds:
            yield chain.copy()
        todo.extend((depth + 1, child) for child in reversed(current.named_children))


def descendants(node: Node, skip: frozenset[str] = frozenset()) -> Iterator[Node]:
    """The named nodes in source order, this one first, without looking inside the kinds in `skip`."""
    todo = [node]
    while todo:
        yield (current := todo.pop())
        if current.type not in skip:
            todo.extend(reversed(current.named_children))


def pattern_names(node: Node | None) -> list[Node]:
    """The identifiers that a parameter list or a destructuring pattern binds."""
    if node is None:
        return []
    match node.type:
        case "identifier" | "shorthand_property_identifier_pattern":
            return [node]
        case "formal_parameters" | "object_pattern" | "array_pattern" | "rest_pattern":
            return [name for child in node.named_children for name in pattern_names(child)]
        case "pair_pattern":
            return pattern_names(field(node, "value"))
        case "assignment_pattern" | "object_assignment_pattern":
            return pattern_names(field(node, "left"))
        case "required_parameter" | "optional_parameter":
            return pattern_names(field(node, "pattern"))
    return []


def declaration_of(statement: Node) -> Node:
    """What a statement declares, without `export` and `declare`."""
    node = (field(statement, "declaration") if statement.type == "export_statement" else None) or statement
    if node.type in ("ambient_declaration", "expression_statement") and (inside := parts(node)):
        return inside[0] if node.type == "ambient_declaration" or inside[0].type == "internal_module" else node
    return node


def base_class(node: Node) -> Node | None:
    heritage = part(node, "class_heritage")
    if clause := part(heritage, "extends_clause"):
        return field(clause, "value")
    return parts(heritage)[0] if part(heritage, "extends") and parts(heritage) else None


def is_directive(statement: Node) -> bool:
    """A shebang, or a string such as "use strict"."""
    is_string = statement.type == "expression_statement" and part(statement, "string") is not None
    return is_string or statement.type == "hash_bang_line"
