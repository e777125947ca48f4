"""The repository as a value."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from ndx.model.commits import CommitLog
from ndx.model.packages import PythonEnvironment
from ndx.model.patch import Patch


@dataclass(frozen=True, eq=False)
class Snapshot:
    """The files that git would track under one folder, by path relative to it, with `/`."""

    paths: frozenset[str]
    load: Callable[[str], bytes]  # called at most once a path; gives b"" for a file that cannot be read
    untracked: frozenset[str] = frozenset()  # part of `paths`: scanned, but never edited
    skipped: Mapping[str, str] = field(default_factory=dict)  # not in `paths`, with the reason (a link, too large)
    surroundings: tuple[str, ...] = ()  # the rest of the repository, as `../...`: can be read, never edited
    name: str = ""  # the folder's own, which is a package's name when it holds an `__init__.py`
    # A manifest under `node_modules`, such as a shared tsconfig; b"" if it is not installed.
    installed: Callable[[str], bytes] = field(default=lambda path: b"", repr=False)
    environment: Callable[[str], PythonEnvironment | None] = field(default=lambda folder: None, repr=False)
    commits: CommitLog | None = None  # the history that leads up to it
    edits: Mapping[str, bytes] = field(default_factory=dict)
    loaded: dict[str, bytes] = field(default_factory=dict, repr=False)
    linked: frozenset[str] = frozenset()  # files and folders that a symbolic link points at
    unknown: frozenset[str] = frozenset()  # skipped or surrounding files whose real content is not on this disk
    # Shared with every later snapshot, so a key holds all that its value depends on and that a patch can change.
    memo: dict[Hashable, Any] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, files: Mapping[str, str | bytes]) -> "Snapshot":
        contents = {path: body.encode() if isinstance(body, str) else body for path, body in files.items()}
        return cls(frozenset(contents), contents.__getitem__)

    @cached_property
    def ordered(self) -> tuple[str, ...]:
        return tuple(sorted(self.paths))

    def __contains__(self, path: str) -> bool:
        return path in self.paths

    def read(self, path: str) -> bytes:
        if path in self.edits:
            return self.edits[path]
        if path not in self.loaded:
            # Kept, so that the value holds while a candidate patch sits on the disk.
            self.loaded[path] = self.load(path)
        return self.loaded[path]

    def text(self, path: str) -> str:
        """For searching and for reading manifests. Lossy, so never the basis of an edit."""
        return self.read(path).decode("utf-8-sig", errors="replace")

    def lines(self, path: str) -> Sequence[str]:
        """Those of `text`."""
        return _lines(self.read(path))

    def apply(self, patch: Patch) -> "Snapshot":
        for path in patch.files.keys() & self.paths:
            self.read(path)
        written = {path: body for path, body in patch.files.items() if body is not None}
        deleted = patch.files.keys() - written.keys()
        same_paths = not deleted and written.keys() <= self.paths
        paths = self.paths if same_paths else (self.paths - deleted) | frozenset(written)
        return replace(self, paths=paths, edits={**self.edits, **written})


@lru_cache(maxsize=256)
def _lines(source: bytes) -> Sequence[str]:
    return source.decode("utf-8-sig", errors="replace").split("\n")
