"""`ndx recommend`: the Recommend and Acknowledge steps, by hand."""

import gc
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import click

from ndx.analyze.wording import counted
from ndx.cli.plain_output import echo_json, echo_lines, format_option
from ndx.model.backlog import Suppression, Task
from ndx.recommend.grouping import new_tasks
from ndx.recommend.state import State
from ndx.report.backlog_json import suppression_document, task_document
from ndx.report.backlog_text import suppression_lines, task_lines
from ndx.wiring.records import Desk, Fresh, fresh_findings, signed_by

_MOST_REMARKS = 10
_EXAMPLES = """\b
Examples:
  ndx recommend --actionable-only
  ndx recommend --accept && ndx work && ndx recommend --acknowledge-completed
  ruff check --output-format sarif | ndx recommend --findings -
"""


@dataclass(frozen=True)
class _Outcome:
    tasks: Sequence[Task]
    suppressed: Sequence[Suppression]
    limit: int
    accepted: Sequence[str] | None  # the ids that are new in the PRD; None if that was not asked for
    acknowledged: Sequence[str] | None  # the hashes that are new in the ledger
    unconfirmed: Sequence[Task]  # marked completed, but their findings are still there


@click.command("recommend", epilog=_EXAMPLES)
@click.argument("directory", metavar="[DIR]", default=".", type=click.Path(path_type=Path))
@click.option("--actionable-only", is_flag=True, help="Leave out observations, patterns and relationships.")
@click.option("--accept", is_flag=True, help="Write the actionable tasks to .rex/prd.yml.")
@click.option("--acknowledge-completed", is_flag=True, help="Record completed tasks' findings, if they have gone.")
@click.option(
    "--findings",
    "file",
    metavar="FILE",
    type=click.Path(path_type=Path, allow_dash=True),
    help="Take the findings from this JSON or SARIF file (- is stdin) in place of a scan.",
)
@format_option
def command(
    directory: Path, actionable_only: bool, accept: bool, acknowledge_completed: bool, file: Path | None, output: str
) -> None:
    """Turn findings into ranked tasks, leaving out the acknowledged ones."""
    gc.disable()  # all that it makes is needed to the end
    click.get_current_context().call_on_close(gc.enable)
    desk = Desk(directory)
    outcome = _run(desk, fresh_findings(directory, file), actionable_only, accept, acknowledge_completed)
    if output == "json":
        echo_json(_document(outcome))
    else:
        echo_lines(_lines(outcome))


def _run(desk: Desk, fresh: Fresh, actionable_only: bool, accept: bool, acknowledge: bool) -> _Outcome:
    before = desk.state
    signed = before.acknowledge_completed(fresh.findings, signed_by("ndx"), fresh.source) if acknowledge else before
    after = signed.recommend(fresh.findings, fresh.paths, fresh.source)
    if accept or acknowledge:
        desk.keep(after if accept else signed)
    tasks = [task for task in after.backlog.open if task.source == fresh.source]
    known = {task.id for task in before.backlog.tasks}
    return _Outcome(
        tasks=tasks if actionable_only else [*tasks, *_remarks(fresh, after)],
        suppressed=[each for each in after.suppressed if each.finding.actionable or not actionable_only],
        limit=after.backlog.limit,
        accepted=[task.id for task in after.backlog.listed if task.id not in known] if accept else None,
        acknowledged=_new_hashes(before, signed) if acknowledge else None,
        unconfirmed=[task for task in signed.unacknowledged if task.source == fresh.source] if acknowledge else (),
    )


def _remarks(fresh: Fresh, state: State) -> list[Task]:
    """Findings that are worth knowing, but that nobody can complete, and so never enter the PRD."""
    hidden = {each.finding.hash for each in state.suppressed}
    remarks = (finding for finding in fresh.findings if not finding.actionable and finding.hash not in hidden)
    return [replace(task, reason="Not actionable.") for task in new_tasks(remarks, fresh.source)]


def _new_hashes(before: State, after: State) -> list[str]:
    return [entry.hash for entry in after.ledger.entries if entry.hash and entry.hash not in before.ledger]


def _document(outcome: _Outcome) -> dict[str, object]:
    return {
        "tasks": [task_document(task) for task in outcome.tasks],
        "suppressed": [suppression_document(each) for each in outcome.suppressed],
        "accepted": outcome.accepted or [],
        "acknowledged": outcome.acknowledged or [],
        "unconfirmed": [task.id for task in outcome.unconfirmed],
    }


def _lines(outcome: _Outcome) -> Iterator[str]:
    actionable = [task for task in outcome.tasks if task.findings[0].actionable]
    remarks = [task.findings[0] for task in outcome.tasks if not task.findings[0].actionable]
    yield f"Tasks ({len(actionable)}):" if actionable else "No tasks."
    for task in actionable[: outcome.limit]:
        yield from task_lines(task, with_findings=True)
    yield from _rest(len(actionable) - outcome.limit)
    if remarks:
        yield from ("", f"Not actionable ({len(remarks)}; --actionable-only leaves these out):")
        yield from (f"  {finding.hash}  {finding.text}" for finding in remarks[:_MOST_REMARKS])
        yield from _rest(len(remarks) - _MOST_REMARKS)
    if outcome.suppressed:
        yield from ("", *suppression_lines(outcome.suppressed))
    if closing := list(_closing_lines(outcome, bool(actionable))):
        yield from ("", *closing)


def _rest(count: int) -> list[str]:
    return [f"... and {count:,} more; --format json lists them all."] if count > 0 else []


def _closing_lines(outcome: _Outcome, has_tasks: bool) -> Iterator[str]:
    if outcome.acknowledged is not None:
        yield f"Acknowledged {counted(len(outcome.acknowledged), 'finding')} as completed."
    for task in outcome.unconfirmed:
        yield f"Task {task.id} is marked completed, but its finding is still there, so it is not acknowledged."
    if outcome.accepted is not None:
        yield f"Accepted {counted(len(outcome.accepted), 'new task')} into the PRD."
    elif has_tasks and outcome.acknowledged is None:
        yield "Nothing was written. `ndx recommend --accept` puts the tasks in the PRD."
