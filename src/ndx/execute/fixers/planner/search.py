"""Looks for the fewest edits that free the most files of a cycle."""

import time
from collections.abc import Iterator, Mapping, Sized
from contextlib import suppress
from typing import NamedTuple

from ndx.analyze.graph import Graph, cyclic_components, reachable
from ndx.execute.fixers.planner.homes import TOO_SMALL_FOR_A_FILE, existing_homes
from ndx.execute.fixers.planner.simulation import BlockedError, Cut, CutPlan, Simulator
from ndx.languages.lowering import steps_of

LINES_WORTH_A_FILE = 90  # a freed file is not worth more reading than this
_ANY_PATCH_COSTS = 30  # favours one plan that frees many files over a tiny one that frees a single file
_CHEAP_CUT = 15  # lines; all such cuts together may free what none does alone
_MOST_CUTS_AT_ONCE = 40
_MOST_NEW_HOMES = 3
_ALWAYS_MOVABLE_LINES = 60
_SMALL_CYCLE = 5  # files; there, one less may well be the way to none
_REPAIR_ROUNDS = 5


class Result(NamedTuple):
    plan: CutPlan
    components: list[tuple[str, ...]]  # that are left
    freed: int


def rewired(graph: Graph, plan: CutPlan) -> dict[str, set[str]]:
    """The graph of files after a plan. An existing home keeps the imports that it had."""
    changed = {cut.source for cut in plan.cuts} | {cluster.path for cluster in plan.clusters}
    result = {node: set(targets) for node, targets in graph.items()}
    for node, targets in plan.imports.items():
        result[node] = targets if node in changed else targets | result.get(node, set())
    for home in plan.homes.values():
        result.setdefault(home, set())
    return result


def purpose(freed: int, component: Sized) -> str:
    """How a patch's title ends."""
    return f"to {'break' if freed == len(component) else 'shrink'} an import cycle"


class PlanSearch:
    def __init__(self, simulator: Simulator, graph: Mapping[str, set[str]], deadline: float) -> None:
        """`graph` is the cycle alone. At the deadline, the best plan so far is the result."""
        self._simulator, self._graph, self._deadline = simulator, graph, deadline
        self._limit = simulator.graph.code.config.limits.changed_lines

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self._deadline

    def best(self) -> list[Result]:
        """One idea with all that it then frees cheaply; and, should that fail, the idea alone."""
        nothing = Result(self._simulator.plan(frozenset()), [tuple(sorted(self._graph))], 0)
        first = best = self._step(nothing)
        while best and (further := self._step(best)):
            best = further
        return [self._pruned(result) for result in ([best] if best is first else [best, first]) if result]

    def _step(self, current: Result) -> Result | None:
        best, best_value = None, 0.0
        for seed in self._seeds(current):
            try:
                result = self.evaluate(current.plan.cuts | seed)
            except BlockedError:
                continue
            gain, cost = result.freed - current.freed, result.plan.cost - current.plan.cost
            # A second move belongs in a commit of its own, unless the two end the cycle.
            new_idea = current.freed and result.components and len(result.plan.clusters) > len(current.plan.clusters)
            value = gain / (max(cost, 0) + _ANY_PATCH_COSTS)
            if value > best_value and cost <= gain * LINES_WORTH_A_FILE and not (new_idea or self._litters(result)):
                best, best_value = result, value
        return best

    def _litters(self, result: Result) -> bool:
        """Whether it makes small modules for little gain."""
        plan, graph = result.plan, self._simulator.graph
        loose = [cluster for cluster in plan.clusters if cluster.is_loose]
        if len(sources := {cluster.path for cluster in loose}) > 1 and result.freed < 2 * len(sources):
            return True
        if result.freed != 1 or len(plan.clusters) != 1:
            return result.freed == 1 and bool(plan.clusters)
        is_tiny = bool(loose) and loose[0].lines <= TOO_SMALL_FOR_A_FILE and len(self._graph) > _SMALL_CYCLE
        return is_tiny and not any(existing_homes(graph, loose[0], plan.askers(loose[0]), loose[0].path))

    def _seeds(self, current: Result) -> Iterator[frozenset[Cut]]:
        """Sets of cuts that could free something, the smallest first."""
        graph = rewired(self._graph, current.plan)
        seeds = set()
        for component in current.components:
            links = [Cut(a, b) for a in component for b in sorted(graph[a].intersection(component))]
            by_source: dict[str, set[Cut]] = {path: set() for path in component}
            by_target: dict[str, set[Cut]] = {path: set() for path in component}
            for link in links:
                by_source[link.source].add(link)
                by_target[link.target].add(link)
            seeds |= {frozenset(cuts) for cuts in (*by_source.values(), *by_target.values())}
            yield from self._in_time(seeds)
            barrel = max(component, key=lambda path: len(by_target[path]))
            if 2 * len(by_target[barrel]) > len(component) > _SMALL_CYCLE and set(component) <= self._graph.keys():
                yield from self._in_time(set(self._past_barrel(barrel, by_target[barrel])))
            seeds = {frozenset([link]) for link in links} - seeds
            yield from self._in_time(seeds)
            costs = {link: self._cost_alone(link) for link in links if not self.is_late}
            yield frozenset(link for link, cost in costs.items() if cost is not None and cost < _CHEAP_CUT)
            yield from self._in_time(set(self._around_knots(component, links, costs)))
            seeds = set()

    def _past_barrel(self, barrel: str, users: set[Cut]) -> Iterator[frozenset[Cut]]:
        """A file leaves a barrel's cycle only together with all that it needs from behind the barrel."""
        graph, sources = self._simulator.graph, {cut.source for cut in users}
        needs = {
            path: {
                need.origin.path
                for each in graph[path].dependencies.get(barrel, ())
                for need in each.needs
                if need.origin and need.at_run_time
            }
            & sources
            for path in sources
        }
        return (frozenset(Cut(each, barrel) for each in reachable(needs, [path])) for path in sources)

    def _in_time(self, seeds: set[frozenset[Cut]]) -> Iterator[frozenset[Cut]]:
        for seed in sorted(seeds, key=lambda seed: (len(seed), sorted(seed))):
            if self.is_late or len(seed) > _MOST_CUTS_AT_ONCE:
                return
            yield seed

    def _around_knots(
        self, component: tuple[str, ...], links: list[Cut], costs: Mapping[Cut, int | None]
    ) -> Iterator[frozenset[Cut]]:
        """Where an import cannot be cut, its files may still be parted from the rest together."""
        hard = [link for link in links if costs.get(link) is None]
        down = {path: [link.target for link in hard if link.source == path] for path in component}
        up = {path: [link.source for link in hard if link.target == path] for path in component}
        for path in (path for path in component if not self.is_late):
            below, above = reachable(down, [path]), reachable(up, [path])
            yield frozenset(link for link in links if link.source in below and link.target not in below)
            yield frozenset(link for link in links if link.target in above and link.source not in above)

    def _cost_alone(self, cut: Cut) -> int | None:
        try:
            return self.evaluate(frozenset([cut])).plan.cost
        except BlockedError:
            return None

    def evaluate(self, cuts: frozenset[Cut]) -> Result:
        """Adds the cuts that keep moved code out of every cycle. Raises `BlockedError`."""
        for _ in range(_REPAIR_ROUNDS):
            plan = self._simulator.plan(cuts)
            check_size(self._simulator, plan, self._limit)
            graph = rewired(self._graph, plan)
            left = cyclic_components(graph)
            caught = [(each, group) for each in plan.clusters for group in left if each.node in group]
            if not caught:
                return Result(plan, left, len(self._graph) - sum(map(len, left)))
            more = {
                Cut(each.path, target, moved=True)
                for each, group in caught
                for target in graph[each.node].intersection(group, self._graph)
            }
            if more <= cuts:
                break
            cuts |= more
        raise BlockedError(f"`{caught[0][0].heads[0]}` would take the cycle along to its new home")

    def _pruned(self, result: Result) -> Result:
        """Without the cuts that free nothing."""
        for cut in sorted(result.plan.cuts):
            with suppress(BlockedError):
                smaller = self.evaluate(result.plan.cuts - {cut})
                if smaller.freed >= result.freed and smaller.plan.cost <= result.plan.cost:
                    result = smaller
        return result


class TooMuchToMoveError(BlockedError):
    """The plan would leave little of a file."""


def check_size(simulator: Simulator, plan: CutPlan, limit: int) -> None:
    """Raises `BlockedError` for a plan that a reviewer would call a rewrite."""
    if plan.cost > limit:
        raise BlockedError(f"it would change more than the {limit} lines of `limits.changed-lines`")
    if len(plan.clusters) > _MOST_NEW_HOMES:
        raise BlockedError(f"it would scatter definitions over {len(plan.clusters)} new places")
    for path in sorted({cluster.path for cluster in plan.clusters}):
        facts = simulator.graph.code.facts[path]
        leaving = [cluster for cluster in plan.clusters if cluster.path == path]
        lines = sum(cluster.lines for cluster in leaving)
        emptied = {each.name for each in facts.definitions} <= {name for cluster in leaving for name in cluster.names}
        is_index_file = simulator.graph.code.survey(path).is_index_file(path)
        if (
            emptied and not is_index_file and all(step.names for step in steps_of(simulator.graph.code, path))
        ) or lines > max(_ALWAYS_MOVABLE_LINES, facts.lines / 2):
            raise TooMuchToMoveError(f"most of `{path}` would have to move")
