"""Copies what the commit lacks and a check may need: untracked and ignored files, installed packages, submodules."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from ndx.adapters.git.checkout.private.node_modules import PNP_FILES, copy_node_modules, redirect_pnp
from ndx.adapters.git.checkout.private.python_layer import is_virtual_environment, layer_over
from ndx.adapters.git.checkout.private.relocation import Relocation
from ndx.adapters.git.checkout.private.stand_in import StandIn
from ndx.adapters.git.checkout.repository import Repository
from ndx.model.errors import NdxError

_CACHES = frozenset({"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache"})
_LEAST_BYTES_A_FILE = 16 * 1024  # many small files take as long to copy as a few large ones


class Extras:
    def __init__(self, relocation: Relocation) -> None:
        self._relocation = relocation
        self._node_modules: list[Path] = []
        self.folders: set[str] = set()

    def that_fit(self, paths: Iterable[str], room: int) -> list[str]:
        """The smallest first. Installed packages take none of the room."""
        sizes = {path: _size(self._relocation.user_root / path, room) for path in paths}
        fitting = []
        for path in sorted(sizes, key=sizes.__getitem__):
            room -= sizes[path]
            if room >= 0:
                fitting.append(path)
        return fitting

    def copy(self, paths: Iterable[str]) -> None:
        for path in paths:
            self._copy(path)
        copy_node_modules(self._node_modules, self._relocation)
        self._node_modules.clear()

    def _copy(self, path: str) -> None:
        source, copy = self._relocation.user_root / path, self._relocation.root / path
        if _is_needless(source) or os.path.lexists(copy):
            return
        # The user is at work meanwhile, so a file may have gone. One that cannot be read, a check cannot read either.
        with suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError, PermissionError):
            copy.parent.mkdir(parents=True, exist_ok=True)
            if is_virtual_environment(source):
                layer_over(source, copy, self._relocation)
            elif source.is_symlink():
                self._relocation.copy_link(source, copy)
            elif source.is_file():
                self._relocation.copy_file(source, copy)
                if source.name in PNP_FILES:
                    redirect_pnp(source, copy, self._relocation)
            elif source.is_dir() and source.name == "node_modules":
                self._node_modules.append(source)
            elif source.is_dir():
                self._copy_folder(path, source, copy)

    def _copy_folder(self, path: str, source: Path, copy: Path) -> None:
        names = os.listdir(source)
        copy.mkdir()
        self.folders.add(path)
        for name in names:
            if name != ".git":
                self._copy(f"{path}/{name}")
        if ".git" in names:
            with suppress(NdxError):
                inner = Repository.around(source)
                if inner.root == source and (head := inner.head()).commit:
                    StandIn(inner).put(copy, head)


def files_under(top: Path) -> Iterator[Path]:
    """Without installed packages, caches and git's own."""
    if _is_needless(top) or top.name in (".git", "node_modules") or is_virtual_environment(top):
        return
    if os.path.islink(top) or not os.path.isdir(top):
        yield top
        return
    with suppress(OSError):
        for child in top.iterdir():
            yield from files_under(child)


def _is_needless(path: Path) -> bool:
    """A cache, or another worktree of the repository that is kept inside this one."""
    pointer = path / ".git"
    is_worktree = os.path.isfile(pointer) and re.search(rb"/worktrees/[^/]+$", pointer.read_bytes())
    return path.name in _CACHES or bool(is_worktree)


def _size(top: Path, enough: int) -> int:
    total = 0
    for file in files_under(top):
        with suppress(OSError):
            total += max(file.lstat().st_size, _LEAST_BYTES_A_FILE)
        if total > enough:
            break
    return total
