"""How a new file starts: with the licence and the future imports of the file that its code comes from."""

import re
from collections.abc import Sequence

from ndx.languages.python.edits import spans
from ndx.languages.python.edits.file import File
from ndx.languages.python.module import PythonModule
from ndx.languages.python.syntax import is_docstring, text_of


def future_imports(module: PythonModule) -> list[str]:
    statements = (node for node in module.statements if node.type == "future_import_statement")
    return [text_of(name) for node in statements for name in node.children_by_field_name("name")]


def header_for(source: File, path: str, summary: str) -> bytes:
    """`summary` becomes the docstring, where the source has one."""
    module = source.module
    first = module.statements[0]
    comments = source.text[
        : first.start_byte if is_docstring(first) else spans.comments_above(source.text, first.start_byte)
    ]
    comments = re.sub(rb"\A#!.*\n", b"", comments)
    blocks = []
    if spans.NOTICE.search(comments):
        old, new = (each.rpartition("/")[2].encode() for each in (source.path, path))
        blocks.append(comments.replace(old, new).strip(b"\n") + b"\n")
    if is_docstring(first):
        notices = re.findall(
            r"(?im)^\s*(:(?:copyright|license):.*|copyright\b.*|spdx-.*)$", text_of(first).strip("\"'")
        )
        blocks.append(_docstring(summary, notices).encode())
    if futures := future_imports(module):
        blocks.append(f"from __future__ import {', '.join(futures)}\n".encode())
    return b"\n".join(blocks)


def _docstring(summary: str, notices: Sequence[str]) -> str:
    return '"""' + summary + ("\n\n" + "\n".join(notices) + "\n" if notices else "") + '"""\n'
