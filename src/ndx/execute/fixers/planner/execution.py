"""Carries a plan out as edits."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ndx.execute.fixers.draft import Draft, named
from ndx.execute.fixers.planner.clusters import Cluster
from ndx.execute.fixers.planner.definitions import DefinitionGraph, Dependency
from ndx.execute.fixers.planner.simulation import DIRECT, DROP, MOVE, TECHNIQUES, TYPE_ONLY, Cut, CutPlan
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.interface import Edge
from ndx.model.patch import Symbol
from ndx.safety.annotations import is_needed_at_run_time
from ndx.safety.bindings import is_needed_from_afar, is_offered, takers

OLD_PATH_WORKS = " The old import path still works."
MOST_IMPORTERS = 8  # beyond this, one line in the old file is the smaller change
_MOST_EDITS_OF_A_LINK = 100


class StepFailedError(Exception):
    def __init__(self, step: Cut | Symbol, reason: str) -> None:
        super().__init__(reason)
        self.step = step


class Execution:
    def __init__(self, code: Codebase, plan: CutPlan, forwards: bool) -> None:
        """Raises `StepFailedError`."""
        self.draft = Draft(code)
        self._used = {MOVE} if plan.clusters else set()
        self._homes = set(plan.homes.values())
        for cluster, home in moves_of(plan):
            with _blaming(Symbol(cluster.path, cluster.heads[0])):
                move_cluster(self.draft, cluster, home, forwards)
        for cut in sorted(plan.cuts):
            homes = {plan.homes[each] for each in plan.clusters if each.path == cut.source}
            for source in sorted(homes) if cut.moved else [cut.source]:
                with _blaming(cut):
                    self._cut(source, cut.target)
        technique = "+".join(each for each in TECHNIQUES if each in self._used)
        self.draft.patch = replace(self.draft.patch, technique=technique)

    def _cut(self, source: str, target: str) -> None:
        taken: dict[str, list[str]] = {}
        for _ in range(_MOST_EDITS_OF_A_LINK):
            graph = DefinitionGraph(self.draft.code)
            dependencies = graph[source].dependencies.get(target, [])
            if not any(self._import_directly(graph, each, taken) for each in dependencies):
                break
        for origin, names in taken.items():
            self.draft.note(f"`{source}` takes {named(names)} from `{origin}`, not from `{target}`.")
        self._erase(source, target, unused=True)
        self._erase(source, target, unused=False)

    def _import_directly(self, graph: DefinitionGraph, dependency: Dependency, taken: dict[str, list[str]]) -> bool:
        edge, draft = dependency.edge, self.draft
        needs = [need for need in graph.needs(dependency) if need.at_run_time]
        # A name for annotations joins the others from its module, and needs no type-only import.
        loaded = {each.target for each in graph.code.imports(edge.source) if each.kind == "eager"} - {edge.target}
        if not needs and edge.name and edge.kind == "eager" and taken:
            needs = [need for need in dependency.needs if need.origin and need.origin.path in loaded & taken.keys()]
        found = {need.member: need.origin for need in needs if need.origin}
        origins = {key: each for key, each in found.items() if each.path != edge.target or graph.code.borrowed(each)}
        if any(need.member not in origins for need in needs):
            raise CannotEditError(f"`{edge.source}` would still need `{edge.target}`")
        if origins:
            draft.add(draft.editor(edge.source).import_directly(draft.code, edge.source, edge.via, origins))
            for member, origin in sorted(origins.items()):
                place = outside.specifier if (outside := graph.code.borrowed(origin)) else origin.path
                taken.setdefault(place, []).append(member or edge.via.local)
                self._used.update([] if origin.path in self._homes else [DIRECT])
        return bool(origins)

    def _erase(self, source: str, target: str, unused: bool) -> None:
        code, editor = self.draft.code, self.draft.editor(source)
        edges = [edge for edge in code.imports(source) if edge.target == target and edge.runs]
        imports = [edge.via for edge in edges if bool(code.outline(source).uses(edge.via)) != unused]
        if not imports:
            return
        names = named(binding.local for binding in imports)
        if unused:
            self.draft.add(editor.drop_imports(code, source, imports))
            self.draft.note(f"Dropped the unused import of {names} from `{source}`.")
        else:
            self.draft.add(editor.make_type_only(code, source, imports))
            self.draft.note(f"`{source}` needs {names} only in annotations, so the import is now type-only.")
        self._used.add(DROP if unused else TYPE_ONLY)


def moves_of(plan: CutPlan) -> Iterator[tuple[Cluster, str]]:
    """Clusters that go from one file to one home go as one, the largest leading."""
    for path, home in dict.fromkeys((cluster.path, plan.homes[cluster]) for cluster in plan.clusters):
        group = [each for each in plan.clusters if (each.path, plan.homes[each]) == (path, home)]
        group.sort(key=lambda each: -each.lines)
        names = tuple(name for each in group for name in each.names)
        heads = tuple(name for each in group for name in each.heads)
        yield group[0]._replace(names=names, heads=heads, lines=sum(each.lines for each in group)), home


def move_cluster(draft: Draft, cluster: Cluster, home: str, forwards: bool = True) -> None:
    """Unless the old file `forwards` them, importers follow the names that nothing else looks for there."""
    code = draft.code
    known = {edge.target for edge in code.imports(home) if edge.runs} if home in code.facts else set()
    symbols = (Symbol(cluster.path, name) for name in cluster.names)
    followed = [] if forwards else [each for each in symbols if _can_be_followed(code, each)]

    def stays(symbol: Symbol) -> bool:
        return symbol not in followed and is_offered(code, symbol)

    draft.add(draft.editor(cluster.path).move_definitions(code, cluster.path, cluster.names, home, stays))
    kept = all(
        draft.code.offered(each) and stays(each) for each in (Symbol(cluster.path, name) for name in cluster.heads)
    )
    place = f"`{home}`" if home in code.facts else f"the new `{home}`"
    step = f"Moved {named([*cluster.heads, *cluster.names])} from `{cluster.path}` to {place}."
    draft.note(step + OLD_PATH_WORKS * kept)
    if importers := [path for each in followed for path in _point_importers(draft, each, Symbol(home, each.name))]:
        draft.note(f"Pointed {named(importers)} at `{home}`.")
    # What the moved code names only in annotations must not tie its new home to other files.
    outline = draft.code.outline(home)
    added = (edge.via for edge in draft.code.imports(home) if edge.kind == "eager" and edge.target not in known)
    needed = {each: {is_needed_at_run_time(draft.code, home, use) for use in outline.uses(each)} for each in added}
    if erasable := [each for each, answers in needed.items() if answers == {False}]:
        draft.add(draft.editor(home).make_type_only(draft.code, home, erasable))


def _can_be_followed(code: Codebase, symbol: Symbol) -> bool:
    """Where exports are declared, the editor keeps those that are in use, and `without_reexports` retires them."""
    is_attribute = code.facts[symbol.path].exports is None
    return is_attribute and not is_needed_from_afar(code, symbol) and len(takers(code, symbol)) <= MOST_IMPORTERS


def _point_importers(draft: Draft, old: Symbol, new: Symbol) -> Iterator[str]:
    for path in sorted({edge.source for edge in draft.code.importers(old.path)} - {new.path}):
        while edge := next((each for each in draft.code.imports(path) if _takes(draft.code, each, old)), None):
            origins = {"" if edge.name else old.name: new}
            draft.add(draft.editor(path).import_directly(draft.code, path, edge.via, origins))
            yield path


def _takes(code: Codebase, edge: Edge, symbol: Symbol) -> bool:
    if edge.target != symbol.path or edge.name:
        return (edge.target, edge.name) == symbol
    return any(use.via == edge.via and use.members[:1] == (symbol.name,) for use in code.references(edge.source))


@contextmanager
def _blaming(step: Cut | Symbol) -> Iterator[None]:
    try:
        yield
    except CannotEditError as error:
        raise StepFailedError(step, str(error)) from error
