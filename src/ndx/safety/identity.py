"""Whether the program can see which file a function or a class stands in."""

import re
from collections.abc import Iterator

from ndx.index.rows import Row
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.lowering import is_python
from ndx.model.patch import Patch, Symbol
from ndx.safety.bindings import escapes
from ndx.safety.library import PYTHON
from ndx.safety.purity import loading_of
from ndx.safety.reflection import holders, log_format_with_file, packages_of, reflector, reflectors, reflects, runners
from ndx.safety.verdict import Doubt

# A line that has a generator document all that a module defines.
_DOCUMENTS_MODULE = re.compile(r"\s*(\.\. auto\w+::|:::|```\{auto\w+\})?\s*[\w.]+\s*")


def why_known_by_module(code: Codebase, symbol: Symbol) -> str:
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


def module_doubts(code: Codebase, symbol: Symbol) -> Iterator[Doubt]:
    """A class shows its module wherever it is printed or stored; a function to code that asks for it or its caller."""
    path, kind, loading = symbol.path, code.definitions(symbol)[0].kind, loading_of(code)
    is_class = kind == "class" or (kind == "variable" and symbol.name[0].isupper() and not symbol.name.isupper())
    if not is_class and kind != "function":
        return
    held, asker = [row.path for row in holders(code, symbol)], reflector(code, path, "module")
    uses = (use for statement in code.outline(path).defining(symbol.name) for use in statement.references)
    calls_out = any(use.position != "type" and (use.via or not code.survey(path).is_builtin(use.name)) for use in uses)
    can_be_seen = is_class or held or calls_out or path == reflector(code, path, "caller")
    user = can_be_seen and (reflector(code, path, "caller") or (is_python(path) and log_format_with_file(code)))
    if is_python(path) and is_class:
        is_handed = any(loading.footprint(path, step).handed for step in loading.binders(symbol))
        user = (
            user
            or asker
            or reflector(code, path, "class")
            or reflector(code, path, "storage")
            or reflector(code, path, "annotations")
        )
        user = user or next(iter(held), path * is_handed)
    elif is_python(path):
        user = user or next((asker or each for each in held if asker or packages_of(code, each)), "")
    if user:
        yield Doubt(f"`{user}` may show or store which file `{symbol.name}` is in", must_run=(Symbol(path, ""),))


def text_doubts(code: Codebase, moved: Symbol, patch: Patch) -> Iterator[Doubt]:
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
