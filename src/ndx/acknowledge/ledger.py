"""The acknowledged findings."""

from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from ndx.acknowledge.entry import Entry, Signature, extent_of, new_entry
from ndx.acknowledge.matching import Matches, match
from ndx.acknowledge.tree import FileTree
from ndx.model.backlog import Resolution, Source
from ndx.model.findings import Finding
from ndx.model.past import Past, Revert

REVERTED = "declined: the fix was reverted in commit "


@dataclass(frozen=True)
class Ledger:
    values: tuple[object, ...] = ()  # as they are in the file, so that what we do not understand survives

    @cached_property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(map(Entry.read, self.values))

    @cached_property
    def by_hash(self) -> dict[str, Entry]:
        return {entry.hash: entry for entry in reversed(self.entries) if entry.hash}

    def __contains__(self, finding_hash: str) -> bool:
        return finding_hash in self.by_hash

    def match(
        self, findings: Sequence[Finding], paths: Iterable[str] = (), source: Source = "scan", past: Past | None = None
    ) -> Matches:
        """`paths`, all the project's files, tell a renamed folder from a namesake."""
        tree = FileTree([*paths, *(path for finding in findings for path in finding.files)], past)
        return match(self.entries, findings, tree, source)

    def acknowledge(
        self, findings: Iterable[Finding], resolution: Resolution, signature: Signature, reason: str = ""
    ) -> "Ledger":
        entries = ((finding, new_entry(finding, resolution, reason, signature)) for finding in findings)
        return self.with_values(
            entry
            for finding, entry in entries
            if finding.hash not in self or _supersedes(Entry.read(entry), self.by_hash[finding.hash], finding)
        )

    def with_values(self, changed: Iterable[object]) -> "Ledger":
        """A new entry goes where its hash would sort, so that two branches seldom touch the same lines."""
        values, hashes = list(self.values), [entry.hash for entry in self.entries]
        changes = {Entry.read(value).hash: value for value in changed}
        for digest, value in sorted(changes.items()):
            if digest in self:
                old = values[position := hashes.index(digest)]
                values[position] = {**old, **value} if isinstance(old, dict) and isinstance(value, dict) else value
            else:
                hashes.insert(position := bisect_right(hashes, digest), digest)
                values.insert(position, value)
        return Ledger(tuple(values)) if changes else self

    def decline_reverted(self, revert: Revert, fresh: Sequence[Finding]) -> "Ledger":
        entries = list(map(Entry.read, revert.entries))
        # Whoever takes back a person's acknowledgment, or tidies the file, declines nothing.
        hashes = revert.hashes.union(entry.hash for entry in entries if revert.files.intersection(entry.files))
        hashes -= {entry.hash for entry in entries if not entry.completed}
        # What was reverted is declined, and not whatever it has grown into since.
        known = [*(e.finding for e in entries), *fresh, *(e.finding for e in entries if e.severity)]
        findings = {finding.hash: finding for finding in known if finding.hash in hashes}
        undecided = (each for each in findings.values() if each.hash not in self or self.by_hash[each.hash].completed)
        return self.acknowledge(undecided, "declined", Signature(revert.by, revert.at), REVERTED + revert.commit)

    def with_extents(self, earlier: Iterable[Finding], fresh: Iterable[Finding]) -> "Ledger":
        """Entries of version 0.1 do not say how bad their finding was. Where that now matters, `earlier` tells."""
        extents, now = {each.hash: extent_of(each) for each in earlier}, {each.hash: each for each in fresh}
        lacking = (entry for entry in self.entries if entry.resolution and not entry.severity and entry.hash in now)
        filled = ({"hash": each.hash, "rule": each.rule, **extents.get(each.hash, {})} for each in lacking)
        return self.with_values(value for value in filled if (new := Entry.read(value)).is_outgrown_by(now[new.hash]))

    def without(self, hashes: Collection[str]) -> "Ledger":
        pairs = zip(self.values, self.entries, strict=True)
        return Ledger(tuple(value for value, entry in pairs if entry.hash not in hashes))


def _supersedes(new: Entry, old: Entry, finding: Finding) -> bool:
    """A person's word replaces a fix, and an entry that no longer covers the finding."""
    if new.completed:
        return False
    is_worse = old.is_outgrown_by(finding) or (bool(old.files) and not set(new.files) <= set(old.files))
    is_news = (new.reason, new.severity) != (old.reason, old.severity)
    return old.completed or is_worse or (new.resolution == "accepted" and is_news)
