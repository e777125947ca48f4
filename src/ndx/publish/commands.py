"""`/ndx` commands in comments."""

import re
from dataclasses import dataclass
from datetime import datetime, timedelta

from ndx.model.hosting import HostedCommit
from ndx.model.patch import Refusal
from ndx.publish.record import Decline, Record

_COMMAND = re.compile(r"/ndx(?:\s+(\S+)\s*(.*))?", re.IGNORECASE)
_CYCLES = re.compile(r"(?:cycles?\s+)?(\d{1,6}(?:\s*,\s*\d{1,6}\b)*)(?![^\s,:;.])[\s,:;.-]*(.*)", re.IGNORECASE)
_USAGE = "The commands are `/ndx drop N [reason]`, `/ndx restore`, `/ndx rebase` and `/ndx recreate`."
_LONGEST_REASON = 500
_LONGEST_QUEUE = timedelta(days=1)  # GitHub gives up a job that has waited for longer


@dataclass(frozen=True)
class CommentCommand:
    verb: str
    rest: str
    author: str
    pull: int
    comment: int
    written: datetime | None = None

    @property
    def discards_edits(self) -> bool:
        return self.verb == "recreate"

    @property
    def reply_key(self) -> str:
        return f"reply {self.comment}"


def parse_command(body: str) -> tuple[str, str] | None:
    """The verb and the rest. Only a comment's first line counts, so that quoting a command does nothing."""
    match = _COMMAND.fullmatch(body.strip().partition("\n")[0].strip())
    return ((match[1] or "").lower(), match[2] or "") if match else None


def interpret(command: CommentCommand, record: Record, tip: HostedCommit | None) -> tuple[Decline, ...] | Refusal:
    """What the command drops: nothing, for one that only rebuilds."""
    if command.verb in ("rebase", "recreate"):
        return ()
    match = _CYCLES.fullmatch(command.rest)
    if command.verb != "drop" or not match:
        return Refusal(f"ndx does not know that command. {_USAGE}")
    numbers = list(dict.fromkeys(int(number) for number in match[1].split(",")))
    if unknown := [number for number in numbers if not 1 <= number <= len(record.cycles)]:
        return Refusal(f"There is no cycle {unknown[0]}: this pull request has {len(record.cycles)}.")
    if tip and command.written and timedelta(0) < tip.time - command.written < _LONGEST_QUEUE:
        return Refusal("The cycles were renumbered after you wrote that. Please look again, and repeat it if need be.")
    reason = match[2][:_LONGEST_REASON] or f"declined: dropped from pull request {command.pull}"
    return tuple(
        Decline(record.cycles[number - 1], reason, command.author, f"comment {command.comment}") for number in numbers
    )
