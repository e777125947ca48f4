"""Which files to load first in a fresh process, and which of them must not be run."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from ndx.analyze.graph import reachable
from ndx.execute.gate.changes import Changes
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.model.patch import Patch
from ndx.safety.purity import module_effect

MOST_COMPARED = 8  # besides the files that a patch touches or a doubt names
MOST_UNRELATED = 5  # entry points that are loaded although no import leads from them to a deleted file


class Starts(NamedTuple):
    """By their paths with the patch."""

    touched: list[str]
    compared: dict[str, str]  # with and without the patch; each with its old path
    others: list[str]  # only have to load
    scripts: set[str]  # under their old paths too


def choose_starts(changes: Changes, wanted: Collection[str], hopeless: Collection[str]) -> Starts:
    before, after, patch = changes.before, changes.after, changes.patch
    touched = sorted(patch.files.keys() & after.facts.keys())
    named = [*touched, *sorted({patch.moved_files.get(path, path) for path in wanted} & after.facts.keys())]
    near = [path for path in _bystanders(before, after, patch) if path not in hopeless and path not in named]
    old_paths = {new: old for old, new in patch.moved_files.items()}
    origins = {path: old_paths.get(path, path) for path in (*named, *near)}
    compared = {path: origins[path] for path in (*named, *near[:MOST_COMPARED]) if origins[path] in before.facts}
    scripts = {
        each
        for path, origin in origins.items()
        if is_script(after, path) or (origin in before.facts and is_script(before, origin))
        for each in (path, origin)
    }
    scripts |= {
        path for path in patch.files if path in before.facts and path not in after.facts and is_script(before, path)
    }
    return Starts(touched, compared, [path for path in origins if path not in compared], scripts)


def _bystanders(before: Codebase, after: Codebase, patch: Patch) -> list[str]:
    """The entry points that lead to the touched files, and then their importers. Tests are up to the checks."""
    edges = (edge for code in (before, after) for path in patch.files for edge in code.importers(path))
    importers = {edge.source for edge in edges if edge.kind != "type"} & after.facts.keys()
    entries = sorted(
        (path for path in index_of(before).entry_points if path in after.facts),
        key=lambda path: (not after.facts[path].runs_as_program, path.count("/"), path),
    )
    upstream = reachable(_loaded_by(after), {*patch.files, *importers})
    deletes = any(
        path not in after.facts and path not in patch.moved_files for path in patch.files.keys() & before.facts
    )
    found = [*(path for path in entries if path in upstream), *entries[: MOST_UNRELATED * deletes], *sorted(importers)]
    return [path for path in dict.fromkeys(found) if after.role(path) != "test" and path not in patch.files]


def _loaded_by(code: Codebase) -> Mapping[str, list[str]]:
    graph = defaultdict(list)
    for path in code.paths:
        for target in may_load(code, path):
            graph[target].append(path)
    return graph


def may_load(code: Codebase, path: str) -> list[str]:
    imported = (edge.target for edge in code.imports(path) if edge.kind != "type")
    return [*imported, *code.links(path).reached, *code.survey(path).loads_first(path)]


def is_script(code: Codebase, path: str) -> bool:
    """Whether loading it might do a program's work, so that only its imports may be replayed.

    That is not so if the product always loads it anyway, or if other files take definitions from it.
    """
    if code.role(path) == "test":
        return True
    has_definitions = any(each.kind in ("function", "class") for each in code.facts[path].definitions)
    for edge in code.importers(path):
        is_product = code.role(edge.source) == "source"
        if edge.runs and ((has_definitions and (edge.name or is_product)) or (is_product and edge.kind == "eager")):
            return False
    return not path.endswith("__init__.py") and (code.facts[path].runs_as_program or bool(module_effect(code, path)))


def replay_is_faithful(changes: Changes, path: str) -> bool:
    """Whether a script's own code starts only after its imports, and stays as it is."""
    code, patch = changes.before, changes.patch
    if any(symbol.path == path for symbol in (*patch.moved_symbols, *patch.removed_symbols)):
        return False
    first = module_effect(code, path)
    return not first or all(edge.via.line <= first for edge in code.imports(path) if edge.kind == "eager")
