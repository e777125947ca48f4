"""The part of `ndx doctor` that asks what a run could fix, and what could vouch for it."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence

from ndx.analyze.scan import Scan
from ndx.analyze.wording import counted, listed
from ndx.execute.gate.regressions import CheckRun
from ndx.languages.codebase import Codebase
from ndx.languages.installation import uninstalled
from ndx.model.progress import Progress
from ndx.model.setup import Diagnosis
from ndx.model.shell import Shell
from ndx.recommend.state import State
from ndx.report.prospect_text import verdict_of
from ndx.wiring.triage import Triage

PLANNING_SECONDS = 20
_NAME_CHECKS = "name the project's checks under `checks` in .rex/config.yml."


def fixes(scan: Scan, state: State, progress: Progress) -> Diagnosis:
    triage, deadline = Triage(scan, state, progress), time.monotonic() + PLANNING_SECONDS
    prospects = triage.prospects(scan.open_findings(state.suppressed))
    verdicts = Counter(verdict_of(triage.planned(each) if time.monotonic() < deadline else each) for each in prospects)
    if not prospects:
        return Diagnosis("ok", "fixes", "There is no open finding.")
    fixable, unplanned = verdicts["planned"] + verdicts["reducible"], verdicts["unplanned"]
    text = f"Codemods have a fix for {fixable} of {counted(len(prospects), 'open finding')}."
    details = [f"{unplanned} more may have one: `ndx analyze --all --plan` plans them all."] if unplanned else []
    if fixable or unplanned:
        return Diagnosis("ok", "fixes", text, tuple(details), "Run `ndx self-heal --dry-run` to see the first fix.")
    return Diagnosis("note", "fixes", text, (), "Run `ndx analyze` to see why not.")


def dependencies(code: Codebase, shell: Shell) -> Iterator[Diagnosis]:
    for names, command, needs_activating in uninstalled(code, shell):
        remedy = f"Run {command}" + (", and activate the project's virtual environment." if needs_activating else ".")
        yield Diagnosis("gap", "install", f"Not installed: {listed(names)}.", (), remedy)


def outcome(line: str, run: CheckRun, is_named: bool) -> Diagnosis:
    took = ", ".join([*([counted(run.passed.total(), "test")] if run.passed else []), f"{run.ran.seconds:.1f} s"])
    if run.ran_no_tests:
        return Diagnosis("note", "check", f"`{line}` runs no tests.")
    if run.ran.ok:
        return Diagnosis("ok", "check", f"`{line}` passes ({took}).")
    if run.is_explained and run.failed:
        text = f"`{line}` fails {counted(run.failed.total(), 'test')}. A run keeps the others passing ({took})."
        return Diagnosis("note", "check", text, (listed(sorted(run.failed)),))
    if run.is_explained:
        return Diagnosis(
            "note", "check", f"`{line}` reports {counted(len(run.diagnostics), 'error')}. A run adds none."
        )
    how = "runs past `limits.check-seconds`" if run.ran.timed_out else f"fails with exit status {run.ran.status}"
    output = tuple(f"| {each}" for each in run.ran.tail(10).splitlines())
    remedy = f"Make `{line}` pass, or {_NAME_CHECKS}"
    if is_named and run.cannot_start:
        return Diagnosis("problem", "check", f"`{line}` cannot start, and {how}.", output, remedy)
    return Diagnosis("gap", "check", f"`{line}` {how}, so a run would do without it.", output, remedy)


def evidence(runs: Sequence[tuple[str, CheckRun]]) -> Diagnosis:
    usable = [(line, run) for line, run in runs if run.is_explained and not run.ran_no_tests]
    tests = sum(run.passed.total() for _, run in usable)
    if tests:
        return Diagnosis("ok", "evidence", f"A run would verify each fix with {counted(tests, 'test')}.")
    checks = listed([f"`{line}`" for line, _ in usable])
    seen = f"No test was seen to run in {checks}" if usable else "There is no check that works"
    text = f"{seen}, so a run would make only the fixes that it can prove from the code."
    return Diagnosis("gap", "evidence", text, (), f"Install the project's test tools, or {_NAME_CHECKS}")
