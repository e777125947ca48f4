"""A scan as SARIF 2.1.0, within the limits of GitHub's code scanning."""

import inspect
import posixpath
from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from ndx.analyze.rules.catalog import RULES
from ndx.analyze.rules.rule import Rule
from ndx.analyze.scan import Scan
from ndx.model.backlog import Suppression
from ndx.model.findings import ACTIONABLE_TYPES, Finding, Location
from ndx.model.snapshot import Snapshot
from ndx.report.line_hashes import line_hashes
from ndx.report.markdown import one_line

SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
MOST_RESULTS = 25_000
MOST_LOCATIONS = 100

_LEVELS = {"critical": "error", "warning": "warning", "info": "note"}
_RULES = [rule for rule in RULES.values() if rule.type in ACTIONABLE_TYPES]
_RULE_INDEX = {rule.name: index for index, rule in enumerate(_RULES)}
_NEXT = "`ndx explain HASH` shows the planned fix, and `ndx ack HASH --reason TEXT` accepts the finding as it is."


def sarif_log(scan: Scan, suppressed: Sequence[Suppression], folder: str, version: str) -> dict[str, Any]:
    """`folder` leads from the repository's root to the scanned one.

    Code scanning opens an alert for a result that is marked as suppressed, so acknowledged findings are no results.
    """
    findings = scan.open_findings(suppressed)
    notes = [*scan.notes, *(f"Skipped: {path} {reason}" for path, reason in scan.skipped.items())]
    if len(findings) > MOST_RESULTS:
        notes.append(f"Only the {MOST_RESULTS:,} most serious of {len(findings):,} findings are listed.")
    notifications = [{"level": "note", "message": _message(note)} for note in notes]
    run = {
        "tool": {"driver": {"name": "ndx", "version": version, "rules": [_rule(rule) for rule in _RULES]}},
        # Keeps the uploads of a repository's several projects from replacing each other.
        "automationDetails": {"id": f"ndx/{_uri(folder)}/" if folder != "." else "ndx/"},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notifications}],
        "results": [_result(finding, folder, scan.code.snapshot) for finding in findings[:MOST_RESULTS]],
        "properties": {
            "suppressed": [
                {"hash": each.finding.hash, "match": each.match, "score": each.score, "entry": each.entry}
                for each in suppressed
            ]
        },
    }
    return {"$schema": SCHEMA, "version": "2.1.0", "runs": [run]}


def _rule(rule: Rule) -> dict[str, Any]:
    reference = inspect.getdoc(rule) or rule.why
    summary, *details = (" ".join(paragraph.split()) for paragraph in reference.split("\n\n"))
    manual = "\n\n".join([summary, rule.why, *details, _NEXT])
    return {
        "id": rule.name,
        "name": rule.name.title().replace("-", ""),
        "shortDescription": {"text": rule.name.replace("-", " ").capitalize()},
        "fullDescription": {"text": f"{summary} {rule.why}"},
        "help": {"text": manual, "markdown": manual},
        "defaultConfiguration": {"level": "warning" if rule.type == "anti-pattern" else "note"},
        "properties": {"tags": ["maintainability", "architecture", rule.type]},
    }


def _result(finding: Finding, folder: str, snapshot: Snapshot) -> dict[str, Any]:
    shown = {location.path for location in finding.locations}
    first, *others = dict.fromkeys([*finding.locations, *(Location(p, 1) for p in finding.files if p not in shown)])
    related = [{"id": number, **_location(each, folder)} for number, each in enumerate(others[:MOST_LOCATIONS], 1)]
    hashes = line_hashes(snapshot.read(first.path))
    line_hash = hashes[min(max(first.line, 1), len(hashes)) - 1]
    return {
        "ruleId": finding.rule,
        "ruleIndex": _RULE_INDEX[finding.rule],
        "level": _LEVELS[finding.severity],
        "message": _message(finding.text),
        "locations": [_location(first, folder)],
        **({"relatedLocations": related} if related else {}),
        # GitHub reads only the first.
        "partialFingerprints": {"primaryLocationLineHash": line_hash, "ndxHash/v1": finding.hash},
        "properties": {"hash": finding.hash, "type": finding.type, "scope": finding.scope},
    }


def _location(location: Location, folder: str) -> dict[str, Any]:
    artifact = {"uri": _uri(posixpath.join(folder, location.path)), "uriBaseId": "%SRCROOT%"}
    physical = {"artifactLocation": artifact, "region": {"startLine": max(location.line, 1)}}
    return {"physicalLocation": physical, **({"message": _message(location.note)} if location.note else {})}


def _uri(path: str) -> str:
    return quote(posixpath.normpath(path), errors="surrogateescape")


def _message(text: str) -> dict[str, str]:
    """In a message, square brackets make a link, and a route such as `[id].tsx` has them."""
    return {"text": one_line(text, 2000).translate({ord(char): f"\\{char}" for char in "\\[]"})}
