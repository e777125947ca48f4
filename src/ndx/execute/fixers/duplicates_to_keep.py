"""Which of several identical functions could stay for all of them, and where else they could share one."""

import posixpath
import re
from collections.abc import Callable, Sequence
from functools import partial

from ndx.analyze.graph import Graph, reachable
from ndx.analyze.naming import is_foundation
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.model.patch import Symbol
from ndx.model.paths import ending, folder_of
from ndx.safety.reflection import packages_of
from ndx.safety.shipping import is_packaged_with, may_ship_apart

_MOST_LINES_LOADED = 1000
_DOCUMENTATION = re.compile(r"""\A.*\*/\s*\n|:[ \t]*\n\s*[rR]?(\"\"\"|''')""")


class DuplicatesToKeep:
    """Each list has the most natural first. Raises `CannotEditError` if the copies have to stay apart."""

    def __init__(self, code: Codebase, copies: Sequence[Symbol], candidates: Sequence[Symbol]) -> None:
        self._code, self._copies = code, copies
        self._imports = {path: {edge.target for edge in code.imports(path) if edge.runs} for path in code.paths}
        self.ranked = self._for_all(sorted(candidates, key=self._rank), partial(is_packaged_with, code))
        if not self.ranked or any(may_ship_apart(code, copy.path, self._others(copy)) for copy in copies):
            raise CannotEditError("the copies may be installed or deployed apart")
        self.safe = self._for_all(self.ranked, self._may_import)
        self.imported = self._for_all(self.safe, lambda path, kept: kept in self._imports[path])
        light = self._for_all(self.safe, partial(_is_light, code, self._imports))
        self.below = self._for_all(light, partial(_depends_on_folder, self._imports))
        self.light = sorted(light, key=lambda kept: kept not in self.below)

    @property
    def common_ground(self) -> str:
        return _common_ground(self._code, [*self.ranked, *self._copies])

    def _others(self, kept: Symbol) -> set[str]:
        return {copy.path for copy in self._copies} - {kept.path}

    def _for_all(self, candidates: Sequence[Symbol], suits: Callable[[str, str], bool]) -> list[Symbol]:
        return [kept for kept in candidates if all(suits(path, kept.path) for path in self._others(kept))]

    def _may_import(self, path: str, kept: str) -> bool:
        return self._code.role(kept) == "source" and path not in reachable(self._imports, [kept])

    def _rank(self, kept: Symbol) -> tuple[bool, int, bool, str, int]:
        """The documented copy is the one to keep, and else the one that the other files import already."""
        definition, others = self._code.definitions(kept)[0], self._others(kept)
        users = sum(kept.path in self._imports[path] for path in others)
        is_private = bool(others) and not definition.exported
        return not is_documented(self._code, kept), -users, is_private, kept.path, definition.line


def is_documented(code: Codebase, function: Symbol) -> bool:
    definition = code.definitions(function)[0]
    lines = code.snapshot.lines(function.path)[max(definition.line - 2, 0) : definition.end_line]
    return bool(_DOCUMENTATION.search("\n".join(lines)))


def _depends_on_folder(imports: Graph, path: str, target: str) -> bool:
    """Whether the one's folder imports from the other's already."""
    own, other = folder_of(path), folder_of(target)
    targets = (to for source in imports if folder_of(source) == own for to in imports[source])
    return own != other and any(folder_of(to) == other for to in targets)


def _common_ground(code: Codebase, copies: Sequence[Symbol]) -> str:
    """A file in a folder of helpers that they all use, or else in the one above them, if that ships with them."""
    first = copies[0].path
    folder = posixpath.commonpath([folder_of(copy.path) for copy in copies])
    if all(folder_of(copy.path) == folder for copy in copies):
        return first
    toolboxes = (_toolbox_folders(code, copy.path) for copy in copies)
    if known := sorted(set.intersection(*toolboxes)):
        return next(edge.target for edge in code.imports(first) if folder_of(edge.target) == known[0])
    packages = code.survey(first).loads_first(first)
    if folder == code.survey(first).workspace(first) or (packages and folder not in map(folder_of, packages)):
        return ""
    beside = (path for path in code.paths if folder_of(path) == folder and ending(path) == ending(first))
    return next((path for path in beside if code.role(path) == "source"), "")


def _toolbox_folders(code: Codebase, path: str) -> set[str]:
    workspace = code.survey(path).workspace
    own = (edge.target for edge in code.imports(path) if edge.runs and workspace(edge.target) == workspace(path))
    return set(filter(is_foundation, map(folder_of, own)))


def _is_light(code: Codebase, imports: Graph, path: str, target: str) -> bool:
    """A copy may be there precisely to keep two parts apart, such as a full and a small build."""
    extra = reachable(imports, [target]) - reachable(imports, [path])
    known = {package for each in reachable(imports, [path]) for package in packages_of(code, each)}
    is_installed = all(packages_of(code, each) <= known for each in extra)
    return is_installed and sum(code.facts[each].lines for each in extra) <= _MOST_LINES_LOADED
