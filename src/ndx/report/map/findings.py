"""What the map says about a finding: its evidence, whether ndx can fix it, and what to run."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.model.findings import Finding, Location
from ndx.model.preview import Prospect
from ndx.report.cut import cut_imports
from ndx.report.map.boxes import cycle_box
from ndx.report.map.layers import lay_out
from ndx.report.next_steps import next_steps
from ndx.report.prospect_text import fix_sentence, other_refusals, own_plan, verdict_of

MOST_REFERENCES = 20


def finding_entry(code: Codebase, prospect: Prospect, files: Mapping[str, int], where: str) -> dict[str, Any]:
    finding, plan = prospect.finding, own_plan(prospect)
    return {
        "hash": finding.hash,
        "rule": finding.rule,
        "severity": finding.severity,
        "confidence": finding.confidence,
        "doubt": finding.doubt,
        "text": finding.text,
        "files": [files[path] for path in finding.files if path in files],
        "locations": [(files[path], line, note) for path, line, note in finding.locations if path in files],
        "links": [(files[source], files[target]) for source, target in finding.links],
        "acknowledged": prospect.suppression and prospect.suppression.reason,  # the reason, which may be empty
        "verdict": verdict_of(prospect),
        "fix": [fix_sentence(prospect), *other_refusals(prospect)],
        "steps": plan.patch.steps if plan else (),
        "commands": list(_commands(prospect, where).items()),
        **_cycle(code, finding, files),
        **_unused(code, finding, files),
    }


def _commands(prospect: Prospect, where: str) -> dict[str, str]:
    steps = next_steps(prospect, where)
    purpose = "see the planned diff" if own_plan(prospect) else "ask the codemods, and see all the evidence"
    explain = {f"ndx explain {prospect.finding.hash}{where}": purpose}
    return steps.fix | explain | steps.acknowledgment


def _cycle(code: Codebase, finding: Finding, files: Mapping[str, int]) -> dict[str, Any]:
    """Its files in the layers that they would form without the cut."""
    if not (cut := cut_imports(code, finding)):
        return {}
    box = cycle_box(finding.files)
    layout = lay_out(box, code, {(each.source, each.target) for each in cut})
    return {
        "cut": [(files[each.source], each.line, files[each.target], each.names) for each in cut],
        "layout": {**vars(layout), "labels": [child.label(box) for child in box.children]},
    }


def _unused(code: Codebase, finding: Finding, files: Mapping[str, int]) -> dict[str, Any]:
    if finding.rule not in ("dead-module", "dead-symbol", "dead-member", "unused-export"):
        return {}
    references = sorted(set(_references(code, finding, files)))
    return {
        "symbols": [(files[path], name) for path, name in finding.symbols if path in files],
        "references": [(files[path], line, note) for path, line, note in references[:MOST_REFERENCES]],
    }


def _references(code: Codebase, finding: Finding, files: Collection[str]) -> Iterator[Location]:
    """Those that there are, none of which keeps it alive."""
    for symbol in finding.symbols:
        if not symbol.name:
            yield from (Location(edge.source, edge.via.line, "imports it") for edge in code.importers(symbol.path))
        elif code.definitions(symbol):
            for row in index_of(code).references_to(symbol):
                if row.target == symbol and row.path in files and (row.path, row.owner) != symbol:
                    yield Location(row.path, row.line, f"{row.kind} in {row.owner}" if row.owner else row.kind)
