"""Brings the tasks up to date with fresh findings."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import replace

from ndx.acknowledge.kinship import family_of
from ndx.acknowledge.matching import Matches
from ndx.acknowledge.tree import FileTree
from ndx.model.backlog import Source, Task
from ndx.model.findings import Finding
from ndx.recommend.grouping import new_tasks, unused_id, usual_group
from ndx.recommend.ranking import rank
from ndx.recommend.statuses import (
    ACKNOWLEDGED,
    closed_as_gone,
    has_chosen_priority,
    is_edited,
    reopened,
    resumed,
    set_by_ndx,
)
from ndx.recommend.succession import succession
from ndx.recommend.titles import title_of


class Intake:
    """One source's findings, on their way into the backlog."""

    def __init__(
        self, earlier: Sequence[Task], findings: Sequence[Finding], matches: Matches, tree: FileTree, source: Source
    ) -> None:
        self._matches, self._source = matches, source
        self._findings = [each for each in findings if each.actionable and each.hash not in matches.suppressed]
        self._present = frozenset(finding.hash for finding in findings)
        self._earlier = {task.id: task for task in earlier}
        self._heirs = succession(list(map(self._as_held, earlier)), self._findings, self._present, tree, source)
        self._questions = self._heirs.questions | matches.questions

    def tasks(self, chosen_rules: Collection[str]) -> list[Task]:
        """Findings of `chosen_rules` share no task with others."""
        tasks = {task.id: self._left_behind(task) for task in self._earlier.values()}
        wanted = [each for each in self._findings if not _is_settled(self._heirs.tasks.get(each.hash))]
        fresh = new_tasks(wanted, self._source, lambda each: (self._group_of(each), each.rule in chosen_rules))
        pairs = [(task, self._predecessor(task)) for task in sorted(fresh, key=rank)]
        carried: set[str] = set()
        # A task with one of the same findings has the first claim to an id.
        for task, before in sorted(pairs, key=lambda pair: not pair[1] or pair[0].hashes.isdisjoint(pair[1].hashes)):
            task = self._marked(carry_on(before, task) if before else task, before)
            if before and before.id not in carried:
                carried.add(before.id)
                tasks[task.id] = task if set_by_ndx(task) else self._with_vanished(task, before)
            else:
                task = replace(task, id=unused_id(replace(task, id=min(task.hashes)[: len(task.id)]), tasks))
                tasks[task.id] = task
        # A task that we closed makes way when its findings are another's now.
        taken = {self._heirs.earlier.get(finding.hash) for finding in wanted}
        return [task for task in tasks.values() if not _is_closed_by_ndx(task) or taken.isdisjoint(task.hashes)]

    def _as_held(self, task: Task) -> Task:
        """A person who marked a task completed did not mean to hide its return."""
        if task.status == "completed" and not self._matches.came_back.isdisjoint(task.hashes):
            return reopened(task)
        return resumed(task)

    def _group_of(self, finding: Finding) -> Hashable:
        """A person's edit is about the findings that the task had, so no others join them."""
        before = self._heirs.tasks.get(finding.hash)
        if finding.hash in self._questions:
            return finding.hash
        if before and is_edited(before) and family_of(finding):
            return before.id, finding.confidence
        return usual_group(finding)

    def _predecessor(self, task: Task) -> Task | None:
        found = [self._heirs.tasks[each.hash] for each in task.findings if each.hash in self._heirs.tasks]
        return max(found, key=lambda other: (other.is_open, not other.hashes.isdisjoint(task.hashes)), default=None)

    def _marked(self, task: Task, before: Task | None) -> Task:
        was_fixed = before is not None and (before.came_back or before.status == "completed")
        return replace(
            task,
            came_back=was_fixed or not self._matches.came_back.isdisjoint(task.hashes),
            got_worse=not self._matches.got_worse.isdisjoint(task.hashes),
            question=self._questions.get(task.findings[0].hash, "") if set_by_ndx(task) else "",
        )

    def _with_vanished(self, task: Task, before: Task) -> Task:
        """A task that a person holds keeps the findings that have vanished, since they may return."""
        accounted = self._present.union(self._heirs.earlier.values())
        return replace(task, findings=(*task.findings, *(f for f in before.findings if f.hash not in accounted)))

    def _left_behind(self, task: Task) -> Task:
        """What becomes of a task that no fresh one carries on."""
        if task.source != self._source:
            return task
        if task.is_open and not task.hashes.isdisjoint(self._matches.suppressed):
            return replace(task, status="closed", reason=ACKNOWLEDGED, question="", requested=False)
        if task.is_open:
            return closed_as_gone(task)
        if not _is_settled(self._as_held(task)):
            return task
        heirs = [each for each in self._findings if (own := self._heirs.tasks.get(each.hash)) and own.id == task.id]
        if all(finding.hash in task.hashes for finding in heirs):
            return task
        return self._with_vanished(replace(task, title=title_of(heirs), findings=tuple(heirs)), task)


def carry_on(before: Task, fresh: Task) -> Task:
    """The fresh findings, with what people did to the earlier task."""
    same = fresh.hashes == before.hashes
    is_chosen = has_chosen_priority(before)
    if set_by_ndx(before) and not (before.status == "blocked" and same):
        before = reopened(before)
    priority = before.priority if is_chosen else fresh.priority
    title = before.title if same and before.title else fresh.title
    return replace(before, title=title, priority=priority, findings=fresh.findings, source=fresh.source)


def _is_settled(task: Task | None) -> bool:
    return task is not None and not task.is_open and not set_by_ndx(task)


def _is_closed_by_ndx(task: Task) -> bool:
    return task.status == "closed" and set_by_ndx(task)
