"""`tsconfig.json` and `jsconfig.json`: which one governs a file, and what it says after `extends`."""

import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from ndx.languages.javascript.project.files import Files, Json, is_under, join, strings, table
from ndx.languages.javascript.project.packages import Packages, match_pattern, split_specifier
from ndx.model.paths import folder_of, name_of

_NAMES = ("tsconfig.json", "jsconfig.json")
_FOLDER_OPTIONS = ("baseUrl", "outDir", "rootDir", "declarationDir", "rootDirs")
_FILE_LISTS = ("files", "include", "exclude")
_OWN_FOLDER = "${configDir}"
_MOST_EXTENDS = 30
# What matters to us of well-known bases, for when they are not installed.
_KNOWN_BASES: dict[str, Json] = {
    ".nuxt/": {"verbatimModuleSyntax": True},
    ".svelte-kit/": {"verbatimModuleSyntax": True},
    "@tsconfig/svelte": {"verbatimModuleSyntax": True},
    "@vue/tsconfig": {"verbatimModuleSyntax": True},
    "astro/tsconfigs": {"verbatimModuleSyntax": True},
    "@tsconfig/": {},
}


@dataclass(frozen=True, eq=False)
class TsConfig:
    """Its folders and patterns are paths of the snapshot, whichever file of the chain they were written in."""

    path: str = ""
    options: Json = field(default_factory=dict)
    lists: dict[str, list[str]] = field(default_factory=dict)
    paths_folder: str = ""
    complete: bool = True  # false if a file that it extends could not be read

    def folder(self, option: str) -> str | None:
        return next(iter(self.options.get(option, ())), None)

    def aliased(self, specifier: str) -> list[str]:
        """Where `paths` sends a specifier, in the order to try."""
        base = self.folder("baseUrl")
        targets = match_pattern(table(self.options.get("paths")), specifier)
        return [_locate(self.paths_folder if base is None else base, each, folder_of(self.path)) for each in targets]

    def includes(self, path: str) -> bool:
        listed = self.lists.get("files")
        if path in (listed or ()):
            return True
        included = self.lists.get("include", [folder_of(self.path)] if listed is None else [])
        return _matches(included, path) and not _matches(self.lists.get("exclude", []), path)

    @cached_property
    def keeps_unused_imports(self) -> bool:
        old = self.options.get("preserveValueImports") or self.options.get("importsNotUsedAsValues") in (
            "preserve",
            "error",
        )
        return bool(self.options.get("verbatimModuleSyntax") or old)

    @property
    def emits_metadata(self) -> bool:
        return bool(self.options.get("emitDecoratorMetadata"))

    @property
    def compiles_files_alone(self) -> bool:
        return bool(self.options.get("isolatedModules") or self.options.get("verbatimModuleSyntax"))

    @property
    def jsx_factories(self) -> set[str]:
        named = (self.options.get(key) for key in ("jsxFactory", "jsxFragmentFactory", "reactNamespace"))
        return {name.partition(".")[0] for value in named for name in strings(value)}


def _locate(folder: str, written: str, own_folder: str) -> str:
    written = written.replace("\\", "/")
    return (
        join(own_folder, "." + written[len(_OWN_FOLDER) :])
        if written.startswith(_OWN_FOLDER)
        else join(folder, written)
    )


def _matches(patterns: list[str], path: str) -> bool:
    return any(
        glob(each).match(path) if "*" in each or "?" in each else each == path or is_under(path, each)
        for each in patterns
    )


@lru_cache(maxsize=1024)
def glob(pattern: str) -> re.Pattern[str]:
    """Matches the paths that the pattern names, and whatever is in the folders that it names."""
    from wcmatch import glob as wildcards  # slow to import

    if pattern.count("*") > 8 or pattern.count(",") > 12 or re.search(r"\{[^}]*\.\.", pattern):
        pattern = re.sub(r"[^/]*[*{].*", "**", pattern)  # no real one is like this, and matching could take for ever
    pattern = pattern.replace("[", r"\[")  # `[id]` is a folder's name
    flags = wildcards.GLOBSTAR | wildcards.BRACE | wildcards.DOTGLOB | wildcards.FORCEUNIX
    return re.compile("|".join(wildcards.translate([pattern, f"{pattern}/**"], flags=flags, limit=0)[0]))


class TsConfigs:
    def __init__(self, files: Files, packages: Packages) -> None:
        self._files = files
        self._packages = packages
        self._read: dict[str, TsConfig] = {}
        self._candidates: dict[str, list[TsConfig]] = {}

    def governing(self, path: str) -> TsConfig:
        """The nearest that includes the file, itself or by a reference; failing that, the nearest."""
        candidates = self._candidates_for(folder_of(path))
        if len(candidates) < 2:
            return candidates[0] if candidates else _NONE
        aliasing = (each for each in candidates if each.lists.get("files") != [] or "paths" in each.options)
        return next((each for each in candidates if each.includes(path)), None) or next(aliasing, candidates[0])

    def in_folder(self, folder: str) -> list[TsConfig]:
        """All that a build might use, such as `tsconfig.build.json`."""
        names = (path for path in self._files.listing(folder) if re.fullmatch(r"[jt]sconfig.*\.json", name_of(path)))
        return [self.read(path) for path in sorted(names, key=len)]

    def _candidates_for(self, folder: str) -> list[TsConfig]:
        if folder not in self._candidates:
            above = list(self._files.upwards(folder))
            found = [path for each in above for name in _NAMES if (path := join(each, name)) in self._files]
            shared = [path for each in above if (path := join(each, "tsconfig.base.json")) in self._files]
            paths = dict.fromkeys(each for path in found or shared for each in (path, *self.references(path)))
            self._candidates[folder] = [self.read(path) for path in paths]
        return self._candidates[folder]

    def references(self, path: str) -> list[str]:
        listed = self._files.json(path).get("references")
        written = [
            each for entry in (listed if isinstance(listed, list) else []) for each in strings(table(entry).get("path"))
        ]
        places = (self._files.join(folder_of(path), each) for each in written)
        return [each for place in places for each in (place, join(place, _NAMES[0])) if each in self._files]

    def read(self, path: str) -> TsConfig:
        if path not in self._read:
            self._read[path] = self._merge(path)
        return self._read[path]

    def _merge(self, path: str) -> TsConfig:
        home = folder_of(path)
        options: Json = {}
        lists: dict[str, list[str]] = {}
        paths_folder, complete = home, True
        for file, content in self._chain(path, []):
            if content is None:
                known = next((values for name, values in _KNOWN_BASES.items() if name in file), None)
                options, complete = options | (known or {}), complete and known is not None
                continue
            own = table(content.get("compilerOptions"))
            located = {
                key: [self._files.join("", _locate(folder_of(file), each, home)) for each in strings(holder[key])]
                for holder, keys in ((own, _FOLDER_OPTIONS), (content, _FILE_LISTS))
                for key in keys
                if key in holder
            }
            options |= own | {key: located[key] for key in _FOLDER_OPTIONS if key in located}
            lists |= {key: located[key] for key in _FILE_LISTS if key in located}
            paths_folder = folder_of(file) if "paths" in own else paths_folder
        return TsConfig(path, options, lists, paths_folder, complete)

    def _chain(self, path: str, seen: list[str]) -> list[tuple[str, Json | None]]:
        """The base first. A base that cannot be found is there by its name, without content."""
        if path in seen or len(seen) > _MOST_EXTENDS:
            return []
        seen.append(path)
        content = self._files.json(path)
        chain: list[tuple[str, Json | None]] = []
        for name in strings(content.get("extends")):
            base = next(filter(self._files.text, self._places(name, path)), None)
            chain += self._chain(base, seen) if base else [(name, None)]
        return [*chain, (path, content)]

    def _places(self, name: str, path: str) -> list[str]:
        if name.startswith("."):
            place = self._files.join(folder_of(path), name)
            return [place, f"{place}.json"]
        package, inside = split_specifier(name)
        local = self._packages.named(package, path)
        installed = [join(folder, "node_modules", package) for folder in self._files.upwards(folder_of(path))]
        places = []
        for folder in [local.folder] if local else installed:
            manifest = self._files.json(join(folder, "package.json"))
            declared = match_pattern(table(manifest.get("exports")), f"./{inside}".rstrip("/"))
            guessed = [inside, f"{inside}.json"] if inside else strings(manifest.get("tsconfig"))
            places += [join(folder, each) for each in (*declared, *guessed, join(inside, _NAMES[0]))]
        return [place for place in places if place.endswith(".json")]


_NONE = TsConfig()
