"""Frees files from an import cycle."""

import time
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain

from ndx.analyze.scanner import scan
from ndx.execute.fixers.draft import Draft
from ndx.execute.fixers.interface import Assignment
from ndx.execute.fixers.planner.definitions import DefinitionGraph
from ndx.execute.fixers.planner.eviction import Component, evictions
from ndx.execute.fixers.planner.gain import with_gain
from ndx.execute.fixers.planner.hoisting import hoisted
from ndx.execute.fixers.planner.realizing import Realizer
from ndx.execute.fixers.planner.search import PlanSearch, Result, purpose
from ndx.execute.fixers.planner.simulation import DIRECT, MOVE, Simulator
from ndx.execute.fixers.planner.verdict import why_it_stays
from ndx.languages.editor import CannotEditError
from ndx.model.facts import EVERYTHING
from ndx.model.findings import Finding
from ndx.model.patch import Patch, Refusal
from ndx.safety.bindings import is_offered

_MOST_PLANS = 8
_SMALL_CYCLE = 10  # files; a larger one is not planned anew for each of its star imports
_MOST_PATCHES = 5  # each may cost a run of the project's tests


class BreakCycle:
    name = "cycle-planner"

    def __init__(self, techniques: Collection[str]) -> None:
        self._techniques = techniques

    def handles(self, rule: str) -> bool:
        return rule == "import-cycle"

    def propose(self, assignment: Assignment) -> Iterator[Patch | Refusal]:
        for finding in assignment.findings:
            has_tried_stars = False
            for proposal in self._proposals(assignment, finding):
                if isinstance(proposal, Refusal) and DIRECT in self._techniques and not has_tried_stars:
                    has_tried_stars = True
                    yield from self._without_stars(assignment, finding)
                yield proposal

    def _proposals(self, assignment: Assignment, finding: Finding) -> Iterator[Patch | Refusal]:
        code, files = assignment.scan.code, set(finding.files)
        graph = {path: {e.target for e in code.imports(path) if e.runs} & files for path in finding.files}
        simulator = Simulator(DefinitionGraph(code), self._techniques)
        realizer = Realizer(assignment, simulator, lambda cluster, _: cluster.path)

        def variants(draft: Draft) -> list[Draft]:
            tidy = hoisted(code, draft, files)
            return [draft] if tidy.patch == draft.patch else [tidy, draft]

        seconds, offered = float(code.config.limits.planning_seconds), 0
        for attempt in range(_MOST_PLANS):
            started = time.monotonic()
            results = PlanSearch(simulator, graph, started + seconds).best()
            seconds -= time.monotonic() - started
            evicting = self._evictions(assignment, simulator, graph, results) if not attempt else ()
            planned = (
                realizer.patches(each.plan, purpose(each.freed, graph), variants, not each.components)
                for each in results
            )
            for patch in chain(evicting, *planned):
                yield (proposal := with_gain(code, patch, files))
                offered += isinstance(proposal, Patch)
                if offered == _MOST_PATCHES:
                    return
            if not results:
                break
            realizer.give_up(results[-1].plan)
        yield why_it_stays(simulator.graph, PlanSearch(simulator, graph, time.monotonic() + seconds), finding)

    def _without_stars(self, assignment: Assignment, finding: Finding) -> Iterator[Patch]:
        """The planner cannot cut a star import, but it can cut the names that the star stands for."""
        code = assignment.scan.code
        edges = (edge for path in finding.files for edge in code.imports(path) if edge.target in finding.files)
        stars = [edge for edge in edges if edge.name == EVERYTHING and edge.runs]
        for edge in stars if len(finding.files) <= _SMALL_CYCLE else ():
            with suppress(CannotEditError):
                draft = Draft(code)
                draft.add(draft.editor(edge.source).spell_out(code, edge.source, edge.via, partial(is_offered, code)))
                draft.note(f"`{edge.source}` names what it takes from `{edge.target}`, in place of a star import.")
                proposals = self._proposals(_going_on_from(draft, assignment), finding)
                yield from (draft.patch.then(each) for each in proposals if isinstance(each, Patch))

    def _evictions(
        self, assignment: Assignment, simulator: Simulator, graph: Component, results: list[Result]
    ) -> Iterator[Patch]:
        """Tried first where they free more files than the best plan does."""
        if MOVE in self._techniques:
            deadline = time.monotonic() + assignment.scan.code.config.limits.planning_seconds
            patches = evictions(simulator.graph, graph, max((each.freed for each in results), default=0), deadline)
            yield from (patch for patch in patches if not assignment.judge(patch))


def _going_on_from(draft: Draft, assignment: Assignment) -> Assignment:
    return replace(assignment, scan=scan(draft.code), judge=lambda patch: assignment.judge(draft.patch.then(patch)))
