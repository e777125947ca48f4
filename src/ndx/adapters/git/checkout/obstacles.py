"""Paths that a patch must not write, for reasons that only git or the disk can tell."""

import os
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from ndx.adapters.git.checkout.repository import Repository, nul_separated
from ndx.adapters.git.checkout.tree import Tree

EXECUTABLE = "100755"


class Tracked(NamedTuple):
    mode: str
    hidden: bool  # git has been told to overlook changes to it


class Obstacles:
    """Holds for one commit."""

    def __init__(self, repository: Repository, tree: Tree) -> None:
        self._repository = repository
        self._tree = tree

    @cached_property
    def tracked(self) -> dict[str, Tracked]:
        lines = (line.split("\t", 1) for line in self._repository.listing("ls-files", "-v", "--stage"))
        return {path: Tracked(facts.split()[1], hidden=facts[0] != "H") for facts, path in lines}

    @cached_property
    def _by_folded_case(self) -> dict[str, str]:
        return {path.casefold(): path for path in self.tracked}

    def against(self, path: str) -> str:
        if self._tree.link_on_the_way(path):
            return "is reached through a symbolic link"
        if path in self.tracked:
            if self.tracked[path].hidden:
                return "is outside the sparse checkout, or marked for git to overlook"
            return "is a submodule" if (self._tree.root / path).is_dir() else ""
        return self._against_new(path)

    def _against_new(self, path: str) -> str:
        for folder in PurePosixPath(path).parents[:-1]:
            if str(folder) in self.tracked or os.path.lexists(self._tree.root / folder / ".git"):
                return f"would be inside `{folder}`, which is a file or another repository"
        if self._tree.stat(path):
            return "exists, but is not tracked by git"
        if twin := self._by_folded_case.get(path.casefold()):
            return f"differs from `{twin}` in case alone"
        ignored = self._repository.attempt("check-ignore", "-z", "--stdin", stdin=nul_separated([f"./{path}"])).ok
        return "is ignored by git" if ignored else ""
