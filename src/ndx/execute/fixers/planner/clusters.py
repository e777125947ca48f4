"""Definitions that leave a file, grouped by what belongs together."""

import re
from collections.abc import Collection, Container, Iterable
from typing import Literal, NamedTuple

from ndx.analyze.graph import reachable
from ndx.execute.fixers.planner.definitions import DefinitionGraph
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.model.patch import Symbol
from ndx.model.paths import stem
from ndx.safety.bindings import is_offered
from ndx.safety.purity import loading_of

Topic = Literal["errors", "constants", "types", ""]
_FILLS = re.compile(r"\] *[-+|]?=(?!=)|\.(append|extend|insert|add|update|setdefault|pop|remove|clear|push|set)\(")
_ERROR = re.compile(r"(Error|Exception|Warning)$")


class Cluster(NamedTuple):
    path: str
    names: tuple[str, ...]  # in the file's order
    heads: tuple[str, ...]  # those that move for their own sake: classes first, then by size
    topic: Topic
    lines: int
    is_loose: bool  # helpers, with no class or topic to gather round
    state: str  # the variable that its functions fill, if there is one

    @property
    def node(self) -> str:
        """Stands in the graph for a home that is yet to be chosen."""
        return f"{self.path}\0{self.topic or self.heads[0]}"

    @property
    def is_namesake(self) -> bool:
        """Whether its main class gives the file its name, as `NodeVisitor` does in `visitor.py`."""
        own = words_of(stem(self.path))
        return not self.topic and self.heads[0][:1].isupper() and words_of(self.heads[0])[-len(own) :] == own


def clusters_of(graph: DefinitionGraph, path: str, names: Collection[str], wanted: Container[Symbol]) -> list[Cluster]:
    file = graph[path]
    heads = [name for name in names if Symbol(path, name) in wanted]
    related = {name: file.needs[name] | file.users[name] for name in names}
    links = {name: {other for other in names if other in related[name] or name in related[other]} for name in names}
    groups = {frozenset(reachable(links, [head])) for head in heads}
    by_topic: dict[str, set[str]] = {}
    for group in groups:
        topic = topic_of(graph.code, path, group.intersection(heads))
        by_topic.setdefault(topic or min(group), set()).update(group)
    return sorted(cluster(graph, path, group, group.intersection(heads)) for group in by_topic.values())


def relatives(graph: DefinitionGraph, path: str, names: set[str]) -> set[str]:
    """What should not be parted from them.

    That is exceptions derived from them, functions built on them that are named alike or keep their table, and types
    that only they use.
    """
    file, code, family = graph[path], graph.code, set(names)
    tied = {need.owner for group in file.dependencies.values() for each in group for need in each.needs}
    functions = {each.name for each in code.facts[path].definitions if each.kind == "function"}
    tables = _tables(code, path, sorted(names))
    prefixes = {tuple(words_of(name)[:1]) for name in functions & names}
    for name in dict.fromkeys(each.name for each in code.facts[path].definitions):
        needs = file.needs[name] - {name}
        helpers = {each for each in needs - family if each.startswith("_") and file.needs[each] == {each}}
        if needs & family and needs <= family | helpers and tied.isdisjoint([name, *helpers]):
            alike = name in functions and (tuple(words_of(name)[:1]) in prefixes or not needs.isdisjoint(tables))
            if (alike or topic_of(code, path, [name]) == "errors") and not any(map(file.why_fixed, [name, *helpers])):
                family.update([name], helpers)
    typed = {name for name, users in file.users.items() if users <= family and file.needs[name] <= family | {name}}
    private = (name for name in typed - family if name not in tied and not is_offered(code, Symbol(path, name)))
    return family.union(name for name in private if not file.why_fixed(name))


def _tables(code: Codebase, path: str, names: Iterable[str]) -> list[str]:
    return [name for name in names if is_filled(code, Symbol(path, name))]


def is_filled(code: Codebase, symbol: Symbol) -> bool:
    """Whether the variable looks like a table that functions fill. Only names and homes go by this."""
    if not loading_of(code).holds_state(symbol):
        return False
    rows = (row for row in index_of(code).references_to(symbol) if row.path in code.facts and row.when == "call")
    return any(row.kind == "write" or _FILLS.search(code.snapshot.lines(row.path)[row.line - 1]) for row in rows)


def words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*", name)]


def cluster(graph: DefinitionGraph, path: str, names: Collection[str], heads: Collection[str]) -> Cluster:
    lines = graph[path].lines
    ordered = tuple(dict.fromkeys(each.name for each in graph.code.facts[path].definitions if each.name in names))
    classes = {each.name for each in graph.code.facts[path].definitions if each.kind == "class"}
    largest_first = tuple(sorted(heads, key=lambda name: (name not in classes, -lines[name], name)))
    topic = topic_of(graph.code, path, heads)
    state = "" if topic or not classes.isdisjoint(ordered) else next(iter(_tables(graph.code, path, ordered)), "")
    is_loose = not topic and not state and classes.isdisjoint(ordered)
    return Cluster(path, ordered, largest_first, topic, sum(lines[name] for name in ordered), is_loose, state)


def topic_of(code: Codebase, path: str, names: Collection[str]) -> Topic:
    topics = {_topic(code, Symbol(path, name)) for name in names}
    return topics.pop() if len(topics) == 1 else ""


def _topic(code: Codebase, symbol: Symbol) -> Topic:
    kind = code.definitions(symbol)[0].kind
    if kind == "class":
        return "errors" if _is_error(code, symbol, set()) else ""
    if kind == "variable" and symbol.name.isupper():
        return "constants"
    return "types" if kind == "type" else ""


def _is_error(code: Codebase, symbol: Symbol, seen: set[Symbol]) -> bool:
    seen.add(symbol)
    bases = [base for definition in code.definitions(symbol) for base in definition.bases]
    parents = (code.resolve_name(symbol.path, base) for base in bases)
    return any(map(_ERROR.search, bases)) or any(
        parent and parent not in seen and _is_error(code, parent, seen) for parent in parents
    )
