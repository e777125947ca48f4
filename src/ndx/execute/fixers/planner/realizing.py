"""From a plan to drafts that pass the part of the gate that runs no code."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from ndx.execute.fixers.draft import Draft, named
from ndx.execute.fixers.interface import Assignment
from ndx.execute.fixers.planner.execution import Execution, StepFailedError, moves_of
from ndx.execute.fixers.planner.reexports import without_reexports
from ndx.execute.fixers.planner.settling import Beside, settled
from ndx.execute.fixers.planner.simulation import DIRECT, DROP, TYPE_ONLY, Cut, CutPlan, Simulator
from ndx.model.patch import Patch, Symbol
from ndx.model.paths import name_of


class Realizer:
    def __init__(self, assignment: Assignment, simulator: Simulator, beside: Beside) -> None:
        self._assignment, self._simulator, self._beside = assignment, simulator, beside
        self._failure: tuple[Cut | Symbol | None, str] = None, ""

    def patches(
        self, plan: CutPlan, purpose: str, variants: Callable[[Draft], list[Draft]], ends_it: bool = True
    ) -> Iterator[Patch]:
        """At most one for each choice of homes, and for that choice each variant that the gate lets by."""
        try:
            for housed in settled(self._simulator, plan, self._beside, ends_it):
                yield from self._housed(housed, purpose, variants)
        except StepFailedError as error:
            self._failure = error.step, str(error)

    def _housed(self, plan: CutPlan, purpose: str, variants: Callable[[Draft], list[Draft]]) -> Iterator[Patch]:
        tried = []
        for draft in self._drafts(plan, variants):
            if draft.patch.files not in tried:
                tried.append(draft.patch.files)
                patch = replace(draft.patch, title=f"{_deed(plan, draft.patch)} {purpose}")
                if not (verdict := self._assignment.judge(patch)):
                    yield patch
                    verdict = self._assignment.refusals[-1] if self._assignment.refusals else None
                self._failure = None, verdict.reason if verdict else "the gate turned it down"

    def _drafts(self, plan: CutPlan, variants: Callable[[Draft], list[Draft]]) -> Iterator[Draft]:
        """First with nothing left behind in the old files."""
        for forwards in (False, True) if plan.clusters else (True,):
            try:
                drafts = variants(Execution(self._assignment.scan.code, plan, forwards).draft)
            except StepFailedError as error:
                self._failure = error.step, str(error)
            else:
                yield from drafts if forwards else map(without_reexports, drafts)

    def give_up(self, plan: CutPlan) -> None:
        """Rule out the step that failed; if the whole did, its most drastic step."""
        step, reason = self._failure
        if step is None and plan.clusters:
            largest = max(plan.clusters, key=lambda cluster: cluster.lines)
            step = Symbol(largest.path, largest.heads[0])
        self._simulator.forbidden[step or min(plan.cuts)] = reason


def _deed(plan: CutPlan, patch: Patch) -> str:
    homes = set(plan.homes.values())
    if len(homes) > 1 or len({cluster.path for cluster in plan.clusters}) > 1:
        place = f" to {name_of(min(homes))}" if len(homes) == 1 else ""
        return f"Move {named((cluster.heads[0] for cluster in plan.clusters), '')}{place}"
    if plan.clusters:
        largest, home = max(moves_of(plan), key=lambda move: move[0].lines)
        what = f"the {largest.topic}" if largest.topic and len(largest.heads) > 2 else named(largest.heads, "")
        return f"Move {what} to {name_of(home)}"
    sources = sorted({name_of(cut.source) for cut in plan.cuts})
    place = sources[0] if len(sources) == 1 else f"{len(sources)} files"
    deeds = {
        DROP: f"Drop an unused import from {place}",
        TYPE_ONLY: f"Make an import type-only in {place}",
        DIRECT: f"Import from the defining module in {place}",
    }
    return deeds.get(patch.technique, f"Rewire the imports of {place}")
