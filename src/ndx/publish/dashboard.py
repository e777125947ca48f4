"""The dashboard's issue: finding it, taking its ticks, and writing it when it has changed."""

import re
from dataclasses import dataclass, field

from ndx.model.dashboard import Board
from ndx.model.errors import NdxError
from ndx.model.hosting import Forge, Issue, IssueEdit, Tracker
from ndx.publish.board import with_ticks
from ndx.publish.comments import is_us
from ndx.publish.target import PublishingTarget
from ndx.publish.wire import compressed, decompressed
from ndx.report.dashboard import dashboard, ticked_keys
from ndx.report.markdown import plain

LABEL = "ndx-dashboard"
VERSION = 1
_MARKER = re.compile(r"^<!-- ndx-dashboard v(\d{1,9}) (\S+) (\S*) -->(?=\s*$)", re.MULTILINE)


@dataclass
class DashboardIssue:
    forge: Forge
    tracker: Tracker
    target: PublishingTarget
    runs_url: str
    issue: Issue | None = None
    board: Board = field(default_factory=Board)

    def load(self, edit: IssueEdit | None) -> None:
        """By its label, or by its author where somebody has taken that off."""
        author = self.forge.own_login() or "github-actions[bot]"
        self.issue = self._ours(self.tracker.issues(label=LABEL)) or self._ours(self.tracker.issues(author=author))
        if self.issue is None:
            return
        self.board = read_board(self.issue.body)
        # The edit that started this run counts although an earlier run may have rewritten the issue since.
        if edit and self.issue.is_open and edit.number == self.issue.number:
            self._take_ticks(edit.body, edit.editor)
        self._take_new_ticks(self.issue, seen=edit.body if edit else "")

    def save(self) -> None:
        """People may have ticked boxes, or closed the issue, since it was loaded."""
        if self.issue is None:
            if self.board.has_news:
                prefix = "" if self.target.folder == "." else f"{self.target.folder}: "
                self.issue = self.tracker.open_issue(plain(f"{prefix}ndx dashboard", 200), self._body(), LABEL)
            return
        now = self.tracker.issue(self.issue.number)
        self._take_new_ticks(now, seen=self.issue.body)
        if now.is_open and now.body.replace("\r\n", "\n").strip() != self._body():
            self.tracker.edit_issue(now.number, self._body())

    @property
    def text(self) -> str:
        return dashboard(self.board, self.target.repository_url, self.runs_url)

    def _body(self) -> str:
        return f"{self.text}\n\n<!-- ndx-dashboard v{VERSION} {self.target.branch} {compressed(self.board)} -->"

    def _ours(self, issues: list[Issue]) -> Issue | None:
        marked = [issue for issue in issues if dashboard_branch(issue.body) == self.target.branch]
        trusted = (
            issue
            for issue in sorted(marked, key=lambda issue: (not issue.is_open, issue.number))
            if is_us(self.forge, issue.author) or self.forge.can_write(issue.author.login)
        )
        return next(trusted, None)

    def _take_new_ticks(self, issue: Issue, seen: str) -> None:
        if issue.is_open and issue.body != seen and ticked_keys(issue.body):
            self._take_ticks(issue.body, self.tracker.last_editor(issue.number))

    def _take_ticks(self, body: str, by: str) -> None:
        if self.forge.can_write(by):
            self.board = with_ticks(self.board, read_board(body), ticked_keys(body), by)


def dashboard_branch(body: str) -> str:
    """The branch whose dashboard this is; empty for any other issue."""
    match = _MARKER.search(body)
    return match[2] if match else ""


def read_board(body: str) -> Board:
    match = _MARKER.search(body)
    if match and int(match[1]) > VERSION:
        raise NdxError("A newer ndx wrote the dashboard.", "Use that version of the action, or a later one.")
    return (decompressed(match[3], Board) if match else None) or Board()
