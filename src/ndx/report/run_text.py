"""A run, as lines for a terminal."""

import shlex
from collections.abc import Iterator

from ndx.analyze.wording import counted
from ndx.model.findings import Figures
from ndx.model.results import Cycle, HealResult
from ndx.report.backlog_text import suppression_lines
from ndx.report.run_evidence import evidence_sentence
from ndx.report.terminal_text import diff_lines, labelled, next_lines

MOST_TASKS = 10


def run_lines(result: HealResult, dry_run: bool, where: str = "") -> Iterator[str]:
    """A dry run shows its diffs, since there is no commit to look at."""
    warning = ["No checks ran, so no test vouches for these fixes. Name yours with --check."]
    sections = [
        warning if result.cycles and not result.checks else [],
        *(list(_cycle(cycle, dry_run)) for cycle in result.cycles),
        list(_not_fixed(result)),
        list(suppression_lines(result.suppressed)),
        [f"Note: {note}" for note in result.notes if note != result.stopped],
    ]
    for section in filter(None, sections):
        yield from (*section, "")
    yield from _summary(result, dry_run)
    if steps := _next_steps(result, dry_run, where):
        yield from ("", *next_lines(steps))


def _cycle(cycle: Cycle, with_diff: bool) -> Iterator[str]:
    author = f"written by {cycle.usage.model}" if cycle.usage else cycle.fixer
    source = ", ".join(filter(None, (author, cycle.commit[:7])))
    yield f"Cycle {cycle.number}: {cycle.patch.title or cycle.task.title} ({source})"
    yield from labelled(cycle.outcome.capitalize(), [finding.text for finding in cycle.findings])
    yield from labelled("Note", ["It had been fixed before, and came back."] if cycle.task.came_back else [])
    yield from labelled("Left", [finding.text for finding in cycle.remaining])
    yield from labelled("Changed", cycle.patch.steps)
    yield from labelled("Gain", [cycle.patch.gain] if cycle.patch.gain else [])
    yield from labelled("Checked", [*cycle.verified, evidence_sentence(cycle)])
    if with_diff:
        yield from ("", *diff_lines(cycle.diff))


def _not_fixed(result: HealResult) -> Iterator[str]:
    blocked = [task for task in result.left if task.status == "blocked"]
    if blocked:
        yield f"Not fixed ({len(blocked)}):"
    for task in blocked[:MOST_TASKS]:
        yield f"  {task.id}  {task.title}"
        reasons = [f"{each.fixer}: {each.reason}" for each in result.rejected if each.task.id == task.id]
        yield from (f"            {reason}" for reason in reasons or [task.reason])
    if len(blocked) > MOST_TASKS:
        yield f"  and {len(blocked) - MOST_TASKS:,} more, which --format json lists"


def _summary(result: HealResult, dry_run: bool) -> Iterator[str]:
    yield result.stopped
    if result.usage and (tokens := result.usage.input_tokens + result.usage.output_tokens):
        yield f"{result.usage.model} used {counted(tokens, 'token')}."
    if not result.cycles:
        return
    if dry_run:
        yield "This was a dry run: nothing has changed. Without --dry-run, the fixes are committed on a branch."
    else:
        left_alone = ". Your checkout changed during the run, so it was left alone."
        made = f"Made {counted(len(result.cycles), 'commit')} on {result.branch}"
        yield made + (", which is now checked out." if result.checked_out else left_alone)
    yield from ("", *_figures(result.before, result.after))


def _figures(before: Figures, after: Figures) -> Iterator[str]:
    rows = [("Actionable findings", before.actionable_findings, after.actionable_findings)]
    if before.import_cycles:
        rows.append(("Import cycles", before.import_cycles, after.import_cycles))
        rows.append(("Files in cycles", before.files_in_cycles, after.files_in_cycles))
    yield f"{'':<21}{'Before':>8}{'After':>8}"
    yield from (f"  {name:<19}{old:>8,}{new:>8,}" for name, old, new in rows)


def _next_steps(result: HealResult, dry_run: bool, where: str) -> dict[str, str]:
    steps, fixes = {}, len(result.cycles)
    if fixes and not dry_run:
        git = f"git -C{where}" if where else "git"
        branch = "" if result.checked_out else f" {shlex.quote(result.branch)}"
        steps[f"{git} log --patch -{fixes}{branch}"] = "read the fixes"
        steps[f"{git} push --set-upstream origin {shlex.quote(result.branch)}"] = "then open a pull request"
    if any(task.status == "pending" for task in result.left):
        steps[f"ndx recommend{where} --actionable-only"] = "see the tasks that are left"
    blocked = next((task for task in result.left if task.status == "blocked" and task.source == "scan"), None)
    if blocked and not (dry_run and fixes):  # its hash may be that of code that a dry run has not kept
        steps[f"ndx explain {blocked.findings[0].hash}{where}"] = "see why a task was not fixed"
    return steps
