"""Whether ndx can fix a finding, before a run tries."""

from dataclasses import dataclass
from typing import NamedTuple

from ndx.model.backlog import Suppression, Task
from ndx.model.findings import Finding
from ndx.model.patch import Patch


@dataclass(frozen=True)
class PlannedFix:
    """A patch that has passed the part of the gate that runs no project code."""

    patch: Patch
    diff: str
    changed_lines: int
    gone: tuple[Finding, ...]
    smaller: tuple[Finding, ...]
    remaining: tuple[Finding, ...]  # what is left of the smaller ones
    needs_tests: tuple[str, ...] = ()  # a doubt each, with what a test has to reach


@dataclass(frozen=True)
class Preview:
    plan: PlannedFix | None
    refusals: tuple[str, ...] = ()  # none, and no plan: no codemod handles the rule


class CutImport(NamedTuple):
    """One of the imports whose removal ends an import cycle."""

    source: str
    line: int
    target: str
    names: tuple[str, ...]  # what the importing file takes by way of it


@dataclass(frozen=True)
class Prospect:
    finding: Finding
    has_codemod: bool = False
    preview: Preview | None = None  # None if no plan was looked for
    task: Task | None = None  # the one that holds it, in the PRD or about to be
    held: bool = False  # a person has set that task's status, so no run takes it up
    suppression: Suppression | None = None
    cut: tuple[CutImport, ...] = ()
