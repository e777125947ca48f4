"""Which declaration inside a function or a block an identifier refers to."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tree_sitter import Node

from ndx.languages.javascript.syntax import (
    CLASSES,
    FUNCTION_DECLARATIONS,
    FUNCTION_VALUES,
    FUNCTIONS,
    VARIABLES,
    declaration_of,
    descendants,
    field,
    parts,
    pattern_names,
    text,
)

# Types and values have separate names: a parameter `Order` does not hide the type `Order`.
Declarations = dict[tuple[str, bool], Node]

_SIGNATURES = frozenset(
    {"function_signature", "method_signature", "abstract_method_signature", "call_signature", "construct_signature"}
    | {"function_type", "constructor_type"}
)
_TYPES = frozenset({"interface_declaration", "type_alias_declaration"})
_TAKE_PARAMETERS = FUNCTIONS | _SIGNATURES | CLASSES | _TYPES
_SCOPES = _TAKE_PARAMETERS | {"statement_block", "switch_body", "for_statement", "for_in_statement", "catch_clause"}
_NO_VAR_INSIDE = FUNCTIONS | CLASSES | {"expression_statement", "lexical_declaration", "return_statement"}


class JavaScriptScopes:
    """Each scope of a file is read once, when it is first asked about."""

    def __init__(self) -> None:
        self._known: dict[int, Declarations] = {}

    def binder(self, chain: Sequence[Node]) -> Node | None:
        """The identifier that declares the last node of an ancestry; None if that is at the top level, or nowhere."""
        is_type = chain[-1].type == "type_identifier" or chain[-2].type == "nested_type_identifier"
        key, outside = (text(chain[-1]), is_type), False
        for node, parent in pairwise(reversed(chain)):
            if node.type in _SCOPES and not outside and (found := self._declarations(node, parent).get(key)):
                return found
            # A decorator or a computed name is evaluated outside the method that it belongs to.
            names_method = node.type == "computed_property_name" and parent.type == "method_definition"
            outside = node.type == "decorator" or names_method or (outside and node.type not in _SCOPES)
        return None

    def declares(self, chain: Sequence[Node], name: str) -> bool:
        """Whether a function or a block around the node has something of this name."""
        scopes = (self._declarations(node, parent) for parent, node in pairwise(chain) if node.type in _SCOPES)
        return any((name, False) in scope or (name, True) in scope for scope in scopes)

    def _declarations(self, scope: Node, parent: Node) -> Declarations:
        if scope.id not in self._known:
            self._known[scope.id] = {(text(name), is_type): name for name, is_type in _declared(scope, parent)}
        return self._known[scope.id]


def declared_by(scope: Node) -> frozenset[str]:
    """The values that are local to a function, a block or a loop."""
    return frozenset(text(name) for name, is_type in _declared(scope, scope.parent or scope) if not is_type)


def _declared(scope: Node, parent: Node) -> Iterator[tuple[Node, bool]]:
    if scope.type in _TAKE_PARAMETERS:
        generics = (field(each, "name") for each in parts(field(scope, "type_parameters")))
        yield from ((name, True) for name in generics if name)
        values = pattern_names(field(scope, "parameters") or field(scope, "parameter"))
        own = field(scope, "name") if scope.type in FUNCTION_VALUES or scope.type == "class" else None
        yield from ((name, False) for name in ([own] if own else []) + values)
    elif scope.type == "catch_clause":
        yield from ((name, False) for name in pattern_names(field(scope, "parameter")))
    elif scope.type == "for_in_statement":
        yield from ((name, False) for name in _loop_variables(scope))
    else:
        cases = scope.named_children if scope.type == "switch_body" else [scope]
        yield from (found for case in cases for child in case.named_children for found in _in_statement(child))
        if parent.type in FUNCTIONS and b"var" in (scope.text or b""):
            yield from ((name, False) for name in hoisted(scope))


def _in_statement(statement: Node) -> Iterator[tuple[Node, bool]]:
    node = declaration_of(statement)
    if node.type in VARIABLES:
        yield from ((name, False) for each in node.named_children for name in pattern_names(field(each, "name")))
    elif name := field(node, "name"):
        if node.type in FUNCTION_DECLARATIONS or node.type in CLASSES or node.type == "enum_declaration":
            yield name, False
        if node.type in _TYPES or node.type in CLASSES or node.type == "enum_declaration":
            yield name, True


def _loop_variables(loop: Node) -> list[Node]:
    return pattern_names(field(loop, "left")) if field(loop, "kind") else []


def hoisted(body: Node) -> Iterator[Node]:
    """The names declared with `var`, at any depth of blocks."""
    for node in descendants(body, skip=_NO_VAR_INSIDE):
        if node.type == "variable_declaration":
            yield from (name for name, _ in _in_statement(node))
        elif node.type == "for_in_statement" and text(field(node, "kind")) == "var":
            yield from _loop_variables(node)
