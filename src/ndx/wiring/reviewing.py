"""Compares two versions of a project. Nothing of either is run."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ndx.acknowledge.ledger import Ledger
from ndx.adapters.git.past import GitPast
from ndx.adapters.state.config_file import read_config
from ndx.adapters.state.record_files import RecordFiles
from ndx.analyze.compare import Comparison, compare
from ndx.analyze.moves import with_moves
from ndx.analyze.scan import Scan
from ndx.analyze.scanner import collector_paused, scan
from ndx.model.errors import NdxError
from ndx.model.review import Review, Verdict
from ndx.publish.record import Record
from ndx.wiring.scanning import read_codebase


def review_change(old: Path, new: Path, record: Record | None = None, new_is_temporary: bool = False) -> Review:
    """Both sides are scanned under the new config, so that a new rule's old violations are not this change's."""
    config = read_config(new)
    old.mkdir(parents=True, exist_ok=True)  # the change may be the one that adds the project
    with collector_paused():
        before = scan(read_codebase(old, config, use_cache=False))
        after = scan(read_codebase(new, config, use_cache=not new_is_temporary))
    change = with_moves(before.code, after.code, None)
    comparison = compare(before, after, change)
    matches = _ledger(old, new, before, after).match(
        after.findings, after.code.paths, past=GitPast(new, change.moved_files)
    )
    # One that was fixed and is brought back is just what a review is for.
    covered = (matches.suppressed.get(finding.hash) for finding in (*comparison.new, *comparison.worse))
    suppressed = [each for each in covered if each and not each.came_back]
    hidden = {each.finding.hash for each in suppressed}
    return Review(
        added=tuple(finding for finding in comparison.new if finding.hash not in hidden),
        worse=tuple(finding for finding in comparison.worse if finding.hash not in hidden),
        removed=comparison.gone,
        reduced=comparison.smaller,
        suppressed=tuple(suppressed),
        came_back=frozenset(matches.came_back),
        changed_files=frozenset(change.files),
        verdicts=tuple(_verdicts(record, comparison, after)) if record else (),
    )


def _ledger(old: Path, new: Path, before: Scan, after: Scan) -> Ledger:
    """An entry that does not say how bad its finding was accepts no more than the base had, unless it is new."""
    ledger = Ledger(RecordFiles(new).load().acknowledgments)
    with suppress(NdxError):  # the change may be the one that mends the file
        known = Ledger(RecordFiles(old).load().acknowledgments)
        return ledger.with_extents((finding for finding in before.findings if finding.hash in known), after.findings)
    return ledger


def _verdicts(record: Record, comparison: Comparison, after: Scan) -> Iterator[Verdict]:
    gone = {finding.hash for finding in comparison.gone}
    smaller = {finding.hash for finding in comparison.smaller}
    present = {finding.hash for finding in after.findings}
    for number, claims in enumerate(record.cycles, 1):
        for claim in claims:
            if claim.hash in comparison.successors:
                holds = claim.hash in gone or (claim.outcome == "reduced" and claim.hash in smaller)
            else:
                # The base does not have it: it is what an earlier cycle left, or laid bare.
                holds = claim.hash not in present or claim.outcome == "reduced"
            yield Verdict(number, claim.text, holds)
