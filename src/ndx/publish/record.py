"""The hidden record in a pull request's body. It outlives the branch, so it is how a closed one is remembered."""

import re
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from ndx.model.dashboard import Instruction
from ndx.model.errors import NdxError
from ndx.model.findings import Finding, Severity
from ndx.model.patch import Symbol
from ndx.model.results import Cycle
from ndx.publish.wire import compressed, decompressed

VERSION = 1
LONGEST = 30_000  # characters, of the 65,536 that a body may have

# On a line of its own, where no text from the repository can stand.
_MARKER = re.compile(r"^<!-- ndx-record v(\d{1,9}) (\S*) -->(?=\s*$)", re.MULTILINE)


class Claim(Struct, frozen=True, omit_defaults=True):
    """A finding that a cycle dealt with, in enough detail to acknowledge it."""

    hash: str
    rule: str
    type: str
    scope: str
    text: str
    subjects: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    outcome: Literal["fixed", "reduced"] = "fixed"
    severity: Severity = "info"
    size: int = 0  # 0 where the record has no severity either
    symbols: tuple[Symbol, ...] = ()

    @classmethod
    def of(cls, finding: Finding, outcome: Literal["fixed", "reduced"]) -> "Claim":
        about = finding.subjects, finding.files, outcome, finding.severity, finding.size, finding.symbols
        return cls(finding.hash, finding.rule, finding.type, finding.scope, finding.text, *about)

    def finding(self) -> Finding:
        about = self.text, self.severity, self.files, self.subjects
        return Finding(self.hash, self.rule, self.type, self.scope, *about, size=self.size, symbols=self.symbols)


class Decline(Struct, frozen=True):
    claims: tuple[Claim, ...]
    reason: str
    by: str
    origin: str = ""  # the comment or the pull request that gave it


class Record(Struct, frozen=True, omit_defaults=True):
    head: str
    cycles: tuple[tuple[Claim, ...], ...]
    folder: str = "."
    dropped: tuple[Decline, ...] = ()  # by `/ndx drop` on this pull request
    withdrawn: bool = False  # ndx closed it, so that is nobody's answer
    base: str = ""  # the commit under the first cycle
    by_model: bool = False  # a model wrote one of the cycles
    instructions: tuple[Instruction, ...] = ()  # by `/ndx restore` on this pull request
    followed: tuple[str, ...] = ()  # the keys of the instructions that its commits carry out

    @classmethod
    def of(cls, cycles: Sequence[Cycle], base: str, folder: str, dropped: tuple[Decline, ...]) -> "Record":
        claims = tuple(tuple(Claim.of(finding, cycle.outcome) for finding in cycle.findings) for cycle in cycles)
        by_model = any(cycle.usage for cycle in cycles)
        return cls(cycles[-1].commit, claims, folder, dropped, base=base, by_model=by_model)

    @property
    def claims(self) -> tuple[Claim, ...]:
        return tuple(claim for cycle in self.cycles for claim in cycle)

    def is_like(self, other: "Record | None") -> bool:
        """But for the wording of its findings, which can tell the age of code."""
        return other is not None and _hashes_only(self) == _hashes_only(other)


def has_marker(body: str) -> bool:
    return bool(_MARKER.search(body))


def read_record(body: str) -> Record | None:
    """None if there is none, or if an edit has damaged it."""
    found = _MARKER.findall(body)
    if not found:
        return None
    version, packed = found[-1]
    if int(version) > VERSION:
        cause = f"A newer ndx wrote this branch's pull request (its record has version {version})."
        raise NdxError(cause, "Use that version of the action, or a later one.")
    return decompressed(packed, Record)


def marker(record: Record) -> str:
    for candidate in (record, _hashes_only(record)):
        packed = compressed(candidate)
        if len(packed) <= LONGEST:
            return f"<!-- ndx-record v{VERSION} {packed} -->"
    raise NdxError("These fixes are too many for one pull request to remember.", "Lower the `cycles` input.")


def with_record(body: str, record: Record) -> str:
    return f"{_MARKER.sub('', body).rstrip()}\n\n{marker(record)}\n"


def _hashes_only(record: Record) -> Record:
    """Such claims still match exactly. Their text is the hash, which is like no finding's."""

    def shortened(claims: tuple[Claim, ...]) -> tuple[Claim, ...]:
        return tuple(
            replace(claim, scope="", text=claim.hash, subjects=(), files=(), symbols=(), severity="info", size=0)
            for claim in claims
        )

    dropped = tuple(replace(decline, claims=shortened(decline.claims)) for decline in record.dropped)
    return replace(record, cycles=tuple(map(shortened, record.cycles)), dropped=dropped)
