"""The agent's record of failed tasks, on the origin, where it outlasts the runner."""

from collections.abc import Mapping
from pathlib import Path

import msgspec

from ndx.adapters.git.mirror import Mirror
from ndx.adapters.state.defeats import FILE, MOST_KEPT, REF
from ndx.model.agents import Defeat
from ndx.model.hosting import BranchMovedError, FileChange

_ATTEMPTS = 4


def fetch_defeats(mirror: Mirror, checkout: Path) -> None:
    if mirror.tips(REF):
        mirror.origin.call(checkout, ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules"], f"+{REF}:{REF}")


def push_defeats(mirror: Mirror, folder: str, defeats: Mapping[str, Defeat]) -> None:
    """The jobs of a matrix share the record, so each replaces its own folder's part of the latest one."""
    own = {"." if folder == "." else f"{folder}/": dict(list(defeats.items())[-MOST_KEPT:])}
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


def _projects(mirror: Mirror, tip: str) -> dict[str, dict[str, Defeat]]:
    try:
        return msgspec.json.decode(mirror.file(tip, FILE), type=dict[str, dict[str, Defeat]]) if tip else {}
    except (msgspec.DecodeError, UnicodeError):
        return {}
