"""The dashboard as Markdown. Each box has a hidden key, by which its tick is known."""

import re
from collections.abc import Sequence

from ndx.model.dashboard import Board, Instruction, Item, Point, Section
from ndx.model.restrictions import awaited_pull
from ndx.report.markdown import bullets, folded, paragraphs, prose

_TICKED = re.compile(r"^\s*[-*] \[[xX]\] <!-- ndx ([\w-]+) -->", re.MULTILINE)
_SECTIONS: dict[Section, tuple[str, str]] = {
    "next": ("Next", "Later runs try these in order. Tick one to have it now."),
    "likely": ("Waiting for your decision", "ndx is not sure about these, so it changes nothing until you ask."),
    "put-off": ("Put off", "These would get in the way of an open pull request. Tick one to fix it anyway."),
    "manual": ("For a person or a model", "ndx has no safe fix for these. Tick one to accept it as it is."),
    "declined": ("Declined", "Tick one to let ndx propose it again."),
}
_BOXES = {"fix": "Fix it", "accept": "Keep it as it is"}
_ANSWERED = {"fix": "asked for a fix", "accept": "accepted it", "restore": "took the refusal back"}
_FOOTER = "<sub>ndx rewrites this issue, and obeys ticks from people who can write. Close it to switch it off.</sub>"


def dashboard(board: Board, repository_url: str, runs_url: str) -> str:
    answered = {instruction.key for instruction in board.instructions}
    items = [item for item in board.items if answered.isdisjoint(offer.key for offer in item.offers)]
    sections = [
        _section(name, [item for item in items if item.section == name], board.unlisted.get(name, 0), repository_url)
        for name in _SECTIONS
    ]
    failure = f"> [!CAUTION]\n> **The last run failed.** {prose(board.failure, 1000)} [See its log]({runs_url})."
    return paragraphs(
        failure if board.failure else "",
        _pull(board, repository_url),
        *sections,
        _answers(board.instructions),
        _trend(board.trend),
        _FOOTER,
    )


def ticked_keys(body: str) -> list[str]:
    return _TICKED.findall(body)


def _pull(board: Board, repository_url: str) -> str:
    if not board.pull:
        return paragraphs("ndx has no open pull request.", board.pause)
    fixes = bullets([prose(title, 150) for title in board.fixes], 10)
    link = f"[Pull request {board.pull}]({repository_url}/pull/{board.pull})"
    return paragraphs("## Proposed", link + (":" if fixes else ""), fixes, board.pause)


def _section(name: Section, items: Sequence[Item], unlisted: int, repository_url: str) -> str:
    if not items:
        return ""
    heading, explanation = _SECTIONS[name]
    lines = "\n".join(_item(item, repository_url) for item in items)
    more = f"`ndx recommend` lists the other {unlisted:,}." if unlisted else ""
    if name == "declined":
        more = more and f"The other {unlisted:,} are in `.rex/acknowledged-findings.json`; `ndx unack` takes one back."
        return folded(f"{heading} ({len(items) + unlisted:,})", paragraphs(explanation, lines, more))
    return paragraphs(f"## {heading}", explanation, lines, more)


def _item(item: Item, repository_url: str) -> str:
    detail = prose(item.detail, 250)
    if number := awaited_pull(item.detail):
        detail = detail.replace(f"pull request {number}", f"[pull request {number}]({repository_url}/pull/{number})", 1)
    text = prose(item.text, 200) + (f"<br><sub>{detail}</sub>" if detail else "")
    if len(item.offers) == 1:
        return _box(item.offers[0].key, text)
    return "\n".join([f"- {text}", *(f"  {_box(offer.key, _BOXES[offer.kind])}" for offer in item.offers)])


def _answers(instructions: Sequence[Instruction]) -> str:
    lines = [
        _box(each.undo_key, f"{prose(each.text, 150)}: {prose(each.by, 40)} {_ANSWERED[each.kind]}")
        for each in instructions
    ]
    explanation = "They go into `.rex/` with the next pull request that you merge. Tick one to withdraw it."
    return paragraphs("## Your answers", explanation, "\n".join(lines[-20:])) if lines else ""


def _trend(points: Sequence[Point]) -> str:
    rows = [f"| {prose(day)} | {found:,} | {cycles:,} | {files:,} |" for day, found, cycles, files in points]
    table = "\n".join(["| Since | Findings | Import cycles | Files in cycles |", "|---|--:|--:|--:|", *rows])
    return paragraphs("## Trend", table) if rows else ""


def _box(key: str, text: str) -> str:
    return f"- [ ] <!-- ndx {key} --> {text}"
