"""The ways in which a fresh process can come to load the files that a patch touches."""

from collections.abc import Collection

from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.model.patch import Patch, Symbol

Start = tuple[str, ...]  # files that are loaded one after another


def upstream_of(code: Codebase, paths: Collection[str]) -> set[str]:
    """These files, and all that can load one of them."""
    children: dict[str, list[str]] = {}
    for path in code.paths:
        for package in code.survey(path).loads_first(path):
            children.setdefault(package, []).append(path)
    found, todo = set(paths), list(paths)
    for path in todo:
        loaders = {edge.source for edge in code.importers(path) if edge.kind != "type"}.union(children.get(path, ()))
        todo += loaders - found
        found |= loaders
    return found


def starts_of(before: Codebase, after: Codebase, patch: Patch, upstream: Collection[str]) -> list[Start]:
    """An application starts at its entry points and tests. A library starts wherever it can be entered."""
    touched = sorted(patch.files.keys() & before.facts.keys())
    alive = dict.fromkeys(sorted(path for path in upstream if patch.moved_files.get(path, path) in after.facts))
    starts: list[Start] = [(path,) for path in alive if path in index_of(before).entry_points]
    for path in (each for each in touched if each in alive):
        survey = before.survey(path)
        if survey.is_library(path) or not starts:
            firsts = _ways_in(before, path) if survey.is_library(path) else [path]
            starts += [(each,) for each in (*survey.loads_first(path), *firsts) if each in alive]
    if not all(before.survey(path).is_library(path) for path in touched):
        starts += [(path,) for path in alive if not any(edge.runs for edge in before.importers(path))]
        lazy = (edge for path in alive for edge in before.importers(path) if edge.kind == "lazy")
        starts += [(edge.source, edge.target) for edge in lazy if still_imports(after, patch, edge.source, edge.target)]
        starts += [(path, each) for path in before.paths for each in before.links(path).reached if each in alive]
    return list(dict.fromkeys(starts))


def _ways_in(code: Codebase, path: str) -> list[str]:
    """The nearest files through which a library's users, tests or own late imports can load this one."""
    index, found, seen = index_of(code), [], [path]
    for each in seen:
        edges = [edge for edge in code.importers(each) if edge.kind != "type"]
        is_open = index.is_public(Symbol(each, "")) or each in index.entry_points or each in code.reached
        if is_open or not edges or any(edge.kind == "lazy" for edge in edges):
            found.append(each)
        else:
            seen += sorted({edge.source for edge in edges}.difference(seen))
    return found or [path]


def still_imports(after: Codebase, patch: Patch, source: str, target: str) -> bool:
    source, target = (patch.moved_files.get(path, path) for path in (source, target))
    edges = after.imports(source) if source in after.facts else ()
    return any(edge.target == target and edge.kind != "type" for edge in edges)
