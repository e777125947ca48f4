"""All that the source alone says about a patch: a refusal, or the doubts that a run has to settle."""

from collections.abc import Iterator
from itertools import chain

from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.model.patch import Patch, Refusal
from ndx.safety.annotations import annotation_concerns
from ndx.safety.file_moves import why_file_pinned
from ndx.safety.load_order import LoadComparison
from ndx.safety.moves import move_concerns
from ndx.safety.reexports import bypass_concerns
from ndx.safety.removals import removal_concerns
from ndx.safety.shipping import shipping_concerns
from ndx.safety.verdict import Doubt


def review(before: Codebase, after: Codebase, patch: Patch) -> Refusal | tuple[Doubt, ...]:
    doubts: dict[tuple[object, ...], Doubt] = {}
    for concern in chain(
        removal_concerns(before, after, patch),
        (
            Refusal(f"{reason}.")
            for path in patch.moved_files
            if path in before.facts and (reason := why_file_pinned(before, path))
        ),
        move_concerns(before, patch),
        bypass_concerns(before, after, patch),
        _changed_entries(before, after, patch),
        annotation_concerns(before, after, patch),
        shipping_concerns(before, after, patch),
        LoadComparison(before, after, patch).concerns(),
    ):
        if isinstance(concern, Refusal):
            return concern
        doubts.setdefault((concern.must_load, concern.must_run), concern)
    return tuple(doubts.values())


def _changed_entries(before: Codebase, after: Codebase, patch: Patch) -> Iterator[Refusal]:
    """A framework goes by where a file is, and by what it exports."""
    old, new = index_of(before), index_of(after)
    for home in (each for each in patch.moved_files.values() if each in new.entry_points):
        if after.role(home) != "test":
            yield Refusal(f"`{home}` would become an entry point: {new.entry_points[home]}.")
    for path in sorted(patch.files.keys() & old.entry_points.keys() & after.facts.keys()):
        names = set(old.names.attributes(path)) - set(new.names.attributes(path))
        if before.facts[path].exports is not None and names:
            yield Refusal(f"The entry point `{path}` would no longer export `{min(names)}`.")
