"""The valid JavaScript and TypeScript that the grammars reject, each with what the parser is shown instead."""

import re
from collections.abc import Iterator

from tree_sitter import Node, Parser

from ndx.languages.grammar_gaps import blank, filled, gap

_COMMENTS = rb"(?>\s*+(?:/\*(?:[^*]|\*(?!/))*+\*/|//[^\n]*+))*+"
_IMPORT_TYPE = rb"""import\(\s*["'][^"'\n]*["']\s*,?\s*\)"""
_SOFT_KEYWORDS = (
    rb"abstract|accessor|satisfies|asserts|infer|keyof|unique|any|unknown|never|object|symbol|string|number"
    rb"|boolean|bigint"
)
_NO_NAMES = re.compile(
    rb"""(?s)"[^"\n]*"|'[^'\n]*'|//[^\n]*|/\*.*?\*/|[\w$]+(?=\??:\s)|\b\d\w*"""
    rb"|\b(?:typeof|keyof|readonly|infer|extends|new|in|is|as|asserts|abstract|unique|const|void|string|number|boolean|any)\b"
)
_NAME = re.compile(rb"[\w$\x80-\xff]+(?:\.[\w$\x80-\xff]+)*")
_TYPE_GROUPS = ("type_arguments", "parenthesized_type", "tuple_type")
_CLOSERS = dict(zip(b"<([{", b">)]}", strict=True))
_REACH = 2000  # bytes on each side of an error
_MOST_TRIES = 40


def _names_only(group: bytes, brackets: bytes, joint: bytes) -> bytes:
    """The names in a bracketed type, each in its place, so that they still count as used."""
    inside = re.sub(_IMPORT_TYPE, lambda match: filled(b"_")(match[0]), group[1:-1])
    inside = _NO_NAMES.sub(lambda match: blank(match[0]), inside)
    shown = bytearray(blank(inside))
    for number, name in enumerate(_NAME.finditer(inside)):
        shown[name.start() : name.end()] = name[0]
        if number:
            before = len(shown[: name.start()].rstrip(b"\r\n")) - 1
            shown[before : before + 1] = joint
    return brackets[:1] + bytes(shown if shown.strip() else shown.replace(b" ", b"_", 1)) + brackets[1:]


def _typed_tags(source: bytes) -> bytes:
    """sql<Row[]>`...` is shown as sql(Row)`...`."""
    shown = bytearray(source)
    for match in re.finditer(rb">`", source):
        start = _opening(source, match.start())
        group = source[start : match.start() + 1]
        if start > 0 and re.match(rb"[\w$)\]]<[^/]", source[start - 1 : start + 2]) and b"${" not in group:
            shown[start : match.start() + 1] = _names_only(group, b"()", b",")
    return bytes(shown)


def _opening(source: bytes, closing: int) -> int:
    depth = 0
    for at in range(closing, max(closing - _REACH, 0), -1):
        depth += (source[at] == ord(">") and source[at - 1] != ord("=")) - (source[at] == ord("<"))
        if not depth or source[at] == ord("`"):
            return 0 if depth else at
    return 0


BRIDGES = (
    gap(rb"\bexport\s+(type)\s*\*"),
    gap(rb"\b(%b)(?=(?:\.[\w$]+)+\s*[<\[])" % _IMPORT_TYPE, filled(b"_")),
    gap(rb"(?:\btypeof\s+|[\w$]<\s*)(%b)" % _IMPORT_TYPE, filled(b"_")),
    gap(rb"[<,]%b\s*(in\s+out|in|out)(?=\s+[A-Z_])" % _COMMENTS),
    gap(rb"""\bfrom\s*["'][^"'\n]*["'][ \t]*((?:assert|with)\s*\{[^{}]*\})"""),
    gap(rb"\bimport\s+(defer|source)\s+(?!from\b)[*\w]"),
    gap(rb"(?<=[ \t]{2})(global) \{", lambda _: b"if (0)"),
    # A generic call signature after a member that has no semicolon.
    gap(rb"""(?m)^[ \t]*+[^\s/*][^\n/]*(?<=[\w>\])}"'])%b\s*\n[ \t]*([ \t])<\s*\w""" % _COMMENTS, filled(b";")),
    # A signature with no name.
    gap(rb"\b(export default function )[(<][^{};]*;", lambda _: b"declare function _".rjust(24)),
    _typed_tags,
    # JSX text may have a bare `&`. Anywhere else, `|` fits where `&` does.
    lambda source: source.replace(b"&", b"|"),
    gap(rb"\b(accessor|override)[ \t]+(?!(?:in|of|as|instanceof|from|extends|satisfies)\b)[\w#$]"),
    gap(rb"\bfor\s*(?:await\s*)?\(\s*((?:await\s+)?using)\s+(?!of\b)\w", lambda found: b"const".ljust(len(found))),
    # A word that is a keyword only in some places, used as a name.
    gap(rb"(?<![\w$])(?<!unique )(?=(?:%b)(?:\s*\??:|\s*=(?!>)|[.(,;)]))(\w)" % _SOFT_KEYWORDS, filled(b"_")),
    gap(rb"(?<![\w$])(u)sing\b(?![ \t]+[\w$])", filled(b"_")),
    # An escape in a template type.
    gap(rb"(?<!\\)(?:\\\\)*(\\[`$])", filled(b"_")),
    gap(rb"(\\u[0-9a-fA-F]{4}|\\(?=[ux89]))", filled(b"_")),
)


def simplify_types(parser: Parser, source: bytes) -> bytes:
    """Any other gap inside a type. Types are erased, so the names in one are all that matters of it."""
    error = first_error(parser.parse(source).root_node)
    groups = _groups_around(source, error) if error else iter(())
    for _ in range(_MOST_TRIES):
        if error is None or (span := next(groups, None)) is None:
            break
        start, end = span
        brackets = b"()" if source[start] == ord("{") else source[start : start + 1] + source[end - 1 : end]
        shown = source[:start] + _names_only(source[start:end], brackets, b"|") + source[end:]
        root = parser.parse(shown).root_node
        group, later = root.descendant_for_byte_range(start, end), first_error(root)
        if group and group.type in _TYPE_GROUPS and (later is None or later.start_byte > max(end, error.start_byte)):
            source, error = shown, later
            groups = _groups_around(source, later) if later else iter(())
    return source


def first_error(root: Node) -> Node | None:
    node = root
    while child := next((each for each in node.children if each.has_error), None):
        node = child
    return node if node.has_error else None


def _groups_around(source: bytes, error: Node) -> Iterator[tuple[int, int]]:
    """Pairs of brackets that touch the error, the smallest first. A guess, which the parser then has to confirm."""
    opened: list[int] = []
    groups = []
    for match in re.compile(rb"[<(\[{)\]}]|(?<!=)>").finditer(
        source, max(error.start_byte - _REACH, 0), error.start_byte + _REACH
    ):
        if match[0][0] in _CLOSERS:
            opened.append(match.start())
            continue
        while match[0] != b">" and opened and source[opened[-1]] == ord("<"):
            opened.pop()  # a comparison
        if opened and _CLOSERS[source[opened[-1]]] == match[0][0]:
            groups.append((opened.pop(), match.end()))
    touching = (each for each in groups if each[0] <= error.end_byte + 1 and error.start_byte <= each[1])
    return iter(sorted(touching, key=lambda each: each[1] - each[0]))
