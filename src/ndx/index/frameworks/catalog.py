"""The frameworks that a project uses. To add one, put a file beside this one, and a fixture in `tests/index/`."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Literal

from msgspec import Struct, toml

from ndx.index.globs import fits
from ndx.languages.codebase import Codebase
from ndx.languages.interface import Survey


class Framework(Struct, frozen=True, rename="kebab", forbid_unknown_fields=True):
    """File patterns start at the workspace's folder, and one with a `!` in front takes files out."""

    language: Literal["python", "javascript"]
    enabled_by: tuple[str, ...]  # any of these packages, declared or imported; always on if there are none
    entries: tuple[str, ...] = ()  # the files from which it starts the program
    loaded: tuple[str, ...] = ()  # files that it loads, but that show nothing about what starts the program
    auto_imported: tuple[str, ...] = ()  # files whose exports other files use without an import
    members: tuple[str, ...] = ()  # patterns of the members that it calls or reads
    bases: tuple[str, ...] = ()  # patterns of its classes that use no member of a subclass but those
    reads_importer: bool = False  # it reads the top-level names of the module that imports it


@cache
def catalog() -> Mapping[str, Framework]:
    found = (each for each in files(__package__).iterdir() if each.name.endswith(".toml"))
    ordered = sorted(found, key=lambda each: each.name)
    return {each.name.removesuffix(".toml"): toml.decode(each.read_bytes(), type=Framework) for each in ordered}


class Frameworks:
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._enabled: dict[tuple[Survey, str], dict[str, Framework]] = {}

    def of(self, path: str) -> Mapping[str, Framework]:
        """Those of the file's workspace, by name."""
        survey = self._code.survey(path)
        if (key := (survey, survey.workspace(path))) not in self._enabled:
            languages, used = self._code.language(path).endings.values(), survey.dependencies(path)
            self._enabled[key] = {
                name: each
                for name, each in catalog().items()
                if each.language in languages and (not each.enabled_by or not used.isdisjoint(each.enabled_by))
            }
        return self._enabled[key]

    def finder(self, path: str, part: Literal["entries", "loaded", "auto_imported"]) -> str:
        """The framework that has the file among these of its patterns; empty if none has."""
        inside = self._code.survey(path).path_in_workspace(path)
        return next((name for name, each in self.of(path).items() if fits(inside, *getattr(each, part))), "")

    def uses_member(self, path: str, name: str) -> bool:
        return any(fits(name, *each.members) for each in self.of(path).values())

    def knows_base(self, path: str, base: str) -> bool:
        return any(fits(base.rpartition(".")[2], *each.bases) for each in self.of(path).values())

    def reads_names_of(self, path: str) -> bool:
        readers = {name for each in self.of(path).values() if each.reads_importer for name in each.enabled_by}
        imports = self._code.facts[path].imports if readers else ()
        return any(each.specifier.partition(".")[0] in readers for each in imports)
