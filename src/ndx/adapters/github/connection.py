"""PyGithub, set up for one repository."""

from github import Auth, Github
from github.NamedUser import NamedUser
from github.Organization import Organization

from ndx.model.hosting import GitHubAccount

PAGE = 100


def connect(api_url: str, token: str) -> Github:
    # A run makes few writes, so PyGithub's pauses between calls would only slow it down.
    return Github(
        base_url=api_url,
        auth=Auth.Token(token) if token else None,
        per_page=PAGE,
        timeout=30,
        retry=None,
        lazy=True,
        seconds_between_requests=None,
        seconds_between_writes=None,
    )


def account_of(user: NamedUser | Organization | None) -> GitHubAccount:
    login = user.login if user else "ghost"
    return GitHubAccount(login, is_bot=login.endswith("[bot]"))
