"""The map's levels: the project holds zones, gathered by folder where there are many, and a zone holds files."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ndx.analyze.scan import Scan
from ndx.model.paths import folder_of

MOST_BOXES = 24  # more than this on one level are gathered by folder
FEWEST_BOXES = 8  # a level with fewer opens its largest folder, so that it does not show just `src` and `tests`


@dataclass(frozen=True, eq=False)
class Box:
    kind: Literal["project", "folder", "zone", "file", "cycle"]
    name: str  # unique within its kind
    files: tuple[str, ...]
    folder: str  # the innermost one that holds all its files
    children: tuple["Box", ...] = ()
    stem: str = ""  # the words with which the names of all its zones start

    def walk(self) -> Iterator["Box"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def label(self, parent: "Box") -> str:
        """Without what its parent's label says already."""
        name = self.stem.removeprefix(f"{parent.stem}-") or self.name.removeprefix(f"{parent.folder}/")
        return f"{name}/" if self.kind == "folder" else name


def project_box(scan: Scan) -> Box:
    zones = [_zone(zone.id, zone.files) for zone in scan.zones]
    return Box("project", scan.code.snapshot.name or "project", scan.code.paths, _folder(zones), _level(zones))


def cycle_box(paths: tuple[str, ...]) -> Box:
    return replace(_zone("", paths), kind="cycle")


def _zone(name: str, paths: tuple[str, ...]) -> Box:
    files = tuple(Box("file", path, (path,), folder_of(path)) for path in paths)
    return Box("zone", name, paths, _folder(files), files, name)


def _level(zones: Sequence[Box]) -> tuple[Box, ...]:
    if len(zones) <= MOST_BOXES:
        return tuple(zones)
    groups = _split(zones)
    while len(groups) < FEWEST_BOXES:
        openable = [group for group in groups if len(group) > 1 and len(groups) + len(_split(group)) <= MOST_BOXES]
        if not openable:
            break
        largest = max(openable, key=len)
        groups.remove(largest)
        groups += _split(largest)
    return tuple(map(_gathered, groups))


def _split(zones: Sequence[Box]) -> list[list[Box]]:
    """By the first folder below the one that they share. A zone in that folder itself stands alone."""
    shared = _folder(zones)
    groups = defaultdict(list)
    for zone in zones:
        branch = zone.folder.removeprefix(shared).lstrip("/").partition("/")[0]
        groups[branch or zone].append(zone)
    return list(groups.values())


def _gathered(zones: Sequence[Box]) -> Box:
    if len(zones) == 1:
        return zones[0]
    folder = _folder(zones)
    stem = "-".join(posixpath.commonprefix([zone.name.split("-") for zone in zones]))
    return Box("folder", folder, tuple(path for zone in zones for path in zone.files), folder, _level(zones), stem)


def _folder(boxes: Iterable[Box]) -> str:
    return posixpath.commonpath([box.folder for box in boxes] or [""])
