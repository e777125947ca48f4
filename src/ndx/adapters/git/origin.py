"""Git calls that may carry the token: they run no hooks, and send one credential at most."""

import os
import re
import shutil
import time
from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from urllib.parse import urlsplit

from ndx.model.errors import NdxError
from ndx.model.hosting import BranchMovedError, ForbiddenError, StaleWorkflowsError

_WAITS = (1, 2, 4, 8)  # seconds, between the attempts
_PASSING_FAULT = re.compile(
    r"(error:|HTTP) (5\d\d|408|429)|timed? ?out|Connection reset|early EOF|Empty reply|hung up|Internal Server Error"
    r"|Could not resolve host|try again",
    re.IGNORECASE,
)
_PERMISSIONS = "Give the job `permissions: {contents: write}`, or check the `token` input."
_REFUSALS: list[tuple[str, type[NdxError], str]] = [
    ("stale info", BranchMovedError, "Somebody pushed to it during this run, and nothing was overwritten. Run again."),
    (
        "refusing to allow .* workflow",
        StaleWorkflowsError,
        "ndx changes no workflow, but GitHub also refuses a branch whose base is behind on one. Run again, or pass a "
        "`token` that has the `workflows` permission.",
    ),
    ("verified signatures", NdxError, "Set the `sign-commits` input to true."),
    ("GH006|GH013|protected branch", NdxError, "Exempt the branch from that rule, or set the `branch` input."),
    ("cannot lock ref", NdxError, "The name of another branch is in the way. Delete it, or set the `branch` input."),
    ("error: 40[13]|denied|Authentication failed|could not read Username|not found", ForbiddenError, _PERMISSIONS),
]


@dataclass(frozen=True)
class Origin:
    url: str
    server: str = ""  # the only one that is sent the token
    token: str = field(default="", repr=False)

    @property
    def credential(self) -> str:
        return b64encode(f"x-access-token:{self.token}".encode()).decode() if self.token else ""

    def call(self, directory: Path, command: list[str], *refs: str) -> str:
        """Run a git command that talks to the origin. Each is safe to repeat: a push has a lease."""
        for wait in (*_WAITS, None):
            status, output, errors = _execute(directory, [*command, "--", self.url, *refs], self._settings())
            if not status or wait is None or not _may_pass(command[0], errors):
                break
            time.sleep(wait)
        if status:
            raise _refusal(command[0], errors)
        return os.fsdecode(output)

    def may_push(self, directory: Path, sha: str) -> bool:
        """A dry run asks for the right, and sends nothing."""
        try:
            self.call(directory, ["push", "--dry-run", "--no-signed"], f"{sha}:refs/ndx/dry-run")
        except ForbiddenError:
            return False
        return True

    def _settings(self) -> list[tuple[str, str]]:
        server = urlsplit(self.server)
        if not self.token or server.scheme not in ("http", "https"):
            return []
        # The empty value clears the header that actions/checkout left; GitHub refuses a request with two.
        key = f"http.{server.scheme}://{server.netloc}/.extraheader"
        return [(key, ""), (key, f"AUTHORIZATION: basic {self.credential}"), ("credential.helper", "")]


def git_bytes(directory: Path, *arguments: str, stdin: bytes = b"", **environment: str) -> bytes:
    status, output, errors = _execute(directory, list(arguments), [], stdin, **environment)
    if status:
        raise NdxError(f"`git {arguments[0]}` failed in {directory}: {_gist(errors)}", "Put that right and run again.")
    return output


def git_text(directory: Path, *arguments: str, stdin: bytes = b"", **environment: str) -> str:
    return os.fsdecode(git_bytes(directory, *arguments, stdin=stdin, **environment)).rstrip("\n")


def git_answer(directory: Path, *arguments: str) -> str:
    """For a question to which a failure means "none"."""
    status, output, _ = _execute(directory, list(arguments), [])
    return "" if status else os.fsdecode(output).rstrip("\n")


def _config_environment(settings: list[tuple[str, str]]) -> dict[str, str]:
    """Settings as variables, after any that are there. Unlike arguments, other users cannot read these."""
    first = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(first + len(settings))}
    for index, (key, value) in enumerate(settings, first):
        variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": value}
    return variables


def _execute(
    directory: Path, arguments: list[str], settings: list[tuple[str, str]], stdin: bytes = b"", **environment: str
) -> tuple[int, bytes, str]:
    if not shutil.which("git"):
        raise NdxError("git is not installed.", "Install it, or put it on PATH.")
    from git import Git  # slow to import, and that fails without git

    always = [
        ("core.hooksPath", os.devnull),
        ("core.fsmonitor", "false"),
        ("gc.auto", "0"),
        ("maintenance.auto", "false"),
        ("http.lowSpeedLimit", "1"),
        ("http.lowSpeedTime", "300"),
    ]
    environment |= _config_environment(always + settings) | {"GIT_TERMINAL_PROMPT": "0"}
    with TemporaryFile() as source:
        source.write(stdin)
        source.seek(0)
        result: tuple[int, bytes, str] = Git(directory).execute(
            ["git", *arguments],
            istream=source,
            env=environment,
            with_extended_output=True,
            with_exceptions=False,
            stdout_as_string=False,
            strip_newline_in_stdout=False,
        )
    return result


def _may_pass(verb: str, errors: str) -> bool:
    """GitHub has many words for a passing fault, and a push carries a run's work: only a known refusal ends it."""
    is_known = any(re.search(pattern, errors) for pattern, _, _ in _REFUSALS)
    return bool(_PASSING_FAULT.search(errors)) or (verb == "push" and not is_known)


def _refusal(verb: str, errors: str) -> NdxError:
    cause = f"`git {verb}` failed: {_gist(errors)}"
    for pattern, kind, remedy in _REFUSALS:
        if re.search(pattern, errors):
            return kind(cause, remedy)
    return NdxError(cause, "Check that `origin` or GITHUB_SERVER_URL can be reached from the runner, then run again.")


def _gist(errors: str) -> str:
    lines = [line.strip() for line in errors.splitlines() if not line.startswith(("hint:", "To "))]
    return " ".join(filter(None, lines))[:600].rstrip(".") + "."
