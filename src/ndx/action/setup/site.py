"""The project, as set-up detection sees it, and what comes of it."""

import posixpath
import re
import shlex
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from ndx.languages.tasks.manifests import section, strings, toml_of
from ndx.model.shell import Command, Shell
from ndx.model.snapshot import Snapshot


class Step(NamedTuple):
    attempts: tuple[str, ...]  # shell lines, tried in order until one succeeds
    optional: bool = False  # the next steps are of use without it


@dataclass(frozen=True)
class Part:
    """What one language needs."""

    steps: tuple[Step, ...]
    folder: str = ""
    env: Mapping[str, str] = field(default_factory=dict)
    optional: bool = False  # the rest of the project can be checked without it


@dataclass(frozen=True)
class ProjectFolder:
    snapshot: Snapshot
    tools: Path  # outside the checkout; its `bin` is on PATH
    shell: Shell
    commands: tuple[str, ...]  # those that the user has given, for the set-up or for later

    def has(self, path: str) -> bool:
        return path in self.snapshot or path in self.snapshot.surroundings or path in self.snapshot.skipped

    def text(self, path: str) -> str:
        return self.snapshot.text(path) if self.has(path) else ""

    def toml(self, path: str) -> dict[str, Any]:
        return toml_of(self.text(path))

    def upwards(self, *names: str) -> list[str]:
        """Those of these files that are in the project's folder or above it, the closest first: `../uv.lock`."""
        height = max((path.count("../") for path in self.snapshot.surroundings), default=0)
        return list(filter(self.has, (posixpath.join("../" * n, name) for n in range(height + 1) for name in names)))

    def nearest(self, *names: str) -> str:
        return next(iter(self.upwards(*names)), "")

    def uv(self, *words: str) -> list[str]:
        """Away from the project's settings, which may insist on another version of uv."""
        return ["uv", "--quiet", "--directory", str(self.tools), *words]

    def mentions(self, *programs: str) -> bool:
        return any(re.search(rf"(?<![\w./-])({'|'.join(programs)})(?![\w./-])", line) for line in self.commands)

    def ask(self, *words: str, stdin: str = "") -> str | None:
        """What a program prints; None if it fails."""
        ran = self.shell.run(Command(words, stdin=stdin.encode()))
        return ran.stdout.decode(errors="replace") if ran.ok else None

    def pinned(self, *tools: str, files: Iterable[str] = ()) -> str:
        """The version in one of the tool's own files, or else in those of asdf and mise."""
        for path in self.upwards(*files, ".tool-versions", "mise.toml", ".mise.toml"):
            rows = [line.partition("#")[0].split() for line in self.text(path).splitlines()]
            if path.endswith(".toml"):
                stated = (section(self.toml(path), "tools").get(tool) for tool in tools)
                found = [version for each in stated for version in strings(section(each).get("version", each))]
            elif path.endswith(".tool-versions"):
                found = [row[1] for row in rows if len(row) > 1 and row[0] in tools]
            else:
                found = [row[0] for row in rows if row]
            if found:
                return found[0]
        return ""


def step(*attempts: str, optional: bool = False) -> Step:
    return Step(tuple(dict.fromkeys(filter(None, attempts))), optional)


def line(start: str, *words: str) -> str:
    return f"{start} {shlex.join(words)}".strip()


def each(option: str, values: Iterable[str]) -> list[str]:
    return [word for value in values for word in (option, value)]
