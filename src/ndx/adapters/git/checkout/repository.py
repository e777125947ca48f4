"""Git's own commands, without hooks."""

import os
import shutil
import tempfile
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Self

from ndx.model.errors import NdxError
from ndx.model.shell import Ran

_SETTINGS = ("core.hooksPath=/dev/null", "core.fsmonitor=false", "core.safecrlf=false", "user.useConfigOnly=true")
_ENV = {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}

UNTRACKED = "??"


class Head(NamedTuple):
    ref: str  # "HEAD" when it is detached
    commit: str


class Repository:
    """Paths are relative to the top of the working tree."""

    def __init__(
        self, root: Path, git_folder: Path, env: Mapping[str, str] | None = None, settings: Sequence[str] = ()
    ) -> None:
        self.root = root
        self.git_folder = git_folder  # of this worktree alone
        self._env = {**_ENV, **(env or {})}
        self._settings = (*_SETTINGS, *settings)

    @classmethod
    def around(cls, directory: Path) -> Self:
        if not directory.is_dir():
            raise NdxError(f"{directory} is not a folder.", "Name the project's folder.")
        require_git()
        ran = cls(directory, directory).attempt("rev-parse", "--show-toplevel", "--absolute-git-dir")
        if b"not a git repository" in ran.stderr:
            remedy = "Run `git init` there and commit the files. `ndx analyze` works without git."
            raise NdxError(f"{directory} is not in a git repository.", remedy)
        if not ran.ok:
            raise NdxError(f"git cannot work in {directory}:\n{ran.tail()}", "Make `git status` work there.")
        root, git_folder = os.fsdecode(ran.stdout).splitlines()
        return cls(Path(root), Path(git_folder))

    def attempt(
        self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None, seconds: float | None = None
    ) -> Ran:
        from git import Git  # slow to import

        with tempfile.TemporaryFile() as source:
            source.write(stdin)
            source.seek(0)
            status, stdout, stderr = Git(self.root).execute(
                ["git", *(word for setting in self._settings for word in ("-c", setting)), *arguments],
                istream=source,
                env={**self._env, **(env or {})},
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
                kill_after_timeout=seconds,
                # Out of reach of a signal to our group, so that git always finishes and takes its locks away.
                start_new_session=True,
            )
        return Ran(status, stdout, stderr.encode(errors="replace"))

    def run(self, *arguments: str, stdin: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        ran = self.attempt(*arguments, stdin=stdin, env=env)
        if not ran.ok:
            raise NdxError(f"`git {arguments[0]}` failed:\n{ran.tail()}", "Put that right, and run ndx again.")
        return os.fsdecode(ran.stdout).removesuffix("\n")

    def listing(self, *arguments: str) -> list[str]:
        return self.run(*arguments, "-z").split("\0")[:-1]

    def resolve(self, name: str) -> str:
        """The commit's hash; empty if there is none by that name."""
        return self.attempt("rev-parse", "--quiet", "--verify", f"{name}^{{commit}}").stdout.decode().strip()

    def head(self) -> Head:
        ran = self.attempt("rev-parse", "HEAD", "--symbolic-full-name", "HEAD")
        commit, ref = os.fsdecode(ran.stdout).splitlines() if ran.ok else ("", "")
        return Head(ref, commit)

    def status(self) -> dict[str, str]:
        """The two status letters of each path that is changed or untracked."""
        options = ("--porcelain", "--untracked-files=all", "--no-renames", "--ignore-submodules=all")
        # A path that is deleted from the index alone is listed twice, and the first line says more.
        return {line[3:]: line[:2] for line in reversed(self.listing("status", *options))}

    def tracked_among(self, commit: str, paths: Collection[str]) -> set[str]:
        listed = self.run("ls-tree", "-z", "--name-only", commit, "--", *paths, env={"GIT_LITERAL_PATHSPECS": "1"})
        return set(listed.split("\0")).intersection(paths)

    def unstage(self, paths: Iterable[str]) -> None:
        """Make the index agree with HEAD on these paths."""
        if listed := nul_separated(paths):
            options = ("--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
            self.run("reset", *options, stdin=listed, env={"GIT_LITERAL_PATHSPECS": "1"})

    def check_out(self, paths: Iterable[str]) -> None:
        if listed := nul_separated(paths):
            self.run("checkout-index", "--force", "-z", "--stdin", stdin=listed)


def require_git() -> None:
    if not shutil.which("git"):
        raise NdxError("git is not installed.", "Install it, or put it on PATH.")


def nul_separated(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)
