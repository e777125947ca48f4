"""One acknowledgment, as we write it and as we understand what others wrote."""

from typing import Literal, NamedTuple, get_args

from ndx.analyze.rules.catalog import RULES
from ndx.model.backlog import Resolution
from ndx.model.findings import SEVERITIES, Finding, Severity

# A long function or file may gain this much before it counts as worse.
LINES_SLACK = 1.1


class Signature(NamedTuple):
    by: str
    at: str  # ISO 8601


class Entry(NamedTuple):
    hash: str
    text: str = ""
    type: str | None = None
    scope: str | None = None
    reason: str = ""
    resolution: Resolution | Literal[""] = ""
    rule: str = ""
    subjects: tuple[str, ...] = ()
    files: tuple[str, ...] = ()
    severity: Severity | None = None
    size: int = 0  # 0 if it is not recorded

    @classmethod
    def read(cls, value: object) -> "Entry":
        """A value that makes no sense gives an entry that matches nothing."""
        if not isinstance(value, dict):
            return cls(_hash(value))
        given = {key.lower(): item for key, item in value.items()}
        texts = {key: item.strip() for key, item in given.items() if isinstance(item, str)}
        return cls(
            hash=_hash(given.get("hash")),
            text=texts.get("text", ""),
            type=texts.get("type"),
            scope=texts.get("scope"),
            reason=texts.get("reason", ""),
            resolution=next((each for each in get_args(Resolution) if each == texts.get("resolution")), ""),
            rule=texts.get("rule", ""),
            subjects=_names(given.get("subjects")),
            files=_names(given.get("files")),
            severity=next((each for each in SEVERITIES if each == texts.get("severity")), None),
            size=size if isinstance(size := given.get("size"), int) else 0,
        )

    @property
    def completed(self) -> bool:
        return (self.resolution or self.reason) == "completed"

    @property
    def has_evidence(self) -> bool:
        return bool(self.resolution or self.rule or self.subjects or self.files)

    @property
    def finding(self) -> Finding:
        """As far as it is recorded."""
        about = (self.severity or "info", self.files, self.subjects)
        size = self.size or int(self.severity is not None)
        return Finding(self.hash, self.rule, self.type or "", self.scope or "", self.text, *about, size=size)

    def is_outgrown_by(self, finding: Finding) -> bool:
        if self.rule in RULES and RULES[self.rule].family:
            return False  # that code is now more surely unused does not overrule whoever said that it is used
        if self.severity and SEVERITIES.index(finding.severity) > SEVERITIES.index(self.severity):
            return True
        match _measure(self.rule):
            case "lines":
                return 0 < self.size * LINES_SLACK < finding.size
            case "members":
                return 0 < self.size < finding.size or 0 < len(self.files) < len(finding.files)
        return False


def _hash(value: object) -> str:
    return str(value).strip().lower() if isinstance(value, str | int) else ""


def _names(value: object) -> tuple[str, ...]:
    if isinstance(value, list):
        return tuple(sorted([name for name in value if isinstance(name, str)]))
    return (value,) if isinstance(value, str) else ()


def _measure(rule: str) -> str:
    return RULES[rule].measure if rule in RULES else ""


def extent_of(finding: Finding) -> dict[str, object]:
    """How bad it is. A finding from an old record has no size and no place, and does not tell."""
    # Only a scan's finding has places; one from the PRD has no true size.
    size = {"size": finding.size} if _measure(finding.rule) and (finding.locations or finding.size > 1) else {}
    return {"severity": finding.severity, **size} if finding.size or finding.locations else {}


def new_entry(finding: Finding, resolution: Resolution, reason: str, signature: Signature) -> dict[str, object]:
    evidence = {"rule": finding.rule, "subjects": sorted(finding.subjects), "files": sorted(finding.files)}
    return {
        "hash": finding.hash,
        "text": finding.text,
        "type": finding.type,
        "scope": finding.scope,
        "reason": reason or resolution,
        "acknowledgedAt": signature.at,
        "acknowledgedBy": signature.by,
        "resolution": resolution,
        **{key: value for key, value in evidence.items() if value},
        # A completed entry may be made from the PRD, and has to come out the same.
        **({"severity": finding.severity} if resolution == "completed" else extent_of(finding)),
    }
