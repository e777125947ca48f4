"""Runs the project's commands on this machine."""

import os
import shutil
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Self

from ndx.adapters.process.environment import project_environment
from ndx.adapters.process.processes import run_process
from ndx.model.errors import OutOfTimeError
from ndx.model.shell import Command, Ran


class LocalShell:
    """A context manager, for the sake of its scratch folder.

    Past `deadline`, which is on the clock of `time.monotonic`, a command is ended and raises `OutOfTimeError`.
    """

    def __init__(self, directory: Path, env: Mapping[str, str] | None = None, deadline: float | None = None) -> None:
        self.directory = self.root = self.user_root = directory.resolve()
        self.env: Mapping[str, str] = project_environment(self.directory, os.environ if env is None else env)
        self._deadline = deadline
        self._abandoned = threading.Event()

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
        self._abandoned.clear()
        with ThreadPoolExecutor(_cores()) as pool:
            try:
                return list(pool.map(self.run, commands))
            except BaseException:
                # Only this thread hears of Ctrl-C, and it is about to wait for the others.
                self._abandoned.set()
                raise

    def _tick(self) -> None:
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise OutOfTimeError
        if self._abandoned.is_set() and threading.current_thread() is not threading.main_thread():
            raise CancelledError


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
