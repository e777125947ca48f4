"""What is installed in a project's virtual environment. It is read, never run."""

import os
import re
import sys
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ndx.model.packages import Metadata

if TYPE_CHECKING:
    from importlib.metadata import Distribution

_COMMAND_GROUPS = ("console_scripts", "gui_scripts")


def find_environment(directory: Path, folder: str) -> "SitePackages | None":
    """The one beside the folder or above it in the repository; failing that, the active one."""
    homes: list[Path] = []
    for above in (directory / folder, *(directory / folder).parents):
        homes += [above / ".venv", above / "venv"]
        if (above / ".git").exists():
            break
    homes += [Path(active) for active in [os.environ.get("VIRTUAL_ENV", "")] if active not in ("", sys.prefix)]
    places = (
        place
        for home in homes
        for place in sorted([*home.glob("lib/*/site-packages"), *home.glob("Lib/site-packages")])
    )
    return next(map(SitePackages, places), None)


class SitePackages:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._names: dict[str, frozenset[str]] = {}

    @cached_property
    def _distributions(self) -> Mapping[str, "Distribution"]:
        from importlib.metadata import distributions

        from packaging.utils import canonicalize_name

        # An environment may be a layer over another one.
        lines = (line for file in self._folder.glob("*.pth") for line in file.read_text(errors="replace").splitlines())
        folders = [*(line for line in lines if line.endswith("site-packages")), str(self._folder)]
        return {canonicalize_name(each.name): each for each in distributions(path=folders) if each.name}

    @cached_property
    def packages(self) -> Mapping[str, Metadata]:
        return {name: _metadata(distribution) for name, distribution in self._distributions.items()}

    def importer(self, modules: Collection[str], among: Collection[str]) -> str:
        known = sorted(self._distributions.keys() & among)
        return next((name for name in known if not self._named_by(name).isdisjoint(modules)), "")

    def _named_by(self, package: str) -> frozenset[str]:
        if package not in self._names:
            pattern = re.compile(rb"""(?:import |from |[(=] ?["'])([A-Za-z_]\w*)""")
            found = {name for source in self._sources(package) for name in pattern.findall(source)}
            self._names[package] = frozenset(map(bytes.decode, found))
        return self._names[package]

    def _sources(self, package: str) -> Iterator[bytes]:
        for path in _recorded(self._distributions[package]):
            if path.endswith(".py") and "/tests/" not in path and not path.startswith(("..", "/")):
                with suppress(OSError):
                    yield Path(str(self._distributions[package].locate_file(path))).read_bytes()


def _recorded(distribution: "Distribution") -> list[str]:
    return [line.partition(",")[0] for line in (distribution.read_text("RECORD") or "").splitlines()]


def _metadata(distribution: "Distribution") -> Metadata:
    from packaging.utils import canonicalize_name

    paths, points = _recorded(distribution), distribution.entry_points
    code = (path for path in paths if path.endswith((".py", ".pyi", ".so", ".pyd")) and not path.startswith(".."))
    needs = [
        (canonicalize_name(re.split(r"[^\w.-]", line)[0]), "extra" in line) for line in distribution.requires or ()
    ]
    commands = {path.rpartition("/")[2] for path in paths if path.startswith("..") and "/bin/" in path}
    return Metadata(
        modules=frozenset(re.split(r"[/.]", path)[0] for path in code),
        commands=frozenset(commands | {point.name for point in points if point.group in _COMMAND_GROUPS}),
        requires=frozenset(name for name, optional in needs if not optional),
        peers=frozenset(name for name, optional in needs if optional),
        is_plug_in=any(each.group not in _COMMAND_GROUPS for each in points) or any(p.endswith(".pth") for p in paths),
    )
