"""Rex's steps for the commands that run them by hand, joined to the disk."""

import getpass
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from ndx.acknowledge.entry import Signature
from ndx.adapters.git.checkout.exclusion import only_run
from ndx.adapters.git.checkout.repository import Repository
from ndx.adapters.git.listing import list_files
from ndx.adapters.state.config_file import read_config
from ndx.adapters.state.conflicts import repair_conflicts
from ndx.adapters.state.findings_file import read_findings
from ndx.adapters.state.record_files import RecordFiles
from ndx.model.backlog import Source
from ndx.model.errors import NdxError
from ndx.model.findings import Finding
from ndx.recommend.accepting import reconciled
from ndx.recommend.state import State


@dataclass(frozen=True)
class Fresh:
    """What there is to find now, blind to the acknowledgments."""

    findings: tuple[Finding, ...]
    paths: tuple[str, ...]
    source: Source


def fresh_findings(directory: Path, file: Path | None) -> Fresh:
    if file:
        findings = read_findings(file, directory)
        has_files = any(finding.files for finding in findings)
        return Fresh(findings, tuple(list_files(directory).paths) if has_files else (), "file")
    from ndx.wiring.scanning import scan_directory  # slow to import

    scan = scan_directory(directory)
    return Fresh(scan.findings, scan.code.paths, "scan")


class Desk:
    """One folder's state, and the way to keep a new one."""

    def __init__(self, directory: Path) -> None:
        self._store = RecordFiles(_folder(directory))
        self.state = State.of(self._store.load(), read_config(directory))

    def keep(self, state: State) -> None:
        self._store.save(state.records)


@contextmanager
def editing(directory: Path, locked: bool = True) -> Iterator[Desk]:
    with _alone(directory) if locked else nullcontext():
        yield Desk(directory)


def repair(directory: Path) -> list[str]:
    """The files whose merge conflicts were resolved."""
    with _alone(directory):
        return repair_conflicts(RecordFiles(_folder(directory)), reconciled)


def signed_by(name: str) -> Signature:
    return Signature(name, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"))


def user_name(directory: Path) -> str:
    repository = _repository(directory)
    if repository and (name := repository.attempt("config", "user.name").stdout.strip()):
        return name.decode(errors="replace")
    with suppress(KeyError, OSError):  # a container's user need not have a name
        return getpass.getuser()
    return "user"


@contextmanager
def _alone(directory: Path) -> Iterator[None]:
    """A run of the loop would write its own copy of the state over ours, so take its lock."""
    repository = _repository(directory)
    if repository is None or os.name != "posix":
        yield
        return
    (repository.git_folder / "ndx").mkdir(exist_ok=True)
    with only_run(repository.git_folder / "ndx" / "lock"):
        yield


def _repository(directory: Path) -> Repository | None:
    try:
        return Repository.around(directory)
    except NdxError:
        return None


def _folder(directory: Path) -> Path:
    if not directory.is_dir():
        raise NdxError(f"`{directory}` is not a folder.", "Name the folder that holds the project.")
    return directory
