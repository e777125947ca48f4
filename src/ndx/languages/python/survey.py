"""A Python project as a whole: roles, entry points and public API."""

import sys
from collections.abc import Iterator, Mapping, Sequence, Set
from fnmatch import fnmatchcase
from functools import cached_property

from ndx.languages.interface import Links, Packaging, Survey
from ndx.languages.python import builtin_names, roles
from ndx.languages.python.layout import Layout, join, location_of, upwards
from ndx.languages.python.requirements import declared_names
from ndx.languages.python.resolver import PythonResolver
from ndx.model.config import Config
from ndx.model.facts import EVERYTHING, Facts, Import, NameUse, Role
from ndx.model.paths import folder_of, name_of
from ndx.model.snapshot import Snapshot


class PythonSurvey(Survey):
    def __init__(self, snapshot: Snapshot, facts: Mapping[str, Facts], config: Config) -> None:
        self._snapshot = snapshot
        self._facts = facts
        self._config = config
        self._below: dict[str, list[str]] = {}
        self._links: dict[str, Links] = {}
        self._roles: dict[str, Role] = {}
        self._public: dict[str, frozenset[str]] = {}
        self.layout = Layout(snapshot, facts)
        self.resolver = PythonResolver(snapshot, facts, self.layout, lambda path: self.role(path) in ("script", "test"))

    def links(self, path: str) -> Links:
        if path not in self._links:
            self._links[path] = self.resolver.links(path, lambda: self._loadable_by_any_name(path))
        return self._links[path]

    def name_uses(self, path: str) -> Sequence[NameUse]:
        from ndx.languages.python.name_uses import name_uses  # a scan from the cache parses nothing

        return name_uses(self._snapshot.read(path))

    def named_by(self, path: str, string: str) -> Sequence[tuple[str, Sequence[str]]]:
        if string.endswith(".py"):
            files = self._by_file_name.get(name_of(string), ()) if string.lstrip("./") != "__init__.py" else ()
            return [(file, ()) for file in files if f"/{file}".endswith(f"/{string.lstrip('./')}")]
        names = string.replace(":", ".").strip(".").split(".")
        for length in range(len(names), 0, -1) if names[0] in self._first_names else ():
            if modules := self._by_dotted_name.get(".".join(names[:length])):
                return [(file, names[length:]) for file in modules]
        return ()

    @cached_property
    def _first_names(self) -> set[str]:
        return {name.partition(".")[0] for name in self._by_dotted_name}

    @cached_property
    def _by_file_name(self) -> Mapping[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self._facts:
            found.setdefault(name_of(path), []).append(path)
        return found

    @cached_property
    def _by_dotted_name(self) -> Mapping[str, list[str]]:
        """By its whole name, and by each tail of two parts or more, which code may put a package in front of."""
        found: dict[str, list[str]] = {}
        for path in self._facts:
            parts = location_of(path).split("/")
            for name in {self.layout.name(path), *(".".join(parts[start:]) for start in range(len(parts) - 1))}:
                found.setdefault(name, []).append(path)
        return found

    def swept(self, path: str) -> Sequence[str]:
        reached = self.links(path).reached
        return self.resolver.links(path, list).reached if reached and self.may_load(path) else reached

    def may_load(self, path: str) -> Sequence[str]:
        is_open = any(each.computed and not each.specifier for each in self._facts[path].imports)
        return self._loadable_by_any_name(path) if is_open else ()

    def _loadable_by_any_name(self, path: str) -> list[str]:
        """A library loads its users' modules that way, or its own neighbours; an application may load anything."""
        if self.role(path) in ("test", "vendored") or roles.TOOL_FILES.search(path):
            return []
        home = folder_of(path) if self.is_library(path) else self.workspace(path)
        if (prefix := home and f"{home}/") not in self._below:
            self._below[prefix] = [other for other in self._facts if other.startswith(prefix)]
        return self._below[prefix]

    def role(self, path: str) -> Role:
        if path not in self._roles:
            self._roles[path] = self._role(path)
        return self._roles[path]

    def _role(self, path: str) -> Role:
        if roles.VENDORED.search(path):
            return "vendored"
        if self._facts[path].generated or roles.GENERATED.search(path):
            return "generated"
        if self._is_test(path):
            return "test"
        return "script" if self._is_script(path) else "source"

    def _is_test(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        if name == "conftest.py" or not roles.TEST_FOLDERS.isdisjoint(folder.split("/")):
            return True
        if any(fnmatchcase(name, pattern) for pattern in self.layout.manifest(self.workspace(path)).test_files):
            return True
        if not self._other_test_folders.isdisjoint(upwards(folder)):
            return True
        if name not in ("tests.py", "test.py") and not roles.TEST_FILE.search(path):
            return False
        facts = self._facts[path]
        named = name != "tests.py" and any(each.name.lower().startswith("test") for each in facts.definitions)
        return named or any(binding.specifier.startswith(roles.TEST_FRAMEWORKS) for binding in facts.imports)

    @cached_property
    def _other_test_folders(self) -> set[str]:
        holding = {folder_of(path) for path in self._facts if "test" in path and roles.TEST_FILE.search(path)}
        above = {folder for start in holding for folder in upwards(start)}
        return {folder for folder in above if folder.rpartition("/")[2] in roles.MAYBE_TEST_FOLDERS}

    def _is_script(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        if name == "__main__.py":
            return True
        top = folder[len(self.workspace(path)) :].lstrip("/").partition("/")[0]
        if top in roles.SCRIPT_FOLDERS and not self.layout.is_package(join(self.workspace(path), top)):
            return top.startswith(("example", "sample", "doc")) or not self._is_named_in_imports(path)
        if self.layout.package_root(folder) is not None or self._is_named_in_imports(path):
            return False
        facts = self._facts[path]
        return facts.runs_as_program or bool(facts.statement_line or roles.TOOL_FILES.search(path))

    @cached_property
    def _imported_words(self) -> set[str]:
        """The last part of each specifier, alone and with each name that is taken from it."""
        bindings = {(each.specifier, each.name) for facts in self._facts.values() for each in facts.imports}
        lasts = ((specifier.rpartition(".")[2], name) for specifier, name in bindings)
        return {word for last, name in lasts for word in (last, f"{last}/{name}")}

    def _is_named_in_imports(self, path: str) -> bool:
        """`from setuptools import setup` does not name `setup.py`."""
        folder, _, name = location_of(path).rpartition("/")
        return not self._imported_words.isdisjoint((name, f"/{name}", f"{name_of(folder)}/{name}"))

    def workspace(self, path: str) -> str:
        return self.layout.workspace(folder_of(path))

    def path_in_workspace(self, path: str) -> str:
        return path[len(self.workspace(path)) :].lstrip("/")

    def packaging(self, path: str) -> Packaging:
        manifest = self.layout.manifest(self.workspace(path))
        return Packaging(manifest.library, manifest.has_command, manifest.description)

    def dependencies(self, path: str) -> Set[str]:
        return self._dependencies

    @cached_property
    def _dependencies(self) -> Set[str]:
        """A framework that loads the project's files by itself need never be imported."""
        return self.layout.imported_heads | declared_names(self._snapshot)

    def is_library(self, path: str) -> bool:
        if self._config.kind:
            return self._config.kind == "library"
        return self.layout.manifest(self.workspace(path)).library

    def entry_points(self) -> Mapping[str, str]:
        found = dict(self._declared_entry_points())
        for path in self._facts:
            if self.role(path) != "test" and path not in found and (reason := self._why_program(path)):
                found[path] = reason
        return found

    def _declared_entry_points(self) -> Iterator[tuple[str, str]]:
        for workspace in self.layout.workspaces:
            for module in self.layout.manifest(workspace).entry_modules:
                for path in filter(None, map(self.layout.file, self.layout.locate(workspace, module))):
                    yield path, "named in the package's metadata"

    def _why_program(self, path: str) -> str:
        facts = self._facts[path]
        if roles.TOOL_FILES.search(path) and self.role(path) == "script":
            return ""
        if facts.runs_as_program:
            return "runs as a program"
        if roles.PROGRAM_FILES.search(path):
            return "started by its name"
        if self._is_named_in_imports(path) or self.is_index_file(path):
            return ""
        if roles.LOOSE_PROGRAM_FILES.search(path):
            return "started by its name"
        return "does its work on load" if facts.statement_line and self.role(path) == "script" else ""

    def is_public(self, path: str) -> bool:
        if not self.is_library(path) or self.role(path) in ("test", "script"):
            return False
        return not any(part.startswith("_") for part in self.layout.name(path).split("."))

    def public_names(self, path: str) -> frozenset[str]:
        return self.offered_names(path) if self.is_public(path) else frozenset()

    def offered_names(self, path: str) -> frozenset[str]:
        """What a module means others to import, whether or not it is part of a library."""
        if path not in self._public:
            self._public[path] = frozenset()  # star imports may loop
            facts = self._facts[path]
            names = {each.name for each in facts.definitions}
            names.update(binding.local for binding in facts.imports if binding.reexported and binding.kind == "eager")
            for edge in self.links(path).edges:
                if edge.kind == "eager" and edge.name == EVERYTHING:
                    names.update(
                        self._facts[edge.target].listed or self._starred(edge.target, self.is_index_file(path))
                    )
                elif edge.kind == "eager" and self.is_index_file(path) and edge.via.local != edge.via.specifier:
                    names.add(edge.via.local)
            self._public[path] = frozenset(name for name in names if name[0] != "_") | frozenset(facts.listed)
        return self._public[path]

    def _starred(self, path: str, by_init: bool) -> frozenset[str]:
        """A package that takes all of a module's names also passes on what that module has from the project."""
        taken = (edge.via.local for edge in self.links(path).edges if by_init and edge.kind == "eager" and edge.name)
        return self.offered_names(path).union(filter(None, taken))

    def is_index_file(self, path: str) -> bool:
        return path.rpartition("/")[2] in ("__init__.py", "__init__.pyi")

    def spellings(self, path: str) -> tuple[str, ...]:
        names = self.layout.names(path)
        return tuple(filter(None, dict.fromkeys([self.layout.name(path), *names])))

    def is_builtin(self, name: str) -> bool:
        return name in builtin_names.BUILTINS

    def companions(self, path: str) -> tuple[str, ...]:
        return (f"{path}i",) if f"{path}i" in self._facts else ()

    def loads_first(self, path: str) -> tuple[str, ...]:
        depth = self.layout.name(path).count(".")
        folders = list(upwards(folder_of(location_of(path))))[:depth]
        return tuple(join(folder, "__init__.py") for folder in reversed(folders) if self.layout.is_package(folder))

    def submodule(self, path: str, name: str) -> str | None:
        return self.layout.file(join(folder_of(path), name)) if self.is_index_file(path) else None

    def copies_on_import(self, binding: Import) -> bool:
        return bool(binding.name)

    def is_standard(self, specifier: str) -> bool:
        return specifier.partition(".")[0] in sys.stdlib_module_names
