"""Which of several identical functions could stay for all of them, and where else they could share one."""

import posixpath
from collections.abc import Callable, Collection, Sequence
from functools import partial

from ndx.analyze.graph import Graph, reachable
from ndx.analyze.liveness.mentions import Mentions
from ndx.analyze.naming import is_foundation
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.load_order import outside_packages
from ndx.model.patch import Symbol
from ndx.model.paths import ending, folder_of, is_under

_MOST_LINES_LOADED = 1000


class Keepers:
    """Each list has the most natural first. Raises `CannotEditError` if the copies have to stay apart."""

    def __init__(self, code: Codebase, copies: Sequence[Symbol], candidates: Sequence[Symbol]) -> None:
        self._code, self._copies = code, copies
        self._imports = {path: {edge.target for edge in code.imports(path) if edge.runs} for path in code.paths}
        self.ranked = self._for_all(sorted(candidates, key=self._rank), partial(_ships_with, code, self._imports))
        if not self.ranked or any(_stands_alone(code, copy.path, self._others(copy)) for copy in copies):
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

    def _rank(self, kept: Symbol) -> tuple[int, bool, str, int]:
        """The copy that the other files import already is the natural one to keep."""
        definition, others = self._code.definitions(kept)[0], self._others(kept)
        users = sum(kept.path in self._imports[path] for path in others)
        return -users, bool(others) and not definition.exported, kept.path, definition.line


def _ships_with(code: Codebase, imports: Graph, path: str, target: str) -> bool:
    """A library may leave some of its top-level packages out, so it gets no new dependency between two of them."""

    def top(file: str) -> tuple[str, ...]:
        return code.survey(file).loads_first(file)[:1] or (file,) * code.survey(file).is_face(file)

    if not code.survey(path).is_library(path) or top(path) == top(target):
        return True
    return any(top(to) == top(target) for source in imports if top(source) == top(path) for to in imports[source])


def _stands_alone(code: Codebase, path: str, others: Collection[str]) -> bool:
    """A program or a folder that needs nothing else, and that a Dockerfile or the like names, may be copied alone."""
    references, folder = Mentions.of(code).references, folder_of(path)
    if code.role(path) == "script" and not code.imports(path) and path in references:
        return True
    inside = {each for each in code.paths if is_under(each, folder)}
    edges = (edge for each in inside for edge in (*code.imports(each), *code.importers(each)))
    is_closed = all(code.role(edge.source) == "test" or {edge.source, edge.target} <= inside for edge in edges)
    return is_closed and inside.isdisjoint(others) and any(is_under(f"{each}/", folder) for each in references)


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
    is_installed = outside_packages(code, extra) <= outside_packages(code, reachable(imports, [path]))
    return is_installed and sum(code.facts[each].lines for each in extra) <= _MOST_LINES_LOADED
