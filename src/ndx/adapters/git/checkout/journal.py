"""What is about to be done to the working tree, recorded first, so that a later run can undo it."""

import contextlib
import os
import shutil
import time
from pathlib import Path

import msgspec

from ndx.adapters.git.checkout.repository import Head
from ndx.adapters.git.checkout.tree import copy_file, link_or_copy
from ndx.model.errors import NdxError

_ASIDE_SECONDS = 14 * 24 * 3600


class Entry(msgspec.Struct, frozen=True):
    """A file that ndx writes, or that it lends to an outside program although git could not bring it back."""

    path: bytes  # a file's name need not be UTF-8
    existed: bool
    body: bytes | None  # what ndx leaves there


class Record(msgspec.Struct, frozen=True):
    head: Head
    entries: tuple[Entry, ...]
    unclean: dict[bytes, str]  # the status of each file that was untracked or changed before, and is not ours to undo
    folders: tuple[bytes, ...]  # untracked before, and to stay even if empty
    litter: frozenset[bytes]  # what the checks were seen to write earlier in the run
    lent: bool = False  # to a program that may move HEAD
    commit: Head | None = None  # once its branch points there, the change is finished instead of undone


class Journal:
    """Kept in the git folder. The times of its files come from the same clock as those of the working tree."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._record = folder / "journal"
        self._last_commit = folder / "last-commit"
        self._originals = folder / "originals"
        self._started = self._originals / "started"
        self._pulse = self._originals / "pulse"

    def prepare(self) -> None:
        shutil.rmtree(self._originals, ignore_errors=True)
        self._originals.mkdir()
        self._started.touch()
        self._pulse.touch()

    def keep_original(self, number: int, file: Path, edited_in_place: bool) -> None:
        (copy_file if edited_in_place else link_or_copy)(file, self.original(number))

    def original(self, number: int) -> Path:
        """The file of that entry as it was. Gone once it has been put back."""
        return self._originals / str(number)

    def write(self, record: Record) -> None:
        unfinished = self._originals / "record"
        with unfinished.open("wb") as file:
            file.write(msgspec.msgpack.encode(record))
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(self._record)

    def read(self) -> Record | None:
        try:
            return msgspec.msgpack.decode(self._record.read_bytes(), type=Record)
        except FileNotFoundError:
            return None
        except msgspec.DecodeError:
            remedy = f"Look at `git status`, undo the changes that are not yours, and delete {self._record}."
            raise NdxError("An earlier run was killed, and the record of its changes is damaged.", remedy) from None

    def close(self) -> None:
        self._record.unlink(missing_ok=True)
        shutil.rmtree(self._originals, ignore_errors=True)

    @property
    def last_commit(self) -> str:
        """Of a run that has not ended: this one, or one that was interrupted and that this one carries on."""
        return self._last_commit.read_text() if self._last_commit.exists() else ""

    def note_last_commit(self, commit: str) -> None:
        self._last_commit.write_text(commit)

    def pulse(self) -> None:
        """Say that the run is still alive. What changes after the last pulse is a person's work, not a check's."""
        with contextlib.suppress(OSError):
            os.utime(self._pulse)

    @property
    def started_at(self) -> int:
        return self._started.stat().st_mtime_ns

    @property
    def last_alive_at(self) -> int:
        return self._pulse.stat().st_mtime_ns

    def new_place_aside(self) -> Path:
        """Where files go that would otherwise be lost. They stay for two weeks."""
        places = self.folder / "set-aside"
        for old in places.glob("*"):
            if old.stat().st_mtime < time.time() - _ASIDE_SECONDS:
                shutil.rmtree(old, ignore_errors=True)
        return places / f"{time.strftime('%Y%m%d-%H%M%S')}-{time.time_ns() % 10**9:09}"
