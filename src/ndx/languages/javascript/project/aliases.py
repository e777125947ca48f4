"""Aliases from outside `tsconfig.json`: Deno's import map, `_moduleAliases`, and the configs of bundlers."""

import re
from collections.abc import Iterator

from ndx.languages.javascript.project.files import Files, Json, join, strings, table
from ndx.languages.javascript.project.packages import match_pattern
from ndx.model.paths import folder_of, name_of

_CONFIG = re.compile(
    r"(.*\.(config|conf)(\.\w+)?|(webpack|rollup|esbuild)\..*|config-overrides)\.[cm]?[jt]s|\.babelrc.*"
)
_CONFIG_FOLDERS = ("", "config", "build", "webpack")


class Aliases:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._by_folder: dict[str, Json] = {}

    def places(self, importer: str, specifier: str) -> list[str]:
        """Where the nearest alias that fits sends a specifier."""
        tables = filter(None, map(self._declared_in, self._files.upwards(folder_of(importer))))
        return next(filter(None, (match_pattern(patterns, specifier) for patterns in tables)), [])

    def _declared_in(self, folder: str) -> Json:
        if folder not in self._by_folder:
            patterns: Json = {}
            for name, place in (*self._import_map(folder), *self._of_package(folder)):
                if not name.endswith("/"):
                    patterns.setdefault(name.removesuffix("$"), []).append(place)
                if not name.endswith("$"):  # webpack's mark for an exact match
                    patterns.setdefault(f"{name.rstrip('/')}/*", []).append(join(place, "*"))
            self._by_folder[folder] = patterns
        return self._by_folder[folder]

    def _import_map(self, folder: str) -> Iterator[tuple[str, str]]:
        for config in (path for name in ("deno.json", "deno.jsonc") if (path := join(folder, name)) in self._files):
            for path in (config, *(join(folder, each) for each in strings(self._files.json(config).get("importMap")))):
                for name, target in table(self._files.json(path).get("imports")).items():
                    if isinstance(target, str) and target.startswith("."):
                        yield name, self._files.join(folder_of(path), target)

    def _of_package(self, folder: str) -> Iterator[tuple[str, str]]:
        if (manifest := join(folder, "package.json")) not in self._files:
            return
        for name, targets in table(self._files.json(manifest).get("_moduleAliases")).items():
            yield from ((name, self._files.join(folder, target)) for target in strings(targets))
        for path in (path for each in _CONFIG_FOLDERS for path in self._files.listing(join(folder, each))):
            if _CONFIG.fullmatch(name_of(path)) and b"alias" in (source := self._files.snapshot.read(path)).lower():
                from ndx.languages.javascript.bundler_config import aliases_in  # a scan from the cache parses little

                for name, target in aliases_in(source):
                    places = (self._files.join(home, target) for home in (folder_of(path), folder))
                    yield from [(name, place) for place in places if self._exists(place)][:1]

    def _exists(self, place: str) -> bool:
        """An alias may as well name an installed package."""
        files = self._files
        return place in files.folders or any(
            f"{each}.".startswith(f"{place}.") for each in files.listing(folder_of(place))
        )
