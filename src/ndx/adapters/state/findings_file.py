"""Findings from another analyzer, as JSON or SARIF."""

import re
import sys
from collections.abc import Mapping
from pathlib import Path

from ndx.adapters.state.foreign_findings import foreign_finding, names_in, relative_path, with_distinct_hashes
from ndx.adapters.state.sarif_format import sarif_findings
from ndx.adapters.state.saved.json_layout import FindingsLayout
from ndx.adapters.state.saved.json_values import key_for, parse_json
from ndx.adapters.state.saved.text import SavedText, did_you_mean, quoted, read_limited
from ndx.model.findings import SEVERITIES, Finding, Location, Severity
from ndx.model.patch import Symbol

MAX_MEGABYTES = 100
STDIN = "-"

_SEVERITIES: dict[str, Severity] = {
    **dict.fromkeys(("info", "note", "low", "minor"), "info"),
    **dict.fromkeys(("warning", "warn", "medium", "major", ""), "warning"),
    **dict.fromkeys(("critical", "error", "high", "blocker"), "critical"),
}
_SHAPE = 'Write {"findings": [{"type": ..., "scope": ..., "text": ...}]}, or SARIF 2.1.0.'


def read_findings(file: Path, directory: Path) -> tuple[Finding, ...]:
    """Their paths become relative to `directory`."""
    name = "standard input" if str(file) == STDIN else str(file)
    source = sys.stdin.fileno() if str(file) == STDIN else file
    return parse_findings(read_limited(source, name, MAX_MEGABYTES), name, directory)


def parse_findings(data: bytes, name: str, directory: Path) -> tuple[Finding, ...]:
    saved = SavedText.decode(name, data)
    document = parse_json(saved)
    if document is None:
        # Most likely an analyzer that failed. Taking it for a clean result would close every task.
        raise saved.error(0, "it is empty", 'For no findings, write {"findings": []}.')
    if isinstance(document, dict) and "runs" in document:
        return sarif_findings(saved, document, directory)
    if isinstance(document, dict) and key_for(document, "findings") not in document:
        raise saved.error(1, "it has no `findings` key", _SHAPE)
    listed = document[key_for(document, "findings")] if isinstance(document, dict) else document
    findings = {}
    for number, value in enumerate(listed if isinstance(listed, list) else [] if listed is None else [listed], 1):
        try:
            finding = _finding(value, directory)
        except _UnreadableError as error:
            cause, remedy = error.args
            raise saved.error(_line_of(saved, number), f"finding {number} {cause}", remedy) from None
        findings[finding.hash, finding.text] = finding
    return with_distinct_hashes(list(findings.values()))


def _line_of(saved: SavedText, number: int) -> int:
    return next((item.line for item in FindingsLayout(saved.text).items[number - 1 :]), 0)


class _UnreadableError(Exception):
    """With a cause and a remedy."""


def _finding(value: object, directory: Path) -> Finding:
    if not isinstance(value, dict):
        raise _UnreadableError("is not an object", _SHAPE)
    given = {key.strip().lower(): item for key, item in value.items() if item is not None}
    kind, scope, text = (_text(given, key, required=True) for key in ("type", "scope", "text"))
    severity = _text(given, "severity")
    if severity.lower() not in _SEVERITIES:
        raise _UnreadableError(f"has the severity {quoted(severity)}", did_you_mean(severity, SEVERITIES))
    files = tuple(relative_path(path, directory) for key in ("files", "file") for path in _texts(given, key))
    home = files[0] if files else ""
    symbols = [_symbol(symbol, home, directory) for symbol in _list(given, "symbols")]
    if home and not symbols and "subjects" not in given:
        symbols = [Symbol(home, name) for name in names_in(text)]
    line = re.fullmatch(r"([0-9]{1,9})(?:\.0)?", str(given["line"])) if home and "line" in given else None
    return foreign_finding(
        Finding(
            hash=_text(given, "hash"),
            rule=_text(given, "rule"),
            type=kind.lower().replace("_", "-").replace(" ", "-"),
            scope=scope,
            text=text,
            severity=_SEVERITIES[severity.lower()],
            files=files,
            subjects=_texts(given, "subjects"),
            locations=(Location(home, int(line[1])),) if line else (),
            symbols=tuple(symbols),
            confidence="likely" if given.get("confidence") == "likely" else "certain",
            doubt=doubt if isinstance(doubt := given.get("doubt"), str) else "",
        ),
        zones=_texts(given, "zones"),
        names_its_code="symbols" in given or "subjects" in given,
    )


def _text(given: Mapping[str, object], key: str, required: bool = False) -> str:
    if required and key not in given:
        raise _UnreadableError(f"has no `{key}`", "Give each finding a `type`, a `scope` and a `text`.")
    value = given.get(key, "")
    if not isinstance(value, (str, int)):
        raise _UnreadableError(f"has a `{key}` that is not text", "Write it as a string.")
    return str(value).strip()


def _list(given: Mapping[str, object], key: str) -> list[object]:
    value = given.get(key, [])
    return value if isinstance(value, list) else [value]


def _texts(given: Mapping[str, object], key: str) -> tuple[str, ...]:
    return tuple(filter(None, (_text({key: value}, key) for value in _list(given, key)))) if key in given else ()


def _symbol(value: object, home: str, directory: Path) -> Symbol:
    given = value if isinstance(value, dict) else {"name": value}
    path = _text(given, "path")
    return Symbol(relative_path(path, directory) if path else home, _text(given, "name"))
