"""What code outside the repository may rely on."""

import re
from collections import defaultdict
from functools import cached_property

from ndx.index.kinds import WorkspaceKind, kind_of
from ndx.index.outside import OutsideFiles
from ndx.languages.codebase import Codebase
from ndx.languages.interface import Survey

_FOR_PLUGINS = re.compile(r"Plug[iI]n|Extension|Hook|Addon")


class PublicSurface:
    """All that a library offers; of a published application, what it declares; of any other, nothing."""

    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._names: dict[str, frozenset[str]] = {}

    def kind(self, path: str) -> WorkspaceKind:
        return self._kinds[path]

    @cached_property
    def _kinds(self) -> dict[str, WorkspaceKind]:
        members: dict[tuple[Survey, str], list[str]] = defaultdict(list)
        for path in self._code.paths:
            survey = self._code.survey(path)
            members[survey, survey.workspace(path)].append(path)
        kinds = ((paths, kind_of(self._code, paths)) for paths in members.values())
        return {path: kind for paths, kind in kinds for path in paths}

    def is_public(self, path: str) -> bool:
        is_importable = self._code.survey(path).is_public(path)
        return is_importable and (self.kind(path).kind == "library" or bool(self.names(path)))

    def names(self, path: str) -> frozenset[str]:
        if path not in self._names:
            offered = self._code.survey(path).public_names(path)
            is_all_public = not offered or self.kind(path).kind == "library"
            self._names[path] = offered if is_all_public else self._declared(path, offered)
        return self._names[path]

    def _declared(self, path: str, offered: frozenset[str]) -> frozenset[str]:
        """Its export list and re-exports, what the docs present, and the classes that plug-ins extend."""
        facts, outside = self._code.facts[path], OutsideFiles.of(self._code)
        if not outside.documented_modules.isdisjoint(self._code.survey(path).spellings(path)):
            return offered
        if facts.exports is not None:
            return offered if path in self._code.entry_points else offered & outside.doc_words
        defined = {each.name for each in facts.definitions}
        used = {name.partition(".")[0] for usage in facts.usage for name in usage.names.split()}
        used -= {each.local for each in facts.imports if each.reexported}
        classes = {each.name for each in facts.definitions if each.kind == "class"}
        abstract = {each.owner for each in facts.members if any("abstract" in name for name in each.decorators)}
        bases = {name for name in classes if _FOR_PLUGINS.search(name) and name in self._extended}
        return offered & {*facts.listed, *(offered - defined - used), *(defined & outside.doc_words), *abstract, *bases}

    @cached_property
    def _extended(self) -> set[str]:
        definitions = (each for facts in self._code.facts.values() for each in facts.definitions)
        return {base.rpartition(".")[2] for each in definitions for base in each.bases}
