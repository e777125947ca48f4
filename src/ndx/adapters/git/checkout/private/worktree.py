"""The private checkout's files: made once a run, and put back after each trial."""

import os
import shutil
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from ndx.adapters.git.checkout.private.extras import Extras, files_under
from ndx.adapters.git.checkout.private.place import root_in
from ndx.adapters.git.checkout.private.relocation import Relocation
from ndx.adapters.git.checkout.private.stand_in import StandIn
from ndx.adapters.git.checkout.private.tree import Tree
from ndx.adapters.git.checkout.repository import Head, Repository, nul_separated

EXECUTABLE, _LINK, _SUBMODULE = "100755", "120000", "160000"

# The user's git folder brings these along, and they describe the user's index, not ours.
_PLAIN_INDEX = [
    f"{name}=false"
    for name in ("core.sparseCheckout", "index.sparse", "core.splitIndex", "core.untrackedCache", "core.ignoreStat")
]


class _Stamp(NamedTuple):
    size: int
    modified: int
    mode: int


class Worktree:
    """Git keeps track of it with the user's settings and objects, and an index of ours.

    So filters and line ends work as they do for the user, and nothing depends on the `.git` that a check can reach.
    """

    def __init__(self, user: Repository, head: Head, place: Path, dry_run: bool) -> None:
        self.place = place
        self.root = root_in(place, user.root)
        self.tree = Tree(self.root)
        self.relocation = Relocation(user.root, self.root)
        self.head = head
        self.hidden: set[str] = set()  # tracked, but git has been told to overlook changes to them
        self._user = user
        self._extras = Extras(self.relocation)
        self._index, objects = place / "index", place / "objects"
        objects.mkdir()
        self._stand_in = StandIn(user, objects)
        env = {"GIT_DIR": str(user.git_folder), "GIT_WORK_TREE": str(self.root), "GIT_INDEX_FILE": str(self._index)}
        if dry_run:
            (objects / "info").mkdir()
            (objects / "info" / "alternates").write_bytes(os.fsencode(self._stand_in.objects) + b"\n")
            env["GIT_OBJECT_DIRECTORY"] = str(objects)
        self.git = Repository(self.root, user.git_folder, env, _PLAIN_INDEX)
        self._uncommitted: dict[str, _Stamp | None] = {}  # files that are as the user has them, not as the commit does

    def fill(self, unclean: Collection[str], room: int) -> list[str]:
        """`unclean` is what `git status` listed at the start. Gives the paths that were left out for their size."""
        self.git.run("read-tree", self.head.commit)
        modes = self.modes()
        self.hidden = {line[2:] for line in self._user.listing("ls-files", "-v") if line[0] not in "HM"} & modes.keys()
        submodules = [path for path, mode in modes.items() if mode == _SUBMODULE]
        links = [path for path, mode in modes.items() if mode == _LINK]
        self._copy_tracked(modes.keys() - {*submodules, *links})
        theirs = Repository(self._user.root, self._user.git_folder, {"GIT_INDEX_FILE": str(self._index)}, _PLAIN_INDEX)
        others = [path.rstrip("/") for path in theirs.listing("ls-files", "--others", "--directory")]
        fitting = self._extras.that_fit(others, room)
        self._extras.copy([*links, *submodules, *fitting])
        if absent := nul_separated(path for path in self.hidden if not self.tree.stat(path)):
            self.git.run("update-index", "--skip-worktree", "-z", "--stdin", stdin=absent)
        inner = (str(file.relative_to(self.root)) for path in submodules for file in files_under(self.root / path))
        untracked = (path for path in self._untracked() if path in unclean)
        self._stamp([*untracked, *(modes.keys() & unclean), *self.hidden, *links, *inner])
        self.reset()  # which also takes out what the user has changed since the start
        return sorted(set(others) - set(fitting))

    def modes(self) -> dict[str, str]:
        """Git's mode of each tracked path."""
        lines = (line.split("\t", 1) for line in self.git.listing("ls-files", "--stage"))
        return {path: facts.split()[0] for facts, path in lines}

    def changed(self) -> list[str]:
        """Every file that differs from the last commit or the user's copy, unless git ignores it."""
        return sorted({*self._changed_tracked(), *self._strays(), *self._changed_uncommitted()})

    def ignored(self) -> set[str]:
        """The outermost paths."""
        return set(self.git.listing("ls-files", "--others", "--ignored", "--exclude-standard", "--directory"))

    def reset(self) -> None:
        """What git ignores stays, as it does between two runs of the checks by hand."""
        self.root.mkdir(exist_ok=True)
        if tracked := self._changed_tracked():
            for path in tracked:
                self.tree.make_room(path)
            self.git.check_out(tracked)
            for path in tracked:
                self.tree.touch(path)
        if uncommitted := self._changed_uncommitted():
            for path in uncommitted:
                self.tree.make_room(path)
            self._extras.copy(path for path in uncommitted if self._uncommitted[path])
            self._stamp(uncommitted)
        for path in self._strays():
            self.tree.remove(path)
            self.tree.remove_empty_folders(path, self._extras.folders)
        self._stand_in.put(self.root, self.head, self._index)

    def stage(self, paths: Collection[str], executable: Collection[str]) -> str:
        """Gives the hash of the tree that has these files as they are on the disk."""
        for option, listed in (("--no-skip-worktree", self.hidden.intersection(paths)), ("--remove", paths)):
            self._update_index(option, listed)
        self._update_index("--chmod=+x", executable)  # git does not trust every file system's run bits
        for path in paths:
            self._uncommitted.pop(path, None)
        return self.git.run("write-tree")

    def _update_index(self, option: str, paths: Collection[str]) -> None:
        if paths:
            self.git.run("update-index", "--add", option, "-z", "--stdin", stdin=nul_separated(paths))

    def _copy_tracked(self, paths: Collection[str]) -> None:
        """From the disk, which keeps their times and line ends, and has no filter fetch anything."""
        for folder in set(map(os.path.dirname, paths)):
            if os.path.isdir(f"{self._user.root}/{folder}"):
                os.makedirs(f"{self.root}/{folder}", exist_ok=True)
        for path in paths:
            with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError):
                shutil.copy2(f"{self._user.root}/{path}", f"{self.root}/{path}")

    def _changed_tracked(self) -> list[str]:
        self.git.attempt("update-index", "-q", "--ignore-submodules", "--refresh")
        changed = self.git.listing("diff-files", "--name-only", "--ignore-submodules")
        return [path for path in changed if path not in self._uncommitted]

    def _untracked(self) -> list[str]:
        return self.git.listing("ls-files", "--others", "--exclude-standard", "--exclude=node_modules")

    def _strays(self) -> list[str]:
        return [path.rstrip("/") for path in self._untracked() if path not in self._uncommitted]

    def _changed_uncommitted(self) -> list[str]:
        return [path for path, stamp in self._uncommitted.items() if self._stamp_of(path) != stamp]

    def _stamp(self, paths: Iterable[str]) -> None:
        self._uncommitted |= {path: self._stamp_of(path) for path in paths}

    def _stamp_of(self, path: str) -> _Stamp | None:
        found = None if path.endswith("/") else self.tree.stat(path)  # a nested repository is left to itself
        return found and _Stamp(found.st_size, found.st_mtime_ns, found.st_mode)
