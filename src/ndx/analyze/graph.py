"""Loops in a directed graph of files."""

from collections import deque
from collections.abc import Collection, Iterable, Mapping

Graph = Mapping[str, Collection[str]]

_LONG_LOOP = 20


def cyclic_components(graph: Graph) -> list[tuple[str, ...]]:
    """The strongly connected components of two or more nodes, each sorted; the largest first.

    Kosaraju's algorithm. networkx has it too, but importing that would add a quarter of a second to every scan.
    """
    importers: dict[str, list[str]] = {node: [] for node in graph}
    for node, targets in graph.items():
        for target in targets:
            if target in importers:
                importers[target].append(node)
    groups = []
    for start in reversed(_postorder(graph)):
        group = {start: importers.pop(start)} if start in importers else {}
        todo = list(group)
        for node in todo:
            for source in group[node]:
                if source in importers:
                    group[source] = importers.pop(source)
                    todo.append(source)
        if len(group) > 1:
            groups.append(tuple(sorted(group)))
    return sorted(groups, key=lambda group: (-len(group), group))


def _postorder(graph: Graph) -> list[str]:
    order, unseen = [], set(graph)
    stack = [("", iter(graph))]
    while stack:
        for node in stack[-1][1]:
            if node in unseen:
                unseen.remove(node)
                stack.append((node, iter(graph[node])))
                break
        else:
            order.append(stack.pop()[0])
    return order[:-1]


def reachable(graph: Graph, starts: Iterable[str]) -> set[str]:
    seen = set(starts)
    todo = list(seen)
    while todo:
        for node in graph.get(todo.pop(), ()):
            if node not in seen:
                seen.add(node)
                todo.append(node)
    return seen


def shortest_loop(graph: Graph, component: Collection[str]) -> tuple[str, ...]:
    """The nodes of a shortest loop, in order; among equals, the one that starts first in the alphabet."""
    members = set(component)
    best: tuple[str, ...] = ()
    for start in sorted(members):
        if start not in members:
            continue
        best = _loop_through(graph, start, members, len(best) or len(members) + 1) or best
        if len(best) == 2:
            break
        members.remove(start)
        if len(best) > _LONG_LOOP:  # searches are slow then, and one node less may leave nothing to search
            members = {node for group in cyclic_components({node: graph[node] for node in members}) for node in group}
    return best


def _loop_through(graph: Graph, start: str, members: set[str], shorter_than: int) -> tuple[str, ...]:
    routes: deque[tuple[str, ...]] = deque([(start,)])
    seen = {start}
    while routes and len(route := routes.popleft()) < shorter_than:
        targets = members.intersection(graph[route[-1]])
        if len(route) > 1 and start in targets:
            return route
        routes.extend((*route, node) for node in sorted(targets - seen))
        seen |= targets
    return ()
