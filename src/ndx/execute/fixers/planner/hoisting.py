"""Brings imports that only hid in a function to dodge a cycle back to the top."""

from collections.abc import Collection, Hashable
from contextlib import suppress
from itertools import chain

from ndx.analyze.graph import reachable
from ndx.execute.fixers.draft import Draft, named
from ndx.execute.fixers.planner.definitions import DefinitionGraph
from ndx.execute.footprints import SURROUNDINGS, footprint
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.effects import effect_line
from ndx.languages.interface import Edge
from ndx.languages.load_order import LoadOrder, outside_packages
from ndx.model.patch import Patch, Symbol

_HEAVY_LINES = 500


def hoisted(before: Codebase, draft: Draft, tangle: Collection[str]) -> Draft:
    draft = draft.fork()
    eager = {path: [e.target for e in before.imports(path) if e.kind == "eager"] for path in tangle}
    # At the top of a package's face, a name would look like part of what it offers.
    for path in sorted(each for each in tangle if not before.survey(each).is_face(each)):
        lazy = [edge for edge in before.imports(path) if edge.kind == "lazy" and edge.runs and edge.target in tangle]
        dodging = [edge for edge in lazy if path in reachable(eager, [edge.target])]
        # Those that were rewritten to take their names from elsewhere are the same imports.
        targets = {edge.target for edge in dodging} | _new_lazy_targets(before, draft.code, path, bool(dodging))
        done = [name for target in sorted(targets) for name in _hoist(draft, path, target)]
        if done:
            step = f"With the cycle gone, `{path}` imports {named(done)} at the top."
            draft.note(step)
    return draft


def _new_lazy_targets(before: Codebase, after: Codebase, path: str, dodged: bool) -> set[str]:
    old, new = ({edge.target for edge in code.imports(path) if edge.kind == "lazy"} for code in (before, after))
    return new - old if dodged else set()


def _hoist(draft: Draft, path: str, target: str) -> list[str]:
    code = draft.code
    edges = [edge for edge in code.imports(path) if edge.target == target and edge.kind == "lazy" and edge.runs]
    graph = {each: [edge.target for edge in code.imports(each) if edge.runs] for each in code.paths}
    if edges and path not in reachable(graph, [target]) and _is_light(code, path, target):
        definitions = DefinitionGraph(code)
        imports = [edge.via for edge in edges if _is_settled(definitions, edge)]
        with suppress(CannotEditError):
            if imports:
                draft.add(draft.editor(path).hoist_imports(code, path, imports))
                return [binding.local for binding in imports]
    return []


def _is_settled(graph: DefinitionGraph, edge: Edge) -> bool:
    """Whether the name will still have the value that it has when the file loads."""
    if edge.via.dynamic or not edge.name:
        return not edge.via.dynamic
    return not graph[edge.target].reliance.patcher(edge.name) and not graph.is_rebound(Symbol(edge.target, edge.name))


def _is_light(code: Codebase, path: str, target: str) -> bool:
    """Whether loading the target with the file adds no work, no package and little code, and sees the same world."""
    order = LoadOrder(code)
    loaded = set(order.of([path]))
    extra = set(order.of([target])) - loaded
    if sum(code.facts[each].lines for each in extra) > _HEAVY_LINES or any(effect_line(code, each) for each in extra):
        return False
    if not all(_is_constant(code, state, each) for each in extra for state in chain(*footprint(code, each, Patch()))):
        return False
    return outside_packages(code, extra) <= outside_packages(code, loaded)


def _is_constant(code: Codebase, state: Hashable, reader: str) -> bool:
    """Before the import runs, the program may change its folder, its environment, `sys.stdout` or its own settings."""
    if not isinstance(state, Symbol):
        return state not in SURROUNDINGS and code.survey(reader).is_standard(str(state))
    is_code = any(each.kind != "variable" for each in code.definitions(state))
    return is_code or state.name.isupper() or state.path == reader
