"""Rex's two steps, Recommend and Acknowledge, as functions of what `.rex/` remembers.

state = State.of(store.load(), config)
state = state.recommend(scan.findings, scan.code.paths)
task = state.backlog.queue[0]
state = state.complete(task).acknowledge_completed(rescan.findings, signature)
files = store.render(state.records)
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ndx.acknowledge.entry import Signature
from ndx.acknowledge.ledger import REVERTED, Ledger
from ndx.acknowledge.tree import FileTree
from ndx.model.backlog import Resolution, Source, Suppression, Task
from ndx.model.config import Config
from ndx.model.findings import Finding
from ndx.model.past import Past
from ndx.model.patch import Patch, Symbol
from ndx.model.records import Records
from ndx.recommend.backlog import Backlog
from ndx.recommend.protection import objection, unused_symbols
from ndx.recommend.statuses import ACKNOWLEDGED, set_by_ndx
from ndx.recommend.succession import still_there


@dataclass(frozen=True)
class State:
    ledger: Ledger = field(default_factory=Ledger)
    backlog: Backlog = field(default_factory=Backlog)
    suppressed: tuple[Suppression, ...] = ()  # by the last `recommend`

    @classmethod
    def of(cls, records: Records, config: Config, past: Past | None = None) -> "State":
        backlog = Backlog(records.tasks, config.limits.open_tasks, past=past or Past())
        state = cls(Ledger(records.acknowledgments), backlog)
        return replace(state, backlog=replace(backlog, recent=frozenset(task.id for task in state.unacknowledged)))

    @property
    def unacknowledged(self) -> list[Task]:
        """The completed tasks that the Acknowledge step has yet to record."""
        completed = (task for task in self.backlog.tasks if task.status == "completed")
        return [task for task in completed if not all(digest in self.ledger for digest in task.hashes)]

    @property
    def records(self) -> Records:
        return Records(self.ledger.values, self.backlog.listed)

    def recommend(self, findings: Sequence[Finding], paths: Iterable[str] = (), source: Source = "scan") -> "State":
        """Accept the actionable, unacknowledged findings. Pass all that the scan found, and all its files."""
        tree = FileTree([*paths, *(path for finding in findings for path in finding.files)], self.backlog.past)
        ledger = self._informed_ledger(findings)
        matches = ledger.match(findings, tree.files, source, tree.past)
        suppressed = tuple(matches.suppressed[each.hash] for each in findings if each.hash in matches.suppressed)
        return State(ledger, self.backlog.accept(findings, matches, tree, source), suppressed)

    def _informed_ledger(self, findings: Sequence[Finding]) -> Ledger:
        tasks = self.backlog.tasks
        closed = (finding for task in tasks if task.reason == ACKNOWLEDGED for finding in task.findings)
        ledger = self.ledger.with_extents(closed, findings)
        overruled = {task.overruled_revert for task in tasks}
        for revert in (revert for revert in self.backlog.past.reverts() if revert.commit not in overruled):
            ledger = ledger.decline_reverted(revert, findings)
        return ledger

    @cached_property
    def kept(self) -> frozenset[Symbol]:
        """The code that is reported as unused, and that people have decided, or have yet to decide, to keep."""
        held = (task for task in self.backlog.tasks if not set_by_ndx(task) or (task.question and task.doubt))
        findings = [finding for task in held if task.status != "completed" for finding in task.findings]
        return unused_symbols([*findings, *(each.finding for each in self.suppressed)])

    def objection(self, patch: Patch) -> str:
        """Why people's decisions forbid this patch; empty if they do not."""
        return objection(patch, self.kept)

    def complete(self, task: Task) -> "State":
        return replace(self, backlog=self.backlog.complete(task))

    def block(self, task: Task, reason: str) -> "State":
        return replace(self, backlog=self.backlog.block(task, reason))

    def reduce(self, task: Task, remaining: Sequence[Finding]) -> "State":
        return replace(self, backlog=self.backlog.reduce(task, remaining))

    def request(self, hashes: Collection[str]) -> "State":
        return replace(self, backlog=self.backlog.request(hashes))

    def acknowledge_completed(self, fresh: Sequence[Finding], signature: Signature, source: Source = "scan") -> "State":
        """Record the completed tasks' findings, but none that `fresh`, a scan blind to the ledger, still has."""
        completed = [task for task in self.unacknowledged if task.source == source]
        claimed = [finding for task in completed for finding in task.findings if finding.hash not in self.ledger]
        remaining = still_there(claimed, fresh)
        gone = [finding for finding in claimed if finding.hash not in remaining]
        return replace(self, ledger=self.ledger.acknowledge(gone, "completed", signature))

    def acknowledge(
        self, findings: Sequence[Finding], resolution: Resolution, signature: Signature, reason: str
    ) -> "State":
        """Tasks that have no other findings are closed."""
        ledger = self.ledger.acknowledge(findings, resolution, signature, reason)
        standing = {entry.hash for entry in ledger.entries if not entry.completed}
        backlog = self.backlog.close_acknowledged({finding.hash for finding in findings}, standing)
        return replace(self, ledger=ledger, backlog=backlog)

    def unacknowledge(self, hashes: frozenset[str]) -> "State":
        """A revert stays in the history, so the task has to note that it no longer counts. Call `recommend` first."""
        backlog = self.backlog.reopen(hashes)
        for each in self.suppressed:
            if each.entry in hashes and each.reason.startswith(REVERTED):
                backlog = backlog.overrule(each.finding, each.reason.removeprefix(REVERTED))
        return replace(self, ledger=self.ledger.without(hashes), backlog=backlog)
