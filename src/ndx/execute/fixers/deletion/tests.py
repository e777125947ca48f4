"""The tests and stories of code that is deleted."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from ndx.analyze.liveness.roots import is_story
from ndx.execute.fixers.deletion.dead_code import DeadCode, label
from ndx.execute.fixers.draft import Draft, named
from ndx.index.rows import Row
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.model.patch import Patch, Symbol
from ndx.model.paths import folder_of, name_of


def delete_tests(draft: Draft, before: Codebase, dead: DeadCode, going: Collection[Symbol]) -> None:
    """A test goes only with a `likely` finding, which a person has asked for."""
    uses: dict[str, list[tuple[Symbol, Row]]] = defaultdict(list)
    for symbol, row in dead.references_that_stay(going):
        is_test = before.role(row.path) == "test" or is_story(row.path)
        if is_test and dead.doubts[symbol] and row.kind not in ("import", "re-export"):
            uses[row.path].append((symbol, row))
    for path, found in sorted(uses.items()):
        symbols = list(dict.fromkeys(symbol for symbol, _ in found))
        subjects = {row.owner for symbol, row in found if _is_about(row, symbol)}
        if stray := next(
            (symbol for symbol, row in found if row.owner not in subjects and not (subjects and is_story(path))), None
        ):
            raise CannotEditError(f"`{path}` uses `{label(stray)}` for the sake of something else")
        if is_story(path):
            edit = Patch({path: None})
        else:
            edit = draft.editor(path).remove_tests(draft.code, path, {row.line for _, row in found})
        if edit.files[path] is None:
            snapshot = f"{folder_of(path)}/__snapshots__/{name_of(path)}.snap".lstrip("/")
            edit = Patch(dict.fromkeys([path, *filter(before.snapshot.__contains__, [snapshot])]))
            draft.note(f"Deleted {named(edit.files)}, which only served {named(map(label, symbols))}.")
        else:
            draft.note(f"Deleted the tests of {named(map(label, symbols))} from `{path}`.")
        draft.add(replace(edit, removed_tests=frozenset([path])))


def _is_about(row: Row, symbol: Symbol) -> bool:
    """A test is named after what it tests or that code's file, and a story after what it shows."""
    stem = name_of(symbol.path).partition(".")[0]
    names = [*symbol.name.split("."), name_of(folder_of(symbol.path)) if stem in ("index", "__init__") else stem]
    if is_story(row.path):
        return _squashed(symbol.name or names[-1]) == _squashed(name_of(row.path).partition(".")[0])
    title = _squashed(name_of(row.path) + row.owner)
    return any(_squashed(name) in title for name in names if name)


def _squashed(name: str) -> str:
    return re.sub(r"\W|_", "", name).lower()
