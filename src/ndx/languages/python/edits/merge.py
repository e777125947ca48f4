"""Replacing a function by an import of its twin."""

import re

from tree_sitter import Node

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError, IsOffered
from ndx.languages.python.edits import spans
from ndx.languages.python.edits.file import File
from ndx.languages.python.edits.imports import is_shadowed
from ndx.languages.python.edits.removal import is_inside, leave_behind, statements_of
from ndx.languages.python.syntax import field, parts, text_of, undecorated
from ndx.model.patch import Symbol

_SHARED_STATE = re.compile(r"^\(*[\[{]|, *[\[{]|\w\(")


def merge(file: File, copy: Symbol, kept: Symbol, offered: IsOffered) -> None:
    statements = statements_of(file, [copy.name])
    twin = File(file.code, kept.path).module.function(kept.name)
    if twin is None or len(statements) > 1:
        raise CannotEditError(f"`{copy.name}` and `{kept.name}` are not plain functions")
    if statements[0].type == "decorated_definition":
        raise CannotEditError(f"`{copy.name}` is decorated, and each copy may keep state of its own")
    if any(_SHARED_STATE.search(text_of(field(each, "value"))) for each in _parameters(statements[0])):
        raise CannotEditError(f"`{copy.name}` has a default value that the callers of both copies would share")
    _check_own_state(file.code, copy)
    _check_own_state(file.code, kept)
    if copy.path != kept.path:
        leave_behind(file, statements, {copy.name: kept}, offered)
    elif twin.start_byte < statements[0].start_byte:
        _merge_in_place(file, statements[0], copy.name, kept.name, offered(copy))
    else:
        raise CannotEditError(f"`{kept.name}` is defined after `{copy.name}`")


def _check_own_state(code: Codebase, function: Symbol) -> None:
    outline = code.outline(function.path)
    for use in (use for statement in outline.defining(function.name) for use in statement.references):
        if use.name == function.name and use.members:
            raise CannotEditError(f"each copy of `{function.name}` keeps its own `{use.members[0]}`")
        is_global = use.via is None and not code.survey(function.path).is_builtin(use.name)
        if is_global and code.resolve(function.path, use) is None:
            raise CannotEditError(f"`{function.path}` gets its own `{use.name}` at run time")
        if use.via and (reason := outline.pinned_imports.get(use.via)):
            raise CannotEditError(f"`{use.name}` may mean something else in `{function.path}`: {reason}")


def _merge_in_place(file: File, statement: Node, name: str, kept: str, is_offered: bool) -> None:
    """The old name stays as an alias if others may look for it."""
    uses = [use for use, site in file.module.global_uses if site is None and use.chain[0] == name]
    uses = [use for use in uses if not is_inside(use.start, [statement])]
    if is_offered or is_shadowed(file, kept, uses):
        file.change([(statement.start_byte, statement.end_byte, f"{name} = {kept}".encode())])
    else:
        file.change((use.start, use.ends[0], kept.encode()) for use in uses)
        file.text = spans.remove(file.text, [spans.block_of(file.module, statements_of(file, [name])[0])])


def _parameters(statement: Node) -> list[Node]:
    return parts(field(undecorated(statement), "parameters"))
