"""The dashboard's part in a run. Whatever GitHub says to it, the run goes on."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from posixpath import basename
from urllib.parse import quote

from msgspec.structs import replace

from ndx.action.job import Job
from ndx.model.dashboard import Instruction
from ndx.model.errors import NdxError
from ndx.model.hosting import ForbiddenError
from ndx.publish.board import with_result
from ndx.publish.dashboard import DashboardIssue
from ndx.publish.plan import PublishingPlan, Skip
from ndx.publish.publisher import Outcome
from ndx.publish.target import PublishingTarget
from ndx.report.cycle_section import cycle_title


class Dashboard:
    def __init__(self, job: Job, target: PublishingTarget) -> None:
        self._job = job
        # Not the address of this run, or the same failure would change the issue every time.
        workflow = quote(basename(job.env.get("GITHUB_WORKFLOW_REF", "").partition("@")[0]))
        runs_url = f"{job.repository_url}/actions" + (f"/workflows/{workflow}" if workflow else "")
        self._issue = DashboardIssue(job.forge, job.tracker, target, runs_url)
        self._is_reachable = job.inputs.dashboard is not False
        if self._is_reachable:
            with self._optional():
                self._issue.load(job.event.issue_edit)

    @property
    def instructions(self) -> tuple[Instruction, ...]:
        return self._issue.board.instructions

    @property
    def text(self) -> str:
        return self._issue.text

    def show(self, outcome: Outcome, plan: PublishingPlan | Skip) -> None:
        board = replace(self._issue.board, failure="", pause="")
        standing = plan.history.standing(board.instructions)
        pull = outcome.pull or plan.history.open
        number = pull.number if pull and pull.state == "open" else 0
        fixes = board.fixes if number == board.pull else ()
        if isinstance(plan, Skip):
            board = replace(board, pause=plan.reason if plan.history.edited else "")
        elif outcome.healed:
            board = with_result(board, outcome.healed, plan, datetime.now(UTC).date().isoformat())
            if number and outcome.pull:
                fixes = tuple(cycle_title(cycle)[:200] for cycle in outcome.healed.cycles) or fixes
        self._issue.board = replace(board, pull=number, fixes=fixes, instructions=standing)
        self.save()

    def show_failure(self, error: NdxError) -> None:
        """Without the output of commands that follows the first line: an issue is read more widely than a log."""
        self._issue.board = replace(self._issue.board, failure=error.summary[:1000])
        self.save()

    def save(self) -> None:
        if self._is_reachable and self._job.writes:
            with self._optional():
                self._issue.save()

    @contextmanager
    def _optional(self) -> Iterator[None]:
        try:
            yield
        except NdxError as error:
            self._is_reachable = False  # or an issue that could not be read would be opened a second time
            if not isinstance(error, ForbiddenError):
                self._job.runner.warn(f"The dashboard is not updated. {error}")
                return
            tell = self._job.runner.warn if self._job.inputs.dashboard else self._job.runner.log
            tell("The dashboard is in the job summary alone. As an issue, it needs `issues: write`, and issues on.")
