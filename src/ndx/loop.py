"""Analyze, recommend, execute, acknowledge; and again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from ndx.acknowledge.entry import Signature
from ndx.analyze.scan import Scan
from ndx.analyze.wording import counted
from ndx.execute.hench import Fix, Hench
from ndx.model.backlog import Task
from ndx.model.patch import Patch
from ndx.model.results import Cycle
from ndx.recommend.edits import SavedEdits
from ndx.recommend.state import State
from ndx.recommend.statuses import is_workable

IN_USE = "It runs when the project loads or in its checks, so it is in use."


@dataclass
class Loop:
    """`scan`, `state` and `cycles` are those of the last finished cycle, also when `run` raises."""

    scan: Scan
    state: State
    hench: Hench
    commit: Callable[[Cycle, State], Cycle]
    sign: Callable[[], Signature]
    saved_edits: Callable[[], SavedEdits | None]
    acknowledges: bool  # if not, that is left to a later command
    cycles: list[Cycle] = field(default_factory=list)

    def run(self, most: int, wanted: Callable[[Task], bool]) -> str:
        """Gives the reason why it stopped."""
        self.state = self._recommend(self.state, self.scan, Patch())
        while len(self.cycles) < most:
            state, fix = self.hench.execute(len(self.cycles) + 1, self.scan, self.state, wanted)
            state = self._remember_running(state)
            if edits := self.saved_edits():
                self.state = edits.applied(self.state).recommend(self.scan.findings, self.scan.code.paths)
                if fix and self._is_called_off(fix):
                    continue
                state = edits.applied(state)
            if fix is None:
                self.state = state
                return _why_no_fix([task for task in state.backlog.open if wanted(task)])
            scan = fix.scan  # the gate's scan of the result is the next cycle's Analyze step
            if self.acknowledges:
                state = state.acknowledge(fix.gone, "completed", self.sign(), "")
                state = state.acknowledge_completed(scan.findings, self.sign())
            state = self._recommend(state, scan, fix.cycle.patch)
            self.cycles.append(self.commit(fix.cycle, state))
            self.scan, self.state = scan, state
        return f"Ran the {counted(most, 'cycle')} asked for."

    def _remember_running(self, state: State) -> State:
        hidden = {each.finding.hash for each in state.suppressed}
        ran = [each for each in self.hench.seen_running if each.hash not in hidden and each in self.scan.findings]
        return state.acknowledge(ran, "accepted", self.sign(), IN_USE)

    def _is_called_off(self, fix: Fix) -> bool:
        """A person may defer or acknowledge a finding while its fix is being checked."""
        workable = {digest for task in self.state.backlog.tasks if is_workable(task) for digest in task.hashes}
        return not fix.cycle.task.hashes <= workable

    def _recommend(self, state: State, scan: Scan, uncommitted: Patch) -> State:
        ours = state.recommend(scan.findings, scan.code.paths)
        if not (analyzers := self.hench.gate.analyzers):
            return ours
        both = ours.recommend(analyzers.refresh(uncommitted), scan.code.paths, "file")
        return replace(both, suppressed=ours.suppressed + both.suppressed)


def _why_no_fix(left: Sequence[Task]) -> str:
    if not left:
        return "Nothing is left to fix."
    waiting = sum(bool(task.doubt) for task in left)
    hint = f" {waiting:,} of them can be asked for with `ndx work --task ID`." if waiting else ""
    return f"Nothing fixable is left; {counted(len(left), 'task')} still open.{hint}"
