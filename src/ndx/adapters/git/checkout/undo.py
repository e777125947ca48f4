"""Takes a recorded change off the working tree, with all that the project's commands wrote meanwhile."""

import math
import os
import shutil
import tempfile
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from ndx.adapters.git.checkout.journal import Entry, Journal, Record
from ndx.adapters.git.checkout.readiness import some_of
from ndx.adapters.git.checkout.repository import UNTRACKED, Repository
from ndx.adapters.git.checkout.tree import Tree, link_or_copy
from ndx.model.progress import Progress

_GRACE_NANOSECONDS = 500_000_000


class Undo:
    """Safe to repeat if it is killed itself. It deletes only what ndx wrote; anything else is set aside."""

    def __init__(self, repository: Repository, tree: Tree, journal: Journal, record: Record, after_kill: bool) -> None:
        self._repository = repository
        self._tree = tree
        self._journal = journal
        self._record = record
        self._entries = {os.fsdecode(entry.path): entry for entry in record.entries}
        self._ended_at = journal.last_alive_at if after_kill else math.inf
        self.set_aside: list[str] = []
        self._entangled: list[str] = []

    def run(self, progress: Progress) -> None:
        self.take_back_commits()
        if self._repository.head() == self._record.head:
            try:
                self._sweep()
            finally:
                self._undo_entries(self._entries)  # this needs no room, so it works on a full disk
        else:
            # A person has committed or switched branches, and what git now holds is theirs.
            self._undo_entries(self._entries.keys() & self._repository.status().keys())
        for path in (*self._entries, *self.set_aside):
            self._tree.tidy(path, [os.fsdecode(folder) for folder in self._record.folders])
        news = (path for path in self.set_aside if os.fsencode(path) not in self._record.litter)
        if not self._record.lent and (strays := [path for path in news if "__pycache__/" not in path]):
            progress(f"Kept out of the commit, as written while the checks ran: {some_of(strays)} (see {self._aside})")
        if self._entangled:
            progress(
                f"Left as you edited it, though it still holds part of an unverified fix: {some_of(self._entangled)}"
            )

    def take_back_commits(self) -> None:
        """Those of an outside program. What they changed stays in the files."""
        head = self._record.head
        log = self._repository.git_folder / "logs" / "HEAD"
        if self._record.lent and self._repository.head() != head and self._changed_in_time(log):
            self._repository.run("update-ref", "--no-deref", head.ref, head.commit)
            if head.ref != "HEAD":
                self._repository.run("symbolic-ref", "HEAD", head.ref)

    def strays(self) -> dict[str, str]:
        """The status of each file that changed during the trial and is not in the record."""
        status = self._repository.status()
        earlier = {os.fsdecode(path): letters for path, letters in self._record.unclean.items()}
        staged = [path for path in status if _is_staged(status[path]) and not _is_staged(earlier.get(path, UNTRACKED))]
        if staged and self._changed_in_time(self._repository.git_folder / "index"):
            self._repository.unstage(staged)
            status = self._repository.status()
        return {
            path: letters
            for path, letters in status.items()
            if path not in self._entries and path not in earlier and self._is_ours(path)
        }

    def _is_ours(self, path: str) -> bool:
        # A check may have written between the last pulse and the kill. A person is not so quick, with such a file.
        grace = _GRACE_NANOSECONDS if os.fsencode(path) in self._record.litter else 0
        return self._changed_in_time(self._tree.root / path, grace)

    def _changed_in_time(self, file: Path, grace: int = 0) -> bool:
        while not os.path.lexists(file):
            file = file.parent  # a deletion shows in the folder's time
        found = file.lstat()
        # Setting a file aside links to it, which counts as a change of its status but not of its contents.
        is_linked = found.st_nlink > 1 and not file.is_dir()
        times = (found.st_ctime_ns, found.st_mtime_ns) if is_linked else (found.st_ctime_ns,)
        return any(self._journal.started_at <= time < self._ended_at + grace for time in times)

    def _undo_entries(self, paths: Iterable[str]) -> None:
        numbers = {path: number for number, path in enumerate(self._entries)}
        for path in paths:
            self._undo_entry(path, self._entries[path], self._journal.original(numbers[path]))

    def _undo_entry(self, path: str, entry: Entry, original: Path) -> None:
        if entry.existed and not original.exists():
            return
        found = self._tree.read(path)
        if found == (original.read_bytes() if entry.existed else None):
            return
        if found != entry.body:
            if not self._is_ours(path):
                self._keep_later_edit(path, entry, original)
                return
            self._copy_aside(path)
        if entry.existed:
            self._tree.put_back(original, path)
        else:
            self._tree.remove(path)

    def _keep_later_edit(self, path: str, entry: Entry, original: Path) -> None:
        """Take our change out from under it, where the two do not touch."""
        if self._tree.read(path) is None:
            return
        if entry.existed and entry.body is not None:
            with tempfile.NamedTemporaryFile() as ours:
                ours.write(entry.body)
                ours.flush()
                merged = self._repository.attempt("merge-file", "--stdout", "--", path, ours.name, str(original))
            if merged.ok:
                self._tree.write(path, merged.stdout, self._tree.stat(path))
                return
        self._entangled.append(path)

    def _sweep(self) -> None:
        strays = self.strays()
        if tracked := [path for path, letters in strays.items() if letters != UNTRACKED]:
            for path in tracked:
                self._copy_aside(path)
            self._repository.check_out(tracked)
            strays = self.strays()  # one of them may have been a `.gitignore`
        for path in strays:
            if strays[path] == UNTRACKED:
                self._copy_aside(path)
                self._tree.remove(path)

    @cached_property
    def _aside(self) -> Path:
        return self._journal.new_place_aside()

    def _copy_aside(self, path: str) -> None:
        """The file itself stays until it is replaced, so that a kill never leaves it missing."""
        file, copy = self._tree.root / path, self._aside / path
        if not self._tree.stat(path) or self._tree.link_on_the_way(str(Path(path).parent)):
            return
        copy.parent.mkdir(parents=True, exist_ok=True)
        if file.is_dir() and not file.is_symlink():
            shutil.move(file, copy)
        else:
            link_or_copy(file, copy)
        self.set_aside.append(path)


def _is_staged(letters: str) -> bool:
    return letters[0] not in " ?"
