"""Where a file imports: `import` and `export ... from` statements, and the imports in type comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tree_sitter import Node

from ndx.languages.javascript.syntax import field, key_name, line, literal, part, parts, text
from ndx.languages.searching import matches
from ndx.model.facts import EVERYTHING, Import, ImportKind

# import, export: a statement of an ES module. require: a declaration. assign: a CommonJS re-export.
# Anything else has no form of its own, so only its specifier can be edited.
Form = Literal["import", "export", "require", "assign", ""]

_IN_COMMENT = re.compile(
    rb"""(?:\bimport\(\s*|@import\b([^"'@]{0,2000}?)\bfrom\s*|<reference\s+path=)["']([^"'\n]+)["'](?:\s*\)\.([\w$]+))?"""
)


@dataclass(frozen=True)
class JavaScriptImportSite:
    binding: Import
    span: tuple[int, int]  # of the specifier, without its quotes
    statement: Node
    form: Form = ""
    item: Node | None = None  # the piece of a list that stands for this one name
    binder: Node | None = None  # the identifier that it declares


def inside_quotes(string: Node) -> tuple[int, int]:
    return string.start_byte + 1, string.end_byte - 1


def statement_sites(statement: Node, source: bytes) -> Iterator[JavaScriptImportSite]:
    clause = part(statement, "import_require_clause")
    string = field(clause or statement, "source")
    if string is None or (specifier := literal(string)) is None:
        return
    form: Form = "import" if statement.type == "import_statement" else "export"
    whole_type = is_type_statement(statement, source)
    for name, local, item in _names(statement, clause):
        marked = not whole_type and part(item, "type") is not None
        kind: ImportKind = "type" if whole_type or marked else "eager"
        binding = Import(
            specifier,
            name,
            key_name(local),
            kind,
            line(statement),
            form == "export",
            erasure="marked" if marked else "",
        )
        binder = local if form == "import" else None
        yield JavaScriptImportSite(binding, inside_quotes(string), statement, "" if clause else form, item, binder)


def is_type_statement(statement: Node, source: bytes) -> bool:
    # The grammar lacks `export type *`, so the tree has a blank where the source has the keyword.
    star = part(statement, "*") or part(statement, "namespace_export")
    hidden = star is not None and b"type" in source[statement.start_byte : star.start_byte]
    return hidden or part(statement, "type") is not None or part(statement, "typeof") is not None


def _names(statement: Node, require_clause: Node | None) -> list[tuple[str, Node | None, Node | None]]:
    """Each name asked for, with the node of its name here, and its item."""
    if require_clause:
        return [("", part(require_clause, "identifier"), require_clause)]
    if star := part(statement, "*"):
        return [(EVERYTHING, None, star)]
    found: list[tuple[str, Node | None, Node | None]] = []
    for node in parts(part(statement, "import_clause") or statement):
        if node.type == "identifier":
            found.append(("default", node, node))
        elif node.type in ("namespace_import", "namespace_export"):
            found.append(("", node.children[-1], node))
        elif node.type in ("named_imports", "export_clause"):
            items = [(item, field(item, "name")) for item in parts(node)]
            found += [(key_name(name), field(item, "alias") or name, item) for item, name in items if name]
    return found or [("", None, None)]


def comment_sites(root: Node, source: bytes) -> Iterator[JavaScriptImportSite]:
    """JSDoc's `import("./a").B` and `@import`, and `/// <reference path>`."""
    for match in matches(_IN_COMMENT, source, b"import(", b"@import", b"<reference"):
        comment = root.descendant_for_byte_range(*match.span(2))
        if comment is None or comment.type != "comment" or not _is_type_syntax(comment, match):
            continue
        specifier = match[2].decode(errors="replace")
        if match[0].startswith(b"<") and not specifier.startswith("."):
            specifier = f"./{specifier}"
        row = line(comment) + source.count(b"\n", comment.start_byte, match.start())
        name = (match[3] or b"").decode()
        yield JavaScriptImportSite(Import(specifier, name, "", "type", row, dynamic=not name), match.span(2), comment)


def _is_type_syntax(comment: Node, match: re.Match[bytes]) -> bool:
    """As opposed to an example in prose."""
    if match[0].startswith(b"<"):
        return text(comment).startswith("///")
    before = match.string[comment.start_byte : match.start()]
    tag = before[before.rfind(b"@") :]
    in_braces = tag.count(b"{") > tag.count(b"}") and not tag.startswith(b"@example")
    return before.startswith(b"/**") and (match[1] is not None or in_braces)
