"""Commits, pull requests and issues, and the interfaces through which they reach GitHub."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, Protocol

from ndx.model.errors import NdxError


@dataclass(frozen=True)
class FileChange:
    path: str  # from the repository's root
    mode: str  # as git writes it; of the old file for a deletion
    content: bytes | None  # None deletes


@dataclass(frozen=True)
class HostedCommit:
    sha: str
    tree: str
    parents: tuple[str, ...]
    message: str
    time: datetime


@dataclass(frozen=True)
class GitHubAccount:
    login: str
    is_bot: bool = False


@dataclass(frozen=True)
class PullRequest:
    number: int
    url: str
    state: Literal["open", "closed", "merged"]
    author: GitHubAccount
    base: str
    head: str  # the branch; empty when it is in a fork
    head_sha: str
    body: str


@dataclass(frozen=True)
class Comment:
    id: int
    author: GitHubAccount
    body: str


@dataclass(frozen=True)
class FileDiff:
    path: str  # from the repository's root
    old_path: str  # of a renamed file
    hunks: str  # empty for a binary or huge one


@dataclass(frozen=True)
class Issue:
    number: int
    is_open: bool
    author: GitHubAccount
    body: str


@dataclass(frozen=True)
class IssueEdit:
    number: int
    is_open: bool
    body: str  # afterwards
    editor: str


class ForbiddenError(NdxError):
    """The token lacks a permission, or the repository has the feature switched off."""


class BranchMovedError(NdxError):
    """Somebody pushed to the branch after we had looked at it."""


class StaleWorkflowsError(NdxError):
    """GitHub refuses a branch whose workflow files differ from the default branch's."""


class Remote(Protocol):
    """The repository's git side."""

    def fetch(self, branch: str, depth: int = 1) -> str:
        """The branch's tip, now at hand with `depth` commits; empty if there is no such branch."""

    def commit(self, sha: str) -> HostedCommit: ...

    def changes(self, sha: str) -> tuple[FileChange, ...]: ...

    def write_tree(self, parent: str, changes: Sequence[FileChange]) -> str: ...

    def write_commit(self, tree: str, parent: str, message: str) -> str: ...

    def fetch_ref(self, ref: str, depth: int = 1) -> str: ...

    def push(self, ref: str, sha: str, expected: str | None) -> None:
        """Only if the ref is still at `expected` ("" for absent, None for anywhere). An empty `sha` deletes it."""


class Forge(Protocol):
    """The repository's API side. A refusal is an `NdxError`."""

    def pull_requests(self, branch: str) -> list[PullRequest]:
        """Those from this branch of this repository, in any state, the newest first."""

    def pull_request(self, number: int) -> PullRequest: ...

    def open_pull_requests(self, base: str, most: int) -> list[PullRequest]:
        """Anybody's, the most recently updated first."""

    def changed_files(self, number: int, most: int) -> list[FileDiff]: ...

    def calls_left(self) -> float:
        """Under the rate limit, by the last answer. Infinite where the server has none."""

    def open(self, branch: str, base: str, title: str, body: str, draft: bool) -> PullRequest: ...

    def edit(self, number: int, body: str, title: str = "", close: bool = False) -> None: ...

    def label(self, number: int, labels: Sequence[str]) -> None: ...

    def request_review(self, number: int, reviewers: Sequence[str]) -> None: ...

    def comments(self, number: int) -> list[Comment]: ...

    def comment(self, number: int, body: str) -> None: ...

    def edit_comment(self, number: int, comment: int, body: str) -> None: ...

    def approve_comment(self, number: int, comment: int) -> None:
        """React with a thumbs-up."""

    def can_write(self, login: str) -> bool: ...

    def own_login(self) -> str:
        """Of the person whose token this is; empty for an Actions or App token."""

    def write_signed_commit(self, tree: str, parent: str, message: str) -> tuple[str, bool]:
        """The new commit, and whether GitHub did sign it."""

    def create_ref(self, ref: str, sha: str) -> None: ...


class Tracker(Protocol):
    """The repository's issues. A refusal is an `NdxError`."""

    def issues(self, label: str = "", author: str = "") -> list[Issue]:
        """In any state. Where there are hundreds, the most recently updated."""

    def issue(self, number: int) -> Issue: ...

    def open_issue(self, title: str, body: str, label: str) -> Issue: ...

    def edit_issue(self, number: int, body: str) -> None: ...

    def last_editor(self, number: int) -> str:
        """The login of whoever last changed its body."""
