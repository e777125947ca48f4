"""The agent that the options or the config ask for."""

import os
from dataclasses import replace
from functools import partial

from ndx.adapters.llm.endpoint import find_endpoint
from ndx.adapters.llm.hosted import HostedModel
from ndx.adapters.process.environment import is_model_setting
from ndx.adapters.state.failed_attempts import GitFailedAttempts
from ndx.adapters.state.findings_file import parse_findings
from ndx.execute.agent.authors import Author, BuiltInAuthor, OutsideAuthor
from ndx.execute.agent.budget import Budget
from ndx.execute.agent.command import AgentCommand
from ndx.execute.agent.fixer import Agent
from ndx.execute.gate.analyzers import Analyzers
from ndx.model.checkout import Checkout
from ndx.model.config import AgentSettings, Config
from ndx.model.errors import NdxError
from ndx.model.progress import Progress
from ndx.model.secrets import passwords_in
from ndx.model.shell import Command, Shell
from ndx.wiring.options import AgentChoice, HealOptions
from ndx.wiring.presets import Access, preset_author


def configured_agent(
    options: HealOptions, settings: AgentSettings, shell: Shell, checkout: Checkout, progress: Progress
) -> Agent | None:
    if options.fixers and Agent.name not in options.fixers:
        return None
    author = _author(options, settings, shell, checkout, progress)
    if author is None:
        if options.fixers or options.base_url:
            raise NdxError("No agent is configured.", "Give `--agent NAME`, `--model` or `--agent-command`.")
        return None
    failed_attempts = GitFailedAttempts(
        shell.user_root / shell.directory.relative_to(shell.root), options.dry_run, progress
    )
    return Agent(author, Budget(settings, options.deadline), failed_attempts, progress, insists=bool(options.task))


def configured_analyzers(config: Config, shell: Shell, checkout: Checkout) -> Analyzers:
    commands = [Command(line, seconds=config.limits.check_seconds) for line in config.agent.analyzers]
    return Analyzers(commands, shell, checkout, partial(parse_findings, directory=shell.directory))


def _author(
    options: HealOptions, settings: AgentSettings, shell: Shell, checkout: Checkout, progress: Progress
) -> Author | None:
    choice = AgentChoice(options.agent, options.agent_command, options.model, options.base_url).over(settings)
    env = _env(options, settings, shell)
    command = AgentCommand(choice.command, shell, checkout, env, options.restrictions.secrets)
    if choice.preset:
        model = choice.model.removeprefix("anthropic:").removeprefix("openai:")
        access = Access(model, choice.base_url, options.api_key, os.environ.get("GITHUB_ACTIONS") == "true")
        return preset_author(choice.preset, access, command, progress)
    if choice.command:
        return OutsideAuthor(replace(command, env=env | ({"NDX_API_KEY": options.api_key} if options.api_key else {})))
    if not choice.model:
        return None
    endpoint = find_endpoint(choice.model, choice.base_url, options.api_key, os.environ)
    return BuiltInAuthor(HostedModel(endpoint), progress)


def _env(options: HealOptions, settings: AgentSettings, shell: Shell) -> dict[str, str]:
    """An outside agent's own variables, and blanks for the checks' secrets, which it would show to its model."""
    known = options.restrictions.secrets.known
    blanks = {
        name: ""
        for name, value in shell.env.items()
        if (value in known or passwords_in(value)) and not name.lower().endswith("_proxy")
    }
    return blanks | {
        name: value for name, value in os.environ.items() if is_model_setting(name) or name in settings.env
    }
