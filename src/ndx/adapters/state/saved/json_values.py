"""JSON text to values. Comments and trailing commas are allowed."""

import json
import re
from collections.abc import Mapping

from ndx.adapters.state.saved.text import SavedText, plain_spelling, quoted

MAX_DEPTH = 100


def parse_json(saved: SavedText) -> object:
    """None for a file with nothing in it."""

    def distinct(pairs: list[tuple[str, object]]) -> dict[str, object]:
        value = dict(pairs)
        if len(value) < len(pairs) and (lost := [key for key, item in pairs if value[key] != item]):
            raise saved.error(0, f"an object has two values for {quoted(lost[0])}", "Keep one.")
        return value

    saved.refuse_conflict()
    try:
        return json.loads(saved.text, object_pairs_hook=distinct) if saved.text.strip() else None
    except json.JSONDecodeError as error:
        # JSON5 would drop the backslash of "src\api".
        if "escape" in error.msg:
            raise saved.error(error.lineno, "a backslash escapes nothing", "Write it twice, or as `/`.") from None
        return _parse_json5(saved)
    except RecursionError:
        raise saved.error(0, f"it is nested more than {MAX_DEPTH} deep", "Flatten it.") from None
    except ValueError:
        raise saved.error(0, "it has a number of thousands of digits", "Put that number in quotes.") from None


def _parse_json5(saved: SavedText) -> object:
    import pyjson5

    try:
        return pyjson5.decode(saved.text, maxdepth=MAX_DEPTH)
    except (pyjson5.Json5Exception, ValueError) as error:
        place = re.search(r"near (\d+)", str(error))
        line = saved.line_at(int(place[1]) - 1) if place else 0
        if isinstance(error, pyjson5.Json5EOF):
            raise saved.error(line, "the file is cut short", "Restore it from git, or make it again.") from None
        raise saved.error(line, "this is not valid JSON", "Mend that line, or restore the file.") from None


def key_for(document: Mapping[str, object], name: str) -> str:
    """How this object spells the key; `name` itself if it has none."""
    return name if name in document else next((key for key in document if plain_spelling(key) == name), name)
