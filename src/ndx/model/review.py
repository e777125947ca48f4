"""What a change does to the findings."""

from dataclasses import dataclass

from ndx.model.backlog import Suppression
from ndx.model.findings import SEVERITIES, Finding


@dataclass(frozen=True)
class Verdict:
    """On a fix that one of our own pull requests claims."""

    cycle: int
    text: str
    holds: bool


@dataclass(frozen=True)
class Review:
    added: tuple[Finding, ...]
    worse: tuple[Finding, ...]
    removed: tuple[Finding, ...]
    reduced: tuple[Finding, ...]
    suppressed: tuple[Suppression, ...]  # added or worse, but acknowledged
    changed_files: frozenset[str] = frozenset()
    verdicts: tuple[Verdict, ...] = ()
    came_back: frozenset[str] = frozenset()  # the hashes of findings that were fixed once

    def failing(self, severity: str) -> list[Finding]:
        """The added and worsened findings of this severity or above; none for "never"."""
        grave = [level for index, level in enumerate(SEVERITIES) if severity in SEVERITIES[: index + 1]]
        return [finding for finding in (*self.added, *self.worse) if finding.severity in grave]
