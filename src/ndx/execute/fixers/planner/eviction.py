"""Cuts an import from the other side: the few definitions that need it leave, and the rest of their file goes free.

Their old file must stop offering them, so this is only for private names in a language that declares its exports.
"""

import time
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from ndx.analyze.graph import cyclic_components, reachable
from ndx.execute.fixers.draft import Draft, named
from ndx.execute.fixers.planner.clusters import Cluster, cluster
from ndx.execute.fixers.planner.definitions import REST, DefinitionGraph
from ndx.execute.fixers.planner.execution import move_cluster
from ndx.execute.fixers.planner.homes import may_host
from ndx.execute.fixers.planner.reexports import without_reexports
from ndx.execute.fixers.planner.search import purpose
from ndx.execute.fixers.planner.simulation import MOVE
from ndx.languages.editor import CannotEditError
from ndx.model.patch import Patch, Symbol
from ndx.model.paths import name_of
from ndx.safety.bindings import takers

_MOST_LINES = 60
_LARGEST_SHARE = 1 / 3  # of their file

Component = Mapping[str, set[str]]


class _Eviction(NamedTuple):
    freed: int
    group: Cluster
    home: str


def evictions(graph: DefinitionGraph, component: Component, to_beat: int, deadline: float) -> Iterator[Patch]:
    """Those that free more than `to_beat` files, the best first."""
    links = [(a, b) for a in sorted(component) if graph.code.facts[a].exports is not None for b in sorted(component[a])]
    found = [each for link in links if time.monotonic() < deadline for each in _options(graph, component, *link)]
    for each in sorted(found, key=lambda each: (-each.freed, each.group.lines)):
        if each.freed > to_beat:
            with suppress(CannotEditError):
                yield _patch(graph, each, purpose(each.freed, component))


def _options(graph: DefinitionGraph, component: Component, source: str, target: str) -> Iterator[_Eviction]:
    """To the only file that uses them, or to the one that they need."""
    if (group := _users_of(graph, source, target)) is None:
        return
    file = graph[source]
    users = {taker for name in group.names for taker in takers(graph.code, Symbol(source, name))}
    carried = {
        other
        for other, dependencies in file.dependencies.items()
        if any(need.at_run_time and need.owner in group.names for each in dependencies for need in each.needs)
    }
    for home in dict.fromkeys([*users, target] if len(users) == 1 else [target]):
        if users and home in graph.code.facts and may_host(graph.code, home, group):
            after = {path: targets | ({home} if path in users else set()) for path, targets in component.items()}
            after[source] -= {target}
            after[home] = after.get(home, set()) | carried
            yield _Eviction(len(component) - sum(map(len, cyclic_components(after))), group, home)


def _users_of(graph: DefinitionGraph, source: str, target: str) -> Cluster | None:
    """The definitions for whose sake `source` imports `target`, if they are few and the rest does without them."""
    file = graph[source]
    dependencies = file.dependencies.get(target, [])
    owners = {need.owner for each in dependencies for need in graph.needs(each) if need.at_run_time}
    if not owners or REST in owners or any(each.obstacle for each in dependencies):
        return None
    names = reachable(file.needs, owners)
    if any(not file.users[name] <= names or file.why_fixed(name) for name in names):
        return None
    group = cluster(graph, source, names, owners)
    is_small = group.lines <= min(_MOST_LINES, graph.code.facts[source].lines * _LARGEST_SHARE)
    return group if is_small and not group.is_namesake else None


def _patch(graph: DefinitionGraph, eviction: _Eviction, aim: str) -> Patch:
    group, home = eviction.group, eviction.home
    draft = Draft(graph.code)
    move_cluster(draft, group, home)
    draft = without_reexports(draft)
    if any(edge.target == home and edge.runs for edge in draft.code.imports(group.path)):
        raise CannotEditError(f"`{group.path}` would have to go on offering {named(group.heads)}")
    title = f"Move {named(group.heads[:2], '')} to {name_of(home)} {aim}"
    return replace(draft.patch, title=title, technique=MOVE)
