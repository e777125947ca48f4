"""The `dependencies` and `devDependencies` of each `package.json`."""

import json
import re
from collections import defaultdict
from collections.abc import Container, Iterator, Mapping
from functools import cache, cached_property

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
from ndx.languages.javascript.builtins import NODE_MODULES
from ndx.languages.javascript.endings import CODE, COMPONENTS, TYPESCRIPT
from ndx.languages.javascript.project.files import Files, Json, is_under, join, table
from ndx.languages.javascript.project.packages import Package, Packages, split_specifier
from ndx.model.packages import Metadata
from ndx.model.paths import folder_of

_JSX = (".jsx", ".tsx")
# A compiler needs these for files with such endings, or writes the imports itself.
_IMPLIED = {
    **dict.fromkeys(("typescript", "tslib", "@types/node"), (*TYPESCRIPT, "sconfig.json")),
    **dict.fromkeys(("react", "preact", "solid-js"), _JSX),
    **dict.fromkeys(("sass", "sass-embedded", "node-sass"), (".scss", ".sass")),
    **dict.fromkeys(("@babel/runtime", "@babel/runtime-corejs3", "@swc/helpers", "core-js"), CODE),
    "stylus": (".styl",),
    "regenerator-runtime": CODE,
}
_PLUG_IN = re.compile(
    r"(?:^|[/-])(?:plugin|preset|config|loader|reporter|formatter|transform|environment|resolver|parser|coverage|theme)"
    r"(?:$|-(.*))"
)
_PACKAGE_NAME = re.compile(r"(?:@\w[\w.-]*/)?\w[\w.-]*")


def unused_in_package_json(code: Codebase, manifests: list[str], dead: Container[str]) -> Iterator[UnusedPackage]:
    files = Files(code.snapshot)
    packages = Packages(files)
    importers = defaultdict(set)
    for path in (path for path in code.paths if path.endswith((*CODE, *COMPONENTS))):
        for specifier in {binding.specifier for binding in code.facts[path].imports}:
            importers[split_specifier(specifier.rpartition("!")[2].partition("?")[0])[0]].add(path)
    for manifest in manifests:
        yield from _PackageJson(code, files, packages, manifest, importers).unused(dead)


class _PackageJson:
    def __init__(
        self, code: Codebase, files: Files, packages: Packages, path: str, importers: Mapping[str, set[str]]
    ) -> None:
        self._code, self._files, self._packages, self._path = code, files, packages, path
        self._package = package = Package(folder_of(path), files.json(path))
        self._all_importers = importers
        self._own_files = list(filter(self._has, code.snapshot.ordered))
        self._sources = [each for each in self._own_files if each.endswith((*CODE, *COMPONENTS))]
        self._metadata = cache(self._read_metadata)
        around = [each for each in packages.above(package.folder) if each.folder != package.folder]
        around += dict.fromkeys([package, *map(packages.owner, self._sources)])
        self._mentions = Mentions(code, self._serves, json.dumps([_settings(each.manifest) for each in around]))

    def unused(self, dead: Container[str]) -> Iterator[UnusedPackage]:
        if all(self._code.role(path) in ("generated", "vendored") for path in self._sources):
            return  # it only gathers packages, or its source is elsewhere
        own = self._package.manifest
        listed = table(own.get("dependencies")) | table(own.get("devDependencies"))
        offered = table(own.get("peerDependencies")) | table(own.get("optionalDependencies"))
        spare = {name: self._importers(name) for name in listed if name not in offered}
        spare = {name: paths for name, paths in spare.items() if all(path in dead for path in paths)}
        idle = {name for name, paths in spare.items() if not self._is_named(name, paths)}
        while needed := {name for name in idle if self._is_needed(name, idle)}:
            idle -= needed
        for name in sorted(idle):
            is_for_development = name not in table(own.get("dependencies"))
            yield UnusedPackage(self._path, name, is_for_development, self._doubt(name, idle), spare[name])

    def _has(self, path: str) -> bool:
        return is_under(path, self._package.folder)

    def _serves(self, path: str) -> bool:
        """The configs and workflows of a package above may run this one's tools."""
        return self._has(path) or is_under(self._path, self._packages.owner(path).folder)

    def _importers(self, name: str) -> tuple[str, ...]:
        """Packages are hoisted, so a neighbour that does not ask for one may still get ours."""
        paths = sorted(self._all_importers.get(name, ()))
        return tuple(path for path in paths if self._has(path) or not self._is_declared(name, path))

    def _is_declared(self, name: str, importer: str) -> bool:
        return any(name in each.dependencies or name == each.name for each in self._packages.above(folder_of(importer)))

    def _is_named(self, name: str, dead_importers: tuple[str, ...]) -> bool:
        mentions, metadata = self._mentions, self._metadata(name)
        endings = _IMPLIED.get(name, (f".{name}",))
        if any(path.endswith(endings) for path in self._own_files):
            return True
        scope, _, bare = name.removeprefix("@").rpartition("/")
        if scope == "types":
            return mentions.in_configs(name) or mentions.in_configs(bare, of_tool="sconfig") or mentions.in_code(name)
        guessed = {bare.removesuffix("-cli")} if not scope else {scope, scope.removesuffix("s")} & self._commands_run
        commands = metadata.commands if metadata else guessed | ({bare} & self._commands_run)
        if any(mentions.in_configs(each) or mentions.in_code(each, dead_importers) for each in {name, *commands}):
            return True
        tool, short = self._as_plug_in(name)
        return any(map(mentions.has_config, {name, *commands})) or bool(tool and mentions.in_configs(short, tool))

    @cached_property
    def _commands_run(self) -> set[str]:
        return set(re.findall(r"[\w-]+", " ".join(self._package.scripts.values())))

    def _as_plug_in(self, name: str) -> tuple[str, str]:
        """The tool that it may be for, and what that tool's config would call it: `eslint` and `react`."""
        scope, _, bare = name.removeprefix("@").rpartition("/")
        tool, _, rest = bare.partition("-")
        if match := _PLUG_IN.search(bare):
            return (tool, scope or match[1] or bare) if match.start() else (scope or tool, match[1] or bare)
        host = self._metadata(tool) if rest and tool in self._package.dependencies else None
        return (tool, rest.removesuffix("-launcher")) if host and host.commands else ("", "")

    def _is_needed(self, name: str, idle: set[str]) -> bool:
        """By a package that is in use, which takes it from the project; or for the types of one."""
        used = with_requirements(self._package.dependencies.keys() - idle, self._metadata)
        if name.startswith("@types/"):
            typed = name.removeprefix("@types/")
            typed = f"@{typed.replace('__', '/')}" if "__" in typed else typed
            if typed not in idle and (typed in used or self._importers(typed) or self._mentions.in_code(typed)):
                return True
        return any(name in metadata.peers for each in used if (metadata := self._metadata(each)))

    def _doubt(self, name: str, idle: set[str]) -> str:
        used = sorted(self._package.dependencies.keys() - idle)
        metadata = self._metadata(name)
        unknown = [each for each in (name, *used) if not self._metadata(each) and each in self._listed]
        if unknown or metadata is None:
            return NOT_INSTALLED.format([*unknown, name][0])
        if metadata.commands:
            return HAS_COMMAND.format(min(metadata.commands))
        if metadata.is_plug_in or self._packages.named(name, self._path):
            return "installing or building it may be what it is there for"
        if tool := self._as_plug_in(name)[0]:
            return f"`{tool}` may load it by itself"
        if name.startswith("@types/") and name.removeprefix("@types/") not in idle:
            return "it may declare global types"
        if host := next((each for each in used if name in (self._metadata(each) or Metadata()).requires), ""):
            return NEEDED_TOO.format(host)
        if metadata.requires and (missing := sorted(self._undeclared - with_requirements(used, self._metadata))):
            return f"`{missing[0]}` is imported but not listed, and may be installed through it"
        loaders = (path for path in self._sources if self._loads_any(path))
        return next(map(LOADED_BY_NAME.format, loaders), "")

    @cached_property
    def _listed(self) -> set[str]:
        """Those that an install brings."""
        own = self._package.manifest
        return {*table(own.get("dependencies")), *table(own.get("devDependencies"))}

    def _loads_any(self, path: str) -> bool:
        computed = (each.specifier for each in self._code.facts[path].imports if each.computed)
        return self._code.role(path) in ("source", "script") and any(each[:1] not in (".", "/") for each in computed)

    @cached_property
    def _undeclared(self) -> set[str]:
        names = (name for name in self._all_importers if _PACKAGE_NAME.fullmatch(name) and name not in NODE_MODULES)
        missing = (name for name in names if any(not self._is_declared(name, path) for path in self._importers(name)))
        return {name for name in missing if self._metadata(name)}

    def _read_metadata(self, name: str) -> Metadata | None:
        """From the installed package, or else from npm's lock file, which repeats it."""
        for folder in self._files.upwards(self._package.folder) if _PACKAGE_NAME.fullmatch(name) else ():
            place = join(folder, "node_modules", name)
            if manifest := self._files.json(f"{place}/package.json") or table(self._locked.get(place)):
                return _metadata(name, manifest)
        return None

    @cached_property
    def _locked(self) -> Json:
        locks = ((each, join(each, "package-lock.json")) for each in self._files.upwards(self._package.folder))
        folder, lock = next((each for each in locks if each[1] in self._files), ("", ""))
        entries = table(self._files.json(lock).get("packages")) if lock else {}
        return {join(folder, place): entry for place, entry in entries.items()}


def _settings(manifest: Json) -> Json:
    """Without what only lists packages or describes this one."""
    prose = ("name", "description", "keywords", "homepage", "repository", "bugs", "author", "contributors")
    lists = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
    return {key: value for key, value in manifest.items() if key not in (*prose, *lists)}


def _metadata(name: str, manifest: Json) -> Metadata:
    commands, scripts = manifest.get("bin"), table(manifest.get("scripts"))
    return Metadata(
        commands=frozenset([name.rpartition("/")[2]] if isinstance(commands, str) else table(commands)),
        requires=frozenset(table(manifest.get("dependencies"))),
        peers=frozenset(table(manifest.get("peerDependencies")) | table(manifest.get("peerDependenciesMeta"))),
        is_plug_in=bool(manifest.get("hasInstallScript") or {"preinstall", "install", "postinstall"} & scripts.keys()),
    )
