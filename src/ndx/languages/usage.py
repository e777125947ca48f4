"""Boils the code and the strings of one definition down to what they name. It runs for every file."""

import re
from collections.abc import Iterable

from ndx.model.facts import Usage

_DOTTED_NAMES = bytes(byte if chr(byte).isalnum() or byte in b"_$." or byte > 127 else 32 for byte in range(256))
_NAME_LIKE = re.compile(rb"[\w./:@~#*$\x80-\xff-]{1,200}")
_PLACEHOLDER = re.compile(rb"\{[^{}]*\}|%(?:\(\w+\))?[sdr]")
_ESCAPED_SPACE = re.compile(rb"\\[nrt]")


def dotted_names(code: bytes) -> str:
    return b" ".join(dict.fromkeys(code.translate(_DOTTED_NAMES).split())).decode(errors="replace")


def plain_usage(source: bytes) -> Usage:
    """For a file that is not parsed, where any word may be code."""
    names = dotted_names(source)
    return Usage("", names, text=names)


class Strings:
    """The string literals of one definition."""

    def __init__(self) -> None:
        self._name_like: dict[bytes, None] = {}
        self._text: list[bytes] = []
        self._mocks: dict[bytes, None] = {}

    def add(self, content: bytes, before: bytes, after: bytes) -> None:
        """With the code on either side, since a `+` there makes it part of a longer string."""
        name = content
        if not _NAME_LIKE.fullmatch(content):
            self._text.append(content)
            if b" " in content or not _NAME_LIKE.fullmatch(name := _PLACEHOLDER.sub(b"*", content)):
                return
        self._name_like[name] = None
        if b"+" in before or b"+" in after:
            is_tail, is_head = before.rstrip().endswith(b"+"), after.lstrip().startswith(b"+")
            self._name_like[b"*" * is_tail + name + b"*" * is_head] = None

    def add_mock(self, content: bytes) -> None:
        self._mocks[content] = None

    def usage(self, owner: str, names: str, computed: Iterable[str]) -> Usage:
        if not (self._text or self._name_like or self._mocks):
            return Usage(owner, names, computed=tuple(computed))
        text = b" ".join(self._text)
        if b"\\" in text:
            text += b" " + _ESCAPED_SPACE.sub(b" ", text)
        strings, mocks = _decoded(self._name_like), _decoded(self._mocks)
        return Usage(owner, names, strings, dotted_names(text) if text else "", tuple(computed), mocks)


def _decoded(strings: dict[bytes, None]) -> tuple[str, ...]:
    return tuple(b"\n".join(strings).decode(errors="replace").split("\n")) if strings else ()
