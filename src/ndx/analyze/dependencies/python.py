"""The dependencies and dependency groups of each `pyproject.toml`. Extras are an offer to users, and are left alone."""

import re
import sys
import tomllib
from collections.abc import Container, Iterator
from functools import cached_property

from ndx.analyze.dependencies.mentions import Mentions
from ndx.analyze.dependencies.unused import (
    HAS_COMMAND,
    LOADED_BY_NAME,
    NEEDED_TOO,
    NOT_INSTALLED,
    UnusedPackage,
    with_requirements,
)
from ndx.languages.codebase import Codebase
from ndx.languages.python.requirements import normalized, requirement_lists, requirement_name
from ndx.model.packages import Metadata
from ndx.model.paths import folder_of

# Python or its installers use these without an import of ours.
_IMPLIED = frozenset({"python", "tzdata", "setuptools", "pip", "wheel"})
_STUBS = re.compile(r"types-(.*)|(.*)-stubs")


def unused_in_pyproject(code: Codebase, manifests: list[str], dead: Container[str]) -> Iterator[UnusedPackage]:
    for manifest in manifests:
        try:
            settings = tomllib.loads(code.snapshot.text(manifest))
        except (ValueError, RecursionError):
            continue
        yield from _Pyproject(code, manifest, settings).unused(dead)


class _Pyproject:
    def __init__(self, code: Codebase, path: str, settings: dict[str, object]) -> None:
        self._code, self._path, self._folder = code, path, folder_of(path)
        self._environment = code.snapshot.environment(self._folder)
        self._sources = [each for each in code.paths if self._has(each) and each.endswith((".py", ".pyi"))]
        self._written: dict[str, str] = {}
        self._at_run_time: set[str] = set()
        for listed, is_for_development in list(requirement_lists(settings)):
            written = {normalized(requirement_name(each)): each for each in listed if isinstance(each, str)}
            self._written |= written
            self._at_run_time.update(() if is_for_development else written)
            listed.clear()
        project = settings.pop("project", None)
        points = (
            [value for key, value in project.items() if "scripts" in key or "entry" in key]
            if isinstance(project, dict)
            else []
        )
        self._mentions = Mentions(code, self._serves, repr([settings, points]))

    def unused(self, dead: Container[str]) -> Iterator[UnusedPackage]:
        if not self._sources:
            return
        spare = {name: self._importers(name) for name in self._written.keys() - _IMPLIED - {""}}
        spare = {name: paths for name, paths in spare.items() if all(path in dead for path in paths)}
        idle = {name for name, paths in spare.items() if not self._is_named(name, paths) and not self._is_tool(name)}
        while needed := {name for name in idle if self._is_needed(name, idle)}:
            idle -= needed
        for name in sorted(idle):
            written, is_for_development = requirement_name(self._written[name]), name not in self._at_run_time
            yield UnusedPackage(self._path, written, is_for_development, self._doubt(name, idle), spare[name])

    def _has(self, path: str) -> bool:
        return not self._folder or path.startswith(f"{self._folder}/")

    def _serves(self, path: str) -> bool:
        return self._has(path) or path not in self._code.facts

    def _metadata(self, name: str) -> Metadata | None:
        return self._environment.packages.get(name) if self._environment else None

    def _modules(self, name: str) -> frozenset[str]:
        """For a package that is not installed, whatever is imported by a name like its own."""
        if metadata := self._metadata(name):
            return metadata.modules
        words = {word.removeprefix("py").rstrip("0123456789") for word in name.split("-")} - {"", "thon"}
        alike = (each for each in self._imported if any(_are_alike(each.lower(), word) for word in words))
        return frozenset({name.replace("-", "_"), name.partition("-")[2].replace("-", "_"), *alike} - {""})

    @cached_property
    def _imported(self) -> dict[str, set[str]]:
        """The files that import each top-level name from outside the standard library."""
        found: dict[str, set[str]] = {}
        for path in self._sources:
            for head in {binding.specifier.partition(".")[0] for binding in self._code.facts[path].imports}:
                found.setdefault(head, set()).add(path)
        return {head: paths for head, paths in found.items() if head}

    def _importers(self, name: str) -> tuple[str, ...]:
        return tuple(sorted({path for module in self._modules(name) for path in self._imported.get(module, ())}))

    def _is_named(self, name: str, dead_importers: tuple[str, ...]) -> bool:
        mentions, commands = self._mentions, (self._metadata(name) or Metadata()).commands
        words = {name, requirement_name(self._written[name]), *self._modules(name), *commands}
        return any(mentions.in_configs(each) or mentions.in_code(each, dead_importers) for each in words)

    def _is_tool(self, name: str) -> bool:
        """A plug-in, or something that a developer runs by hand."""
        metadata = self._metadata(name)
        if name not in self._at_run_time and (metadata is None or metadata.commands):
            return True
        return metadata is not None and metadata.is_plug_in

    def _is_needed(self, name: str, idle: set[str]) -> bool:
        """For its types, for what it installs, or by a package in use that does not install it."""
        if stubs := _STUBS.fullmatch(name):
            return (stubs[1] or stubs[2]) not in idle
        used = self._installed_with(self._written.keys() - idle)
        if name in used or self._environment is None:
            return False
        brought = self._installed_with({name}) - used
        modules = {module for each in brought for module in (self._metadata(each) or Metadata()).modules}
        is_used = any(self._importers(each) or self._is_tool_of_ours(each) for each in brought - {name})
        return is_used or bool(self._environment.importer(modules & self._modules(name), used))

    def _is_tool_of_ours(self, name: str) -> bool:
        metadata = self._metadata(name) or Metadata()
        return any(map(self._mentions.in_configs, metadata.commands))

    def _installed_with(self, names: set[str]) -> set[str]:
        """`uvicorn[standard]` may bring any of its extras."""
        with_extras = (self._metadata(name) for name in names if "[" in self._written[name])
        extras = {extra for each in with_extras if each for extra in each.peers - self._written.keys()}
        return with_requirements(names | extras, self._metadata)

    def _doubt(self, name: str, idle: set[str]) -> str:
        used, metadata = sorted(self._at_run_time - idle - _IMPLIED), self._metadata(name)
        # One with a marker may be for another system.
        unknown = [each for each in used if not self._metadata(each) and ";" not in self._written[each]]
        if unknown or metadata is None:
            return NOT_INSTALLED.format(unknown[0] if metadata else name)
        if metadata.commands:
            return HAS_COMMAND.format(min(metadata.commands))
        if not metadata.modules or "[" in self._written[name]:
            return "it may be there for what it installs"
        if host := next((each for each in used if name in self._installed_with({each})), ""):
            return NEEDED_TOO.format(host)
        facts = self._code.facts
        loaders = (
            path for path in self._sources if any(each.computed and not each.specifier for each in facts[path].imports)
        )
        return next((LOADED_BY_NAME.format(path) for path in loaders if self._code.role(path) != "test"), "")


def _are_alike(module: str, word: str) -> bool:
    """`yaml` for `pyyaml`, `PIL` for `pillow`, `sklearn` for `scikit-learn`, `bs4` for `beautifulsoup4`."""
    if module in sys.stdlib_module_names:
        return False
    is_abbreviated = module[-1].isdigit() and module[0] == word[0]
    return is_abbreviated or (min(len(module), len(word)) > 2 and (module in word or word in module))
