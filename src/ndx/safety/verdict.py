"""The one verdict on a patch: proven, tested or refused."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ndx.model.patch import Refusal, Symbol

Evidence = Literal["proven", "tested"]


@dataclass(frozen=True)
class Doubt:
    """Something that the source alone cannot show to be safe, with what a run would have to show instead.

    Paths and symbols are those from before the patch.
    """

    reason: str  # a sentence without its full stop, with code in backticks
    must_load: tuple[str, ...] = ()  # files to load first in a fresh process, with no unexplained difference
    must_run: tuple[Symbol, ...] = ()  # functions that the tests have to execute; an empty name is a file's top level


@dataclass(frozen=True)
class Observed:
    """What was seen both without and with the patch, under the paths and names from before it."""

    loaded: frozenset[str] = frozenset()  # first in a fresh process, with no unexplained difference
    executed: frozenset[Symbol] = frozenset()  # by tests that were collected and ran; a method as `Class.name`


def reaches(symbol: Symbol) -> str:
    """What a test has to do, to follow the words "a test"."""
    return f"runs `{symbol.name}` in `{symbol.path}`" if symbol.name else f"loads `{symbol.path}`"


def verdict(doubts: Sequence[Doubt], observed: Observed) -> Evidence | Refusal:
    for doubt in doubts:
        if unseen := [path for path in doubt.must_load if path not in observed.loaded]:
            return Refusal(f"{doubt.reason}. Seeing `{unseen[0]}` load would settle it, but it does not load alone.")
        if unrun := [symbol for symbol in doubt.must_run if symbol not in observed.executed]:
            return Refusal(f"{doubt.reason}. A test would settle it, but no test {reaches(unrun[0])}.")
    return "tested" if any(doubt.must_run for doubt in doubts) else "proven"
