"""The files of the private checkout. None is written through a link, which a check may have left anywhere."""

import contextlib
import os
import shutil
import stat
import time
from collections.abc import Container
from pathlib import Path, PurePosixPath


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
        """`like` gives the mode."""
        file = self.make_room(path)
        file.write_bytes(body)
        if like:
            file.chmod(stat.S_IMODE(like.st_mode))
        self.touch(path)

    def make_room(self, path: str) -> Path:
        """Afterwards its folders are real ones, and nothing is at the path itself."""
        self.remove(path)
        for parent in reversed(PurePosixPath(path).parents[:-1]):
            if (folder := self.root / parent).is_symlink() or not folder.is_dir():
                folder.unlink(missing_ok=True)
                folder.mkdir()
        return self.root / path

    def remove(self, path: str) -> None:
        if (found := self.stat(path)) and not self.link_on_the_way(os.path.dirname(path)):
            self._seconds[path] = max(int(found.st_mtime), self._seconds.get(path, 0))
            delete(self.root / path)

    def touch(self, path: str) -> None:
        """Bytecode and other caches know a file by its size and its time in whole seconds, so none is used twice."""
        moment = max(time.time(), self._seconds.get(path, 0) + 1)
        os.utime(self.root / path, (moment, moment), follow_symlinks=False)

    def remove_empty_folders(self, path: str, lasting: Container[str] = ()) -> None:
        """Those above this path. An emptied folder would still import, as a namespace package."""
        if self.link_on_the_way(os.path.dirname(path)):
            return
        with contextlib.suppress(OSError):
            for folder in map(str, PurePosixPath(path).parents[:-1]):
                if folder in lasting:
                    break
                with contextlib.suppress(FileNotFoundError):
                    (self.root / folder).rmdir()


def delete(path: Path) -> None:
    """A file, a link, or a folder with all that is in it, also where a tool has made that read-only."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():
        path.chmod(0o700)
        for child in path.iterdir():
            delete(child)
        path.rmdir()
