"""Cutting statements out of a module's text, with the comments and blank lines that belong to them."""

import re
import sys
from collections.abc import Container, Iterable

from tree_sitter import Node

from ndx.languages.editor import CannotEditError
from ndx.languages.python.module import PythonModule
from ndx.languages.python.syntax import (
    FUNCTION_AND_CLASS,
    IMPORT_STATEMENTS,
    is_docstring,
    line_of,
    parts,
    text_of,
    undecorated,
)
from ndx.languages.splicing import Span, line_end, line_start, splice

_BANNER = re.compile(rb"#\s*(?:[-=#*~]{3,}|(?:end)?region\b|%%|fmt:|isort:)|#.*[-=#*~]{3,}\s*$")
NOTICE = re.compile(rb"(?i)copyright|licen[sc]e|spdx-|coding[:=]|^#!")


def indent_of(text: bytes, statement: Node) -> bytes:
    return text[line_start(text, statement.start_byte) : statement.start_byte]


def lines_of(text: bytes, statement: Node) -> Span:
    """The whole lines that a statement is on, which it must have to itself."""
    start, end = line_start(text, statement.start_byte), line_end(text, statement.end_byte - 1)
    after = text[statement.end_byte : end].strip()
    if text[start : statement.start_byte].strip() or (after and not after.startswith(b"#")):
        raise CannotEditError(f"line {line_of(statement)} holds more than one statement")
    return start, end


def comments_above(text: bytes, start: int) -> int:
    """Where the comment that leads up to a line begins. Section banners and the file's header are not part of it."""
    indent = len(text[start : line_end(text, start)]) - len(text[start : line_end(text, start)].lstrip(b" \t"))
    top = start
    while top:
        line = text[line_start(text, top - 1) : top]
        if line[indent : indent + 1] != b"#" or line[:indent].strip() or _BANNER.match(line.strip()):
            break
        top -= len(line)
    return start if top == 0 and NOTICE.search(text, 0, start) else top


def block_of(module: PythonModule, statement: Node, going: Container[Node | None] = ()) -> Span:
    """A statement with its comments, and the docstring that may follow a variable."""
    text = module.text
    start, end = lines_of(text, statement)
    following = next((node for node in parts(statement.parent) if node.start_byte >= end), None)
    adjacent = following is not None and line_start(text, following.start_byte) == end
    if following and adjacent and is_docstring(following) and statement.type == "expression_statement":
        return comments_above(text, start), lines_of(text, following)[1]
    # A comment above a run of lines speaks of all of them.
    shared = (
        adjacent and following not in going and not text[comments_above(text, start) : start].lstrip().startswith(b"#:")
    )
    return (start if shared else comments_above(text, start)), end


def remove(text: bytes, spans: Iterable[Span]) -> bytes:
    """Delete whole lines, keeping the wider of the two gaps around each span."""
    for start, end in sorted(spans, reverse=True):
        before, after = text[:start], text[end:]
        above = re.search(rb"(?:^|\n)((?:[ \t\r]*\n)*)\Z", before[-200:])
        below = re.match(rb"(?:[ \t\r]*\n)*", after)
        gaps = (above[1] if above else b"", below[0] if below else b"")
        before, after = before[: len(before) - len(gaps[0])], after[len(gaps[1]) :]
        opens_block = before.endswith(b":\n") and text[start : start + 1] in b" \t"
        text = before + (max(gaps, key=len) if before and after and not opens_block else b"") + after
    return text


def gap_before(statement: Node | None) -> bytes:
    """The blank lines between the imports and this statement."""
    if statement is None:
        return b""
    return b"\n\n" if undecorated(statement).type in FUNCTION_AND_CLASS else b"\n"


def respace_after_imports(module: PythonModule) -> bytes:
    """After the statement that followed the imports has changed."""
    for last, following in zip(module.statements, module.statements[1:], strict=False):
        start = line_end(module.text, last.end_byte - 1)
        if {last.type, following.type} <= {*IMPORT_STATEMENTS} and module.text[start : following.start_byte] == b"\n\n":
            # A definition stood between them.
            gap = b"" if _is_standard(last) == _is_standard(following) else b"\n"
            return splice(module.text, [(start, following.start_byte, gap)])
        if following.type not in IMPORT_STATEMENTS and last.type in IMPORT_STATEMENTS:
            blank = re.match(rb"\n+", module.text[start:])
            if blank and not module.text.startswith(b"#", start + blank.end()):
                return splice(module.text, [(start, start + blank.end(), gap_before(following))])
            break
    return module.text


def _is_standard(statement: Node) -> bool:
    return text_of(statement).split()[1].partition(".")[0] in sys.stdlib_module_names


def is_alone(statement: Node) -> bool:
    """Whether its block would be empty without it."""
    return statement.parent is not None and statement.parent.type == "block" and len(parts(statement.parent)) == 1
