"""Files that are loaded without a plain import: by a computed specifier, a glob, or a path in a string."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property

from ndx.languages.javascript.endings import ending
from ndx.languages.javascript.project import roles
from ndx.languages.javascript.project.files import Files, is_under, join
from ndx.languages.javascript.project.packages import Package, Packages
from ndx.languages.javascript.project.resolver import JavaScriptResolver, is_relative
from ndx.languages.javascript.project.tsconfig import glob
from ndx.model.facts import Facts, Role
from ndx.model.paths import folder_of

_CODE_GLOB = re.compile(r"\*.*[.{,][cm]?[jt]sx?\b")
# A glob of every file of a type is a linter's or a watcher's, not a loader's.
_EVERY_FILE = re.compile(r"(^|^\W*(src|lib|app)?/|\*\*/)\*\.(\w+|\{[\w,]+\})$")


class ComputedImports:
    def __init__(
        self,
        files: Files,
        facts: Mapping[str, Facts],
        packages: Packages,
        resolver: JavaScriptResolver,
        role: Callable[[str], Role],
    ) -> None:
        self._files = files
        self._facts = facts
        self._packages = packages
        self._resolver = resolver
        self._role = role

    def of(self, path: str) -> Iterator[str]:
        yield from self.named(path).values()
        yield from self.swept(path)

    def named(self, path: str) -> dict[str, str]:
        """The strings that name a source file, such as a worker's or a mock's, without being imported."""
        facts = self._facts[path]
        imported = {binding.specifier for binding in facts.imports}
        candidates = (each for each in facts.strings if ("/" in each or "." in each) and each not in imported)
        return {string: target for string in candidates if (target := self.file_named(path, string))}

    def file_named(self, path: str, string: str) -> str | None:
        if "*" in string or not string.strip("./") or ("/" not in string and not ending(string)):
            return None
        if _first_part(string.rstrip("/")) not in self._known_names and self._role(path) != "test":
            return None  # most strings with a slash are no paths, and resolving one tries dozens of files
        package = self._packages.owner(path)
        places = (self._files.join(folder, string.lstrip("/")) for folder in (folder_of(path), package.folder))
        found = next(filter(None, map(self._resolver.module, places)), ())
        if not found and (is_relative(string) or self._role(path) == "test"):
            found = self._resolver.resolve(path, string).files
        elif not found and ending(string):
            found = self._resolver.source_of(package, string)
        return found[0] if found and found[0] in self._facts else None

    def swept(self, path: str) -> Iterator[str]:
        """The files that it may load without naming each."""
        facts = self._facts[path]
        for binding in facts.imports:
            if binding.computed and binding.specifier:
                fitting = self._starting_with(self._resolver.places(path, binding.specifier))
                yield from (other for other in fitting if binding.suffix in other)
        package = self._packages.owner(path)
        is_tool = roles.TOOL_FILES.search(self._packages.inside(path)) is not None
        yield from self._globbed(path, package, is_tool)
        if is_tool or self._role(path) not in ("source", "script"):
            return
        # A script that finds a folder, but imports nothing by a computed name, is there to write into it.
        may_load = self._role(path) == "source" or _has_opaque_import(facts)
        if may_load and (facts.locates_itself or package in self._with_opaque_imports):
            folders = list(self._folders_named(path, package))
            if _has_opaque_import(facts) and (not folders or "./" in facts.strings):
                folders.append(folder_of(path))
            yield from self._starting_with([f"{folder}/".lstrip("/") for folder in folders])

    def _globbed(self, path: str, package: Package, is_tool: bool) -> Iterator[str]:
        for string in self._facts[path].strings:
            if "*" in string and _CODE_GLOB.search(string) and not (is_tool and _EVERY_FILE.search(string)):
                # Patterns name the compiled files as often as the sources.
                loose = re.sub(r"\.?(\{[^/]*\}|\.[cm]?[jt]sx?)$", ".*", string.lstrip("/"))
                places = [join(folder_of(path), loose), join(package.folder, loose)]
                places += self._resolver.source_places(package, places[1]) if not is_relative(string) else []
                patterns = [glob(place) for place in places]
                yield from (other for other in self._facts if any(each.match(other) for each in patterns))

    def _folders_named(self, path: str, package: Package) -> Iterator[str]:
        facts = self._facts[path]
        imported = {binding.specifier for binding in facts.imports}
        homes = (folder_of(path), folder_of(folder_of(path))) if ".." in facts.strings else (folder_of(path),)
        for string in facts.strings:
            for home in (*homes, package.folder) if string not in imported else ():
                folder = join(home, string.lstrip("/"))
                # A folder above the file is where it looks for data, or a root that it builds paths from.
                if folder in self._files.folders and not is_under(path, folder):
                    yield folder

    def _starting_with(self, prefixes: list[str]) -> Iterator[str]:
        wanted = tuple(prefixes)
        return (other for other in self._facts if other.startswith(wanted)) if wanted else iter(())

    @cached_property
    def _known_names(self) -> set[str]:
        return {_first_part(part) for path in self._facts for part in path.split("/")}

    @cached_property
    def _with_opaque_imports(self) -> set[Package]:
        """Packages that load files by names that are worked out elsewhere."""
        loaders = (path for path, facts in self._facts.items() if _has_opaque_import(facts))
        return {self._packages.owner(path) for path in loaders if self._role(path) == "source"}


def _first_part(path: str) -> str:
    return path.rpartition("/")[2].partition(".")[0]


def _has_opaque_import(facts: Facts) -> bool:
    return any(binding.computed and not binding.specifier for binding in facts.imports)
