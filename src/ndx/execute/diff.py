"""A patch as a reviewer sees it: its lines, and the imports that it removes and adds."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher, unified_diff
from typing import NamedTuple

from ndx.languages.codebase import Codebase
from ndx.model.patch import Patch
from ndx.model.snapshot import Snapshot

Link = tuple[str, str]


class _Edit(NamedTuple):
    old_path: str  # empty for a new file
    new_path: str  # empty for a deleted one
    old: list[bytes]
    new: list[bytes]


def without_idle_files(snapshot: Snapshot, patch: Patch) -> Patch:
    """Without the files that it would leave as they are."""
    now = {path: snapshot.read(path) if path in snapshot else None for path in patch.files}
    unknown = {path for path in patch.files if path.startswith("../") or path in snapshot.skipped}
    return replace(patch, files={p: body for p, body in patch.files.items() if body != now[p] or p in unknown})


def changed_lines(snapshot: Snapshot, patch: Patch) -> int:
    """Lines added and removed. One that is moved counts once, and a moved file counts as its edits."""
    removed: Counter[bytes] = Counter()
    added: Counter[bytes] = Counter()
    for edit in _edits(snapshot, patch):
        for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, edit.old, edit.new).get_opcodes():
            if kind != "equal":
                removed.update(line.strip() for line in edit.old[old_start:old_end])
                added.update(line.strip() for line in edit.new[new_start:new_end])
    return (removed | added).total()


def unified(snapshot: Snapshot, patch: Patch) -> str:
    lines: list[str] = []
    for edit in _edits(snapshot, patch):
        old, new = ([line.decode(errors="replace").rstrip("\r\n") for line in side] for side in (edit.old, edit.new))
        lines.append(f"--- a/{edit.old_path}" if edit.old_path else "--- /dev/null")
        lines.append(f"+++ b/{edit.new_path}" if edit.new_path else "+++ /dev/null")
        lines.extend(list(unified_diff(old, new, lineterm=""))[2:])
    return "".join(f"{line}\n" for line in lines)


def _edits(snapshot: Snapshot, patch: Patch) -> Iterator[_Edit]:
    origins = {
        new: old for old, new in patch.moved_files.items() if old in snapshot and patch.files.get(new) is not None
    }
    for path, body in sorted(patch.files.items()):
        # What a moved file leaves at its old path is a new file.
        origin = origins.get(path) or (path if path in snapshot and path not in origins.values() else "")
        if origin or body is not None:
            old = snapshot.read(origin) if origin else b""
            yield _Edit(origin, "" if body is None else path, old.splitlines(True), (body or b"").splitlines(True))


def link_changes(before: Codebase, after: Codebase, patch: Patch) -> tuple[tuple[Link, ...], tuple[Link, ...]]:
    """The run-time imports between files that are gone, and those that are new."""
    old, new = _links(before, patch), _links(after, patch)
    return tuple(sorted(old - new)), tuple(sorted(new - old))


def _links(code: Codebase, patch: Patch) -> set[Link]:
    edges = (edge for path in patch.files if path in code.facts for edge in code.imports(path))
    return {(edge.source, edge.target) for edge in edges if edge.runs}
