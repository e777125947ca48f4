"""Step 5: the project's own checks are no worse than before the run."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import reduce
from itertools import takewhile
from operator import or_
from typing import NamedTuple

from ndx.analyze.wording import counted, listed
from ndx.execute.gate.baseline import Baseline, evidence_of, named, quoted, unusable
from ndx.execute.gate.changes import Changes
from ndx.execute.gate.diagnostics import added
from ndx.execute.gate.nearest import nearest_tests
from ndx.execute.gate.regressions import CheckRun, Losses, losses
from ndx.languages.codebase import Codebase
from ndx.languages.observation import Coverage, Watch
from ndx.languages.toolchain import Toolchain
from ndx.model.checkout import Checkout
from ndx.model.patch import Patch, Refusal, Symbol
from ndx.model.progress import Progress
from ndx.model.shell import Command, Ran, Shell

SLOW_SECONDS = 30  # below this, starting the runner once more costs more than failing early saves
HEAD_START_SECONDS = 0.5  # so that a run which soon finds nothing to fix starts no check
MOST_FLAKY = 10  # more failures than this are no accident


class Passed(NamedTuple):
    runs: dict[str, CheckRun]
    tested: frozenset[Symbol]  # empty unless they were watched


class Checks:
    """`code` is that of the run's start. `are_named` says that a person chose the commands."""

    def __init__(
        self,
        commands: Sequence[Command],
        code: Codebase,
        shell: Shell,
        toolchains: Sequence[Toolchain],
        checkout: Checkout,
        progress: Progress,
        are_named: bool = True,
        slow_seconds: float = SLOW_SECONDS,
    ) -> None:
        self.commands = {str(command.line): command for command in commands}  # without those that were set aside
        self._code = code
        self._shell = shell
        self._toolchains = toolchains
        self._checkout = checkout
        self._progress = progress
        self._are_named = are_named
        self._slow_seconds = slow_seconds
        self._baseline: Baseline | None = None
        self._wait: Callable[[], Baseline | None] | None = None
        self._unreliable: set[str] = set()  # failed or went missing without any patch
        self._confirmed: set[Losses] = set()  # seen with a patch, and then not without it
        self._flaky: set[str] = set()
        self._slow_to_narrow: set[str] = set()  # their time goes on starting up

    @contextmanager
    def preparing(self) -> Iterator[None]:
        """Takes the baseline while the block plans a fix, and gives up if the block ends without asking for it."""
        if self._baseline or not self.commands:
            yield
            return
        wanted, ended = threading.Event(), threading.Event()

        def take() -> Baseline | None:
            wanted.wait(HEAD_START_SECONDS)
            return None if ended.is_set() else self._take_baseline()

        def wait() -> Baseline | None:
            wanted.set()
            with running:
                return taken.result()

        with ExitStack() as running:
            running.enter_context(self._checkout.trial(Patch()))
            taken = running.enter_context(self._shell.in_background(take))
            running.callback(wanted.set)
            running.callback(ended.set)
            self._wait = wait
            try:
                yield
            finally:
                self._wait = None

    @property
    def baseline(self) -> Baseline:
        """Taken once a run."""
        if self._baseline is None:
            self._baseline = self._wait() if self._wait else None
        if self._baseline is None:
            with self._checkout.trial(Patch()):
                self._baseline = self._take_baseline()
        self.commands = {line: self.commands[line] for line in self._baseline.runs}
        return self._baseline

    def _take_baseline(self) -> Baseline:
        runs = {}
        for line, command in self.commands.items():
            self._progress(f"Running `{line}` before any change")
            run = self._run(command, Watch(self._code))
            if not (run.is_explained or run.ran_no_tests) and run.coverage.executed:
                # Being watched may be what it cannot bear.
                run = replace(self._run(command), coverage=Coverage(executed=run.coverage.executed))
            if run.cannot_start and self._are_named:
                raise unusable(command, run, f"cannot start (exit status {run.ran.status}) before any change")
            runs[line] = run
        return Baseline(runs)

    def verify(self, changes: Changes, watch: Watch | None = None) -> Passed | Refusal:
        for line in self.baseline.runs:
            if refusal := self._try_nearest(line, changes):
                return refusal
        runs: dict[str, CheckRun] = {}
        while len(runs) < len(self.commands) and (line := self._first_that_is_worse(runs, changes.patch, watch)):
            if refusal := self._investigate(line, runs[line], changes.patch):
                return refusal
        return Passed(runs, evidence_of(list(runs.values())).vouched)

    @property
    def notes(self) -> list[str]:
        flaky = [f"Flaky, since the same code gave different results: {named(self._flaky)}."] if self._flaky else []
        return [*(self._baseline.notes if self._baseline else []), *flaky]

    def _try_nearest(self, line: str, changes: Changes) -> Refusal | None:
        """A quick no, for a slow suite. It never stands in for the whole."""
        baseline, patch = self.baseline.runs[line], changes.patch
        pays = baseline.ran.seconds >= self._slow_seconds and line not in self._slow_to_narrow
        tests = nearest_tests(changes, self.baseline.coverage) if pays else []
        for toolchain in self._toolchains:
            own = [path for path in tests if toolchain.owns(path)]
            if own and (command := toolchain.narrowed(self.commands[line], own)):
                self._progress(f"Running the nearest tests: {listed(own)}")
                run = self._trial(command, patch)
                failing = run.failed.keys() - baseline.failed.keys() - self._unreliable
                if not failing and run.ran.seconds > baseline.ran.seconds / 4:
                    self._slow_to_narrow.add(line)
                # A test may be flaky, or need another to run first.
                failing = failing and failing & self._trial(command, Patch()).passed.keys()
                if failing and (failing := failing & (run := self._trial(command, patch)).failed.keys()):
                    return _refusal(line, baseline, run, Losses(frozenset(failing)), patch)
        return None

    def _first_that_is_worse(self, runs: dict[str, CheckRun], patch: Patch, watch: Watch | None) -> str:
        """Of those that are not in `runs` yet, to which it adds."""
        with self._checkout.trial(patch):
            for line, command in self.commands.items():
                self._progress(f"Running `{line}`")
                run = self._run(command, watch)
                if runs.setdefault(line, run) is run and self._losses(line, run, patch):
                    return line
        return ""

    def _losses(self, line: str, run: CheckRun, patch: Patch) -> Losses:
        lost = losses(self.baseline.runs[line], run, self._unreliable, patch.files)
        return replace(lost, missing=frozenset(), fewer=0) if patch.removed_tests else lost

    def _investigate(self, line: str, run: CheckRun, patch: Patch) -> Refusal | None:
        """None if the patch is not to blame."""
        lost = self._losses(line, run, patch)
        if not run.ran.timed_out and len(lost.failing) <= MOST_FLAKY:
            self._progress(f"Running `{line}` again, to tell a flaky test from a real failure")
            again = self._losses(line, self._rerun(line, patch), patch)
            self._flaky |= (_culprits(line, lost) | _culprits(line, again)) - _culprits(line, lost & again)
            lost &= again
        if lost and lost not in self._confirmed:
            self._learn_what_fails_anyway(line)
            lost = lost & self._losses(line, run, patch)
            self._confirmed.add(lost)
        return _refusal(line, self.baseline.runs[line], run, lost, patch) if lost else None

    def _learn_what_fails_anyway(self, line: str) -> None:
        self._progress(f"Running `{line}` without the patch")
        run = self._rerun(line, Patch())
        lost = losses(self.baseline.runs[line], run)
        if lost.unexplained or len(lost.failing) + lost.fewer > min(MOST_FLAKY, len(run.tests) // 2):
            what = "fails" if not run.ran.ok else "runs fewer tests"
            raise unusable(self.commands[line], run, f"{what} without any patch, though it passed earlier in this run")
        self._unreliable |= lost.failing | lost.missing
        self._flaky |= lost.failing | lost.missing

    def _rerun(self, line: str, patch: Patch) -> CheckRun:
        """After the checks that come before it, since one of them may build what it tests."""
        with self._checkout.trial(patch):
            for earlier in takewhile(lambda other: other != line, self.commands):
                self._run(self.commands[earlier])
            return self._run(self.commands[line])

    def _trial(self, command: Command, patch: Patch) -> CheckRun:
        with self._checkout.trial(patch):
            return self._run(command)

    def _run(self, command: Command, watch: Watch | None = None) -> CheckRun:
        return run_check(command, self._shell, self._toolchains, watch)


def check_commands(code: Codebase, toolchains: Sequence[Toolchain], given: Sequence[str] = ()) -> list[Command]:
    """Those given, or else those of the config, or else the detected ones."""
    lines = given or code.config.checks or [line for toolchain in toolchains for line in toolchain.detect_checks(code)]
    return [Command(line, seconds=code.config.limits.check_seconds) for line in lines]


def run_check(command: Command, shell: Shell, toolchains: Sequence[Toolchain], watch: Watch | None = None) -> CheckRun:
    with shell.temporary_folder() as reports:
        for toolchain in toolchains:
            command = toolchain.recording(command, reports)
            command = toolchain.watching(watch, command, reports) if watch else command
        ran = _with_relative_paths(shell.run(command), shell)
        tests = tuple(test for each in toolchains for test in each.results(ran, reports))
        seen = (toolchain.coverage(watch.code, ran, reports) for toolchain in toolchains) if watch else ()
        return CheckRun(ran, tests, reduce(or_, seen, Coverage()))


def _with_relative_paths(ran: Ran, shell: Shell) -> Ran:
    """The private checkout has another path in every run, and is gone by the time that a report is read."""
    folder = bytes(shell.directory) + b"/"
    return replace(ran, stdout=ran.stdout.replace(folder, b""), stderr=ran.stderr.replace(folder, b""))


def _culprits(line: str, lost: Losses) -> frozenset[str]:
    """The check itself, where no test can be named."""
    tests = frozenset() if lost.unexplained else lost.failing | lost.missing
    return frozenset([line]) if lost and not tests else tests


def _refusal(line: str, baseline: CheckRun, run: CheckRun, lost: Losses, patch: Patch) -> Refusal:
    if run.ran.timed_out:
        return Refusal(f"`{line}` did not finish in {run.ran.seconds:.0f} seconds.")
    if lost.failing:
        return Refusal(f"`{line}` now fails {named(lost.failing)}.", run.ran.tail(60))
    if lost.unexplained:
        new = [each.line for each in added(baseline.diagnostics, run.diagnostics, patch.files)]
        what = "finds a new problem" if new and baseline.diagnostics else f"now exits with status {run.ran.status}"
        said = f": {quoted(new[0] if new else run.ran.tail(3))}" if run.ran.tail() else "."
        return Refusal(f"`{line}` {what}{said}", "\n".join(new[:60]) or run.ran.tail(60))
    if lost.missing:
        return Refusal(f"`{line}` no longer runs {named(lost.missing)}.")
    return Refusal(f"`{line}` runs {counted(lost.fewer, 'test')} fewer than before.")
