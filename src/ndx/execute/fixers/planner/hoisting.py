"""Brings imports that only hid in a function to dodge a cycle back to the top."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial

from ndx.analyze.graph import reachable
from ndx.execute.fixers.draft import Draft, named
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.interface import Edge
from ndx.model.patch import Patch, Symbol
from ndx.safety.bindings import is_rebound, patcher
from ndx.safety.load_order import changeable_read
from ndx.safety.timeline import Timeline, work_of

_HEAVY_LINES = 500
_READ_LOCALS = ("locals", "vars", "dir", "eval", "exec")


def hoisted(before: Codebase, draft: Draft, component: Collection[str]) -> Draft:
    draft = draft.fork()
    eager = {path: [e.target for e in before.imports(path) if e.kind == "eager"] for path in component}
    # At the top of an `__init__.py`, a name would look like part of what it offers.
    for path in sorted(each for each in component if not before.survey(each).is_index_file(each)):
        lazy = [edge for edge in before.imports(path) if edge.kind == "lazy" and edge.runs and edge.target in component]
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
        imports = [edge.via for edge in edges if _is_settled(code, edge)]
        with suppress(CannotEditError):
            if imports:
                draft.add(draft.editor(path).hoist_imports(code, path, imports))
                return [binding.local for binding in imports]
    return []


def _is_settled(code: Codebase, edge: Edge) -> bool:
    """Whether the name will still have the value that it has when the file loads."""
    taken, owner_at = Symbol(edge.target, edge.name), partial(index_of(code).owner_at, edge.source)
    readers = (use for use in code.references(edge.source) if use.name in _READ_LOCALS and not use.via)
    if any(owner_at(use.line) in ("", owner_at(edge.via.line)) for use in readers):
        return False
    return not edge.via.dynamic and not (edge.name and (patcher(code, taken) or is_rebound(code, taken)))


def _is_light(code: Codebase, path: str, target: str) -> bool:
    """Whether loading the target with the file adds little code, no package, and nothing that depends on the time."""
    timeline = Timeline(code, code, Patch())
    extra = set(timeline.of([target])).difference(timeline.of([path]))
    if sum(code.facts[each].lines for each in {event.path for event in extra} - {""}) > _HEAVY_LINES:
        return False
    works = (work for event in extra for work in work_of(code, event))
    return not any(
        work.footprint.unknown or work.footprint.uses_packages or changeable_read(code, work) for work in works
    )
