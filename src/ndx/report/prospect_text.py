"""A finding and its prospects, in the words that `ndx analyze` and `ndx explain` share."""

from collections.abc import Iterator
from typing import Literal

from ndx.analyze.wording import counted
from ndx.model.findings import Finding
from ndx.model.preview import PlannedFix, Prospect

MOST_REFUSALS = 6

Verdict = Literal["planned", "reducible", "declined", "unplanned", "no-codemod", "held", "suppressed", "not-actionable"]


def verdict_of(prospect: Prospect) -> Verdict:
    if prospect.suppression:
        return "suppressed"
    if not prospect.finding.actionable:
        return "not-actionable"
    if prospect.held:
        return "held"
    if not prospect.preview:
        return "unplanned" if prospect.has_codemod else "no-codemod"
    plan = prospect.preview.plan
    if plan and prospect.finding in plan.gone:
        return "planned"
    return "reducible" if plan and prospect.finding in plan.smaller else "declined"


def fix_sentence(prospect: Prospect) -> str:
    """Whether ndx can fix it."""
    verdict, task, preview = verdict_of(prospect), prospect.task, prospect.preview
    if verdict == "held" and task:
        return f"On hold: its task is set to {task.status} in the PRD. {task.reason}".strip()
    if verdict in ("planned", "reducible") and preview and preview.plan:
        condition = ", if your tests run that code" if preview.plan.needs_tests else ""
        return f"{'Yes' if verdict == 'planned' else 'In part'}{condition}: {_plan(preview.plan)}"
    if verdict == "declined" and preview:
        reason = preview.refusals[0] if preview.refusals else "The plan for its task leaves this one as it is."
        return f"Not by codemod: {reason}"
    if verdict == "unplanned" and task and task.status == "blocked":
        return task.reason
    if verdict == "unplanned" and task and prospect.finding.doubt:
        return f"Only when you ask, with `ndx work --task {task.id}`."
    return {
        "unplanned": "Maybe: a codemod takes this rule. `ndx explain` or --plan asks it.",
        "no-codemod": "Not by codemod: this takes an agent (--model or --agent-command) or a person.",
        "suppressed": "It is acknowledged, so no run takes it up.",
        "not-actionable": "It describes the code, and asks for no change.",
    }[verdict]


def other_refusals(prospect: Prospect) -> tuple[str, ...]:
    """Those after the one that `fix_sentence` gives."""
    return prospect.preview.refusals[1:MOST_REFUSALS] if prospect.preview and verdict_of(prospect) == "declined" else ()


def own_plan(prospect: Prospect) -> PlannedFix | None:
    """The plan for its task, unless that leaves this finding as it is."""
    plan = prospect.preview.plan if prospect.preview else None
    return plan if plan and prospect.finding in plan.gone + plan.smaller else None


def heading_lines(finding: Finding, most_locations: int) -> Iterator[str]:
    yield f"{finding.severity}  {finding.rule}{'  likely' * bool(finding.doubt)}  {finding.hash}"
    yield f"  {finding.text}"
    if finding.doubt:
        yield f"  Doubt: {finding.doubt}."
    yield from (f"    {path}:{line}  {note}".rstrip() for path, line, note in finding.locations[:most_locations])
    if len(finding.locations) > most_locations:
        yield f"    and {len(finding.locations) - most_locations:,} more"


def _plan(plan: PlannedFix) -> str:
    size = counted(plan.changed_lines, "line") if plan.changed_lines else "no line changes"
    return f"{plan.patch.title} ({size})."
