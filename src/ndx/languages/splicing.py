"""Replacing spans of a file's bytes."""

from collections.abc import Iterable

from ndx.languages.editor import CannotEditError

Span = tuple[int, int]
Change = tuple[int, int, bytes]


def splice(text: bytes, changes: Iterable[Change]) -> bytes:
    pieces, position = [], 0
    for start, end, replacement in sorted(set(changes)):
        if start < position:
            raise CannotEditError("two edits overlap")
        pieces += [text[position:start], replacement]
        position = end
    return b"".join([*pieces, text[position:]])


def line_start(text: bytes, position: int) -> int:
    return text.rfind(b"\n", 0, position) + 1


def line_end(text: bytes, position: int) -> int:
    """Just after the line feed."""
    return text.find(b"\n", position) + 1 or len(text)
