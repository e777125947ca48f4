"""Whether what a patch takes out of a file or a folder could be missed, although nothing refers to it."""

import re
from collections.abc import Iterator

from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.lowering import is_python
from ndx.model.patch import Patch, Refusal, Symbol
from ndx.model.paths import folder_of, name_of
from ndx.safety.purity import effect_of, loading_of
from ndx.safety.reflection import reflector
from ndx.safety.verdict import Doubt

_LOCATES_MODULE = re.compile(r"__(file|path|package|spec|loader)__")


def removal_concerns(before: Codebase, after: Codebase, patch: Patch) -> Iterator[Refusal | Doubt]:
    yield from _lost_effects(before, after, patch)
    gone = {path for path, body in patch.files.items() if body is None and path in before.facts}
    thinned = {path for path, _ in (*patch.removed_symbols, *patch.moved_symbols) if path in before.facts}
    folders = {name_of(folder_of(path)) for move in patch.moved_files.items() for path in move} - {""}
    for path in (each for each in before.paths if before.role(each) != "test") if folders else ():
        if named := folders.intersection(name_of(each.rstrip("/")) for each in before.facts[path].strings):
            yield Doubt(f"`{path}` may go through the folder `{min(named)}`", must_run=(Symbol(path, ""),))
    for path in sorted((gone | thinned) - patch.removed_tests):
        reader = _locator(before, path, path in gone) if is_python(path) else _receiver_user(before, path, patch)
        if reader := reader or reflector(before, path, "own source"):
            reason = f"`{reader}` may read `{path}` or its folder in a way that names nothing in it"
            yield Doubt(reason, must_run=(Symbol(reader, ""),))


def _locator(code: Codebase, path: str, is_gone: bool) -> str:
    """A file that asks where this module is; or, if it goes, where one in its folder is."""
    index = index_of(code)
    for module in (each for each in code.paths if folder_of(each) == folder_of(path)) if is_gone else [path]:
        rows = (row for row in index.references_to(Symbol(module, "")) if row.path in code.facts)
        for row in (each for each in rows if code.role(each.path) != "test"):
            if row.members and _LOCATES_MODULE.fullmatch(row.members[0]):
                return row.path
        if is_gone and any("__path__" in usage.names for usage in code.facts[module].usage):
            return module
    return ""


def _receiver_user(code: Codebase, path: str, patch: Patch) -> str:
    """In CommonJS, `this` may be the file's exports: at its top level, and in a function that it exports."""
    names = {"", *(name for file, name in (*patch.removed_symbols, *patch.moved_symbols) if file == path)}
    for each in (path, *(edge.target for edge in code.imports(path) if edge.via.reexported)):
        if any(names & statement.receiver_members for statement in code.outline(each).statements):
            return each
    return ""


def _lost_effects(before: Codebase, after: Codebase, patch: Patch) -> Iterator[Refusal]:
    for path, name in sorted(
        each for each in patch.removed_symbols if each.path in after.facts.keys() - patch.removed_tests
    ):
        owner = Symbol(path, name.partition(".")[0])
        if after.definitions(owner):  # a member goes, or only an export
            if _traces(before, owner) != _traces(after, owner):
                yield Refusal(f"Making `{name}` in `{path}` does work that would be lost with it.")
        elif effect := effect_of(before, Symbol(path, name)):
            yield Refusal(f"`{name}` in `{path}` cannot go unnoticed: it {effect}.")


def _traces(code: Codebase, symbol: Symbol) -> list[tuple[object, ...]]:
    footprints = (loading_of(code).footprint(symbol.path, step) for step in loading_of(code).binders(symbol))
    return [(each.unknown_steps, each.writes, len(each.handed)) for each in footprints]
