"""Files that have nothing to do with their own folder and everything to do with one other."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ndx.analyze.naming import is_foundation
from ndx.analyze.zones import Zoning
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.model.paths import folder_of, is_under, name_of, stem

FEWEST_IMPORTERS = 2
# Folders that gather files by what they are, whoever uses them.
_BY_KIND = re.compile(r"core|support|types|constants|config|models|schemas|hooks|components|services|middlewares?|api")


class Stray(NamedTuple):
    folder: str  # where it belongs
    importers: list[str]


class Placement:
    def __init__(self, code: Codebase, zoning: Zoning, paths: Sequence[str]) -> None:
        self._code, self._zoning, self._paths = code, zoning, paths
        self._importers: defaultdict[str, list[str]] = defaultdict(list)
        for path in paths:
            for target in self._imported_by(path):
                self._importers[target].append(path)

    def strays(self) -> dict[str, Stray]:
        found, area_of = {}, self._zoning.area_of
        for path in self._paths:
            importers = self._importers[path]
            if len(importers) < FEWEST_IMPORTERS or len({area_of[each] for each in importers}) > 1:
                continue
            other = area_of[importers[0]]
            if not self._zoning.are_nested(area_of[path], other) and self._belongs_with(path, other):
                folder = Counter(map(folder_of, importers)).most_common(1)[0][0]
                if self._is_movable(path) and self._has_room(path, folder, importers[0]):
                    found[path] = Stray(folder, importers)
        return found

    def _imported_by(self, path: str) -> set[str]:
        return {edge.target for edge in self._code.imports(path)} - {path}

    def _belongs_with(self, path: str, other: str) -> bool:
        area_of = self._zoning.area_of
        imported = Counter(area_of[target] for target in self._imported_by(path))
        if imported[area_of[path]] or imported[other] <= imported.total() / 2:
            return False
        beside = (each for each in self._paths if folder_of(each) == folder_of(path) and each != path)
        neighbours = [each for each in beside if not self._code.survey(each).is_index_file(each)]
        shared = sum(any(area_of[importer] == other for importer in self._importers[each]) for each in neighbours)
        return bool(neighbours) and shared <= len(neighbours) / 2

    def _is_movable(self, path: str) -> bool:
        code, folder = self._code, folder_of(path)
        facts, survey = code.facts[path], code.survey(path)
        if facts.locates_itself or facts.ambient or code.role(path) != "source" or path in index_of(code).entry_points:
            return False
        is_gathered = is_foundation(folder) or _BY_KIND.fullmatch(name_of(folder))
        return not (is_gathered or survey.is_index_file(path))

    def _has_room(self, path: str, folder: str, importer: str) -> bool:
        """Whether the folder is in the same workspace, and has nothing of that name in any case or with any ending."""
        code = self._code
        if not folder or code.survey(importer).workspace(importer) != code.survey(path).workspace(path):
            return False
        inside = (each[len(folder) + 1 :] for each in (*code.paths, *code.snapshot.skipped) if is_under(each, folder))
        return stem(path).lower() not in {stem(each.partition("/")[0]).lower() for each in inside}
