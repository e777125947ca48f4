"""Compares two runs of one check."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from ndx.execute.gate.diagnostics import Diagnostic, added, diagnostics
from ndx.languages.observation import Coverage
from ndx.languages.toolchain import TestResult
from ndx.model.shell import Ran

_NO_TESTS = re.compile(
    r"\bno tests ran\b|^Ran 0 tests|^(#|\u2139) tests 0$|\bNo test(s| files) found|^ *0 passing\b", re.MULTILINE
)
_NOT_FOUND = re.compile(r"python[\d.]*: (No module named|can't open)|Missing script|No rule to make|requireStack: \[]")


@dataclass(frozen=True)
class CheckRun:
    ran: Ran
    tests: tuple[TestResult, ...]
    coverage: Coverage = field(default_factory=Coverage)

    @cached_property
    def passed(self) -> Counter[str]:
        return Counter(test.name for test in self.tests if test.outcome == "passed")

    @cached_property
    def failed(self) -> Counter[str]:
        return Counter(test.name for test in self.tests if test.outcome == "failed")

    @cached_property
    def executed(self) -> Counter[str]:
        return self.passed + self.failed

    @cached_property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        """Those of a linter or a type checker, where they are why it fails."""
        is_comparable = self.ran.status > 0 and not (self.ran.timed_out or self.ran.cut or self.failed)
        return tuple(diagnostics(self.ran.output)) if is_comparable and not self.cannot_start else ()

    @property
    def is_explained(self) -> bool:
        """Whether its tests or its diagnostics account for its exit status, so that another run can be compared."""
        return self.ran.ok or bool(self.diagnostics) or (not self.ran.timed_out and bool(self.passed and self.failed))

    @property
    def cannot_start(self) -> bool:
        is_missing = self.ran.status in (126, 127) or _NOT_FOUND.search(self.ran.tail())
        return bool(is_missing) and not self.ran.ok and not self.tests

    @cached_property
    def ran_no_tests(self) -> bool:
        """Whether it started a test runner, which found none or skipped them all."""
        return not self.executed and bool(self.tests or _NO_TESTS.search(self.ran.output))

    @property
    def vouches(self) -> bool:
        """Whether what it executed counts as tested."""
        return (self.ran.ok or bool(self.passed)) and not self.ran_no_tests and not self.coverage.strays


@dataclass(frozen=True)
class Losses:
    failing: frozenset[str] = frozenset()
    missing: frozenset[str] = frozenset()  # skipped now, or not collected
    fewer: int = 0  # tests in all
    unexplained: bool = False  # the check fails, and no test says why

    def __bool__(self) -> bool:
        return bool(self.failing or self.missing or self.fewer or self.unexplained)

    def __and__(self, other: "Losses") -> "Losses":
        """What is wrong both times. A run that broke down says nothing in favour of any test."""
        if self.unexplained != other.unexplained:
            return other if self.unexplained else self
        others = other.failing | other.missing
        return Losses(self.failing & others, self.missing & others, min(self.fewer, other.fewer), self.unexplained)


def losses(
    before: CheckRun, after: CheckRun, unreliable: Collection[str] = (), touched: Collection[str] = ()
) -> Losses:
    """A test's parameters may differ between runs, so those whose exact name is not found are counted by family."""
    more_failures = _by_family(after.failed) - _by_family(before.failed)
    newly_failed = after.failed - before.failed
    failing = {name for name in newly_failed if name in before.passed or _family(name) in more_failures}
    shrunk = _by_family(before.executed) - _by_family(after.executed)
    absent = before.executed - after.executed
    missing = {name for name in absent if name and name in before.passed and _family(name) in shrunk}
    fewer = before.executed.total() - after.executed.total() - sum(absent[name] for name in unreliable)
    other_status = not before.ran.ok and after.ran.status not in (0, before.ran.status)
    complains = bool(added(before.diagnostics, after.diagnostics, touched))
    return Losses(
        frozenset(failing.difference(unreliable)),
        frozenset(missing.difference(unreliable)),
        max(fewer, 0),
        unexplained=not after.is_explained or other_status or complains,
    )


def _by_family(names: Counter[str]) -> Counter[str]:
    return Counter(map(_family, names.elements()))


def _family(name: str) -> str:
    return name.partition("[")[0] if name.endswith("]") and not name.startswith("[") else name
