"""What a module's top level defines and lists."""

import re
from collections.abc import Collection, Iterator

from tree_sitter import Node

from ndx.languages.python.guards import is_main
from ndx.languages.python.syntax import (
    FUNCTION_AND_CLASS,
    alias_name,
    assignment,
    decorators,
    dotted,
    field,
    parts,
    targets,
    text_of,
    undecorated,
)
from ndx.model.facts import DefinitionKind

_COMPOUND = {"if_statement", "try_statement", "with_statement", "for_statement", "while_statement", "match_statement"}
_CLAUSES = {"block", "elif_clause", "else_clause", "except_clause", "finally_clause", "case_clause"}
_CALL = re.compile(rb"\b(?!(?:compile|TypeVar|NewType|namedtuple|object|frozenset|set|dict|list|tuple)\()\w+\(|[\])]\(")


def flatten(statement: Node) -> Iterator[Node]:
    """A statement, and those in its branches. Leaves out the body of a main guard, which importers never see."""
    if statement.type not in _CLAUSES:
        yield statement
    if statement.type in _COMPOUND or statement.type in _CLAUSES:
        skipped = field(statement, "consequence") if is_main(field(statement, "condition")) else None
        for child in parts(statement):
            if child != skipped and (statement.type == "block" or child.type in _CLAUSES):
                yield from flatten(child)


def bound_by(statement: Node) -> list[tuple[str, DefinitionKind]]:
    """The names that a statement defines, not counting imports and its branches."""
    inner = undecorated(statement)
    if inner.type in FUNCTION_AND_CLASS:
        return [(text_of(field(inner, "name")), "class" if inner.type == "class_definition" else "function")]
    if name := alias_name(statement):
        return [(name, "type")]
    written = targets(field(statement, "left")) if statement.type == "for_statement" else assignment(statement)[0]
    return [(text_of(target), "variable") for target in written if target.type == "identifier"]


def listed_by(statement: Node, text: bytes) -> list[str]:
    """The names that a statement puts in `__all__`."""
    if not text.startswith(b"__all__", statement.start_byte):
        return []
    return list(map("".join, re.findall(r"""['"](\w+)['"]|(\w+)\.__name__""", re.sub("#.*", "", text_of(statement)))))


def is_plain(statement: Node, text: bytes) -> bool:
    """Whether a definition has no decorator, and calls nothing but what makes a pattern, a type or a container."""
    if statement.type in FUNCTION_AND_CLASS:
        return True
    return statement.type != "decorated_definition" and not _CALL.search(text, *statement.byte_range)


def does_more_than_define(statement: Node, defined: Collection[str]) -> bool:
    """For each of `flatten`'s statements. To hang a function on one of the module's objects is to do more."""
    if statement.type == "decorated_definition":
        applied = (dotted(each).partition(".") for each in decorators(statement))
        return any(head in defined and member for head, _, member in applied)
    if statement.type != "expression_statement":
        return statement.type in ("with_statement", "while_statement", "raise_statement")
    written, value = assignment(statement)
    if written:
        return any(text_of(target.child(0) or target) not in defined for target in written if target.child_count)
    return value is not None and value.type in ("call", "await") and not dotted(value).startswith("__all__.")
