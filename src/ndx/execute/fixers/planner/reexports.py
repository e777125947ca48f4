"""After a move, points the remaining importers at the new home, so that the old file need not pass the name on."""

from contextlib import suppress
from dataclasses import replace

from ndx.execute.fixers.draft import Draft, named
from ndx.execute.fixers.planner.execution import MOST_IMPORTERS, OLD_PATH_WORKS
from ndx.languages.editor import CannotEditError
from ndx.model.patch import Symbol
from ndx.safety.bindings import is_offered


def without_reexports(draft: Draft) -> Draft:
    """Where exports are declared."""
    for old, new in draft.patch.moved_symbols.items():
        if draft.code.facts[old.path].exports is not None:
            with suppress(CannotEditError):
                draft = _retired(draft.fork(), old, new)
            with suppress(CannotEditError):
                _keep_private(draft, new)
    return draft


def _keep_private(draft: Draft, moved: Symbol) -> None:
    """What has moved to its only user needs no export, and the next scan would report one."""
    code = draft.code
    if moved.name in dict(code.facts[moved.path].exports or ()) and not is_offered(code, moved):
        draft.add(draft.editor(moved.path).stop_exporting(code, moved.path, [moved.name]))


def _retired(draft: Draft, old: Symbol, new: Symbol) -> Draft:
    """Raises `CannotEditError` if the name is public, or is read in a way that cannot be rewritten."""
    takers = sorted({edge.source for edge in draft.code.importers(old.path) if edge.name == old.name})
    if len(takers) > MOST_IMPORTERS:
        raise CannotEditError(f"too many files take `{old.name}` from `{old.path}`")
    for taker in takers:
        bindings = [edge.via for edge in draft.code.imports(taker) if (edge.target, edge.name) == old]
        draft.add(draft.editor(taker).import_directly(draft.code, taker, bindings[0], {"": new}))
    passed_on = [each for each in draft.code.facts[old.path].imports if each.reexported and each.local == old.name]
    if not passed_on:
        raise CannotEditError(f"`{old.path}` passes `{old.name}` on in a list")
    draft.add(draft.editor(old.path).drop_imports(draft.code, old.path, passed_on))
    steps = (step.removesuffix(OLD_PATH_WORKS * (f"from `{old.path}`" in step)) for step in draft.patch.steps)
    draft.patch = replace(draft.patch, steps=tuple(steps))
    followed = f", and pointed {named(takers)} at `{new.path}`" if takers else ""
    draft.note(f"Stopped exporting `{old.name}` from `{old.path}`{followed}.")
    return draft
