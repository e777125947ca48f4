"""The files that a deletion leaves with no purpose."""

import posixpath
from collections.abc import Iterator
from contextlib import suppress

from ndx.execute.fixers.draft import Draft, named
from ndx.index.outside import OutsideFiles
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.model.facts import EVERYTHING
from ndx.model.patch import Patch, Symbol
from ndx.model.paths import folder_of, name_of

_STYLE_SHEETS = (".css", ".scss", ".sass", ".less", ".styl")


def delete_emptied_files(draft: Draft, before: Codebase) -> Draft:
    """With the lines that passed on all their exports. So goes the `__init__.py` of a package with nothing left."""
    tried: set[str] = set()
    while path := next((each for each in _emptied(draft, before) if each not in tried), ""):
        tried.add(path)
        with suppress(CannotEditError):
            draft = _without_file(draft, path)
    return draft


def _emptied(draft: Draft, before: Codebase) -> Iterator[str]:
    code, index = draft.code, index_of(before)
    parents = (
        each for path in draft.patch.files if path in before.facts for each in before.survey(path).loads_first(path)
    )
    for path in sorted({*draft.patch.files, *parents} & code.facts.keys()):
        facts = code.facts[path]
        if facts.definitions or facts.imports or facts.exports or facts.ambient or facts.runs_as_program:
            continue
        is_package = facts.exports is None and code.survey(path).is_index_file(path)
        if is_package and any(each != path and each.startswith(folder_of(path)) for each in code.snapshot.paths):
            continue
        is_wanted = path in index.entry_points or index.is_public(Symbol(path, "")) or index.escapes(path)
        is_listed = any(not each.is_wildcard for each in index.listings(path))
        if not (is_wanted or is_listed or any(each.references for each in code.outline(path).statements)):
            yield path


def _without_file(draft: Draft, path: str) -> Draft:
    tidy, importers = draft.fork(), draft.code.importers(path)
    tidy.editor(path)  # refuses a file that may not be changed
    if any(edge.name not in ("", EVERYTHING) for edge in importers):
        raise CannotEditError(f"a name is still imported from `{path}`")
    for source in sorted({edge.source for edge in importers}):
        imports = [edge.via for edge in importers if edge.source == source]
        tidy.add(tidy.editor(source).remove_imports(tidy.code, source, imports))
    files = [path, *tidy.code.survey(path).companions(path)]
    tidy.add(Patch(dict.fromkeys(files)))
    tidy.note(f"Deleted {named(files)}, which that left empty.")
    return tidy


def delete_style_sheets(draft: Draft, before: Codebase) -> None:
    """Those that only the deleted code imported."""
    touched = sorted(draft.patch.files.keys() & before.facts.keys())
    imported = ((path, each.specifier) for path in touched for each in before.facts[path].imports)
    places = {_place(path, each) for path, each in imported if each[:1] == "."}
    sheets = [each for each in sorted(places) if each.endswith(_STYLE_SHEETS) and each in draft.code.snapshot]
    if sheets := [each for each in sheets if not before.why_read_only(each) and not _is_named(draft.code, each)]:
        draft.add(Patch(dict.fromkeys(sheets)))
        draft.note(f"Deleted {named(sheets)}, which only that code imported.")


def _is_named(code: Codebase, sheet: str) -> bool:
    """Sass leaves out the underscore and the ending."""
    name, folder = name_of(sheet), folder_of(sheet)
    for path, facts in code.facts.items():
        specifiers = [each.specifier.partition("?")[0] for each in facts.imports]
        for each in (*specifiers, *(string for usage in facts.usage for string in usage.strings)):
            is_elsewhere = each in specifiers and each[:1] == "." and _place(path, each) != sheet
            if each.endswith(name) and not is_elsewhere:
                return True
    stem = name.rpartition(".")[0].removeprefix("_")
    stem = name_of(folder) if stem == "index" else stem
    for holder, phrase in OutsideFiles.of(code).with_word(stem.partition(".")[0]):
        is_import = holder.endswith(_STYLE_SHEETS) and name_of(phrase) in (stem, f"_{stem}")
        if holder != sheet and (is_import or phrase.endswith(name)):
            return True
    return False


def _place(importer: str, specifier: str) -> str:
    return posixpath.normpath(posixpath.join(folder_of(importer), specifier))
