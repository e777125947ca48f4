"""Parsing valid code that a grammar rejects.

The parser is shown a stand-in of the same length. The tree keeps every offset, and its nodes have the real text.
"""

import re
from collections.abc import Callable, Iterable

from tree_sitter import Node, Parser

Bridge = Callable[[bytes], bytes]

_BLANK = bytes(byte if byte in b"\r\n" else 32 for byte in range(256))


def blank(source: bytes) -> bytes:
    """Spaces, on the same lines."""
    return source.translate(_BLANK)


def filled(filler: bytes) -> Bridge:
    return lambda found: blank(found).replace(b" ", filler)


def gap(pattern: bytes, stand_in: Bridge = blank) -> Bridge:
    """Replaces the first group of each match."""

    def bridge(source: bytes) -> bytes:
        compiled, shown, start = re.compile(pattern), bytearray(source), 0
        while match := compiled.search(source, start):
            shown[match.start(1) : match.end(1)] = stand_in(match[1])
            # The next may begin on this line.
            start = source.rfind(b"\n", match.start() + 1, match.end()) + 1 or match.end()
        return bytes(shown)

    return bridge


def parse_across_gaps(parser: Parser, source: bytes, bridges: Iterable[Bridge]) -> Node:
    """Each bridge keeps valid code valid. They are used in turn, until no error is left."""
    root, shown = parser.parse(source).root_node, source
    for bridge in bridges:
        if not root.has_error:
            break
        if (bridged := bridge(shown)) != shown:
            shown, buffer = bridged, bytearray(bridged)
            root = parser.parse(buffer).root_node
            buffer[:] = source  # nodes read their text from the buffer
    return root
