"""Tasks and suppressions, as `ndx recommend` and `ndx status` give them in JSON."""

from typing import Any

from ndx.model.backlog import Suppression, Task
from ndx.recommend.abridging import ELLIPSIS
from ndx.report.json import finding_document


def task_document(task: Task) -> dict[str, Any]:
    findings = [finding_document(finding) for finding in task.findings]
    for finding in findings:
        for names in (finding["files"], finding.get("subjects", [])):
            if ELLIPSIS in names:
                names.remove(ELLIPSIS)
                finding["abridged"] = True
    return {
        "id": task.id,
        "title": task.title,
        "priority": task.priority,
        "status": task.status,
        "reason": task.reason,
        "cameBack": task.came_back,
        "gotWorse": task.got_worse,
        "doubt": task.doubt,
        "requested": task.requested,
        "findings": findings,
    }


def suppression_document(suppression: Suppression) -> dict[str, Any]:
    return {
        "finding": finding_document(suppression.finding),
        "match": suppression.match,
        "score": round(suppression.score, 3),
        "entry": suppression.entry,
        "reason": suppression.reason,
        "resolution": suppression.resolution,
        "cameBack": suppression.came_back,
    }
