"""Who set a task's status. ndx signs its own with these reasons; any other is a person's, and lasts."""

import re
from dataclasses import replace

from ndx.model.backlog import Task
from ndx.recommend.ranking import priority_of

FIXED = "Fixed and verified."
GONE = "The finding has gone."
ACKNOWLEDGED = "The finding is acknowledged."
NOT_FIXED = "Not fixed yet: "

_SUSPENDED = re.compile(rf"{re.escape(GONE)} It was (deferred|blocked)\. ?(.*)", re.DOTALL)


def set_by_ndx(task: Task) -> bool:
    match task.status:
        case "pending":
            return True
        case "blocked":
            return task.reason.startswith(NOT_FIXED)
        case "completed":
            return task.reason == FIXED
        case "closed":
            return task.reason in (GONE, ACKNOWLEDGED)
        case "deferred":
            return False


def is_workable(task: Task) -> bool:
    return task.is_open and set_by_ndx(task) and not task.doubt


def has_chosen_priority(task: Task) -> bool:
    return task.priority != priority_of(task.findings)


def is_edited(task: Task) -> bool:
    has_additions = any((task.notes, task.comments, task.requested, task.overruled_revert))
    return has_additions or not set_by_ndx(task) or (task.is_open and has_chosen_priority(task))


def reopened(task: Task) -> Task:
    ours = task.reason in (FIXED, GONE, ACKNOWLEDGED) or task.reason.startswith(NOT_FIXED)
    return replace(task, status="pending", reason="" if ours else task.reason)


def closed_as_gone(task: Task) -> Task:
    """A finding can vanish for a while, as when its file does not parse. A person's hold on it has to outlast that."""
    hold = "" if set_by_ndx(task) else f" It was {task.status}. {task.reason}".rstrip()
    return replace(task, status="closed", reason=GONE + hold, question="", requested=False)


def resumed(task: Task) -> Task:
    """With the hold that a person had on it before its finding vanished."""
    if task.status == "closed" and (hold := _SUSPENDED.fullmatch(task.reason)):
        return replace(task, status="deferred" if hold[1] == "deferred" else "blocked", reason=hold[2])
    return task
