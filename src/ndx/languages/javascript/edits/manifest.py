"""Taking packages out of a `package.json`."""

from collections.abc import Collection

from tree_sitter import Node

from ndx.languages.editor import CannotEditError
from ndx.languages.javascript.edits import spans
from ndx.languages.javascript.parsing import parse
from ndx.languages.javascript.syntax import descendants, field, key_name, parts
from ndx.languages.splicing import splice


def without_packages(source: bytes, names: Collection[str]) -> bytes:
    """A list that is left empty goes too, as it does with npm."""
    head, brace, body = source.partition(b"{")
    source = b"x=" + brace + body
    while entry := _first_entry(source, names):
        source = splice(source, spans.without_item(source, entry))
    return head + source.removeprefix(b"x=")


def _first_entry(source: bytes, names: Collection[str]) -> Node | None:
    root = parse("package.js", source)
    if root.has_error:
        raise CannotEditError("the manifest is not plain JSON")
    for section in parts(next(node for node in descendants(root) if node.type == "object")):
        if key_name(field(section, "key")) in ("dependencies", "devDependencies"):
            entries = parts(field(section, "value"))
            if going := [each for each in entries if key_name(field(each, "key")) in names]:
                return section if going == entries else going[0]
    return None
