"""How a file, and failing that its neighbours, write their imports."""

import posixpath
import re
import sys
from collections import Counter
from dataclasses import replace
from functools import cached_property

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.python.edits.import_lists import WantedImport
from ndx.languages.python.edits.linters import excuse, linters_named
from ndx.languages.python.layout import join, location_of, upwards
from ndx.languages.python.survey import PythonSurvey
from ndx.model.facts import Import
from ndx.model.patch import Symbol
from ndx.model.paths import folder_of

_CONFIGS = ("pyproject.toml", "ruff.toml", ".ruff.toml", "setup.cfg", ".flake8", "tox.ini", "mypy.ini", ".mypy.ini")
_WIDTH = re.compile(r"(?m)^(?:max[-_])?line[-_]length\s*=\s*(\d+)")


class PythonStyle:
    def __init__(self, code: Codebase, path: str, like: str) -> None:
        """`like` is an existing file: `path` itself, or the one that a new file takes after."""
        self._code, self._path, self._like = code, path, like
        survey = code.survey(like)
        assert isinstance(survey, PythonSurvey)
        self._survey = survey

    def section(self, specifier: str) -> int:
        """isort's order: future, standard library, third party, own, relative."""
        if specifier.startswith("."):
            return 4
        if specifier.partition(".")[0] in sys.stdlib_module_names:
            return int(specifier != "__future__")
        return 3 if self._survey.resolver.locate(self._like, specifier, program=True) else 2

    def identity(self, specifier: str) -> str:
        """Equal for the relative and the absolute spelling of one module."""
        return next(iter(self._survey.resolver.locate(self._path, specifier)), specifier)

    def import_of(self, symbol: Symbol, local: str, relative: bool | None = None) -> WantedImport:
        """The import that binds `local` to a definition or a module."""
        specifier, name = self.specifier(symbol.path, relative), symbol.name
        if not name:
            stem = specifier.lstrip(".")
            if not stem:
                return self.import_of(symbol, local, relative=False)
            package, _, name = stem.rpartition(".")
            specifier = specifier[: -len(stem)] + package
        if not specifier:
            return WantedImport(name, "", "" if local == name else local)
        return WantedImport(specifier, name, "" if local == name else local)

    def passing_on(self, wanted: WantedImport, is_used: bool) -> WantedImport:
        """As `x as x`, which tells linters and type checkers that other files take the name from here."""
        wanted = replace(wanted, alias=wanted.local)
        in_init = self._survey.is_index_file(self._path)
        return replace(wanted, comment=excuse(self._linters, self._settings, wanted, is_used, in_init))

    def specifier(self, target: str, relative: bool | None = None) -> str:
        layout = self._survey.layout
        name, own = layout.name(target), layout.name(self._path)
        in_package = "." in own or self._survey.is_index_file(self._path)
        shares_top = in_package and name.partition(".")[0] == own.partition(".")[0]
        if shares_top and (self._prefers_relative if relative is None else relative):
            steps = posixpath.relpath(location_of(target) or ".", folder_of(self._path) or ".").split("/")
            return "." * (1 + steps.count("..")) + ".".join(step for step in steps if step not in (".", ".."))
        program = self._code.role(self._like) in ("script", "test")
        for candidate in (name, *layout.names(target)):
            valid = all(part.isidentifier() for part in candidate.split("."))
            if valid and location_of(target) in self._survey.resolver.locate(self._like, candidate, program):
                return candidate
        raise CannotEditError(f"`{self._path}` has no way to import `{target}`")

    @cached_property
    def _samples(self) -> list[str]:
        """The file, then its neighbours."""
        folder = folder_of(self._like)
        return [self._like, *(path for path in self._code.paths if folder_of(path) == folder and path.endswith(".py"))]

    @cached_property
    def _prefers_relative(self) -> bool:
        for path in self._samples:
            if votes := Counter(edge.via.specifier.startswith(".") for edge in self._code.imports(path)):
                return votes[True] >= votes[False]
        return False

    def _top_imports(self, path: str) -> list[Import]:
        return [binding for binding in self._code.facts[path].imports if binding.kind == "eager" and binding.local]

    @cached_property
    def one_name_a_line(self) -> bool:
        for path in self._samples:
            plain = [each for each in self._top_imports(path) if each.name and each.name == each.local]
            plain = [each for each in plain if not each.reexported]
            if len({each.line for each in plain}) < len(plain):
                return False
            if len({each.specifier for each in plain}) < len(plain):
                return True
        return False

    @cached_property
    def mixes_forms(self) -> bool:
        """Whether `import a` and `from b import c` are sorted together, by module."""
        for path in self._samples:
            standard = [each for each in self._top_imports(path) if self.section(each.specifier) == 1]
            forms, modules = [bool(each.name) for each in standard], [each.specifier for each in standard]
            if (forms == sorted(forms)) != (modules == sorted(modules)):
                return modules == sorted(modules)
        return False

    @cached_property
    def typing_alias(self) -> str:
        """`t`, where the files around write `import typing as t`; empty where they import names from it."""
        bindings = (each for path in self._samples for each in self._top_imports(path) if each.specifier == "typing")
        return next(("" if each.name else each.local for each in bindings), "")

    @cached_property
    def _settings(self) -> str:
        """The tools' config files, the nearest first."""
        paths = (join(folder, name) for folder in upwards(folder_of(self._like)) for name in _CONFIGS)
        return "\n".join(f"{path}\n{self._code.snapshot.text(path)}" for path in paths if path in self._code.snapshot)

    @cached_property
    def _linters(self) -> set[str]:
        return linters_named(self._code.snapshot, self._settings)

    @cached_property
    def width(self) -> int:
        found = _WIDTH.search(self._settings)
        return int(found[1]) if found else 88

    @property
    def checks_types(self) -> bool:
        return "mypy" in self._settings or "pyright" in self._settings
