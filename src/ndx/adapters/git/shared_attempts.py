"""The agent's record of failed tasks, on the origin, where it outlasts the runner."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from ndx.adapters.git.mirror import Mirror
from ndx.adapters.state.failed_attempts import FILE, MOST_KEPT, REF
from ndx.model.agents import FailedAttempt
from ndx.model.hosting import BranchMovedError, FileChange

_ATTEMPTS = 4


def fetch_failed_attempts(mirror: Mirror, checkout: Path) -> None:
    if mirror.tips(REF):
        mirror.origin.call(checkout, ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"], f"+{REF}:{REF}")


def push_failed_attempts(mirror: Mirror, folder: str, failed_attempts: Mapping[str, FailedAttempt]) -> None:
    """The jobs of a matrix share the record, so each replaces its own folder's part of the latest one."""
    own = {"." if folder == "." else f"{folder}/": dict(list(failed_attempts.items())[-MOST_KEPT:])}
    for attempts_left in reversed(range(_ATTEMPTS)):
        tip = mirror.fetch_ref(REF)
        body = msgspec.json.format(msgspec.json.encode(_projects(mirror, tip) | own)) + b"\n"
        tree = mirror.write_tree(tip, [FileChange(FILE, "100644", body)])
        try:
            mirror.push(REF, mirror.write_commit(tree, tip, "Record the tasks that the agent failed\n"), tip)
            break
        except BranchMovedError:
            if not attempts_left:
                raise


def _projects(mirror: Mirror, tip: str) -> dict[str, dict[str, FailedAttempt]]:
    try:
        return msgspec.json.decode(mirror.file(tip, FILE), type=dict[str, dict[str, FailedAttempt]]) if tip else {}
    except (msgspec.DecodeError, UnicodeError):
        return {}
