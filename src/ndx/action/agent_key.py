"""The key that a named agent gets, and the proof that no token within its reach can write to the repository."""

import re
from collections.abc import Mapping
from dataclasses import replace

from ndx.action.job import Job
from ndx.action.workflows import Workflows
from ndx.model.config import AgentSettings
from ndx.model.errors import NdxError
from ndx.wiring.options import AgentChoice

_GITHUB_TOKEN = re.compile(r"(gh[pousr]|github_pat)_\w+")
_TWO_JOBS = (
    "Run the agent in a job with `mode: prepare` and read-only permissions, and publish from a second job. "
    "The manual's page on agents has that workflow."
)


def agent_key(job: Job, settings: AgentSettings, env: Mapping[str, str], workflows: Workflows, base_sha: str) -> str:
    """`env` holds the variables that are for the agent."""
    inputs = job.inputs
    choice = AgentChoice(inputs.agent, inputs.agent_command, inputs.model, inputs.base_url).over(settings)
    if not choice.preset:
        return inputs.api_key
    asks_github = choice.preset == "copilot" and not choice.base_url
    key = inputs.api_key or (inputs.token if asks_github else "")
    # Outside our container, nothing keeps one process from reading another's token.
    if key == inputs.token or job.account is None:
        granted = workflows.write_permissions(job.env.get("GITHUB_WORKFLOW_REF", ""), job.env.get("GITHUB_JOB", ""))
        if granted or _can_push(job, inputs.token, base_sha):
            what = ", ".join(granted or ["contents"])
            cause = f"`{choice.preset}` would be able to use this job's token, which can write ({what})."
            raise NdxError(cause, _TWO_JOBS)
    others = {name: value for name, value in env.items() if _GITHUB_TOKEN.fullmatch(value)}
    for name, token in (others | ({"api-key": inputs.api_key} if asks_github else {})).items():
        if _can_push(job, token, base_sha):
            cause = f"`{choice.preset}` would be given `{name}`, a token that can write to the repository."
            raise NdxError(cause, "Give it a token without that right.")
    return key


def _can_push(job: Job, token: str, sha: str) -> bool:
    origin = replace(job.mirror.origin, url=job.repository_url, token=token)
    job.runner.mask(origin.credential)
    return bool(token) and origin.may_push(job.mirror.directory, sha)
