"""Which tasks the PRD lists, so that it stays readable."""

from collections.abc import Collection, Sequence

from ndx.model.backlog import Task
from ndx.recommend.ranking import place, rank, sureness
from ndx.recommend.statuses import is_edited

MOST_FINISHED = 20
MOST_IN_DOUBT = 10


def worth_listing(tasks: Sequence[Task], limit: int, recent: Collection[str]) -> list[Task]:
    """Whatever a person edited, up to `limit` each of the pending and the blocked, and a few of the other kinds.

    Each kind has its own room, and pending tasks that a codemod can do get theirs first: what cannot be fixed never
    crowds out what can.
    """
    edited = [task for task in tasks if is_edited(task)]
    others = [task for task in tasks if not is_edited(task)]
    pending = [task for task in others if task.status == "pending" and not task.doubt]
    blocked = [task for task in others if task.status == "blocked" and not task.doubt]
    doubted = [task for task in others if task.is_open and task.doubt]
    finished = [task for task in others if not task.is_open]
    pending.sort(key=lambda task: (not sureness(task.findings[0]), rank(task)))
    blocked.sort(key=rank)
    doubted.sort(key=lambda task: (not task.question, rank(task)))
    finished.sort(key=lambda task: (task.id not in recent, task.status != "completed", place(task)))
    room = max(MOST_FINISHED, sum(task.id in recent and task.status == "completed" for task in finished))
    return [*edited, *pending[:limit], *blocked[:limit], *doubted[: min(limit, MOST_IN_DOUBT)], *finished[:room]]
