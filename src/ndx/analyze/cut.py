"""Which imports to remove so that an import cycle ends: a small feedback arc set."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from itertools import accumulate

from ndx.analyze.graph import reachable
from ndx.languages.codebase import Codebase
from ndx.languages.interface import Edge
from ndx.model.paths import folder_of

Pair = tuple[str, str]
_Pulls = Mapping[str, Mapping[str, int]]  # for each file, by how much its imports of another outweigh the reverse

# The fewest lines win. Between equals, lazy imports go first, then those against their folders' usual direction, then
# those with fewer names.
_COST_OF_A_LINE, _COST_IF_EAGER, _COST_IF_USUAL = 1000, 40, 20
_MOST_PASSES = 10
_EFFORT = 3000  # pairs of files, over all the attempts
_MOST_ATTEMPTS = 30


def cut_of(code: Codebase, files: Collection[str]) -> list[Edge]:
    """One entry for each imported name. No import in it is needless, though a smaller cut may exist."""
    members = set(files)
    imports: dict[Pair, list[Edge]] = defaultdict(list)
    traffic: Counter[Pair] = Counter()
    for path in sorted(members):
        for edge in (edge for edge in code.imports(path) if edge.runs and edge.target != path):
            traffic[folder_of(path), folder_of(edge.target)] += 1
            if edge.target in members:
                imports[path, edge.target].append(edge)
    costs = {pair: _cost(edges, traffic) for pair, edges in imports.items()}
    edges = (edge for pair in feedback_arcs(costs) for edge in imports[pair])
    return sorted(edges, key=lambda edge: (edge.source, edge.via.line, edge.target))


def _cost(edges: list[Edge], traffic: Counter[Pair]) -> int:
    source, target = folder_of(edges[0].source), folder_of(edges[0].target)
    return (
        _COST_OF_A_LINE * len({edge.via.line for edge in edges})
        + _COST_IF_EAGER * any(edge.kind == "eager" for edge in edges)
        + _COST_IF_USUAL * (traffic[source, target] > traffic[target, source])
        + len(edges)
    )


def feedback_arcs(costs: Mapping[Pair, int]) -> list[Pair]:
    """The best is NP-hard to find. This improves a few orders of the files, and takes what points backwards."""
    pulls: dict[str, dict[str, int]] = defaultdict(dict)
    for (source, target), cost in sorted(costs.items()):
        pulls[source][target] = pull = cost - costs.get((target, source), 0)
        pulls[target][source] = -pull
    order = sorted(pulls, key=lambda node: -sum(pulls[node].values()))
    best = _backward(costs, order := _sifted(order, pulls))
    for attempt in range(min(_MOST_ATTEMPTS, _EFFORT // max(len(costs), 1))):
        # Turning the best order round at another place each time shakes it out of a local minimum.
        turn = (1 + 7 * attempt) % len(order)
        other = _sifted(order[turn:] + order[:turn][::-1], pulls)
        if sum(map(costs.__getitem__, arcs := _backward(costs, other))) < sum(map(costs.__getitem__, best)):
            best, order = arcs, other
    return _needed(best, costs)


def _backward(costs: Mapping[Pair, int], order: list[str]) -> list[Pair]:
    place = {node: number for number, node in enumerate(order)}
    return [pair for pair in costs if place[pair[0]] > place[pair[1]]]


def _sifted(order: list[str], pulls: _Pulls) -> list[str]:
    """Moves each file to its best place among its neighbours, until none moves."""
    for _ in range(_MOST_PASSES):
        place: dict[str, float] = {node: number for number, node in enumerate(order)}
        for node in order:
            near = sorted(pulls[node], key=place.__getitem__)
            costs = list(accumulate((pulls[node][other] for other in near), initial=0))
            slot = costs.index(min(costs))
            if costs[slot] < costs[sum(place[other] < place[node] for other in near)]:
                fences = [place[near[0]] - 1, *(place[other] for other in near), place[near[-1]] + 1]
                place[node] = (fences[slot] + fences[slot + 1]) / 2
        earlier, order = order, sorted(order, key=place.__getitem__)
        if order == earlier:
            break
    return order


def _needed(arcs: list[Pair], costs: Mapping[Pair, int]) -> list[Pair]:
    """Puts back each that closes no loop, the costliest first."""
    graph: dict[str, set[str]] = defaultdict(set)
    for source, target in costs.keys() - set(arcs):
        graph[source].add(target)
    needed = []
    for source, target in sorted(arcs, key=lambda pair: (-costs[pair], pair)):
        if source in reachable(graph, [target]):
            needed.append((source, target))
        else:
            graph[source].add(target)
    return needed
