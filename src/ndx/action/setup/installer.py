"""Decides on the set-up commands and runs them. What they install stays outside the checkout where it can."""

import os
import posixpath
import re
import shutil
import sysconfig
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ndx.action.setup import node, python
from ndx.action.setup.node_version import provide_node, states_version
from ndx.action.setup.site import Part, ProjectFolder, Step, step
from ndx.adapters.disk.files import read_snapshot
from ndx.adapters.process.environment import project_environment
from ndx.adapters.process.shell import LocalShell
from ndx.languages.javascript.endings import CODE
from ndx.languages.tasks.manifests import PYTHON_MANIFESTS, is_aside, python_folder, within
from ndx.model.errors import NdxError
from ndx.model.progress import Progress
from ndx.model.shell import Command, Ran, Shell

SETUP_SECONDS = 3600
_REMEDY = (
    "Put the commands that install this project in the `setup` input. If it needs the runner's own tools, services "
    "or secrets, install it in an earlier step and use the action's `host` variant."
)
# No prompts, git hooks, update checks or telemetry.
_QUIET = {
    **dict.fromkeys(("COREPACK_ENABLE_DOWNLOAD_PROMPT", "HUSKY"), "0"),
    **dict.fromkeys(("PDM_CHECK_UPDATE", "SCARF_ANALYTICS"), "false"),
    **dict.fromkeys(("DO_NOT_TRACK", "NEXT_TELEMETRY_DISABLED"), "1"),
}
# The image lacks the libraries that a browser needs.
_NO_BROWSERS = {"CYPRESS_INSTALL_BINARY": "0", "PUPPETEER_SKIP_DOWNLOAD": "1", "PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD": "1"}
_SERVED = re.compile(r"(^|/)(static\w*|assets|public)/|\.min\.js$")


@dataclass(frozen=True)
class InstalledProject:
    parts: tuple[Part, ...]
    env: Mapping[str, str]  # for these and for every later command of the project


def plan_setup(
    directory: Path, tools: Path, env: Mapping[str, str], given: Sequence[str], checks: Sequence[str], bare: bool
) -> InstalledProject:
    """A `bare` machine is our image: nothing of the project's is installed there. Elsewhere, what is there is used."""
    own = [] if [command.lower() for command in given] == ["none"] else list(given)
    folders = [tools / "bin", tools / "node" / "bin", env.get("PATH", os.defpath), _lend_uv(tools)]
    env = {**_QUIET, **(_NO_BROWSERS if bare else {}), **env, "PATH": os.pathsep.join(map(str, folders))}
    has_environment = "VIRTUAL_ENV" in project_environment(directory, env)
    with LocalShell(directory, env) as shell:
        site = ProjectFolder(read_snapshot(directory), tools, shell, (*own, *checks))
        in_python = list(_python_parts(site, bool(given), bare)) if bare or not (given or has_environment) else []
        in_node = list(_node_parts(site, bool(given), bare)) if bare or not given else []
    parts = [*_main_one_required(site, in_python, in_node), Part(tuple(map(step, own)))]
    env |= {name: value for part in parts for name, value in part.env.items()}
    if in_python:
        env["PATH"] = f"{tools / 'venv' / 'bin'}{os.pathsep}{env['PATH']}"
    return InstalledProject(tuple(parts), env)


def run_setup(directory: Path, setup: InstalledProject, progress: Progress) -> list[str]:
    """A note for each thing that could not be installed, and that the run can do without."""
    notes = []
    with LocalShell(directory, setup.env) as shell:
        for part in setup.parts:
            for each in part.steps:
                if not (ran := _failure(each, part.folder, shell, progress)):
                    continue
                ending = "ran out of time" if ran.timed_out else f"exited with status {ran.status}"
                cause = f"The set-up command `{each.attempts[0]}` {ending}"
                if not (each.optional or part.optional):
                    raise NdxError(f"{cause}:\n{ran.tail(30)}", _REMEDY)
                notes.append(f"{cause}, so some checks may be missing. The `setup` input names other commands.")
                if not each.optional:
                    break
    return notes


def _failure(each: Step, folder: str, shell: Shell, progress: Progress) -> Ran | None:
    """That of the first attempt, if all fail."""
    failures = []
    for attempt in each.attempts:
        progress(f"Setting up{f' {folder}' if folder else ''}: {attempt}")
        ran = shell.run(Command(attempt, folder=folder, seconds=SETUP_SECONDS))
        if ran.ok:
            return None
        progress(f"That failed:\n{ran.tail(10)}")
        failures.append(ran)
        if ran.timed_out:
            break
    return failures[0] if failures else None


def _python_parts(site: ProjectFolder, is_given: bool, bare: bool) -> Iterator[Part]:
    if not any(path.endswith(".py") for path in site.snapshot.paths):
        return
    folder = python_folder(site.snapshot)
    site = replace(site, snapshot=within(site.snapshot, folder))
    installs = [] if is_given else python.install_dependencies(site)
    if installs or bare:
        installs += [] if is_given else python.install_checkers(site)
        venv, tools = str(site.tools / "venv"), site.tools
        env = {"VIRTUAL_ENV": venv, "UV_PROJECT_ENVIRONMENT": venv}
        env |= {"UV_TOOL_DIR": str(tools / "uv"), "UV_TOOL_BIN_DIR": str(tools / "bin")}
        yield Part(
            (*python.make_environment(site, with_pip=bare), *python.provide_tools(site, installs), *installs),
            folder,
            env,
        )


def _node_parts(site: ProjectFolder, is_given: bool, bare: bool) -> Iterator[Part]:
    """One Node.js serves all folders: the one that the first asks for."""
    has_code = any(path.endswith(CODE) for path in site.snapshot.paths)
    is_needed = has_code or site.mentions("node", "npm", "npx", "pnpm", "yarn", "bun", "corepack")
    folders = node.project_folders(site) or [""]
    for folder in folders if is_needed else ():
        here = replace(site, snapshot=within(site.snapshot, folder))
        if not bare and (site.shell.directory / folder / node.install_folder(here) / "node_modules").is_dir():
            continue
        installs = [] if is_given else node.install_packages(here)
        if not (bare or installs or states_version(here)):
            continue
        runtime = provide_node(here, bare) if folder == folders[0] else []
        # node-gyp finds the headers there, and need not download them.
        env = {"npm_package_config_node_gyp_nodedir": str(site.tools / "node")} if bare else {}
        yield Part((*runtime, *node.provide_manager(here), *installs), folder, env, optional=folder != folders[0])


def _main_one_required(site: ProjectFolder, in_python: list[Part], in_node: list[Part]) -> list[Part]:
    """A broken build of a few style sheets must not keep a Django project from being healed, or the other way round."""
    written = [path for path in site.snapshot.paths if not is_aside(path) and not _SERVED.search(path)]
    names = {posixpath.basename(path) for path in (*written, *site.snapshot.surroundings)}
    python_weight = (not names.isdisjoint(PYTHON_MANIFESTS), sum(path.endswith(".py") for path in written))
    node_weight = ("package.json" in names, sum(path.endswith(CODE) for path in written))
    has_both = in_python and in_node
    main, other = (in_python, in_node) if python_weight >= node_weight else (in_node, in_python)
    return [*main, *(replace(part, optional=True) if has_both else part for part in other)]


def _lend_uv(tools: Path) -> Path:
    """The composite action installs uv beside ndx, which is not on PATH. Only uv is lent from there."""
    lent = tools / "lent"
    if own := shutil.which("uv", path=sysconfig.get_path("scripts")):
        lent.mkdir(parents=True, exist_ok=True)
        (lent / "uv").symlink_to(own)
    return lent
