"""Which functions a check executes, in all the Node processes that it starts.

Runners compile what they run, so positions are of no use. Functions are known by their names and their order.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from ndx.languages.codebase import Codebase
from ndx.languages.observation import Coverage, Places, Stretch, records, with_owners
from ndx.model.facts import Function
from ndx.model.patch import Symbol

_DEFAULT = re.compile(r"^(_?default(_1)?|\w+_default|__vite_ssr_export_default__|exports)$")
_LONGEST_GETTER = 45  # characters, besides the name, of a function through which a compiler exports it


class Compiled(NamedTuple):
    """A function as V8 has it."""

    name: str
    start: int
    end: int
    ran: bool


Scripts = list[tuple[str, list[Compiled]]]


class _Taken(Struct):
    failed: bool
    scripts: Scripts


def coverage(code: Codebase, reports: Path, places: Places, failed_tests: Collection[str]) -> Coverage:
    """A test file with a failure in it vouches for nothing, since V8 cannot say which of its tests ran what."""
    stretches = []
    for file in reports.glob("node-*.calls"):
        tests: list[str] = []
        for taken in records(file, _Taken):
            seen = executed(code, places, taken.scripts)
            tests = sorted({path for path, _ in seen if code.role(path) == "test"}) or tests
            failed = taken.failed or any(test in failed_tests for test in tests)
            stretches += [Stretch(test, failed, seen) for test in tests or [""]]
    return places.coverage(stretches)


def executed(code: Codebase, places: Places, scripts: Scripts) -> set[Symbol]:
    found = set()
    for file, compiled in scripts:
        if path := places.path(file):
            found |= with_owners(path, _that_ran(code.facts[path].functions, compiled))
    return found


def _that_ran(written: Iterable[Function], compiled: list[Compiled]) -> Iterator[str]:
    ours, theirs = defaultdict(list), defaultdict(list)
    for function in sorted(written, key=lambda each: each.line):
        ours[_short(function.name.removesuffix(".constructor"))].append(function.name)
    for each in sorted(compiled, key=lambda each: each.start):
        theirs[_short(each.name)].append(each)
    for name, namesakes in ours.items():
        candidates = _narrowed(theirs[name], len(namesakes), compiled)
        if len(candidates) == len(namesakes):
            yield from (full for full, each in zip(namesakes, candidates, strict=True) if each.ran)
        elif len(candidates) > len(namesakes) and all(each.ran for each in candidates):
            yield from namesakes


def _short(name: str) -> str:
    """V8 has `exports.total` and `get total` for `total`."""
    return _DEFAULT.sub("default", re.split(r"[. ]", name)[-1])


def _narrowed(candidates: list[Compiled], wanted: int, compiled: list[Compiled]) -> list[Compiled]:
    """Without functions inside others, and without a compiler's getter, which comes first."""
    if len(candidates) <= wanted:
        return candidates
    depths = [sum(other.start < each.start and each.end <= other.end for other in compiled) for each in candidates]
    first, *rest = (each for each, depth in zip(candidates, depths, strict=True) if depth == min(depths))
    is_getter = len(rest) == wanted and first.end - first.start <= 2 * len(first.name) + _LONGEST_GETTER
    return rest if is_getter else [first, *rest]
