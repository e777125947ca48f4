"""Runs the project's commands on this machine."""

import os
import shutil
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from pathlib import Path
from typing import Self

from ndx.adapters.process.environment import project_environment
from ndx.adapters.process.processes import run_process
from ndx.model.errors import OutOfTimeError
from ndx.model.shell import Command, Ran, Result

# Of the pools that this thread works for, each set once nobody waits for that pool.
_abandoned: ContextVar[tuple[threading.Event, ...]] = ContextVar("abandoned", default=())


class LocalShell:
    """A context manager, for the sake of its scratch folder.

    Past `deadline`, which is on the clock of `time.monotonic`, a command is ended and raises `OutOfTimeError`.
    """

    def __init__(self, directory: Path, env: Mapping[str, str] | None = None, deadline: float | None = None) -> None:
        self.directory = self.root = self.user_root = directory.resolve()
        self.env: Mapping[str, str] = project_environment(self.directory, os.environ if env is None else env)
        self._deadline = deadline

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if "scratch" in vars(self):
            shutil.rmtree(self.scratch, ignore_errors=True)

    @cached_property
    def scratch(self) -> Path:
        return Path(tempfile.mkdtemp(prefix="ndx-"))

    @contextmanager
    def temporary_folder(self) -> Iterator[Path]:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def find(self, program: str) -> str | None:
        folders = (str(self.directory / folder) for folder in self.env["PATH"].split(os.pathsep))
        return shutil.which(program, path=os.pathsep.join(folders))

    def run(self, command: Command) -> Ran:
        self._tick()
        line = command.line
        arguments = (self.find("bash") or "/bin/sh", "-c", line) if isinstance(line, str) else line
        folder = self.directory / command.folder
        env = {**self.env, "PWD": str(folder), **command.env}
        return run_process(arguments, command, folder, env, self._tick)

    def run_all(self, commands: Sequence[Command]) -> list[Ran]:
        with _pool(_cores()) as pool:
            return list(pool.map(self.run, commands))

    @contextmanager
    def in_background(self, work: Callable[[], Result]) -> Iterator[Future[Result]]:
        with _pool(1) as pool:
            yield pool.submit(work)

    def _tick(self) -> None:
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise OutOfTimeError
        if any(event.is_set() for event in _abandoned.get()):
            raise CancelledError


@contextmanager
def _pool(threads: int) -> Iterator[ThreadPoolExecutor]:
    """Leaving the block ends its commands. Only the main thread hears of Ctrl-C, and it would wait for the others."""
    left = threading.Event()
    with ThreadPoolExecutor(threads, initializer=_abandoned.set, initargs=((*_abandoned.get(), left),)) as pool:
        try:
            yield pool
        finally:
            left.set()


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
