"""A run's result as the title and the body of a pull request."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from ndx.analyze.wording import counted, listed
from ndx.model.backlog import Suppression
from ndx.model.restrictions import awaited_pull
from ndx.model.results import HealResult, Rejection
from ndx.report.commit_message import as_subject
from ndx.report.cycle_section import cycle_section, cycle_title, usage_phrase
from ndx.report.links import WebLinks
from ndx.report.markdown import bullets, code, folded, paragraphs, plain, prose

BODY_LIMIT = 65_536
TITLE_LIMIT = 120
NO_LINKS = WebLinks()

# The verb and the noun with which a title counts each rule's fixes.
_DEEDS = {
    "import-cycle": ("break", "import cycle"),
    "bidirectional-coupling": ("undo", "two-way coupling"),
    "layer-violation": ("fix", "layer violation"),
    "imports-test-code": ("drop", "test-code import"),
    "god-function": ("split", "long function"),
    "dead-module": ("remove", "unused module"),
    "dead-symbol": ("remove", "unused definition"),
    "dead-member": ("remove", "unused member"),
    "unused-export": ("drop", "unused export"),
    "unused-dependency": ("remove", "unused package"),
    "duplicate-function": ("merge", "duplicate function"),
    "oversized-module": ("split", "oversized module"),
    "misplaced-file": ("move", "misplaced file"),
}
_NO_CHECKS = (
    "> [!WARNING]\n"
    "> **No checks ran that could vouch for these fixes**, so they rest on ndx's analysis alone. "
    "`checks` in `.rex/config.yml` says what to run."
)


class PullRequestText(NamedTuple):
    title: str
    body: str


def pull_request(result: HealResult, links: WebLinks = NO_LINKS, footer: str = "") -> PullRequestText:
    """The body ends with `footer`, whole; detail is given up until it fits GitHub's limit."""
    drafts = (paragraphs(draft, footer) + "\n" for draft in _drafts(result, links))
    body = next((draft for draft in drafts if len(draft.encode()) <= BODY_LIMIT), footer)
    return PullRequestText(_title(result, links.folder), body)


def _title(result: HealResult, folder: str) -> str:
    """A squash merge makes it a commit's subject."""
    prefix = "" if folder == "." else f"{folder}: "
    is_conventional = any(cycle.is_conventional for cycle in result.cycles)
    return plain(as_subject(prefix + _summary(result), is_conventional), TITLE_LIMIT)


def _summary(result: HealResult) -> str:
    if len(result.cycles) == 1:
        return cycle_title(result.cycles[0])
    tally: Counter[tuple[str, str]] = Counter()
    for rule, outcome in _outcomes(result):
        verb, noun = _DEEDS.get(rule, ("fix", "finding"))
        tally[verb if outcome == "fixed" else "shrink", noun] += 1
    deeds = [f"{verb} {counted(number, noun)}" for (verb, noun), number in tally.items()] or ["nothing to fix"]
    deeds = [*deeds[:3], "more"] if len(deeds) > 3 else deeds
    return listed(deeds).capitalize()


def _outcomes(result: HealResult) -> Iterator[tuple[str, str]]:
    """A rule and an outcome for each problem; one that several cycles worked on counts once, as it ended."""
    for index, cycle in enumerate(result.cycles):
        later = {finding.hash for other in result.cycles[index + 1 :] for finding in other.findings}
        if not any(finding.hash in later for finding in cycle.remaining):
            yield from ((finding.rule, cycle.outcome) for finding in cycle.findings)


def _drafts(result: HealResult, links: WebLinks) -> Iterator[str]:
    """Ever shorter bodies."""
    opening = _opening(result)
    for most in (12, 4, 1):
        cycles = result.cycles
        sections = (cycle_section(cycle, links, cycles[:index], most) for index, cycle in enumerate(cycles))
        yield paragraphs(opening, *sections, _put_off(result), _appendix(result, most * 2))
    headings = [
        f"Cycle {cycle.number}: {prose(cycle_title(cycle), 100)}" + (" (written by a model)" if cycle.usage else "")
        for cycle in result.cycles
    ]
    for most in (200, 20, 0):
        yield paragraphs(opening, "The details do not fit here; each commit message has them.", bullets(headings, most))


def _opening(result: HealResult) -> str:
    notes = bullets([prose(note, 300) for note in result.notes], 5)
    if not result.cycles:
        return notes
    count = f"{len(result.cycles)} fixes, one commit each." if len(result.cycles) > 1 else ""
    checks = listed([code(check, 100) for check in result.checks], 5)
    checked = f"What passed in {checks} before still passes{' after each' if count else ''}." if checks else ""
    numbers = [str(cycle.number) for cycle in result.cycles if cycle.usage]
    model = f"**A model wrote {'cycle' if len(numbers) == 1 else 'cycles'} {', '.join(numbers)}.**" if numbers else ""
    return paragraphs("" if checks else _NO_CHECKS, " ".join(filter(None, [count, checked, model])), notes)


def _put_off(result: HealResult) -> str:
    """Numbers without links, which would leave a trace in those pull requests at every rebuild."""
    waits = {each.task.id: number for each in _unfixed(result) if (number := awaited_pull(each.reason))}
    numbers = [str(number) for number in sorted(set(waits.values()))]
    pulls = f"pull {'request' if len(numbers) == 1 else 'requests'} {listed(numbers, 5)}"
    return f"ndx put off {counted(len(waits), 'fix', 'fixes')} to stay out of the way of {pulls}." if waits else ""


def _unfixed(result: HealResult) -> list[Rejection]:
    done = {cycle.task.id for cycle in result.cycles}
    return [rejection for rejection in result.rejected if rejection.task.id not in done]


def _appendix(result: HealResult, most: int) -> str:
    """The backlog is on the dashboard."""
    not_done = [f"{prose(each.task.title, 150)}: {prose(each.reason, 300)}" for each in _unfixed(result)]
    suppressed = [_suppression(each) for each in sorted(result.suppressed, key=lambda each: not each.came_back)]
    lists = {"Tried, and not fixed": not_done, "Hidden by acknowledgments": suppressed}
    parts = [f"**{label} ({len(items)})**\n{bullets(items, most)}" for label, items in lists.items() if items]
    cost = f"The whole run, failed attempts included, used {usage_phrase(result.usage)}." if result.usage else ""
    return folded("About this run", paragraphs(_figures(result), cost, *parts))


def _figures(result: HealResult) -> str:
    before, after = result.before, result.after
    rows = [
        ("Findings", before.actionable_findings, after.actionable_findings),
        ("Import cycles", before.import_cycles, after.import_cycles),
        ("Files in import cycles", before.files_in_cycles, after.files_in_cycles),
    ]
    lines = [f"| {label} | {old:,} | {new:,} |" for label, old, new in rows if old != new]
    return "\n".join(["| | Before | After |", "|---|--:|--:|", *lines]) if lines else ""


def _suppression(suppression: Suppression) -> str:
    how = f"{suppression.match} match with {code(suppression.entry)}, score {suppression.score:.2f}"
    why = f": {prose(suppression.reason, 150)}" if suppression.reason else ""
    return f"{'**Came back:** ' if suppression.came_back else ''}{prose(suppression.finding.text, 300)} ({how}){why}"
