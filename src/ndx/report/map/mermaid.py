"""The map's top level as a Mermaid flowchart, small enough for a README."""

from collections.abc import Sequence

from ndx.analyze.scan import Scan
from ndx.analyze.wording import counted
from ndx.model.backlog import Suppression
from ndx.model.findings import Finding
from ndx.report.cycle_diagram import mermaid_label
from ndx.report.map.boxes import Box, project_box
from ndx.report.map.layers import Arrow, lay_out, wrong_way_links

MOST_NODES = 40
MOST_ARROWS = 100
MOST_UPWARD = 8

_COLOURS = {"wrong": "#d1242f", "up": "#bf8700"}  # with a semicolon after one, Mermaid would read an entity
_URGENCY = ("wrong", "down", "up")


def mermaid_map(scan: Scan, suppressed: Sequence[Suppression] = ()) -> str:
    findings = scan.open_findings(suppressed)
    cyclic, marked = _in_cycles(scan.findings), _in_cycles(findings)
    level = project_box(scan)
    if len(level.children) == 1:
        level = level.children[0]  # one zone is no picture, but its files are
    boxes = level.children
    layout = lay_out(level, scan.code, wrong_way_links(findings))
    largest = sorted(range(len(boxes)), key=lambda position: -len(boxes[position].files))[:MOST_NODES]
    # From the top down, since Mermaid starts its own layout at the first node.
    shown = [position for layer in (*layout.layers, layout.apart) for position in layer if position in largest]
    every = [arrow for arrow in layout.arrows if arrow.kind != "implied"]
    arrows = [arrow for arrow in every if arrow.source in shown and arrow.target in shown]
    arrows.sort(key=lambda arrow: (_URGENCY.index(arrow.kind), -arrow.imports))
    del arrows[min(MOST_ARROWS, sum(arrow.kind != "up" for arrow in arrows) + MOST_UPWARD) :]

    lines = [_node(position, boxes[position], level, cyclic, marked) for position in shown]
    left_out = {"smaller part": len(boxes) - len(shown), "weaker arrow": len(every) - len(arrows)}
    if tally := " and ".join(counted(number, noun) for noun, number in left_out.items() if number):
        lines.append(f'more["Left out: {tally}"]')
    lines += map(_arrow, arrows)
    for kind, colour in _COLOURS.items():
        if numbers := [str(number) for number, arrow in enumerate(arrows) if arrow.kind == kind]:
            lines.append(f"linkStyle {','.join(numbers)} stroke:{colour}")
    lines.append("classDef cyclic stroke:#8250df,stroke-width:2px")
    return "\n".join(["flowchart TD", *(f"  {line}" for line in lines)])


def _in_cycles(findings: Sequence[Finding]) -> set[str]:
    return {path for finding in findings if finding.rule == "import-cycle" for path in finding.files}


def _node(position: int, box: Box, level: Box, cyclic: set[str], marked: set[str]) -> str:
    in_cycles = len(cyclic.intersection(box.files))
    text = mermaid_label(box.label(level))
    if box.kind != "file":
        text += f"<br>{counted(len(box.files), 'file')}" + (f", {in_cycles:,} in cycles" if in_cycles else "")
    return f'n{position}["{text}"]' + ("" if marked.isdisjoint(box.files) else ":::cyclic")


def _arrow(arrow: Arrow) -> str:
    line = {"down": "-->", "up": "-.->", "wrong": "==>"}[arrow.kind]
    label = "wrong way" if arrow.kind == "wrong" else arrow.imports
    return f'n{arrow.source} {line}|"{label}"| n{arrow.target}'
