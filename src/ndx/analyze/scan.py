"""The result of the Analyze step."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from msgspec import Struct

from ndx.languages.codebase import Codebase
from ndx.model.findings import Figures, Finding

if TYPE_CHECKING:
    from ndx.model.backlog import Suppression


class Zone(Struct, frozen=True):
    id: str
    files: tuple[str, ...]
    cohesion: float
    coupling: float


@dataclass(frozen=True)
class Scan:
    code: Codebase
    zones: tuple[Zone, ...]
    zone_of: Mapping[str, str]
    findings: tuple[Finding, ...]  # blind to the acknowledgments; the most serious first
    notes: tuple[str, ...] = ()  # why a rule held back

    @property
    def skipped(self) -> Mapping[str, str]:
        """The files that were not read, or only in part, each with the reason."""
        broken = {path: f"does not parse: {facts.error}" for path, facts in self.code.facts.items() if facts.error}
        return dict(sorted({**self.code.snapshot.skipped, **broken}.items()))

    def open_findings(self, suppressed: Sequence["Suppression"]) -> list[Finding]:
        """The actionable ones that are not acknowledged."""
        hidden = {each.finding.hash for each in suppressed}
        return [finding for finding in self.findings if finding.actionable and finding.hash not in hidden]

    @property
    def figures(self) -> Figures:
        cycles = [finding for finding in self.findings if finding.rule == "import-cycle"]
        return Figures(
            files=len(self.code.facts),
            actionable_findings=sum(finding.actionable for finding in self.findings),
            import_cycles=len(cycles),
            files_in_cycles=sum(len(cycle.files) for cycle in cycles),
        )
