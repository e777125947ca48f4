"""The imports whose removal ends an import cycle, for a reader."""

from itertools import groupby
from typing import Any

from ndx.analyze.cut import cut_of
from ndx.analyze.rules.import_cycle import ImportCycle
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.interface import Edge
from ndx.model.findings import Finding
from ndx.model.preview import CutImport


def cut_document(code: Codebase, finding: Finding) -> dict[str, Any]:
    """The key that an import cycle has in JSON. Empty for any other finding."""
    if finding.rule != ImportCycle.name:
        return {}
    imports = dict.fromkeys(map(_place, cut_of(code, finding.files)))
    return {"cut": [{"from": source, "to": target, "line": line} for source, line, target in imports]}


def cut_imports(code: Codebase, finding: Finding) -> list[CutImport]:
    edges = cut_of(code, finding.files) if finding.rule == ImportCycle.name else []
    return [
        CutImport(*place, tuple(dict.fromkeys(name for edge in group for name in _names(code, edge))))
        for place, group in groupby(edges, _place)
    ]


def _place(edge: Edge) -> tuple[str, int, str]:
    return edge.source, edge.via.line, edge.target


def _names(code: Codebase, edge: Edge) -> list[str]:
    """For an import of the module itself, those that are then read from it."""
    if edge.name:
        return [edge.name]
    rows = (row for row in index_of(code).references_from(edge.source) if row.via == edge.via)
    return [each.name for row in rows for each in (*row.through, row.target) if each.path == edge.target and each.name]
