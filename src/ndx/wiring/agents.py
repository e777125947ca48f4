"""The agent that the options or the config ask for."""

import os
import re
from collections.abc import Mapping
from functools import partial

from ndx.adapters.llm.endpoint import find_endpoint
from ndx.adapters.llm.hosted import HostedModel
from ndx.adapters.state.defeats import GitDefeats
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
from ndx.model.shell import Command, Shell
from ndx.wiring.options import HealOptions

# What coding agents read their keys from. A token for GitHub is not among them.
_MODEL_VARIABLE = re.compile(
    r"(ANTHROPIC|CLAUDE|OPENAI|CODEX|AIDER)_\w+|(AZURE|AZURE_OPENAI|DEEPSEEK|GEMINI|GROQ|MISTRAL|OPENROUTER)_API_KEY"
)


def configured_agent(
    options: HealOptions, settings: AgentSettings, shell: Shell, checkout: Checkout, progress: Progress
) -> Agent | None:
    if options.fixers and Agent.name not in options.fixers:
        return None
    author = _author(options, settings, shell, checkout, progress)
    if author is None:
        if options.fixers or options.base_url:
            raise NdxError("No agent is configured.", "Give `--model PROVIDER:NAME` or `--agent-command CMD`.")
        return None
    defeats = GitDefeats(shell.user_root / shell.directory.relative_to(shell.root), options.dry_run, progress)
    return Agent(author, Budget(settings, options.deadline), defeats, progress, insists=bool(options.task))


def configured_analyzers(config: Config, shell: Shell, checkout: Checkout) -> Analyzers:
    commands = [Command(line, seconds=config.limits.check_seconds) for line in config.agent.analyzers]
    return Analyzers(commands, shell, checkout, partial(parse_findings, directory=shell.directory))


def _author(
    options: HealOptions, settings: AgentSettings, shell: Shell, checkout: Checkout, progress: Progress
) -> Author | None:
    given = options.model.strip(), options.agent_command.strip()
    model, command = given if any(given) else (settings.model.strip(), settings.command.strip())
    if model and command:
        raise NdxError("Both a model and an agent command are set.", "Keep one: the command brings its own model.")
    if command:
        return OutsideAuthor(AgentCommand(command, shell, checkout, _keys(options, settings)))
    if not model:
        return None
    # One provider's key must not go to a server that the config names for the other.
    is_for_this_provider = settings.model.partition(":")[0] in ("", model.partition(":")[0])
    base_url = options.base_url or (settings.base_url if is_for_this_provider else "")
    return BuiltInAuthor(HostedModel(find_endpoint(model, base_url, options.api_key, os.environ)), progress)


def _keys(options: HealOptions, settings: AgentSettings) -> Mapping[str, str]:
    keys = {
        name: value for name, value in os.environ.items() if _MODEL_VARIABLE.fullmatch(name) or name in settings.env
    }
    return keys | ({"NDX_API_KEY": options.api_key} if options.api_key else {})
