"""What the project's checks do without a patch, and so what each can vouch for."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import reduce
from operator import or_

from ndx.analyze.wording import counted, listed
from ndx.execute.gate.changes import Changes, followed
from ndx.execute.gate.regressions import CheckRun
from ndx.languages.codebase import Codebase
from ndx.languages.observation import Coverage
from ndx.model.errors import NdxError
from ndx.model.patch import Patch, Symbol
from ndx.model.shell import Command

OTHER_CHECKS = "name other checks (`checks` in .rex/config.yml or in the Action's inputs)"


class Baseline:
    def __init__(self, runs: Mapping[str, CheckRun]) -> None:
        self.runs = {line: run for line, run in runs.items() if run.is_explained}
        self.coverage = evidence_of(list(self.runs.values()))
        self._set_aside = {line: run for line, run in runs.items() if not run.is_explained}
        self._passed: tuple[Changes, Mapping[str, CheckRun]] | None = None

    def note_passed(self, changes: Changes, runs: Mapping[str, CheckRun]) -> None:
        self._passed = changes, runs

    def move_to(self, code: Codebase) -> None:
        """If the last patch that passed was kept, the next is compared with the code as it left it."""
        passed, self._passed = self._passed, None
        if passed is None or passed[0].after is not code:
            return
        patch, runs = passed[0].patch, passed[1]
        for line, run in runs.items():
            if run.is_explained and (patch.removed_tests or self.runs[line].diagnostics):
                self.runs[line] = replace(run, coverage=self.runs[line].coverage)
        old = self.coverage
        if patch.moved_files or patch.moved_symbols:
            by_test = {patch.moved_files.get(test, test): _moved(patch, seen) for test, seen in old.by_test.items()}
            old = Coverage(_moved(patch, old.vouched), _moved(patch, old.executed), by_test)
        self.coverage = old | evidence_of(list(runs.values()))

    def claims(self, newer: Mapping[str, CheckRun]) -> list[str]:
        """What holds of a patch that the checks accept. `newer` has the runs in which it has changed the numbers."""
        idle = [line for line, run in self._set_aside.items() if run.ran_no_tests]
        return [*(_claim(line, newer.get(line, run)) for line, run in self.runs.items()), *map(_no_tests, idle)]

    @property
    def notes(self) -> list[str]:
        failed = {name for run in self.runs.values() for name in run.failed}
        notes = [f"{counted(len(failed), 'test')} failed before any change: {named(failed, 2)}."] if failed else []
        for line, run in self.runs.items():
            notes += [_claim(line, run)] if run.ran_no_tests or run.coverage.strays else []
        return notes + [_why_set_aside(line, run) for line, run in self._set_aside.items()]


def evidence_of(runs: Sequence[CheckRun]) -> Coverage:
    """Whatever a check executed is in use, even where the check can vouch for nothing."""
    each = (run.coverage if run.vouches else Coverage(executed=run.coverage.executed) for run in runs)
    return reduce(or_, each, Coverage())


def _moved(patch: Patch, symbols: frozenset[Symbol]) -> frozenset[Symbol]:
    moved = {followed(patch, symbol) for symbol in symbols}
    return frozenset(moved | {Symbol(symbol.path, "") for symbol in moved - symbols})


def _claim(line: str, run: CheckRun) -> str:
    if run.coverage.strays:
        stray = min(run.coverage.strays)
        return f"`{line}` is no evidence: it loads `{stray}` from your own checkout, not from the copy with the patch."
    if run.ran_no_tests:
        return _no_tests(line)
    if run.failed:
        return f"`{line}` still passes the {counted(run.passed.total(), 'test')} that passed before."
    if run.diagnostics:
        return f"`{line}` finds no new problem; it had {len(run.diagnostics):,} already."
    return f"`{line}` passes" + (f" ({counted(run.passed.total(), 'test')})." if run.passed else ".")


def _no_tests(line: str) -> str:
    return f"`{line}` is no evidence: no tests ran."


def _why_set_aside(line: str, run: CheckRun) -> str:
    if run.ran_no_tests:
        return _no_tests(line)
    if run.ran.timed_out:
        return f"`{line}` was set aside: it runs past `limits.check-seconds` before any change."
    errors = (each for each in run.ran.tail(30).splitlines() if "error" in each.lower())
    said = f": {quoted(next(errors, run.ran.tail(2)))}" if run.ran.tail() else "."
    return f"`{line}` was set aside: it fails before any change, with nothing to compare{said}"


def unusable(command: Command, run: CheckRun, what: str) -> NdxError:
    output = f"\n{run.ran.tail(30)}" if run.ran.tail() else ""
    remedy = "Raise `limits.check-seconds`" if run.ran.timed_out else "Make it pass"
    return NdxError(
        f"The check `{command.line}` {what}, so it cannot vouch for a fix.{output}", f"{remedy}, or {OTHER_CHECKS}."
    )


def quoted(output: str) -> str:
    return "`" + " ".join(output.replace("`", "'").split())[-300:] + "`"


def named(tests: Collection[str], most: int = 5) -> str:
    return listed(["`" + name[:150].replace("`", "'") + "`" for name in sorted(tests)], most=most)
