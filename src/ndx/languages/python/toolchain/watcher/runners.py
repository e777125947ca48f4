"""Tells apart what each test of pytest or unittest runs, so that one that fails vouches for nothing."""

from __future__ import annotations

import atexit
import os
import sys

from .calls import Calls, ProjectFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_UNIT = "NDX_UNIT"  # a process that a test starts works for that test


class Recorder:
    """Writes a line for each unit of work: a test, the collecting of a file, or what comes in between."""

    def __init__(self, calls: Calls, enough: list[tuple[str, str]], reports: str) -> None:
        self.failed = False
        self.has_runner = False  # so that a runner which a test starts is not taken for the check's
        self._calls, self._reports = calls, reports
        self._unit, self.test = os.environ.get(_UNIT, ""), ""
        self._awaited = set(enough)
        self._count = 0
        self._written: set[tuple[str, int, str]] = set()  # for this test file

    def begin(self, test: str = "") -> None:
        self.save()
        if test != self.test:
            self._written = set()
        self._count += 1
        self._unit = os.environ[_UNIT] = f"{os.getpid()}.{self._count}"
        self.test, self.failed = test, False

    def save(self) -> None:
        try:
            ran = set(self._calls.take()) - self._written
            if ran or self.failed:
                import json

                record = {"unit": self._unit, "test": self.test, "failed": self.failed, "ran": list(ran)}
                with open(os.path.join(self._reports, f"python-{os.getpid()}.calls"), "a") as file:
                    file.write(json.dumps(record) + "\n")
            if not self.failed:
                self._written.update(ran)
                self._stop_if_enough(ran)
        except Exception:  # a test may have replaced anything; what is lost counts as not run
            pass

    def _stop_if_enough(self, ran: set[tuple[str, int, str]]) -> None:
        if self._awaited:
            self._awaited.difference_update((path, name) for path, _, name in ran)
            if not self._awaited:
                self._calls.stop()


class _PytestPlugin:
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._root = ""

    def pytest_sessionstart(self, session: Any) -> None:
        self._root = str(getattr(session.config, "rootpath", None) or session.config.rootdir)

    def pytest_collectstart(self) -> None:
        self._recorder.begin()

    def pytest_collectreport(self, report: Any) -> None:
        self._recorder.failed |= not report.passed

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._recorder.begin(os.path.join(self._root, nodeid.partition("::")[0]))

    def pytest_runtest_logreport(self, report: Any) -> None:
        self._recorder.failed |= not report.passed

    def pytest_sessionfinish(self) -> None:
        self._recorder.begin()


def _wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    original = getattr(owner, name)

    def wrapped(*arguments: Any, **options: Any) -> Any:
        return wrapper(original, *arguments, **options)

    setattr(owner, name, wrapped)


class Runners:
    """An import hook that joins each runner as it loads, so that no command line has to change."""

    def __init__(self, folders: tuple[str, ...], enough: list[tuple[str, str]], reports: str) -> None:
        calls = Calls(ProjectFiles(*folders))
        self._recorder = Recorder(calls, enough, reports)
        self._hooks: dict[str, Callable[[Any], None]] = {
            "threading": calls.follow_threads,
            "_pytest.config": lambda module: _wrap(module, "get_config", self._configure),
            "unittest.case": lambda module: _wrap(module.TestCase, "run", self._run),
            "unittest.loader": self._join_loader,
        }

    def install(self) -> None:
        for name in self._hooks.keys() & sys.modules.keys():
            self._hooks.pop(name)(sys.modules[name])
        sys.meta_path.insert(0, self)
        atexit.register(self._recorder.save)
        _wrap(os, "_exit", self._exit)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        if name not in self._hooks:
            return None
        later = sys.meta_path[sys.meta_path.index(self) + 1 :]
        spec = next(filter(None, (each.find_spec(name, path) for each in later if hasattr(each, "find_spec"))), None)
        if spec and type(spec.loader).__name__ == "SourceFileLoader":
            _wrap(spec.loader, "exec_module", lambda run, module: run(module) or self._hooks[name](module))
        return spec

    def _exit(self, leave: Callable[[int], None], status: int) -> None:
        """The way out of a forked worker."""
        self._recorder.save()
        leave(status)

    def _configure(self, get_config: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        config = get_config(*arguments, **options)
        if not self._recorder.has_runner:
            self._recorder.has_runner = True
            config.pluginmanager.register(_PytestPlugin(self._recorder), "ndx")
        return config

    def _run(self, run: Callable[..., Any], case: Any, result: Any = None) -> Any:
        recorder = self._recorder
        if recorder.has_runner:
            return run(case, result)
        recorder.begin(getattr(sys.modules.get(type(case).__module__), "__file__", None) or "")
        recorder.has_runner, setbacks = True, _setbacks(result)
        try:
            return run(case, result)
        finally:
            recorder.has_runner, recorder.failed = False, _setbacks(result) > setbacks
            recorder.begin(recorder.test)

    def _join_loader(self, loader: Any) -> None:
        _wrap(loader.TestLoader, "_get_module_from_name", self._collect)
        _wrap(loader.TestLoader, "loadTestsFromName", self._collect)
        _wrap(loader, "_make_failed_import_test", self._fail_to_collect)

    def _collect(self, load: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
        if not self._recorder.has_runner:
            self._recorder.begin()
        return load(*arguments, **options)

    def _fail_to_collect(self, report: Callable[..., Any], *arguments: Any) -> Any:
        self._recorder.failed |= not self._recorder.has_runner
        return report(*arguments)


def _setbacks(result: object) -> int:
    return sum(len(getattr(result, name, ())) for name in ("errors", "failures", "skipped", "expectedFailures"))
