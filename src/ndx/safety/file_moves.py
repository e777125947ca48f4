"""Whether a file would behave the same in another folder."""

from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.load_order import LoadOrder
from ndx.languages.lowering import is_python, steps_of
from ndx.model.facts import EVERYTHING
from ndx.model.patch import Symbol
from ndx.safety.purity import loading_of
from ndx.safety.reflection import holders, reflector


def why_file_pinned(code: Codebase, path: str) -> str:
    """Why the file has to stay where it is; empty if it may move."""
    index, survey = index_of(code), code.survey(path)
    if code.facts[path].locates_itself:
        return f"`{path}` finds other files from its own position"
    if reason := index.entry_points.get(path):
        return f"`{path}` is an entry point: {reason}"
    if loader := next((row.path for row in index.escapes(path) if row.kind == "computed"), ""):
        return f"`{loader}` may load `{path}` by a computed name"
    if not is_python(path):
        held = (use.name for use in code.references(path) if use.name in ("require", "module") and not use.via)
        return next((f"`{path}` uses `{name}` in a way that depends on its position" for name in held), "")
    if star := next((edge for edge in code.importers(path) if edge.via.name == EVERYTHING and not edge.name), None):
        return f"`{star.source}` has `{path}` from a star import of its package"
    is_public = index.is_public(Symbol(path, ""))
    if users := relying_on_attribute(code, path) or ["its users"] * (
        is_public and path in LoadOrder(code).of(survey.loads_first(path))
    ):
        return f"`{users[0]}` may reach `{path}` as an attribute of its package"
    return _why_name_matters(code, path, is_public)


def _why_name_matters(code: Codebase, path: str, is_public: bool) -> str:
    text, facts = code.snapshot.text(path), code.facts[path]
    if "getLogger(__name__)" in text and (is_public or reflector(code, path, "logging")):
        return f"`{path}` uses `__name__`, and logging may be set up by that name"
    for step in steps_of(code, path):
        if (footprint := loading_of(code).footprint(path, step)).handed or footprint.shown:
            return f"a decorator or a base class may register line {step.line} of `{path}` under its module's name"
    symbols = (Symbol(path, each.name) for each in facts.definitions if each.kind == "function")
    is_storable = any(each.kind == "class" for each in facts.definitions) or any(
        each.reexported for each in facts.imports
    )
    asker = reflector(code, path, "module") or (not is_public and reflector(code, path, "storage"))
    if asker and (is_storable or any(holders(code, each) for each in symbols)):
        return f"`{asker}` may store or ask for the name of the module `{path}`"
    return ""


def relying_on_attribute(code: Codebase, path: str) -> list[str]:
    """Files that reach a module through its package or the table of modules, counting on others to have loaded it."""
    index, packages = index_of(code), code.survey(path).loads_first(path)
    rows = [row for row in index.references_to(path) if row.path in code.facts and row.kind != "mock"]
    through_package = (row for row in rows if row.via and (edge := code.edge(row.path, row.via)) and not edge.name)
    found = {row.path for row in through_package if row.kind not in ("import", "re-export")} if packages else set()
    found |= {row.path for each in packages[-1:] for row in index.escapes(each) if row.kind == "escape"}
    found |= {row.path for row in rows if row.kind == "escape" and not row.via and is_python(path)}
    return sorted(found - {path, *(edge.source for edge in code.importers(path) if edge.kind != "type")})
