"""What a scan may ask of the repository's history."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple, Protocol


class Commit(NamedTuple):
    sha: str
    time: int  # when it was committed, in seconds since 1970


class Loss(NamedTuple):
    """A commit after which a source file has fewer of some word."""

    commit: Commit
    path: str  # before the commit
    new_path: str  # empty if the file is gone


class CommitLog(Protocol):
    """The main line of history, as far as it is at hand. Nothing is read until it is asked for, and nothing fails."""

    @property
    def commits(self) -> Sequence[Commit]:
        """The newest first."""

    def losses(self, word: str, endings: tuple[str, ...]) -> Sequence[Loss]:
        """In the files with these endings, the newest first."""

    def renamed_since(self, sha: str) -> Mapping[str, str]:
        """The path that each file had then, by its path now."""

    def texts(self, versions: Collection[tuple[str, str]]) -> Mapping[tuple[str, str], str]:
        """By revision and path, for those that exist."""
