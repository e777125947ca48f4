"""Findings to tasks: one task is what one commit would fix."""

from collections import defaultdict
from collections.abc import Callable, Container, Hashable, Iterable

from ndx.acknowledge.kinship import family_of
from ndx.model.backlog import Source, Task
from ndx.model.findings import Finding, finding_hash
from ndx.recommend.ranking import priority_of
from ndx.recommend.titles import title_of

ID_LENGTH = 8


def usual_group(finding: Finding) -> Hashable:
    """A zone's certain findings of one family go together. Likely ones go by file, for a person to judge."""
    if not (family_of(finding) and finding.files):
        return finding.hash
    return (
        family_of(finding),
        finding.confidence,
        finding.scope if finding.confidence == "certain" else finding.files[0],
    )


def new_tasks(
    findings: Iterable[Finding], source: Source, group_of: Callable[[Finding], Hashable] = usual_group
) -> list[Task]:
    groups: dict[Hashable, list[Finding]] = defaultdict(list)
    for finding in findings:
        groups[group_of(finding)].append(finding)
    return [task_of(tuple(group), source) for group in groups.values()]


def task_of(findings: tuple[Finding, ...], source: Source) -> Task:
    # From a hash, not a counter, so that two branches give one task the same id, and two tasks different ones.
    task_id = min(finding.hash for finding in findings)[:ID_LENGTH]
    return Task(task_id, title_of(findings), priority_of(findings), "pending", findings, source=source)


def unused_id(task: Task, taken: Container[str]) -> str:
    task_id = task.id
    while task_id in taken:
        task_id = finding_hash("task", [task_id])[:ID_LENGTH]
    return task_id
