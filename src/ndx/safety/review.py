"""All that the source alone says about a patch: a refusal, or the doubts that a run has to settle."""

from collections.abc import Iterator
from itertools import chain

from ndx.languages.codebase import Codebase
from ndx.model.patch import Patch, Refusal, Symbol
from ndx.safety.annotations import annotation_concerns
from ndx.safety.file_moves import why_file_pinned
from ndx.safety.load_order import LoadComparison
from ndx.safety.moves import move_concerns
from ndx.safety.purity import effect_of, loading_of
from ndx.safety.reexports import bypass_concerns
from ndx.safety.shipping import shipping_concerns
from ndx.safety.verdict import Doubt


def review(before: Codebase, after: Codebase, patch: Patch) -> Refusal | tuple[Doubt, ...]:
    doubts: dict[tuple[object, ...], Doubt] = {}
    for concern in chain(
        _removal_concerns(before, after, patch),
        (
            Refusal(f"{reason}.")
            for path in patch.moved_files
            if path in before.facts and (reason := why_file_pinned(before, path))
        ),
        move_concerns(before, patch),
        bypass_concerns(before, after, patch),
        annotation_concerns(before, after, patch),
        shipping_concerns(before, after, patch),
        LoadComparison(before, after, patch).concerns(),
    ):
        if isinstance(concern, Refusal):
            return concern
        doubts.setdefault((concern.must_load, concern.must_run), concern)
    return tuple(doubts.values())


def _removal_concerns(before: Codebase, after: Codebase, patch: Patch) -> Iterator[Refusal]:
    for path, name in sorted(
        each for each in patch.removed_symbols if each.path in after.facts.keys() - patch.removed_tests
    ):
        owner = Symbol(path, name.partition(".")[0])
        if after.definitions(owner):  # a member goes, or only an export
            if _traces(before, owner) != _traces(after, owner):
                yield Refusal(f"Making `{name}` in `{path}` does work that would be lost with it.")
        elif effect := effect_of(before, Symbol(path, name)):
            yield Refusal(f"`{name}` in `{path}` cannot go unnoticed: it {effect}.")


def _traces(code: Codebase, symbol: Symbol) -> list[tuple[object, ...]]:
    footprints = (loading_of(code).footprint(symbol.path, step) for step in loading_of(code).binders(symbol))
    return [(each.unknown_steps, each.writes, len(each.handed)) for each in footprints]
