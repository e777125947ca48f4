"""What stands at the top of a file, and holds for all of it."""

import re

from ndx.languages.javascript.comments import start_with_comments
from ndx.languages.javascript.edits import spans
from ndx.languages.javascript.module import JavaScriptModule
from ndx.languages.javascript.syntax import is_directive, text
from ndx.model.paths import name_of

_FILE_SWITCH = re.compile(rb"(?i)copyright|licen[sc]e|spdx-|@flow|@ts-(no)?check|@jsx")


def header_of(module: JavaScriptModule, path: str) -> bytes:
    """How a new file starts: with the licence, the switches and the directives of the file that its code comes from."""
    first = next((node for node in module.statements if not is_directive(node)), module.root)
    end = start_with_comments(module.source, first)
    top = [node for node in module.root.named_children if node.end_byte <= end and node.type != "hash_bang_line"]
    paragraphs: list[bytes] = []
    for before, node in zip([None, *top], top, strict=False):
        if before and node.type == before.type and node.start_point[0] <= before.end_point[0] + 1:
            paragraphs[-1] += module.source[before.end_byte : node.end_byte]
        else:
            paragraphs.append(node.text or b"")
    kept = (each for each in paragraphs if not each.startswith(b"/") or _FILE_SWITCH.search(each))
    names = (spans.encoded(name_of(each)) for each in (module.path, path))
    return b"".join(each + b"\n\n" for each in kept).replace(next(names), next(names))


def directives(module: JavaScriptModule) -> set[str]:
    found = {
        text(node).strip("\"';") for node in module.statements if is_directive(node) and node.type != "hash_bang_line"
    }
    return found - {"use strict"} if module.is_es_module else found
