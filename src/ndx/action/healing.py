"""The modes that heal: `heal`, and its two halves `prepare` and `publish`. A command or a tick starts one too."""

from dataclasses import replace

from ndx.action.conclusion import conclude
from ndx.action.dashboard import Dashboard
from ndx.action.handover import kept_on_failure, leave_failure, leave_proposal, take_proposal
from ndx.action.job import Job
from ndx.action.preparing import prepare
from ndx.adapters.git.shared_attempts import push_failed_attempts
from ndx.model.errors import NdxError
from ndx.model.hosting import StaleWorkflowsError
from ndx.publish.commands import CommentCommand
from ndx.publish.dashboard import dashboard_branch
from ndx.publish.history import PullRequestHistory, read_history
from ndx.publish.plan import PublishingPlan, Skip, plan_command, plan_run
from ndx.publish.proposal import Proposal, require_in_bounds
from ndx.publish.publisher import Outcome, Publisher, no_fix
from ndx.publish.restoring import restorations
from ndx.report.dashboard import ticked_keys
from ndx.report.links import WebLinks


def run_healing(job: Job) -> None:
    if job.inputs.mode == "prepare":
        leave_proposal(job, None)  # there is an artifact to hand on even when the run is skipped
    elif not job.inputs.token and not job.inputs.dry_run:
        raise NdxError("The `token` input is empty.", "Leave it out to use the job's own, or check the secret's name.")
    if job.event_name == "issue_comment":
        _obey(job, job.event.command)
    elif job.event_name == "issues" and (job.inputs.mode == "auto" or dashboard_branch(job.event.issue_body)):
        _answer_tick(job)
    else:
        _Healing(job, _base(job), None).run()


def _obey(job: Job, command: CommentCommand | None) -> None:
    if command is None:
        return _skip(job, "The comment is no `/ndx` command on a pull request.")
    pull = job.forge.pull_request(command.pull)
    if pull.head != job.branch:
        return _skip(job, "The comment is not on this job's pull request.")
    if not job.forge.can_write(command.author):
        return _skip(job, "Only people with write permission can give commands.")
    return _Healing(job, pull.base, command).run()


def _answer_tick(job: Job) -> None:
    edit = job.event.issue_edit
    if not edit or dashboard_branch(edit.body) != job.branch or not ticked_keys(edit.body):
        return _skip(job, "No box was ticked on this job's dashboard.")
    if not edit.is_open or job.inputs.dashboard is False:
        return _skip(job, "The dashboard is switched off.")
    if not job.forge.can_write(edit.editor):
        Dashboard(job, job.target(_base(job))).save()  # which takes the ticks off again
        return _skip(job, "Only people with write permission can answer on the dashboard.")
    return _Healing(job, _base(job), None).run()


def _skip(job: Job, reason: str) -> None:
    conclude(job, Outcome("skipped", reason))


class _Healing:
    def __init__(self, job: Job, base: str, command: CommentCommand | None) -> None:
        self._job = job
        self._command = command
        self._target = job.target(base)
        self._publisher = Publisher(job.forge, job.mirror, self._target, job.runner.warn)
        self._dashboard = Dashboard(job, self._target)

    def run(self) -> None:
        try:
            outcome = self._on_the_latest_base()
        except NdxError as error:
            leave_failure(self._job, error)
            self._dashboard.show_failure(error)
            raise
        conclude(self._job, outcome, self._dashboard.text)

    def _on_the_latest_base(self) -> Outcome:
        base_sha = self._base_tip()
        try:
            return self._attempt(base_sha)
        except StaleWorkflowsError:
            latest = self._base_tip()
            if latest == base_sha or self._job.inputs.mode == "publish":
                raise
        self._job.runner.log("A workflow changed on the base during the run; rebuilding on the new base")
        return self._attempt(latest)

    def _attempt(self, base_sha: str) -> Outcome:
        plan = self._plan(self._history(base_sha))
        if isinstance(plan, PublishingPlan):
            outcome = self._follow(plan, base_sha)
        else:
            outcome = Outcome("skipped", plan.reason)
            if self._job.writes:
                self._publisher.explain(plan.pull, plan.key, plan.reason)
        self._dashboard.show(outcome, plan)
        return outcome

    def _plan(self, history: PullRequestHistory) -> PublishingPlan | Skip:
        job, command, answers = self._job, self._command, self._dashboard.instructions
        if command and command.verb != "restore":
            plan = plan_command(history, self._target, command, job.mirror, answers)
            if isinstance(plan, PublishingPlan) and job.writes:
                self._publisher.accept(command, plan)
            return plan
        if command:
            if not (restored := restorations(history, command)):
                return Skip(history, "Nothing was declined on this pull request.", command.pull, command.reply_key)
            if job.writes:
                self._publisher.restore(command, history, restored)
            answers += restored
        return plan_run(history, self._target, job.inputs.cycles, job.event_name != "workflow_dispatch", answers)

    def _follow(self, plan: PublishingPlan, base_sha: str) -> Outcome:
        job = self._job
        is_routine = job.event_name == "schedule" and not plan.has_new_instructions
        if is_routine and plan.history.has_current_model_work(base_sha):
            return Outcome("unchanged", "The base has not moved, so the model's fixes stand.", plan.history.open)
        make = take_proposal if job.inputs.mode == "publish" else prepare
        proposal = make(job, plan, self._target, base_sha)
        if proposal is None:
            return Outcome("skipped", "The `prepare` job was skipped.")
        require_in_bounds(proposal, job.inputs.path, plan.cycles)
        if not job.writes:
            return _unpublished(job, proposal)
        with kept_on_failure(job, proposal):
            if proposal.failed_attempts is not None:
                with self._publisher.optional():
                    push_failed_attempts(job.mirror, job.inputs.path, proposal.failed_attempts)
            return self._publisher.publish(self._refreshed(plan, base_sha), proposal)

    def _refreshed(self, plan: PublishingPlan, base_sha: str) -> PublishingPlan:
        """The pull request may have been closed or merged meanwhile. The lease stays on the tip that we saw."""
        now = self._history(base_sha)
        overtaken = now.open is None and bool(plan.history.open)
        return replace(plan, history=replace(now, tip=plan.history.tip), overtaken=overtaken)

    def _history(self, base_sha: str) -> PullRequestHistory:
        return read_history(self._job.forge, self._job.mirror, self._target.branch, base_sha)

    def _base_tip(self) -> str:
        if sha := self._job.mirror.fetch(self._target.base):
            return sha
        remedy = "Set the `base` input to the branch that the fixes are for."
        raise NdxError(f"The repository has no branch `{self._target.base}`.", remedy)


def _unpublished(job: Job, proposal: Proposal) -> Outcome:
    if job.inputs.mode == "prepare":
        leave_proposal(job, proposal)
    healed = replace(proposal.result, cycles=tuple(replace(cycle, commit="") for cycle in proposal.result.cycles))
    links = WebLinks(job.repository_url, proposal.base_sha, job.inputs.path)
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
