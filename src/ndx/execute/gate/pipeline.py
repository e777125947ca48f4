"""The gate's steps, in order."""

from collections.abc import Sequence
from dataclasses import dataclass

from ndx.analyze.wording import counted
from ndx.execute.diff import without_idle_files
from ndx.execute.gate.analyzers import Analyzers
from ndx.execute.gate.checks import Checks, check_commands
from ndx.execute.gate.examiner import Examiner
from ndx.execute.gate.formatting import Formatting
from ndx.execute.gate.improvement import Improvement
from ndx.execute.gate.loading import Loading
from ndx.languages.codebase import Codebase
from ndx.languages.toolchains import toolchains_for
from ndx.model.checkout import Checkout
from ndx.model.patch import Patch, Refusal
from ndx.model.progress import Progress
from ndx.model.shell import Shell
from ndx.safety.verdict import Evidence, Observed, verdict


@dataclass(frozen=True)
class Verified:
    patch: Patch  # as the project's formatter left it
    improvement: Improvement
    claims: tuple[str, ...]
    evidence: Evidence


@dataclass(frozen=True)
class Gate:
    """The steps that run the project's own tools, for a patch that its examiner has passed."""

    formatting: Formatting
    loading: Loading
    checks: Checks
    analyzers: Analyzers | None = None

    @classmethod
    def of(cls, code: Codebase, given: Sequence[str], shell: Shell, checkout: Checkout, progress: Progress) -> "Gate":
        """With the checks that were `given`, or else the project's own."""
        toolchains = toolchains_for(code, shell)
        checks = Checks(check_commands(code, toolchains, given), shell, toolchains, checkout, progress)
        return cls(Formatting(shell, toolchains), Loading(checkout, toolchains), checks)

    @property
    def notes(self) -> list[str]:
        return self.checks.notes

    def verify(self, examiner: Examiner, patch: Patch) -> Verified | Refusal:
        before = examiner.before.code
        patch = without_idle_files(before.snapshot, self.formatting.applied(before, patch))
        improvement = examiner.examine(patch)
        if examiner.foreign and self.analyzers and not isinstance(improvement, Refusal):
            improvement = self.analyzers.confirm(patch, examiner.foreign, improvement)
        if isinstance(improvement, Refusal):
            return improvement
        loaded = self.loading.check(before, improvement.scan.code, patch)
        if isinstance(loaded, Refusal):
            return loaded
        origins = {new: old for old, new in patch.moved_files.items()}
        evidence = verdict(improvement.doubts, Observed(frozenset(origins.get(path, path) for path in loaded)))
        if isinstance(evidence, Refusal):
            return evidence
        if refusal := self.checks.verify(improvement.scan.code, patch):
            return refusal
        claims = (*_claims(improvement, len(loaded), examiner.rewritten), *self.checks.claims)
        return Verified(patch, improvement, claims, "tested" if examiner.rewritten else evidence)


def _claims(improvement: Improvement, loaded: int, rewritten: bool) -> list[str]:
    findings = "findings" if len(improvement.gone) + len(improvement.smaller) > 1 else "finding"
    change = "smaller" if not improvement.gone else "gone or smaller" if improvement.smaller else "gone"
    resolves = "resolves" if rewritten else "still resolves to the same definition"
    claims = [
        f"Each name in the touched files {resolves}, and nothing public is lost.",
        f"A fresh scan shows the {findings} {change}, and none new or worse.",
    ]
    if rewritten:
        claims.append("No existing test changes, except to follow a move.")
    if loaded:
        claims.append(f"{counted(loaded, 'file')} {'loads' if loaded == 1 else 'each load'} first in a fresh process.")
    return claims
