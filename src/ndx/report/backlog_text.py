"""Tasks and suppressions, as lines for a terminal."""

from collections.abc import Iterator, Sequence

from ndx.analyze.wording import counted
from ndx.model.backlog import Suppression, Task

_MOST_FINDINGS = 3


def task_lines(task: Task, with_findings: bool) -> Iterator[str]:
    yield f"{task.id}  {task.priority:<8}  {task.status:<9}  {task.title}"
    if task.reason:
        yield f"  - {task.reason}"
    if task.is_open and task.came_back:
        yield "  - It was fixed once, and came back."
    if task.is_open and task.got_worse:
        yield "  - It is worse than when it was acknowledged."
    if task.is_open and task.doubt:
        yield f"  - Waits for `ndx work --task {task.id}` or `ndx ack`: {task.doubt}"
    if with_findings:
        yield from (f"  {finding.hash}  {finding.text}" for finding in task.findings[:_MOST_FINDINGS])
        if len(task.findings) > _MOST_FINDINGS:
            yield f"  and {counted(len(task.findings) - _MOST_FINDINGS, 'more finding')}"


def suppression_lines(suppressions: Sequence[Suppression]) -> Iterator[str]:
    if suppressions:
        yield f"Suppressed ({len(suppressions)}):"
    for each in suppressions:
        match = "exact" if each.match == "exact" else f"fuzzy, {each.score:.3f}, by {each.entry}"
        why = "it was completed, and came back" if each.came_back else each.reason
        yield f"  {each.finding.hash}  {each.finding.text} ({'; '.join(filter(None, (match, why)))})"
