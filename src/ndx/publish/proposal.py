"""What a run proposes, as plain data. It comes from a process that ran the project's code, so it is not trusted."""

from collections.abc import Iterator
from dataclasses import replace
from posixpath import join, normpath

import msgspec
from msgspec import Struct

from ndx.model.agents import FailedAttempt
from ndx.model.errors import NdxError
from ndx.model.hosting import FileChange
from ndx.model.patch import Patch
from ndx.model.records import GITATTRIBUTES, GITATTRIBUTES_PATH, STATE_PATHS
from ndx.model.results import HealResult
from ndx.publish.wire import pack, unpack

VERSION = 1
LARGEST = 100 * 1024 * 1024
_OFF_LIMITS = frozenset({".git", ".github", ".gitmodules", ".rex", "..", ".", ""})
_PREPARE_AGAIN = "Nothing was published. Run `prepare` again, with the same version and inputs as `publish`."


class Proposal(Struct, frozen=True):
    base_sha: str
    folder: str
    result: HealResult
    commits: tuple[tuple[FileChange, ...], ...]  # one for each cycle
    unresolved: frozenset[str] = frozenset()  # hashes of the unacknowledged findings that are left
    failed_attempts: dict[str, FailedAttempt] | None = None  # the tasks that an agent failed, if the run added to them
    followed: tuple[str, ...] = ()  # the keys of the instructions that the run was given
    version: int = VERSION


class _Versioned(Struct):
    version: int


def encode_proposal(proposal: Proposal) -> bytes:
    """The contents of the files are in the commits, so the patches keep only what a report tells."""
    cycles = tuple(replace(cycle, patch=_summary(cycle.patch)) for cycle in proposal.result.cycles)
    return pack(msgspec.structs.replace(proposal, result=replace(proposal.result, cycles=cycles)))


def decode_proposal(data: bytes) -> Proposal:
    if len(data) > LARGEST:
        raise NdxError(f"The prepared fixes are larger than {LARGEST // 2**20} MB.", "Lower the `cycles` input.")
    try:
        version = unpack(data, _Versioned).version
        if version != VERSION:
            raise NdxError(f"The prepared fixes have version {version}, not {VERSION}.", _PREPARE_AGAIN)
        return unpack(data, Proposal)
    except ValueError as error:
        raise NdxError(f"The prepared fixes cannot be read: {error}.", _PREPARE_AGAIN) from error


def require_in_bounds(proposal: Proposal, folder: str, most_cycles: int) -> None:
    for fault in _faults(proposal, folder, most_cycles):
        raise NdxError(f"The prepared fixes are out of bounds: {fault}.", _PREPARE_AGAIN)


def _faults(proposal: Proposal, folder: str, most_cycles: int) -> Iterator[str]:
    cycles = proposal.result.cycles
    if proposal.folder != folder:
        yield f"they are for `{proposal.folder}`, not `{folder}`"
    if len(cycles) != len(proposal.commits) or len(cycles) > most_cycles:
        yield f"{len(proposal.commits)} commits for {len(cycles)} cycles, where {most_cycles} were asked for"
    state = {normpath(join(folder, name)) for name in STATE_PATHS if name != GITATTRIBUTES_PATH}
    for cycle, changes in zip(cycles, proposal.commits, strict=True):
        declared = state | {normpath(join(folder, path)) for path in cycle.patch.files}
        for change in changes:
            if change == FileChange(normpath(join(folder, GITATTRIBUTES_PATH)), "100644", GITATTRIBUTES):
                continue
            if change.mode not in ("100644", "100755"):
                yield f"`{change.path}` is not a plain file"
            if change.path not in state and not _is_within(change.path, folder):
                yield f"ndx may not change `{change.path}`"
            if change.path not in declared:
                yield f"cycle {cycle.number} changes `{change.path}` without saying so"


def _is_within(path: str, folder: str) -> bool:
    inside = folder == "." or path.startswith(f"{folder}/")
    return inside and "\0" not in path and _OFF_LIMITS.isdisjoint(path.lower().replace("\\", "/").split("/"))


def _summary(patch: Patch) -> Patch:
    files = {path: None if body is None else b"" for path, body in patch.files.items()}
    return Patch(files, patch.title, patch.steps, patch.technique, patch.moved_files, gain=patch.gain)
