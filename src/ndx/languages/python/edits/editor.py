"""The edits that Python offers, as patches."""

import keyword
import re
from collections.abc import Collection, Mapping, Sequence

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError, IsOffered, never_offered
from ndx.languages.python.edits import deletion
from ndx.languages.python.edits import imports as import_edits
from ndx.languages.python.edits.file import File
from ndx.languages.python.edits.merge import merge
from ndx.languages.python.edits.move_definitions import PythonMove
from ndx.languages.python.edits.move_file import move_file
from ndx.languages.python.edits.stars import spell_out
from ndx.languages.python.layout import join
from ndx.languages.python.manifests import MANIFESTS
from ndx.model.facts import Import
from ndx.model.patch import Patch, Symbol
from ndx.model.paths import folder_of

_LISTS_MODULES = re.compile(r"py[-_]modules")


def _saved(*files: File) -> dict[str, bytes | None]:
    return {file.path: file.saved() for file in files}


class PythonEditor:
    def drop_imports(self, code: Codebase, path: str, imports: Collection[Import]) -> Patch:
        import_edits.drop(file := File(code, path), imports)
        return Patch(_saved(file))

    def make_type_only(self, code: Codebase, path: str, imports: Collection[Import]) -> Patch:
        import_edits.make_type_only(file := File(code, path), imports)
        return Patch(_saved(file))

    def import_directly(self, code: Codebase, path: str, binding: Import, origins: Mapping[str, Symbol]) -> Patch:
        import_edits.import_directly(file := File(code, path), binding, origins)
        return Patch(_saved(file))

    def spell_out(self, code: Codebase, path: str, star: Import, offered: IsOffered = never_offered) -> Patch:
        spell_out(file := File(code, path), star, offered)
        return Patch(_saved(file))

    def hoist_imports(self, code: Codebase, path: str, imports: Collection[Import]) -> Patch:
        import_edits.hoist(file := File(code, path), imports)
        return Patch(_saved(file))

    def move_definitions(
        self, code: Codebase, path: str, names: Collection[str], destination: str, offered: IsOffered = never_offered
    ) -> Patch:
        if destination not in code.snapshot:
            code = code.after(Patch({destination: b""}))  # so that imports of it resolve
        source, target = File(code, path), File(code, destination, like=path)
        PythonMove(source, names, target).perform(offered)
        moved = {Symbol(path, name): Symbol(destination, name) for name in names}
        return Patch(_saved(source, target), moved_symbols=moved)

    def merge_definition(self, code: Codebase, copy: Symbol, kept: Symbol, offered: IsOffered = never_offered) -> Patch:
        merge(file := File(code, copy.path), copy, kept, offered)
        if file.module.scopes.module.bound.get(copy.name):  # as an alias
            return Patch(_saved(file), removed_symbols=frozenset([copy]))
        return Patch(_saved(file), moved_symbols={copy: kept})

    def remove_definitions(
        self, code: Codebase, path: str, names: Collection[str], offered: IsOffered = never_offered
    ) -> Patch:
        deletion.delete(file := File(code, path), names, offered)
        return Patch(_saved(file), removed_symbols=frozenset(Symbol(path, name) for name in names))

    def remove_imports(self, code: Codebase, path: str, imports: Collection[Import]) -> Patch:
        deletion.delete_imports(file := File(code, path), imports)
        return Patch(_saved(file))

    def remove_tests(self, code: Codebase, path: str, lines: Collection[int]) -> Patch:
        names, is_all = deletion.tests_around(code.facts[path], lines)
        if not names:
            raise CannotEditError(f"line {min(lines)} of `{path}` is not part of one test")
        return Patch({path: None}) if is_all else self.remove_definitions(code, path, names)

    def stop_exporting(self, code: Codebase, path: str, names: Collection[str]) -> Patch:
        deletion.unlist(file := File(code, path), names)
        return Patch(_saved(file))

    def move_file(self, code: Codebase, path: str, destination: str) -> Patch:
        return move_file(code, path, destination)

    def new_module(self, code: Codebase, beside: str, words: Sequence[str]) -> str:
        # A library gains no public module that it would have to keep.
        private = code.survey(beside).is_public(beside) or beside.rpartition("/")[2][:2].count("_") == 1
        name = "_" * private + "_".join(words).lower()
        survey = code.survey(beside)
        manifests = (join(survey.workspace(beside), each) for each in MANIFESTS)
        lists = (
            path for path in manifests if path in code.snapshot and _LISTS_MODULES.search(code.snapshot.text(path))
        )
        if not (survey.loads_first(beside) or survey.is_index_file(beside)) and (manifest := next(lists, "")):
            raise CannotEditError(f"`{manifest}` lists the modules that ship, and would leave a new one out")
        return join(folder_of(beside), name + "_" * keyword.iskeyword(name) + ".py")
