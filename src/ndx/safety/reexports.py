"""Whether a name that a module passes on is the same thing there as where it is defined."""

from collections.abc import Iterator

from ndx.languages.codebase import Codebase
from ndx.languages.interface import Edge
from ndx.languages.lowering import is_es_import, steps_of
from ndx.model.facts import EVERYTHING
from ndx.model.patch import Patch, Symbol
from ndx.safety.bindings import escapes, is_rebound, patcher
from ndx.safety.purity import loading_of
from ndx.safety.reflection import reflector, runners
from ndx.safety.verdict import Doubt


def why_not_direct(code: Codebase, edge: Edge, name: str, origin: Symbol) -> str:
    """Why a name has to be read through the imported module, each time and in just this way; empty if it need not."""
    target, is_read_late = edge.target, not edge.name or edge.kind == "lazy"
    if is_read_late and (replacer := patcher(code, Symbol(target, name))):
        return f"{replacer} may replace `{name}` on `{target}`"
    stars = (each.target for each in code.imports(target) if each.name == EVERYTHING)
    offering = (path for path in stars if name in (code.facts[path].listed or (name,)))
    if {code.offered(Symbol(path, name)) for path in offering} - {None, origin}:
        return f"a star import in `{target}` brings another `{name}`"
    if (submodule := code.survey(target).submodule(target, name)) not in (None, origin.path):
        return f"loading `{submodule}` replaces `{name}` on its package"
    if origin.path == target:
        return ""
    for binding, reason in code.outline(target).pinned_imports.items():
        if binding.local == name:
            return f"`{target}` does not simply pass `{name}` on: {reason}"
    is_copy = not is_es_import(code, edge.source, edge.via)
    if origin.name and (patcher(code, origin) or (is_copy and is_rebound(code, origin))):
        return f"`{origin.name}` is replaced in `{origin.path}`, so the place that it is read from matters"
    return ""


def bypass_concerns(before: Codebase, after: Codebase, patch: Patch) -> Iterator[Doubt]:
    """About the modules that a file now goes past, to take a name from where it is defined."""
    for path in sorted(patch.files.keys() & before.facts.keys() & after.facts.keys()):
        old, new = ({(edge.target, edge.name) for edge in code.imports(path) if edge.runs} for code in (before, after))
        passed = {
            edge.target for edge in before.imports(path) if (edge.target, edge.name) in old - new or not edge.name
        }
        for target in sorted(passed) if new - old else ():
            if not {each.target for each in before.imports(target)}.isdisjoint(each for each, _ in new - old):
                yield from _tampering(before, target)


def _tampering(code: Codebase, path: str) -> Iterator[Doubt]:
    """An ES module's exports cannot be replaced; those of others can, by whoever holds the module."""
    if any(is_es_import(code, path, each) for each in code.facts[path].imports):
        return
    held = [row for row in escapes(code, path) if row.kind == "escape"]
    if taker := reflector(code, path, "loaded modules"):
        yield Doubt(f"`{taker}` may replace the names that `{path}` passes on", must_run=(Symbol(path, ""),))
    footprints = (loading_of(code).footprint(path, step) for step in steps_of(code, path) if not step.names)
    if held or (code.facts[path].exports is not None and any(each.unknown for each in footprints)):
        reason = f"`{held[0].path if held else path}` may replace the names that `{path}` passes on"
        yield Doubt(reason, must_run=runners(code, held) or (Symbol(path, ""),))
