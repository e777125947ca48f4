"""The files around a module. Paths are the snapshot's, so those above the scanned folder start with `../`."""

import posixpath
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import takewhile
from typing import Any

from ndx.model.paths import folder_of
from ndx.model.snapshot import Snapshot

Json = dict[str, Any]


@lru_cache(maxsize=1 << 16)
def join(folder: str, *rest: str) -> str:
    joined = posixpath.normpath("/".join(filter(None, (folder, *rest))))
    return "" if joined == "." else joined


def is_under(path: str, folder: str) -> bool:
    if folder.strip("./"):
        return path.startswith(f"{folder}/")
    return not path.startswith(f"{folder}/../".lstrip("/"))


def relative(path: str, folder: str) -> str:
    """Folders between the scanned one and one above it have no known name, and come out as `_`."""
    if folder.strip("./") and path.startswith(f"{folder}/"):
        return path[len(folder) + 1 :]
    depth = "/_" * (path.count("..") + folder.count("..") + 1)
    return posixpath.relpath(f"{depth}/{path}", f"{depth}/{folder}")


@lru_cache(maxsize=4096)
def parse_json(text: str) -> Json:
    """With comments and trailing commas, as TypeScript reads it. Whatever is no object counts as an empty one."""
    import pyjson5  # slow to import, and a Python project has no need of it

    try:
        return table(pyjson5.decode(text))
    except pyjson5.Json5Exception:
        return {}


def table(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """A setting that is a string or a list of them."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


class Files:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._readable = snapshot.paths.union(snapshot.surroundings) if snapshot.surroundings else snapshot.paths
        self._by_end: dict[str, list[str]] = {}
        self._height = max((path.count("../") for path in snapshot.surroundings), default=0)

    def __contains__(self, path: str) -> bool:
        return path in self._readable or path in self.snapshot.skipped

    def ending_in(self, end: str) -> list[str]:
        if end not in self._by_end:
            self._by_end[end] = sorted(path for path in self._readable if path.endswith(end))
        return self._by_end[end]

    def listing(self, folder: str) -> list[str]:
        """The files directly in a folder."""
        return self._by_folder.get(folder, [])

    @cached_property
    def _by_folder(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in sorted(self._readable):
            found.setdefault(folder_of(path), []).append(path)
        return found

    @cached_property
    def folders(self) -> frozenset[str]:
        found: set[str] = set()
        for folder in self._by_folder:
            found.update(list(takewhile(lambda above: above not in found, self.upwards(folder))))
        return frozenset(found)

    def text(self, path: str) -> str:
        if path in self._readable:
            return self.snapshot.text(path)
        return self.snapshot.installed(path).decode("utf-8-sig", errors="replace")

    def json(self, path: str) -> Json:
        return parse_json(self.text(path))

    def upwards(self, folder: str) -> Iterator[str]:
        """The folder, and those above it as far as the top of the repository."""
        while folder.strip("./"):
            yield folder
            folder = folder_of(folder)
        for height in range(folder.count(".."), self._height + 1):
            yield "/".join([".."] * height)

    def join(self, folder: str, rest: str) -> str:
        """A path that leaves the scanned folder may come back into it by that folder's name."""
        path = join(folder, rest)
        if path.startswith("../") and self.snapshot.name:
            height, inside = path.count("../"), path.replace("../", "").split("/")
            if inside[height - 1 : height] == [self.snapshot.name] and path not in self._readable:
                return "/".join(inside[height:])
        return path

    def inside(self, folder: str, path: str) -> str:
        """The path from a folder above it."""
        if not folder.startswith("..") or path.startswith("../"):
            return relative(path, folder) if folder else path
        return f"{'_/' * (folder.count('..') - 1)}{self.snapshot.name}/{path}"

    def is_beyond(self, path: str) -> bool:
        """Whether it lies above all that we can see."""
        return f"{path}/".count("../") > self._height
