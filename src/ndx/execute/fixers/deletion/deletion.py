"""One patch that deletes some dead code, and mends every file that named it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from itertools import chain

from ndx.execute.fixers.deletion.dead_code import DeadCode, holders, is_among
from ndx.execute.fixers.deletion.leftovers import delete_emptied_files, delete_style_sheets
from ndx.execute.fixers.deletion.tests import delete_tests
from ndx.execute.fixers.draft import Draft, named
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.model.facts import EVERYTHING, Import
from ndx.model.patch import Patch, Symbol
from ndx.safety.bindings import is_needed_from_afar
from ndx.safety.purity import module_effect


class Deletion:
    def __init__(self, code: Codebase, dead: DeadCode, going: Collection[Symbol], exports: Collection[Symbol]) -> None:
        """`exports` only cease to be exported."""
        self._before, self._dead = code, dead
        self._going = {each for each in going if not any(up in going for up in holders(each) if up != each)}
        self._exports = {each for each in exports if not is_among(self._behind(each), going)}
        self._draft = Draft(code)

    def _behind(self, export: Symbol) -> Symbol:
        return self._before.offered(export) or export

    def patch(self) -> Patch:
        draft = self._draft
        self._delete_files()
        delete_tests(draft, self._before, self._dead, self._going)
        self._delete_definitions()
        self._delete_imports()
        self._stop_exporting()
        draft = delete_emptied_files(draft, self._before)
        delete_style_sheets(draft, self._before)
        return replace(draft.patch, removed_symbols=draft.patch.removed_symbols | {s for s in self._going if s.name})

    def _delete_files(self) -> None:
        paths = sorted(path for path, name in self._going if not name)
        if files := [each for path in paths for each in (path, *self._before.survey(path).companions(path))]:
            self._draft.add(Patch(dict.fromkeys(files)))
            self._draft.note(f"Deleted {named(files)}, which no live code imports.")

    def _delete_definitions(self) -> None:
        draft = self._draft
        for path, names in _by_file(each for each in self._going if each.name).items():
            twins = {other: self._declared_in(other, names) for other in self._before.survey(path).companions(path)}
            edited = {file: some for file, some in {path: names, **twins}.items() if some}
            for file, some in edited.items():
                draft.add(draft.editor(file).remove_definitions(draft.code, file, some, self._must_stay))
            draft.note(f"Deleted {named(names)} from {named(edited)}.")

    def _declared_in(self, path: str, names: Collection[str]) -> list[str]:
        facts = self._before.facts.get(path)
        known = (
            {*(each.name for each in facts.definitions), *(each.full_name for each in facts.members)} if facts else ()
        )
        return [name for name in names if name in known]

    def _must_stay(self, imported: Symbol) -> bool:
        """Code that stays takes the name from this file, or the import is what loads a module with side effects."""
        code, index = self._before, index_of(self._before)
        path, name = imported
        for edge in (edge for edge in code.imports(path) if edge.via.local == name and edge.kind == "eager"):
            others = (each for each in code.importers(edge.target) if each.kind == "eager" and each.source != path)
            if not any(others) and Symbol(edge.target, "") not in self._going and module_effect(code, edge.target):
                return not is_among(Symbol(edge.target, edge.name), self._going)
        if code.facts[path].exports is not None:
            return False
        takers = (row for row in index.references_through(path, name) if row.path != path)
        is_taken = any(not is_among(Symbol(row.path, row.owner), self._going) for row in takers)
        return is_taken or is_needed_from_afar(code, imported)

    def _delete_imports(self) -> None:
        imports: dict[str, set[Import]] = defaultdict(set)
        for symbol, row in self._dead.references_that_stay(self._going):
            is_by_name = row.via and row.via.name != EVERYTHING and not row.members
            if row.via and row.kind in ("import", "re-export") and (is_by_name or not symbol.name):
                imports[row.path].add(row.via)
        self._remove(imports)

    def _stop_exporting(self) -> None:
        draft, index = self._draft, index_of(self._before)
        imports: dict[str, set[Import]] = defaultdict(set)
        for row in (row for export in self._exports for row in index.references_through(*export)):
            if row.via and row.kind in ("import", "re-export") and row.via.name not in ("", EVERYTHING):
                imports[row.path].add(row.via)
        self._remove(imports)
        dropped = {}
        for path, names in _by_file(self._exports).items():
            files = (path, *self._before.survey(path).companions(path))
            for file in filter(draft.code.facts.__contains__, files):
                if left := [name for name in names if name in dict(draft.code.facts[file].exports or ())]:
                    draft.add(draft.editor(file).stop_exporting(draft.code, file, left))
                    dropped[file] = left
        if dropped:
            place = f"`{min(dropped)}`" if len(dropped) == 1 else f"{len(dropped)} files"
            draft.note(f"Stopped exporting {named(chain(*dropped.values()))} from {place}: there is no use elsewhere.")

    def _remove(self, imports: Mapping[str, set[Import]]) -> None:
        draft = self._draft
        for path in sorted(imports.keys() & draft.code.facts.keys()):
            # Earlier edits have shifted the lines, and taken some of these along.
            wanted = set(map(_identity, imports[path]))
            if left := [each for each in draft.code.facts[path].imports if _identity(each) in wanted]:
                draft.add(draft.editor(path).remove_imports(draft.code, path, left))
                names = (each.local.removeprefix("exports.") or each.specifier for each in left)
                draft.note(f"Removed {named(names)} from the imports and exports of `{path}`.")


def _identity(binding: Import) -> tuple[str, str, str, bool]:
    return binding.specifier, binding.name, binding.local.removeprefix("exports."), binding.reexported


def _by_file(symbols: Iterable[Symbol]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for path, name in sorted(symbols):
        found[path].append(name)
    return found
