"""A JavaScript or TypeScript project as a whole: roles, entry points and public API."""

import re
from collections.abc import Mapping, Sequence, Set
from functools import cached_property
from typing import TYPE_CHECKING

from ndx.languages.codebase import Codebase
from ndx.languages.interface import Links, Packaging, Survey
from ndx.languages.javascript.builtins import GLOBALS, HOST_GLOBALS, NODE_MODULES, STATELESS_MODULES, WHOLE
from ndx.languages.javascript.endings import stem
from ndx.languages.javascript.project import conventions
from ndx.languages.javascript.project.entries import Entries
from ndx.languages.javascript.project.files import Files, join, strings
from ndx.languages.javascript.project.linker import Linker
from ndx.languages.javascript.project.packages import Package, Packages, targets_in
from ndx.languages.javascript.project.reach import Reach
from ndx.languages.javascript.project.resolver import PLATFORMS, Resolver
from ndx.languages.javascript.project.surface import Surface
from ndx.languages.javascript.project.tsconfig import TsConfigs
from ndx.model.config import Config
from ndx.model.facts import Facts, Import, NameUse, Role
from ndx.model.outline import Reference
from ndx.model.patch import Symbol
from ndx.model.paths import folder_of, name_of
from ndx.model.snapshot import Snapshot

if TYPE_CHECKING:  # a scan from the cache parses nothing
    from ndx.languages.javascript.module import Module
    from ndx.languages.javascript.work import Work


class JavaScriptSurvey(Survey):
    def __init__(self, snapshot: Snapshot, facts: Mapping[str, Facts], config: Config) -> None:
        self._facts = facts
        self._config = config
        self._roles: dict[str, Role] = {}
        self._quiet: dict[str, bool] = {}
        self.files = Files(snapshot)
        self.packages = Packages(self.files)
        self.configs = TsConfigs(self.files, self.packages)
        self.resolver = Resolver(self.files, self.packages, self.configs)
        self.surface = Surface(self.files, facts, self.resolver)
        self.reach = Reach(self.files, facts, self.packages, self.resolver, self.role)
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
        is_tool = is_open and conventions.TOOL_FILES.search(self.packages.inside(path))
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
        if conventions.VENDORED.search(path):
            return "vendored"
        if self._facts[path].generated or conventions.GENERATED.search(path) or self.resolver.is_output(package, path):
            return "generated"
        if conventions.TEST_FILE.search(path) or conventions.TEST_PLACES.search(inside):
            return "test"
        if path.startswith(self._test_folders):
            return "test"
        is_tool = conventions.TOOL_FILES.search(inside) or conventions.SCRIPT_PLACES.match(inside)
        return "script" if is_tool else "source"

    @cached_property
    def _test_folders(self) -> tuple[str, ...]:
        tests = (path for path in self._facts if conventions.TEST_FILE.search(path))
        return tuple({match[0] for path in tests if (match := conventions.MAYBE_TEST_FOLDER.match(path))})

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
        return Packaging(package.is_published, bool(commands), description, bool(offered - commands) or has_index)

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

    def is_face(self, path: str) -> bool:
        return stem(name_of(path)) == "index"

    def spellings(self, path: str) -> tuple[str, ...]:
        inside = self.packages.inside(path)
        names = [stem(path), inside, stem(inside), *([folder_of(path)] if self.is_face(path) else [])]
        return tuple(name for name in dict.fromkeys(names) if "/" in name and name != path)

    def is_builtin(self, name: str) -> bool:
        return name in GLOBALS

    def is_ambient(self, name: str) -> bool:
        return name in HOST_GLOBALS or name not in GLOBALS

    def is_standard(self, specifier: str) -> bool:
        return specifier.startswith("node:") or specifier.partition("/")[0] in NODE_MODULES

    def is_stateless(self, specifier: str, members: Sequence[str] = ()) -> bool:
        is_stateless = specifier.removeprefix("node:").partition("/")[0] in STATELESS_MODULES
        return is_stateless and {"resolve", "relative"}.isdisjoint(members)  # these start from the working folder

    def may_change(self, code: Codebase, path: str, use: Reference, symbol: Symbol) -> bool:
        definition = code.definitions(symbol)[0]
        if definition.kind != "class":
            return definition.kind != "function"
        name, text = re.escape(use.name), code.snapshot.text
        is_built = re.compile(rf"\b(?:new|extends|instanceof) +{name}\b")
        is_handed = re.search(rf"\b{name}\b", is_built.sub("", code.snapshot.lines(path)[use.line - 1]))
        return bool(is_handed) or "static" in definition.words.split() or ".constructor." in text(symbol.path)

    def may_compute_members(self, code: Codebase, symbol: Symbol) -> bool:
        return bool(re.search(r"\bthis(?:\[|\s*[,)])|\bsuper\[", code.snapshot.text(symbol.path)))

    def is_plain_base(self, path: str, base: str) -> bool:
        return True  # the language has no hook that tells a class of its subclasses

    def is_quiet(self, path: str) -> bool:
        if path not in self._quiet:
            self._quiet[path] = not self._facts[path].error and self.work(path).first_felt() is None
        return self._quiet[path]

    def work(self, path: str) -> "Work":
        from ndx.languages.javascript.work import Work

        return Work(self._module(path), self._follow)

    def _follow(self, module: "Module", binding: Import, members: Sequence[str]) -> "tuple[Module, str] | None":
        target = self.surface.target(module.path, binding)
        origin = self.surface.origin(target, binding.name) if target else None
        for member in members:
            origin = self.surface.origin(origin.path, member) if origin and not origin.name else None
        if origin is None or not origin.name or self._facts[origin.path].error:
            return None
        return self._module(origin.path), origin.name

    def _module(self, path: str) -> "Module":
        from ndx.languages.javascript.module import read_module

        return read_module(path, self.files.snapshot.read(path))

    def companions(self, path: str) -> tuple[str, ...]:
        base, _, platform = stem(path).rpartition(".")
        family = self.resolver.module(base if platform in PLATFORMS else stem(path), typed=False)
        return tuple(each for each in family if each != path and each in self._facts) if path in family else ()
