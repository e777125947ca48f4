"""Whether a definition would behave the same in another file."""

import re
from collections.abc import Iterator
from functools import lru_cache

from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.lowering import is_python, steps_of
from ndx.model.outline import Reference
from ndx.model.patch import Patch, Refusal, Symbol
from ndx.model.paths import ending
from ndx.safety.bindings import escapes, is_assigned_again, is_rebound, patcher
from ndx.safety.identity import module_doubts, text_doubts, why_known_by_module
from ndx.safety.purity import described, has_outside_star, loading_of
from ndx.safety.reflection import runners
from ndx.safety.verdict import Doubt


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
        or why_known_by_module(code, symbol)
        or _why_read_as_text(code, symbol)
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
            return "a decorator, a base class or a call may register it under its module's name"
        if changed := [each for each in sorted(footprint.writes) if each.owner != symbol]:
            return f"its definition on line {step.line} also changes {described(changed[0])}"
    for step in (each for each in steps_of(code, symbol.path) if each not in own):
        if any(each.owner == symbol for each in loading.footprint(symbol.path, step).writes):
            return f"line {step.line} changes it"
    if code.facts[symbol.path].runs_as_program and loading.holds_state(symbol):
        return "the program and its importers each have their own"
    # A query or a fragment makes another instance of an ES module.
    again = [edge for edge in code.importers(symbol.path) if any(mark in edge.via.specifier[1:] for mark in "?#")]
    if again and loading.holds_state(symbol):
        return f"`{again[0].source}` loads another instance of that module, which has its own"
    return ""


def _why_tied_to_bindings(code: Codebase, symbol: Symbol, uses: list[Reference]) -> str:
    path = symbol.path
    for name in dict.fromkeys([symbol.name, *(use.name for use in uses)]):
        if replacer := patcher(code, Symbol(path, name)):
            return f"{replacer} may replace `{name}` on that module"
    if has_outside_star(code, path) and any(not use.via and not code.resolve(path, use) for use in uses):
        return "it may take names from that file's star import"
    if is_assigned_again(code, symbol):
        return "it is assigned again"
    copies = (
        use for use in uses if use.via and use.via.kind == "eager" and code.survey(path).copies_on_import(use.via)
    )
    for use in copies:
        if (origin := code.origin(Symbol(path, use.name))) and origin.name and is_rebound(code, origin):
            return f"it needs the value that `{use.name}` has when that file loads"
    return ""


def _why_read_as_text(code: Codebase, symbol: Symbol) -> str:
    """As a release script reads a version."""
    listings = (each for each in index_of(code).listings(symbol.path) if each.text.endswith(ending(symbol.path)))
    scripts = {each.path for each in listings if not each.is_wildcard and not each.path.endswith((".md", ".rst"))}
    word = re.compile(rf"(?<![\w.-]){re.escape(symbol.name)}(?![\w-]|[./]\w)")
    return next(
        (
            f"`{each}` may read it from that file's text"
            for each in sorted(scripts)
            if word.search(code.snapshot.text(each))
        ),
        "",
    )


def is_merged(before: Codebase, destination: Symbol) -> bool:
    """Whether a definition that goes there only gives way to its twin."""
    return destination.path in before.facts and bool(before.definitions(destination))


def move_concerns(before: Codebase, patch: Patch) -> Iterator[Refusal | Doubt]:
    for old in patch.moved_symbols:
        if before.definitions(old) and (reason := why_pinned(before, old)):
            yield Refusal(f"{reason}.")
    for old in patch.moved_symbols:
        if before.definitions(old):
            yield from module_doubts(before, old)
            yield from () if is_python(old.path) else text_doubts(before, old, patch)
    for path in sorted({each.path for move in patch.moved_symbols.items() for each in move} & before.facts.keys()):
        if rows := index_of(before).escapes(path):
            exact = [row for row in escapes(before, path) if row.kind == "escape"]
            reason = f"`{(exact or rows)[0].path}` may go through the names of `{path}`, or replace them"
            yield Doubt(reason, must_run=runners(before, exact) or (Symbol(path, ""),))
