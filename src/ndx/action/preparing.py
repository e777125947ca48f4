"""Gives the worker a checkout and an environment, and takes its reply."""

import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import mkdtemp

from msgspec.structs import replace as amended

from ndx.action.agent_key import agent_key
from ndx.action.concealing import concealed_proposal, require_no_secret
from ndx.action.environment import JobEnvironment, divide
from ndx.action.job import MAP, Job
from ndx.action.order import Order, WorkerReply
from ndx.action.workflows import Workflows
from ndx.adapters.git.shared_attempts import fetch_failed_attempts
from ndx.adapters.git.workspace import hand_over
from ndx.adapters.process.child import call_module
from ndx.adapters.state.config_file import read_config
from ndx.model.config import Config
from ndx.model.errors import NdxError
from ndx.model.restrictions import Restrictions
from ndx.model.secrets import Secrets, passwords_in
from ndx.publish.open_changes import read_open_changes
from ndx.publish.plan import PublishingPlan
from ndx.publish.proposal import Proposal
from ndx.publish.target import PublishingTarget
from ndx.publish.wire import pack, unpack
from ndx.report.markdown import block

# Set on the runner, for folders and tools that the image does not have.
_OF_THE_HOST = re.compile(
    r"GIT_CONFIG_GLOBAL|VIRTUAL_ENV|LD_LIBRARY_PATH|PYTHONHOME|TMPDIR|XDG_.*|UV_.*_DIR|UV_PYTHON|PNPM_HOME|CONDA_.*"
)


def prepare(job: Job, plan: PublishingPlan, target: PublishingTarget, base_sha: str) -> Proposal:
    home = Path(mkdtemp(dir=job.scratch))
    with _checkout(job, home, base_sha) as checkout:
        config, workflows = _config(checkout, job.inputs.path), Workflows(job.workflow_files(base_sha))
        env = _environment(job, config, workflows)
        key = agent_key(job, config.agent, env.agent, workflows, base_sha)
        secrets = env.secrets.including(*job.tokens)
        fetch_failed_attempts(job.mirror, checkout)
        (home / "tools").mkdir()
        if job.account:
            job.scratch.chmod(0o711)
            hand_over(home, job.account)
        order = amended(_order(job, plan, target, base_sha, checkout, home / "tools", env), api_key=key)
        reply = _call_worker(job, order, home, _localized(job, env.project, checkout, home), secrets)
    if reply.error:
        cause, remedy = map(secrets.conceal, reply.error)
        raise NdxError(cause, f"{remedy} {env.hint}".strip())
    proposal = concealed_proposal(reply.proposal, secrets)
    require_no_secret(proposal, secrets, Secrets(tuple(job.tokens)), job.mirror.directory)
    if env.hint and any("before any change" in note for note in proposal.result.notes):
        warning = f"Some checks failed before any change. {env.hint}"
        job.runner.warn(warning)
        job.runner.summarize(block(warning))
    job.write_output(MAP, reply.map)
    return proposal


@contextmanager
def _checkout(job: Job, home: Path, sha: str) -> Iterator[Path]:
    """On the runner's machine, what earlier steps installed points at the workspace, so we have to work there."""
    if job.workspace.head and not job.account:
        with job.workspace.borrowed(job.mirror.origin, sha, job.inputs.path) as checkout:
            yield checkout
    else:
        yield job.workspace.copy_to(home / "work" / job.name, job.mirror.origin, sha)


def _config(checkout: Path, folder: str) -> Config:
    directory = (checkout / folder).resolve()
    if not (directory.is_dir() and directory == checkout.resolve() / folder):
        raise NdxError(f"The base has no folder `{folder}`.", "Set the `path` input to the project's folder.")
    return read_config(directory)


def _environment(job: Job, config: Config, workflows: Workflows) -> JobEnvironment:
    env = divide(job.env, workflows, {*job.inputs.pass_env, *config.pass_env}, config.agent.env, job.tokens)
    for name in env.refused:
        job.runner.warn(f"`{name}` is in `pass-env`, but ndx never passes its own token, inputs or command files.")
    # Reports quote these commands, and the runner masks a secret in its log alone.
    commands = {"setup": " ".join(job.inputs.setup), "checks": " ".join(job.inputs.checks)}
    inline = [word for name, text in commands.items() for word in workflows.filled_in(name, text) + passwords_in(text)]
    return replace(env, secrets=env.secrets.including(job.inputs.api_key, *inline))


def _order(
    job: Job,
    plan: PublishingPlan,
    target: PublishingTarget,
    base_sha: str,
    checkout: Path,
    tools: Path,
    env: JobEnvironment,
) -> Order:
    inputs = job.inputs
    return Order(
        checkout=str(checkout),
        folder=inputs.path,
        base_sha=base_sha,
        tools=str(tools),
        account=job.account,
        cycles=plan.cycles,
        seconds=job.deadline - time.monotonic(),
        declines=plan.declines,
        instructions=plan.instructions,
        restrictions=Restrictions(
            secrets=env.secrets,
            open_changes=read_open_changes(job.forge, target, job.runner.warn),
            urgent=frozenset(digest for each in plan.instructions if each.kind == "fix" for digest in each.hashes),
        ),
        setup=inputs.setup,
        checks=inputs.checks,
        agent=inputs.agent,
        model=inputs.model,
        base_url=inputs.base_url,
        api_key=inputs.api_key,
        agent_command=inputs.agent_command,
        agent_env=env.agent,
    )


def _call_worker(job: Job, order: Order, home: Path, env: Mapping[str, str], secrets: Secrets) -> WorkerReply:
    status, answer = call_module(
        "ndx.action.worker", pack(order), home, env, lambda line: job.runner.log(secrets.conceal(line))
    )
    if status:
        remedy = "If it was killed, the runner may lack memory. Otherwise this is a bug in ndx: please report the log."
        raise NdxError(f"The process that makes the fixes ended with status {status}.", remedy)
    return unpack(answer, WorkerReply)


def _localized(job: Job, env: Mapping[str, str], checkout: Path, home: Path) -> dict[str, str]:
    """With the paths that hold where the worker runs."""
    workspace = re.compile(rf"(?<![^:]){re.escape(str(job.workspace.root))}(?![^/:])")
    env = {name: workspace.sub(lambda _: str(checkout), value) for name, value in env.items()}
    if not job.account:
        return env
    env = {name: value for name, value in env.items() if not _OF_THE_HOST.fullmatch(name)}
    return env | {"HOME": str(home), "RUNNER_TEMP": str(home)}
