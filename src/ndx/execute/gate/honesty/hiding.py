"""A dependency that the scan cannot see is still a dependency."""

import re
from collections import Counter
from collections.abc import Iterator

from ndx.execute.gate.honesty.change import Change
from ndx.execute.gate.honesty.units import units_of
from ndx.languages.codebase import Codebase
from ndx.languages.interface import Edge
from ndx.model.outline import Reference
from ndx.model.patch import Symbol

# Over the code's words, joined by spaces. Each reaches a module or a name without saying which.
_BACK_DOOR = re.compile(
    r"""\b(?:importlib|import_module|__import__|import_string|pkgutil|runpy|pydoc|lazy_loader|__builtins__
           |createRequire|globalThis)\b
      | \bsys\ \.\ (?:modules|path|_getframe)\b | \bimport\ builtins\b | \bfrom\ sys\ import\ .{0,40}\bmodules\b
      | \b(?:require\ \.\ (?:cache|main)|module\ \.\ (?:require|parent|children)|global\ \.)
      | (?<!\.\ )\b(?:eval|exec|globals|locals|Function)(?=\ \()""",
    re.VERBOSE,
)
REMEDY = "That hides the dependency and does not remove it."
SMALLEST_COPY = 8  # words; below that it is `log = getLogger(__name__)`, which every file has


def lazy_imports(change: Change) -> Iterator[str]:
    before, after = change.before, change.after
    known = {
        (source, target)
        for edge in _deferred(change, before)
        for source in change.homes(edge.source)
        for target in change.homes(edge.target) | change.homes(_defining_file(before, edge))
    }
    for edge in _deferred(change, after):
        if (edge.source, edge.target) not in known:
            yield f"Line {edge.via.line} of `{edge.source}` imports `{edge.target}` lazily. {REMEDY}"


def _deferred(change: Change, code: Codebase) -> Iterator[Edge]:
    edges = (edge for path in change.sources(code) for edge in code.imports(path))
    return (edge for edge in edges if edge.kind != "type" and (edge.kind == "lazy" or edge.via.dynamic))


def _defining_file(code: Codebase, edge: Edge) -> str:
    origin = code.origin(Symbol(edge.target, edge.name))
    return origin.path if origin else edge.target


def back_doors(change: Change) -> Iterator[str]:
    for found in _back_doors(change, change.after) - _back_doors(change, change.before):
        yield f"The patch adds a use of `{found}`, which reaches code behind the scan's back. {REMEDY}"


def _back_doors(change: Change, code: Codebase) -> Counter[str]:
    found: Counter[str] = Counter()
    for path in change.sources(code):
        lexemes = change.lexed(code, path).lexemes
        words = " ".join(each.text for each in lexemes if each.kind in ("name", "syntax"))
        found.update(each.replace(" .", ".").replace(". ", ".") for each in _BACK_DOOR.findall(words))
        found.update("a computed import" for binding in code.facts[path].imports if binding.computed)
    # A file that is split needs its imports twice, so of these only the first counts.
    imports = " ".join(each.text for each in change.lexemes(code) if each.kind == "import")
    return found + Counter({f"{each} " for each in _BACK_DOOR.findall(imports)})


def undeclared_uses(change: Change) -> Iterator[str]:
    known = {(use.name, use.members) for _, use, _ in _undeclared(change, change.before)}
    for path, use, how in _undeclared(change, change.after):
        if (use.name, use.members) not in known:
            yield f"Line {use.line} of `{path}` {how.format('.'.join((use.name, *use.members)))}. {REMEDY}"


def _undeclared(change: Change, code: Codebase) -> Iterator[tuple[str, Reference, str]]:
    for path in change.sources(code):
        imported = {edge.target for edge in code.imports(path) if edge.runs}
        for use in (use for statement in code.outline(path).statements for use in statement.references):
            if use.position == "type" or not (edge := use.via and code.edge(path, use.via)):
                continue
            if edge.kind == "type":
                yield path, use, "uses `{}` at run time, but imports it for types only"
            elif use.written and use.members:
                yield path, use, "plants `{}` in another file"
            elif not (edge.name or use.members) and code.survey(edge.target).is_index_file(edge.target):
                yield path, use, "hands on the whole package `{}`, through which any of its files can be reached"
            elif not edge.name and _unimported_submodule(code, edge.target, use.members, imported):
                yield path, use, "uses `{}` and relies on another file to have imported it"


def _unimported_submodule(code: Codebase, package: str, members: tuple[str, ...], imported: set[str]) -> bool:
    for member in members:
        submodule = code.survey(package).submodule(package, member)
        if not submodule or code.origin(Symbol(package, member)) != Symbol(submodule, ""):
            return False
        imported = imported | {edge.target for edge in code.imports(package) if edge.runs}
        if not any(submodule in (path, *code.survey(path).loads_first(path)) for path in imported):
            return True
        package = submodule
    return False


def copies(change: Change) -> Iterator[str]:
    after = change.after
    originals = [unit for path in sorted(change.finding_files) for unit in units_of(after, path) if unit.name]
    needed = {(unit.path, unit.name) for unit in change.involved}
    for new in (new for old, new in change.edits if new and new.name and not old):
        shape = [word for word in new.words if word != new.own_name]
        for unit in originals:
            is_twin = unit != new and [word for word in unit.words if word != unit.own_name] == shape
            telling = len(shape) >= SMALLEST_COPY or unit.name.lstrip("_") == new.name.lstrip("_")
            if is_twin and telling and (unit.path, unit.name) in needed and "." not in new.name:
                yield f"{new} is a copy of {unit}. Move it to a file that both can import."
