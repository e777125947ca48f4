"""How the steps run the project's own commands."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Protocol, TypeVar

Result = TypeVar("Result")


class Account(NamedTuple):
    """A user of the operating system."""

    uid: int
    gid: int


@dataclass(frozen=True)
class Command:
    line: str | tuple[str, ...]  # a string goes to the shell; a tuple is a program and its arguments
    env: Mapping[str, str] = field(default_factory=dict)  # added as it is, so a secret named here does get through
    stdin: bytes = b""
    folder: str = ""  # relative to the project's folder
    seconds: float = 120


@dataclass(frozen=True)
class Ran:
    status: int  # 127 if the program cannot be started
    stdout: bytes = b""
    stderr: bytes = b""
    seconds: float = 0
    timed_out: bool = False
    cut: bool = False  # it printed too much, so the middle is missing

    @property
    def ok(self) -> bool:
        return self.status == 0 and not self.timed_out

    @property
    def output(self) -> str:
        return b"\n".join(filter(None, (self.stdout, self.stderr))).decode(errors="replace")

    def tail(self, lines: int = 20) -> str:
        """The end of the output, short enough for a message."""
        return "\n".join(line[:300] for line in self.output.strip().splitlines()[-lines:])


class Shell(Protocol):
    """Runs commands in the project's folder, without tokens or API keys. Nothing that one starts outlives it."""

    @property
    def directory(self) -> Path: ...

    @property
    def root(self) -> Path:
        """The top of the private checkout, where the patch is. `directory` is in it."""

    @property
    def user_root(self) -> Path:
        """The top of the user's own checkout, which never has the patch. Installed packages may load from there."""

    @property
    def env(self) -> Mapping[str, str]:
        """What every command starts with."""

    @property
    def scratch(self) -> Path:
        """A folder outside the checkout that commands can write to. It lasts for the run."""

    def temporary_folder(self) -> AbstractContextManager[Path]:
        """The same, but empty, and gone afterwards."""

    def find(self, program: str) -> str | None:
        """Where a command would find this program."""

    def run(self, command: Command) -> Ran: ...

    def run_all(self, commands: Sequence[Command]) -> list[Ran]:
        """Side by side, as many at a time as there are cores."""

    def in_background(self, work: Callable[[], Result]) -> AbstractContextManager[Future[Result]]:
        """Does `work`, which runs commands, in another thread. Leaving the block ends them and waits."""
