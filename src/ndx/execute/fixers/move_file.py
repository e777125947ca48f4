"""Moves a file to the folder that uses it."""

from collections.abc import Iterator
from contextlib import suppress
from posixpath import join

from ndx.execute.fixers.draft import Draft, named, refusal
from ndx.execute.fixers.interface import Assignment
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.model.patch import Patch, Refusal
from ndx.model.paths import folder_of, name_of
from ndx.safety.file_moves import why_file_pinned


class MoveMisplacedFile:
    name = "move-file"

    def handles(self, rule: str) -> bool:
        return rule == "misplaced-file"

    def propose(self, assignment: Assignment) -> Iterator[Patch | Refusal]:
        for finding in assignment.findings:
            try:
                yield _moved(assignment.scan.code, finding.files[0], finding.destination)
            except CannotEditError as error:
                yield refusal(error)


def _tests_beside(code: Codebase, path: str) -> list[str]:
    """Its own tests and stories, where the project keeps those in the same folder."""
    own = name_of(path).partition(".")[0]
    beside = {edge.source for edge in code.importers(path) if folder_of(edge.source) == folder_of(path)}
    namesakes = (each for each in beside if name_of(each).partition(".")[0] in (own, f"test_{own}", f"{own}_test"))
    return sorted(each for each in namesakes if code.role(each) == "test" and not why_file_pinned(code, each))


def _moved(code: Codebase, path: str, destination: str) -> Patch:
    if reason := why_file_pinned(code, path):
        raise CannotEditError(reason)
    if not destination or destination in code.snapshot:
        raise CannotEditError(f"`{destination}` exists already")
    draft = Draft(code)
    draft.add(draft.editor(path).move_file(code, path, destination))
    draft.note(f"Moved `{path}` to `{destination}`." + " The old import path still works." * (path in draft.code.facts))
    for test in _tests_beside(code, path):
        with suppress(CannotEditError):
            draft.add(draft.editor(test).move_file(draft.code, test, join(folder_of(destination), name_of(test))))
    moves = draft.patch.moved_files
    if along := sorted(moves.keys() - {path}):
        draft.note(f"Moved {named(map(name_of, along))} with it.")
    if followers := sorted(draft.patch.files.keys() - {*moves, *moves.values()}):
        draft.note(f"Pointed {named(followers)} at the new place.")
    users = named(sorted({edge.source for edge in code.importers(path) if code.role(edge.source) != "test"}))
    gain = f"`{name_of(path)}` now stands with the code that uses it: {users}." if users else ""
    return draft.titled(f"Move {name_of(path)} to {destination.rpartition('/')[0] or 'the top folder'}", gain)
