"""What starts a package, and what it publishes."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property

from ndx.languages.javascript.endings import JAVASCRIPT, ending, stem
from ndx.languages.javascript.project import roles
from ndx.languages.javascript.project.files import Files, is_under, join, strings
from ndx.languages.javascript.project.packages import Package, targets_in
from ndx.languages.javascript.project.resolver import JavaScriptResolver
from ndx.languages.javascript.project.tsconfig import glob
from ndx.model.facts import Facts, Role
from ndx.model.paths import folder_of, name_of

_WORD = re.compile(r"[\w@./-]+")
_RUNNERS = frozenset(
    {"node", "tsx", "ts-node", "ts-node-dev", "nodemon", "bun", "babel-node", "-r", "--require", "--import"}
)
_SCRIPT_TAG = re.compile(
    r"""<script\b[^>]*?\bsrc\s*=\s*["']?([^"'\s>?]+)|\b(?:from|import)\s*\(?["'](\.{0,2}/[^"']+)"""
)


class Entries:
    """Of one package."""

    def __init__(
        self,
        package: Package,
        sources: Mapping[str, Facts],
        files: Files,
        resolver: JavaScriptResolver,
        role: Callable[[str], Role],
    ) -> None:
        self._package = package
        self._sources = sources
        self._files = files
        self._resolver = resolver
        self._role = role

    def all(self) -> dict[str, str]:
        """Each with its reason. None at all unless one of them is plausibly how the package starts."""
        starts = dict(self._by_default()) | dict(self._launched())
        starts |= dict.fromkeys([*self._in_manifest(self._package.bins), *self.published], "named in `package.json`")
        found = dict(self._programs()) | starts
        has_main = any(path in self._sources and self._role(path) != "test" for path in starts)
        return {path: reason for path, reason in found.items() if has_main and path in self._sources}

    @cached_property
    def published(self) -> frozenset[str]:
        """The files that `package.json` offers for import."""
        found = {path for targets in self._offered for path in self._in_manifest(targets)}
        return frozenset(found | set(self._resolver.main_of(self._package)))

    def is_importable(self, path: str) -> bool:
        """By the package's users."""
        if path in self.published:
            return True
        if self._role(path) in ("test", "script"):
            return False
        return self._has_unknown_entry or (self._ships_its_source and self.is_packed(path))

    @cached_property
    def _offered(self) -> list[list[str]]:
        """For each way to import the package, the paths that it may lead to."""
        exports = self._package.exports or {}
        return [self._package.mains, *(list(targets_in(each)) for each in exports.values())]

    @cached_property
    def _has_unknown_entry(self) -> bool:
        """A bundle whose source we cannot tell. It could export anything."""
        main = [*self._package.mains, *targets_in((self._package.exports or {}).get("."))]
        known_main = not any(map(ending, main)) or any(map(self._is_source, self._resolver.main_of(self._package)))
        others = (targets for targets in self._offered[1:] if any(map(ending, targets)) and targets[0] not in main)
        return not known_main or not all(any(map(self._is_source, self._in_manifest(each))) for each in others)

    def _is_source(self, path: str) -> bool:
        return path not in self._sources or self._role(path) != "generated"

    @cached_property
    def _ships_its_source(self) -> bool:
        main = (strings(self._package.manifest.get("main")) or ["index.js"])[0]
        found = self._resolver.module(self._files.join(self._package.folder, main), typed=False)
        return (
            self._package.exports is None
            and bool(found)
            and found[0].endswith(JAVASCRIPT)
            and self._is_source(found[0])
        )

    def is_packed(self, path: str) -> bool:
        listed = [each for each in strings(self._package.manifest.get("files")) if not each.startswith("!")]
        names = [self._inside(path), *(self._inside(path).replace("src/", f"{each}/", 1) for each in ("lib", "dist"))]
        return (
            not listed
            or path in self.published
            or any(glob(join("", each.strip("/")) or "**").match(name) for each in listed for name in names)
        )

    def _in_manifest(self, targets: Sequence[str]) -> Iterator[str]:
        for target in targets:
            path = self._files.join(self._package.folder, f"{target}*" if target.endswith("/") else target)
            places = [stem(path), *self._resolver.source_places(self._package, path)]
            if "*" in path:
                patterns = [glob(place.replace("*", "**")) for place in places]
                yield from (each for each in self._sources if any(pattern.match(stem(each)) for pattern in patterns))
            else:
                # Build output that is checked in has a source too.
                yield from self._resolver.source_of(self._package, target)
                yield from next(filter(None, map(self._resolver.module, places[1:])), ())

    def _by_default(self) -> Iterator[tuple[str, str]]:
        if self._package.manifest and not self._package.mains and self._package.exports is None:
            for name in roles.DEFAULT_MAINS:
                yield from (
                    (path, "started by its name") for path in self._resolver.module(join(self._package.folder, name))
                )

    def _launched(self) -> Iterator[tuple[str, str]]:
        for name, command in self._package.scripts.items():
            found = (path for path in self._run_by(command) if path in self._sources and self._role(path) == "source")
            yield from ((path, f"run by the script `{name}`") for path in found)
        for file in self._files.listing(self._package.folder):
            if roles.LAUNCHERS.fullmatch(name_of(file)):
                yield from ((path, f"named in `{name_of(file)}`") for path in self._run_by(self._files.text(file)))
        for page in self._files.ending_in(".html"):
            if is_under(page, self._package.folder):
                yield from ((path, f"loaded by `{page}`") for path in self._loaded_by(page))

    def _programs(self) -> Iterator[tuple[str, str]]:
        for path, facts in self._sources.items():
            if facts.runs_as_program and self._role(path) != "test":
                yield path, "runs as a program"
        for name, command in self._package.scripts.items():
            found = (path for path in self._run_by(command) if path in self._sources and self._role(path) == "script")
            yield from ((path, f"run by the script `{name}`") for path in found)

    def _run_by(self, command: str) -> Iterator[str]:
        words = _WORD.findall(command)
        for before, word in zip(["", *words], words, strict=False):
            if ending(word) or before in _RUNNERS:
                yield from self._resolver.source_of(self._package, word.lstrip("/"))

    def _loaded_by(self, page: str) -> Iterator[str]:
        for match in _SCRIPT_TAG.finditer(self._files.text(page)):
            places = (
                join(folder, (match[1] or match[2]).lstrip("/")) for folder in (folder_of(page), self._package.folder)
            )
            found = next(filter(None, map(self._resolver.module, places)), ())
            yield from (path for path in found if path in self._sources and self._role(path) == "source")

    def _inside(self, path: str) -> str:
        return self._files.inside(self._package.folder, path)
