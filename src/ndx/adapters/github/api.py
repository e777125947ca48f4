"""One repository's pull requests and comments, through PyGithub."""

import math
from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from typing import Any, Literal

from github import UnknownObjectException
from github.GitCommit import GitCommit
from github.GithubObject import NotSet
from github.GitTree import GitTree
from github.PullRequest import PullRequest as ApiPullRequest

from ndx.adapters.github.connection import account_of, connect
from ndx.adapters.github.retry import Retry
from ndx.model.errors import NdxError
from ndx.model.hosting import Comment, FileDiff, PullRequest


class GitHubApi:
    """Implements `Forge`."""

    def __init__(self, api_url: str, repository: str, token: str, retry: Retry) -> None:
        self._name = repository
        self._retry = retry
        self._client = connect(api_url, token)
        self._repository = self._client.get_repo(repository)

    def pull_requests(self, branch: str) -> list[PullRequest]:
        return self._retry("list the pull requests", lambda: self._list(branch, "all"))

    def pull_request(self, number: int) -> PullRequest:
        return self._retry("read the pull request", lambda: self._read(self._repository.get_pull(number).complete()))

    def open_pull_requests(self, base: str, most: int) -> list[PullRequest]:
        def listed() -> list[PullRequest]:
            pulls = self._repository.get_pulls(state="open", base=base, sort="updated", direction="desc")
            return [pull for pull in map(self._read, islice(pulls, most)) if (pull.state, pull.base) == ("open", base)]

        return self._retry("list the open pull requests", listed)

    def changed_files(self, number: int, most: int) -> list[FileDiff]:
        def listed() -> list[FileDiff]:
            files = islice(self._repository.get_pull(number).get_files(), most)
            return [FileDiff(file.filename, file.previous_filename or "", file.patch or "") for file in files]

        return self._retry(f"list the files of pull request {number}", listed)

    def calls_left(self) -> float:
        remaining, limit = self._client.requester.rate_limiting
        return remaining if limit > 0 else math.inf

    def open(self, branch: str, base: str, title: str, body: str, draft: bool) -> PullRequest:
        return self._retry(
            "open the pull request",
            lambda: self._read(self._repository.create_pull(base, branch, title=title, body=body, draft=draft)),
            look=lambda: next(iter(self._list(branch, "open")), None),
        )

    def edit(self, number: int, body: str, title: str = "", close: bool = False) -> None:
        pull = self._repository.get_pull(number)
        self._retry(
            "edit the pull request",
            lambda: pull.edit(title=title or NotSet, body=body, state="closed" if close else NotSet),
        )

    def label(self, number: int, labels: Sequence[str]) -> None:
        self._retry("add the labels", lambda: self._repository.get_issue(number).add_to_labels(*labels))

    def request_review(self, number: int, reviewers: Sequence[str]) -> None:
        people = [name for name in reviewers if "/" not in name]
        teams = [name.partition("/")[2] for name in reviewers if "/" in name]
        pull = self._repository.get_pull(number)
        self._retry("request the reviews", lambda: pull.create_review_request(people or NotSet, teams or NotSet))

    def comments(self, number: int) -> list[Comment]:
        return self._retry("read the comments", lambda: self._comments(number))

    def comment(self, number: int, body: str) -> None:
        self._retry(
            "comment on the pull request",
            lambda: self._repository.get_issue(number).create_comment(body).id,
            look=lambda: next((each.id for each in self._comments(number) if each.body.strip() == body.strip()), None),
        )

    def edit_comment(self, number: int, comment: int, body: str) -> None:
        self._retry("edit the comment", lambda: self._repository.get_issue(number).get_comment(comment).edit(body))

    def approve_comment(self, number: int, comment: int) -> None:
        issue = self._repository.get_issue(number)
        self._retry("react to the comment", lambda: issue.get_comment(comment).create_reaction("+1"))

    def can_write(self, login: str) -> bool:
        def permission() -> str:
            try:
                return self._repository.get_collaborator_permission(login)
            except UnknownObjectException:
                return "none"

        return self._retry(f"tell what {login} may do", permission) in ("admin", "maintain", "write")

    def own_login(self) -> str:
        return self._login

    def write_signed_commit(self, tree: str, parent: str, message: str) -> tuple[str, bool]:
        # GitHub signs a commit only if it names no author and no committer.
        requester = self._client.requester
        known_tree = GitTree(requester, {}, {"sha": tree}, completed=True)
        known_parent = GitCommit(requester, {}, {"sha": parent}, completed=True)
        made = self._retry(
            "make a signed commit", lambda: self._repository.create_git_commit(message, known_tree, [known_parent])
        )
        return made.sha, bool(made.verification and made.verification.verified)

    def create_ref(self, ref: str, sha: str) -> None:
        def existing() -> str | None:
            try:
                return self._repository.get_git_ref(ref.removeprefix("refs/")).object.sha
            except UnknownObjectException:
                return None

        self._retry(f"create {ref}", lambda: self._repository.create_git_ref(ref, sha).object.sha, look=existing)

    @cached_property
    def _login(self) -> str:
        try:
            return self._retry("name the token's owner", lambda: self._client.get_user().login) or ""
        except NdxError:
            return ""

    def _list(self, branch: str, state: str) -> list[PullRequest]:
        owner = self._name.partition("/")[0]
        listed = map(self._read, self._repository.get_pulls(state=state, head=f"{owner}:{branch}"))
        # GitHub ignores a filter that it does not understand.
        return sorted((pull for pull in listed if pull.head == branch), key=lambda pull: -pull.number)

    def _comments(self, number: int) -> list[Comment]:
        listed = self._repository.get_issue(number).get_comments()
        return [Comment(comment.id, account_of(comment.user), comment.body or "") for comment in listed]

    def _read(self, pull: ApiPullRequest) -> PullRequest:
        state: Literal["open", "closed", "merged"] = "open"
        if pull.state == "closed":
            state = "merged" if pull.merged_at else "closed"
        return PullRequest(
            number=pull.number,
            url=pull.html_url,
            state=state,
            author=account_of(pull.user),
            base=pull.base.ref,
            head=pull.head.ref if self._is_local(pull.head.raw_data) else "",
            head_sha=pull.head.sha or "",
            body=pull.body or "",
        )

    def _is_local(self, head: dict[str, Any]) -> bool:
        if name := (head.get("repo") or {}).get("full_name"):
            return bool(name.lower() == self._name.lower())
        # All that is left of a deleted fork is its owner's name in the label.
        owner = str(head.get("label") or "").rpartition(":")[0]
        return owner.lower() in ("", self._name.partition("/")[0].lower())
