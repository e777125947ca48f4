"""The boxes of one level in layers, so that as many imports as possible point down."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from math import log2
from statistics import fmean
from typing import Literal, NamedTuple, TypeAlias

import networkx

from ndx.languages.codebase import Codebase
from ndx.model.findings import Finding
from ndx.report.map.boxes import Box

Link = tuple[str, str]
Pair = tuple[int, int]
Graph: TypeAlias = "networkx.DiGraph[int]"

TALLEST = 7  # layers
WIDEST_FOLD = 5  # boxes
MOST_ARRIVING = 3  # arrows
_WRONG_WAY_RULES = ("layer-violation", "bidirectional-coupling", "imports-test-code")
_SWEEPS = 3


class Arrow(NamedTuple):
    source: int  # a position among the level's boxes
    target: int
    imports: int  # pairs of files
    # `implied` points down too, but a longer way says the same. `up` closes a loop. `wrong` is what a finding blames.
    kind: Literal["down", "implied", "up", "wrong"]


@dataclass(frozen=True)
class LayeredLayout:
    layers: list[list[int]]  # from the top
    apart: list[int]  # with no import to or from another box of this level
    arrows: list[Arrow]


def wrong_way_links(findings: Iterable[Finding]) -> set[Link]:
    return {link for finding in findings if finding.rule in _WRONG_WAY_RULES for link in finding.links}


def lay_out(level: Box, code: Codebase, wrong_way: Collection[Link]) -> LayeredLayout:
    home = {path: position for position, box in enumerate(level.children) for path in box.files}
    weights: Counter[Pair] = Counter()
    pulls: Counter[Pair] = Counter()
    wrong = set()
    for link, pull in _links(level, code).items():
        if link[1] in home and home[link[0]] != home[link[1]]:
            pair = home[link[0]], home[link[1]]
            weights[pair] += 1
            pulls[pair] += pull
            if link in wrong_way:
                wrong.add(pair)
    graph = _downward(len(level.children), pulls, wrong)
    main = _main_pairs(graph, weights)

    def arrow(pair: Pair) -> Arrow:
        if pair in wrong or not graph.has_edge(*pair):
            return Arrow(*pair, weights[pair], "wrong" if pair in wrong else "up")
        return Arrow(*pair, weights[pair], "down" if pair in main else "implied")

    arrows = [arrow(pair) for pair in sorted(weights)]
    apart = sorted(set(graph).difference(*weights))
    graph.remove_nodes_from(apart)
    # Counted from the bottom, so that whatever imports nothing is a foundation.
    layers = [sorted(layer) for layer in networkx.topological_generations(graph.reverse())][::-1]
    return LayeredLayout(_untwisted(_folded(layers, weights), main), apart, arrows)


def _links(level: Box, code: Codebase) -> dict[Link, int]:
    """Each with how hard it pulls downwards. A lazy import often hides a loop, and an index file belongs on top."""
    links: dict[Link, int] = {}
    for path in level.files:
        on_load = 4 if code.survey(path).is_index_file(path) else 3
        for edge in (edge for edge in code.imports(path) if edge.runs):
            link = path, edge.target
            links[link] = max(links.get(link, 0), on_load if edge.kind == "eager" else 1)
    return links


def _downward(size: int, pulls: Mapping[Pair, int], wrong: Collection[Pair]) -> Graph:
    """The strongest dependencies that form no loop."""
    graph: Graph = networkx.DiGraph()
    graph.add_nodes_from(range(size))
    used: Counter[int] = Counter()
    for (_, target), pull in pulls.items():
        used[target] += pull

    def strength(pair: Pair) -> tuple[bool, int, int, Pair]:
        return pair not in wrong, pulls[pair] - pulls.get(pair[::-1], 0), used[pair[1]] - used[pair[0]], pair

    for source, target in sorted(pulls, key=strength, reverse=True):
        if not networkx.has_path(graph, target, source):
            graph.add_edge(source, target)
    return graph


def _main_pairs(graph: Graph, weights: Mapping[Pair, int]) -> set[Pair]:
    """Those that no longer way implies, and each box's strongest, short of a thicket around what everything uses."""
    strongest = {pair[0]: pair for pair in sorted(graph.edges, key=weights.__getitem__) if weights[pair] > 1}
    main = set(networkx.transitive_reduction(graph).edges)
    arriving = Counter(target for _, target in main)
    for pair in sorted(set(strongest.values()) - main, key=lambda pair: (-weights[pair], pair)):
        arriving[pair[1]] += 1
        if arriving[pair[1]] <= MOST_ARRIVING:
            main.add(pair)
    return main


def _folded(layers: list[list[int]], weights: Mapping[Pair, int]) -> list[list[int]]:
    """Closely knit code would be a tower of single boxes, so thin layers with little between them are joined."""

    def cost(upper: int) -> float:
        one, other = layers[upper], layers[upper + 1]
        return len(one) + len(other) + log2(1 + sum(weights.get((a, b), 0) for a in one for b in other)) / 2

    while len(layers) > TALLEST:
        joinable = [row for row in range(len(layers) - 1) if len(layers[row]) + len(layers[row + 1]) <= WIDEST_FOLD]
        if not joinable:
            break
        row = min(joinable, key=cost)
        layers[row : row + 2] = [layers[row] + layers[row + 1]]
    return layers


def _untwisted(layers: list[list[int]], pairs: Collection[Pair]) -> list[list[int]]:
    """Each box near the middle of those that it is linked with, so that few arrows cross."""
    near: dict[int, list[int]] = {box: [] for layer in layers for box in layer}
    for source, target in pairs:
        near[source].append(target)
        near[target].append(source)
    offset = {box: place - (len(layer) - 1) / 2 for layer in layers for place, box in enumerate(layer)}
    for layer in [*layers, *reversed(layers)] * _SWEEPS:
        layer.sort(key=lambda box: fmean(offset[other] for other in near[box] or [box]))
        offset |= {box: place - (len(layer) - 1) / 2 for place, box in enumerate(layer)}
    return layers
