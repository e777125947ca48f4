"""Trials and commits in the user's own checkout, where an editable install and the project's tools look."""

import os
import posixpath
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from msgspec.structs import replace

from ndx.adapters.git.checkout.commits import Committer, clear_locks, switch_to
from ndx.adapters.git.checkout.exclusion import only_run, uninterrupted
from ndx.adapters.git.checkout.journal import Entry, Journal, Record
from ndx.adapters.git.checkout.obstacles import EXECUTABLE, Obstacles
from ndx.adapters.git.checkout.readiness import require_ready, require_usable_branch, some_of, uncommitted
from ndx.adapters.git.checkout.repository import Head, Repository
from ndx.adapters.git.checkout.tree import Tree
from ndx.adapters.git.checkout.undo import Undo
from ndx.adapters.process.shell import LocalShell
from ndx.model.checkout import Files, Identity
from ndx.model.errors import NdxError
from ndx.model.patch import Patch
from ndx.model.progress import Progress
from ndx.model.records import ACKNOWLEDGMENTS_PATH, PRD_PATH

# These hide from git by themselves, so no sweep finds them.
_TOOL_CACHES = (".pytest_cache", ".mypy_cache", ".ruff_cache", ".hypothesis")
_MOST_BYTES_LENT = 200 * 1024 * 1024


@contextmanager
def open_checkout(
    directory: Path, branch: str | None, identity: Identity | None, progress: Progress
) -> Iterator["GitCheckout"]:
    """Locked, put right after a killed run, and clean. Without a branch it is a dry run."""
    repository = Repository.around(directory)
    journal = Journal(repository.git_folder / "ndx")
    journal.folder.mkdir(exist_ok=True)
    with only_run(journal.folder / "lock"):
        checkout = GitCheckout(repository, journal, directory, branch, identity, progress)
        checkout.start()
        new_caches = [directory / name for name in _TOOL_CACHES if not os.path.lexists(directory / name)]
        try:
            yield checkout
            if branch is not None:
                journal.note_last_commit("")
        finally:
            checkout.settle()
            for cache in new_caches:
                shutil.rmtree(cache, ignore_errors=True)
            repository.attempt("update-index", "-q", "--refresh")


class GitCheckout:
    def __init__(
        self,
        repository: Repository,
        journal: Journal,
        directory: Path,
        branch: str | None,
        identity: Identity | None,
        progress: Progress,
    ) -> None:
        self._repository = repository
        self._journal = journal
        self._folder = Repository(directory, repository.git_folder).run("rev-parse", "--show-prefix")
        self._branch = branch
        self._progress = progress
        self._tree = Tree(repository.root)
        self._committer = Committer(repository, identity, progress)
        self._obstacles = Obstacles(repository, self._tree)
        self._head = repository.head()
        self._rehearsed = Patch()  # what a dry run has kept so far; it is on the disk only during a trial
        self._state: Files = {}  # as the run last saw or wrote it
        self._litter: set[bytes] = set()
        self.pulse = journal.pulse
        self.directory = directory

    def shell(self, env: Mapping[str, str] | None = None, deadline: float | None = None) -> LocalShell:
        return LocalShell(self.directory, env, deadline, self.pulse)

    def start(self) -> None:
        if record := self._journal.read():
            self._progress("An earlier run did not finish; putting the checkout right")
            clear_locks(self._repository, (record.commit or record.head).ref, self._journal.last_alive_at)
            self.settle(after_kill=True)
            self._head = self._repository.head()
        require_ready(self._repository, self._head)
        if self._branch is not None:
            self.require_usable(self._branch)

    def require_usable(self, branch: str) -> None:
        require_usable_branch(self._repository, self._head, branch)
        self._state = self._read_state()

    def why_unwritable(self, path: str) -> str:
        return self._obstacles.against(self._folder + path)

    @contextmanager
    def trial(self, patch: Patch) -> Iterator[None]:
        try:
            self._apply(self._rehearsed.then(patch))
            yield
        finally:
            self.settle()

    @contextmanager
    def lend(self) -> Iterator[Callable[[], Files]]:
        try:
            record = self._apply(self._rehearsed, lent=True)
            yield lambda: self._changes_since(record)
        finally:
            self.settle()

    def commit(self, patch: Patch, state: Files, message: str) -> str:
        if self._branch is None:
            self._rehearsed = self._rehearsed.then(patch)
            return ""
        return self._commit(patch.then(Patch(state)), self._head.commit, message)

    def amend(self, state: Files) -> str:
        last = self._head.commit
        if self._head.ref != f"refs/heads/{self._branch}" or self._journal.last_commit != last:
            return ""
        is_shared = len(self._repository.run("for-each-ref", "--contains", last).splitlines()) > 1
        if is_shared or all(self._tree.read(self._folder + path) == body for path, body in state.items()):
            return ""
        message = self._repository.run("cat-file", "commit", last).partition("\n\n")[2] + "\n"
        return self._commit(Patch(state), f"{last}^", message)

    def _commit(self, patch: Patch, parent: str, message: str) -> str:
        assert self._branch is not None
        paths = [self._folder + path for path in patch.files]
        executable = [self._folder + new for old, new in patch.moved_files.items() if self._is_executable(old)]
        ref = f"refs/heads/{self._branch}"
        with uninterrupted():
            try:
                record = self._apply(patch)
                require_usable_branch(self._repository, self._head, self._branch)
                commit = Head(ref, self._committer.create(parent, paths, executable, message))
                self._journal.write(replace(record, commit=commit))
                self.pulse()
                self._repository.run("update-ref", "-m", "ndx: commit a fix", ref, commit.commit)
            finally:
                self.settle()
        self._head, self._obstacles = commit, Obstacles(self._repository, self._tree)
        self._state = self._read_state()
        return commit.commit

    def _read_state(self) -> Files:
        """A commit writes the run's own copy of these, which must not bury an edit made meanwhile."""
        paths = (self._folder + path for path in (ACKNOWLEDGMENTS_PATH, PRD_PATH, PRD_PATH.replace(".yml", ".yaml")))
        return {path: self._tree.read(path) for path in paths}

    def settle(self, after_kill: bool = False) -> None:
        """Finish the recorded change if its commit was made, and undo it if not."""
        with uninterrupted():
            record = self._journal.read()
            if record and record.commit and self._has_landed(record.commit, record.head):
                switch_to(self._repository, record.commit, [os.fsdecode(entry.path) for entry in record.entries])
                self._journal.note_last_commit(record.commit.commit)
            elif record:
                undo = Undo(self._repository, self._tree, self._journal, record, after_kill)
                try:
                    undo.run(self._progress)
                finally:
                    if not after_kill:
                        self.pulse()  # so that the next run takes what is half undone for ours
                self._litter.update(() if record.lent else map(os.fsencode, undo.set_aside))
            self._journal.close()

    def _has_landed(self, commit: Head, parent: Head) -> bool:
        return self._repository.resolve(commit.ref) == commit.commit and self._repository.head() in (parent, commit)

    def _is_executable(self, path: str) -> bool:
        tracked = self._obstacles.tracked.get(self._folder + path)
        return tracked is not None and tracked.mode == EXECUTABLE

    def _apply(self, patch: Patch, lent: bool = False) -> Record:
        files = {self._folder + path: body for path, body in patch.files.items()}
        record = self._record(files, lent)
        origins = {self._folder + new: self._folder + old for old, new in patch.moved_files.items()}
        modes = {path: self._tree.stat(origins.get(path, path)) for path in files}
        for path, body in files.items():
            if body is None:
                self._tree.remove(path)
            else:
                self._tree.write(path, body, modes[path])
        for path in files:
            self._tree.tidy(path, ())  # an emptied folder would still import, as a namespace package
        return record

    def _record(self, files: Files, lent: bool) -> Record:
        status = self._require_undisturbed(files)
        self._journal.prepare()
        entries: list[Entry] = []
        for path, body in {**(self._irreplaceable(status) if lent else {}), **files}.items():
            if existed := self._tree.stat(path) is not None:
                self._journal.keep_original(len(entries), self._tree.root / path, edited_in_place=path not in files)
            entries.append(Entry(os.fsencode(path), existed, body))
        folders = tuple(map(os.fsencode, self._repository.untracked_folders()))
        unclean = {os.fsencode(path): letters for path, letters in status.items()}
        record = Record(self._head, tuple(entries), unclean, folders, frozenset(self._litter), lent)
        self._journal.write(record)
        return record

    def _require_undisturbed(self, files: Files) -> dict[str, str]:
        status = self._repository.status()
        edited = [path for path in files.keys() & self._state.keys() if self._tree.read(path) != self._state[path]]
        moved = ["HEAD"] if self._repository.head() != self._head else []
        if changed := uncommitted(status) + edited + moved:
            remedy = "The finished cycles are committed. Commit or stash your own work, and run ndx again."
            raise NdxError(f"Something else changed {some_of(changed)} while ndx was running.", remedy)
        if linked := [path for path in files if self._tree.link_on_the_way(path)]:
            remedy = "ndx never writes through a link: put the real folder or file in its place."
            raise NdxError(f"There is a symbolic link on the way to {some_of(linked)}.", remedy)
        return status

    def _irreplaceable(self, status: Mapping[str, str]) -> dict[str, bytes]:
        """Untracked and uncommitted files, the smallest first, as far as there is room."""
        sizes = {path: found.st_size for path in status if (found := self._tree.stat(path))}
        kept, room = {}, _MOST_BYTES_LENT
        for path in sorted(sizes, key=sizes.__getitem__):
            room -= sizes[path]
            if room >= 0 and (body := self._tree.read(path)) is not None:
                kept[path] = body
        return kept

    def _changes_since(self, record: Record) -> Files:
        undo = Undo(self._repository, self._tree, self._journal, record, after_kill=False)
        undo.take_back_commits()
        edited = [os.fsdecode(e.path) for e in record.entries if self._tree.read(os.fsdecode(e.path)) != e.body]
        paths = sorted([*edited, *undo.strays()])
        return {posixpath.relpath(f"/{path}", f"/{self._folder}"): self._tree.read(path) for path in paths}
