"""A scan as the JSON document of `ndx analyze`."""

from collections.abc import Iterator
from typing import Any

from ndx.analyze.scan import Scan
from ndx.languages.codebase import Codebase
from ndx.model.findings import Finding
from ndx.report.cut import cut_document

VERSION = 1


def scan_document(scan: Scan) -> dict[str, Any]:
    code = scan.code
    return {
        "version": VERSION,
        "files": [
            {"path": path, "language": language_name(code, path), "role": code.role(path), "zone": scan.zone_of[path]}
            for path in code.paths
        ],
        "imports": list(_imports(code)),
        "unresolved": list(_unresolved(code)),
        "skipped": [{"path": path, "reason": reason} for path, reason in scan.skipped.items()],
        "zones": [
            {"id": zone.id, "files": zone.files, "cohesion": zone.cohesion, "coupling": zone.coupling}
            for zone in scan.zones
        ],
        "findings": [finding_document(finding) | cut_document(code, finding) for finding in scan.findings],
        "notes": scan.notes,
    }


def finding_document(finding: Finding) -> dict[str, Any]:
    """The first eight keys are always there; the others only where the finding has them."""
    details = {
        "doubt": finding.doubt,
        "subjects": list(finding.subjects),
        "locations": [location._asdict() for location in finding.locations],
        "symbols": [symbol._asdict() for symbol in finding.symbols],
        "links": [{"from": source, "to": target} for source, target in finding.links],
        "destination": finding.destination,
        "size": finding.size,
    }
    return {
        "hash": finding.hash,
        "rule": finding.rule,
        "type": finding.type,
        "scope": finding.scope,
        "text": finding.text,
        "severity": finding.severity,
        "files": list(finding.files),
        "confidence": finding.confidence,
        **{key: value for key, value in details.items() if value},
    }


def language_name(code: Codebase, path: str) -> str:
    return code.language(path).endings[path[path.rfind(".") :]]


def _imports(code: Codebase) -> Iterator[dict[str, Any]]:
    for path in code.paths:
        for line, target, kind in sorted({(edge.via.line, edge.target, edge.kind) for edge in code.imports(path)}):
            yield {"from": path, "to": target, "line": line, "kind": kind}


def _unresolved(code: Codebase) -> Iterator[dict[str, Any]]:
    for path in code.paths:
        for line, specifier in sorted({(each.line, each.specifier) for each in code.links(path).unresolved}):
            yield {"from": path, "specifier": specifier, "line": line}
