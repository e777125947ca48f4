"""How a node is used, judging by its ancestry: declared, read or written; in a type, on load or later."""

from collections.abc import Sequence
from itertools import pairwise

from tree_sitter import Node

from ndx.languages.javascript.builtins import names
from ndx.languages.javascript.syntax import (
    CLASSES,
    FIELDS,
    FUNCTIONS,
    WRAPPERS,
    contains,
    field,
    literal,
    part,
    parts,
    text,
)
from ndx.model.outline import Position

Chain = Sequence[Node]

IDENTIFIERS = frozenset(
    {"identifier", "type_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"}
)
# Methods of arrays and strings that call their argument before they return.
CALLS_BACK = names(
    "every filter find findIndex findLast flatMap forEach from map reduce reduceRight replace replaceAll some sort "
    "toSorted"
)
_TYPE_CONTEXTS = names(
    "type_identifier type_annotation type_arguments type_parameters type_alias_declaration interface_declaration "
    "implements_clause type_query nested_type_identifier ambient_declaration function_signature method_signature "
    "abstract_method_signature index_signature type_predicate_annotation asserts_annotation"
)
# The metadata says `Array`, `Function` or `Object` for these, or nothing at all.
_BEYOND_METADATA = names("statement_block type_arguments array_type tuple_type function_type object_type")
_PATTERNS = {
    "object_pattern": "",
    "array_pattern": "",
    "rest_pattern": "",
    "pair_pattern": "value",
    "assignment_pattern": "left",
    "object_assignment_pattern": "left",
}
_REFERS_BY_NAME = frozenset(
    {"generic_type", "export_specifier", "jsx_opening_element", "jsx_closing_element", "jsx_self_closing_element"}
)
_ONLY_USE = names("call_expression new_expression export_statement extends_clause class_heritage")
MEMBER_ACCESS = {
    "member_expression": ("object", "property"),
    "nested_identifier": ("object", "property"),
    "nested_type_identifier": ("module", "name"),
}


def is_use(chain: Chain) -> bool:
    """Whether the identifier refers to something, rather than declaring it or naming a tag or a member."""
    node, parent = chain[-1], chain[-2]
    if node.type not in IDENTIFIERS or parent.type in ("jsx_namespace_name", "namespace_export"):
        return False
    if parent.type in _REFERS_BY_NAME:
        is_tag = parent.type.startswith("jsx") and text(node)[:1].islower()
        return not is_tag and field(parent, "alias") != node
    target, holder = _out_of_patterns(chain, len(chain) - 1)
    if holder.type == "for_in_statement":
        return not (field(holder, "kind") and field(holder, "left") == target)
    if holder.type == "formal_parameters":
        return False
    return all(field(holder, name) != target for name in ("name", "pattern", "parameter"))


def members(chain: Chain) -> tuple[tuple[str, ...], int]:
    """The names read from the identifier, and where in the chain the whole access is."""
    read, at = [], len(chain) - 1
    while at > 1:
        node, parent = chain[at], chain[at - 1]
        owner, name = MEMBER_ACCESS.get(parent.type, ("", ""))
        if owner and field(parent, owner) == node:
            read.append(text(field(parent, name)))
        elif parent.type == "subscript_expression" and (key := literal(field(parent, "index"))):
            read.append(key)
        elif parent.type not in WRAPPERS or parts(parent)[0] != node:
            break
        at -= 1
    return tuple(read), at


def is_written(chain: Chain, at: int) -> bool:
    target, holder = _out_of_patterns(chain, at)
    if holder.type in ("assignment_expression", "augmented_assignment_expression", "for_in_statement"):
        return field(holder, "left") == target
    return holder.type == "update_expression" or (holder.type == "unary_expression" and bool(part(holder, "delete")))


def is_held(chain: Chain) -> bool:
    """Whether the value is kept or passed on, and not just called, extended, tested for or given to a `map`."""
    parent = chain[-2]
    if parent.type == "arguments":
        return text(field(field(chain[-3], "function") or chain[-3], "property")) not in CALLS_BACK
    is_tag = parent.type.startswith("jsx_") and parent.type != "jsx_expression"
    return not (is_tag or parent.type in _ONLY_USE or text(field(parent, "operator")) == "instanceof")


def _out_of_patterns(chain: Chain, at: int) -> tuple[Node, Node]:
    while (side := _PATTERNS.get(chain[at - 1].type)) is not None:
        if side and field(chain[at - 1], side) != chain[at]:
            break
        at -= 1
    return chain[at], chain[at - 1]


def position(chain: Chain) -> Position:
    later = False
    for at, (parent, node) in enumerate(pairwise(chain)):
        kind = parent.type
        if node.type in _TYPE_CONTEXTS or _is_type_export(parent):
            return "type"
        if kind in ("as_expression", "satisfies_expression") and parts(parent)[0] != node:
            return "type"
        if kind in FUNCTIONS and not later:
            later = not _runs_with_the_class(chain[at + 1 : at + 4]) and not _runs_at_once(chain, at)
        elif kind in FIELDS and field(parent, "value") == node and not part(parent, "static"):
            later = True
    return "call" if later else "load"


def _is_type_export(node: Node) -> bool:
    return node.type in ("export_statement", "export_specifier") and part(node, "type") is not None


def _runs_with_the_class(inside: Chain) -> bool:
    """A method's computed name and its decorators, those of its parameters too."""
    return inside[0].type == "computed_property_name" or any(node.type == "decorator" for node in inside[:3])


def _runs_at_once(chain: Chain, at: int) -> bool:
    function = chain[at]
    while chain[at - 1].type in WRAPPERS:
        at -= 1
    parent = chain[at - 1]
    if parent.type == "arguments":
        return text(field(field(chain[at - 2], "function"), "property")) in CALLS_BACK
    if parent.type == "member_expression":
        return text(field(parent, "property")) in ("call", "apply")
    return parent.type == "call_expression" and contains(field(parent, "function"), function)


def is_in_decorated_signature(chain: Chain) -> bool:
    """Whether `emitDecoratorMetadata` turns this use in a type into a value."""
    at = next((at for at in range(len(chain) - 2, 0, -1) if chain[at].type == "class_body"), 0)
    inside = [node.type for node in chain[at + 1 :]]
    if not at or "type_annotation" not in inside or not _BEYOND_METADATA.isdisjoint(inside):
        return False
    member = chain[at + 1]
    if text(field(member, "name")) == "constructor" and chain[at - 1].type in CLASSES:
        return any(part(node, "decorator") for node in (chain[at - 2], chain[at - 1])) or _is_decorated(member)
    return _is_decorated(member)


def _is_decorated(member: Node) -> bool:
    before = member.prev_named_sibling
    while before and before.type == "comment":
        before = before.prev_named_sibling
    holders = [member, *parts(field(member, "parameters"))]
    return (before is not None and before.type == "decorator") or any(part(node, "decorator") for node in holders)
