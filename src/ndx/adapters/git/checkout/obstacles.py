"""Paths that a patch must not write, for reasons that only git or the disk can tell."""

import os
from functools import cached_property
from pathlib import PurePosixPath

from ndx.adapters.git.checkout.private.worktree import Worktree
from ndx.adapters.git.checkout.repository import nul_separated


class Obstacles:
    """Holds for one commit."""

    def __init__(self, worktree: Worktree) -> None:
        self._worktree = worktree
        self._tree = worktree.tree
        self.modes = worktree.modes()

    @cached_property
    def _by_folded_case(self) -> dict[str, str]:
        return {path.casefold(): path for path in self.modes}

    def against(self, path: str) -> str:
        if self._tree.link_on_the_way(path):
            return "is reached through a symbolic link"
        if path in self.modes:
            if path in self._worktree.hidden:
                return "is outside the sparse checkout, or marked for git to overlook"
            return "is a submodule" if (self._tree.root / path).is_dir() else ""
        return self._against_new(path)

    def _against_new(self, path: str) -> str:
        for folder in PurePosixPath(path).parents[:-1]:
            if str(folder) in self.modes or os.path.lexists(self._tree.root / folder / ".git"):
                return f"would be inside `{folder}`, which is a file or another repository"
        if self._tree.stat(path):
            return "exists, but is not tracked by git"
        if twin := self._by_folded_case.get(path.casefold()):
            return f"differs from `{twin}` in case alone"
        ignored = self._worktree.git.attempt("check-ignore", "-z", "--stdin", stdin=nul_separated([f"./{path}"])).ok
        return "is ignored by git" if ignored else ""
