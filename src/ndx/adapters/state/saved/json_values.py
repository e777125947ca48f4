"""JSON text to values, forgiving comments and trailing commas."""

import json
import re
from collections.abc import Iterator, Mapping

from ndx.adapters.state.saved.text import SavedText, plain_spelling, quoted

MAX_DEPTH = 100

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'
_COMMENTS = re.compile(rf"({_STRING})|//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)")
_TRAILING_COMMAS = re.compile(rf"({_STRING})|,(?=\s*+[\]}}])")


def parse_json(saved: SavedText) -> object:
    """None for a file with nothing in it."""
    saved.refuse_conflict()
    if not saved.text.strip():
        return None
    too_deep = saved.error(0, f"it is nested more than {MAX_DEPTH} deep", "Flatten it.")
    try:
        value = _loads(saved)
    except json.JSONDecodeError as error:
        if error.pos >= len(error.doc.rstrip()) or ("\n" not in error.doc[error.pos :] and "Unterminated" in error.msg):
            raise saved.error(error.lineno, "the file is cut short", "Restore it from git, or make it again.") from None
        cause = f"this is not valid JSON ({error.msg.removesuffix(' at').lower()} at column {error.colno})"
        raise saved.error(error.lineno, cause, "Mend that line, or restore the file.") from None
    except RecursionError:
        raise too_deep from None
    except ValueError:
        raise saved.error(0, "it has a number of thousands of digits", "Put that number in quotes.") from None
    if _is_too_deep(value):
        raise too_deep
    return value


def _loads(saved: SavedText) -> object:
    def distinct(pairs: list[tuple[str, object]]) -> dict[str, object]:
        value = dict(pairs)
        if len(value) < len(pairs) and (lost := [key for key, item in pairs if value[key] != item]):
            raise saved.error(0, f"an object has two values for {quoted(lost[0])}", "Keep one.")
        return value

    try:
        return json.loads(saved.text, object_pairs_hook=distinct)
    except json.JSONDecodeError:
        tidied = _TRAILING_COMMAS.sub(_blank, _COMMENTS.sub(_blank, saved.text))
        return json.loads(tidied, object_pairs_hook=distinct)


def _blank(match: re.Match[str]) -> str:
    """Strings stay; the rest turns into spaces, so that lines and columns hold."""
    return match[1] or re.sub(r"[^\n]", " ", match[0])


def _is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return False
        level = [inner for item in containers for inner in (item.values() if isinstance(item, dict) else item)]
    return True


def line_of_object(saved: SavedText, document: object, wanted: object) -> int:
    """Where an object of the parsed document opens; 0 for any other value."""
    text = _COMMENTS.sub(_blank, saved.text)
    braces = (match.start() for match in re.finditer(rf"{_STRING}|\{{", text) if match[0] == "{")
    places = zip(_objects(document), braces, strict=False)
    return next((saved.line_at(offset) for value, offset in places if value is wanted), 0)


def _objects(value: object) -> Iterator[object]:
    if isinstance(value, dict):
        yield value
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _objects(inner)


def key_for(document: Mapping[str, object], name: str) -> str:
    """How this object spells the key; `name` itself if it has none."""
    return name if name in document else next((key for key in document if plain_spelling(key) == name), name)
