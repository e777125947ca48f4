"""Makes a commit of exactly the given files, and puts the checkout on it."""

import os
import time
from collections.abc import Collection
from pathlib import Path

from ndx.adapters.git.checkout.repository import Head, Repository, nul_separated, require_git
from ndx.model.checkout import Identity
from ndx.model.progress import Progress

OWN_IDENTITY = Identity("ndx", "ndx@localhost")
_SIGNING_SECONDS = 60


class Committer:
    def __init__(self, repository: Repository, identity: Identity | None, progress: Progress) -> None:
        self._repository = repository
        self._identity = identity
        self._progress = progress
        self._signing_failed = False

    def create(self, parent: str, paths: Collection[str], executable: Collection[str], message: str) -> str:
        """HEAD's files, with these as they are on the disk. No branch points at the commit yet."""
        index = self._repository.git_folder / "ndx" / f"index-{os.getpid()}"
        env = {"GIT_INDEX_FILE": str(index)}
        try:
            self._repository.run("read-tree", "HEAD", env=env)
            self._add(paths, "--remove", env)
            if executable:
                self._add(executable, "--chmod=+x", env)  # git does not trust every file system's run bits
            tree = self._repository.run("write-tree", env=env)
        finally:
            index.unlink(missing_ok=True)
        return self._commit(tree, parent, message.encode(errors="replace"))

    def _add(self, paths: Collection[str], option: str, env: dict[str, str]) -> None:
        self._repository.run("update-index", "--add", option, "-z", "--stdin", stdin=nul_separated(paths), env=env)

    def _commit(self, tree: str, parent: str, message: bytes) -> str:
        arguments, env = ("commit-tree", tree, "-p", parent), self._names()
        if not self._signing_failed and self._repository.attempt("config", "--bool", "commit.gpgSign").tail() == "true":
            signed = self._repository.attempt(*arguments, "-S", stdin=message, env=env, seconds=_SIGNING_SECONDS)
            if signed.ok:
                return signed.stdout.decode().strip()
            self._signing_failed = True
            self._progress(f"The commits are not signed, since git could not sign them: {signed.tail(1)}")
        return self._repository.run(*arguments, "--no-gpg-sign", stdin=message, env=env)

    def _names(self) -> dict[str, str]:
        env = {}
        for role in ("AUTHOR", "COMMITTER"):
            if self._identity or not self._repository.attempt("var", f"GIT_{role}_IDENT").ok:
                env[f"GIT_{role}_NAME"], env[f"GIT_{role}_EMAIL"] = self._identity or OWN_IDENTITY
        return env


def switch_to(repository: Repository, commit: Head, paths: Collection[str]) -> None:
    """The files on the disk are the commit's already."""
    repository.run("symbolic-ref", "-m", "ndx: switch to the fixes", "HEAD", commit.ref)
    repository.unstage(paths)


def clear_locks(repository: Repository, ref: str, left_around: int) -> None:
    """After a kill, git's last command may still be running, or may have died with its lock in place."""
    names = ("index", "HEAD", ref)
    locks = [repository.root / repository.run("rev-parse", "--git-path", f"{name}.lock") for name in names]
    patience = time.monotonic() + 2
    while any(lock.exists() for lock in locks) and time.monotonic() < patience:
        time.sleep(0.05)
    for lock in locks:
        if lock.exists() and abs(lock.stat().st_mtime_ns - left_around) < 10 * 10**9:
            lock.unlink()


def start_repository(folder: Path) -> None:
    """A new one, with the folder's files in its first commit."""
    require_git()
    repository = Repository(folder, folder / ".git")
    repository.run("init", "--quiet")
    for setting, value in (("user.name", OWN_IDENTITY.name), ("user.email", OWN_IDENTITY.email)):
        repository.run("config", setting, value)
    repository.run("config", "commit.gpgSign", "false")
    repository.run("add", "--all", "--force")
    repository.run("commit", "--quiet", "--message", "Start")
