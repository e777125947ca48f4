"""Trials and commits in a private checkout, while the user goes on working in theirs."""

import posixpath
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from ndx.adapters.git.checkout.branch import FixBranch
from ndx.adapters.git.checkout.commits import Committer
from ndx.adapters.git.checkout.exclusion import only_run, uninterrupted
from ndx.adapters.git.checkout.obstacles import Obstacles
from ndx.adapters.git.checkout.private.place import place_for, remove_leftovers
from ndx.adapters.git.checkout.private.shell import PrivateShell
from ndx.adapters.git.checkout.private.worktree import EXECUTABLE, Worktree
from ndx.adapters.git.checkout.readiness import (
    in_rex,
    is_checked_out,
    require_ready,
    require_usable_branch,
    some_of,
    unfinished_operation,
)
from ndx.adapters.git.checkout.repository import Head, Repository
from ndx.model.checkout import Files, Identity
from ndx.model.config import Limits
from ndx.model.errors import NdxError
from ndx.model.patch import Patch
from ndx.model.progress import Progress

_COPIED_MEGABYTES = Limits().copied_megabytes


@contextmanager
def open_checkout(
    directory: Path,
    branch: str | None,
    identity: Identity | None,
    progress: Progress,
    copied_megabytes: int = _COPIED_MEGABYTES,
) -> Iterator["GitCheckout"]:
    """Without a branch it is a dry run. The private checkout is made when it is first needed."""
    user = Repository.around(directory)
    (user.git_folder / "ndx").mkdir(exist_ok=True)
    with only_run(user.git_folder / "ndx" / "lock"), ExitStack() as stack:
        remove_leftovers(user.root)
        resumed = _resume(user, branch, progress)
        checkout = GitCheckout(user, directory, branch, identity, progress, stack, copied_megabytes, resumed)
        try:
            yield checkout
        finally:
            with uninterrupted():
                checkout.switch_if_untouched()
        if branch is not None:
            FixBranch.forget(user)


def _resume(user: Repository, branch: str | None, progress: Progress) -> str:
    """Gives the last commit of a run that did not finish, if this one carries on from it."""
    earlier = FixBranch.unfinished(user)
    if earlier is None or earlier.wanted != branch:
        return ""
    require_ready(user, user.head())
    with uninterrupted():
        earlier.check_out(user)
    if (commit := user.head().commit) not in earlier.includes:
        return ""
    progress("An earlier run did not finish; carrying on from its last commit")
    return commit


class GitCheckout:
    def __init__(
        self,
        user: Repository,
        directory: Path,
        branch: str | None,
        identity: Identity | None,
        progress: Progress,
        stack: ExitStack,
        copied_megabytes: int,
        resumed: str,
    ) -> None:
        self._user = user
        self._folder = Repository(directory, user.git_folder).run("rev-parse", "--show-prefix")
        self._progress = progress
        self._stack = stack
        self._copied_megabytes = copied_megabytes
        self._committer = Committer(identity, progress)
        self._start = user.head()
        self._status = require_ready(user, self._start)
        self._last_commit = resumed  # the one that may be amended
        self._branch = None if branch is None else FixBranch(branch, self._start, branch)
        self._branch_at = ""
        self._state_at_start: dict[str, bytes | None] = {}
        self.edits_taken: set[str] = set()  # files in `.rex/` whose uncommitted edits are in our commits
        self.is_switched = False
        if branch is not None:
            self.require_usable(branch)
            self._branch_at = user.resolve(f"refs/heads/{branch}")

    @property
    def directory(self) -> Path:
        """The project's folder in the private checkout."""
        return self._worktree.root / self._folder

    @property
    def branch(self) -> str:
        """Where the commits are; empty in a dry run."""
        return self._branch.name if self._branch else ""

    def require_usable(self, branch: str) -> None:
        require_usable_branch(self._user, self._start, branch)

    def shell(self, env: Mapping[str, str] | None = None, deadline: float | None = None) -> PrivateShell:
        return PrivateShell(self._worktree, self._folder, env, deadline)

    def why_unwritable(self, path: str) -> str:
        return self._obstacles.against(self._folder + path)

    @contextmanager
    def trial(self, patch: Patch) -> Iterator[None]:
        tree = self._worktree.tree
        paths = [self._folder + path for path in patch.files]
        originals = {path: (tree.read(path), tree.stat(path)) for path in paths}
        self._apply(patch)
        try:
            yield
        finally:
            # Byte for byte, where git might choose other line ends.
            for path, (body, like) in originals.items():
                if body is None:
                    tree.remove(path)
                    tree.remove_empty_folders(path)
                else:
                    tree.write(path, body, like)
            self._worktree.reset()

    @contextmanager
    def lend(self) -> Iterator[Callable[[], Files]]:
        worktree, ignored = self._worktree, self._worktree.ignored()
        try:
            yield lambda: {self._from_project(path): worktree.tree.read(path) for path in worktree.changed()}
        finally:
            worktree.reset()
            # No commit would have these, so no check may pass thanks to them.
            for path in worktree.ignored() - ignored:
                if not (path.endswith("/") and any(old.startswith(path) for old in ignored)):
                    worktree.tree.remove(path.rstrip("/"))

    def commit(self, patch: Patch, state: Files, message: str, seen: Files | None = None) -> str:
        """Keep a patch, with the files of `.rex/`. Gives the commit's hash, which is empty in a dry run.

        `seen` has the user's own versions of those files, from which `state` was made.
        """
        return self._commit(patch, state, seen or {}, self._worktree.head.commit, message)

    def amend(self, state: Files, seen: Files | None = None) -> str:
        """Put newer files of `.rex/` into the last commit, if it is ours alone. Gives its new hash, or nothing."""
        last, ref = self._last_commit, f"refs/heads/{self.branch}"
        if not last or all(self._worktree.tree.read(self._folder + path) == body for path, body in state.items()):
            return ""
        is_visited = last != self._start.commit and is_checked_out(self._user, ref)
        holders = self._user.run("for-each-ref", "--format=%(objectname) %(refname)", "--contains", last)
        if is_visited or holders != f"{last} {ref}":
            return ""
        message = self._user.run("cat-file", "commit", last).partition("\n\n")[2] + "\n"
        return self._commit(Patch(), state, seen or {}, f"{last}^", message)

    def switch_if_untouched(self) -> None:
        if self._branch is None or not self._branch.includes:
            return
        before, now = (
            {path: letters for path, letters in status.items() if not in_rex(path)}
            for status in (self._status, self._user.status())
        )
        is_untouched = before == now and self._user.head() == self._start and not unfinished_operation(self._user)
        self.is_switched = is_untouched and self._branch.check_out(self._user)
        if not self.is_switched:
            self._progress(f"Your checkout has changed, so it is left alone. The commits are on {self.branch}")

    @cached_property
    def _worktree(self) -> Worktree:
        try:
            place = self._stack.enter_context(place_for(self._user.root))
            worktree = Worktree(self._user, self._start, place, dry_run=self._branch is None)
            left_out = worktree.fill(self._status.keys(), self._copied_megabytes * 1024 * 1024)
        except OSError as error:
            remedy = "Make room in the folder for temporary files, or name another in TMPDIR."
            raise NdxError(f"The private checkout cannot be made: {error}.", remedy) from None
        if left_out:
            remedy = "raise `limits.copied-megabytes` if the checks need them"
            self._progress(f"Too large for the private checkout: {some_of(left_out)}; {remedy}")
        return worktree

    @cached_property
    def _obstacles(self) -> Obstacles:
        return Obstacles(self._worktree)

    def _commit(self, patch: Patch, state: Files, seen: Files, parent: str, message: str) -> str:
        worktree, modes = self._worktree, self._obstacles.modes
        moves = ((self._folder + old, self._folder + new) for old, new in patch.moved_files.items())
        executable = [new for old, new in moves if modes.get(old) == EXECUTABLE]
        included = {self._folder + path: seen.get(path) for path in state}
        edited = [path for path, body in included.items() if self._is_uncommitted(path, body)]
        tree = worktree.stage(self._apply(patch.then(Patch(state))), executable)
        commit = self._committer.create(worktree.git, tree, parent, message, may_sign=self._branch is not None)
        if self._branch:
            with uninterrupted():
                self._branch.advance(self._user, self._branch_at, commit, included)
                self._branch_at = self._last_commit = commit
                self.edits_taken.update(map(self._from_project, edited))
        worktree.head = Head(worktree.head.ref, commit)
        worktree.reset()
        del self._obstacles
        return commit if self._branch else ""

    def _is_uncommitted(self, path: str, body: bytes | None) -> bool:
        return body != self._state_at_start.setdefault(path, self._worktree.tree.read(path)) or path in self._status

    def _apply(self, patch: Patch) -> list[str]:
        tree = self._worktree.tree
        files = {self._folder + path: body for path, body in patch.files.items()}
        if linked := [path for path in files if tree.link_on_the_way(path)]:
            remedy = "ndx never writes through a link: put the real folder or file in its place."
            raise NdxError(f"There is a symbolic link on the way to {some_of(linked)}.", remedy)
        origins = {self._folder + new: self._folder + old for old, new in patch.moved_files.items()}
        modes = {path: tree.stat(origins.get(path, path)) for path in files}
        for path, body in files.items():
            if body is None:
                tree.remove(path)
            else:
                tree.write(path, body, modes[path])
        for path in files:
            tree.remove_empty_folders(path)
        return list(files)

    def _from_project(self, path: str) -> str:
        return posixpath.relpath(f"/{path}", f"/{self._folder}")
