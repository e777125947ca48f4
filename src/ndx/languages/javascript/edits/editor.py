"""The edits that JavaScript and TypeScript offer, as patches."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError, IsOffered, never_offered
from ndx.languages.javascript.edits import deletion
from ndx.languages.javascript.edits import imports as import_edits
from ndx.languages.javascript.edits.consequences import refuse_early_requires, refuse_new_surface
from ndx.languages.javascript.edits.draft import FileDraft
from ndx.languages.javascript.edits.merge import merge
from ndx.languages.javascript.edits.move_definitions import JavaScriptMove
from ndx.languages.javascript.edits.move_file import FileMove
from ndx.languages.javascript.edits.unexport import stop_exporting
from ndx.languages.javascript.endings import ending
from ndx.languages.javascript.project.files import join
from ndx.model.facts import Import
from ndx.model.patch import Patch, Symbol
from ndx.model.paths import folder_of, name_of


def _saved(code: Codebase, *drafts: FileDraft) -> dict[str, bytes | None]:
    saved = {draft.path: draft.saved() for draft in drafts}
    files: dict[str, bytes | None] = {
        path: source
        for path, source in saved.items()
        if path not in code.snapshot or source != code.snapshot.read(path)
    }
    if len(drafts) > 1 or drafts[0].style.is_commonjs:
        after = code.after(Patch(files))
        refuse_early_requires(code, after, files)
        refuse_new_surface(code, after, files)
    return files


class JavaScriptEditor:
    def drop_imports(self, code: Codebase, path: str, imports: Collection[Import]) -> Patch:
        import_edits.drop(draft := FileDraft(code, path), imports)
        return Patch(_saved(code, draft))

    def make_type_only(self, code: Codebase, path: str, imports: Collection[Import]) -> Patch:
        import_edits.make_type_only(draft := FileDraft(code, path), imports)
        return Patch(_saved(code, draft))

    def import_directly(self, code: Codebase, path: str, binding: Import, origins: Mapping[str, Symbol]) -> Patch:
        redirect = import_edits.DirectImport(draft := FileDraft(code, path), binding)
        if "" in origins:
            redirect.whole(origins[""])
        else:
            redirect.members(origins)
        return Patch(_saved(code, draft))

    def spell_out(self, code: Codebase, path: str, star: Import, offered: IsOffered = never_offered) -> Patch:
        raise CannotEditError(f"`{path}` passes on all that `{star.specifier}` exports")

    def hoist_imports(self, code: Codebase, path: str, imports: Collection[Import]) -> Patch:
        import_edits.hoist(draft := FileDraft(code, path), imports)
        return Patch(_saved(code, draft))

    def move_definitions(
        self, code: Codebase, path: str, names: Collection[str], destination: str, offered: IsOffered = never_offered
    ) -> Patch:
        source, target = FileDraft(code, path), FileDraft(code, destination, like=path)
        JavaScriptMove(source, names, target).perform()
        moved = {Symbol(path, name): Symbol(destination, name) for name in names}
        return Patch(_saved(code, source, target), moved_symbols=moved)

    def merge_definition(self, code: Codebase, copy: Symbol, kept: Symbol, offered: IsOffered = never_offered) -> Patch:
        draft, home = FileDraft(code, copy.path, like=kept.path), FileDraft(code, kept.path, like=copy.path)
        merge(draft, copy, home, kept)
        return Patch(_saved(code, draft, home), moved_symbols={copy: kept})

    def remove_definitions(
        self, code: Codebase, path: str, names: Collection[str], offered: IsOffered = never_offered
    ) -> Patch:
        deletion.delete(draft := FileDraft(code, path), names, offered)
        return Patch({path: draft.saved()}, removed_symbols=frozenset(Symbol(path, name) for name in names))

    def remove_imports(self, code: Codebase, path: str, imports: Collection[Import]) -> Patch:
        deletion.delete_imports(draft := FileDraft(code, path), imports)
        return Patch({path: draft.saved()})

    def remove_tests(self, code: Codebase, path: str, lines: Collection[int]) -> Patch:
        has_more = deletion.delete_tests(draft := FileDraft(code, path), lines)
        return Patch({path: draft.saved() if has_more else None})

    def stop_exporting(self, code: Codebase, path: str, names: Collection[str]) -> Patch:
        draft = FileDraft(code, path)
        for name in names:
            stop_exporting(draft, name)
        return Patch({path: draft.saved()})

    def move_file(self, code: Codebase, path: str, destination: str) -> Patch:
        return FileMove(code, path, destination).patch()

    def new_module(self, code: Codebase, beside: str, words: Sequence[str]) -> str:
        scripts = [path for path in code.paths if ending(path) and code.role(path) == "source"]
        near = [path for path in scripts if folder_of(path) == folder_of(beside)]
        joint = next(filter(None, map(_usual_joint, (near, scripts))), "-")
        words = [word.lower() for word in words]
        name = words[0] + "".join(map(str.capitalize, words[1:])) if joint == "A" else joint.join(words)
        if joint == "A" and name_of(beside)[0].isupper():
            name = name[0].upper() + name[1:]
        return join(folder_of(beside), name + ending(beside))


def _usual_joint(paths: Sequence[str]) -> str:
    """What stands between the words of these files' names; "A" for a capital letter."""
    names = [name_of(path).partition(".")[0][1:] for path in paths]
    joints = ("-" if "-" in name else "_" if "_" in name else "A" if name != name.lower() else "" for name in names)
    return next((joint for joint, _ in Counter(filter(None, joints)).most_common()), "")
