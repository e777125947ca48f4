"""The tasks that an agent failed, kept under a git ref: a run that fixes nothing has no commit to put them in."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

import msgspec

from ndx.adapters.git.checkout.commits import OWN_IDENTITY
from ndx.adapters.git.checkout.repository import Repository
from ndx.model.agents import FailedAttempt
from ndx.model.progress import Progress

REF = "refs/ndx/agent"
FILE = "failed-tasks.json"
MOST_KEPT = 500


class GitFailedAttempts:
    """One record serves every project of a repository. In a dry run it is read, and added to in memory alone."""

    def __init__(self, directory: Path, dry_run: bool, progress: Progress) -> None:
        self._repository = Repository(directory, directory)
        self._dry_run = dry_run
        self._progress = progress

    def read(self) -> Mapping[str, FailedAttempt]:
        return self._projects.get(self._project, {})

    def record(self, key: str, failed: FailedAttempt) -> None:
        older = [(other, each) for other, each in self.read().items() if other != key]
        # The ref is pushed, and a reason can quote the output of a check; its first line says enough.
        summary = failed.reason.partition("\n")[0][:300].encode(errors="replace").decode()
        self._projects[self._project] = dict([*older, (key, FailedAttempt(failed.fingerprint, summary))][-MOST_KEPT:])
        if not self._dry_run and not self._write():
            self._progress(f"Could not write {REF}, so the next run will try this task again")

    @cached_property
    def _project(self) -> str:
        return self._repository.run("rev-parse", "--show-prefix").encode(errors="replace").decode() or "."

    @cached_property
    def _projects(self) -> dict[str, dict[str, FailedAttempt]]:
        stored = self._repository.attempt("cat-file", "blob", f"{REF}:{FILE}").stdout
        try:
            return msgspec.json.decode(stored, type=dict[str, dict[str, FailedAttempt]])
        except (msgspec.DecodeError, UnicodeDecodeError):
            return {}  # missing or damaged, which costs one more try and nothing else

    def _write(self) -> bool:
        git = self._repository.attempt
        body = msgspec.json.format(msgspec.json.encode(self._projects)) + b"\n"
        blob = git("hash-object", "-w", "--stdin", stdin=body).stdout.strip()
        tree = git("mktree", stdin=b"100644 blob %b\t%b\n" % (blob, FILE.encode())).stdout.decode().strip()
        parent = self._repository.resolve(REF)
        names = zip(("NAME", "EMAIL"), OWN_IDENTITY, strict=True)
        env = {f"GIT_{role}_{field}": value for field, value in names for role in ("AUTHOR", "COMMITTER")}
        options = ("--no-gpg-sign", "-m", "Record a task that the agent failed", *(("-p", parent) if parent else ()))
        commit = git("commit-tree", tree, *options, env=env)
        return commit.ok and git("update-ref", REF, commit.stdout.decode().strip()).ok
