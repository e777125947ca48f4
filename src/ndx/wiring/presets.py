"""Coding agents that ndx installs and starts by name."""

import os
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from ndx.execute.agent.authors import OutsideAuthor
from ndx.execute.agent.budget import Budget, Overrun
from ndx.execute.agent.command import AgentCommand
from ndx.execute.fixers.interface import Assignment
from ndx.model.agents import Failure
from ndx.model.errors import NdxError
from ndx.model.patch import Patch
from ndx.model.progress import Progress
from ndx.model.shell import Command, Shell

INSTALL_SECONDS = 600


@dataclass(frozen=True)
class Access:
    """How an agent reaches its model. What is empty is left to the agent."""

    model: str = ""
    base_url: str = field(default="", repr=False)
    key: str = field(default="", repr=False)
    in_action: bool = False


class Launch(NamedTuple):
    arguments: list[str]  # the brief comes on stdin
    env: dict[str, str]


class Preset(NamedTuple):
    package: str  # on npm
    version: str  # the one that these flags were tried with
    launch: Callable[[Access], Launch]


def _copilot(access: Access) -> Launch:
    """It may read and edit the project, and has no shell and none of its GitHub tools."""
    arguments = ["--silent", "--no-ask-user", "--no-auto-update", "--disable-builtin-mcps", "--disallow-temp-dir"]
    arguments += ["--allow-tool=write", "--deny-tool=shell", "--deny-tool=url"]
    if not access.base_url:
        return Launch(arguments, {"COPILOT_GITHUB_TOKEN": access.key or os.environ.get("COPILOT_GITHUB_TOKEN", "")})
    provider = {"COPILOT_PROVIDER_BASE_URL": access.base_url, "COPILOT_PROVIDER_API_KEY": access.key}
    return Launch(arguments, provider | {"COPILOT_OFFLINE": "true"})


def _claude(access: Access) -> Launch:
    """It may read and edit the project, and has no shell."""
    arguments = ["--print", "--restricted", "--strict-mcp-config", "--no-session-persistence"]
    arguments += ["--permission-mode=acceptEdits", "--tools=Read,Edit,Write,Glob,Grep"]
    key = "CLAUDE_CODE_OAUTH_TOKEN" if access.key.startswith("sk-ant-oat") else "ANTHROPIC_API_KEY"
    address = access.base_url.rstrip("/").removesuffix("/v1")
    return Launch(
        arguments, {key: access.key, "ANTHROPIC_BASE_URL": address, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
    )


def _codex(access: Access) -> Launch:
    """It reads through a shell. Its sandbox needs user namespaces, which a job's container does not allow."""
    sandbox = "danger-full-access" if access.in_action else "workspace-write"
    arguments = ["exec", "--ephemeral", f"--sandbox={sandbox}", "--disable=plugins", "--disable=apps"]
    settings = ["analytics.enabled=false", "check_for_update_on_startup=false", "web_search=disabled"]
    settings += ["shell_environment_policy.ignore_default_excludes=false"]  # its commands get no key
    if access.base_url:
        settings += ["model_provider=ndx", "model_providers.ndx.name=ndx"]
        settings += [f"model_providers.ndx.base_url={access.base_url}"]
        settings += ["model_providers.ndx.env_key=CODEX_API_KEY"] if access.key else []
    return Launch([*arguments, *(f"--config={each}" for each in settings)], {"CODEX_API_KEY": access.key})


PRESETS = {
    "copilot": Preset("@github/copilot", "1.0.102", _copilot),
    "claude": Preset("@anthropic-ai/claude-code", "2.1.358", _claude),
    "codex": Preset("@openai/codex", "0.177.3", _codex),
}


@dataclass(frozen=True)
class PresetAuthor:
    """Installs its program when the first task comes, so a run without one pays nothing."""

    name: str
    identity: str = field(repr=False)
    command: AgentCommand
    progress: Progress

    def write(self, assignment: Assignment, budget: Budget) -> Iterator[Patch | Failure | Overrun]:
        if failure := install(self.name, self.command.shell, self.progress):
            yield failure
        else:
            yield from OutsideAuthor(self.command).write(assignment, budget)


def preset_author(name: str, access: Access, command: AgentCommand, progress: Progress) -> PresetAuthor:
    """`command` has all but the line and the agent's own variables."""
    if name not in PRESETS:
        raise NdxError(f"There is no agent `{name}`.", f"Choose one of {', '.join(PRESETS)}, or give a command.")
    arguments, own_env = PRESETS[name].launch(access)
    arguments += [f"--model={access.model}"] if access.model else []
    line = shlex.join([str(_folder(name) / "node_modules" / ".bin" / name), *arguments])
    env = {**command.env, **{variable: value for variable, value in own_env.items() if value}}
    # Not the line: the folder differs from one job to the next, and a failed task would be paid for again.
    identity = " ".join([name, PRESETS[name].version, access.model, access.base_url])
    return PresetAuthor(name, identity, replace(command, line=line, env=env), progress)


def install(name: str, shell: Shell, progress: Progress) -> Failure | None:
    """Without the agent's key, and outside the project, whose npm settings therefore do not apply."""
    folder, package = _folder(name), f"{PRESETS[name].package}@{PRESETS[name].version}"
    if (folder / "installed").exists():
        return None
    progress(f"Installing {package}")
    folder.mkdir(parents=True, exist_ok=True)
    options = ("--no-audit", "--no-fund", "--no-update-notifier", "--ignore-scripts=false", "--include=optional")
    line = ("npm", "install", "--prefix", str(folder), *options, package)
    ran = shell.run(Command(line, folder=str(folder), seconds=INSTALL_SECONDS))
    if not ran.ok:
        progress(ran.tail())
        return Failure("setup", f"`{package}` could not be installed.", "It needs npm, Node.js and the registry.")
    (folder / "installed").touch()
    return None


def _folder(name: str) -> Path:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
    return cache.absolute() / "ndx" / "agents" / f"{name}-{PRESETS[name].version}"
