"""What a project's history says about the code that `.rex/` remembers."""

from collections.abc import Mapping
from typing import NamedTuple


class FileFate(NamedTuple):
    """Of a file that is gone."""

    renamed_to: str = ""  # only where that is beyond doubt
    arrivals: frozenset[str] | None = None  # the files that came as it went; None if that is not known


class Revert(NamedTuple):
    """A commit that may have undone fixes of ours."""

    commit: str
    by: str
    at: str  # ISO 8601
    hashes: frozenset[str]  # of the findings in the commits that it says it reverts
    entries: tuple[object, ...]  # their acknowledgments, and those that it removed, as they were before
    files: frozenset[str]  # that it changed


class Past:
    """As it is without version control."""

    def fate(self, path: str) -> FileFate:
        return FileFate()

    def may_be_renamed(self, path: str, old: str, new: str) -> bool:
        """Whether the name `old` has left this file, and `new` was not there before."""
        return False

    def reverts(self) -> tuple[Revert, ...]:
        return ()

    def churn(self) -> Mapping[str, int]:
        """How many of the latest commits changed each file."""
        return {}
