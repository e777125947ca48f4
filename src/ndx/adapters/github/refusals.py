"""What GitHub's refusals mean, and which setting to change."""

from github import GithubException
from requests import RequestException

from ndx.model.errors import NdxError
from ndx.model.hosting import ForbiddenError

_PERMISSIONS = (
    "Give the job `permissions: {contents: write, pull-requests: write}`, or give the `token` input those rights."
)
_REMEDIES = {
    "not permitted to create or approve pull requests": (
        'Switch on "Allow GitHub Actions to create and approve pull requests" under Settings, Actions, General '
        "(in the organization first, if it is greyed out), or pass an App token as the `token` input."
    ),
    "resource not accessible": _PERMISSIONS,
    "bad credentials": "The `token` input is wrong or has expired; an App token lasts an hour. Renew it.",
    "a pull request already exists": "Run again: ndx will take it over. One `concurrency` group keeps runs apart.",
    "no commits between": "The base has these commits already. Check the `base` and `branch` inputs.",
    "is too long": "This server's limit is lower than github.com's. Lower the `cycles` input.",
    "head invalid": "GitHub does not have the branch. Check that `origin` is this repository, and the `branch` input.",
    "base invalid": "Set the `base` input to a branch of this repository.",
    "draft pull requests are not supported": "Set the `draft` input to false.",
    "only be requested from collaborators": "List only collaborators and their teams in the `reviewers` input.",
    "review cannot be requested from pull request author": "Take the token's owner out of the `reviewers` input.",
    "not found": f"Check that the token can see this repository, and GITHUB_API_URL. {_PERMISSIONS}",
}


def is_rate_limit(error: GithubException) -> bool:
    headers = error.headers or {}
    told = "retry-after" in headers or headers.get("x-ratelimit-remaining") == "0" or "rate limit" in _said(error)
    return error.status == 429 or (error.status == 403 and told)


def refusal(purpose: str, error: GithubException | RequestException) -> NdxError:
    if isinstance(error, RequestException):
        cause = f"GitHub could not be reached to {purpose} ({type(error).__name__})."
        return NdxError(cause, "Check GITHUB_API_URL and the runner's network, then run again.")
    said = _said(error)
    cause = f"GitHub refused to {purpose} ({error.status}: {said.rstrip('.')[:300]})."
    if is_rate_limit(error):
        return NdxError(cause, "That is its rate limit. Run again later, or lower the matrix's `max-parallel`.")
    known = (remedy for words, remedy in _REMEDIES.items() if words in said.lower())
    kind = ForbiddenError if error.status in (403, 404, 410) else NdxError
    return kind(cause, next(known, "Run again later." if error.status >= 500 else _PERMISSIONS))


def _said(error: GithubException) -> str:
    """A validation error keeps its detail in `errors`, sometimes without a message."""
    data = error.data if isinstance(error.data, dict) else {}
    details = [
        detail.get("message") or f"{detail.get('field')} {detail.get('code')}" if isinstance(detail, dict) else detail
        for detail in data.get("errors") or ()
    ]
    return "; ".join(map(str, details)) or str(data.get("message") or "no reason given")
