"""Moves a file to the folder that uses it."""

from collections.abc import Iterator

from ndx.execute.fixers.draft import Draft, named, refusal
from ndx.execute.fixers.interface import Assignment
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.model.patch import Patch, Refusal
from ndx.model.paths import name_of


class MoveFile:
    name = "move-file"

    def handles(self, rule: str) -> bool:
        return rule == "misplaced-file"

    def propose(self, assignment: Assignment) -> Iterator[Patch | Refusal]:
        for finding in assignment.findings:
            try:
                yield _moved(assignment.scan.code, finding.files[0], finding.destination)
            except CannotEditError as error:
                yield refusal(error)


def _moved(code: Codebase, path: str, destination: str) -> Patch:
    if code.facts[path].locates_itself:
        raise CannotEditError(f"`{path}` finds other files from its own position")
    if not destination or destination in code.snapshot:
        raise CannotEditError(f"`{destination}` exists already")
    draft = Draft(code)
    draft.add(draft.editor(path).move_file(code, path, destination))
    draft.note(f"Moved `{path}` to `{destination}`." + " The old import path still works." * (path in draft.code.facts))
    moves = draft.patch.moved_files
    if followers := sorted(draft.patch.files.keys() - {*moves, *moves.values()}):
        draft.note(f"Pointed {named(followers)} at the new place.")
    return draft.titled(f"Move {name_of(path)} to {destination.rpartition('/')[0] or 'the top folder'}")
