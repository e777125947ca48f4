"""A JavaScript or TypeScript project as a whole: roles, entry points and public API."""

from collections.abc import Mapping, Sequence, Set
from functools import cached_property
from typing import TYPE_CHECKING

from msgspec.structs import replace

from ndx.languages.interface import Links, Packaging, Survey
from ndx.languages.javascript.builtins import GLOBALS, NODE_MODULES, WHOLE
from ndx.languages.javascript.endings import stem
from ndx.languages.javascript.project import roles
from ndx.languages.javascript.project.entries import Entries
from ndx.languages.javascript.project.files import Files, join, strings
from ndx.languages.javascript.project.linker import Linker
from ndx.languages.javascript.project.packages import Package, Packages, targets_in
from ndx.languages.javascript.project.reach import ComputedImports
from ndx.languages.javascript.project.resolver import JavaScriptResolver
from ndx.languages.javascript.project.surface import Surface
from ndx.languages.javascript.project.tsconfig import TsConfigs
from ndx.model.config import Config
from ndx.model.facts import Facts, NameUse, Role
from ndx.model.paths import folder_of, name_of
from ndx.model.snapshot import Snapshot

if TYPE_CHECKING:  # a scan from the cache parses nothing
    from ndx.languages.javascript.module import JavaScriptModule


class JavaScriptSurvey(Survey):
    def __init__(self, snapshot: Snapshot, facts: Mapping[str, Facts], config: Config) -> None:
        self._facts = facts
        self._config = config
        self._roles: dict[str, Role] = {}
        self.files = Files(snapshot)
        self.packages = Packages(self.files)
        self.configs = TsConfigs(self.files, self.packages)
        self.resolver = JavaScriptResolver(self.files, self.packages, self.configs)
        self.surface = Surface(self.files, facts, self.resolver)
        self.reach = ComputedImports(self.files, facts, self.packages, self.resolver, self.role)
        self._linker = Linker(facts, self.resolver, self.configs, self.surface, self.reach)

    def links(self, path: str) -> Links:
        return self._linker.links(path)

    def name_uses(self, path: str) -> Sequence[NameUse]:
        from ndx.languages.javascript.name_uses import name_uses

        return name_uses(self._module(path))

    def named_by(self, path: str, string: str) -> Sequence[tuple[str, Sequence[str]]]:
        file = self.reach.file_named(path, string)
        return [(file, ())] if file else ()

    def swept(self, path: str) -> Sequence[str]:
        return list(self.reach.swept(path))

    def may_load(self, path: str) -> Sequence[str]:
        is_open = any(each.computed and not each.specifier for each in self._facts[path].imports)
        is_tool = is_open and roles.TOOL_FILES.search(self.packages.inside(path))
        if not is_open or is_tool or self.role(path) not in ("source", "script"):
            return ()
        return [other for other in self._facts if self.packages.owner(other) is self.packages.owner(path)]

    def role(self, path: str) -> Role:
        if path not in self._roles:
            self._roles[path] = self._role(path)
        return self._roles[path]

    def _role(self, path: str) -> Role:
        package = self.packages.owner(path)
        inside = self.packages.inside(path)
        if roles.VENDORED.search(path):
            return "vendored"
        if self._facts[path].generated or roles.GENERATED.search(path) or self.resolver.is_output(package, path):
            return "generated"
        if roles.TEST_FILE.search(path) or roles.TEST_PLACES.search(inside):
            return "test"
        if path.startswith(self._test_folders):
            return "test"
        is_tool = roles.TOOL_FILES.search(inside) or roles.SCRIPT_PLACES.match(inside)
        return "script" if is_tool else "source"

    @cached_property
    def _test_folders(self) -> tuple[str, ...]:
        tests = (path for path in self._facts if roles.TEST_FILE.search(path))
        return tuple({match[0] for path in tests if (match := roles.MAYBE_TEST_FOLDER.match(path))})

    def workspace(self, path: str) -> str:
        folder = self.packages.owner(path).folder
        return "" if folder.startswith("..") else folder

    def path_in_workspace(self, path: str) -> str:
        return self.packages.inside(path)

    def packaging(self, path: str) -> Packaging:
        package = self.packages.owner(path)
        commands = {join("", each) for each in package.bins}
        offered = {join("", each) for each in (*package.mains, *targets_in(package.exports))} - {"package.json"}
        has_index = not offered and "index.js" not in commands and join(package.folder, "index.js") in self.files
        description = "".join(strings(package.manifest.get("description")))
        is_declared = package.exports is not None or any(key in package.manifest for key in ("types", "typings"))
        packaging = Packaging(package.is_published, bool(commands), description, name=package.name)
        if not (offered - commands or has_index):
            return replace(packaging, imports="none")
        return replace(packaging, imports="declared") if is_declared else packaging

    def dependencies(self, path: str) -> Set[str]:
        """A monorepo may keep them at its top."""
        return {name for package in self.packages.above(folder_of(path)) for name in package.dependencies}

    def is_library(self, path: str) -> bool:
        return self._config.kind == "library" if self._config.kind else self.packages.owner(path).is_published

    @cached_property
    def _entries(self) -> dict[Package, Entries]:
        members: dict[Package, dict[str, Facts]] = {}
        for path, facts in self._facts.items():
            members.setdefault(self.packages.owner(path), {})[path] = facts
        return {
            package: Entries(package, sources, self.files, self.resolver, self.role)
            for package, sources in members.items()
        }

    def entry_points(self) -> Mapping[str, str]:
        return {path: reason for entries in self._entries.values() for path, reason in entries.all().items()}

    def is_public(self, path: str) -> bool:
        return self.is_library(path) and self._entries[self.packages.owner(path)].is_importable(path)

    def public_names(self, path: str) -> frozenset[str]:
        return frozenset(self.surface.providers(path).keys() - {WHOLE} if self.is_public(path) else ())

    def ships(self, path: str) -> bool:
        return not self.is_library(path) or self._entries[self.packages.owner(path)].is_packed(path)

    def is_index_file(self, path: str) -> bool:
        return stem(name_of(path)) == "index"

    def spellings(self, path: str) -> tuple[str, ...]:
        inside = self.packages.inside(path)
        names = [stem(path), inside, stem(inside), *([folder_of(path)] if self.is_index_file(path) else [])]
        return tuple(name for name in dict.fromkeys(names) if "/" in name and name != path)

    def is_builtin(self, name: str) -> bool:
        return name in GLOBALS

    def is_standard(self, specifier: str) -> bool:
        return specifier.startswith("node:") or specifier.partition("/")[0] in NODE_MODULES

    def _module(self, path: str) -> "JavaScriptModule":
        from ndx.languages.javascript.module import read_module

        return read_module(path, self.files.snapshot.read(path))

    def companions(self, path: str) -> tuple[str, ...]:
        family = self.resolver.module(self.resolver.shared_stem(path), typed=False)
        return tuple(each for each in family if each != path and each in self._facts) if path in family else ()
