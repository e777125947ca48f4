"""What Hench asks of a fixer, be it a codemod or an agent."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Protocol

from ndx.analyze.scan import Scan
from ndx.model.findings import Finding
from ndx.model.patch import Patch, Refusal, Symbol


@dataclass(frozen=True)
class Assignment:
    scan: Scan
    findings: tuple[Finding, ...]  # of one rule, from `scan`
    judge: Callable[[Patch], Refusal | None]  # the part of the gate that runs no project code
    refusals: list[Refusal]  # every no so far for this task, from fixers and the gate; the newest is last
    live: frozenset[Symbol] = frozenset()  # unused by the scan, but seen to run; a file has an empty name


class Fixer(Protocol):
    @property
    def name(self) -> str: ...

    def handles(self, rule: str) -> bool: ...

    def propose(self, assignment: Assignment) -> Iterator[Patch | Refusal]:
        """Patches, the best first. Hench asks for another only after the gate has turned the last one down."""
