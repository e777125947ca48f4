"""Gives the worker a checkout and an environment, and takes its reply."""

import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from ndx.action.job import Job
from ndx.action.order import Order, Reply
from ndx.adapters.git.shared_defeats import fetch_defeats
from ndx.adapters.git.workspace import hand_over
from ndx.adapters.process.child import call_module
from ndx.model.errors import NdxError
from ndx.publish.plan import Plan
from ndx.publish.wire import pack, unpack

_OURS_ALONE = re.compile(r"(INPUT|ACTIONS)_.*|(GH|GITHUB)_(\w+_)?TOKEN|GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)")
# Set on the runner, for folders and tools that the image does not have.
_OF_THE_HOST = re.compile(
    r"GIT_CONFIG_GLOBAL|VIRTUAL_ENV|LD_LIBRARY_PATH|PYTHONHOME|TMPDIR|XDG_.*|UV_.*_DIR|UV_PYTHON|PNPM_HOME|CONDA_.*"
)


def prepare(job: Job, plan: Plan, base_sha: str) -> Reply:
    home = Path(mkdtemp(dir=job.scratch))
    with _checkout(job, home, base_sha) as checkout:
        fetch_defeats(job.mirror, checkout)
        (home / "tools").mkdir()
        if job.account:
            job.scratch.chmod(0o711)
            hand_over(home, job.account)
        order = pack(_order(job, plan, base_sha, checkout, home / "tools"))
        status, answer = call_module("ndx.action.worker", order, home, _env(job, checkout, home), job.runner.log)
    if status:
        remedy = "If it was killed, the runner may lack memory. Otherwise this is a bug in ndx: please report the log."
        raise NdxError(f"The process that makes the fixes ended with status {status}.", remedy)
    reply = unpack(answer, Reply)
    if reply.error:
        raise NdxError(*reply.error)
    return reply


@contextmanager
def _checkout(job: Job, home: Path, sha: str) -> Iterator[Path]:
    """On the runner's machine, what earlier steps installed points at the workspace, so we have to work there."""
    if job.workspace.head and not job.account:
        with job.workspace.borrowed(job.mirror.origin, sha, job.inputs.path) as checkout:
            yield checkout
    else:
        yield job.workspace.copy_to(home / "work" / job.name, job.mirror.origin, sha)


def _order(job: Job, plan: Plan, base_sha: str, checkout: Path, tools: Path) -> Order:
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
        setup=inputs.setup,
        checks=inputs.checks,
        model=inputs.model,
        base_url=inputs.base_url,
        api_key=inputs.api_key,
        agent_command=inputs.agent_command,
    )


def _env(job: Job, checkout: Path, home: Path) -> dict[str, str]:
    secrets = [each for each in (job.inputs.token, job.mirror.origin.credential, job.inputs.api_key) if len(each) >= 8]
    workspace = re.compile(rf"(?<![^:]){re.escape(str(job.workspace.root))}(?![^/:])")
    env = {
        name: workspace.sub(lambda _: str(checkout), value)
        for name, value in job.env.items()
        if not _OURS_ALONE.fullmatch(name) and not any(secret in value for secret in secrets)
    }
    if not job.account:
        return env
    env = {name: value for name, value in env.items() if not _OF_THE_HOST.fullmatch(name)}
    return env | {"HOME": str(home), "RUNNER_TEMP": str(home)}
