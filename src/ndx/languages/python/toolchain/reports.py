"""Per-test results out of any command that runs pytest or unittest."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

from ndx.languages.toolchain import Outcome, TestResult
from ndx.model.shell import Command, Ran

_OPTIONS = "PYTEST_ADDOPTS"
_REPORT = "pytest.xml"
_OWN_REPORT = re.compile(r"""--junit-?xml[= ]("[^"]*"|'[^']*'|[^\s;&|"']+)""")
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")

_UNITTEST_END = re.compile(r"^Ran (\d+) tests? in \S+\s+^(?:OK|FAILED|NO TESTS RAN)(.*)", re.MULTILINE)
_UNITTEST_FAILURE = re.compile(r"^={70}\n(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([^)\s]+)\)", re.MULTILINE)
_PYTEST_END = re.compile(r"^=* ?(\d+ (?:passed|failed).*) in [\d.]+s", re.MULTILINE)
_PYTEST_FAILURE = re.compile(r"^(?:FAILED|ERROR) (\S+\.py(?:::.*?)?)(?: - .*)?$", re.MULTILINE)


def recording(check: Command, reports: Path, inherited: str) -> Command:
    report = shlex.quote(f"--junitxml={reports / _REPORT}")
    # A test or a file that fails already must not keep the others from running.
    options = f"{check.env.get(_OPTIONS, inherited)} {report} --continue-on-collection-errors --maxfail=0"
    line = _OWN_REPORT.sub("", check.line) if isinstance(check.line, str) and "pytest" in check.line else check.line
    return replace(check, line=line, env={**check.env, _OPTIONS: options.strip()})


def narrowed(check: Command, tests: Sequence[str], inherited: str) -> Command | None:
    """By keyword, since a path would only add to those that the command names."""
    names = sorted({name for name in map(posixpath.basename, tests) if re.fullmatch(r"\w+\.py", name)})
    if not names or "pytest" not in check.line or " -k" in f" {check.line} {inherited}":
        return None
    return replace(check, env={**check.env, _OPTIONS: f"{inherited} -k {shlex.quote(' or '.join(names))}"})


def results(ran: Ran, reports: Path) -> list[TestResult]:
    try:
        return list(_from_junit(ElementTree.parse(reports / _REPORT).getroot()))
    except (OSError, ElementTree.ParseError):
        output = _COLOUR.sub("", ran.output)
        return _from_pytest_summary(output) or _from_unittest_summary(output)


def _from_junit(report: ElementTree.Element) -> Iterator[TestResult]:
    for case in report.iter("testcase"):
        marks = {child.tag for child in case}
        outcome: Outcome = "failed" if marks & {"failure", "error"} else "skipped" if "skipped" in marks else "passed"
        owner, name = case.get("classname"), case.get("name", "")
        yield TestResult(f"{owner}.{name}" if owner else f"{name} (the whole file)", outcome)


def _from_pytest_summary(output: str) -> list[TestResult]:
    """For a wrapper such as tox, which does not pass our options on."""
    passed = sum(int(count) for end in _PYTEST_END.findall(output) for count in re.findall(r"(\d+) passed", end))
    failed = dict.fromkeys(_PYTEST_FAILURE.findall(output)) if passed else {}
    return [TestResult("", "passed")] * passed + [TestResult(name, "failed") for name in failed]


def _from_unittest_summary(output: str) -> list[TestResult]:
    ends = _UNITTEST_END.findall(output)
    # Since Python 3.11 the part in brackets ends with the method's name.
    failed = {f"{owner.removesuffix(f'.{name}')}.{name}" for name, owner in _UNITTEST_FAILURE.findall(output)}
    idle = sum(int(count) for _, end in ends for count in re.findall(r"(?:skipped|expected failures)=(\d+)", end))
    passed = sum(int(count) for count, _ in ends) - idle - len(failed)
    return [TestResult("", "passed")] * passed + [TestResult(name, "failed") for name in sorted(failed)]
