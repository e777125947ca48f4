"""What a run of the loop did."""

from dataclasses import dataclass
from typing import Literal

from ndx.model.backlog import Suppression, Task
from ndx.model.findings import Figures, Finding
from ndx.model.patch import Patch


@dataclass(frozen=True)
class ModelUsage:
    """What a model's work cost."""

    model: str
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True)
class Cycle:
    number: int
    task: Task
    fixer: str
    commit: str  # empty in a dry run
    outcome: Literal["fixed", "reduced"]
    findings: tuple[Finding, ...]
    patch: Patch
    verified: tuple[str, ...]  # a sentence for each thing that the gate checked, with code in backticks
    removed_links: tuple[tuple[str, str], ...] = ()  # run-time imports that are gone: importer, imported file
    added_links: tuple[tuple[str, str], ...] = ()
    remaining: tuple[Finding, ...] = ()  # what is left of the findings after a `reduced` outcome
    diff: str = ""  # unified, without `.rex/`
    usage: ModelUsage | None = None  # set when an agent wrote the patch
    evidence: Literal["proven", "tested"] = "proven"
    is_conventional: bool = False  # the project's commit subjects follow Conventional Commits


@dataclass(frozen=True)
class Rejection:
    task: Task
    fixer: str
    reason: str


@dataclass(frozen=True)
class HealResult:
    branch: str
    stopped: str  # why the loop ended
    before: Figures
    after: Figures
    cycles: tuple[Cycle, ...] = ()
    rejected: tuple[Rejection, ...] = ()
    suppressed: tuple[Suppression, ...] = ()
    left: tuple[Task, ...] = ()  # still open at the end
    checks: tuple[str, ...] = ()  # the project's commands; none means that no test vouches for the fixes
    notes: tuple[str, ...] = ()  # flaky tests, tests that failed before the run
    usage: ModelUsage | None = None  # of the whole run, failed attempts included
    checked_out: bool = True  # False if the user's checkout changed during the run, and so was left alone
