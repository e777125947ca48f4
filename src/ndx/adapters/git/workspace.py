"""The job's checkout, and the places where a run works: that checkout itself, a copy of it, or a fresh one."""

import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

from ndx.adapters.git.checkout.exclusion import uninterrupted
from ndx.adapters.git.checkout.readiness import require_ready, uncommitted
from ndx.adapters.git.checkout.repository import UNTRACKED, Repository
from ndx.adapters.git.origin import Origin, git_answer, git_text
from ndx.model.errors import NdxError
from ndx.model.records import STATE_PATHS
from ndx.model.shell import Account

HISTORY = 1000  # commits; reverted fixes, renamed files and recent churn are read from the log
_CREDENTIAL_KEY = re.compile(r"http\..*extraheader|includeif\..*|credential\..*|core\.sshcommand|url\..*|remote\..*url")


def trust_every_repository(config: Path) -> None:
    """In a container the checkout is another user's. Git takes this setting reliably from a global file alone."""
    home = Path.home()
    usual = [Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git", "config"), home / ".gitconfig"]
    earlier = [os.environ["GIT_CONFIG_GLOBAL"]] if "GIT_CONFIG_GLOBAL" in os.environ else map(str, usual)
    for key, value in (*(("include.path", file) for file in earlier), ("safe.directory", "*")):
        git_text(config.parent, "config", "--file", str(config), "--add", key, value)
    os.environ["GIT_CONFIG_GLOBAL"] = str(config)


class Workspace:
    def __init__(self, root: Path) -> None:
        self.root = root
        # Empty when the workflow has checked nothing out.
        self.head = git_answer(root, "rev-parse", "--verify", "--quiet", "HEAD") if (root / ".git").exists() else ""

    @property
    def branch(self) -> str:
        """Empty when HEAD is detached."""
        ref = git_answer(self.root, "symbolic-ref", "--quiet", "HEAD") if self.head else ""
        return ref.removeprefix("refs/heads/")

    @property
    def origin_url(self) -> str:
        """Without a password. Empty for SSH, which our token does not open."""
        url = git_answer(self.root, "remote", "get-url", "origin") if self.head else ""
        if urlsplit(url).scheme in ("http", "https", "file"):
            return re.sub(r"^(https?://)[^/]*@", r"\1", url)
        return str(self.root / url) if url and ":" not in url else ""

    @contextmanager
    def borrowed(self, origin: Origin, sha: str, folder: str) -> Iterator[Path]:
        """The checkout at `sha`. Afterwards it has its commit, its files and its owners back, and nothing else."""
        repository = self._clean_repository()
        position = [self.branch] if self.branch else ["--detach", self.head]
        refs, untracked, root_owned = self._refs(), self._untracked(), set(self._root_owned())
        unsaved = [path for path, letters in repository.status().items() if letters != UNTRACKED]
        shallow = git_text(self.root, "rev-parse", "--git-path", "shallow")
        state = (*unsaved, shallow, *(f"{folder}/{path}" for path in STATE_PATHS))
        saved = {self.root / path: _read(self.root / path) for path in state}
        try:
            _switch(self.root, origin, sha)
            yield self.root
        finally:
            with uninterrupted():
                git_text(self.root, "checkout", "--quiet", "--force", *position, "--")
                self._restore_refs(refs)
                for path in self._untracked() - untracked:
                    _remove(self.root / path)
                for file, content in saved.items():
                    _put_back(file, content)
                _give(set(self._root_owned()) - root_owned, self.root.stat())

    def copy_to(self, destination: Path, origin: Origin, sha: str) -> Path:
        """At `sha`, with what earlier steps built, but without credentials. A fresh checkout if there is none."""
        if self.head:
            self._clean_repository()
            shutil.copytree(self.root, destination, symlinks=True, ignore=_not_worth_copying)
            for config in (destination / ".git").rglob("config"):
                _forget_credentials(config)
        else:
            destination.mkdir(parents=True)
            git_text(destination, "init", "--quiet", "--template=")
        _switch(destination, origin, sha)
        return destination

    def leave_file(self, path: Path, content: bytes) -> None:
        """For later steps. It belongs to the workspace's owner, and a folder made for it hides itself from git."""
        file = self.root / path
        if not path.is_absolute() and any((self.root / part).is_symlink() for part in (path, *path.parents[:-1])):
            raise NdxError(f"There is a symbolic link on the way to `{path}`.", "Set the `output-dir` input.")
        made = [folder for folder in file.parents if not folder.exists()]
        file.parent.mkdir(parents=True, exist_ok=True)
        files = {file: content} | ({file.with_name(".gitignore"): b"*\n"} if made else {})
        for each, body in files.items():
            each.write_bytes(body)
        if os.geteuid() == 0:
            _give({*map(str, (*made, *files))}, self.root.stat())

    def _clean_repository(self) -> Repository:
        repository = Repository.around(self.root)
        require_ready(repository, repository.head())
        return repository

    def _refs(self) -> dict[str, str]:
        listed = git_text(self.root, "for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/ndx")
        return dict(line.split(" ") for line in listed.splitlines())

    def _restore_refs(self, earlier: dict[str, str]) -> None:
        for ref, _ in self._refs().items() - earlier.items():
            git_text(self.root, "update-ref", *([ref, earlier[ref]] if ref in earlier else ["-d", ref]))

    def _untracked(self) -> set[str]:
        """Ignored ones too. A folder without tracked files is one entry."""
        return set(git_text(self.root, "ls-files", "--others", "--directory", "-z").split("\0")[:-1])

    def _root_owned(self) -> Iterator[str]:
        if os.geteuid() == 0 and self.root.stat().st_uid != 0:
            yield from (path for path in _everything_under(self.root) if os.lstat(path).st_uid == 0)


def undo_tracked_changes(directory: Path) -> list[str]:
    repository = Repository.around(directory)
    changed = uncommitted(repository.status())
    repository.unstage(changed)
    repository.check_out(uncommitted(repository.status()))
    return changed


def hand_over(folder: Path, owner: Account) -> None:
    for path in (str(folder), *_everything_under(folder)):
        os.chown(path, owner.uid, owner.gid, follow_symlinks=False)


def _switch(root: Path, origin: Origin, sha: str) -> None:
    is_whole = git_answer(root, "rev-parse", "--is-shallow-repository", "HEAD").startswith("false")
    if not (is_whole and git_answer(root, "rev-parse", "--verify", "--quiet", f"{sha}^{{commit}}")):
        depth = [] if is_whole else [f"--depth={HISTORY}"]
        origin.call(root, ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", *depth], sha)
    git_text(root, "checkout", "--quiet", "--detach", sha, GIT_LFS_SKIP_SMUDGE="1")


def _not_worth_copying(folder: str, names: list[str]) -> list[str]:
    """A virtual environment names its interpreter by the host's path. A socket or a pipe cannot be copied."""
    paths = [Path(folder, name) for name in names]
    special = [path.name for path in paths if not (path.is_symlink() or path.is_file() or path.is_dir())]
    return special + [name for name in (".venv", "venv") if Path(folder, name, "pyvenv.cfg").exists()]


def _forget_credentials(config: Path) -> None:
    keys = git_answer(config.parent, "config", "--file", str(config), "--name-only", "--list").splitlines()
    for key in set(filter(_CREDENTIAL_KEY.fullmatch, keys)):
        git_text(config.parent, "config", "--file", str(config), "--unset-all", key)


def _everything_under(folder: Path) -> Iterator[str]:
    for parent, folders, files in os.walk(folder):
        yield from (os.path.join(parent, name) for name in (*folders, *files))


def _give(paths: set[str], owner: os.stat_result) -> None:
    for path in paths:
        os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)


def _read(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


def _put_back(file: Path, content: bytes | None) -> None:
    if content == _read(file):
        return
    file.unlink(missing_ok=True)
    if content is not None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
