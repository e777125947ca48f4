"""Everything that one run of the Action has to work with."""

import os
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp

from ndx.action.event import read_event
from ndx.action.inputs import read_inputs
from ndx.action.runner import SHORTEST_SECRET, Runner
from ndx.adapters.git.mirror import Mirror
from ndx.adapters.git.origin import Origin
from ndx.adapters.git.workspace import Workspace
from ndx.adapters.github.api import GitHubApi
from ndx.adapters.github.issues import GitHubIssues
from ndx.adapters.github.retry import Retry
from ndx.model.errors import NdxError
from ndx.model.hosting import Forge, Tracker
from ndx.model.shell import Account
from ndx.publish.target import PublishingTarget, branch_for
from ndx.wiring.options import DEFAULT_BRANCH

OUTPUT_FOLDER = "ndx-output"
REPORT = "report.json"
MAP = "map.html"


class Job:
    def __init__(self, env: Mapping[str, str], runner: Runner, scratch: Path) -> None:
        self.env = env
        self.runner = runner
        self.scratch = scratch
        self.inputs = read_inputs(env)
        self.event = read_event(env)
        self.event_name = env.get("GITHUB_EVENT_NAME", "")
        self.deadline = time.monotonic() + self.inputs.time_budget * 60
        self.workspace = Workspace(Path(env.get("GITHUB_WORKSPACE") or ".").absolute())
        self.server = (env.get("GITHUB_SERVER_URL") or "https://github.com").rstrip("/")
        runner.conceal(self.inputs.token, self.inputs.api_key)

    @cached_property
    def repository(self) -> str:
        if "/" not in self.env.get("GITHUB_REPOSITORY", ""):
            cause = "GITHUB_REPOSITORY does not name a repository, so this is no job of GitHub Actions."
            raise NdxError(cause, "On your own machine, run `ndx self-heal`.")
        return self.env["GITHUB_REPOSITORY"]

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    @property
    def repository_url(self) -> str:
        return f"{self.server}/{self.repository}"

    @property
    def branch(self) -> str:
        given = self.inputs.branch
        return branch_for(self.inputs.path, given) if given == DEFAULT_BRANCH else given

    @property
    def writes(self) -> bool:
        """Whether this run may change anything on GitHub."""
        return self.inputs.mode != "prepare" and not self.inputs.dry_run

    def target(self, base: str) -> PublishingTarget:
        inputs = self.inputs
        wishes = inputs.labels, inputs.reviewers, inputs.draft, inputs.sign_commits
        return PublishingTarget(self.branch, base, inputs.path, self.repository_url, *wishes)

    @cached_property
    def forge(self) -> Forge:
        return GitHubApi(self._api_url, self.repository, self.inputs.token, Retry())

    @cached_property
    def tracker(self) -> Tracker:
        """Less patient than the forge: the dashboard is not worth a long wait."""
        return GitHubIssues(self._api_url, self.repository, self.inputs.token, Retry(patience=120))

    @property
    def _api_url(self) -> str:
        # Never a default for another server: its token must not go to github.com.
        default = "https://api.github.com" if self.server == "https://github.com" else f"{self.server}/api/v3"
        address = (self.env.get("GITHUB_API_URL") or default).rstrip("/")
        if not address.startswith(("https://", "http://")):
            raise NdxError(f"`{address}` is not the address of an API.", "Set GITHUB_API_URL.")
        return address

    @cached_property
    def mirror(self) -> Mirror:
        url = self.workspace.origin_url or self.repository_url
        origin = Origin(url, self.server, self.inputs.token)
        self.runner.mask(origin.credential)
        return Mirror(self.scratch / "mirror", origin)

    @property
    def tokens(self) -> list[str]:
        """The token in its two forms. A stand-in such as "x" would be found everywhere."""
        return [self.inputs.token, self.mirror.origin.credential] if len(self.inputs.token) >= SHORTEST_SECRET else []

    def workflow_files(self, base_sha: str) -> dict[str, str]:
        """By path. A run that was started from another branch follows that branch's files."""
        sha = self.env.get("GITHUB_WORKFLOW_SHA") or base_sha
        if sha != base_sha:
            with suppress(NdxError):  # an organization's required workflow is in another repository
                return self.mirror.files_in(self.mirror.fetch_commit(sha), ".github/workflows")
        return self.mirror.files_in(base_sha, ".github/workflows")

    @cached_property
    def account(self) -> Account | None:
        """Who runs the project's commands. Only our image names one."""
        name = self.env.get("NDX_IMAGE_USER")
        if not name or os.geteuid() != 0:
            return None
        import pwd  # not on every system

        entry = pwd.getpwnam(name)
        return Account(entry.pw_uid, entry.pw_gid)

    @cached_property
    def output_folder(self) -> Path:
        """From the workspace where it has to be: no other path means the same to a container and to later steps."""
        if self.inputs.output_dir or self.account or self.inputs.mode in ("prepare", "publish"):
            return Path(self.inputs.output_dir or OUTPUT_FOLDER)
        temporary = Path(self.env.get("RUNNER_TEMP", ""))
        return Path(mkdtemp(prefix="ndx-", dir=temporary if temporary.is_absolute() and temporary.is_dir() else None))

    def write_output(self, name: str, content: bytes) -> Path:
        """The file's path, as later steps should write it."""
        self.workspace.leave_file(self.output_folder / name, content)
        return self.output_folder / name
