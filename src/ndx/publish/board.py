"""How a run and people's ticks change what the dashboard holds."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from msgspec.structs import replace

from ndx.model.backlog import Task
from ndx.model.dashboard import Board, Instruction, Item, Point, Section
from ndx.model.restrictions import awaited_pull
from ndx.model.results import HealResult
from ndx.publish.plan import PublishingPlan

MOST_ITEMS: dict[Section, int] = {"next": 5, "likely": 10, "put-off": 10, "manual": 10, "declined": 30}
MOST_POINTS = 8


def with_ticks(board: Board, shown: Board, keys: Collection[str], by: str) -> Board:
    """`shown` is the board on which these keys were ticked. An answer replaces an earlier one on the same findings."""
    given = [replace(offer, by=by) for item in shown.items for offer in item.offers if offer.key in keys]
    standing = [each for each in board.instructions if each.undo_key not in keys]
    known = {each.key for each in standing}
    latest = {_subject(each): each for each in (*standing, *(each for each in given if each.key not in known))}
    return replace(board, instructions=tuple(latest.values()))


def with_result(board: Board, result: HealResult, plan: PublishingPlan, day: str) -> Board:
    seen: Counter[Section] = Counter()
    items = []
    for item in (*_open_items(result, plan.history.occasion), *_declined_items(result, plan)):
        seen[item.section] += 1
        if seen[item.section] <= MOST_ITEMS[item.section]:
            items.append(replace(item, text=item.text[:300], detail=item.detail[:300]))
    unlisted = {section: count - MOST_ITEMS[section] for section, count in seen.items() if count > MOST_ITEMS[section]}
    point = Point(day, result.before.actionable_findings, result.before.import_cycles, result.before.files_in_cycles)
    return replace(board, items=tuple(items), unlisted=unlisted, trend=_extended(board.trend, point))


def _subject(instruction: Instruction) -> tuple[object, ...]:
    return instruction.hashes, instruction.kind == "restore" and instruction.occasion


def _open_items(result: HealResult, occasion: str) -> Iterator[Item]:
    waits = {each.task.id: each.reason for each in result.rejected if awaited_pull(each.reason)}
    for task in result.left:
        if task.status != "deferred":
            section, detail = _standing(task, waits.get(task.id, ""))
            yield Item(section, task.title, tuple(sorted(task.hashes)), occasion, detail)


def _standing(task: Task, wait: str) -> tuple[Section, str]:
    if wait:
        return "put-off", wait
    if task.doubt:
        return "likely", task.doubt
    if task.reason:
        return "manual", task.reason
    if task.came_back:
        return "next", "This was fixed before, and has come back."
    return "next", "This has got worse since it was accepted." if task.got_worse else ""


def _declined_items(result: HealResult, plan: PublishingPlan) -> Iterator[Item]:
    """First those that the base does not record yet."""
    recent = {claim.hash for decline in plan.declines for claim in decline.claims}
    for decline in plan.declines:
        for claim in decline.claims:
            yield Item("declined", claim.text, (claim.hash,), decline.origin, decline.reason)
    for each in result.suppressed:
        if each.resolution == "declined" and recent.isdisjoint((each.entry, each.finding.hash)):
            yield Item("declined", each.finding.text, (each.entry,), plan.history.occasion, each.reason)


def _extended(points: Sequence[Point], point: Point) -> tuple[Point, ...]:
    """The first point stays, as the mark to compare with."""
    if points and points[-1][1:] == point[1:]:
        return tuple(points)
    later = [*(each for each in points[1:] if each.day != point.day), point]
    return *points[:1], *later[1 - MOST_POINTS :]
