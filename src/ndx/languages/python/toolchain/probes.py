"""Compiles and loads files with the project's own interpreter."""

import json
import re
import shutil
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from pathlib import Path

from ndx.languages.codebase import Codebase
from ndx.languages.observation import LOAD_SECONDS, LoadTrace, Places, records
from ndx.languages.python.toolchain.coverage import WATCHER, Call, executed
from ndx.languages.python.toolchain.interpreter import ImportableModule, Interpreter, module_of
from ndx.languages.python.toolchain.settings import settings_of
from ndx.model.shell import Command, Shell

_COMPILE = """
import sys
for number, path in enumerate(sys.argv[1:]):
    try:
        compile(open(path, "rb").read(), path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        print(number, ascii(str(error))[1:-1])
"""
_LOAD = "import sys; sys.path.insert(0, sys.argv.pop(1)); from ndx_watcher.probe import main; main()"
# Sets iterate alike in every run, and a warning would print its line number.
_STEADY = {"PYTHONHASHSEED": "0", "PYTHONWARNINGS": "ignore", "PYTHONUNBUFFERED": "1"}

_DJANGO_SETTINGS = re.compile(r"""DJANGO_SETTINGS_MODULE["']?\s*[,=]\s*["']?([\w.]+)""")

_Start = tuple[ImportableModule, str]  # with its path, if only its imports are replayed


class _PythonTrace(LoadTrace, frozen=True):
    ran: tuple[Call, ...] = ()


class PythonProbes:
    def __init__(self, shell: Shell, python: Interpreter) -> None:
        self._shell = shell
        self._python = python
        self._env: dict[str, str] = {}

    def compile(self, paths: Sequence[str]) -> dict[str, str]:
        lines = self._shell.run(self._python.script(_COMPILE, *paths)).stdout.decode(errors="replace").splitlines()
        verdicts = (line.partition(" ") for line in lines)
        return {paths[int(number)]: error for number, _, error in verdicts if number.isdigit()}

    def load(self, code: Codebase, paths: Sequence[str], replayed: Collection[str], deep: bool) -> dict[str, LoadTrace]:
        self._env = self._env or self._environment(code)
        modules = {path: module_of(code, path) for path in paths if path.endswith(".py")}
        starts = {
            path: (module, path if path in replayed or not _is_importable(path, module) else "")
            for path, module in modules.items()
        }
        # A package runs before its modules. For those that it loads itself, one process says all there is to say.
        tops = {path: _top(module) for path, (module, replay) in starts.items() if not replay}
        shared = [top for top in dict.fromkeys(tops.values()) if list(tops.values()).count(top) > 1]
        traces = dict(self._traces(code, shared, deep))
        starts |= {path: top for path, top in tops.items() if top in traces and path in traces[top].importers}
        traces.update(
            self._traces(code, [start for start in dict.fromkeys(starts.values()) if start not in traces], deep)
        )
        return {path: traces[start] for path, start in starts.items()}

    def _environment(self, code: Codebase) -> dict[str, str]:
        """With Django set up as `manage.py` would, where there is one."""
        if "manage.py" not in code.snapshot:
            return _STEADY
        found = _DJANGO_SETTINGS.search(code.snapshot.text("manage.py") + settings_of(code.snapshot, "pytest"))
        settings = self._shell.env.get("DJANGO_SETTINGS_MODULE", found[1] if found else "")
        env = {**_STEADY, "DJANGO_SETTINGS_MODULE": settings, "NDX_DJANGO": "1"}
        trial = Command((self._python.name, "-c", "import django; django.setup()"), env, seconds=LOAD_SECONDS)
        return env if settings and self._shell.run(trial).ok else _STEADY

    @cached_property
    def _home(self) -> Path:
        """A copy, since the project's commands may run as a user who cannot read our installation."""
        home = self._shell.scratch / "python"
        shutil.copytree(WATCHER, home / "ndx_watcher", dirs_exist_ok=True)
        (home / "bytecode").mkdir(exist_ok=True)
        return home

    def _traces(self, code: Codebase, starts: Sequence[_Start], deep: bool) -> Iterator[tuple[_Start, LoadTrace]]:
        if not starts:
            return
        with self._shell.temporary_folder() as folder:
            plan = folder / "plan.json"
            imports = (each for path, facts in code.facts.items() if path.endswith(".py") for each in facts.imports)
            plan.write_text(json.dumps({"deep": deep, "imported": sorted({each.specifier for each in imports})}))
            outputs = [folder / str(number) for number in range(len(starts))]
            runs = self._shell.run_all([self._probe(plan, *each) for each in zip(outputs, starts, strict=True)])
            for start, output, ran in zip(starts, outputs, runs, strict=True):
                raw = next(records(output, _PythonTrace), None) if ran.ok and output.exists() else None
                places = Places(code, self._shell)
                seen = raw and places.trace(raw, ran, executed(code, places, raw.ran))
                yield start, seen or LoadTrace(places.load_error(ran))

    def _probe(self, plan: Path, output: Path, start: _Start) -> Command:
        files = (self._home, plan, output, self._shell.directory, self._home / "bytecode")
        return Command(
            (self._python.name, "-c", _LOAD, *map(str, files), *start[0], start[1]), self._env, seconds=LOAD_SECONDS
        )


def _top(module: ImportableModule) -> _Start:
    return ImportableModule(module.root, module.name.partition(".")[0]), ""


def _is_importable(path: str, module: ImportableModule) -> bool:
    return not path.endswith("__main__.py") and module.name.replace(".", "_").isidentifier()
