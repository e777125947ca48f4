"""Deletes a task's unused code in one patch, or as much of it as can go."""

import posixpath
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ndx.analyze.ages import last_uses
from ndx.analyze.wording import counted
from ndx.execute.fixers.deletion.dead_code import DELETED, DeadCode, label, subject_of
from ndx.execute.fixers.deletion.deletion import Deletion
from ndx.execute.fixers.draft import named, refusal
from ndx.execute.fixers.interface import Assignment
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.model.findings import Finding
from ndx.model.patch import Patch, Refusal, Symbol
from ndx.model.paths import name_of

_MOST_TRIES = 24
_LONGEST_TITLE = 72
_MOST_FINDINGS = 60  # in one commit

Group = Sequence[Finding]


class DeleteDeadCode:
    name = "delete-dead-code"

    def handles(self, rule: str) -> bool:
        return rule in (*DELETED, "unused-export")

    def propose(self, assignment: Assignment) -> Iterator[Patch | Refusal]:
        code, dead = assignment.scan.code, DeadCode(assignment.scan, assignment.findings, assignment.live)
        findings = [each for each in assignment.findings if each.rule not in DELETED or dead.may_go(subject_of(each))]
        if assignment.findings and not findings:
            yield refusal(f"`{label(subject_of(assignment.findings[0]))}` is used by code that may be in use itself")
        groups = _portions(findings, code.config.limits.changed_lines)
        for _ in range(_MOST_TRIES):
            if not groups:
                return
            group = groups.pop(0)
            needed = dead.with_users([subject_of(each) for each in group if each.rule in DELETED])
            going = dead.with_helpers(needed)
            yield _attempt(code, dead, group, going)
            if going != needed and (len(group) == 1 or _blames(assignment.refusals[-1], going - needed)):
                yield _attempt(code, dead, group, needed)
            groups[:0] = _smaller(group, assignment.refusals[-1])


def _portions(findings: Group, limit: int) -> list[Group]:
    """Each is about small enough for one commit. Comments, blank lines and imports go too, so room is left for them."""
    portions: list[list[Finding]] = [[]]
    for finding in sorted(findings, key=lambda each: (each.files, each.locations)):
        lines = sum(each.size + 3 if each.rule in DELETED else 2 for each in (*portions[-1], finding))
        if portions[-1] and (lines > limit * 0.8 or len(portions[-1]) == _MOST_FINDINGS):
            portions.append([])
        portions[-1].append(finding)
    return [each for each in portions if each]


def _smaller(group: Group, refused: Refusal) -> list[Group]:
    """Without the definitions that the refusal names, or else its files; failing that, in halves."""
    by_name = [each for each in group if not _blames(refused, {subject_of(each)})]
    by_file = [each for each in group if f"`{each.files[0]}`" not in refused.reason]
    if len(group) == 1:
        return []
    for rest in (by_name, by_file):
        if 0 < len(rest) < len(group):
            return [rest, [each for each in group if each not in rest]]
    return [group[: len(group) // 2], group[len(group) // 2 :]]


def _blames(refused: Refusal, symbols: set[Symbol]) -> bool:
    return any(
        f"`{each}`" in refused.reason for symbol in symbols for each in (label(symbol), symbol.name or symbol.path)
    )


def _attempt(code: Codebase, dead: DeadCode, group: Group, going: set[Symbol]) -> Patch | Refusal:
    exports = [each.symbols[0] for each in group if each.rule not in DELETED]
    try:
        patch = Deletion(code, dead, going, exports).patch()
    except CannotEditError as error:
        return refusal(error)
    # The largest come first: they are what a reviewer knows the deletion by.
    findings = sorted(
        (dead.findings[each] for each in going & dead.findings.keys()), key=lambda each: (-each.size, each.hash)
    )
    if going:
        gain = f"Removes {counted(_lines_removed(code, patch), 'line')} that no live code uses."
    else:
        gain = f"{counted(len(exports), 'name')} can now be changed without a look at any other file."
    title = _title([subject_of(each) for each in findings], exports)
    return replace(patch, title=title, gain=" ".join([gain, *last_uses(findings)[:1]]))


def _lines_removed(code: Codebase, patch: Patch) -> int:
    return sum(code.snapshot.read(path).count(b"\n") - (new or b"").count(b"\n") for path, new in patch.files.items())


def _title(going: Sequence[Symbol], exports: Sequence[Symbol]) -> str:
    paths = sorted({path for path, _ in going or exports})
    place = name_of(paths[0]) if len(paths) == 1 else posixpath.commonpath(paths) or f"{len(paths)} files"
    if not going:
        names = named((name for _, name in exports), "") if len(exports) < 3 else f"{len(exports)} names"
        return f"Stop exporting {names} from {place}"
    if not any(name for _, name in going):
        title = f"Remove the unused module{'s' * (len(going) > 1)} {named(map(label, going), '')}"
    else:
        title = f"Remove the unused {named(map(label, going), '')} from {place}"
    if len(going) > 1 and len(title) > _LONGEST_TITLE:
        return f"Remove {label(going[0])} and other unused code from {place}"
    return title
