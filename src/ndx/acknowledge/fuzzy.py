"""Matching by text alone, for entries that do not say what code they are about."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ndx.acknowledge.entry import Entry
from ndx.acknowledge.similarity import nearest
from ndx.model.findings import Finding


def text_matches(findings: Iterable[Finding], entries: Iterable[Entry]) -> Iterator[tuple[Finding, Entry, float]]:
    """Each finding that has one, with the nearest entry of its type and scope, and the score."""
    pools: dict[tuple[str | None, str | None], tuple[list[Entry], list[Finding]]] = defaultdict(lambda: ([], []))
    for entry in (entry for entry in entries if entry.text):
        pools[entry.type, entry.scope][0].append(entry)
    for finding in (finding for finding in findings if (finding.type, finding.scope) in pools):
        pools[finding.type, finding.scope][1].append(finding)
    for among, wanted in (pool for pool in pools.values() if pool[1]):
        for own, other, score in nearest([each.text for each in wanted], [each.text for each in among]):
            yield wanted[own], among[other], score
