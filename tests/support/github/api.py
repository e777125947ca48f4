"""The state behind the loopback GitHub's API, with the refusals of the real one."""

import re
import subprocess
from dataclasses import dataclass, field

from tests.support.repository import git

NAME = "acme/shop"
BOT = "github-actions[bot]"
TOKEN, READ_TOKEN, APP_TOKEN, PERSONAL_TOKEN = (
    "dummy-job-token",
    "dummy-read-token",
    "dummy-app-token",
    "dummy-own-token",
)
TOKENS = {TOKEN: BOT, READ_TOKEN: BOT, APP_TOKEN: "healer[bot]", PERSONAL_TOKEN: "maintainer"}
PERMISSIONS = {"maintainer": "admin", "colleague": "write", "visitor": "read"}
SIGNED_BY = ("-c", "user.name=GitHub", "-c", "user.email=noreply@github.example")
NOT_ACCESSIBLE = 403, {"message": "Resource not accessible by integration"}
STATUSES = {"A": "added", "D": "removed", "M": "modified", "R": "renamed"}
NOT_FOUND = 404, {"message": "Not Found"}


class RefusedError(Exception):
    """With the status and the body."""


def invalid(**detail):
    return RefusedError(422, {"message": "Validation Failed", "errors": [{"code": "custom", **detail}]})


@dataclass
class Pull:
    number: int
    head: str
    base: str = "main"
    title: str = ""
    body: str = ""
    author: str = BOT
    repository: str = NAME  # of the head
    state: str = "open"
    merged: bool = False
    draft: bool = False
    sha: str = ""  # follows the branch while it is open
    labels: list = field(default_factory=list)
    reviewers: list = field(default_factory=list)


@dataclass
class Issue:
    number: int
    title: str
    body: str
    author: str = BOT
    labels: list = field(default_factory=list)
    state: str = "open"
    editor: str = ""


@dataclass
class Comment:
    id: int
    pull: int
    author: str
    body: str
    reactions: list = field(default_factory=list)


class Api:
    def __init__(self, url, remote):
        self.url = url
        self.api_url = f"{url}/api/v3"
        self.remote = remote
        self.pulls = []
        self.issues = []
        self.comments = []
        self.may_write_issues = False  # `issues: write`
        self.may_open = True  # "Allow GitHub Actions to create and approve pull requests"
        self.filters = True

    def tip(self, ref):
        arguments = ["git", "rev-parse", "--verify", "--quiet", ref]
        return subprocess.run(arguments, cwd=self.remote, capture_output=True, text=True).stdout.strip()

    def add_pull(self, head, **fields):
        self.pulls.append(Pull(self._next_number(), head, sha=self.tip(head), **fields))
        return self.pulls[-1]

    def add_issue(self, title, body, **fields):
        self.issues.append(Issue(self._next_number(), title, body, **fields))
        return self.issues[-1]

    def add_comment(self, number, author, body):
        self.comments.append(Comment(len(self.comments) + 101, number, author, body))
        return self.comments[-1]

    def close(self, pull, merged=False):
        pull.sha, pull.state, pull.merged = self.tip(pull.head) or pull.sha, "closed", merged

    def route(self, request, token, query, body):
        if token not in TOKENS:
            raise RefusedError(401, {"message": "Bad credentials"})
        if token == READ_TOKEN and not request.startswith(("GET", "POST /graphql")):
            raise RefusedError(*NOT_ACCESSIBLE)
        user = TOKENS[token]
        routes = {
            r"GET /user": lambda: self._whoami(user),
            r"GET /collaborators/([^/]+)/permission": self._permission,
            r"GET /pulls": lambda: self._list(query),
            r"POST /pulls": lambda: self._open(user, body),
            r"GET /pulls/(\d+)": lambda number: (200, self._pull(self._numbered(number))),
            r"PATCH /pulls/(\d+)": lambda number: self._edit(self._numbered(number), body),
            r"POST /pulls/(\d+)/requested_reviewers": lambda number: self._request(self._numbered(number), body),
            r"GET /pulls/(\d+)/files": lambda number: self._files(self._numbered(number)),
            r"GET /issues": lambda: self._list_issues(query),
            r"POST /issues": lambda: self._open_issue(user, body),
            r"GET /issues/(\d+)": lambda number: (200, self._issue(self._numbered(number))),
            r"PATCH /issues/(\d+)": lambda number: self._edit_issue(self._numbered(number), user, body),
            r"POST /graphql": lambda: self._editor(self._numbered(body["variables"]["number"])),
            r"POST /issues/(\d+)/labels": lambda number: self._label(self._numbered(number), body),
            r"GET /issues/(\d+)/comments": lambda number: self._list_comments(int(number)),
            r"POST /issues/(\d+)/comments": lambda number: self._add_comment(int(number), user, body),
            r"PATCH /issues/comments/(\d+)": lambda id: self._edit_comment(self.comments[int(id) - 101], body),
            r"POST /issues/comments/(\d+)/reactions": lambda id: self._react(self.comments[int(id) - 101], body),
            r"POST /git/commits": lambda: self._commit(user, body),
            r"POST /git/refs": lambda: self._create_ref(body),
            r"GET /git/ref/(.+)": lambda name: self._ref(200, f"refs/{name}"),
        }
        (call,) = [(handle, match) for pattern, handle in routes.items() if (match := re.fullmatch(pattern, request))]
        return call[0](*call[1].groups())

    def _next_number(self):
        return len(self.pulls) + len(self.issues) + 1

    def _numbered(self, number):
        return next(each for each in (*self.pulls, *self.issues) if each.number == int(number))

    def _whoami(self, user):
        return NOT_ACCESSIBLE if user.endswith("[bot]") else (200, _user(user) | {"user_view_type": "public"})

    def _permission(self, login):
        return (200, {"permission": PERMISSIONS[login]}) if login in PERMISSIONS else NOT_FOUND

    def _list(self, query):
        pulls = [pull for pull in reversed(self.pulls) if query.get("state", "open") in ("all", pull.state)]
        if self.filters and ":" in query.get("head", ""):
            pulls = [pull for pull in pulls if query["head"] == f"{pull.repository.split('/')[0]}:{pull.head}"]
        return 200, [self._pull(pull) for pull in pulls if query.get("base", pull.base) == pull.base]

    def _files(self, pull):
        span, files = f"{pull.base}...{pull.head}", []
        for line in git(self.remote, "diff", "--name-status", span).splitlines() if self.tip(pull.head) else ():
            status, *paths = line.split("\t")
            _, start, hunks = git(self.remote, "diff", span, "--", *paths).partition("@@")
            renamed = {"previous_filename": paths[0]} if status[0] == "R" else {}
            files.append({"filename": paths[-1], "status": STATUSES[status[0]], "patch": start + hunks, **renamed})
        return 200, files

    def _list_issues(self, query):
        """Pull requests count as issues."""
        found = [each for each in (*self.issues, *self.pulls) if query.get("state", "open") in ("all", each.state)]
        found = [each for each in found if query.get("creator", each.author) == each.author]
        return 200, [self._issue(each) for each in found if "labels" not in query or query["labels"] in each.labels]

    def _open_issue(self, user, body):
        if not self.may_write_issues:
            return NOT_ACCESSIBLE
        _check_lengths(body)
        return 201, self._issue(self.add_issue(body["title"], body["body"], author=user, labels=body["labels"]))

    def _edit_issue(self, issue, user, body):
        if not self.may_write_issues:
            return NOT_ACCESSIBLE
        _check_lengths(body)
        issue.body, issue.editor = body["body"], user
        return 200, self._issue(issue)

    def _editor(self, issue):
        editor = {"__typename": _user(issue.editor)["type"], "login": issue.editor.removesuffix("[bot]")}
        return 200, {"data": {"repository": {"issue": {"editor": editor if issue.editor else None}}}}

    def _open(self, user, body):
        head, base = body["head"], body["base"]
        if user == BOT and not self.may_open:
            return 403, {"message": "GitHub Actions is not permitted to create or approve pull requests."}
        if not self.tip(head):
            raise invalid(field="head", code="invalid")
        if any((pull.head, pull.repository, pull.state) == (head, NAME, "open") for pull in self.pulls):
            raise invalid(message=f"A pull request already exists for acme:{head}.")
        if not git(self.remote, "rev-list", f"{base}..{head}"):
            raise invalid(message=f"No commits between {base} and {head}")
        _check_lengths(body)
        fields = {name: body[name] for name in ("base", "title", "body", "draft")}
        return 201, self._pull(self.add_pull(head, author=user, **fields))

    def _edit(self, pull, body):
        _check_lengths(body)
        if body.get("state") == "closed":
            self.close(pull)
        pull.title, pull.body = body.get("title", pull.title), body.get("body", pull.body)
        return 200, self._pull(pull)

    def _request(self, pull, body):
        if not PERMISSIONS.keys() >= set(body.get("reviewers", [])):
            return 422, {"message": "Reviews may only be requested from collaborators."}
        pull.reviewers += body.get("reviewers", []) + [f"team {name}" for name in body.get("team_reviewers", [])]
        return 201, self._pull(pull)

    def _label(self, pull, names):
        pull.labels += names
        return 200, [{"name": name} for name in pull.labels]

    def _list_comments(self, number):
        return 200, [self._comment(comment) for comment in self.comments if comment.pull == number]

    def _add_comment(self, number, user, body):
        _check_lengths(body)
        return 201, self._comment(self.add_comment(number, user, body["body"]))

    def _edit_comment(self, comment, body):
        comment.body = body["body"]
        return 200, self._comment(comment)

    def _react(self, comment, body):
        comment.reactions.append(body["content"])
        return 201, {"content": body["content"]}

    def _commit(self, user, body):
        parents = [word for parent in body["parents"] for word in ("-p", parent)]
        sha = git(self.remote, *SIGNED_BY, "commit-tree", body["tree"], *parents, "-m", body["message"])
        signed = user.endswith("[bot]") and not body.keys() & {"author", "committer"}
        return 201, {"sha": sha, "verification": {"verified": signed}}

    def _create_ref(self, body):
        if self.tip(body["ref"]):
            return 422, {"message": "Reference already exists"}
        git(self.remote, "update-ref", body["ref"], body["sha"])
        return self._ref(201, body["ref"])

    def _ref(self, status, ref):
        return (status, {"ref": ref, "object": {"sha": self.tip(ref)}}) if self.tip(ref) else NOT_FOUND

    def _pull(self, pull):
        sha = self.tip(pull.head) if pull.state == "open" else pull.sha
        return {
            "url": f"{self.api_url}/repos/{NAME}/pulls/{pull.number}",
            "issue_url": f"{self.api_url}/repos/{NAME}/issues/{pull.number}",
            "html_url": f"{self.url}/{NAME}/pull/{pull.number}",
            **{name: getattr(pull, name) for name in ("number", "state", "title", "body", "draft")},
            "user": _user(pull.author),
            "merged_at": "2020-01-02T00:00:00Z" if pull.merged else None,
            "head": {"ref": pull.head, "sha": sha, "repo": {"full_name": pull.repository}},
            "base": {"ref": pull.base, "repo": {"full_name": NAME}},
        }

    def _issue(self, issue):
        return {
            "url": f"{self.api_url}/repos/{NAME}/issues/{issue.number}",
            "html_url": f"{self.url}/{NAME}/{'issues' if isinstance(issue, Issue) else 'pull'}/{issue.number}",
            **{name: getattr(issue, name) for name in ("number", "state", "title", "body", "labels")},
            "user": _user(issue.author),
        }

    def _comment(self, comment):
        url = f"{self.api_url}/repos/{NAME}/issues/comments/{comment.id}"
        return {"id": comment.id, "url": url, "body": comment.body, "user": _user(comment.author)}


def _user(login):
    return {"login": login, "type": "Bot" if login.endswith("[bot]") else "User"}


def _check_lengths(body):
    for name, most in (("title", 256), ("body", 65536)):
        if len(body.get(name, "")) > most:
            raise invalid(message=f"{name} is too long (maximum is {most} characters)")
