"""Gives the definitions of a plan real homes."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from ndx.analyze.graph import cyclic_components
from ndx.execute.fixers.planner.clusters import Cluster
from ndx.execute.fixers.planner.execution import StepFailedError
from ndx.execute.fixers.planner.homes import existing_homes, is_tiny, new_home
from ndx.execute.fixers.planner.search import rewired
from ndx.execute.fixers.planner.simulation import CutPlan, Simulator
from ndx.languages.editor import CannotEditError
from ndx.model.patch import Symbol

# The file that a cluster's home should lie beside, given the files for whose sake it moves.
Beside = Callable[[Cluster, set[str]], str]


def settled(simulator: Simulator, plan: CutPlan, beside: Beside, ends_it: bool) -> Iterator[CutPlan]:
    """With existing modules as homes where that frees as much, then with new ones. Raises `StepFailedError`."""
    settler = _Settler(simulator, plan, beside)
    natural = settler.natural_homes(ends_it)
    for homes in [natural, {}] if natural else [natural]:
        housed = settler.with_new_homes(homes)
        alone = (each for each in plan.clusters if each not in homes and list(housed.values()).count(housed[each]) == 1)
        if not ends_it and (tiny := next(filter(is_tiny, alone), None)):
            reason = f"a new module for `{tiny.heads[0]}` alone would only shrink the cycle"
            raise StepFailedError(Symbol(tiny.path, tiny.heads[0]), reason)
        yield simulator.plan(plan.cuts, housed)


class _Settler:
    def __init__(self, simulator: Simulator, plan: CutPlan, beside: Beside) -> None:
        self._simulator, self._plan = simulator, plan
        self._beside = {cluster: beside(cluster, plan.askers(cluster)) for cluster in plan.clusters}
        self._code = code = simulator.graph.code
        self._graph = {path: {edge.target for edge in code.imports(path) if edge.runs} for path in code.paths}
        self._caught = {path for group in cyclic_components(rewired(self._graph, plan)) for path in group}

    def natural_homes(self, ends_it: bool) -> dict[Cluster, str]:
        homes: dict[Cluster, str] = {}
        for cluster in self._plan.clusters:
            askers = self._plan.askers(cluster)
            found = existing_homes(self._simulator.graph, cluster, askers, self._beside[cluster], ends_it)
            # From a third file that stays in a cycle, it might have to move again.
            existing = sorted(found, key=lambda home: home in self._caught and home not in askers)
            if home := next((home for home in existing if self._frees_as_much({**homes, cluster: home})), ""):
                homes[cluster] = home
        return homes

    def with_new_homes(self, settled: Mapping[Cluster, str]) -> dict[Cluster, str]:
        homes = dict(settled)
        for cluster in (each for each in self._plan.clusters if each not in homes):
            try:
                homes |= self._shared_home(cluster, homes) or {
                    cluster: new_home(self._code, cluster, self._beside[cluster], homes.values())
                }
            except CannotEditError as error:
                raise StepFailedError(Symbol(cluster.path, cluster.heads[0]), str(error)) from error
        return homes

    def _shared_home(self, cluster: Cluster, homes: Mapping[Cluster, str]) -> dict[Cluster, str]:
        """Helpers that leave one file go together, not into a file each."""
        beside = self._beside[cluster]
        loose = (each for each in self._plan.clusters if each.is_loose and each not in homes)
        group = [each for each in loose if (each.path, self._beside[each]) == (cluster.path, beside)]
        if cluster.is_loose and len(group) > 1:
            with suppress(CannotEditError):
                shared = dict.fromkeys(group, new_home(self._code, cluster, beside, homes.values(), shared=True))
                return shared if self._frees_as_much({**homes, **shared}) else {}
        return {}

    def _frees_as_much(self, homes: Mapping[Cluster, str]) -> bool:
        cuts = self._plan.cuts
        trial = rewired(self._graph, self._simulator.plan(cuts, homes))
        recreated = any(cut.target in trial[cut.source] for cut in cuts if not cut.moved)
        groups = cyclic_components(trial)
        joined = any(home in group and cluster.path in group for cluster, home in homes.items() for group in groups)
        return not (recreated or joined) and all(map(self._caught.issuperset, groups))
