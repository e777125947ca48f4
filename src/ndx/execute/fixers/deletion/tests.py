"""The tests and stories of code that is deleted."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace

from ndx.analyze.liveness.roots import is_story
from ndx.execute.fixers.deletion.dead_code import DeadCode, holders, label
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
        if is_story(path):
            edit = _without_story(path, symbols)
        else:
            edit = draft.editor(path).remove_tests(draft.code, path, {row.line for _, row in found})
        if edit.files[path] is None:
            snapshot = f"{folder_of(path)}/__snapshots__/{name_of(path)}.snap".lstrip("/")
            edit = Patch(dict.fromkeys([path, *filter(before.snapshot.__contains__, [snapshot])]))
            draft.note(f"Deleted {named(edit.files)}, which only served {named(map(label, symbols))}.")
        else:
            draft.note(f"Deleted the tests of {named(map(label, symbols))} from `{path}`.")
        draft.add(replace(edit, removed_tests=frozenset([path])))


def _without_story(path: str, symbols: list[Symbol]) -> Patch:
    """A story is named after what it shows."""
    stem = re.sub(r"\W|_", "", name_of(path).partition(".")[0]).lower()
    for symbol in (each for each in symbols if each == holders(each)[1]):
        if re.sub(r"\W|_", "", label(symbol).partition(".")[0]).lower() == stem:
            return Patch({path: None})
    raise CannotEditError(f"`{path}` uses `{label(symbols[0])}` to show something else")
