"""Which functions a check executes, in all the Python processes that it starts."""

import os
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

from msgspec import Struct

from ndx.languages.codebase import Codebase
from ndx.languages.observation import Coverage, Places, Stretch, Watch, records, with_owners
from ndx.model.patch import Symbol
from ndx.model.shell import Command

WATCHER = Path(__file__).with_name("watcher")
# Runs at the start of every Python process, however old, and first hands over to any `sitecustomize` that it hides.
# Code without a file is left out of the project's own coverage report.
_SITECUSTOMIZE = """
import os, sys
home = os.path.dirname(__file__)
sys.path[:] = [folder for folder in sys.path if folder != home]
ours = sys.modules.pop("sitecustomize")
try:
    import sitecustomize
except ImportError:
    sys.modules["sitecustomize"] = ours
try:
    for name, source in {sources!a}:
        module = sys.modules["ndx_watcher." + name] = type(sys)("ndx_watcher." + name)
        module.__package__ = "ndx_watcher"
        exec(compile(source, "<ndx>", "exec"), vars(module))
    module.Runners({folders!a}, {enough!a}, os.path.dirname(home)).install()
except Exception:
    pass  # the check must run as it always does; what is not seen counts as not run
"""
_SETS_PATH = re.compile(r"""(?<![\w{$'"])PYTHONPATH=(?=\S)""")

Call = tuple[str, int, str]  # file, first line, name


class _Unit(Struct):
    unit: str
    test: str
    failed: bool
    ran: list[Call]


def watching(watch: Watch, check: Command, reports: Path, places: Places, inherited: str) -> Command:
    home = reports / "python"
    home.mkdir()
    sources = [(name, (WATCHER / f"{name}.py").read_text()) for name in ("calls", "runners")]
    enough = [(places.folders[0] + path, _unique_name(watch.code, path, name)) for path, name in watch.enough]
    (home / "sitecustomize.py").write_text(
        _SITECUSTOMIZE.format(sources=sources, folders=places.folders, enough=enough)
    )
    search_path = os.pathsep.join(filter(None, (str(home), check.env.get("PYTHONPATH", inherited))))
    # A command that sets the path itself would drop ours.
    line = _SETS_PATH.sub('PYTHONPATH="$NDX_WATCHER":', check.line) if isinstance(check.line, str) else check.line
    return replace(check, line=line, env={**check.env, "PYTHONPATH": search_path, "NDX_WATCHER": str(home)})


def _unique_name(code: Codebase, path: str, name: str) -> str:
    """The watcher knows a method without its class. Where that is ambiguous, a name that it will never see."""
    short = name.rpartition(".")[2]
    namesakes = sum(each.name.rpartition(".")[2] == short for each in code.facts[path].functions)
    return short if namesakes <= 1 else f".{name}"


def coverage(code: Codebase, reports: Path, places: Places) -> Coverage:
    units = [unit for file in reports.glob("python-*.calls") for unit in records(file, _Unit)]
    failed = {each.unit for each in units if each.failed}
    tests = {each.unit: places.path(os.path.realpath(each.test)) for each in units if each.test}
    symbols = cache(lambda call: executed(code, places, [call]))
    return places.coverage(
        [Stretch(tests.get(each.unit, ""), each.unit in failed, set().union(*map(symbols, each.ran))) for each in units]
    )


def executed(code: Codebase, places: Places, calls: Iterable[Call]) -> set[Symbol]:
    found = set()
    for file, line, name in calls:
        if path := places.path(file):
            found |= with_owners(path, [_full_name(code, path, line, name)] if name else [])
    return found


def _full_name(code: Codebase, path: str, line: int, name: str) -> str:
    """Empty for a function inside another. A decorated one starts at its decorator, so the next to end is the one."""
    facts = code.facts[path]
    following = min((each for each in facts.functions if each.end_line >= line), key=lambda f: f.line, default=None)
    if following and following.name.rpartition(".")[2] == name:
        return following.name
    # One that is defined under a condition, or a lambda with a name.
    around = (each for each in facts.definitions if each.line <= line <= each.end_line)
    return next((each.name for each in around if each.name == name or each.kind == "variable"), "")
