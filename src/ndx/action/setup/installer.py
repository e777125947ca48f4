"""Decides on the set-up commands and runs them. What they install stays outside the checkout where it can."""

import os
import shutil
import sysconfig
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ndx.action.setup import node, python
from ndx.action.setup.site import Site
from ndx.adapters.disk.files import read_snapshot
from ndx.adapters.process.environment import project_environment
from ndx.adapters.process.shell import LocalShell
from ndx.model.errors import NdxError
from ndx.model.progress import Progress
from ndx.model.shell import Command

SETUP_SECONDS = 3600
_REMEDY = (
    "Put the commands that install this project in the `setup` input. If it needs the runner's own tools, services "
    "or secrets, install it in an earlier step and use the action's `host` variant."
)


@dataclass(frozen=True)
class Setup:
    commands: tuple[str, ...]
    env: Mapping[str, str]  # for these and for every later command of the project


def plan_setup(
    directory: Path, tools: Path, env: Mapping[str, str], given: Sequence[str], checks: Sequence[str], bare: bool
) -> Setup:
    """A `bare` machine is our image: nothing of the project's is installed there. Elsewhere, what is there is used."""
    path = env.get("PATH", os.defpath)
    site = Site(read_snapshot(directory), tools, lambda program: bool(shutil.which(program, path=path)))
    env = {**env, "PATH": f"{tools / 'bin'}{os.pathsep}{path}", "COREPACK_ENABLE_DOWNLOAD_PROMPT": "0"}
    own = [] if [command.lower() for command in given] == ["none"] else list(given)
    is_python = any(name.endswith(".py") for name in site.snapshot.paths)
    may_install = is_python and not given and (bare or "VIRTUAL_ENV" not in project_environment(directory, env))
    commands = python.install_dependencies(site) if may_install else []
    if commands or (bare and is_python):
        commands += python.install_test_runner(site, checks) if may_install else []
        poetry = python.provide_poetry(site, [*commands, *own])
        commands = [python.make_environment(site, with_pip=bool(own)), *poetry, *commands]
        env |= _python_environment(tools, env["PATH"])
    if not given and (bare or not node.is_installed(site, directory)):
        commands += [*node.provide_node_manager(site), *node.install_packages(site)]
    elif bare and own:
        commands += node.provide_node_manager(site)
    return Setup((*commands, *own), env)


def run_setup(directory: Path, setup: Setup, progress: Progress) -> None:
    with LocalShell(directory, setup.env) as shell:
        for line in setup.commands:
            progress(f"Setting up: {line}")
            ran = shell.run(Command(line, seconds=SETUP_SECONDS))
            if not ran.ok:
                ending = "ran out of time" if ran.timed_out else f"exited with status {ran.status}"
                raise NdxError(f"The set-up command `{line}` {ending}:\n{ran.tail(30)}", _REMEDY)


def _python_environment(tools: Path, path: str) -> dict[str, str]:
    venv = tools / "venv"
    # The composite action installs uv beside ndx, which is not on PATH. Only uv is lent from there.
    if own_uv := shutil.which("uv", path=sysconfig.get_path("scripts")):
        (tools / "lent").mkdir(parents=True, exist_ok=True)
        (tools / "lent" / "uv").symlink_to(own_uv)
    return {
        "VIRTUAL_ENV": str(venv),
        "UV_PROJECT_ENVIRONMENT": str(venv),
        "UV_TOOL_DIR": str(tools / "uv"),
        "UV_TOOL_BIN_DIR": str(tools / "bin"),
        "PATH": os.pathsep.join([str(venv / "bin"), path, str(tools / "lent")]),
    }
