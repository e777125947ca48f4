"""Per-test results from Jest, Vitest, `node --test`, Mocha, AVA and Bun."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from ndx.languages.toolchain import Outcome, TestResult

_OUTCOMES: dict[str, Outcome] = {"pass": "passed", "passed": "passed", "fail": "failed", "failed": "failed"}
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_TAP_START = re.compile(r"( *)# Subtest: (.*)")
_TAP_END = re.compile(r"( *)(not )?ok \d+ - .*?( # (?:SKIP|TODO).*)?")
_SPEC_END = re.compile(r" *([✔✖﹣]) (.*?) \([\d.]+ms\)( # .*)?")
_SPEC_OUTCOMES: dict[str, Outcome] = {"✔": "passed", "✖": "failed", "﹣": "skipped"}
# For each of the other runners: its summary, a test that passed or their count, and a failure with its name.
_SUMMARIES = (
    (r"^  \d+ passing \(", r"^  (\d+) passing \(", r"^  \d+\) (\S.*(?:\n {5,}\S.*)*?):\n\s"),  # Mocha
    (r"^  \d+ tests? (passed|failed)$", r"^  ✔ ()", r"^  ✘ \[fail\]: (.+?)(?: (?:Error|Rejected) .*)?$"),  # AVA
    (r"^ +\d+ pass$", r"^ +(\d+) pass$", r"^\(fail\) (.+?)(?: \[[\d.]+ms\])?$"),  # Bun
)


def reported(reports: Path, directory: Path) -> Iterator[TestResult]:
    """What our reporter left."""
    for report in sorted(reports.glob("node-*.json")):
        try:
            results = [
                (os.path.relpath(file, directory), name, state) for file, name, state in json.loads(report.read_bytes())
            ]
        except (OSError, ValueError, TypeError):
            continue  # the runner was stopped while it wrote
        for file, name, state in results:
            yield TestResult(f"{file} > {name}" if name else file, _OUTCOMES.get(state, "skipped"))


def printed(output: str) -> Iterator[TestResult]:
    """The other runners cannot be given one more reporter from outside, so we read what they print by default."""
    output = _COLOUR.sub("", output)
    if re.search(r"^# duration_ms ", output, re.M):
        yield from _tap(output)
    elif re.search(r"^\u2139 duration_ms ", output, re.M):
        for run in output.split("\u2139 duration_ms ")[:-1]:
            found = filter(None, map(_SPEC_END.fullmatch, run.splitlines()))
            yield from (TestResult(each[2], "skipped" if each[3] else _SPEC_OUTCOMES[each[1]]) for each in found)
    yield from summarized(output)


def summarized(output: str) -> Iterator[TestResult]:
    output = _COLOUR.sub("", output)
    for summary, success, failure in _SUMMARIES:
        if re.search(summary, output, re.M):
            yield from [TestResult("", "passed")] * sum(int(count or 1) for count in re.findall(success, output, re.M))
            names = (" ".join(name.split()) for name in re.findall(failure, output, re.M))
            yield from (TestResult(name, "failed") for name in dict.fromkeys(names))


def _tap(output: str) -> Iterator[TestResult]:
    open_tests: list[tuple[int, str]] = []
    has_children = False
    for line in output.splitlines():
        if start := _TAP_START.fullmatch(line):
            open_tests = [each for each in open_tests if each[0] < len(start[1])] + [(len(start[1]), start[2])]
            has_children = False
        elif end := _TAP_END.fullmatch(line):
            name = " > ".join(title for depth, title in open_tests if depth <= len(end[1]))
            if end[2] or not has_children:
                yield TestResult(name, "skipped" if end[3] else "failed" if end[2] else "passed")
            has_children = True
