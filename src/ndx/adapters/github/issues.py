"""One repository's issues, through PyGithub."""

from itertools import islice

from github.GithubObject import NotSet
from github.Issue import Issue as ApiIssue

from ndx.adapters.github.connection import PAGE, account_of, connect
from ndx.adapters.github.retry import Retry
from ndx.model.hosting import Issue

_MOST_LISTED = 3 * PAGE
# The REST API does not say who edited an issue.
_EDITOR = """query($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) { editor { __typename login } } }
}"""


class GitHubIssues:
    """Implements `Tracker`."""

    def __init__(self, api_url: str, repository: str, token: str, retry: Retry) -> None:
        self._name = repository
        self._retry = retry
        self._client = connect(api_url, token)
        self._repository = self._client.get_repo(repository)

    def issues(self, label: str = "", author: str = "") -> list[Issue]:
        return self._retry("list the issues", lambda: self._list(label, author))

    def issue(self, number: int) -> Issue:
        return self._retry("read the issue", lambda: _read(self._repository.get_issue(number).complete()))

    def open_issue(self, title: str, body: str, label: str) -> Issue:
        return self._retry(
            "open the issue",
            lambda: _read(self._repository.create_issue(title, body, labels=[label])),
            look=lambda: next((each for each in self._list(label, "") if each.body.strip() == body.strip()), None),
        )

    def edit_issue(self, number: int, body: str) -> None:
        self._retry("edit the issue", lambda: self._repository.get_issue(number).edit(body=body))

    def last_editor(self, number: int) -> str:
        owner, _, name = self._name.partition("/")
        variables = {"owner": owner, "name": name, "number": number}
        _, reply = self._retry(
            "tell who edited the issue", lambda: self._client.requester.graphql_query(_EDITOR, variables)
        )
        editor = reply["data"]["repository"]["issue"]["editor"] or {"__typename": "User", "login": "ghost"}
        return str(editor["login"]) + ("" if editor["__typename"] == "User" else "[bot]")

    def _list(self, label: str, author: str) -> list[Issue]:
        listed = self._repository.get_issues(
            state="all", sort="updated", labels=[label] if label else NotSet, creator=author or NotSet
        )
        # Asking an issue for its `pull_request` would cost a call.
        return [_read(issue) for issue in islice(listed, _MOST_LISTED) if issue.html_url.split("/")[-2] == "issues"]


def _read(issue: ApiIssue) -> Issue:
    return Issue(issue.number, issue.state == "open", account_of(issue.user), issue.body or "")
