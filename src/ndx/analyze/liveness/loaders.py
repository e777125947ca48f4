"""The imports that we could not follow, and the files that each of them could mean."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property

from ndx.analyze.liveness.reach import Reach
from ndx.model.facts import Import
from ndx.model.paths import folder_of, is_under, name_of, stem

# Any call of a loader but one that is a statement by itself, which only shows whether the module is there.
_KEEPS_RESULT = re.compile(
    r"(?m)^(?!\s*(importlib\.)?(import_module|__import__)\([^()]*\)\s*$|\s*(from|import) )"
    r".*(import_|_module|run_path|Loader|exec\()"
)


class Loaders:
    def __init__(self, reach: Reach) -> None:
        self._reach, self._code = reach, reach.code
        self._open_by: dict[str, list[str]] = defaultdict(list)
        self._seen: set[str] = set()
        self._by_specifier: dict[str, list[str]] = {}
        self.open_to: dict[str, str] = {}  # files that an import of any name could load, each with the importer

    def follow(self) -> None:
        """Those of the files that have come alive since the last call."""
        for path in sorted(self._reach.files - self._seen):
            self._seen.add(path)
            for other in self._code.survey(path).may_load(path):
                self.open_to.setdefault(other, path)
                self._open_by[other].append(path)
            resolved = self._reach.index.names.of(path).edges
            for binding in self._code.facts[path].imports:
                if binding not in resolved and not binding.computed:
                    self._follow_unresolved(path, binding)

    def reader_of(self, path: str, name: str) -> str:
        """A file that could load this module by a computed name, and then get at this one of its names."""
        heard, loaders = self._reach.heard, self._open_by.get(path, ())
        if self._code.facts[path].exports is not None or name in heard.attributes:
            return next(iter(loaders), "")
        return next((each for each in loaders if not name.startswith("_") and self._opens_modules(each)), "")

    def _opens_modules(self, loader: str) -> bool:
        """Whether what it loads may come to code that reads names by computed key, or to another package."""
        code, near = self._code, [loader]
        if not _KEEPS_RESULT.search(code.snapshot.text(loader)):
            return False
        for path in near:
            near += {edge.source for edge in code.importers(path)}.difference(near)
        near += [
            edge.target
            for path in (loader, *(each.source for each in code.importers(loader)))
            for edge in code.imports(path)
        ]
        outside = (each for each in code.facts[loader].imports if each.specifier and not code.edge(loader, each))
        is_foreign = any(not code.survey(loader).is_standard(each.specifier) and not each.computed for each in outside)
        return is_foreign or not self._reach.heard.computed_on_any.isdisjoint(near)

    def _follow_unresolved(self, path: str, binding: Import) -> None:
        """It protects the files that it could mean, and no others."""
        code, survey = self._code, self._code.survey(path)
        if survey.is_standard(binding.specifier) or code.edge(path, binding):
            return
        is_python, is_missing = code.facts[path].exports is None, binding in code.links(path).unresolved
        if is_python and self._is_of_itself(path, binding):
            self._reach.escape(path)
        if not is_python and _package_of(binding.specifier) in survey.dependencies(path):
            return
        if is_missing or binding.specifier == "__main__":
            self._reach.heard.imported.add(binding.name)
        others = self._modules_named(binding.specifier) if is_python else self._files_named(path, binding, is_missing)
        for other in others:
            if code.language(other) is code.language(path) and other != path:
                doubt = f"`{path}` imports `{binding.specifier}`, which could mean its file"
                self._reach.maybe_escaped.setdefault(other, doubt)
                if not is_python:
                    self._reach.offer(other)

    def _modules_named(self, specifier: str) -> list[str]:
        """Python's, from any folder that could be on the path."""
        if specifier not in self._by_specifier:
            endings = tuple(f"/{specifier.replace('.', '/')}{end}" for end in (".py", "/__init__.py"))
            namesakes = () if specifier.startswith(".") else self._by_name.get(specifier.rpartition(".")[2], ())
            self._by_specifier[specifier] = [other for other in namesakes if f"/{other}".endswith(endings)]
        return self._by_specifier[specifier]

    def _files_named(self, path: str, binding: Import, is_missing: bool) -> list[str]:
        """A relative specifier can only mean a file of that folder, such as a variant that the build picks."""
        home = posixpath.normpath(posixpath.join(folder_of(path), folder_of(binding.specifier))).removeprefix(".")
        names = (stem(binding.specifier).lstrip("#@~"), binding.name if is_missing else "")
        namesakes = (other for name in names for other in self._by_name.get(name, ()))
        return [other for other in namesakes if not binding.specifier.startswith(".") or is_under(other, home)]

    def _is_of_itself(self, path: str, binding: Import) -> bool:
        """Such an import makes no edge."""
        survey, asked = self._code.survey(path), (binding.specifier, f"{binding.specifier}.{binding.name}")
        if not binding.specifier.startswith("."):
            return any(each in survey.spellings(path)[:1] for each in asked)
        return not survey.is_index_file(path) and any(each.rpartition(".")[2] == stem(path) for each in asked)

    @cached_property
    def _by_name(self) -> Mapping[str, list[str]]:
        found = defaultdict(list)
        for path in self._code.paths:
            if name := module_name(self._code.survey(path).is_index_file(path), path):
                found[name].append(path)
        return found


def module_name(is_index_file: bool, path: str) -> str:
    return name_of(folder_of(path)) if is_index_file else stem(path)


def _package_of(specifier: str) -> str:
    return "/".join(specifier.split("/")[: 2 if specifier.startswith("@") else 1])
