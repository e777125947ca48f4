"""The project's own Python, which need not be the one that runs ndx."""

from collections.abc import Iterable
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ndx.languages.codebase import Codebase
from ndx.model.shell import Command, Shell

_TOOLS = ("pytest", "ruff", "flake8", "mypy", "pyright", "black", "isort")

# The project's folder is left off the path, since a file there could pass for a tool.
_LOCATE = """
import sys
sys.path[:] = filter(None, sys.path)
from importlib.util import find_spec
for name in sys.argv[1:]:
    spec = find_spec(name)
    if spec:
        print(name, spec.origin or list(spec.submodule_search_locations)[0])
"""


class ImportableModule(NamedTuple):
    root: str  # the folder that has to be on `sys.path`
    name: str


def module_of(code: Codebase, path: str) -> ImportableModule:
    """A file that has no dotted name is taken for a script, which runs from its own folder."""
    parts = PurePosixPath(path).with_suffix("").parts
    parts = parts[:-1] if parts[-1] == "__init__" else parts
    for name in code.survey(path).spellings(path):
        words = tuple(name.split("."))
        if words == parts[-len(words) :]:
            return ImportableModule("/".join(parts[: -len(words)]) or ".", name)
        if words == (code.snapshot.name, *parts):
            return ImportableModule("..", name)
    return (
        ImportableModule("/".join(parts[:-1]) or ".", parts[-1])
        if parts
        else ImportableModule("..", code.snapshot.name)
    )


class Interpreter:
    def __init__(self, shell: Shell) -> None:
        self._shell = shell

    @cached_property
    def name(self) -> str:
        return "python" if self._shell.find("python") else "python3"

    def script(self, source: str, *arguments: str, seconds: float = 120) -> Command:
        return Command((self.name, "-c", source, *arguments), seconds=seconds)

    def locate(self, modules: Iterable[str]) -> dict[str, Path]:
        """Where each of these top-level modules is installed."""
        lines = self._shell.run(self.script(_LOCATE, *modules)).stdout.decode(errors="replace").splitlines()
        return {name: Path(place) for name, _, place in (line.partition(" ") for line in lines)}

    @cached_property
    def _tools(self) -> dict[str, Path]:
        return self.locate(_TOOLS)

    def tool(self, name: str) -> tuple[str, ...]:
        """The words that start it; none if it is not installed."""
        if name in self._tools:
            return (self.name, "-m", name)
        # These must see the project's dependencies, so a copy from another environment is of no use.
        return (name,) if name not in ("pytest", "mypy") and self._shell.find(name) else ()
