"""Joins two versions of what `.rex/` remembers: from two branches, or ours and one that a person saved meanwhile."""

from dataclasses import dataclass, replace
from typing import Any

from ndx.acknowledge.entry import Entry
from ndx.acknowledge.ledger import Ledger
from ndx.model.backlog import Task
from ndx.model.records import Records
from ndx.recommend.state import State
from ndx.recommend.statuses import has_chosen_priority, set_by_ndx

_EDITABLE = ("title", "priority", "reason", "notes", "comments", "requested", "overruled_revert")


@dataclass(frozen=True)
class SavedEdits:
    """Between two readings of the files."""

    before: Records
    after: Records

    def applied(self, state: State) -> State:
        tasks = {task.id: task for task in state.backlog.tasks}
        earlier = {task.id: task for task in self.before.tasks}
        for task in (task for task in self.after.tasks if task != earlier.get(task.id)):
            ours = tasks.get(task.id, task)
            tasks[task.id] = replace(ours, **_changes(earlier.get(task.id, ours), task))
        backlog = replace(state.backlog, tasks=tuple(tasks.values()))
        return replace(state, ledger=self._ledger(state.ledger), backlog=backlog)

    def _ledger(self, ours: Ledger) -> Ledger:
        """The saved file, with those of our own changes that it does not overrule."""
        before, saved = Ledger(self.before.acknowledgments), Ledger(self.after.acknowledgments)
        old, new, own = (_by_hash(ledger) for ledger in (before, saved, ours))
        changed = {key for key in old.keys() | own.keys() if old.get(key) != own.get(key)}
        kept = {key for key in changed if old.get(key) == new.get(key)}
        return saved.without(kept - own.keys()).with_values(own[key] for key in kept & own.keys())


def _by_hash(ledger: Ledger) -> dict[str, object]:
    return {digest: value for value in reversed(ledger.values) if (digest := Entry.read(value).hash)}


def _changes(before: Task, after: Task) -> dict[str, Any]:
    changes = {name: getattr(after, name) for name in _EDITABLE if getattr(after, name) != getattr(before, name)}
    return changes | ({"status": after.status, "reason": after.reason} if after.status != before.status else {})


def reconciled(ours: Task, theirs: Task) -> Task:
    """One task as two branches have it: a person's word comes first, then the further progress, then ours."""
    ahead = max(ours, theirs, key=lambda task: (not set_by_ndx(task), not task.is_open, task.status == "blocked"))
    return replace(
        ahead,
        priority=max(ours, theirs, key=has_chosen_priority).priority,
        notes={**theirs.notes, **ours.notes},
        comments=tuple(dict.fromkeys(ours.comments + theirs.comments)),
        requested=ahead.is_open and (ours.requested or theirs.requested),
        overruled_revert=ours.overruled_revert or theirs.overruled_revert,
    )
