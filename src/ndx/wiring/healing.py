"""The loop, joined to the checkout, the project's commands and `.rex/`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ndx.adapters.disk.files import MEGABYTE
from ndx.adapters.git.checkout.checkout import GitCheckout, open_checkout
from ndx.adapters.state.config_file import read_config
from ndx.analyze.scan import Scan
from ndx.analyze.wording import counted
from ndx.execute.agent.fixer import Agent
from ndx.execute.fixers.catalog import FIXER_NAMES, codemods
from ndx.execute.fixers.interface import Fixer
from ndx.execute.gate.pipeline import Gate
from ndx.execute.hench import Hench
from ndx.languages.codebase import Codebase
from ndx.loop import Loop
from ndx.model.errors import NdxError, OutOfTimeError
from ndx.model.progress import Progress, Step, begins
from ndx.model.results import Cycle, HealResult
from ndx.model.shell import Shell
from ndx.recommend.state import State
from ndx.report.commit_message import commit_message
from ndx.wiring.agents import configured_agent, configured_analyzers
from ndx.wiring.options import Declined, HealOptions
from ndx.wiring.records import Desk, signed_by
from ndx.wiring.scanning import scan_directory
from ndx.wiring.selection import check_options, opening_state, wanted_tasks

__all__ = ["Declined", "HealOptions", "heal"]

OUT_OF_TIME = "The time budget is spent."


def heal(
    directory: Path, options: HealOptions, progress: Progress, fixers: Sequence[Fixer] | None = None
) -> HealResult:
    """With its own fixers, unless it is given some. Once a cycle is committed, an `NdxError` only ends the run."""
    check_options(options)
    directory = directory.resolve()
    branch = None if options.dry_run or options.capture_only else options.branch
    room = read_config(directory).limits.copied_megabytes
    with open_checkout(directory, branch, options.identity, progress, room) as checkout:
        result = _Run(directory, options, checkout, progress).heal(fixers)
    if not (result.cycles and branch):
        return result
    taken = [f"The commits include your uncommitted edits to {path}." for path in sorted(checkout.edits_taken)]
    return replace(result, branch=checkout.branch, checked_out=checkout.is_switched, notes=(*result.notes, *taken))


class _Run:
    def __init__(self, directory: Path, options: HealOptions, checkout: GitCheckout, progress: Progress) -> None:
        self._directory = directory
        self._options = options
        self._checkout = checkout
        self._progress = progress
        self._desk = Desk(directory)

    @cached_property
    def _shell(self) -> Shell:
        return self._checkout.shell(self._options.env, self._options.deadline)

    def heal(self, fixers: Sequence[Fixer] | None) -> HealResult:
        options, listed = self._options, {task.id for task in self._desk.state.backlog.tasks}
        self._progress(begins("Analyze", "Scanning"))
        scan = scan_directory(self._directory) if options.capture_only else self._scan_private_checkout()
        state = opening_state(self._desk.state, scan, options)
        tasks = counted(len(state.backlog.open), "open task")
        self._progress(begins("Recommend", f"{counted(scan.figures.files, 'file')}, {tasks}"))
        if options.capture_only:
            return self._capture(scan, state)
        if options.execute_only and not options.task and not listed:
            return self._idle(scan, state, "The PRD has no tasks. `ndx recommend --accept` fills it.")
        try:
            hench = self._hench(scan.code, self._fixers(scan.code) if fixers is None else fixers)
        except OutOfTimeError:
            return self._idle(scan, state, OUT_OF_TIME)
        return self._fix(scan, state, hench, listed)

    def _scan_private_checkout(self) -> Scan:
        scan = scan_directory(self._checkout.directory, cached_as=self._directory)
        # A snapshot reads a file when it is first asked for, and by then a check may be rewriting it.
        for path in scan.code.snapshot.paths:
            if (self._checkout.directory / path).stat().st_size <= MEGABYTE:
                scan.code.snapshot.read(path)
        return scan

    def _fix(self, scan: Scan, state: State, hench: Hench, listed: set[str]) -> HealResult:
        if hench.gate.analyzers:
            state = replace(state, backlog=replace(state.backlog, sources=("scan", "file")))
        acknowledges = not self._options.execute_only
        loop = Loop(scan, state, hench, self._commit, lambda: signed_by("ndx"), self._desk.saved_edits, acknowledges)
        stopped, notes = self._run(loop, listed)
        return replace(
            self._idle(loop.scan, loop.state, stopped),
            before=scan.figures,
            cycles=tuple(loop.cycles),
            rejected=tuple(hench.rejected),
            checks=tuple(hench.gate.checks.commands),
            notes=(*notes, *hench.gate.notes),
            usage=hench.agent.usage if hench.agent else None,
        )

    def _run(self, loop: Loop, listed: set[str]) -> tuple[str, list[str]]:
        """Why it stopped, and what the reader has to act on."""
        wanted = wanted_tasks(self._options, loop.state.backlog, listed)
        try:
            stopped = loop.run(self._options.cycles, wanted)
            # The reasons why the other tasks stay open were found after the last commit, and belong in its PRD.
            commit = self._checkout.amend(self._desk.render(self._desk.caught_up(loop.state)), self._desk.seen)
            if commit and loop.cycles:
                loop.cycles[-1] = replace(loop.cycles[-1], commit=commit)
            if loop.hench.agent and loop.hench.agent.misconfigured:
                raise loop.hench.agent.misconfigured
        except OutOfTimeError:
            return OUT_OF_TIME, []
        except NdxError as error:
            if not loop.cycles:
                raise
            self._progress(str(error))
            summary = " ".join([*error.cause.splitlines()[:1], error.remedy])
            return summary, [summary]
        return stopped, []

    def _fixers(self, code: Codebase) -> list[Fixer]:
        agent = configured_agent(self._options, code.config.agent, self._shell, self._checkout, self._progress)
        return [*codemods(self._options.fixers or FIXER_NAMES, self._shell), *([agent] if agent else [])]

    def _hench(self, code: Codebase, fixers: Sequence[Fixer]) -> Hench:
        gate = Gate.of(code, self._options.checks, self._shell, self._checkout, self._progress)
        if code.config.agent.analyzers and any(isinstance(fixer, Agent) for fixer in fixers):
            gate = replace(gate, analyzers=configured_analyzers(code.config, self._shell, self._checkout))
        return Hench(fixers, gate, self._checkout, self._progress, self._options.deadline, self._options.restrictions)

    def _commit(self, cycle: Cycle, state: State) -> Cycle:
        files = self._desk.render(state)
        cycle = replace(cycle, is_conventional=self._desk.past.has_conventional_commits)
        commit = self._checkout.commit(cycle.patch, files, commit_message(cycle), self._desk.seen)
        title = cycle.patch.title or cycle.task.title
        step: Step = "Execute" if self._options.execute_only else "Acknowledge"
        self._progress(begins(step, f"Cycle {cycle.number} is verified: {title}"))
        return replace(cycle, commit=commit)

    def _capture(self, scan: Scan, state: State) -> HealResult:
        if not self._options.dry_run:
            self._desk.keep(state)
        verb = "would hold" if self._options.dry_run else "holds"
        listed = counted(sum(task.is_open for task in state.backlog.listed), "open task")
        return self._idle(scan, state, f"Captured only; the PRD {verb} {listed}.")

    def _idle(self, scan: Scan, state: State, stopped: str) -> HealResult:
        figures = scan.figures
        return HealResult(
            self._options.branch, stopped, figures, figures, suppressed=state.suppressed, left=state.backlog.open
        )
