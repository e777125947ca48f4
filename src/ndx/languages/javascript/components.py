"""`.vue`, `.svelte` and `.astro` files: their scripts, and what their templates name."""

import re

from ndx.languages.grammar_gaps import blank

_SCRIPT = re.compile(rb"""<!--.*?-->|<script\b((?:"[^"]*"|'[^']*'|[^>"'])*)(?<!/)>(.*?)</script\s*>""", re.S)
_FRONT_MATTER = re.compile(rb"\A(?:\xef\xbb\xbf)?\s*---(.*?)^---", re.S | re.M)
_DATA_SCRIPT = re.compile(rb"""\btype=["']?(?!module|text/(java|type)script)\w""")
_TYPESCRIPT = re.compile(rb"""<script\b[^>]*\blang=["']?(?:ts|typescript)\b""")
_WORD = re.compile(r"[\w$]+")
_HYPHENATED = re.compile(r"\w+(?:-\w+)*")
_TAG = re.compile(r"""(?:<|\bis=["']+)([A-Za-z][\w-]*)""")
_PUG = re.compile(r"""<template\b[^>]*\blang=["']?(?!html)""")


def may_have_jsx(path: str, source: bytes) -> bool:
    return path.endswith(".vue") and not _TYPESCRIPT.search(source)


def scripts_only(path: str, source: bytes) -> bytes:
    """With the template and the styles blanked out."""
    kept = bytearray(blank(source))
    for start, end in _script_spans(path, source):
        kept[start:end] = source[start:end]
    return bytes(kept)


def template_names(path: str, source: bytes) -> frozenset[str]:
    """Every name of the script that the template or a style may mean.

    `<tide-chart>` may be `TideChart` or `tideChart`, `v-focus` is `vFocus`, and `$cart` reads the store `cart`.
    """
    template = _template(path, source)
    words = {name for word in set(_WORD.findall(template)) for name in (word, word.removeprefix("$"))}
    joined = {_pascal_case(word) for word in set(_HYPHENATED.findall(template)) if "-" in word}
    return frozenset(words | joined | {name[0].lower() + name[1:] for name in joined} | template_tags(path, source))


def template_tags(path: str, source: bytes) -> frozenset[str]:
    """The components that the template may render, as `TideChart`: those that are registered for it need no import."""
    template = _template(path, source)
    return frozenset(map(_pascal_case, set((_HYPHENATED if _PUG.search(template) else _TAG).findall(template))))


def _pascal_case(word: str) -> str:
    return "".join(piece[:1].upper() + piece[1:] for piece in word.split("-"))


def _template(path: str, source: bytes) -> str:
    rest = bytearray(source)
    for start, end in _script_spans(path, source):
        rest[start:end] = blank(source[start:end])
    return rest.decode(errors="replace")


def _script_spans(path: str, source: bytes) -> list[tuple[int, int]]:
    front = _FRONT_MATTER.match(source) if path.endswith(".astro") else None
    scripts = (match for match in _SCRIPT.finditer(source, front.end() if front else 0) if match[2] is not None)
    spans = [match.span(2) for match in scripts if not _DATA_SCRIPT.search(match[1])]
    return [front.span(1), *spans] if front else spans
