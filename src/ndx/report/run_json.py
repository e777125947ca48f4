"""A run as the JSON document of `ndx self-heal` and `ndx work`."""

from typing import Any

from ndx.model.findings import Figures
from ndx.model.results import Cycle, HealResult, ModelUsage
from ndx.report.backlog_json import suppression_document, task_document
from ndx.report.json import finding_document


def run_document(result: HealResult) -> dict[str, Any]:
    return {
        "branch": result.branch,
        "checkedOut": result.checked_out,
        "stopped": result.stopped,
        "before": _figures(result.before),
        "after": _figures(result.after),
        "checks": list(result.checks),
        "notes": list(result.notes),
        "cycles": [_cycle(cycle) for cycle in result.cycles],
        "rejected": [
            {"task": each.task.id, "title": each.task.title, "fixer": each.fixer, "reason": each.reason}
            for each in result.rejected
        ],
        "suppressed": [suppression_document(each) for each in result.suppressed],
        "left": [task_document(task) for task in result.left],
        "usage": _usage(result.usage),
    }


def _cycle(cycle: Cycle) -> dict[str, Any]:
    return {
        "number": cycle.number,
        "task": cycle.task.id,
        "title": cycle.patch.title or cycle.task.title,
        "fixer": cycle.fixer,
        "commit": cycle.commit or None,
        "outcome": cycle.outcome,
        "cameBack": cycle.task.came_back,
        "gain": cycle.patch.gain,
        "evidence": cycle.evidence,
        "findings": [finding_document(finding) for finding in cycle.findings],
        "remaining": [finding_document(finding) for finding in cycle.remaining],
        "files": sorted(cycle.patch.files),
        "steps": list(cycle.patch.steps),
        "verified": list(cycle.verified),
        "diff": cycle.diff,
        "usage": _usage(cycle.usage),
    }


def _figures(figures: Figures) -> dict[str, int]:
    return {
        "files": figures.files,
        "actionableFindings": figures.actionable_findings,
        "tangles": figures.import_cycles,
        "filesInCycles": figures.files_in_cycles,
    }


def _usage(usage: ModelUsage | None) -> dict[str, Any] | None:
    if usage is None:
        return None
    return {"model": usage.model, "inputTokens": usage.input_tokens, "outputTokens": usage.output_tokens}
