"""The backlog: every task, of which the PRD lists those worth reading."""

from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import dataclass, field, replace

from ndx.acknowledge.kinship import family_of
from ndx.acknowledge.matching import Matches
from ndx.acknowledge.tree import FileTree
from ndx.model.backlog import Source, Task
from ndx.model.config import Limits
from ndx.model.errors import NdxError
from ndx.model.findings import Finding
from ndx.model.past import Past
from ndx.model.restrictions import awaited_pull
from ndx.recommend.abridging import Wording, abridged, one_line, wording_of
from ndx.recommend.accepting import Intake, carry_on
from ndx.recommend.capping import worth_listing
from ndx.recommend.grouping import new_tasks, task_of, unused_id
from ndx.recommend.ranking import place, rank
from ndx.recommend.statuses import ACKNOWLEDGED, FIXED, NOT_FIXED, is_workable, reopened, set_by_ndx
from ndx.recommend.succession import still_there


@dataclass(frozen=True)
class Backlog:
    """As loaded, its findings are abridged. `accept` puts the whole ones from a scan in their place."""

    tasks: tuple[Task, ...] = ()
    limit: int = Limits().open_tasks
    tried: frozenset[str] = frozenset()  # the hashes of findings that were blocked in this run
    recent: frozenset[str] = frozenset()  # the ids of tasks that have just finished, which the PRD should show
    wording: Wording = field(default_factory=dict, repr=False)
    sources: tuple[Source, ...] = ("scan",)  # those that can be asked again, and so can verify a fix
    chosen_rules: frozenset[str] = frozenset()  # a run is for these alone, so their findings share no task with others
    past: Past = field(default_factory=Past, compare=False)

    @property
    def open(self) -> tuple[Task, ...]:
        """Pending, blocked and deferred, the most important first."""
        tasks = [task for task in self.tasks if task.is_open]
        churn = self.past.churn() if len(tasks) > 1 else {}
        return tuple(sorted(tasks, key=lambda task: rank(task, churn)))

    @property
    def queue(self) -> tuple[Task, ...]:
        """What Hench may try, in order: beyond the PRD's limit too, and whatever an earlier run found blocked."""
        workable = (task for task in self.open if task.source in self.sources and is_workable(task))
        return tuple(task for task in workable if not task.hashes <= self.tried)

    @property
    def listed(self) -> tuple[Task, ...]:
        """The tasks of the PRD."""
        chosen = worth_listing(self.tasks, self.limit, self.recent)
        return tuple(abridged(task, self.wording) for task in sorted(chosen, key=place))

    def find(self, prefix: str) -> Task:
        """By its id, or the start of it."""
        wanted = prefix.strip().lower()
        found = [task for task in self.tasks if task.id == wanted]
        found = found or [task for task in self.tasks if wanted and task.id.startswith(wanted)]
        if not found:
            raise NdxError(f"No task has the id `{prefix}`.", "`ndx status` lists the tasks.")
        if len(found) > 1:
            raise NdxError(f"{len(found)} tasks have an id that starts with `{prefix}`.", "Give more of it.")
        return found[0]

    def accept(self, findings: Sequence[Finding], matches: Matches, tree: FileTree, source: Source) -> "Backlog":
        """Add what is new, carry on what changed and close what has gone. A second time changes nothing."""
        tasks = Intake(self.tasks, findings, matches, tree, source).tasks(self.chosen_rules)
        were_open = {task.id for task in self.tasks if task.is_open}
        recent = self.recent | {task.id for task in tasks if not task.is_open and task.id in were_open}
        return replace(self, tasks=tuple(tasks), recent=recent, wording={**wording_of(self.tasks), **self.wording})

    def complete(self, task: Task) -> "Backlog":
        return self._with([replace(task, status="completed", reason=FIXED, question="", requested=False)])

    def block(self, task: Task, reason: str) -> "Backlog":
        """It leaves the queue for this run, or until its findings change."""
        blocked = replace(task, status="blocked", reason=NOT_FIXED + one_line(reason))
        is_lasting = set_by_ndx(task) and awaited_pull(reason) is None  # a pull request is soon merged
        return replace(self._with([blocked] if is_lasting else []), tried=self.tried | task.hashes)

    def reduce(self, task: Task, remaining: Sequence[Finding]) -> "Backlog":
        """It stays open for what is left. If that is several cycles, the next `accept` adds the smaller ones.

        Those of a group's findings that have gone become a completed task, so that they are acknowledged.
        """
        pieces = new_tasks(remaining, task.source, lambda each: family_of(each) or each.hash)
        backlog = self._with([carry_on(reopened(task), min(pieces, key=rank))] if pieces else [])
        left = still_there(task.findings, remaining)
        gone = [finding for finding in task.findings if finding.hash not in left] if left else []
        for done in new_tasks(gone, task.source):
            backlog = backlog.complete(replace(done, id=unused_id(done, {other.id for other in backlog.tasks})))
        return backlog

    def request(self, hashes: Collection[str]) -> "Backlog":
        """A person asks for the fix of these findings. The next `accept` makes new tasks of the others."""
        changed = []
        for task in (task for task in self.tasks if task.is_open and not task.hashes.isdisjoint(hashes)):
            asked = task_of(tuple(finding for finding in task.findings if finding.hash in hashes), task.source)
            changed.append(replace(carry_on(task, asked), requested=True))
        return self._with(changed)

    def overrule(self, finding: Finding, revert: str) -> "Backlog":
        task = task_of((finding,), "scan")
        known = (each for each in self.tasks if each.is_open and finding.hash in each.hashes)
        task = next(known, replace(task, id=unused_id(task, {each.id for each in self.tasks})))
        return self._with([replace(task, overruled_revert=revert)])

    def close_acknowledged(self, now: Set[str], earlier: Set[str]) -> "Backlog":
        covered = (task for task in self.tasks if task.is_open and task.hashes & now and task.hashes - now <= earlier)
        return self._with(replace(task, status="closed", reason=ACKNOWLEDGED, requested=False) for task in covered)

    def reopen(self, hashes: Collection[str]) -> "Backlog":
        """Undo what acknowledging these findings did."""
        finished = (task for task in self.tasks if task.status == "completed" or task.reason == ACKNOWLEDGED)
        return self._with(reopened(task) for task in finished if not task.hashes.isdisjoint(hashes))

    def _with(self, changed: Iterable[Task]) -> "Backlog":
        changes = {task.id: task for task in changed}
        tasks = {**{task.id: task for task in self.tasks}, **changes}
        recent = self.recent | {task.id for task in changes.values() if not task.is_open}
        return replace(self, tasks=tuple(tasks.values()), recent=recent)
