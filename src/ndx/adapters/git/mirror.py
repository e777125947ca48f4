"""A private, bare repository from which we fetch and push. No command of the project has ever run in it."""

import os
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

from ndx.adapters.git.origin import Origin, git_answer, git_bytes, git_text
from ndx.adapters.git.revisions import read_changes
from ndx.model.checkout import Identity
from ndx.model.errors import NdxError
from ndx.model.hosting import FileChange, HostedCommit

BOT = Identity("github-actions[bot]", "41898282+github-actions[bot]@users.noreply.github.com")
_AS_BOT = {
    "GIT_AUTHOR_NAME": BOT.name,
    "GIT_AUTHOR_EMAIL": BOT.email,
    "GIT_COMMITTER_NAME": BOT.name,
    "GIT_COMMITTER_EMAIL": BOT.email,
}
_DEPTHS = (2, 64, 1024, 2**31 - 1)


class Mirror:
    """Implements `Remote`."""

    def __init__(self, directory: Path, origin: Origin) -> None:
        self.directory = directory
        self.origin = origin
        directory.mkdir(mode=0o700)
        git_text(directory, "init", "--quiet", "--bare", "--template=")

    def default_branch(self) -> str:
        first = self.origin.call(self.directory, ["ls-remote", "--symref"], "HEAD").partition("\t")[0]
        return first.removeprefix("ref: refs/heads/") if first.startswith("ref: ") else ""

    def tips(self, pattern: str) -> dict[str, str]:
        lines = self.origin.call(self.directory, ["ls-remote"], pattern).splitlines()
        return {ref: sha for sha, _, ref in (line.partition("\t") for line in lines)}

    def fetch(self, branch: str, depth: int = 1) -> str:
        return self.fetch_ref(f"refs/heads/{branch}", depth)

    def fetch_ref(self, ref: str, depth: int = 1) -> str:
        if ref not in self.tips(ref):
            return ""
        self._fetch(depth, f"+{ref}:{ref}")
        return git_text(self.directory, "rev-parse", "--verify", ref)

    def fetch_commit(self, sha: str) -> str:
        self._fetch(1, sha)
        return sha

    def fetch_fork_point(self, base: str, head: str) -> str:
        """Fetch two commits, with as much history as it takes to find where they parted."""
        for depth in _DEPTHS:
            self._fetch(depth, f"+{base}:refs/review/base", f"+{head}:refs/review/head")
            if found := git_answer(self.directory, "merge-base", base, head):
                return found
        raise NdxError("The pull request and its base have no commit in common.", "Rebase it on the base.")

    def has_ancestor(self, branch: str, sha: str) -> bool:
        """Among its recent commits."""
        return sha in git_text(self.directory, "rev-list", self.fetch(branch, _DEPTHS[1])).split()

    def commit(self, sha: str) -> HostedCommit:
        # The raw object, because elsewhere a shallow repository hides the parents that it lacks.
        header, _, message = git_text(self.directory, "cat-file", "commit", sha).partition("\n\n")
        fields = [line.partition(" ")[::2] for line in header.split("\n")]
        parents = tuple(value for key, value in fields if key == "parent")
        seconds = int(dict(fields)["committer"].split()[-2])
        return HostedCommit(sha, dict(fields)["tree"], parents, message, datetime.fromtimestamp(seconds, UTC))

    def changes(self, sha: str) -> tuple[FileChange, ...]:
        return read_changes(self.directory, sha)

    def file(self, sha: str, path: str) -> str:
        """Empty if the commit does not have it."""
        return git_answer(self.directory, "cat-file", "blob", f"{sha}:{path}")

    def files_in(self, sha: str, folder: str) -> dict[str, str]:
        paths = git_text(self.directory, "ls-tree", "--name-only", "-z", sha, f"{folder}/").split("\0")[:-1]
        return {path: self.file(sha, path) for path in paths}

    def write_tree(self, parent: str, changes: Sequence[FileChange]) -> str:
        entries = b"".join(self._entry(change, parent) for change in changes)
        git_text(self.directory, "read-tree", parent or "--empty")
        git_text(self.directory, "update-index", "-z", "--index-info", stdin=entries)
        return git_text(self.directory, "write-tree")

    def write_commit(self, tree: str, parent: str, message: str) -> str:
        arguments = ["commit-tree", "--no-gpg-sign", *(["-p", parent] if parent else []), tree]
        return git_text(self.directory, *arguments, stdin=message.encode(), **_AS_BOT)

    def push(self, ref: str, sha: str, expected: str | None) -> None:
        lease = "--force" if expected is None else f"--force-with-lease={ref}:{expected}"
        self.origin.call(self.directory, ["push", "--no-signed", "--no-follow-tags", lease], f"{sha}:{ref}")

    def _fetch(self, depth: int, *refspecs: str) -> None:
        self.origin.call(self.directory, ["fetch", "--quiet", "--no-tags", f"--depth={depth}"], *refspecs)

    def _entry(self, change: FileChange, parent: str) -> bytes:
        if change.content is None:
            return os.fsencode(f"0 {'0' * len(parent)}\t{change.path}\0")
        blob = git_bytes(self.directory, "hash-object", "-w", "--stdin", stdin=change.content).decode().strip()
        return os.fsencode(f"{change.mode} {blob}\t{change.path}\0")
