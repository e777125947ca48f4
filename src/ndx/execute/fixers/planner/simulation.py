"""What cutting some imports would take, and what the graph of files would be afterwards. No text is edited."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ndx.analyze.graph import reachable
from ndx.execute.fixers.planner.clusters import Cluster, clusters_of, relatives
from ndx.execute.fixers.planner.definitions import DefinitionGraph, Dependency, Need
from ndx.model.patch import Symbol

DROP, TYPE_ONLY, DIRECT, MOVE = TECHNIQUES = ("unused-import", "type-only-import", "direct-import", "move-definitions")
_IMPORT_EDIT_LINES = 2
_NEW_FILE_LINES = 15
_NAMESAKE_LINES = 40  # taking a file's main class away is a last resort


class Cut(NamedTuple):
    """A file is to stop importing another at run time."""

    source: str
    target: str
    moved: bool = False  # not the file itself, but whatever moves out of it


class BlockedError(Exception):
    """The cuts cannot be made. The message says why."""


@dataclass(frozen=True)
class CutPlan:
    cuts: frozenset[Cut]
    clusters: tuple[Cluster, ...]
    homes: Mapping[Cluster, str]  # a cluster's `node` until it has a real home
    imports: Mapping[str, set[str]]  # the new run-time imports of the files and homes that change
    wanted: Mapping[Symbol, set[str]]  # the definitions that have to move for their own sake, and for whom
    edited_lines: int

    def askers(self, cluster: Cluster) -> set[str]:
        """The files for whose sake it moves."""
        return {asker for name in cluster.heads for asker in self.wanted[Symbol(cluster.path, name)]}

    @property
    def moved_lines(self) -> int:
        return sum(cluster.lines for cluster in self.clusters)

    @property
    def cost(self) -> int:
        """About the number of lines that a reviewer has to read."""
        surprise = sum(_NEW_FILE_LINES + _NAMESAKE_LINES * cluster.is_namesake for cluster in self.clusters)
        return self.edited_lines + self.moved_lines + surprise


class Simulator:
    def __init__(self, graph: DefinitionGraph, techniques: Collection[str]) -> None:
        self.graph = graph
        self._techniques = techniques
        self.forbidden: dict[Cut | Symbol, str] = {}  # what has been tried in vain, with the reason

    def plan(self, cuts: frozenset[Cut], homes: Mapping[Cluster, str] | None = None) -> CutPlan:
        """Raises `BlockedError`."""
        moved, wanted = self._moves(cuts)
        clusters = tuple(each for path in sorted(moved) for each in clusters_of(self.graph, path, moved[path], wanted))
        places = {cluster: (homes or {}).get(cluster, cluster.node) for cluster in clusters}
        where = {Symbol(cluster.path, name): places[cluster] for cluster in clusters for name in cluster.names}
        imports: dict[str, set[str]] = defaultdict(set)
        edited = 0
        for path in {cut.source for cut in cuts} | moved.keys():
            imports[path].update(places[cluster] for cluster in clusters if cluster.path == path)
            for dependency in (each for group in self.graph[path].dependencies.values() for each in group):
                edited += self._rewire(dependency, cuts, where, imports)
        return CutPlan(cuts, clusters, places, {node: to - {node} for node, to in imports.items()}, wanted, edited)

    def _moves(self, cuts: frozenset[Cut]) -> tuple[dict[str, set[str]], dict[Symbol, set[str]]]:
        """The definitions that have to leave their files, with all that they need there."""
        moved: dict[str, set[str]] = {}
        wanted: dict[Symbol, set[str]] = defaultdict(set)
        while True:
            for cut in sorted(cuts):
                for origin in self._in_the_way(cut, cuts, moved.get(cut.source, set())):
                    wanted[origin].add(cut.source)
            needed: dict[str, set[str]] = defaultdict(set)
            for symbol in sorted(wanted):
                needed[symbol.path] |= self._closure(symbol)
            for path, names in needed.items():
                names |= relatives(self.graph, path, names)
            if needed == moved:
                return moved, wanted
            moved = dict(needed)

    def _in_the_way(self, cut: Cut, cuts: frozenset[Cut], leaving: set[str]) -> Iterator[Symbol]:
        if cut in self.forbidden:
            raise BlockedError(self.forbidden[cut])
        for dependency in self.graph[cut.source].dependencies.get(cut.target, ()):
            needs = self.graph.needs(dependency)
            mine = [need for need in needs if (need.owner in leaving) == cut.moved]
            if (mine or not cut.moved) and dependency.obstacle:
                raise BlockedError(dependency.obstacle)
            if not any(need.at_run_time for need in mine) and not cut.moved and (mine or not needs):
                self._require(TYPE_ONLY if mine else DROP)
            for need in (need for need in mine if need.at_run_time):
                origin = self._origin(dependency, need)
                is_in_the_way = origin.path == cut.target or cut._replace(target=origin.path) in cuts
                if is_in_the_way and not self.graph.code.borrowed(origin):
                    self._require(MOVE)
                    yield origin
                else:
                    self._require(DIRECT)

    def _origin(self, dependency: Dependency, need: Need) -> Symbol:
        if reason := self.graph.why_not_direct(dependency.edge, need):
            raise BlockedError(reason)
        assert need.origin is not None
        return need.origin

    def _require(self, technique: str) -> None:
        if technique not in self._techniques:
            raise BlockedError(f"it would take the fixer `{technique}`")

    def _closure(self, symbol: Symbol) -> set[str]:
        if not symbol.name:
            raise BlockedError(f"`{symbol.path}` is needed as a whole")
        file = self.graph[symbol.path]
        names = reachable(file.needs, [symbol.name])
        for name in (symbol.name, *sorted(names)):
            if reason := self.forbidden.get(Symbol(symbol.path, name)) or file.why_fixed(name):
                raise BlockedError(reason if name == symbol.name else f"`{symbol.name}` needs `{name}`, and {reason}")
        return names

    def _rewire(
        self, dependency: Dependency, cuts: frozenset[Cut], where: Mapping[Symbol, str], imports: dict[str, set[str]]
    ) -> int:
        """Add what becomes of one import to `imports`; the number of lines that this changes."""
        path, target = dependency.edge.source, dependency.edge.target
        is_cut = Cut(path, target) in cuts
        leaves = any(Symbol(path, need.owner) in where for need in dependency.needs)
        if not (is_cut or leaves):
            imports[path].add(target)
            return 0
        rewritten = set()
        for need in self.graph.needs(dependency):
            home = where.get(Symbol(path, need.owner))
            if Cut(path, target, home is not None) not in cuts:
                imports[home or path].update([target] if need.at_run_time or not home else [])
            elif need.at_run_time and need.origin:
                if not self.graph.code.borrowed(need.origin):
                    imports[home or path].add(where.get(need.origin, need.origin.path))
                rewritten.update([need.line] if need.member else [])
        return _IMPORT_EDIT_LINES * (1 + len(rewritten))
