"""The Execute step: down the backlog until one task's fix is verified."""

import hashlib
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from ndx.analyze.scan import Scan
from ndx.execute.attempts import AgentFixer, examined_proposals
from ndx.execute.diff import link_changes, unified
from ndx.execute.fixers.interface import Assignment, Fixer
from ndx.execute.gate.examiner import Examiner
from ndx.execute.gate.pipeline import Gate, Verified, dead_symbols
from ndx.execute.gate.rewrites import untestable
from ndx.model.backlog import Task
from ndx.model.checkout import Checkout
from ndx.model.errors import OutOfTimeError
from ndx.model.findings import Finding
from ndx.model.patch import Patch, Refusal
from ndx.model.progress import Progress, begins
from ndx.model.restrictions import Restrictions, awaited_pull
from ndx.model.results import Cycle, Rejection
from ndx.recommend.state import State
from ndx.recommend.statuses import is_workable

MOST_TRIALS = 3  # of one codemod at one task, since each may run the whole suite
MOST_REASONS = 3  # that are reported for one fixer and task

_NO_CHECKS = Refusal("An agent's patch is never accepted without project checks to run, and there are none.")


@dataclass(frozen=True)
class Fix:
    cycle: Cycle  # not committed yet
    scan: Scan  # fresh, and blind to the acknowledgments
    gone: tuple[Finding, ...]


class Hench:
    def __init__(
        self,
        fixers: Sequence[Fixer],
        gate: Gate,
        checkout: Checkout,
        progress: Progress,
        deadline: float | None = None,
        restrictions: Restrictions | None = None,
    ) -> None:
        self.gate = gate
        self.agent = next((fixer for fixer in fixers if isinstance(fixer, AgentFixer)), None)
        self.rejected: list[Rejection] = []
        self.seen_running: list[Finding] = []  # about dead code, which then ran
        self._fixers = fixers
        self._checkout = checkout
        self._progress = progress
        self._deadline = deadline
        self._restrictions = restrictions or Restrictions()
        self._declined: dict[str, bytes] = {}  # by task, a digest of its files at the time

    def execute(
        self, number: int, scan: Scan, state: State, wanted: Callable[[Task], bool]
    ) -> tuple[State, Fix | None]:
        with self.gate.checks.preparing():
            return self._work_down(number, scan, state, wanted)

    def _work_down(
        self, number: int, scan: Scan, state: State, wanted: Callable[[Task], bool]
    ) -> tuple[State, Fix | None]:
        for task in filter(wanted, self._queue(scan, state)):
            outcome = self._try_fixers(number, scan, task, state)
            if isinstance(outcome, Refusal):
                self._declined[task.id] = _digest(scan, task)
                state = state.block(task, outcome.reason)
                continue
            fixer, verified = outcome
            result = verified.improvement
            state = state.reduce(task, result.remaining) if result.remaining else state.complete(task)
            return state, Fix(_cycle(number, task, fixer, scan, verified), result.scan, result.gone)
        return state, None

    def _queue(self, scan: Scan, state: State) -> Iterator[Task]:
        """A task that was declined in this run comes last, and only if a fix has changed its files since."""
        queue = state.backlog.queue
        yield from queue
        fresh = {task.id for task in queue}
        for task in filter(is_workable, state.backlog.open):
            if task.id in self._declined and task.id not in fresh and self._declined[task.id] != _digest(scan, task):
                yield task

    def _try_fixers(self, number: int, scan: Scan, task: Task, state: State) -> tuple[Fixer, Verified] | Refusal:
        fixers = [fixer for fixer in self._fixers if fixer.handles(task.rule)]
        fixers = [fixer for fixer in fixers if task.source == "scan" or fixer is self.agent]
        if not fixers:
            return Refusal(f"None of this run's fixers handles `{task.rule}`.")
        self._progress(begins("Execute", f"Cycle {number}: {task.title}"))
        refusals: list[Refusal] = []
        for fixer in fixers:
            earlier = len(refusals)
            if not (task := self._without_live(scan, task)).findings:
                return refusals[-1] if refusals else Refusal("The code is in use: it was seen to run.")
            try:
                verified = self._try_fixer(fixer, scan, task, state, refusals)
            finally:
                self._report(task, fixer, refusals[earlier:])
            if verified:
                return fixer, verified
            if refusals and awaited_pull(refusals[-1].reason):
                break  # the best fix waits, and a worse one is not wanted in its place
        return refusals[-1] if refusals else Refusal("No fixer found a change to make.")

    def _try_fixer(
        self, fixer: Fixer, scan: Scan, task: Task, state: State, refusals: list[Refusal]
    ) -> Verified | None:
        self._require_time()
        is_agent = fixer is self.agent
        if is_agent and (refusal := self._why_no_agent(scan, task)):
            refusals.append(refusal)
            return None
        examiner = Examiner(scan, task.findings, self._checkout, rewritten=is_agent, foreign=task.source != "scan")
        live = frozenset(self.gate.live)
        assignment = Assignment(scan, task.findings, examiner.judge, refusals, live | state.kept)
        trials = 0
        for proposal in examined_proposals(fixer, assignment, self._progress):
            self._require_time()
            if isinstance(proposal, Patch) and (wait := self._restrictions.put_off(task, proposal)):
                refusals.append(wait)
                return None
            verdict = self._verify(examiner, proposal, state) if isinstance(proposal, Patch) else proposal
            if isinstance(verdict, Verified):
                return verdict
            refusals.append(self._restrictions.concealed(verdict))
            if self.gate.live != live:
                rest = self._without_live(scan, task)
                return self._try_fixer(fixer, scan, rest, state, refusals) if rest.findings else None
            trials += isinstance(proposal, Patch)
            if trials == MOST_TRIALS and not is_agent:
                break
        return None

    def _verify(self, examiner: Examiner, patch: Patch, state: State) -> Verified | Refusal:
        return Refusal(reason) if (reason := state.objection(patch)) else self.gate.verify(examiner, patch)

    def _without_live(self, scan: Scan, task: Task) -> Task:
        self.seen_running += [
            each
            for each in scan.findings
            if self.gate.live.intersection(dead_symbols(each)) and each not in self.seen_running
        ]
        hashes = {each.hash for each in self.seen_running}
        return replace(task, findings=tuple(each for each in task.findings if each.hash not in hashes))

    def _why_no_agent(self, scan: Scan, task: Task) -> Refusal | None:
        """Asked before anything is paid for."""
        if wait := self._restrictions.put_off(task):
            return wait
        baseline = self.gate.checks.baseline
        baseline.move_to(scan.code)
        return untestable(task.findings, baseline.coverage.vouched) if baseline.runs else _NO_CHECKS

    def _report(self, task: Task, fixer: Fixer, refusals: Sequence[Refusal]) -> None:
        reasons = list(dict.fromkeys(refusal.reason for refusal in refusals))
        for reason in [*reasons[:-1][: MOST_REASONS - 1], *reasons[-1:]]:
            if not any(
                (each.task.id, each.fixer, each.reason) == (task.id, fixer.name, reason) for each in self.rejected
            ):
                self.rejected.append(Rejection(task, fixer.name, reason))

    def _require_time(self) -> None:
        if self._deadline is not None and time.monotonic() > self._deadline:
            raise OutOfTimeError


def _digest(scan: Scan, task: Task) -> bytes:
    snapshot = scan.code.snapshot
    paths = sorted({path for finding in task.findings for path in finding.files if path in snapshot})
    return hashlib.sha256(b"\0".join(map(snapshot.read, paths))).digest()


def _cycle(number: int, task: Task, fixer: Fixer, before: Scan, verified: Verified) -> Cycle:
    patch, improvement = verified.patch, verified.improvement
    removed, added = link_changes(before.code, improvement.scan.code, patch)
    return Cycle(
        number=number,
        task=task,
        fixer=patch.technique or fixer.name,
        commit="",
        outcome="reduced" if improvement.smaller else "fixed",
        findings=improvement.gone + improvement.smaller,
        patch=patch,
        verified=verified.claims,
        removed_links=removed,
        added_links=added,
        remaining=improvement.shrunk_to,
        diff=unified(before.code.snapshot, patch),
        usage=fixer.task_usage if isinstance(fixer, AgentFixer) else None,
        evidence=verified.evidence,
    )
