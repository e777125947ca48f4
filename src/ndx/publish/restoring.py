"""`/ndx restore`. GitHub does not reopen a pull request whose branch was pushed to since, so that is no way back."""

from ndx.model.dashboard import Instruction
from ndx.publish.commands import CommentCommand
from ndx.publish.history import PullRequestHistory, refusals


def restorations(history: PullRequestHistory, command: CommentCommand) -> tuple[Instruction, ...]:
    """They take back all that was declined on the pull request with the comment."""
    declines = (no for pull, record in history.records if pull.number == command.pull for no in refusals(pull, record))
    return tuple(
        Instruction("restore", tuple(claim.hash for claim in decline.claims), decline.origin, by=command.author)
        for decline in declines
    )
