"""Taking a name out of an import statement, and putting one in."""

import re
from dataclasses import dataclass

from tree_sitter import Node

from ndx.languages.editor import CannotEditError
from ndx.languages.python.edits import spans
from ndx.languages.python.imports import PythonImportSite
from ndx.languages.python.module import PythonModule
from ndx.languages.python.syntax import field, line_of, text_of
from ndx.languages.splicing import line_end, line_start, splice

_NOQA = re.compile(rb"(?i)#\s*(?:noqa(?!\s*:)|noqa\s*:[^#\n]*F401|pylint:\s*disable=[^#\n]*(?:unused-import|W0611))")
_KEPT_ON_PURPOSE = re.compile(rb"(?i)#.*(?:side.effect|regist|re-?export|backwards? compat)")


@dataclass(frozen=True)
class WantedImport:
    """`import specifier as alias`, or with a name, `from specifier import name as alias`."""

    specifier: str
    name: str = ""
    alias: str = ""
    comment: str = ""

    @property
    def local(self) -> str:
        return self.alias or self.name or self.specifier

    @property
    def item(self) -> str:
        return (self.name or self.specifier) + (f" as {self.alias}" if self.alias else "")

    def line(self, width: int, indent: bytes = b"") -> bytes:
        statement = f"from {self.specifier} import {self.item}" if self.name else f"import {self.item}"
        if self.name not in ("", "*") and len(indent) + len(statement + self.comment) > width:
            outer = indent.decode()
            return f"{outer}from {self.specifier} import ({self.comment}\n{outer}    {self.item},\n{outer})\n".encode()
        return indent + f"{statement}{self.comment}\n".encode()


def as_written(site: PythonImportSite) -> WantedImport:
    binding = site.binding
    return WantedImport(binding.specifier, binding.name, binding.local if site.node.type == "aliased_import" else "")


def comment_on(module: PythonModule, site: PythonImportSite) -> str:
    """The comment at the end of the name's line, with the space before it."""
    rest = module.text[site.node.end_byte : line_end(module.text, site.node.end_byte)]
    found = re.search(rb"[ \t]*#[^\r\n]*", rest)
    return found[0].decode() if found else ""


def is_kept_on_purpose(module: PythonModule, site: PythonImportSite) -> bool:
    text = module.text
    first = line_start(text, site.statement.start_byte)
    lines = text[spans.comments_above(text, first) : line_end(text, first)] + comment_on(module, site).encode()
    return site.binding.reexported or bool(_NOQA.search(lines) or _KEPT_ON_PURPOSE.search(lines))


def without(module: PythonModule, site: PythonImportSite) -> bytes:
    """The module's text without one imported name."""
    text, names = module.text, site.statement.children_by_field_name("name")
    if len(names) <= 1:
        return _without_statement(module, site.statement)
    return without_item(text, names, site.node)


def without_item(text: bytes, items: list[Node], item: Node) -> bytes:
    """Of a list with commas and at least two items."""
    start, end = line_start(text, item.start_byte), line_end(text, item.end_byte)
    index = items.index(item)
    # `("a")` is no tuple.
    is_pair = len(items) == 2 and item.parent is not None and item.parent.type in ("tuple", "expression_list")
    if is_pair and not text[items[-1].end_byte :].lstrip().startswith(b","):
        span = (item.start_byte, items[1].start_byte) if index == 0 else (items[0].end_byte, item.end_byte)
        return splice(text, [(*span, b""), (items[1].end_byte, items[1].end_byte, b",")])
    if re.fullmatch(rb"\s*,?\s*(#.*\s*)?", text[start : item.start_byte] + text[item.end_byte : end]):
        heads_more = item.type == "string" and index + 1 < len(items) and line_of(items[index + 1]) == line_of(item) + 1
        return text[: start if heads_more else spans.comments_above(text, start)] + text[end:]
    last_on_line = index == len(items) - 1 or line_of(items[index + 1]) > line_of(item)
    if last_on_line and index:
        span = items[index - 1].end_byte, item.end_byte
    else:
        span = item.start_byte, items[index + 1].start_byte
    if b"#" in text[span[0] : span[1]]:
        raise CannotEditError(f"a comment stands in the list on line {line_of(item)}")
    return splice(text, [(*span, b"")])


def _without_statement(module: PythonModule, statement: Node) -> bytes:
    text = module.text
    if spans.is_alone(statement):
        guard = statement.parent.parent if statement.parent else None
        if (
            not guard
            or not module.imports.guards.is_type_guard(guard)
            or field(guard, "alternative")
            or spans.is_alone(guard)
        ):
            raise CannotEditError(f"the import on line {line_of(statement)} is all that its block holds")
        statement = guard
    start, end = spans.lines_of(text, statement)
    # A comment above goes too, unless it heads more imports, or the file.
    heads_more = bool(re.match(rb"[ \t]*(import|from)\b", text[end:]))
    top = spans.comments_above(text, start)
    return spans.remove(text, [(start if heads_more or not top else top, end)])


def name_order(name: str) -> tuple[int, str]:
    """isort's: a star, constants, then classes, then the rest."""
    name = name.partition(" ")[0]
    return 0 if name == "*" or (name.isupper() and len(name) > 1) else 1 if name[:1].isupper() else 2, name.lower()


def with_name(module: PythonModule, statement: Node, wanted: WantedImport, width: int) -> bytes:
    """The module's text with one more name in a `from` statement, in the list's order and layout."""
    text, names = module.text, statement.children_by_field_name("name")
    items = [text_of(name) for name in names]
    key = next((key for key in (name_order, str.lower, str) if items == sorted(items, key=key)), None)
    index = sum(key(item) < key(wanted.item) for item in items) if key else len(items)  # type: ignore[operator]
    neighbour = names[min(index, len(names) - 1)]
    indent = spans.indent_of(text, neighbour)
    if not indent.strip() and len({line_of(name) for name in names}) == len(names):
        if index < len(names):
            place = spans.comments_above(text, neighbour.start_byte - len(indent))
            return splice(text, [(place, place, indent + f"{wanted.item},\n".encode())])
        if text.startswith(b",", neighbour.end_byte):
            place = line_end(text, neighbour.end_byte)
            return splice(text, [(place, place, indent + f"{wanted.item},\n".encode())])
    items.insert(index, wanted.item)
    if b"#" in (statement.text or b""):
        place = names[-1].end_byte
        return splice(text, [(place, place, f", {wanted.item}".encode())])
    outer = spans.indent_of(text, statement).decode()
    joined = f"from {wanted.specifier} import {', '.join(items)}"
    if len(outer + joined) > width:
        joined = (
            f"from {wanted.specifier} import (\n" + "".join(f"{outer}    {item},\n" for item in items) + f"{outer})"
        )
    return splice(text, [(statement.start_byte, statement.end_byte, joined.encode())])
