"""Unites both sides of a merge conflict in the acknowledgments or the PRD."""

import json
import re
from collections.abc import Callable
from dataclasses import replace

from ndx.adapters.state.acknowledgments_format import AcknowledgmentsDocument
from ndx.adapters.state.prd_format import PrdDocument
from ndx.adapters.state.record_files import RecordFiles, encode_like
from ndx.adapters.state.saved.rex_folder import write_atomically
from ndx.adapters.state.saved.text import SavedText
from ndx.model.backlog import Task
from ndx.model.records import ACKNOWLEDGMENTS_PATH

Reconcile = Callable[[Task, Task], Task]

_MARKER = re.compile(r"(<{7}|\|{7}|={7}|>{7})(?: |$)")
_FOLLOWS = {"<": ">", "|": "<", "=": "<|", ">": "="}
_BY_HAND = "Resolve the conflict by hand."


def repair_conflicts(files: RecordFiles, reconcile: Reconcile) -> list[str]:
    """The paths that had one. Nothing is written unless both files end up readable."""
    acknowledgments, prd = files.saved_text(ACKNOWLEDGMENTS_PATH), files.saved_text(files.prd_path)
    united = {
        acknowledgments: _unite_acknowledgments(*map(AcknowledgmentsDocument.parse, _sides(acknowledgments))),
        prd: _unite_prds(reconcile, *map(PrdDocument.parse, _sides(prd))),
    }
    repaired = [saved for saved in united if saved.conflict_line]
    for saved in repaired:
        write_atomically(files.directory, saved.name, encode_like(files.originals[saved.name], united[saved]))
    return [saved.name for saved in repaired]


def _sides(saved: SavedText) -> tuple[SavedText, SavedText]:
    """The whole file as each side has it. The other lines are left blank, so that messages give true line numbers."""
    ours, theirs = [], []
    part = ">"
    for number, line in enumerate(saved.text.split("\n"), 1):
        if marker := _MARKER.match(line):
            if part not in _FOLLOWS[line[0]]:
                raise saved.error(number, "this conflict marker is out of place", _BY_HAND)
            part = line[0]
        ours.append(line if not marker and part in "<>" else "")
        theirs.append(line if not marker and part in "=>" else "")
    if part != ">":
        raise saved.error(saved.conflict_line, "a conflict has no end marker", _BY_HAND)
    return replace(saved, text="\n".join(ours)), replace(saved, text="\n".join(theirs))


def _unite_acknowledgments(ours: AcknowledgmentsDocument, theirs: AcknowledgmentsDocument) -> str:
    entries = list(ours.entries)
    positions = {_identity(entry): position for position, entry in enumerate(entries)}
    for entry in theirs.entries:
        position = positions.get(_identity(entry))
        if position is None:
            entries.append(entry)
        elif isinstance(own := entries[position], dict) and isinstance(entry, dict):
            entries[position] = {**own, **{key: value for key, value in entry.items() if key not in own}}
    return replace(ours, top={**theirs.top, **ours.top}).render(entries)


def _identity(entry: object) -> str:
    return json.dumps(entry.get("hash") or entry if isinstance(entry, dict) else entry, sort_keys=True)


def _unite_prds(reconcile: Reconcile, ours: PrdDocument, theirs: PrdDocument) -> str:
    tasks = {task.id: task for task in ours.tasks}
    for task in theirs.tasks:
        tasks[task.id] = reconcile(tasks[task.id], task) if task.id in tasks else task
    return replace(ours, notes={**theirs.notes, **ours.notes}).render(list(tasks.values()))
