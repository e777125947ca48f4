"""What the surroundings of a run ask of it: to keep out of open pull requests' way, and to repeat no secret."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from ndx.model.backlog import Task
from ndx.model.patch import Patch, Refusal
from ndx.model.secrets import Secrets

_PUT_OFF = re.compile(r"Put off for pull request (\d+), ")


@dataclass(frozen=True)
class OpenChange:
    """Somebody's open pull request."""

    number: int
    files: frozenset[str]  # from the project's folder
    names: frozenset[str] = frozenset()  # the words in the code that it adds
    modules: frozenset[str] = frozenset()  # those of them that stand in an import or a string


@dataclass(frozen=True)
class Restrictions:
    secrets: Secrets = field(default_factory=Secrets)
    open_changes: tuple[OpenChange, ...] = ()
    urgent: frozenset[str] = frozenset()  # hashes of the findings that a person asked for, whatever is open

    def put_off(self, task: Task, patch: Patch | None = None) -> Refusal | None:
        """Without a patch, any of the task's files may change."""
        if task.hashes & self.urgent:
            return None
        if patch is None:
            patch = Patch({path: b"" for finding in task.findings for path in finding.files})
        for change in self.open_changes:
            for conflict in _conflicts(change, patch):
                return Refusal(f"Put off for pull request {change.number}, which {conflict}.")
        return None

    def concealed(self, refusal: Refusal) -> Refusal:
        return Refusal(self.secrets.conceal(refusal.reason), self.secrets.conceal(refusal.output))


def awaited_pull(reason: str) -> int | None:
    """The pull request for which a task was put off, if that is the reason."""
    match = _PUT_OFF.match(reason)
    return int(match[1]) if match else None


def _conflicts(change: OpenChange, patch: Patch) -> Iterator[str]:
    for path in sorted(change.files.intersection(patch.files)):
        yield f"changes `{path}`"
    for _, name in sorted({*patch.removed_symbols, *patch.moved_symbols}):
        if name.rpartition(".")[2] in change.names:
            yield f"starts to use `{name}`"
    for path, content in sorted(patch.files.items()):
        if content is None and _imported_as(path) in change.modules:
            yield f"starts to use `{path}`"


def _imported_as(path: str) -> str:
    file = PurePosixPath(path)
    stem = file.name.lstrip(".").partition(".")[0]
    return file.parent.name if stem in ("__init__", "index") else stem
