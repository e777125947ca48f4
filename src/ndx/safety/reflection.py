"""Where a project looks at its own functions and classes, and does not only call them."""

from collections.abc import Iterable
from functools import lru_cache

from ndx.index.rows import Row
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.lowering import is_python
from ndx.model.patch import Symbol
from ndx.safety.library import JAVASCRIPT, PYTHON, Library, Reflection

_MAY_SET_UP_LOGGING = (".py", ".json", ".toml", ".ini", ".cfg", ".conf", ".yaml", ".yml")


def library_of(path: str) -> Library:
    return PYTHON if is_python(path) else JAVASCRIPT


def reflector(code: Codebase, path: str, reflection: Reflection) -> str:
    """A file in the language of `path`, other than a test, that reflects in this way; empty if there is none."""
    return next(iter(reflectors(code, library_of(path), reflection)), "")


@lru_cache(maxsize=64)
def reflectors(code: Codebase, library: Library, reflection: Reflection) -> tuple[str, ...]:
    def is_reflecting(path: str) -> bool:
        if modules := library.reflecting_modules.get(reflection):
            names = {name for each in code.facts[path].imports for name in (each.specifier.split(".")[0], each.name)}
            if any(map(modules.fullmatch, names)):
                return True
        return reflection in library.reflection and reflects(code.snapshot.read(path), library, reflection)

    found = (path for path in code.paths if library_of(path) is library and is_reflecting(path))
    return tuple(path for path in found if code.role(path) != "test")


@lru_cache(maxsize=1 << 16)
def reflects(source: bytes, library: Library, reflection: Reflection) -> bool:
    return library.reflection[reflection].is_in(source.decode(errors="replace"))


@lru_cache(maxsize=8)
def log_format_with_file(code: Codebase) -> str:
    """A Python or config file with a format that names the file which logs; empty if there is none."""
    texts = (path for path in code.snapshot.ordered if path.endswith(_MAY_SET_UP_LOGGING))
    found = (path for path in texts if reflects(code.snapshot.read(path), PYTHON, "log format"))
    return next((path for path in found if path not in code.facts or code.role(path) != "test"), "")


def lists_subclasses(code: Codebase, base: Symbol) -> bool:
    """Whether the class may be asked for its subclasses: in its own file, or by code that gets hold of it."""
    askers = reflectors(code, library_of(base.path), "subclasses")
    return base.path in askers or bool(askers and holders(code, base))


@lru_cache(maxsize=4096)
def holders(code: Codebase, symbol: Symbol) -> list[Row]:
    """Where a function or a class is held as a value, outside tests: stored, passed on or looked into."""
    rows = (row for row in index_of(code).references_to(symbol) if row.path in code.facts and row.target == symbol)
    return [row for row in rows if code.role(row.path) != "test" and _holds(code, row)]


def _holds(code: Codebase, row: Row) -> bool:
    if row.kind not in ("read", "call"):
        return row.kind in ("string", "computed")
    if row.members:
        is_class = any(each.kind == "class" for each in code.definitions(row.target))
        return not is_class or row.members[-1].startswith("__") or row.members[0] == "name"
    uses = (use for use in code.references(row.path) if use.line == row.line and use.is_held)
    return row.kind == "read" and any(code.resolve(row.path, use) == row.target for use in uses)


def runners(code: Codebase, rows: Iterable[Row]) -> tuple[Symbol, ...]:
    """What a test has to run to reach these references: each one's function, or else its file's top level."""
    inside = (row for row in rows if row.path in code.facts)
    named = ((row, any(each.name == row.owner for each in code.facts[row.path].functions)) for row in inside)
    return tuple(dict.fromkeys(Symbol(row.path, row.owner if is_function else "") for row, is_function in named))


def packages_of(code: Codebase, path: str) -> set[str]:
    """The third-party modules that a file imports at run time."""
    own, survey = {edge.via for edge in code.imports(path)}, code.survey(path)
    outside = (each for each in code.facts[path].imports if each.kind != "type" and each not in own)
    found = {each.specifier for each in outside if each.specifier[:1] not in ("", ".") and not each.computed}
    return {each for each in found - {"typing_extensions"} if not survey.is_standard(each)}
