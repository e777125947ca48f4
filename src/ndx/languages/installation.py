"""Whether the dependencies that a project declares are installed where its checks would run."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from ndx.languages.codebase import Codebase
from ndx.languages.javascript.project.files import Files, table
from ndx.languages.javascript.toolchain.tools import Tools
from ndx.languages.python.toolchain.interpreter import Interpreter
from ndx.languages.tasks.manifests import is_aside, python_folder, section, strings, toml_of, within
from ndx.model.shell import Shell
from ndx.model.snapshot import Snapshot

_PYTHON_INSTALLS = {
    "uv.lock": "uv sync",
    "poetry.lock": "poetry install",
    "pdm.lock": "pdm install",
    "Pipfile": "pipenv install --dev",
    "requirements.txt": "pip install -r requirements.txt",
}
_NODE_INSTALLS = {"pnpm-lock.yaml": "pnpm", "bun.lock": "bun", "bun.lockb": "bun", "yarn.lock": "yarn"}
# One with a marker may not be for this machine.
_UNCONDITIONAL = re.compile(r"([A-Za-z0-9][\w.-]*) *(?:[\[<>=!~(#][^;]*)?")
_ABSENT = """
import sys
from importlib.metadata import PackageNotFoundError, distribution
for name in sys.argv[1:]:
    try:
        distribution(name)
    except PackageNotFoundError:
        print(name)
"""


class Uninstalled(NamedTuple):
    names: list[str]
    command: str  # that would install them
    needs_activating: bool = False


def uninstalled(code: Codebase, shell: Shell) -> Iterator[Uninstalled]:
    if any(path.endswith(".py") for path in code.paths):
        yield from _in_python(code.snapshot, shell)
    if any(not path.endswith((".py", ".pyi")) and not is_aside(path) for path in code.paths):
        yield from _in_node(code.snapshot, shell)


def _in_python(snapshot: Snapshot, shell: Shell) -> Iterator[Uninstalled]:
    folder = python_folder(snapshot)
    files = Files(within(snapshot, folder))
    manifest = toml_of(files.text("pyproject.toml"))
    tables = section(manifest, "tool", "poetry", "dependencies") | section(toml_of(files.text("Pipfile")), "packages")
    stated = [
        *strings(section(manifest, "project").get("dependencies")),
        *(name for name, version in tables.items() if isinstance(version, str) and name != "python"),
    ] or files.text("requirements.txt").splitlines()
    names = [found[1] for found in map(_UNCONDITIONAL.fullmatch, stated) if found]
    if names and (absent := shell.run(Interpreter(shell).script(_ABSENT, *names)).stdout.decode().split()):
        command = next((line for name, line in _PYTHON_INSTALLS.items() if name in files), "pip install -e .")
        yield Uninstalled(absent, _in(folder, command), needs_activating=True)


def _in_node(snapshot: Snapshot, shell: Shell) -> Iterator[Uninstalled]:
    files, tools = Files(snapshot), Tools(shell)
    manifests = (path for path in snapshot.ordered if posixpath.basename(path) == "package.json" and not is_aside(path))
    for path in sorted(manifests, key=len):
        folder, manifest = posixpath.dirname(path), files.json(path)
        above = list(files.upwards(folder))
        if any((shell.directory / each / ".pnp.cjs").exists() for each in above):
            continue
        names = [name for key in ("dependencies", "devDependencies") for name in table(manifest.get(key))]
        if absent := [name for name in names if not tools.installed(folder, name)]:
            locks = (
                tool for each in above for lock, tool in _NODE_INSTALLS.items() if posixpath.join(each, lock) in files
            )
            yield Uninstalled(absent, _in(folder, f"{next(locks, 'npm')} install"))
            return


def _in(folder: str, command: str) -> str:
    return f"`{command}`" + (f" in {folder}/" if folder else "")
