"""Bytes to text, and the errors that name a place in it."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from ndx.model.errors import NdxError

_CONFLICT = re.compile(r"^(?:<{7}|>{7})(?: |$)", re.MULTILINE)


@dataclass(frozen=True)
class SavedText:
    name: str  # as messages give it
    text: str  # with "\n" line ends and no byte order mark
    conflict_remedy: str = "Keep one side and delete the markers."

    @classmethod
    def decode(cls, name: str, data: bytes) -> "SavedText":
        encoding = json.detect_encoding(data)  # YAML has the same rule
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError as error:
            line = data[: error.start].decode(encoding, errors="replace").count("\n") + 1
            raise cls(name, "").error(line, f"this is not {encoding.upper()} text", "Save it as UTF-8.") from None
        return cls(name, re.sub(r"\r\r?\n|\r", "\n", text.lstrip("\ufeff")))

    def error(self, line: int, cause: str, remedy: str) -> NdxError:
        """Line 0 stands for the whole file."""
        return NdxError(f"{self.name}, line {line}: {cause}." if line else f"{self.name}: {cause}.", remedy)

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    @property
    def conflict_line(self) -> int:
        """Of the first merge conflict marker; 0 if there is none."""
        marker = _CONFLICT.search(self.text)
        return self.line_at(marker.start()) if marker else 0

    def refuse_conflict(self) -> None:
        if line := self.conflict_line:
            raise self.error(line, "it has merge conflict markers", self.conflict_remedy)


def read_limited(path: Path | int, name: str, megabytes: int) -> bytes:
    try:
        with open(path, "rb") as file:
            data = file.read(megabytes * 2**20 + 1)
    except OSError as error:
        raise NdxError(f"Cannot read {name}: {error.strerror}.", "Check its path and its permissions.") from None
    if len(data) > megabytes * 2**20:
        raise NdxError(f"{name} is larger than the limit of {megabytes} MB.", "Make it smaller.")
    return data


def plain_spelling(word: str) -> str:
    """Equal for `entry-points`, `entry_points`, `entryPoints` and `Entry Points`."""
    return re.sub(r"[\s_-]", "", word).lower()


def quoted(value: object) -> str:
    """For a message: short, on one line, and free of control characters."""
    text = str(value)
    return "`" + repr(text if len(text) <= 60 else text[:57] + "...")[1:-1] + "`"


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    from rapidfuzz import fuzz, process

    known = list(choices)
    near = process.extractOne(word[:100], known, scorer=fuzz.ratio, processor=plain_spelling, score_cutoff=60)
    return f"Did you mean `{near[0]}`?" if near else f"Use one of: {', '.join(known)}."
