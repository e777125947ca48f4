"""The branch that gets the fixes. It never moves under a checkout: that would show as a change of the user's."""

import hashlib
import itertools
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from ndx.adapters.git.checkout.readiness import is_checked_out
from ndx.adapters.git.checkout.repository import Head, Repository
from ndx.model.checkout import Files
from ndx.model.errors import NdxError


class FixBranch(msgspec.Struct):
    """It is saved before each commit lands, so that the next run can carry on where a killed one stopped."""

    wanted: str
    start: Head  # the user's
    name: str  # another than `wanted` while that is checked out, or once someone else has moved it
    # For each commit, digests of the user's files in `.rex/` whose contents it includes.
    includes: dict[str, dict[bytes, str]] = {}

    @classmethod
    def unfinished(cls, repository: Repository) -> "FixBranch | None":
        with suppress(OSError, msgspec.DecodeError):
            return msgspec.msgpack.decode(_file(repository).read_bytes(), type=cls)
        return None

    @staticmethod
    def forget(repository: Repository) -> None:
        _file(repository).unlink(missing_ok=True)

    def advance(self, repository: Repository, old: str, new: str, seen: Files) -> None:
        """`old` is where the branch should be; empty if it should not exist."""
        if is_checked_out(repository, _ref(self.name)) or repository.resolve(_ref(self.name)) != old:
            spares = (f"{self.wanted}-{number}" for number in itertools.count(2))
            self.name, old = next(name for name in spares if not repository.run("for-each-ref", _ref(name))), ""
        self.includes[new] = {os.fsencode(path): _digest(body) for path, body in seen.items()}
        draft = _file(repository).with_suffix(".new")
        draft.write_bytes(msgspec.msgpack.encode(self))
        draft.replace(_file(repository))
        repository.run("update-ref", "-m", "ndx: commit a fix", _ref(self.name), new, old)

    def check_out(self, repository: Repository) -> bool:
        """If HEAD is where the run found it. Safe to repeat after a kill at any point."""
        tip, head = repository.resolve(_ref(self.name)), repository.head()
        if tip not in self.includes:
            return False
        if head == self.start and not self._switch(repository, tip):
            return False
        if head not in (self.start, Head(_ref(self.name), tip), Head(_ref(self.wanted), tip)):
            return False
        if self.name != self.wanted and self.start.ref == _ref(self.wanted):
            repository.attempt("update-ref", "-m", "ndx: commit the fixes", self.start.ref, tip, self.start.commit)
            if repository.resolve(self.start.ref) == tip and _git_switch(repository, self.wanted):
                repository.attempt("update-ref", "-d", _ref(self.name), tip)
                self.name = self.wanted
        return True

    def _switch(self, repository: Repository, tip: str) -> bool:
        """Uncommitted edits in `.rex/` would stop git. Those that the commit includes make way for it."""
        seen = {os.fsdecode(path): digest for path, digest in self.includes[tip].items()}
        status, tracked = repository.status(), repository.tracked_among(self.start.commit, seen)
        on_disk = {path: _read(repository.root / path) for path in seen}
        edited = {path: body for path, body in on_disk.items() if path in status or (body and path not in tracked)}
        staged_otherwise = any(not {" ", "?"} & set(status.get(path, " ")) for path in edited)
        if staged_otherwise or any(_digest(body) != seen[path] for path, body in edited.items()):
            return False
        if not _switch_over(repository, self.name, edited, tracked):
            return False
        if absent := [path for path in seen if not os.path.lexists(repository.root / path)]:
            repository.attempt("checkout-index", "--ignore-skip-worktree-bits", "--", *absent)  # a sparse checkout
        _give_to_owner(repository, repository.listing("diff-tree", "-r", "--name-only", self.start.commit, tip))
        return True


def _switch_over(
    repository: Repository, branch: str, edited: Mapping[str, bytes | None], tracked: Collection[str]
) -> bool:
    with suppress(NdxError):
        repository.unstage(edited)
        repository.check_out(path for path in edited if path in tracked)
        for path in edited.keys() - set(tracked):
            (repository.root / path).unlink(missing_ok=True)
        if _git_switch(repository, branch):
            return True
    for path, body in edited.items():
        if body is None:
            (repository.root / path).unlink(missing_ok=True)
        elif body != _read(repository.root / path):
            (repository.root / path).write_bytes(body)
    return False


def _git_switch(repository: Repository, branch: str) -> bool:
    """Git itself refuses if that would overwrite anything."""
    options = ("--quiet", "--no-guess", "--no-overwrite-ignore", "--no-recurse-submodules")
    return repository.attempt("switch", *options, branch).ok


def _give_to_owner(repository: Repository, paths: Collection[str]) -> None:
    """In a container ndx is root, and the files are someone else's."""
    owner = repository.root.stat()
    if os.geteuid() == 0 and owner.st_uid != 0:
        for part in {part for path in map(Path, paths) for part in (path, *path.parents)}:
            with suppress(OSError):
                if (repository.root / part).lstat().st_uid == 0:
                    os.lchown(repository.root / part, owner.st_uid, owner.st_gid)


def _file(repository: Repository) -> Path:
    return repository.git_folder / "ndx" / "unfinished"


def _ref(name: str) -> str:
    return f"refs/heads/{name}"


def _read(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


def _digest(body: bytes | None) -> str:
    return "" if body is None else hashlib.sha256(body).hexdigest()
