"""Rex's steps for the commands that run them by hand, joined to the disk."""

import getpass
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ndx.acknowledge.entry import Signature
from ndx.adapters.git.listing import list_files
from ndx.adapters.git.past import GitPast
from ndx.adapters.git.queries import ask_git
from ndx.adapters.state.config_file import read_config
from ndx.adapters.state.conflicts import repair_conflicts
from ndx.adapters.state.findings_file import read_findings
from ndx.adapters.state.record_files import RecordFiles
from ndx.model.backlog import Source
from ndx.model.errors import NdxError
from ndx.model.findings import Finding
from ndx.recommend.edits import SavedEdits, reconciled
from ndx.recommend.state import State


@dataclass(frozen=True)
class Fresh:
    """What there is to find now, blind to the acknowledgments."""

    findings: tuple[Finding, ...]
    paths: tuple[str, ...]
    source: Source


def fresh_findings(directory: Path, file: Path | None) -> Fresh:
    if file:
        return Fresh(read_findings(file, directory), tuple(list_files(directory).paths), "file")
    from ndx.wiring.scanning import scan_directory  # slow to import

    scan = scan_directory(directory)
    return Fresh(scan.findings, scan.code.paths, "scan")


class Desk:
    """One folder's state, and the way to keep a new one without losing what people save meanwhile."""

    def __init__(self, directory: Path) -> None:
        self._store = RecordFiles(_folder(directory))
        self.past = GitPast(directory)
        self._branch = self.past.branch
        self.state = State.of(self._store.load(), read_config(directory), self.past)

    @property
    def seen(self) -> Mapping[str, bytes]:
        """The files as they were last read."""
        return self._store.originals

    def saved_edits(self) -> SavedEdits | None:
        """Since the last reading. A half-saved file waits for the next, and another branch's files are no edits."""
        store = RecordFiles(self._store.directory)
        with suppress(NdxError):
            if store.originals != self.seen and self.past.branch == self._branch:
                edits, self._store = SavedEdits(self._store.load(), store.load()), store
                return edits
        return None

    def caught_up(self, state: State) -> State:
        return edits.applied(state) if (edits := self.saved_edits()) else state

    def render(self, state: State) -> dict[str, bytes]:
        """For a commit."""
        return self._store.render(state.records, for_commit=True)

    def keep(self, state: State) -> None:
        state = self.caught_up(state)
        if RecordFiles(self._store.directory).originals != self.seen:
            raise NdxError("A file in .rex/ changed while ndx was running.", "Nothing was written. Run it again.")
        self._store.save(state.records)


def repair(directory: Path) -> list[str]:
    """The files whose merge conflicts were resolved."""
    return repair_conflicts(RecordFiles(_folder(directory)), reconciled)


def signed_by(name: str) -> Signature:
    return Signature(name, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"))


def user_name(directory: Path) -> str:
    if name := ask_git(directory, "config", "user.name").strip():
        return name.encode(errors="surrogateescape").decode(errors="replace")
    with suppress(KeyError, OSError):  # a container's user need not have a name
        return getpass.getuser()
    return "user"


def _folder(directory: Path) -> Path:
    if not directory.is_dir():
        raise NdxError(f"`{directory}` is not a folder.", "Name the folder that holds the project.")
    return directory
