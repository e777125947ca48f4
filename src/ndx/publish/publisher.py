"""Brings the branch and its pull request into line with a proposal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Literal
from urllib.parse import quote

from msgspec.structs import replace as amended

from ndx.model.dashboard import Instruction
from ndx.model.errors import NdxError
from ndx.model.hosting import Forge, PullRequest, Remote
from ndx.model.results import HealResult
from ndx.publish.branch import same_commits, write_commits, write_signed_commits
from ndx.publish.commands import CommentCommand
from ndx.publish.comments import say_once
from ndx.publish.history import PullRequestHistory
from ndx.publish.plan import PublishingPlan
from ndx.publish.proposal import Proposal
from ndx.publish.record import Record, marker, read_record, with_record
from ndx.publish.target import PublishingTarget
from ndx.report.footer import footer
from ndx.report.links import WebLinks
from ndx.report.markdown import prose
from ndx.report.pull_request import NO_LINKS, PullRequestText, pull_request

Result = Literal["created", "updated", "unchanged", "nothing-to-fix", "skipped", "prepared"]


@dataclass(frozen=True)
class Outcome:
    result: Result
    message: str  # Markdown
    pull: PullRequest | None = None
    healed: HealResult | None = None  # with the commits as they were published
    links: WebLinks = NO_LINKS


def no_fix(result: HealResult) -> Outcome:
    return Outcome("nothing-to-fix", f"No fix, so no pull request. {prose(result.stopped)}", healed=result)


@dataclass(frozen=True)
class Publisher:
    forge: Forge
    remote: Remote
    target: PublishingTarget
    warn: Callable[[str], None]

    def explain(self, pull: int, key: str, reason: str) -> None:
        """Once for each key, and only where there is a pull request to say it on."""
        if pull:
            with self.optional():
                say_once(self.forge, pull, key, reason)

    def accept(self, command: CommentCommand, plan: PublishingPlan) -> None:
        """A drop is recorded before the rebuild, so that it lasts even if that fails."""
        with self.optional():
            self.forge.approve_comment(command.pull, command.comment)
        pull, record = plan.history.open, plan.history.record
        if plan.dropping and pull and record:
            self.forge.edit(pull.number, with_record(pull.body, amended(record, dropped=plan.dropped)))

    def restore(
        self, command: CommentCommand, history: PullRequestHistory, instructions: tuple[Instruction, ...]
    ) -> None:
        pull, record = next(pair for pair in history.records if pair[0].number == command.pull)
        given = {each.key: each for each in (*record.instructions, *instructions)}
        self.forge.edit(pull.number, with_record(pull.body, amended(record, instructions=tuple(given.values()))))
        with self.optional():
            self.forge.approve_comment(command.pull, command.comment)

    def publish(self, plan: PublishingPlan, proposal: Proposal) -> Outcome:
        if plan.overtaken:
            return Outcome("skipped", "The pull request was closed or merged during this run.", plan.history.latest)
        declined = {claim.hash for decline in plan.declines for claim in decline.claims}
        if any(finding.hash in declined for cycle in proposal.result.cycles for finding in cycle.findings):
            return Outcome("skipped", "A reviewer has declined one of these fixes since they were prepared.")
        if not proposal.commits:
            return self._withdraw(plan, proposal)
        kept = [] if plan.afresh else same_commits(self.remote, self.target.branch, proposal)
        shas = kept or self._push(plan, proposal)
        cycles = tuple(replace(cycle, commit=sha) for cycle, sha in zip(proposal.result.cycles, shas, strict=True))
        healed = replace(proposal.result, cycles=cycles)
        links = WebLinks(self.target.repository_url, proposal.base_sha, self.target.folder)
        record = Record.of(cycles, proposal.base_sha, self.target.folder, plan.dropped)
        given = plan.history.record.instructions if plan.history.record else ()
        record = amended(record, instructions=given, followed=proposal.followed)
        declines = [(claim.text, decline.reason) for decline in plan.declines for claim in decline.claims]
        text = pull_request(healed, links, f"{footer(declines)}\n\n{marker(record)}")
        pull = plan.history.open
        if pull is None:
            return Outcome("created", "Opened a pull request.", self._open(text), healed, links)
        if kept and (not plan.history.ours or record.is_like(read_record(pull.body))):
            return Outcome("unchanged", "The pull request already has these fixes.", pull, healed, links)
        if plan.history.ours:
            self.forge.edit(pull.number, text.body, text.title)
        return Outcome("updated", "Updated the pull request.", pull, healed, links)

    @contextmanager
    def optional(self) -> Iterator[None]:
        """For a call whose failure should not cost the team its fixes."""
        try:
            yield
        except NdxError as error:
            self.warn(str(error))

    def _push(self, plan: PublishingPlan, proposal: Proposal) -> list[str]:
        if self.target.sign:
            shas = write_signed_commits(self.remote, self.forge, proposal, self.warn)
        else:
            shas = write_commits(self.remote, proposal)
        self.remote.push(f"refs/heads/{self.target.branch}", shas[-1], plan.history.tip)
        return shas

    def _open(self, text: PullRequestText) -> PullRequest:
        target = self.target
        try:
            pull = self.forge.open(target.branch, target.base, text.title, text.body, target.draft)
        except NdxError as error:
            by_hand = f"{target.repository_url}/compare/{quote(target.base)}...{quote(target.branch)}?expand=1"
            remedy = f"{error.remedy} The fixes are pushed, so you can also open it yourself: {by_hand}"
            raise NdxError(error.cause, remedy) from error
        # Only now: a label that somebody takes off, or a review that is done, should stay so.
        for apply, names in ((self.forge.label, target.labels), (self.forge.request_review, target.reviewers)):
            if names:
                with self.optional():
                    apply(pull.number, names)
        return pull

    def _withdraw(self, plan: PublishingPlan, proposal: Proposal) -> Outcome:
        pull, record = plan.history.open, plan.history.record
        if pull is None or record is None:
            return no_fix(proposal.result)
        dropped = {claim.hash for decline in plan.dropped for claim in decline.claims}
        hashes = {claim.hash for claim in record.claims}
        if hashes & proposal.unresolved and not hashes & dropped:
            reason = "This run fixed nothing, but the pull request's findings are still in the base, so it stays open."
            return Outcome("unchanged", reason, pull, proposal.result)
        reason = "no fix is left after the drop" if hashes & dropped else "its findings are gone from the base"
        body = with_record(pull.body, amended(record, dropped=plan.dropped, withdrawn=True))
        self.forge.edit(pull.number, body, close=True)
        self.explain(pull.number, "withdrawn", f"ndx closed this pull request because {reason}.")
        with self.optional():
            self.remote.push(f"refs/heads/{self.target.branch}", "", plan.history.tip)
        closed = replace(pull, state="closed")
        return Outcome("nothing-to-fix", f"Closed the pull request because {reason}.", closed, proposal.result)
