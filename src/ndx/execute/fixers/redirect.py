"""Removes imports that run the wrong way: against a layer, against the main direction, or into tests."""

from collections.abc import Collection, Iterator
from dataclasses import replace

from ndx.analyze.scan import Scan
from ndx.analyze.wording import counted
from ndx.execute.fixers.draft import named, refusal
from ndx.execute.fixers.interface import Assignment
from ndx.execute.fixers.planner.definitions import DefinitionGraph
from ndx.execute.fixers.planner.realizing import Realizer
from ndx.execute.fixers.planner.search import LINES_WORTH_A_FILE, check_size
from ndx.execute.fixers.planner.simulation import BlockedError, Cut, CutPlan, Simulator
from ndx.model.findings import Finding
from ndx.model.patch import Patch, Refusal

_PURPOSES = {
    "bidirectional-coupling": "to end a two-way dependency",
    "layer-violation": "to respect the layers",
    "imports-test-code": "to keep test code out",
}
_MOST_PLANS = 4
_MOST_LINKS = 20


class Redirect:
    name = "dependency-planner"

    def __init__(self, techniques: Collection[str]) -> None:
        self._techniques = techniques

    def handles(self, rule: str) -> bool:
        return rule in _PURPOSES

    def propose(self, assignment: Assignment) -> Iterator[Patch | Refusal]:
        for finding in assignment.findings:
            simulator = Simulator(DefinitionGraph(assignment.scan.code), self._techniques)
            # What the lower side needs comes down to it.
            realizer = Realizer(assignment, simulator, lambda _, askers: min(askers))
            for _ in range(_MOST_PLANS):
                plan, reasons = _plan(assignment.scan, simulator, finding)
                if not plan.cuts:
                    yield refusal(reasons[0] if reasons else "it names no import")
                    break
                patches = realizer.patches(plan, _PURPOSES[finding.rule], lambda draft: [draft])
                yield from (replace(patch, gain=_gain(plan, finding)) for patch in patches)
                realizer.give_up(plan)


def _gain(plan: CutPlan, finding: Finding) -> str:
    sources, left = named(sorted(cut.source for cut in plan.cuts)), len(finding.links) - len(plan.cuts)
    rest = f"; {counted(left, 'import')} of that kind {'is' if left == 1 else 'are'} left" if left > 0 else ""
    return f"{named(sorted(cut.target for cut in plan.cuts))} can change without breaking {sources}{rest}."


def _plan(scan: Scan, simulator: Simulator, finding: Finding) -> tuple[CutPlan, list[str]]:
    """As many of the imports as can go in one patch, and why the others cannot."""
    plan, reasons = simulator.plan(frozenset()), []
    misplaced = {each.files[0] for each in scan.findings if each.rule == "misplaced-file"}
    for link in finding.links[:_MOST_LINKS]:
        try:
            if stray := misplaced.intersection(link):
                raise BlockedError(f"`{min(stray)}` is in the wrong folder, and moving that file is the fix")
            larger = simulator.plan(plan.cuts | {Cut(*link)})
            check_size(simulator, larger, scan.code.config.limits.changed_lines)
            _check_fit(scan, simulator, larger, Cut(*link), larger.cost - plan.cost)
            plan = larger
        except BlockedError as error:
            reasons.append(str(error))
    return plan, reasons


def _check_fit(scan: Scan, simulator: Simulator, plan: CutPlan, cut: Cut, cost: int) -> None:
    zone = scan.zone_of[cut.target]
    if cost > LINES_WORTH_A_FILE:
        raise BlockedError(f"about {cost} lines would have to change to remove one import of `{cut.target}`")
    known = simulator.graph[cut.source].dependencies
    apart = zone != scan.zone_of[cut.source]
    if apart and (
        other := next((p for p in plan.imports[cut.source] if p not in known and scan.zone_of.get(p) == zone), "")
    ):
        raise BlockedError(f"`{cut.source}` would import `{other}` instead, which is no better")
    for cluster in plan.clusters:
        needed = sorted(path for path in plan.imports.get(cluster.node, ()) if scan.zone_of.get(path) == zone)
        if apart and needed:
            raise BlockedError(f"`{cluster.heads[0]}` needs `{needed[0]}`, so it belongs where it is")
