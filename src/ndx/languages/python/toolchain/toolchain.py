"""Python's answers to `ndx.languages.toolchain.Toolchain`."""

import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ndx.languages.codebase import Codebase
from ndx.languages.observation import Coverage, LoadTrace, Places, Watch
from ndx.languages.python.toolchain.coverage import coverage, watching
from ndx.languages.python.toolchain.detection import detect_checks
from ndx.languages.python.toolchain.formatters import formatters
from ndx.languages.python.toolchain.interpreter import Interpreter
from ndx.languages.python.toolchain.probes import PythonProbes
from ndx.languages.python.toolchain.reports import narrowed, recording, results
from ndx.languages.toolchain import TestResult
from ndx.model.shell import Command, Ran, Shell


class PythonToolchain:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell
        self._directory = shell.directory
        self._pytest_options = shell.env.get("PYTEST_ADDOPTS", "")
        self._search_path = shell.env.get("PYTHONPATH", "")
        self._python = Interpreter(shell)
        self._probes = PythonProbes(shell, self._python)

    def owns(self, path: str) -> bool:
        return path.endswith((".py", ".pyi"))

    def detect_checks(self, code: Codebase) -> list[str]:
        return detect_checks(code, self._python, self._directory)

    def recording(self, check: Command, reports: Path) -> Command:
        check = recording(check, reports, self._pytest_options)
        return replace(check, env={**self._checkout_first, **check.env})

    @cached_property
    def _checkout_first(self) -> dict[str, str]:
        """Where a src layout's packages are installed from elsewhere, the tests would never see a patch."""
        source = self._directory / "src"
        packages = sorted(file.parent.name for file in source.glob("*/__init__.py") if file.parent.name.isidentifier())
        installed = self._python.locate(packages).values() if packages else ()
        if all(place.resolve().is_relative_to(source.resolve()) for place in installed):
            return {}
        return {"PYTHONPATH": os.pathsep.join(filter(None, (str(source), self._search_path)))}

    def results(self, ran: Ran, reports: Path) -> list[TestResult]:
        return results(ran, reports)

    def watching(self, watch: Watch, check: Command, reports: Path) -> Command:
        return watching(watch, check, reports, Places(watch.code, self._shell), self._search_path)

    def coverage(self, code: Codebase, ran: Ran, reports: Path) -> Coverage:
        return coverage(code, reports, Places(code, self._shell))

    def narrowed(self, check: Command, tests: Sequence[str]) -> Command | None:
        return narrowed(check, tests, self._pytest_options)

    def compile(self, code: Codebase, paths: Sequence[str]) -> Mapping[str, str]:
        return self._probes.compile(paths)

    def load(
        self, code: Codebase, paths: Sequence[str], replayed: Collection[str] = (), deep: bool = True
    ) -> Mapping[str, LoadTrace]:
        return self._probes.load(code, paths, replayed, deep)

    def formatters(self, code: Codebase, path: str, has_new_imports: bool = True) -> list[Command]:
        return formatters(code.snapshot, self._python, path)
