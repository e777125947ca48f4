"""Imports to files, as Python would resolve them."""

from collections.abc import Callable, Mapping
from functools import cached_property

from ndx.languages.interface import Edge, Links
from ndx.languages.python.imports import OWN_NAME
from ndx.languages.python.layout import Layout, join, location_of
from ndx.model.facts import EVERYTHING, Facts, Import
from ndx.model.paths import folder_of
from ndx.model.snapshot import Snapshot

_COMPILED = (".pyx", ".c", ".cpp", ".rs")


class PythonResolver:
    def __init__(
        self, snapshot: Snapshot, facts: Mapping[str, Facts], layout: Layout, is_program: Callable[[str], bool]
    ) -> None:
        self._snapshot = snapshot
        self._facts = facts
        self._layout = layout
        self._is_program = is_program
        self._attributes: dict[str, set[str]] = {}

    def links(self, path: str, anything: Callable[[], list[str]]) -> Links:
        """`anything` gives what an import with no fixed prefix may load."""
        edges, unresolved, reached = [], [], []
        program, is_stub = self._is_program(path), path.endswith(".pyi")
        specifier, module = None, None
        for binding in self._facts[path].imports:
            if binding.computed:
                reached += self._with_prefix(path, binding.specifier) if binding.specifier else anything()
                continue
            if binding.specifier != specifier:  # the names of one statement follow each other
                locations = self.locate(path, specifier := binding.specifier, program)
                module = next(filter(None, map(self._layout.file, locations)), None)
            if not locations:
                reached += self._loose_modules.get(binding.specifier, ())
            elif found := self._target(path, binding.name, locations, module):
                if found[0] != path:
                    kind = "type" if is_stub else binding.kind
                    edges.append(Edge(path, found[0], kind, found[1], binding))
                    if binding.name == EVERYTHING:
                        edges += (
                            Edge(path, each, kind, "", binding) for each in self._listed(found[0]) if each != path
                        )
            elif self._looks_local(binding, locations):
                unresolved.append(binding)
        return Links(tuple(edges), tuple(unresolved), tuple(dict.fromkeys(reached)))

    def locate(self, path: str, specifier: str, program: bool = False) -> list[str]:
        if specifier.startswith(OWN_NAME):
            rest = specifier.removeprefix(OWN_NAME)
            return _relative(location_of(path), rest or ".")
        folder = folder_of(path)
        return _relative(folder, specifier) if specifier[:1] == "." else self._layout.locate(folder, specifier, program)

    def _target(self, path: str, name: str, locations: list[str], module: str | None) -> tuple[str, str] | None:
        if name and name != EVERYTHING and (module is None or module.endswith(("__init__.py", "__init__.pyi"))):
            submodule = next(filter(None, (self._layout.file(join(each, name)) for each in locations)), None)
            if submodule and (module is None or module == path or name not in self._own_attributes(module)):
                return submodule, ""
        return (module, name) if module else None

    def _listed(self, init: str) -> list[str]:
        """The submodules in a package's `__all__`, which a star import loads if the package has not."""
        facts = self._facts[init]
        bound = {each.name for each in facts.definitions} | {each.local for each in facts.imports}
        names = (name for name in facts.listed if name not in bound) if init.endswith("__init__.py") else ()
        return [file for name in names if (file := self._layout.file(join(folder_of(init), name)))]

    def _own_attributes(self, init: str) -> set[str]:
        """What a package binds to something other than its submodule of that name."""
        if init not in self._attributes:
            facts, package = self._facts[init], folder_of(init)
            names = {definition.name for definition in facts.definitions}
            for binding in facts.imports:
                if binding.kind == "eager" and binding.local and "." not in binding.local:
                    places = (join(place, binding.name) for place in self.locate(init, binding.specifier))
                    if join(package, binding.local) not in places:
                        names.add(binding.local)
            self._attributes[init] = names
        return self._attributes[init]

    def _looks_local(self, binding: Import, locations: list[str]) -> bool:
        wanted = [join(each, binding.name) if each in self._layout.folders else each for each in locations]
        if any(each in self._layout.folders or each + end in self._snapshot for each in wanted for end in _COMPILED):
            return False
        # A bare folder that shares its name with an installed package is no evidence.
        top = locations[0].rsplit("/", binding.specifier.count("."))[0]
        return binding.specifier.startswith(".") or self._layout.file(top) is not None

    def _with_prefix(self, path: str, prefix: str) -> list[str]:
        package, dot, start = prefix.rpartition(".")
        if not dot:
            return [other for other in self._facts if other.rpartition("/")[2].startswith(start)]
        specifier = package if package.strip(".") else f"{package}."
        starts = tuple(f"{place}/{start}".lstrip("/") for place in self.locate(path, specifier, self._is_program(path)))
        return [other for other in self._facts if other.startswith(starts)]

    @cached_property
    def _loose_modules(self) -> Mapping[str, list[str]]:
        """Modules outside any package, by name: a change to `sys.path` makes them importable from anywhere."""
        found: dict[str, list[str]] = {}
        for path in self._facts:
            if not self._layout.is_package(folder_of(path)):
                found.setdefault(location_of(path).rpartition("/")[2], []).append(path)
        return found


def _relative(folder: str, specifier: str) -> list[str]:
    name = specifier.lstrip(".")
    for _ in range(len(specifier) - len(name) - 1):
        if not folder:
            return []
        folder = folder_of(folder)
    return [join(folder, name.replace(".", "/"))]
