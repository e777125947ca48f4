"""The files of the working tree. Each is replaced in one step, and never written through a link."""

import contextlib
import errno
import os
import shutil
import stat
import time
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

_UNFINISHED = ".ndx-writing"


class Tree:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._seconds: dict[str, int] = {}

    def stat(self, path: str) -> os.stat_result | None:
        try:
            return (self.root / path).lstat()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def read(self, path: str) -> bytes | None:
        """None unless it is a plain file."""
        found = self.stat(path)
        return (self.root / path).read_bytes() if found and stat.S_ISREG(found.st_mode) else None

    def link_on_the_way(self, path: str) -> bool:
        return any((self.root / part).is_symlink() for part in (Path(path), *Path(path).parents[:-1]))

    def write(self, path: str, body: bytes, like: os.stat_result | None) -> None:
        """`like` gives the mode and the owner."""
        unfinished = self._beside(path)
        with unfinished.open("xb") as file:
            file.write(body)
            file.flush()
            os.fsync(file.fileno())
        if like:
            unfinished.chmod(stat.S_IMODE(like.st_mode))
        _give(unfinished, like or unfinished.parent.stat())
        self._replace(unfinished, path)

    def put_back(self, original: Path, path: str) -> None:
        """By renaming where that is possible, since it works on a full disk."""
        unfinished = self._beside(path)
        try:
            self._replace(original, path)
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
            copy_file(original, unfinished)
            self._replace(unfinished, path)

    def remove(self, path: str) -> None:
        self._note_time(path)
        (self.root / path).unlink(missing_ok=True)

    def tidy(self, path: str, lasting: Sequence[str]) -> None:
        """Remove a half-written file beside this path, and its folders if they are empty and not within `lasting`."""
        with contextlib.suppress(OSError):
            (self.root / path).with_name(_UNFINISHED).unlink(missing_ok=True)
            for folder in PurePosixPath(path).parents[:-1]:
                if f"{folder}/".startswith(tuple(lasting)):
                    break
                with contextlib.suppress(FileNotFoundError):
                    (self.root / folder).rmdir()

    def _beside(self, path: str) -> Path:
        for parent in reversed(PurePosixPath(path).parents):
            if not (folder := self.root / parent).exists():
                folder.mkdir()
                _give(folder, folder.parent.stat())
        unfinished = (self.root / path).with_name(_UNFINISHED)
        unfinished.unlink(missing_ok=True)
        return unfinished

    def _replace(self, source: Path, path: str) -> None:
        # Bytecode and other caches know a file by its size and its time in whole seconds, so no second is used twice.
        self._note_time(path)
        moment = max(time.time(), self._seconds.get(path, 0) + 1)
        with contextlib.suppress(PermissionError):
            os.utime(source, (moment, moment))
        source.replace(self.root / path)

    def _note_time(self, path: str) -> None:
        if found := self.stat(path):
            self._seconds[path] = int(found.st_mtime)


def link_or_copy(source: Path, destination: Path) -> None:
    """A link takes no room, and stays true as long as the source is replaced rather than edited."""
    try:
        os.link(source, destination, follow_symlinks=False)
    except OSError:
        copy_file(source, destination)


def copy_file(source: Path, destination: Path) -> None:
    shutil.copy2(source, destination, follow_symlinks=False)
    _give(destination, source.lstat())


def _give(path: Path, owner: os.stat_result) -> None:
    """In a container ndx is root, and the files are someone else's."""
    if os.geteuid() == 0:
        with contextlib.suppress(OSError):
            os.lchown(path, owner.st_uid, owner.st_gid)
