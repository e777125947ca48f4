"""Tasks, and the record of findings that need no task any more."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ndx.model.findings import Finding

Priority = Literal["critical", "high", "medium", "low"]
PRIORITIES: tuple[Priority, ...] = ("critical", "high", "medium", "low")
Status = Literal["pending", "blocked", "deferred", "completed", "closed"]
Source = Literal["scan", "file"]
# completed: fixed and verified. declined: a person turned the fix down. accepted: a person chose to live with it.
Resolution = Literal["completed", "declined", "accepted"]


class PrdComment(NamedTuple):
    key: str  # of the line that it goes with, or a finding's hash
    text: str  # with its `#`
    trailing: bool = False  # at the end of that line, and not above it


@dataclass(frozen=True)
class Task:
    id: str
    title: str
    priority: Priority
    status: Status
    findings: tuple[Finding, ...]  # all of one rule or family, and of one confidence
    reason: str = ""  # why it is blocked or closed
    source: Source = "scan"  # only its own source can tell that a finding has gone
    notes: Mapping[str, object] = field(default_factory=dict, hash=False)  # keys that a person added in the PRD
    comments: tuple[PrdComment, ...] = ()
    came_back: bool = False  # after it was fixed
    got_worse: bool = False  # since it was acknowledged
    question: str = ""  # it may be about code that a person wants kept
    requested: bool = False  # a person asked for the fix, in spite of any doubt
    overruled_revert: str = ""  # a commit that reverted the fix, and that a person has said does not decline it

    @property
    def doubt(self) -> str:
        """Why the fix waits for a person to ask; empty if it does not."""
        likely = (each.doubt or "Something unseen may use it." for each in self.findings if each.confidence == "likely")
        return "" if self.requested else self.question or next(likely, "")

    @property
    def rule(self) -> str:
        return self.findings[0].rule

    @property
    def hashes(self) -> frozenset[str]:
        return frozenset(finding.hash for finding in self.findings)

    @property
    def is_open(self) -> bool:
        return self.status not in ("completed", "closed")


@dataclass(frozen=True)
class Suppression:
    finding: Finding
    match: Literal["exact", "fuzzy"]
    score: float
    entry: str  # the acknowledgment's hash
    reason: str = ""
    came_back: bool = False  # completed, and reported again; for our own scan and entries, that is a task instead
    resolution: Resolution | Literal[""] = ""  # another tool's entry has none
