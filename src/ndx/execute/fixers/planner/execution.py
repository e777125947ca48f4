"""Carries a plan out as edits."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ndx.execute.fixers.draft import Draft, named
from ndx.execute.fixers.planner.clusters import Cluster
from ndx.execute.fixers.planner.definitions import DefinitionGraph, Dependency
from ndx.execute.fixers.planner.simulation import DIRECT, DROP, MOVE, TECHNIQUES, TYPE_ONLY, Cut, Plan
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.model.patch import Symbol

OLD_PATH_WORKS = " The old import path still works."
_MOST_EDITS_OF_A_LINK = 100


class StepFailedError(Exception):
    def __init__(self, step: Cut | Symbol, reason: str) -> None:
        super().__init__(reason)
        self.step = step


class Execution:
    def __init__(self, code: Codebase, plan: Plan) -> None:
        """Raises `StepFailedError`."""
        self.draft = Draft(code)
        self._used = {MOVE} if plan.clusters else set()
        self._homes = set(plan.homes.values())
        for cluster, home in moves_of(plan):
            with _blaming(Symbol(cluster.path, cluster.heads[0])):
                move_cluster(self.draft, cluster, home)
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


def moves_of(plan: Plan) -> Iterator[tuple[Cluster, str]]:
    """Clusters that go from one file to one home go as one, the largest leading."""
    for path, home in dict.fromkeys((cluster.path, plan.homes[cluster]) for cluster in plan.clusters):
        group = [each for each in plan.clusters if (each.path, plan.homes[each]) == (path, home)]
        group.sort(key=lambda each: -each.lines)
        names = tuple(name for each in group for name in each.names)
        heads = tuple(name for each in group for name in each.heads)
        yield group[0]._replace(names=names, heads=heads, lines=sum(each.lines for each in group)), home


def move_cluster(draft: Draft, cluster: Cluster, home: str) -> None:
    exists = home in draft.code.facts
    known = {edge.target for edge in draft.code.imports(home) if edge.runs} if exists else set()
    draft.add(draft.editor(cluster.path).move_definitions(draft.code, cluster.path, cluster.names, home))
    kept = all(draft.code.offered(Symbol(cluster.path, name)) for name in cluster.heads)
    place = f"`{home}`" if exists else f"the new `{home}`"
    step = f"Moved {named([*cluster.heads, *cluster.names])} from `{cluster.path}` to {place}."
    draft.note(step + OLD_PATH_WORKS * kept)
    # What the moved code names only in annotations must not tie its new home to other files.
    outline = draft.code.outline(home)
    added = (edge.via for edge in draft.code.imports(home) if edge.kind == "eager" and edge.target not in known)
    if erasable := [each for each in added if {use.position for use in outline.uses(each)} == {"type"}]:
        draft.add(draft.editor(home).make_type_only(draft.code, home, erasable))


@contextmanager
def _blaming(step: Cut | Symbol) -> Iterator[None]:
    try:
        yield
    except CannotEditError as error:
        raise StepFailedError(step, str(error)) from error
