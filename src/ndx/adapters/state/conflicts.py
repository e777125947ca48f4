"""Unites both sides of a merge conflict in the acknowledgments or the PRD."""

import re
from collections.abc import Callable
from dataclasses import replace

from ndx.adapters.state.acknowledgments_format import AcknowledgmentsDocument, identity
from ndx.adapters.state.prd_format import PrdDocument
from ndx.adapters.state.record_files import RecordFiles, encode_like
from ndx.adapters.state.saved.json_layout import FindingsLayout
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
    positions = {identity(entry): position for position, entry in enumerate(entries)}
    for entry in theirs.entries:
        position = positions.get(identity(entry))
        if position is None:
            entries.append(entry)
        elif isinstance(own := entries[position], dict) and isinstance(entry, dict):
            entries[position] = {**own, **{key: value for key, value in entry.items() if key not in own}}
    ours = replace(ours, text=re.sub(r"(?m)^\n", "", ours.text))  # the other side's lines were left blank
    if theirs.top.keys() - ours.top.keys():
        ours = replace(ours, top={**theirs.top, **ours.top}).standard()
    comments = (comment for comment in FindingsLayout(theirs.text).comments if comment not in ours.text)
    return "".join(f"{comment}\n" for comment in comments) + ours.render(entries)


def _unite_prds(reconcile: Reconcile, ours: PrdDocument, theirs: PrdDocument) -> str:
    tasks = {task.id: task for task in ours.tasks}
    for task in theirs.tasks:
        tasks[task.id] = reconcile(tasks[task.id], task) if task.id in tasks else task
    comments = tuple(dict.fromkeys(ours.comments + theirs.comments))
    both = PrdDocument(tuple(tasks.values()), {**theirs.notes, **ours.notes}, comments, ours.one_line | theirs.one_line)
    return both.render(list(tasks.values()))
