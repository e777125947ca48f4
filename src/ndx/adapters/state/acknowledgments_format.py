"""`.rex/acknowledged-findings.json`, which the TypeScript tool n-dx reads and writes too."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ndx.adapters.state.saved.json_layout import FindingsLayout, WrittenItem
from ndx.adapters.state.saved.json_values import key_for, parse_json
from ndx.adapters.state.saved.text import SavedText
from ndx.adapters.state.saved.versions import refuse_newer

VERSION = 1


@dataclass(frozen=True)
class AcknowledgmentsDocument:
    entries: tuple[object, ...] = ()
    top: Mapping[str, object] = field(default_factory=dict)  # the whole object, for its other keys and their order
    text: str = ""

    @classmethod
    def parse(cls, saved: SavedText) -> "AcknowledgmentsDocument":
        value = parse_json(saved)
        top = {"findings": value} if value is None or isinstance(value, list) else value
        remedy = f'Write it as {{"version": {VERSION}, "findings": [...]}}, or restore it from git.'
        if not isinstance(top, dict):
            raise saved.error(1, "this is not a JSON object", remedy)
        refuse_newer(saved, top.get(key_for(top, "version")), VERSION)
        key = key_for(top, "findings")
        if key not in top and any(isinstance(other, list) and other for other in top.values()):
            raise saved.error(1, "it has no `findings` key", remedy)
        entries = top.get(key)
        if not isinstance(entries, list | dict | None):
            raise saved.error(saved.line_at(saved.text.find(f'"{key}"')), "`findings` is not a list", remedy)
        return cls(tuple(entries if isinstance(entries, list) else [entries] if entries else []), top, saved.text)

    def render(self, entries: Sequence[object]) -> str:
        """All that has not changed stays as it is written, and no comment is lost. A new entry takes one line."""
        layout = FindingsLayout(self.text)
        if not layout.head or len(layout.items) != len(self.entries) or {"version", "findings"} - self.top.keys():
            return self.standard().render(entries)
        key_line = layout.head.rpartition("\n")[2]
        margin = key_line.removesuffix(key_line.lstrip())
        first = re.match(r"[ \t]+", self.text.split("\n")[layout.items[0].line - 1]) if layout.items else None
        indent = first[0] if first else margin + (margin or "  ")
        lines = "".join(f"\n{indent}{line}" for line in self._lines(entries, layout))
        return f"{layout.head}{lines}{lines and chr(10) + margin}]{layout.tail}"

    def standard(self) -> "AcknowledgmentsDocument":
        """In the form that n-dx expects, with no entries and all the comments on top."""
        own = (key_for(self.top, "version"), key_for(self.top, "findings"))
        top = {"version": VERSION, **{key: value for key, value in self.top.items() if key not in own}, "findings": []}
        lines = (*FindingsLayout(self.text).comments, _dump(top))
        return AcknowledgmentsDocument((), top, "".join(f"{line}\n" for line in lines))

    def _lines(self, entries: Sequence[object], layout: FindingsLayout) -> Iterator[str]:
        unused = dict(enumerate(zip(self.entries, layout.items, strict=True)))
        places: dict[str, list[int]] = {}
        for position, entry in enumerate(self.entries):
            places.setdefault(identity(entry), []).append(position)
        for number, entry in enumerate(entries, 1):
            comma = "," * (number < len(entries))
            if not (positions := places.get(identity(entry))):
                yield _dump(entry) + comma
                continue
            old, item = unused.pop(positions.pop(0))
            item = item if old == entry else _rewritten(item, entry)
            yield from (*item.above, " ".join([item.text + comma, *item.behind]))
        for _, item in unused.values():
            yield from (*item.above, *item.inside, *item.behind)
        yield from layout.last_comments


def identity(entry: object) -> str:
    return json.dumps(entry.get("hash") or entry if isinstance(entry, dict) else entry, sort_keys=True)


def _rewritten(item: WrittenItem, entry: object) -> WrittenItem:
    return replace(item, text=_dump(entry), above=item.above + item.inside)


def _dump(value: object) -> str:
    # UTF-8 cannot hold a lone surrogate, and Python's escape for one is JSON's too.
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace").decode()
