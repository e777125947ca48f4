"""Notes which functions run.

It leaves `sys.settrace` and coverage.py's monitoring slot alone, so the project's own coverage is not disturbed.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False  # `typing` is slow to import, and every process of a check would pay for it
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType
    from typing import Any

_IS_FUNCTION = 1  # `inspect.CO_OPTIMIZED`, which a module and a class body lack
_FREE_SLOTS = (4, 3)


class ProjectFiles:
    def __init__(self, *folders: str) -> None:
        self._folders = tuple(os.path.join(folder, "") for folder in folders)
        self._known: dict[str, str] = {}

    def real(self, file: str) -> str:
        """Its real path; empty if it is not the project's."""
        if file not in self._known:
            path = "" if file.startswith("<") else os.path.realpath(file)
            self._known[file] = path if path.startswith(self._folders) and "/site-packages/" not in path else ""
        return self._known[file]


class _Monitor:
    """Python 3.12 and later can report a function once, and then run it at full speed."""

    def __init__(self) -> None:
        self._monitoring: Any = vars(sys)["monitoring"]
        self._codes: list[CodeType] = []
        slot = next(each for each in _FREE_SLOTS if self._monitoring.get_tool(each) is None)
        self._monitoring.use_tool_id(slot, "ndx")
        self._monitoring.register_callback(slot, self._monitoring.events.PY_START, self._started)
        self._monitoring.set_events(slot, self._monitoring.events.PY_START)

    def _started(self, code: CodeType, _: int) -> object:
        self._codes.append(code)
        return self._monitoring.DISABLE

    def follow_threads(self, threading: Any) -> None:
        """It sees them all as it is."""

    def take(self, go_on: bool) -> list[CodeType]:
        codes, self._codes = self._codes, []
        if go_on:
            self._monitoring.restart_events()
        return codes


class _Profiler:
    """cProfile's core is written in C, and so costs far less than a profile function of our own."""

    def __init__(self) -> None:
        from _lsprof import Profiler

        class Resumable(Profiler):
            def __call__(self, *_: object) -> None:
                """For code that saves the profile function and puts it back."""
                self.enable(False, False)

        self._make = Resumable
        self._main = Resumable()
        self._threads: list[tuple[Any, Any]] = []
        self._main()

    def follow_threads(self, threading: Any) -> None:
        def begin(*_: object) -> None:
            profiler = self._make()
            self._threads.append((threading.current_thread(), profiler))
            profiler()

        threading.setprofile(begin)

    def take(self, go_on: bool) -> list[CodeType]:
        current = sys.getprofile()
        is_free = current is None or isinstance(current, self._make)
        if is_free:
            self._main.disable()  # which counts the calls that have not returned yet
        entries = self._main.getstats()
        self._main.clear()
        for thread, profiler in list(self._threads):
            entries += profiler.getstats()
            if not thread.is_alive():
                self._threads.remove((thread, profiler))
        if is_free and go_on:
            self._main()
        return [entry.code for entry in entries if not isinstance(entry.code, str)]


class Calls:
    def __init__(self, files: ProjectFiles) -> None:
        self._files = files
        self._source = _Monitor() if hasattr(sys, "monitoring") else _Profiler()
        self.follow_threads = self._source.follow_threads
        self._is_on = True

    def stop(self) -> None:
        """Before Python 3.12, watching makes a suite take up to twice as long."""
        self._is_on = False

    def take(self) -> Iterator[tuple[str, int, str]]:
        """The file, first line and name of what has run since last time. A file's top level has no name."""
        for code in self._source.take(self._is_on):
            if path := self._files.real(code.co_filename):
                is_function = code.co_flags & _IS_FUNCTION and not code.co_name.endswith(("comp>", "<genexpr>"))
                yield (path, code.co_firstlineno, code.co_name) if is_function else (path, 0, "")
