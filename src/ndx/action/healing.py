"""The modes that heal: `heal`, and its two halves `prepare` and `publish`. A reviewer's command starts one too."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from ndx.action.conclusion import conclude
from ndx.action.job import PROPOSAL, Job
from ndx.action.preparing import prepare
from ndx.adapters.git.shared_defeats import push_defeats
from ndx.model.errors import NdxError
from ndx.model.hosting import StaleWorkflowsError
from ndx.publish.commands import Command
from ndx.publish.history import read_history
from ndx.publish.plan import Plan, Skip, plan_command, plan_run
from ndx.publish.proposal import LARGEST, Proposal, decode_proposal, encode_proposal, require_in_bounds
from ndx.publish.publisher import Outcome, Publisher, no_fix
from ndx.publish.target import Target
from ndx.report.links import Links


def run_healing(job: Job) -> None:
    if job.inputs.mode == "prepare":
        job.leave_for_publish(b"")  # there is an artifact to hand on even when the run is skipped
    elif not job.inputs.token and not job.inputs.dry_run:
        raise NdxError("The `token` input is empty.", "Leave it out to use the job's own, or check the secret's name.")
    if job.env.get("GITHUB_EVENT_NAME") == "issue_comment":
        outcome = _obey(job, job.event.command)
    else:
        outcome = _heal(job, _base(job), None)
    conclude(job, outcome)


def _obey(job: Job, command: Command | None) -> Outcome:
    if command is None:
        return Outcome("skipped", "The comment is no `/ndx` command on a pull request.")
    pull = job.forge.pull_request(command.pull)
    if pull.head != job.branch:
        return Outcome("skipped", "The comment is not on this job's pull request.")
    if not job.forge.can_write(command.author):
        return Outcome("skipped", "Only people with write permission can give commands.")
    return _heal(job, pull.base, command)


def _heal(job: Job, base: str, command: Command | None) -> Outcome:
    inputs = job.inputs
    wishes = inputs.labels, inputs.reviewers, inputs.draft, inputs.sign_commits
    target = Target(job.branch, base, inputs.path, job.repository_url, *wishes)
    publisher = Publisher(job.forge, job.mirror, target, job.runner.warn)
    base_sha = _base_tip(job, base)
    try:
        return _attempt(job, publisher, base_sha, command)
    except StaleWorkflowsError:
        latest = _base_tip(job, base)
        if latest == base_sha or inputs.mode == "publish":
            raise
    job.runner.log("A workflow changed on the base during the run; rebuilding on the new base")
    return _attempt(job, publisher, latest, command)


def _attempt(job: Job, publisher: Publisher, base_sha: str, command: Command | None) -> Outcome:
    writes = job.inputs.mode != "prepare" and not job.inputs.dry_run
    plan = _plan(job, publisher.target, base_sha, command)
    if isinstance(plan, Skip):
        if writes:
            publisher.explain(plan)
        return Outcome("skipped", plan.reason)
    if job.env.get("GITHUB_EVENT_NAME") == "schedule" and plan.history.has_current_model_work(base_sha):
        return Outcome("unchanged", "The base has not moved, so the model's fixes stand.", plan.history.open)
    if command and writes:
        publisher.accept(command, plan)
    is_second_job = job.inputs.mode == "publish"
    proposal = _prepared(job, publisher.target, base_sha) if is_second_job else prepare(job, plan, base_sha)
    if proposal is None:
        return Outcome("skipped", "The `prepare` job was skipped.")
    require_in_bounds(proposal, job.inputs.path, plan.cycles)
    if job.inputs.mode == "prepare":
        job.leave_for_publish(encode_proposal(proposal))
    if not writes:
        return _unpublished(job, proposal)
    with _kept_on_failure(job, proposal):
        return _publish(job, publisher, _refreshed(job, plan, base_sha), proposal)


def _publish(job: Job, publisher: Publisher, plan: Plan, proposal: Proposal) -> Outcome:
    if proposal.defeats is not None:
        with publisher.optional():
            push_defeats(job.mirror, job.inputs.path, proposal.defeats)
    return publisher.publish(plan, proposal)


@contextmanager
def _kept_on_failure(job: Job, proposal: Proposal) -> Iterator[None]:
    try:
        yield
    except BaseException as error:
        if not proposal.commits:
            raise
        folder = job.leave_for_publish(encode_proposal(proposal))
        if not isinstance(error, NdxError):
            raise
        kept = f"The verified fixes are kept in `{folder / PROPOSAL}`, where a step with `mode: publish` finds them."
        raise type(error)(error.cause, f"{error.remedy} {kept}") from error


def _plan(job: Job, target: Target, base_sha: str, command: Command | None) -> Plan | Skip:
    history = read_history(job.forge, job.mirror, target.branch, base_sha)
    if command:
        return plan_command(history, target, command, job.mirror)
    return plan_run(history, target, job.inputs.cycles, job.env.get("GITHUB_EVENT_NAME") != "workflow_dispatch")


def _refreshed(job: Job, plan: Plan, base_sha: str) -> Plan:
    """The pull request may have been closed or merged while the checks ran. The lease stays on the tip that we saw."""
    now = read_history(job.forge, job.mirror, job.branch, base_sha)
    return replace(
        plan, history=replace(now, tip=plan.history.tip), overtaken=now.open is None and bool(plan.history.open)
    )


def _prepared(job: Job, target: Target, base_sha: str) -> Proposal | None:
    file = job.workspace.root / job.output_folder / PROPOSAL
    if not file.is_file():
        remedy = f"Download the `prepare` job's artifact into `{job.output_folder}`, or set the `output-dir` input."
        raise NdxError(f"There is no `{job.output_folder / PROPOSAL}` to publish.", remedy)
    with file.open("rb") as stream:
        data = stream.read(LARGEST + 1)
    proposal = decode_proposal(data) if data else None
    if proposal and proposal.base_sha != base_sha and not job.mirror.has_ancestor(target.base, proposal.base_sha):
        raise NdxError(
            f"The prepared fixes are not built on a recent commit of `{target.base}`.", "Prepare them again."
        )
    return proposal


def _unpublished(job: Job, proposal: Proposal) -> Outcome:
    healed = replace(proposal.result, cycles=tuple(replace(cycle, commit="") for cycle in proposal.result.cycles))
    links = Links(job.repository_url, proposal.base_sha, job.inputs.path)
    if not healed.cycles:
        return no_fix(healed)
    if job.inputs.dry_run:
        return Outcome("skipped", "This is a dry run, so nothing was pushed.", None, healed, links)
    return Outcome("prepared", "The fixes are ready for the `publish` job.", None, healed, links)


def _base(job: Job) -> str:
    """A tag or a pull request leaves HEAD detached, and an empty workspace has none."""
    ref = job.env.get("GITHUB_REF", "")
    of_event = ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else job.env.get("GITHUB_BASE_REF")
    base = job.inputs.base or job.workspace.branch or of_event or job.mirror.default_branch()
    if base == job.branch:
        raise NdxError(f"`{base}` is both the base and ndx's own branch.", "Set the `base` or the `branch` input.")
    return base


def _base_tip(job: Job, base: str) -> str:
    if sha := job.mirror.fetch(base):
        return sha
    raise NdxError(
        f"The repository has no branch `{base}`.", "Set the `base` input to the branch that the fixes are for."
    )
