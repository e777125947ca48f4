"""What is seen in the project's own interpreter, in terms that fit any language."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec
from msgspec import Struct

from ndx.languages.codebase import Codebase
from ndx.model.patch import Symbol
from ndx.model.shell import Ran, Shell

LOAD_SECONDS = 60
UNSEEN = "..."  # a value that lies past the limit of a fingerprint
OPTIONAL = "?"  # ends the name of a part that is worked out on first use, and so need not be there

Record = TypeVar("Record")
Value = int | str  # the number of a node, or the text of a plain value
Parts = dict[str, Value]


class ValueNode(Struct, frozen=True, array_like=True, gc=False):
    kind: str  # in a "table" the order of the parts matters; a "definition" is a function or a class
    path: str  # of a module or a definition of the project's
    name: str
    parts: Parts


class LoadTrace(Struct, frozen=True):
    """What loading one file first in a fresh process did."""

    error: str = ""  # a line that says why it does not load; all else is empty then
    importers: dict[str, str] = {}  # the project's files in the order in which they ran, each with the one that asked
    globals: dict[str, Parts] = {}  # by file
    surroundings: Parts = {}  # the process's own state, by a phrase that names it
    shared: Parts = {}  # the same, where third-party packages add to it as a matter of course
    outside: dict[str, Parts] = {}  # by module, what the project may have put into those that are not its own
    packages: list[str] = []  # that were loaded from outside
    nodes: list[ValueNode] = []
    printed: list[str] = []
    executed: frozenset[Symbol] = frozenset()


@dataclass(frozen=True)
class Coverage:
    """What a check executed. A method is `Class.name`, and a file's top level has an empty name."""

    vouched: frozenset[Symbol] = frozenset()  # but not in a test that failed, or in a file that failed to collect
    executed: frozenset[Symbol] = frozenset()
    by_test: Mapping[str, frozenset[Symbol]] = field(default_factory=dict)  # by test file
    strays: frozenset[str] = frozenset()  # files that it loaded from the user's checkout, where no patch ever is

    def __or__(self, other: "Coverage") -> "Coverage":
        by_test = {test: seen | self.by_test.get(test, frozenset()) for test, seen in other.by_test.items()}
        return Coverage(
            self.vouched | other.vouched,
            self.executed | other.executed,
            {**self.by_test, **by_test},
            self.strays | other.strays,
        )


class Watch(NamedTuple):
    code: Codebase  # which is on the disk
    enough: frozenset[Symbol] = frozenset()  # once all of these have run, if there are any, the watching may stop


class Stretch(NamedTuple):
    """Part of a check's run: a test, a test file, a process."""

    test: str
    failed: bool
    executed: set[Symbol]


class Places:
    """The project's paths for the absolute ones that a process reports."""

    def __init__(self, code: Codebase, shell: Shell) -> None:
        self._facts = code.facts
        self._private = f"{shell.directory}/"
        self._users = f"{shell.user_root / shell.directory.relative_to(shell.root)}/"
        self.folders = (self._private, self._users)
        self.strays: set[str] = set()

    def path(self, file: str) -> str:
        """Empty for a file that is not one of the project's sources in the private checkout."""
        if (path := file.removeprefix(self._private)) in self._facts:
            return path
        if (path := file.removeprefix(self._users)) in self._facts:
            self.strays.add(path)
        return ""

    def coverage(self, stretches: list[Stretch]) -> Coverage:
        by_test: dict[str, set[Symbol]] = {}
        for test, failed, executed in stretches:
            by_test.setdefault(test, set()).update(() if failed else executed)
        return Coverage(
            frozenset().union(*by_test.values()),
            frozenset().union(*(each.executed for each in stretches)),
            {test: frozenset(seen) for test, seen in by_test.items() if test},
            frozenset(self.strays),
        )

    def load_error(self, ran: Ran) -> str:
        if ran.timed_out:
            return f"it is still loading after {LOAD_SECONDS} seconds"
        last = ran.stderr.decode(errors="replace").strip().rpartition("\n")[2].replace(self._private, "")
        return "it ends the process" if ran.ok else last[:300] or f"exit status {ran.status}"

    def trace(self, raw: LoadTrace, ran: Ran, executed: set[Symbol]) -> LoadTrace:
        """With the project's paths."""
        return msgspec.structs.replace(
            raw,
            importers={path: self.path(by) for file, by in raw.importers.items() if (path := self.path(file))},
            globals={path: parts for file, parts in raw.globals.items() if (path := self.path(file))},
            nodes=[ValueNode(n.kind, self.path(n.path), n.name, n.parts) if n.path else n for n in raw.nodes],
            printed=ran.output.splitlines(),
            executed=frozenset(executed),
            error=f"it loads `{min(self.strays)}` from your own checkout" if self.strays else "",
        )


def with_owners(path: str, names: Iterable[str]) -> set[Symbol]:
    """When a method runs, its class is in use, and its file has loaded."""
    return {Symbol(path, each) for name in ("", *names) for each in (name, name.partition(".")[0])}


def records(file: Path, kind: type[Record]) -> Iterator[Record]:
    """One on each line. A process that was stopped may have left half of one."""
    for line in file.read_bytes().splitlines():
        try:
            yield msgspec.json.decode(line, type=kind)
        except msgspec.DecodeError:
            continue
