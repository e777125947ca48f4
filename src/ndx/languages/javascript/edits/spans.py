"""Cutting and pasting lines and list items."""

import re

from tree_sitter import Node

from ndx.languages.editor import CannotEditError
from ndx.languages.javascript.edits.style import JavaScriptStyle
from ndx.languages.javascript.syntax import line, parts, text
from ndx.languages.splicing import Change, Span, line_end, line_start

WIDTH = 100
_NOTHING_BUT_A_COMMENT = re.compile(rb"[ \t;]*(//[^\n]*|/\*((?!\*/).)*\*/)?\s*\Z")
_CLOSES_BLOCK = re.compile(rb"[ \t]*\}")
_BLANK_LINES = re.compile(rb"(?:[ \t\r]*\n)*")


def encoded(code: str) -> bytes:
    return code.encode(errors="surrogateescape")


def indent_at(source: bytes, offset: int) -> bytes:
    before = source[line_start(source, offset) : offset]
    return before[: len(before) - len(before.lstrip())]


def own_lines(source: bytes, start: int, end: int) -> Span | None:
    """The whole lines of a span, if it shares them with nothing but a comment at the end."""
    first, last = line_start(source, start), line_end(source, end - 1)
    return (
        (first, last) if not source[first:start].strip() and _NOTHING_BUT_A_COMMENT.match(source, end, last) else None
    )


def lines_of(source: bytes, statement: Node, start: int | None = None) -> Span:
    found = own_lines(source, statement.start_byte if start is None else start, statement.end_byte)
    if found is None:
        raise CannotEditError(f"line {line(statement)} holds more than one statement")
    return found


def cut_lines(source: bytes, start: int, end: int) -> Change:
    """Of the blank lines above and below, the wider gap stays; none stays at the edge of a file or a block."""
    content_end = len(source[:start].rstrip())
    above = line_end(source, content_end) if content_end else 0
    below = _BLANK_LINES.match(source, end)
    after = below.end() if below else end
    opens, closes = source[content_end - 1 : content_end] == b"{", _CLOSES_BLOCK.match(source, after)
    at_edge = not above or after == len(source) or opens or closes
    gap = b"" if at_edge else max(source[above:start], source[end:after], key=len)
    return above, after, gap


def without_item(source: bytes, item: Node) -> list[Change]:
    """Take one item out of a list with commas."""
    items = parts(item.parent)
    at = items.index(item)
    comma = _comma_after(item)
    if comma and (whole := own_lines(source, item.start_byte, comma.end_byte)):
        return [(*whole, b"")]
    if comma and items[at + 1 :]:
        following = comma.next_sibling or comma
        return [(item.start_byte, following.start_byte, b"")]
    earlier = _comma_after(items[at - 1]) if at else None
    if earlier is None:
        return [(item.start_byte, (comma or item).end_byte, b"")]
    whole = own_lines(source, item.start_byte, item.end_byte)
    if whole and not source[item.end_byte : whole[1]].lstrip().startswith(b";"):
        return [(*earlier.byte_range, b""), (*whole, b"")]
    if item.prev_sibling == earlier:
        return [(earlier.start_byte, item.end_byte, b"")]
    return [(*earlier.byte_range, b""), (*item.byte_range, b"")]


def _comma_after(item: Node) -> Node | None:
    following = item.next_sibling
    while following and following.type == "comment":
        following = following.next_sibling
    return following if following and following.type == "," else None


def with_item(source: bytes, holder: Node, item: str, newline: bytes, style: JavaScriptStyle) -> list[Change]:
    """Add to a list in braces: in its place if the list is sorted, and otherwise last."""
    items, new = parts(holder), encoded(item)
    if not items:
        return [(*holder.byte_range, encoded(style.braces([item])))]
    keys = [sort_key(text(each)) for each in items]
    at = sum(key <= sort_key(item) for key in keys) if keys == sorted(keys) else len(items)
    neighbour = items[min(at, len(items) - 1)]
    comma = _comma_after(neighbour)
    if whole := own_lines(source, neighbour.start_byte, (comma or neighbour).end_byte):
        row = indent_at(source, neighbour.start_byte) + new
        if at < len(items):
            above = items[at - 1].end_byte if at else holder.start_byte
            return [(line_end(source, above), line_end(source, above), row + b"," + newline)]
        last = (whole[1], whole[1], row + (b"," if comma else b"") + newline)
        return [last] if comma else [(neighbour.end_byte, neighbour.end_byte, b","), last]
    length = line_end(source, holder.start_byte) - line_start(source, holder.start_byte) + len(new)
    if length > WIDTH and len(items) == holder.named_child_count and b"\n" not in (holder.text or b""):
        texts = [each.text or b"" for each in items]
        margin = newline + indent_at(source, holder.start_byte)
        rows = b",".join(margin + style.indent + each for each in [*texts[:at], new, *texts[at:]]) + style.last_comma
        return [(*holder.byte_range, b"{" + rows + margin + b"}")]
    if at < len(items):
        return [(neighbour.start_byte, neighbour.start_byte, new + b", ")]
    return [(neighbour.end_byte, neighbour.end_byte, b", " + new)]


def sort_key(item: str) -> str:
    return item.removeprefix("type ").lower()
