"""All that the map's page shows, as data. A box or a file is referred to by its position in `boxes`."""

from collections.abc import Mapping, Sequence
from typing import Any

from ndx.analyze.project import Project
from ndx.analyze.rules.catalog import RULES
from ndx.analyze.scan import Scan
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.model.backlog import Suppression
from ndx.model.patch import Symbol
from ndx.model.preview import Prospect
from ndx.report.map.boxes import Box, project_box
from ndx.report.map.definitions import Definitions
from ndx.report.map.findings import finding_entry
from ndx.report.map.layers import lay_out, wrong_way_links


def map_document(
    scan: Scan, suppressed: Sequence[Suppression], prospects: Sequence[Prospect], where: str
) -> dict[str, Any]:
    """A finding without a prospect is one about which no codemod was asked."""
    boxes = list(project_box(scan).walk())
    numbers = {box: number for number, box in enumerate(boxes)}
    files = {box.name: number for box, number in numbers.items() if box.kind == "file"}
    labels = {child: child.label(box) for box in boxes for child in box.children}
    zones = {zone.id: {"cohesion": zone.cohesion, "coupling": zone.coupling} for zone in scan.zones}
    definitions = Definitions(scan.code, Project(scan.code).unused.causes, files, first=len(boxes))
    wrong_way = wrong_way_links(scan.open_findings(suppressed))

    def described(box: Box) -> dict[str, Any]:
        entry = {"kind": box.kind, "name": box.name, "label": labels.get(box, box.name)}
        if box.kind == "file":
            return entry | _file(scan.code, box.name, files) | {"cause": definitions.cause(Symbol(box.name, ""))}
        level = {"children": [numbers[child] for child in box.children], **vars(lay_out(box, scan.code, wrong_way))}
        return entry | level | {"folder": box.folder} | (zones[box.name] if box.kind == "zone" else {})

    return {
        "boxes": [described(box) for box in boxes],
        "definitions": definitions.rows(),
        "findings": [finding_entry(scan.code, each, files, where) for each in _completed(scan, suppressed, prospects)],
        "where": where,
        "why": {name: rule.why for name, rule in RULES.items()},
        "notes": scan.notes,
        "skipped": list(scan.skipped.items()),
    }


def _file(code: Codebase, path: str, files: Mapping[str, int]) -> dict[str, Any]:
    # One import for each imported file: the first, and one that runs before one that does not.
    edges = {edge.target: edge for edge in sorted(code.imports(path), key=lambda e: (e.runs, -e.via.line))}
    edges.pop(path, None)
    return {
        "lines": code.facts[path].lines,
        "role": code.role(path),
        "entry": index_of(code).entry_points.get(path, ""),
        "imports": [(files[target], edge.via.line, edge.kind, edge.runs) for target, edge in sorted(edges.items())],
    }


def _completed(scan: Scan, suppressed: Sequence[Suppression], prospects: Sequence[Prospect]) -> list[Prospect]:
    known = {each.finding.hash: Prospect(each.finding, suppression=each) for each in suppressed}
    known |= {each.finding.hash: each for each in prospects}
    return [known.get(each.hash) or Prospect(each, has_codemod=True) for each in scan.findings if each.actionable]
