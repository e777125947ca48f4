"""What a scan reports."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ndx.model.patch import Symbol

Severity = Literal["info", "warning", "critical"]
SEVERITIES: tuple[Severity, ...] = ("info", "warning", "critical")
Confidence = Literal["certain", "likely"]
ACTIONABLE_TYPES = frozenset({"anti-pattern", "suggestion", "move-file"})


class Location(NamedTuple):
    path: str
    line: int
    note: str = ""


@dataclass(frozen=True)
class Finding:
    hash: str
    rule: str  # empty for an outside finding that names none
    type: str
    scope: str
    text: str
    severity: Severity
    files: tuple[str, ...] = ()
    # What it is about, in terms that survive a renamed folder: file names without folders, and definition names.
    subjects: tuple[str, ...] = ()
    locations: tuple[Location, ...] = ()  # the evidence, the most telling first
    size: int = 1  # how bad it is, comparable within a rule: files in a cycle, wrong-way imports, lines
    symbols: tuple[Symbol, ...] = ()  # the dead definition, the copies, the names along a seam
    links: tuple[tuple[str, str], ...] = ()  # importer and imported file: a shortest loop, the wrong-way imports
    destination: str = ""  # of a misplaced file
    confidence: Confidence = "certain"  # a `likely` finding is fixed only when a person asks
    doubt: str = ""  # of a `likely` finding: what could still use the code

    @property
    def actionable(self) -> bool:
        return self.type in ACTIONABLE_TYPES


class Figures(NamedTuple):
    """The state of the code, blind to the acknowledgments."""

    files: int
    actionable_findings: int
    import_cycles: int
    files_in_cycles: int


def finding_hash(rule: str, concerns: Iterable[str]) -> str:
    """Made from the rule and the files, symbols or zones concerned; never from counts or line numbers."""
    identity = "\0".join([rule, *sorted(concerns)])
    return hashlib.sha256(identity.encode(errors="backslashreplace")).hexdigest()[:12]
