"""A bounded retry. PyGithub's own repeats a POST blindly, and can sleep for an hour."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from github import GithubException
from requests import RequestException

from ndx.adapters.github.refusals import is_rate_limit, refusal

T = TypeVar("T")

ATTEMPTS = 4
SECONDARY_LIMIT_SECONDS = 60


@dataclass
class Retry:
    sleep: Callable[[float], None] = time.sleep
    patience: float = 900  # the seconds that may still be spent waiting, over the whole run

    def __call__(self, purpose: str, call: Callable[[], T], look: Callable[[], T | None] = lambda: None) -> T:
        """A write can land although its answer is lost, so `look` is asked for its result before it is repeated."""
        attempt = 0
        while True:
            try:
                found = look() if attempt else None
                return call() if found is None else found
            except (GithubException, RequestException) as error:
                wait = _wait(error, attempt)
                attempt += 1
                if wait is None or wait > self.patience or attempt == ATTEMPTS:
                    raise refusal(purpose, error) from error
                self.patience -= wait
                self.sleep(wait)


def _wait(error: GithubException | RequestException, attempt: int) -> float | None:
    """None when trying again cannot help."""
    backoff = 2.0**attempt
    if isinstance(error, RequestException):
        return backoff
    if not is_rate_limit(error):
        # For a moment after its creation, a pull request may be unknown to the rest of GitHub.
        passing = error.status in (500, 502, 503, 504) or "Could not resolve to a node" in str(error.data)
        return backoff if passing else None
    headers = error.headers or {}
    if headers.get("retry-after", "").isdigit():
        return float(headers["retry-after"])
    if headers.get("x-ratelimit-remaining") == "0" and headers.get("x-ratelimit-reset", "").isdigit():
        return max(float(headers["x-ratelimit-reset"]) - time.time(), 0) + 1
    return SECONDARY_LIMIT_SECONDS * backoff
