"""The tests are what vouches for an agent's patch, so the patch may not change what they check."""

import re
from collections.abc import Iterator
from posixpath import basename

from ndx.execute.gate.honesty.change import Change
from ndx.execute.gate.honesty.units import Unit, units_of
from ndx.languages.codebase import Codebase
from ndx.languages.lowering import steps_of
from ndx.model.patch import Symbol
from ndx.safety.purity import loading_of

_HOLDS_TESTS = re.compile(
    r"(^|/)(test_[^/]*|[^/]*_test|tests?)\.py$|\.(test|spec)\.\w+$|(^|/)(__tests__|test)/.*[jt]sx?$"
)
_SWITCHES_OFF = {"skip", "skipif", "skipIf", "xfail", "only", "xit", "xdescribe", "fit", "fdescribe", "exit"}
RULE = "Existing tests may change only as far as a move requires."


def changed_tests(change: Change) -> Iterator[str]:
    before, after = change.before, change.after
    for path in sorted(change.patch.files.keys() & before.facts.keys()):
        if not change.is_test(before, path):
            continue
        home = change.patch.moved_files.get(path, path)
        old = [unit for unit in units_of(before, path) if not _is_lent_helper(change, unit)]
        if home not in after.facts:
            if old or path not in change.finding_files:
                yield f"The test file `{path}` is deleted. {RULE}"
        elif home != path and path not in change.finding_files and not _is_still_found(change, path, home):
            yield f"The test file `{path}` is renamed, so it may no longer run. {RULE}"
        elif where := _first_difference(change, old, units_of(after, home)):
            yield f"The patch changes a test, at {where}. {RULE}"
        elif name := _rebound_import(change, path, home):
            yield f"The patch changes the import of `{name}` in the test file `{path}`. {RULE}"


def new_tests(change: Change) -> Iterator[str]:
    after = change.after
    made = (change.patch.files.keys() & after.facts.keys()) - change.before.facts.keys()
    for path in sorted(made - {new.path for _, new in change.moves}):
        units = units_of(after, path)
        if not change.is_test(after, path) or (not units and not after.facts[path].imports):
            continue
        if not _HOLDS_TESTS.search(path):
            yield f"`{path}` would change how the existing tests run. Only files of new tests may be added."
        elif found := sorted(_SWITCHES_OFF.intersection(name for unit in units for name in unit.names)):
            yield f"The new test file `{path}` uses `{found[0]}`, which switches tests off."
        elif path.endswith(".py") and (line := _first_statement(after, path)):
            # Python's test files share one process.
            yield f"Line {line} of the new test file `{path}` runs on import, and could affect the other tests."


def _first_statement(code: Codebase, path: str) -> int:
    """That does more than define something: a test's decorator or base class may be unknown."""
    loose = (step for step in steps_of(code, path) if not step.names)
    footprints = ((step, loading_of(code).footprint(path, step)) for step in loose)
    return next((step.line for step, footprint in footprints if footprint.unknown or footprint.writes), 0)


def _is_lent_helper(change: Change, unit: Unit) -> bool:
    """Code that the project imports from its tests has to move out of them."""
    moves = Symbol(unit.path, unit.top_name) in change.patch.moved_symbols
    return moves and unit.path in change.finding_files and not unit.name.lower().startswith("test")


def _is_still_found(change: Change, path: str, home: str) -> bool:
    """A test may travel with the file that it tests."""
    return basename(path) == basename(home) and len(change.patch.moved_files) > 1


def _first_difference(change: Change, old: list[Unit], new: list[Unit]) -> Unit | None:
    for one, other in zip(old, new, strict=False):
        if one.name != other.name or not change.only_follows(one.words, other.words):
            return one
    return next(iter(old[len(new) :] + new[len(old) :]), None)


def _rebound_import(change: Change, path: str, home: str) -> str:
    old = {(name, change.patch.follow(origin)) for name, origin in _imported(change.before, path)}
    moved = {symbol for move in change.moves for symbol in move}
    modules = {Symbol(symbol.path, "") for symbol in moved}
    differing = old ^ _imported(change.after, home)
    twice = [name for name, origin in differing if origin.name and any(n == name and o != origin for n, o in differing)]
    # A helper that moves out takes its imports along.
    kept = differing - old if path in change.finding_files else differing
    return min([*twice, *(name for name, origin in kept if origin not in moved | modules)], default="")


def _imported(code: Codebase, path: str) -> set[tuple[str, Symbol]]:
    found = set()
    for binding in code.facts[path].imports:
        edge = code.edge(path, binding)
        named = Symbol(edge.target, edge.name) if edge else Symbol(binding.specifier, binding.name)
        found.add((binding.local or binding.specifier, (edge and code.origin(named)) or named))
    return found
