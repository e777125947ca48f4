"""The parts of the triggering event that we use. A schedule has no payload, so each of them may be missing."""

from collections.abc import Mapping
from datetime import UTC, datetime
from pathlib import Path

import msgspec
from msgspec import Struct

from ndx.model.errors import NdxError
from ndx.model.hosting import IssueEdit
from ndx.publish.commands import CommentCommand, parse_command


class _User(Struct, frozen=True):
    login: str = ""


class _Comment(Struct, frozen=True):
    id: int = 0
    body: str | None = None
    user: _User | None = None
    created_at: datetime | None = None


class _Issue(Struct, frozen=True):
    number: int = 0
    pull_request: dict[str, object] | None = None
    body: str | None = None
    state: str = "open"


class _Side(Struct, frozen=True):
    ref: str = ""
    sha: str = ""


class EventPull(Struct, frozen=True):
    number: int = 0
    base: _Side = _Side()
    head: _Side = _Side()


class Event(Struct, frozen=True):
    action: str | None = None
    issue: _Issue | None = None
    comment: _Comment | None = None
    pull_request: EventPull | None = None
    sender: _User | None = None
    changes: dict[str, object] | None = None

    @property
    def issue_body(self) -> str:
        return (self.issue.body if self.issue else None) or ""

    @property
    def issue_edit(self) -> IssueEdit | None:
        """Of its body. Whoever changes only the title has not made the ticks."""
        if self.action != "edited" or self.comment or not self.issue or not self.sender:
            return None
        if self.changes and "body" not in self.changes:
            return None
        return IssueEdit(self.issue.number, self.issue.state == "open", self.issue_body, self.sender.login)

    @property
    def command(self) -> CommentCommand | None:
        """A new `/ndx` comment on a pull request. An edit does not count: others than its author can make one."""
        issue, comment = self.issue, self.comment
        if self.action not in (None, "created") or not issue or issue.pull_request is None:
            return None
        if not comment or not comment.user or not (parsed := parse_command(comment.body or "")):
            return None
        written = comment.created_at.astimezone(UTC) if comment.created_at else None
        return CommentCommand(*parsed, comment.user.login, issue.number, comment.id, written)


def read_event(env: Mapping[str, str]) -> Event:
    file = Path(env.get("GITHUB_EVENT_PATH", ""))
    payload = file.read_bytes().strip() if file.is_file() else b""
    try:
        return msgspec.json.decode(payload or b"null", type=Event | None) or Event()
    except msgspec.DecodeError as error:
        raise NdxError(f"The event in {file} cannot be read: {error}.", "Check GITHUB_EVENT_PATH.") from error
