"""A fix changes the code that the finding is about, what that code needs, and what needs it. Nothing else."""

from collections.abc import Iterator

from ndx.analyze.rules.catalog import RULES
from ndx.analyze.rules.god_function import GodFunction
from ndx.execute.gate.honesty.change import Change, Edit
from ndx.execute.gate.honesty.units import Unit
from ndx.languages.codebase import Codebase

CONSTRUCTORS = ("__init__", "constructor")
RULE = "has nothing to do with the finding. Leave it as it was."


def unrelated_edits(change: Change) -> Iterator[str]:
    if not change.finding_files:
        return  # another analyzer's finding that names no place
    related = set(change.involved)
    doubtful = [edit for edit in change.edits if not _is_boilerplate(edit)]
    while found := [edit for edit in doubtful if _belongs(change, edit, related)]:
        related |= {unit for edit in found for unit in edit if unit}
        doubtful = [edit for edit in doubtful if edit not in found]
    yield from (f"The change to {edit.unit} {RULE}" for edit in doubtful)


def _is_boilerplate(edit: Edit) -> bool:
    """An export list, or a new file's "use strict"."""
    return edit.unit.name == "__all__" or (not edit.old and all(each.kind == "text" for each in edit.unit.lexemes))


def _belongs(change: Change, edit: Edit, related: set[Unit]) -> bool:
    old, new = edit
    is_rewritten = bool(old and new and not change.only_follows(old.words, new.words))
    if old and (old in change.involved or (new and not is_rewritten and old.path in change.finding_files)):
        return True
    if any(_is_part_of_its_class(edit, other) for other in related):
        return True
    if is_rewritten and change.rule == GodFunction.name:
        return False  # splitting a function is no business of its callers, nor of what it calls
    is_needed = any(_known_as(edit.unit) in other.names for other in related)
    # A new definition that nothing calls is a feature, unless a decorator registers it.
    may_be_caller = old or not edit.unit.name or edit.unit.words[0] == "@"
    mentions = {name for unit in edit if unit and may_be_caller for name in unit.names}
    return is_needed or any(_known_as(other) in mentions for other in related)


def _is_part_of_its_class(edit: Edit, other: Unit) -> bool:
    """Methods may come and go, but of those that stay only the constructor may change with the rest."""
    unit = edit.unit
    is_kin = unit.name and (other.path, other.top_name) == (unit.path, unit.top_name)
    return bool(is_kin) and (None in edit or _known_as(unit) == unit.top_name)


def _known_as(unit: Unit) -> str:
    return unit.top_name if unit.own_name in CONSTRUCTORS else unit.own_name


def changed_constants(change: Change) -> Iterator[str]:
    for old, new in change.edits if change.rule in RULES else ():
        if not (old and new and old.name and "." not in old.name and old.name != "__all__"):
            continue
        if old.names == {old.name} and new.names == {new.name} and _value(old) and _value(old) != _value(new):
            yield f"The patch changes the value of {old}. A fix must not change behaviour."


def _value(unit: Unit) -> tuple[str, ...]:
    return unit.words[unit.words.index("=") :] if "=" in unit.words else ()


def unrelated_files(change: Change) -> Iterator[str]:
    """Those in which only comments, layout or imports change, and that have no reason to."""
    before, after = change.before, change.after
    edited = {unit.path for edit in change.edits for unit in edit if unit} | change.finding_files
    edited |= {symbol.path for move in change.moves for symbol in move}
    for path in sorted((change.patch.files.keys() & (before.facts.keys() | after.facts.keys())) - edited):
        if path not in before.facts:
            is_needed = (
                after.survey(path).is_index_file(path) or change.is_test(after, path) or bool(after.importers(path))
            )
        else:
            old, new = _imports(before, path), _imports(after, path)
            is_needed = any(target in edited for target, _ in old ^ new) or _names_a_move(change, path)
        if change.finding_files and not is_needed:
            yield f"The change to `{path}` {RULE}"


def _imports(code: Codebase, path: str) -> set[tuple[str, str]]:
    return {(edge.target, f"{edge.kind} {edge.name}") for edge in code.imports(path)} if path in code.facts else set()


def _names_a_move(change: Change, path: str) -> bool:
    if path not in change.after.facts:
        return change.before.survey(path).is_index_file(path) and bool(change.moves)  # of a folder that is now empty
    old, new = (code.snapshot.text(path) for code in (change.before, change.after))
    return old.split() != new.split() and change.only_follows([old], [new])
