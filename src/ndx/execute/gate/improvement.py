"""Step 3: a fresh scan shows the target gone or smaller, and nothing new or worse."""

from collections.abc import Sequence
from dataclasses import dataclass

from ndx.acknowledge.kinship import family_of
from ndx.analyze.compare import compare
from ndx.analyze.rules.unused_export import UnusedExport
from ndx.analyze.scan import Scan
from ndx.model.findings import Finding
from ndx.model.patch import Patch, Refusal
from ndx.safety.verdict import Doubt


@dataclass(frozen=True)
class Improvement:
    scan: Scan  # after the patch
    gone: tuple[Finding, ...]
    smaller: tuple[Finding, ...]
    remaining: tuple[Finding, ...]  # of the new scan: what is left of all the targets, untouched ones included
    shrunk_to: tuple[Finding, ...]  # of the new scan: what is left of the smaller ones
    doubts: tuple[Doubt, ...] = ()  # what the source alone cannot show to be safe


def check_improvement(before: Scan, after: Scan, patch: Patch, targets: Sequence[Finding]) -> Improvement | Refusal:
    """With no targets, as for another analyzer's finding, it is enough that nothing is new or worse."""
    comparison = compare(before, after, patch)
    gone, smaller = (_among(targets, found) for found in (comparison.gone, comparison.smaller))
    if targets and not (gone or smaller):
        return Refusal("A fresh scan still has the finding, and it is no smaller.")
    if new := [finding for finding in comparison.new if not _is_left_for_later(finding, after)]:
        return Refusal(f"It would bring a new finding: {new[0].text}")
    if comparison.worse:
        return Refusal(f"It would make a finding worse: {comparison.worse[0].text}")

    def successors(findings: Sequence[Finding]) -> tuple[Finding, ...]:
        return tuple(dict.fromkeys(heir for each in findings for heir in comparison.successors.get(each.hash, ())))

    # A deletion takes along what other tasks hold. Whoever declines it declines all of that.
    families = {family_of(target) for target in targets} - {""}
    along = tuple(each for each in comparison.gone if family_of(each) in families and each not in gone)
    return Improvement(after, gone + along, smaller, successors(targets), successors(smaller))


def _is_left_for_later(finding: Finding, after: Scan) -> bool:
    """A fix may leave an export or a package without users, or code that only looks unused. That is the next task."""
    is_in_manifest = finding.files[0] not in after.code.facts
    return (
        finding.confidence == "likely"
        or finding.rule == UnusedExport.name
        or (is_in_manifest and bool(family_of(finding)))
    )


def _among(targets: Sequence[Finding], found: Sequence[Finding]) -> tuple[Finding, ...]:
    hashes = {finding.hash for finding in found}
    return tuple(target for target in targets if target.hash in hashes)
