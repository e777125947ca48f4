"""`.rex/acknowledged-findings.json`, which the TypeScript tool n-dx reads and writes too."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ndx.adapters.state.saved.json_values import key_for, parse_json
from ndx.adapters.state.saved.text import SavedText
from ndx.adapters.state.saved.versions import refuse_newer

VERSION = 1


@dataclass(frozen=True)
class AcknowledgmentsDocument:
    entries: tuple[object, ...] = ()
    top: Mapping[str, object] = field(default_factory=dict)  # the whole object, for its other keys and their order
    indent: str = "  "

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
        indent = re.search(r'^[ \t]{1,8}(?=["{])', saved.text, re.MULTILINE)
        listed = entries if isinstance(entries, list) else [entries] if entries else []
        return cls(tuple(listed), top, indent[0] if indent else cls.indent)

    def render(self, entries: Sequence[object]) -> str:
        others = {key: value for key, value in self.top.items() if key != key_for(self.top, "version")}
        findings = key_for(others, "findings")
        top = {"version": VERSION, **{"findings" if key == findings else key: value for key, value in others.items()}}
        return json.dumps({**top, "findings": entries}, indent=self.indent, ensure_ascii=False) + "\n"
