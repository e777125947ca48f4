"""The gate's steps, in order."""

from dataclasses import dataclass

from ndx.analyze.wording import counted
from ndx.execute.diff import without_idle_files
from ndx.execute.gate.analyzers import Analyzers
from ndx.execute.gate.checks import Checks
from ndx.execute.gate.examiner import Examiner
from ndx.execute.gate.formatting import Formatting
from ndx.execute.gate.improvement import Improvement
from ndx.execute.gate.loading import Loading
from ndx.model.patch import Patch, Refusal


@dataclass(frozen=True)
class Verified:
    patch: Patch  # as the project's formatter left it
    improvement: Improvement
    claims: tuple[str, ...]


@dataclass(frozen=True)
class Gate:
    """The steps that run the project's own tools, for a patch that its examiner has passed."""

    formatting: Formatting
    loading: Loading
    checks: Checks
    analyzers: Analyzers | None = None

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
        if refusal := self.checks.verify(improvement.scan.code, patch):
            return refusal
        return Verified(patch, improvement, (*_claims(improvement, loaded, examiner.rewritten), *self.checks.claims))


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
