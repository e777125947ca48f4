"""Entries by content, kept between runs in the user's cache folder. Plain data: nothing in it is ever executed."""

import hashlib
import os
import zlib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from types import GenericAlias
from typing import Generic, TypeVar

import msgspec

MOST_PROJECTS = 64

Entry = TypeVar("Entry")


@dataclass(frozen=True)
class Cache(Generic[Entry]):
    """One project's entries of one kind, in one file. Whatever goes wrong with it is a miss."""

    file: Path
    stamp: bytes  # of the code that makes the entries
    kind: type[Entry]

    @classmethod
    def of(cls, directory: Path, stamp: bytes, name: str, kind: type[Entry]) -> "Cache[Entry] | None":
        """None if the cache would lie inside the project, where a scan writes nothing."""
        home = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))
        directory = directory.resolve()
        if not home.is_absolute() or home.resolve().is_relative_to(directory):
            return None
        return cls(home / "ndx" / name / hashlib.sha256(os.fsencode(directory)).hexdigest()[:24], stamp, kind)

    def load(self) -> dict[bytes, Entry]:
        with suppress(OSError, ValueError, msgspec.MsgspecError):
            content = memoryview(self.file.read_bytes())
            body = content[len(self._header(b"")) :]
            if content[: len(content) - len(body)] == self._header(body):
                entries: dict[bytes, Entry] = msgspec.msgpack.decode(body, type=GenericAlias(dict, (bytes, self.kind)))
                return entries
        return {}

    def save(self, entries: Mapping[bytes, Entry]) -> None:
        draft = self.file.with_suffix(f".{os.getpid()}")
        with suppress(OSError, ValueError, OverflowError):
            body = msgspec.msgpack.encode(entries)
            self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            try:
                draft.write_bytes(self._header(body) + body)
                draft.replace(self.file)
            finally:
                draft.unlink(missing_ok=True)
            self._forget_oldest()

    def _header(self, body: bytes | memoryview) -> bytes:
        return self.stamp + zlib.crc32(body).to_bytes(4)

    def _forget_oldest(self) -> None:
        for file in sorted(self.file.parent.iterdir(), key=os.path.getmtime)[:-MOST_PROJECTS]:
            file.unlink()
