"""Ceasing to export a name that the file itself goes on using."""

from tree_sitter import Node

from ndx.languages.editor import CannotEditError
from ndx.languages.javascript.edits.draft import FileDraft
from ndx.languages.javascript.edits.export_lists import remove_entry
from ndx.languages.javascript.edits.import_lists import remove_import
from ndx.languages.javascript.syntax import field, part
from ndx.languages.javascript.top_level import Exported


def stop_exporting(draft: FileDraft, outer: str) -> None:
    """`outer` is the name that importers see."""
    if not _entries(draft, outer):
        raise CannotEditError(f"`{draft.path}` does not plainly export `{outer}`")
    while entries := _entries(draft, outer):  # a function with overloads has several
        entry, module = entries[0], draft.module
        passing = (each for each in module.sites if each.binding.reexported and each.statement == entry.statement)
        if site := next((each for each in passing if each.binding.local == entry.inner), None):
            remove_import(draft, site)
        elif entry.item:
            remove_entry(draft, entry)
            imported = draft.module.imported.get(entry.inner)
            if imported and not draft.module.is_used(imported):
                remove_import(draft, imported)
        else:
            draft.change([(*_keywords(draft, entry.statement, outer), b"")])


def _entries(draft: FileDraft, outer: str) -> list[Exported]:
    return [each for each in draft.module.exported if each.outer == outer]


def _keywords(draft: FileDraft, statement: Node, outer: str) -> tuple[int, int]:
    """`export`, or `export default`. Decorators may stand before it."""
    keyword, declaration = part(statement, "export"), field(statement, "declaration")
    if keyword is None or declaration is None:
        raise CannotEditError(f"`{outer}` has no name in `{draft.path}` but that of its export")
    if len(draft.module.names_in(statement)) > 1:
        raise CannotEditError(f"`{draft.path}` exports `{outer}` together with something else")
    decorator = next((each for each in statement.children[statement.children.index(keyword) :] if each.is_named), None)
    return keyword.start_byte, (decorator or declaration).start_byte
