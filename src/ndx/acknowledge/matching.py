"""What the acknowledgments say about each fresh finding."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from ndx.acknowledge.entry import Entry
from ndx.acknowledge.following import Heir, follow
from ndx.acknowledge.fuzzy import text_matches
from ndx.acknowledge.kinship import is_set
from ndx.acknowledge.tree import FileTree, FixedTree
from ndx.model.backlog import Source, Suppression
from ndx.model.findings import Finding


@dataclass
class Matches:
    """By the findings' hashes."""

    suppressed: dict[str, Suppression] = field(default_factory=dict)
    came_back: set[str] = field(default_factory=set)
    got_worse: set[str] = field(default_factory=set)
    questions: dict[str, str] = field(default_factory=dict)

    def undecided(self, findings: Iterable[Finding]) -> list[Finding]:
        decided = {*self.suppressed, *self.came_back, *self.got_worse}
        return [finding for finding in findings if finding.hash not in decided]

    def cover(self, finding: Finding, entry: Entry, match: Literal["exact", "fuzzy"], score: float) -> None:
        if entry.is_outgrown_by(finding):
            self.got_worse.add(finding.hash)
        else:
            why = entry.reason, entry.completed, entry.resolution
            self.suppressed[finding.hash] = Suppression(finding, match, score, entry.hash, *why)

    def inherit(self, heir: Heir, entry: Entry) -> None:
        if heir.is_sure and heir.grown:
            self.got_worse.add(heir.finding.hash)
        elif heir.is_sure:
            self.cover(heir.finding, entry, "fuzzy", heir.score)
        elif not entry.completed:
            question = f"It may be the acknowledged finding {entry.hash} under another name: {entry.text[:200]}"
            self.questions[heir.finding.hash] = question


def match(entries: Sequence[Entry], findings: Sequence[Finding], tree: FileTree, source: Source) -> Matches:
    """People's decisions come first, then our own fixes, then the entries that have only a text."""
    found, present = Matches(), {finding.hash for finding in findings}
    scopes = {finding.scope for finding in findings}
    by_hash = {entry.hash: entry for entry in reversed(entries)}
    # Where our own scan saw a problem gone and sees it again, the entry only tells that it came back.
    fixed = {entry.hash for entry in by_hash.values() if source == "scan" and entry.completed and entry.files}
    for finding in findings:
        if (entry := by_hash.get(finding.hash)) and finding.hash not in fixed:
            _match_exactly(found, finding, entry, tree)

    # An entry whose own finding is still there is not about any other.
    free = [entry for entry in by_hash.values() if entry.has_evidence and entry.hash not in present]
    standing = [entry.finding for entry in free if not entry.completed]
    for heir in follow(standing, found.undecided(findings), tree, source, scopes).values():
        found.inherit(heir, by_hash[heir.earlier.hash])

    found.came_back.update(finding.hash for finding in found.undecided(findings) if finding.hash in fixed)
    completed = [entry.finding for entry in free if entry.completed]
    # They are many, and under a scan they hide nothing, so git is not asked about each.
    fixed_tree = FixedTree(tree.files, tree.past if source == "file" else None)
    for heir in follow(completed, found.undecided(findings), fixed_tree, source, scopes).values():
        if heir.earlier.hash not in fixed:
            found.inherit(heir, by_hash[heir.earlier.hash])
        elif heir.is_sure:
            found.came_back.add(heir.finding.hash)

    for finding, entry, score in text_matches(found.undecided(findings), (e for e in entries if not e.has_evidence)):
        found.cover(finding, entry, "fuzzy", score)
    return found


def _match_exactly(found: Matches, finding: Finding, entry: Entry, tree: FileTree) -> None:
    """A hash that is made from zones stays the same when other files take part."""
    strangers = set(finding.files).difference(entry.files) if entry.files and is_set(finding) else ()
    if len(strangers) > sum(path not in tree.files for path in entry.files):
        found.got_worse.add(finding.hash)
    else:
        found.cover(finding, entry, "exact", 1.0)
