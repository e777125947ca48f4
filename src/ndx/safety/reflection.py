"""Where a project looks at its own functions and classes, and not only calls them."""

from functools import lru_cache

from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.lowering import is_python
from ndx.model.patch import Symbol
from ndx.safety.library import JAVASCRIPT, PYTHON, Library, Reflection


def library_of(code: Codebase, path: str) -> Library:
    return PYTHON if is_python(path) else JAVASCRIPT


def reflector(code: Codebase, path: str, reflection: Reflection) -> str:
    """A file in the language of `path`, other than a test, that reflects in this way; empty if there is none."""
    return next(iter(reflectors(code, library_of(code, path), reflection)), "")


@lru_cache(maxsize=32)
def reflectors(code: Codebase, library: Library, reflection: Reflection) -> tuple[str, ...]:
    own = (path for path in code.paths if library_of(code, path) is library) if reflection in library.reflection else ()
    found = (path for path in own if _reflects(code.snapshot.read(path), library, reflection))
    return tuple(path for path in found if code.role(path) != "test")


@lru_cache(maxsize=1 << 16)
def _reflects(source: bytes, library: Library, reflection: Reflection) -> bool:
    return library.reflection[reflection].search(source.decode(errors="replace")) is not None


def lists_subclasses(code: Codebase, base: Symbol) -> bool:
    """Whether the class may be asked for its subclasses: by its own code, by name, or by code that it is handed to."""
    if not (askers := reflectors(code, library_of(code, base.path), "subclasses")):
        return False
    rows = (row for row in index_of(code).references_to(base) if row.kind in ("read", "call", "escape"))
    return (
        base.path in askers or any(row.members[:1] == ("__subclasses__",) for row in rows) or bool(holders(code, base))
    )


def holders(code: Codebase, symbol: Symbol) -> list[Symbol]:
    """The definitions, outside tests, that hold a function or a class as a value: they store it or pass it on."""
    rows = (row for row in index_of(code).references_to(symbol) if row.kind == "read" and row.path in code.facts)
    found = []
    for row in (each for each in rows if code.role(each.path) != "test"):
        uses = (use for use in code.references(row.path) if use.line == row.line and use.is_held)
        if any(
            (*use.members[::-1], use.name)[0] == symbol.name or not use.members
            for use in uses
            if code.resolve(row.path, use) == symbol
        ):
            found.append(Symbol(row.path, row.owner))
    return list(dict.fromkeys(found))
