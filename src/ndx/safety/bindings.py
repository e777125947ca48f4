"""Who else counts on a module's binding of a name: by taking it, replacing it, or holding the whole module."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from ndx.index.rows import Row
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.lowering import is_python
from ndx.model.patch import Symbol
from ndx.safety.reflection import holders, reflector

_PLAIN = ("import", "re-export", "call", "read")
_SCALAR = re.compile(r"""[a-z]\w* *(?::[^=]+)?= *(?:None|True|False|-?[\d.]+|(["']).*\1) *(?:#.*)?""")
_INVITES = re.compile(r"(?i)#.*\b(?:set (?:this|it|to)|change|overrid|overwrit|configur|customi[sz]|tune|replace)")


@lru_cache(maxsize=1 << 14)
def _rows(code: Codebase, symbol: Symbol) -> list[Row]:
    index = index_of(code)
    rows = [*index.references_through(*symbol), *(index.references_to(symbol) if code.definitions(symbol) else ())]
    return [row for row in rows if row.kind != "escape" and (row.target.name or row.through)]


def takers(code: Codebase, symbol: Symbol) -> list[str]:
    """The other files that get the name from this one."""
    return sorted({row.path for row in _rows(code, symbol)} - {symbol.path})


def is_offered(code: Codebase, symbol: Symbol) -> bool:
    """Whether the name has to stay an attribute of its module, as long as the other files stay as they are."""
    return bool(takers(code, symbol)) or is_needed_from_afar(code, symbol)


def is_needed_from_afar(code: Codebase, symbol: Symbol) -> bool:
    """Whether something that no edit can reach may look for the name in this module: users, strings, stored data."""
    index, (path, name) = index_of(code), symbol
    starring = code.star_importers([path])
    if (
        name in code.facts[path].listed
        or name.endswith("__")
        or any(name in index.public_names(each) for each in (path, *starring))
    ):
        return True
    if any(row.kind not in _PLAIN or row.path in starring for row in _rows(code, symbol) if row.path != path):
        return True
    return _may_be_looked_up(code, symbol) or (is_python(path) and _may_be_stored(code, symbol))


def _may_be_looked_up(code: Codebase, symbol: Symbol) -> bool:
    """By code that gets hold of the whole module."""
    (path, name), rows = symbol, escapes(code, symbol.path)
    if any(row.kind == "escape" for row in rows):
        return not _is_used_module(code, symbol)
    usages = (usage for holder in {row.path for row in rows} & code.facts.keys() for usage in code.facts[holder].usage)
    if any(name in usage.strings or f".{name} " in f"{usage.names} " for usage in usages):
        return True
    # A module that a string or a config file names may be one of settings, which are read by their capitals.
    listings = (each for each in index_of(code).listings(path) if not each.path.endswith((".md", ".rst")))
    spellings = code.survey(path).spellings(path)
    return name.isupper() and (
        any(row.kind == "string" for row in rows) or any(each.text in spellings for each in listings)
    )


def _may_be_stored(code: Codebase, symbol: Symbol) -> bool:
    """A pickle names a class or a function by its module."""
    kinds = {each.kind for each in code.definitions(symbol)}
    if "class" in kinds and code.survey(symbol.path).is_library(symbol.path):
        return True
    is_storable = "class" in kinds or ("function" in kinds and holders(code, symbol))
    return bool(is_storable and reflector(code, symbol.path, "storage"))


def _is_used_module(code: Codebase, symbol: Symbol) -> bool:
    """A module that the file plainly uses is not there for others."""
    modules = (edge.via for edge in code.imports(symbol.path) if edge.via.local == symbol.name and not edge.name)
    return any(use.position != "type" for each in modules for use in code.outline(symbol.path).uses(each))


def escapes(code: Codebase, path: str) -> list[Row]:
    """Where something other than a test gets hold of the whole module."""
    return [row for row in index_of(code).escapes(path) if row.path not in code.facts or code.role(row.path) != "test"]


@lru_cache(maxsize=1 << 14)
def patcher(code: Codebase, symbol: Symbol) -> str:
    """Who else may replace the name on this module, as mocks do, as the subject of a sentence; empty if nobody."""
    writes = (row for row in _writes(code, symbol) if row.path != symbol.path)
    # A name that the module does not bind, such as `print`, can be planted in it.
    whole = index_of(code).references_to(Symbol(symbol.path, ""))
    planted = (row for row in whole if row.kind in ("write", "mock") and row.members == (symbol.name,))
    return next((f"`{row.path}`" for row in (*writes, *planted)), "a user" if _is_option(code, symbol) else "")


def is_assigned_again(code: Codebase, symbol: Symbol) -> bool:
    """Whether the program, or a library's user, gives the name another value once its file has loaded."""
    late = (row for row in _writes(code, symbol) if row.path != symbol.path or row.when != "load")
    if any(code.role(row.path) != "test" for row in late if row.path in code.facts):
        return True
    return is_variable(code, symbol) and _is_option(code, symbol)


def is_rebound(code: Codebase, symbol: Symbol) -> bool:
    """The same, or that code which holds the whole module could."""
    can_be_written = is_variable(code, symbol) and (is_python(symbol.path) or not symbol.name.isupper())
    is_exposed = can_be_written and any(row.kind == "escape" for row in escapes(code, symbol.path))
    return is_exposed or is_assigned_again(code, symbol)


def is_variable(code: Codebase, symbol: Symbol) -> bool:
    return any(each.kind == "variable" for each in code.definitions(symbol))


def _writes(code: Codebase, symbol: Symbol) -> Iterator[Row]:
    for row in _rows(code, symbol):
        if row.kind in ("write", "mock") and not row.members and _written(code, row) == symbol:
            yield row


def _written(code: Codebase, row: Row) -> Symbol:
    """In `a.f = g`, that is the `f` of `a`, wherever it is defined."""
    steps = (Symbol(path, name.removeprefix("export ")) for path, name in row.through)
    return next((each for each in steps if (code.origin(each) or each).name), row.target)


@lru_cache(maxsize=4096)
def _is_option(code: Codebase, symbol: Symbol) -> bool:
    """A library's name that users assign: docs show that, its comment invites it, or it is a value in lower case."""
    path, name = symbol
    if not is_python(path) or not code.definitions(symbol) or not index_of(code).is_public(symbol):
        return False
    *above, own = code.snapshot.lines(path)[: code.definitions(symbol)[0].line]
    comments = takewhile(lambda line: line.startswith("#"), reversed(above))
    if is_variable(code, symbol) and (_SCALAR.fullmatch(own.strip()) or any(map(_INVITES.search, (own, *comments)))):
        return True
    stems = {each.rpartition(".")[2] for each in code.survey(path).spellings(path)}
    docs = (path, *(each for each in code.snapshot.ordered if each.endswith((".md", ".rst"))))
    return any(f"{stem}.{name} = ".encode() in code.snapshot.read(each) for each in docs for stem in stems)
