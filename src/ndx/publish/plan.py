"""Whether to run, and on what terms, given the pull request's history and what people have answered."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from ndx.model.dashboard import Instruction
from ndx.model.errors import NdxError
from ndx.model.hosting import Remote
from ndx.model.patch import Refusal
from ndx.publish.commands import CommentCommand, interpret
from ndx.publish.history import PullRequestHistory
from ndx.publish.record import Decline
from ndx.publish.target import PublishingTarget
from ndx.report.markdown import code


@dataclass(frozen=True)
class PublishingPlan:
    history: PullRequestHistory
    cycles: int
    instructions: tuple[Instruction, ...] = ()
    dropping: tuple[Decline, ...] = ()  # by the command in hand
    afresh: bool = False  # push even if the result is the same
    overtaken: bool = False  # the pull request was closed or merged while the run went on

    @property
    def dropped(self) -> tuple[Decline, ...]:
        return self._not_taken_back(dict.fromkeys((*self.history.dropped, *self.dropping)))

    @property
    def declines(self) -> tuple[Decline, ...]:
        return (*self.dropped, *self._not_taken_back(self.history.declined))

    @property
    def has_new_instructions(self) -> bool:
        return {each.key for each in self.instructions} != set(self.history.followed)

    def _not_taken_back(self, declines: Iterable[Decline]) -> tuple[Decline, ...]:
        restored = {(each.occasion, one) for each in self.instructions if each.kind == "restore" for one in each.hashes}
        left = (
            replace(no, claims=tuple(claim for claim in no.claims if (no.origin, claim.hash) not in restored))
            for no in declines
        )
        return tuple(decline for decline in left if decline.claims)


@dataclass(frozen=True)
class Skip:
    history: PullRequestHistory
    reason: str  # Markdown
    pull: int = 0  # where to say so, if anywhere
    key: str = ""  # it is said once for each key


def plan_run(
    history: PullRequestHistory, target: PublishingTarget, cycles: int, keep_size: bool, answers: Sequence[Instruction]
) -> PublishingPlan | Skip:
    """With `keep_size`, a pull request that somebody asked to be larger does not shrink back."""
    _require_same_target(history, target)
    if history.edited:
        return _leave_edits(history, target, "edited")
    instructions = history.standing((*history.instructions, *answers))
    asked = sum(each.kind != "accept" and each.key not in history.followed for each in instructions)
    size = len(history.record.cycles) if keep_size and history.record else 0
    return PublishingPlan(history, max(cycles, size + asked), instructions)


def plan_command(
    history: PullRequestHistory,
    target: PublishingTarget,
    command: CommentCommand,
    remote: Remote,
    answers: Sequence[Instruction],
) -> PublishingPlan | Skip:
    if history.record is None or history.open is None or history.open.number != command.pull:
        reason = "That command works only on ndx's open pull request. On a closed one, `/ndx restore` does."
        return Skip(history, reason, command.pull, command.reply_key)
    _require_same_target(history, target)
    if history.edited and not command.discards_edits:
        return _leave_edits(history, target, command.reply_key)
    dropping = interpret(command, history.record, remote.commit(history.tip) if history.tip else None)
    if isinstance(dropping, Refusal):
        return Skip(history, dropping.reason, command.pull, command.reply_key)
    instructions = history.standing((*history.instructions, *answers))
    return PublishingPlan(
        history, len(history.record.cycles) - len(dropping), instructions, dropping, command.discards_edits
    )


def _leave_edits(history: PullRequestHistory, target: PublishingTarget, key: str) -> Skip:
    way_out = "Delete the branch, or set the `branch` input, and it will carry on."
    if history.record:
        way_out = "Merge the pull request when it is ready, or comment `/ndx recreate` on it to discard that work."
    reason = f"{code(target.branch)} has a commit that ndx did not make, so ndx has stopped updating it. {way_out}"
    return Skip(history, reason, history.latest.number if history.latest else 0, key)


def _require_same_target(history: PullRequestHistory, target: PublishingTarget) -> None:
    remedy = "Give this run a branch of its own with the `branch` input."
    if history.open and history.open.base != target.base:
        cause = f"`{target.branch}` has an open pull request into `{history.open.base}`, not `{target.base}`."
        raise NdxError(cause, remedy)
    if history.record and history.record.folder != target.folder:
        cause = f"`{target.branch}` has an open pull request for `{history.record.folder}`, not `{target.folder}`."
        raise NdxError(cause, remedy)
