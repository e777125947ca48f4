"""All that is known about one finding, as lines for a terminal and as JSON."""

from collections.abc import Iterator, Sequence
from typing import Any

from ndx.analyze.rules.catalog import RULES
from ndx.analyze.wording import counted, listed
from ndx.model.backlog import Suppression
from ndx.model.preview import CutImport, PlannedFix, Prospect
from ndx.report.backlog_json import suppression_document
from ndx.report.json import finding_document
from ndx.report.next_steps import next_steps
from ndx.report.prospect_text import fix_sentence, heading_lines, other_refusals, own_plan, verdict_of
from ndx.report.terminal_text import diff_lines, labelled, next_lines

MOST_LOCATIONS = 50
MOST_FILES = 20

_SO_FAR = (
    "Names still resolve, nothing public is lost, and a fresh scan confirms the gain. "
    "A run also formats the patch, loads the files and runs your checks."
)


def explanation_lines(prospect: Prospect, where: str) -> Iterator[str]:
    finding, task = prospect.finding, prospect.task
    yield from (*heading_lines(finding, MOST_LOCATIONS), "")
    if set(finding.files) - {location.path for location in finding.locations}:
        more = [f"and {len(finding.files) - MOST_FILES:,} more"] if len(finding.files) > MOST_FILES else []
        yield from labelled("Files", [*finding.files[:MOST_FILES], *more])
    yield from labelled("Why", [RULES[finding.rule].why])
    yield from labelled("Cut", _cut_lines(prospect.cut))
    if task:
        yield from labelled("Task", [f"{task.id}  {task.title} ({task.priority}, {task.status})"])
        yield from labelled("Earlier", [task.reason] if task.status == "blocked" and not prospect.held else [])
    yield from labelled("Fix", [fix_sentence(prospect), *other_refusals(prospect)])
    if prospect.suppression:
        yield from _suppression(prospect.suppression)
    if plan := own_plan(prospect):
        yield from labelled("Changes", plan.patch.steps)
        yield from labelled("Tests", plan.needs_tests[:MOST_FILES])
        yield from labelled("Left", [each.text for each in plan.remaining])
        yield from (*labelled("Checked", [_SO_FAR]), "", *diff_lines(plan.diff))
    fix, agent, acknowledgment = next_steps(prospect, where)
    if steps := fix | agent | acknowledgment:
        yield from ("", *next_lines(steps))


def explanation_document(prospect: Prospect) -> dict[str, Any]:
    task, plan = prospect.task, own_plan(prospect)
    cut = [{"from": each.source, "to": each.target, "line": each.line, "names": each.names} for each in prospect.cut]
    return {
        "finding": finding_document(prospect.finding) | ({"cut": cut} if cut else {}),
        "why": RULES[prospect.finding.rule].why,
        "verdict": verdict_of(prospect),
        "task": task and {"id": task.id, "title": task.title, "status": task.status, "reason": task.reason},
        "plan": plan and _plan_document(plan),
        "refusals": prospect.preview.refusals if prospect.preview else (),
        "suppression": prospect.suppression and suppression_document(prospect.suppression),
    }


def _cut_lines(cut: Sequence[CutImport]) -> list[str]:
    lines = [
        f"{source}:{line}  " + (f"takes {listed(names, most=6)} from {target}" if names else f"imports {target}")
        for source, line, target, names in cut[:MOST_LOCATIONS]
    ]
    more = [f"and {len(cut) - len(lines):,} more, which --format json lists"] if len(cut) > len(lines) else []
    return [f"The cycle ends without {counted(len(cut), 'import')}:", *lines, *more] if cut else []


def _plan_document(plan: PlannedFix) -> dict[str, Any]:
    return {
        "fixer": plan.patch.technique,
        "title": plan.patch.title,
        "steps": plan.patch.steps,
        "diff": plan.diff,
        "needs_tests": plan.needs_tests,
        "remaining": [finding_document(each) for each in plan.remaining],
    }


def _suppression(suppression: Suppression) -> Iterator[str]:
    fuzzy = f"Fuzzy: its text scores {suppression.score:.3f} against entry {suppression.entry}."
    match = "Exact: its hash is in .rex/acknowledged-findings.json." if suppression.match == "exact" else fuzzy
    yield from labelled("Match", [match])
    reason = "It was fixed once, and has come back." if suppression.came_back else suppression.reason
    yield from labelled("Reason", [reason] if reason else [])
