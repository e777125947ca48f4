"""Where the files that an earlier finding names are now."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import cached_property
from posixpath import basename, dirname

from ndx.model.past import FileFate, Past


class Likeness(IntEnum):
    """How surely two files, or two findings, are the same."""

    NONE = 0
    UNSURE = 1
    BY_NAME = 2  # the old one is gone, and the new one has its name in another folder
    KNOWN = 3


class FileTree:
    """The files that exist now, as far as is known, and what became of the others."""

    def __init__(self, paths: Iterable[str] = (), past: Past | None = None) -> None:
        self.files = frozenset(paths)
        self.past = past or Past()

    @cached_property
    def folders(self) -> frozenset[str]:
        found = {""}
        for path in self.files:
            while (path := dirname(path)) not in found:
                found.add(path)
        return frozenset(found)

    @cached_property
    def folder_names(self) -> frozenset[str]:
        return self.folders | {basename(folder) for folder in self.folders}

    def fate(self, path: str) -> FileFate:
        return FileFate(path) if path in self.files else self.past.fate(path)

    def origins(self, files: Sequence[str], earlier: Sequence[str]) -> dict[str, tuple[str, Likeness]]:
        """For those of `files` that have one, the earlier file that it is. None is given out twice."""
        found = {path: (path, Likeness.KNOWN) for path in set(files).intersection(earlier)}
        gone, strangers = [old for old in earlier if old not in self.files], [new for new in files if new not in found]
        pairs = [(self._likeness(old, new), old, new) for new in strangers for old in gone]
        taken = set()
        for likeness, old, new in sorted((pair for pair in pairs if pair[0]), reverse=True):
            if new not in found and old not in taken:
                found[new] = old, likeness
                taken.add(old)
        return found

    def _likeness(self, old: str, new: str) -> Likeness:
        renamed_to, arrivals = self.fate(old)
        if renamed_to:
            return Likeness.KNOWN if renamed_to == new else Likeness.NONE
        if basename(old) == basename(new):
            return Likeness.BY_NAME if arrivals is None or new in arrivals else Likeness.UNSURE
        may_be_it = dirname(old) == dirname(new) if arrivals is None else new in arrivals
        return Likeness.UNSURE if may_be_it else Likeness.NONE


class FixedTree(FileTree):
    """For findings that were fixed. The fix may have deleted the file, so only a vanished folder speaks of a move."""

    def _likeness(self, old: str, new: str) -> Likeness:
        likeness = super()._likeness(old, new)
        return Likeness.NONE if likeness < Likeness.KNOWN and dirname(old) in self.folders else likeness
