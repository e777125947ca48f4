"""What other people's open pull requests change, and which names they start to use."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from posixpath import relpath
from typing import TypeVar

from ndx.model.errors import NdxError
from ndx.model.hosting import FileDiff, Forge
from ndx.model.restrictions import OpenChange
from ndx.publish.record import has_marker
from ndx.publish.target import PublishingTarget

T = TypeVar("T")

MOST_PULLS = 100
MOST_CALLS = 120  # for their files; the job's token has 1,000 an hour
RESERVED_CALLS = 200  # for publishing, and for the other jobs of a matrix
FILES_A_CALL = 100
_MOST_FILES = 300  # of one pull request, so that a huge one leaves calls for the others
_COST_OF_A_FAILURE = 30  # it was retried, and the next call may well fail too
_PROSE = re.compile(r"\.(md|rst|txt|adoc|lock|svg|snap)$|-lock\.(json|yaml)$|(^|/)\.rex/")
_WORD = re.compile(r"[\w$]+")
_IMPORT = re.compile(r"""\b(import|from|require)\b|["'`]|^\s*\w+,?\s*$""")


def read_open_changes(forge: Forge, target: PublishingTarget, warn: Callable[[str], None]) -> tuple[OpenChange, ...]:
    """The most recently updated first, as far as the calls and GitHub allow."""
    pulls = _attempt(lambda: forge.open_pull_requests(target.base, MOST_PULLS), warn) or []
    others = [pull for pull in pulls if pull.head != target.branch and not (pull.head and has_marker(pull.body))]
    changes: list[OpenChange] = []
    calls = 0
    for pull in others:
        if calls >= MOST_CALLS or forge.calls_left() < RESERVED_CALLS:
            break
        diffs = _attempt(partial(forge.changed_files, pull.number, _MOST_FILES), warn)
        if diffs is None:
            calls += _COST_OF_A_FAILURE
        else:
            calls += min(len(diffs), _MOST_FILES - 1) // FILES_A_CALL + 1
            changes.append(_summary(pull.number, diffs, target.folder))
    if len(pulls) == MOST_PULLS or len(changes) < len(others):
        warn(f"ndx has read only {len(changes)} of the open pull requests, the most recently updated first.")
    return tuple(changes)


def _attempt(call: Callable[[], list[T]], warn: Callable[[str], None]) -> list[T] | None:
    try:
        return call()
    except NdxError as error:
        warn(f"{error.cause} The fixes may conflict with what is open.")
        return None


def _summary(number: int, diffs: Sequence[FileDiff], folder: str) -> OpenChange:
    files = {relpath(path, folder) for diff in diffs for path in (diff.path, diff.old_path) if path}
    code = (line for diff in diffs if not _PROSE.search(diff.path) for line in diff.hunks.split("\n"))
    added = [line[1:] for line in code if line.startswith("+")]
    imports = " ".join(filter(_IMPORT.search, added))
    modules = {*_WORD.findall(imports), *re.findall(r"[\w$-]+", imports)}
    return OpenChange(number, frozenset(files), frozenset(_WORD.findall(" ".join(added))), frozenset(modules))
