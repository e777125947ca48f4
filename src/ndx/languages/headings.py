"""Comments that head a section of a file."""

import re
from collections.abc import Iterable

from ndx.languages.splicing import Span

_MARK = rb"[ \t]*(?:#|//|/\*)"
_RULE = rb"%b[ \t]*[-=#*~/]{3,}[^\n]*\n" % _MARK
_TITLE = rb"%b[ \t]*(?:[-=#*~/]*[ \t]*)(?:[\w&/'-]+[ \t,]*){1,6}[-=#*~/ \t\r]*\n" % _MARK
_BLANK = rb"[ \t\r]*\n"
# A title between rules, or one that a blank line sets apart from the code below.
_HEADING = rb"(?:%b(?:%b)?(?:%b)?|%b(?:%b|(?=%b)))" % (_RULE, _TITLE, _RULE, _TITLE, _RULE, _BLANK)
_ABOVE = re.compile(rb"\n%b(%b)(?:%b)*\Z" % (_BLANK, _HEADING, _BLANK))
_BELOW = re.compile(rb"(?:%b)*(?:%b|\Z)" % (_BLANK, _HEADING))
_FOR_A_TOOL = re.compile(rb"(?i)region|lint|noqa|ignore|@|todo|fixme")
_NEARBY = 400  # bytes


def with_headings(text: bytes, spans: Iterable[Span]) -> list[Span]:
    """Whole lines that are to go, joined across blank lines, with the heading of each section that they empty."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        follows = joined and not text[joined[-1][1] : start].strip()
        joined.append((joined.pop()[0] if follows else start, end))
    return [(_heading_start(text, start) if _BELOW.match(text, end) else start, end) for start, end in joined]


def _heading_start(text: bytes, start: int) -> int:
    found = _ABOVE.search(text, max(start - _NEARBY, 0), start)
    return found.start(1) if found and not _FOR_A_TOOL.search(found[1]) else start
