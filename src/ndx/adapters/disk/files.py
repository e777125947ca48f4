"""A folder on disk, as a snapshot."""

import os
import stat
from dataclasses import dataclass, field
from functools import cache, partial
from io import FileIO
from pathlib import Path

from ndx.adapters.disk.site_packages import find_environment
from ndx.adapters.git.commit_log import GitLog
from ndx.adapters.git.listing import FileListing, list_files
from ndx.model.errors import NdxError
from ndx.model.snapshot import Snapshot

MEGABYTE = 1024 * 1024
MOST_FILES = 500_000
LARGEST_PARSED = 5 * MEGABYTE
LARGEST_SEARCHED = 100 * MEGABYTE

_LFS_HEADER = b"version https://git-lfs.github.com/spec/"
_LFS_SIZES = range(120, 400)
_READ_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NOFOLLOW", "O_NONBLOCK", "O_BINARY"))


def read_snapshot(directory: Path, cached_as: Path | None = None) -> Snapshot:
    """Contents are read when they are first asked for. No symbolic link is followed, and `.rex/` is left out.

    What is read of the history is kept in the cache of the folder `cached_as`, if one is given.
    """
    if not directory.is_dir():
        raise NdxError(f"`{directory}` is not a folder.", "Name the folder that holds the project.")
    directory = directory.resolve()
    listing = list_files(directory)
    if len(listing.paths) > MOST_FILES:
        raise NdxError(
            f"`{directory}` has {len(listing.paths):,} files, and ndx reads at most {MOST_FILES:,}.",
            "Name one project's folder, or list what is not source in `.gitignore`.",
        )
    found = _Sorter(str(directory), listing)
    for path in sorted(listing.paths):
        if ".rex/" not in path or ".rex" not in path.split("/"):
            found.sort(path)
    skipped = dict.fromkeys(listing.submodules, "is a submodule or a nested repository") | found.skipped
    paths = frozenset(path for path in found.readable if not _is_outside(path))
    return Snapshot(
        paths=paths,
        load=partial(_load, str(directory), frozenset(found.readable + found.large)),
        untracked=paths & listing.untracked,
        skipped={path: skipped[path] for path in sorted(skipped) if not _is_outside(path)},
        surroundings=tuple(filter(_is_outside, found.readable + found.large)),
        name=directory.name,
        linked=frozenset(found.linked),
        unknown=frozenset(found.unknown),
        installed=partial(_installed, str(directory)),
        environment=cache(partial(find_environment, directory)),
        commits=GitLog(directory, cached_as) if listing.from_git else None,
    )


def _is_outside(path: str) -> bool:
    return path.startswith("../")


@dataclass
class _Sorter:
    """Tells the files that can be read as they stand from the rest. Takes paths in sorted order."""

    root: str
    listing: FileListing
    readable: list[str] = field(default_factory=list)
    large: list[str] = field(default_factory=list)  # too large to parse, but still searched for names
    skipped: dict[str, str] = field(default_factory=dict)
    unknown: set[str] = field(default_factory=set)
    linked: set[str] = field(default_factory=set)
    plain_folders: dict[str, bool] = field(default_factory=lambda: {"": True})

    def sort(self, path: str) -> None:
        if self.listing.from_git and not self._is_plain_folder(path.rpartition("/")[0]):
            return
        try:
            status = os.lstat(f"{self.root}/{path}")
        except (FileNotFoundError, NotADirectoryError):
            if path in self.listing.sparse:
                self._give_up(path, "is outside the sparse checkout")
        except OSError as error:
            self._give_up(path, f"cannot be read: {error.strerror}")
        else:
            self._sort_present(path, status)

    def _sort_present(self, path: str, status: os.stat_result) -> None:
        if stat.S_ISLNK(status.st_mode):
            self.skipped[path] = "is a symbolic link"
            self.linked.add(Path(os.path.relpath(os.path.realpath(f"{self.root}/{path}"), self.root)).as_posix())
        elif not stat.S_ISREG(status.st_mode):
            self.skipped[path] = "is not a regular file"
        elif not status.st_mode & stat.S_IROTH and not os.access(f"{self.root}/{path}", os.R_OK):
            self._give_up(path, "cannot be read: Permission denied")
        elif status.st_size > LARGEST_SEARCHED:
            self._give_up(path, f"is larger than {LARGEST_SEARCHED // MEGABYTE} MB")
        elif status.st_size > LARGEST_PARSED:
            self.skipped[path] = f"is larger than {LARGEST_PARSED // MEGABYTE} MB"
            self.large.append(path)
        elif status.st_size in _LFS_SIZES and _read(f"{self.root}/{path}").startswith(_LFS_HEADER):
            self._give_up(path, "is a Git LFS pointer")
        else:
            self.readable.append(path)

    def _give_up(self, path: str, reason: str) -> None:
        self.skipped[path] = reason
        self.unknown.add(path)

    def _is_plain_folder(self, folder: str) -> bool:
        """Git still lists the files of a folder that has been replaced by a link."""
        if folder not in self.plain_folders:
            above = self._is_plain_folder(folder.rpartition("/")[0])
            self.plain_folders[folder] = above and not os.path.islink(f"{self.root}/{folder}")
        return self.plain_folders[folder]


def _load(root: str, allowed: frozenset[str], path: str) -> bytes:
    return _read(f"{root}/{path}") if path in allowed else b""


def _installed(root: str, path: str) -> bytes:
    return _read(f"{root}/{path}") if path.endswith(".json") and "node_modules" in path.split("/") else b""


def _read(file: str) -> bytes:
    try:
        with FileIO(os.open(file, _READ_FLAGS)) as stream:
            return stream.readall() or b""
    except OSError:
        return b""
