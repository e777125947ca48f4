"""Whether a definition or a file would behave the same in another place, or two functions as one."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ndx.index.rows import Row
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.load_order import LoadOrder
from ndx.languages.lowering import is_python, steps_of
from ndx.model.facts import EVERYTHING
from ndx.model.lowered import Function
from ndx.model.outline import Reference
from ndx.model.patch import Patch, Refusal, Symbol
from ndx.safety.bindings import escapes, is_rebound, patcher
from ndx.safety.grammar.values import of_kind
from ndx.safety.library import PYTHON
from ndx.safety.purity import described, loading_of
from ndx.safety.reflection import holders, packages_of, reflector, reflectors, reflects, runners
from ndx.safety.verdict import Doubt

# A line that has a generator document all that a module defines.
_DOCUMENTS_MODULE = re.compile(r"\s*(\.\. auto\w+::|:::|```\{auto\w+\})?\s*[\w.]+\s*")
_MOST_LINES_OF_A_CALL = 12


@lru_cache(maxsize=1 << 14)
def why_pinned(code: Codebase, symbol: Symbol) -> str:
    """Why the definition has to stay in its file; empty if it may move."""
    path, name = symbol
    if reason := code.why_read_only(path):
        return f"`{path}` {reason}"
    if not (statements := code.outline(path).defining(name)):
        return f"`{path}` only passes `{name}` on"
    uses = [use for statement in statements for use in statement.references if use.position != "type"]
    reason = (
        next((statement.pinned for statement in statements if statement.pinned), "")
        or _why_tied_to_load(code, symbol)
        or _why_tied_to_bindings(code, symbol, uses)
        or _why_known_by_module(code, symbol)
    )
    return reason and f"`{name}` has to stay in `{path}`: {reason}"


def _why_tied_to_load(code: Codebase, symbol: Symbol) -> str:
    loading, own = loading_of(code), loading_of(code).binders(symbol)
    for step in own:
        footprint = loading.footprint(symbol.path, step)
        lines = code.snapshot.lines(symbol.path)
        if any(
            not step.line <= line <= step.end_line or not lines[line - 1][:1].isspace() for line in footprint.handed
        ):
            return f"it {footprint.unknown}, which may register it under its module's name"
        if changed := [each for each in sorted(footprint.writes) if each.owner != symbol]:
            return f"making it changes {described(changed[0])}"
    for step in (each for each in steps_of(code, symbol.path) if each not in own):
        if any(each.owner == symbol for each in loading.footprint(symbol.path, step).writes):
            return f"line {step.line} changes it"
    if code.facts[symbol.path].runs_as_program and loading.holds_state(symbol):
        return "the program and its importers each have their own"
    return ""


def _why_tied_to_bindings(code: Codebase, symbol: Symbol, uses: list[Reference]) -> str:
    path = symbol.path
    for name in dict.fromkeys([symbol.name, *(use.name for use in uses)]):
        if replacer := patcher(code, Symbol(path, name)):
            return f"{replacer} may replace `{name}` on that module"
    if is_rebound(code, symbol):
        return "it may be assigned again"
    copies = (
        use for use in uses if use.via and use.via.kind == "eager" and code.survey(path).copies_on_import(use.via)
    )
    for use in copies:
        if (origin := code.origin(Symbol(path, use.name))) and origin.name and is_rebound(code, origin):
            return f"it needs the value that `{use.name}` has when that file loads"
    return ""


def _why_known_by_module(code: Codebase, symbol: Symbol) -> str:
    """A Python function or class knows its module. Queues, caches, plug-in loaders and doc generators go by that."""
    path, kind = symbol.path, code.definitions(symbol)[0].kind
    if not is_python(path) or (kind == "variable" and not _is_shown(code, symbol)):
        return ""
    if not symbol.name.startswith("_") and symbol.name not in code.facts[path].listed:
        docs = (each for each in index_of(code).listings(path) if each.path.endswith((".rst", ".md")))
        for page, line, _ in docs:
            if _DOCUMENTS_MODULE.fullmatch(code.snapshot.lines(page)[line - 1]):
                return f"`{page}` documents what that module defines"
    if not (asker := reflector(code, path, "module")):
        return ""
    is_seen = _is_shown(code, symbol) or holders(code, symbol) or kind == "class" or escapes(code, path)
    # A library mostly asks about its users' functions and classes, so there it is only a doubt.
    is_meant = not code.survey(path).is_library(path) or _asks_itself(code, symbol) or _is_shown(code, symbol)
    is_meant = is_meant or (kind == "function" and any(_stands_with_asker(code, row) for row in holders(code, symbol)))
    return f"`{asker}` may ask for its module's name" if is_seen and is_meant else ""


def _is_shown(code: Codebase, symbol: Symbol) -> bool:
    """To a decorator of the project."""
    loading = loading_of(code)
    return any(loading.footprint(symbol.path, step).shown for step in loading.binders(symbol))


def _stands_with_asker(code: Codebase, row: Row) -> bool:
    """Whether the line that holds a function hands it to a file that asks for modules."""
    beside = (each for each in index_of(code).references_from(row.path) if each.line == row.line and each != row)
    return not set(reflectors(code, PYTHON, "module")).isdisjoint(
        each.target.path for each in beside if each.kind == "call"
    )


def _asks_itself(code: Codebase, symbol: Symbol) -> bool:
    lineage = [symbol]
    for path, name in lineage:
        for definition in (each for each in code.definitions(Symbol(path, name)) if each.kind == "class"):
            text = "\n".join(code.snapshot.lines(path)[definition.line - 1 : definition.end_line])
            if reflects(text.encode(), PYTHON, "module"):
                return True
            bases = (code.resolve_name(path, base) for base in definition.bases)
            lineage += [base for base in bases if base and base not in lineage]
    return False


def why_distinct(code: Codebase, copy: Symbol, kept: Symbol) -> str:
    """How the program could tell two functions with the same text apart; empty if it cannot."""
    held = holders(code, copy)
    if held and (
        copy.name != kept.name or holders(code, kept) or (is_python(copy.path) and reflector(code, copy.path, "name"))
    ):
        return f"`{held[0].path}` uses `{copy.name}` as a value, whose name or identity may matter"
    index = index_of(code)
    pairs = zip(_parameters(code, copy), _parameters(code, kept), strict=False)
    for name in (mine for mine, theirs in pairs if mine != theirs and not mine.startswith("*")):
        calls = (row for row in index.references_to(copy) if row.kind == "call")
        by_name = re.compile(rf"[(,]\s*(?:{name}\s*=(?!=)|\*\*)")
        if held or index.is_public(copy) or any(by_name.search(_text_from(code, row)) for row in calls):
            return f"the parameter `{name}` of `{copy.name}` has another name in its twin, and may be passed by name"
    return ""


def _parameters(code: Codebase, function: Symbol) -> list[str]:
    made = (each.code for each in of_kind(loading_of(code).made_as(function), "function"))
    return [name for each in made if isinstance(each, Function) for name, _ in each.parameters]


def _text_from(code: Codebase, row: Row) -> str:
    return "\n".join(code.snapshot.lines(row.path)[row.line - 1 : row.line + _MOST_LINES_OF_A_CALL])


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
        return ""
    if star := next((edge for edge in code.importers(path) if edge.via.name == EVERYTHING and not edge.name), None):
        return f"`{star.source}` has `{path}` from a star import of its package"
    is_public = index.is_public(Symbol(path, ""))
    if leaners := relying_on_attribute(code, path) or ["its users"] * (
        is_public and path in LoadOrder(code).of(survey.loads_first(path))
    ):
        return f"`{leaners[0]}` may reach `{path}` as an attribute of its package"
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


def is_merged(before: Codebase, destination: Symbol) -> bool:
    """Whether a definition that goes there only gives way to its twin."""
    return destination.path in before.facts and bool(before.definitions(destination))


def move_concerns(before: Codebase, patch: Patch) -> Iterator[Refusal | Doubt]:
    for old in patch.moved_symbols:
        if before.definitions(old) and (reason := why_pinned(before, old)):
            yield Refusal(f"{reason}.")
    for old, new in patch.moved_symbols.items():
        if before.definitions(old) and not is_merged(before, new):
            yield from _module_doubts(before, old) if is_python(old.path) else _text_doubts(before, old, patch)
    for path in sorted({each.path for move in patch.moved_symbols.items() for each in move} & before.facts.keys()):
        if rows := index_of(before).escapes(path):
            exact = [row for row in escapes(before, path) if row.kind == "escape"]
            reason = f"`{(exact or rows)[0].path}` may go through the names of `{path}`, or replace them"
            yield Doubt(reason, must_run=runners(before, exact) or (Symbol(path, ""),))


def _module_doubts(code: Codebase, symbol: Symbol) -> Iterator[Doubt]:
    """A class shows its module wherever it is printed; a function only to code that asks."""
    path, kind = symbol.path, code.definitions(symbol)[0].kind
    asker, held = reflector(code, path, "module"), [row.path for row in holders(code, symbol)]
    if kind == "class":
        is_handed = any(loading_of(code).footprint(path, step).handed for step in loading_of(code).binders(symbol))
        user = asker or reflector(code, path, "class") or next(iter(held), path * is_handed)
    else:
        user = next((asker or each for each in held if asker or packages_of(code, each)), "") * (kind == "function")
    if user:
        yield Doubt(f"`{user}` may show or store the module's name of `{symbol.name}`", must_run=(Symbol(path, ""),))


def _text_doubts(code: Codebase, moved: Symbol, patch: Patch) -> Iterator[Doubt]:
    """A compiler renames what a function takes from an import, which breaks it if it is sent away as text."""
    path = moved.path
    for statement in code.outline(path).statements:
        symbols = [Symbol(path, name) for name in statement.names]
        is_moved = any(each in patch.moved_symbols for each in symbols)
        if any(use.name == moved.name and use.position != "type" for use in statement.references) and not is_moved:
            held = [
                row for each in symbols if code.definitions(each)[0].kind == "function" for row in holders(code, each)
            ]
            if held and (reflector(code, path, "source") or any("toString" in row.members for row in held)):
                yield Doubt(
                    f"`{held[0].path}` may send `{statement.names[0]}` away as text", must_run=runners(code, held)
                )
