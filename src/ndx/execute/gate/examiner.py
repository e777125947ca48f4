"""The gate's steps that run none of the project's code."""

from collections.abc import Sequence
from dataclasses import replace

from ndx.analyze.scan import Scan
from ndx.analyze.scanner import scan
from ndx.execute.diff import without_idle_files
from ndx.execute.gate.bounds import check_bounds, check_new_files
from ndx.execute.gate.discovery import check_discovery
from ndx.execute.gate.honesty.check import check_honesty
from ndx.execute.gate.improvement import Improvement, check_improvement
from ndx.execute.gate.names import check_names
from ndx.model.checkout import Writable
from ndx.model.findings import Finding
from ndx.model.patch import Patch, Refusal
from ndx.safety.review import review


class Examiner:
    """The steps that run none of the project's code, for the patches of one fixer to one task."""

    def __init__(
        self, before: Scan, targets: Sequence[Finding], checkout: Writable, rewritten: bool, foreign: bool = False
    ) -> None:
        self.before = before
        self.foreign = targets if foreign else ()  # another analyzer's, which our scan cannot see
        self._targets = targets
        self._checkout = checkout
        self.rewritten = rewritten  # by an agent, whose edits no codemod vouches for
        self._last: tuple[Patch, Improvement | Refusal] | None = None

    def judge(self, patch: Patch) -> Refusal | None:
        verdict = self.examine(patch)
        return verdict if isinstance(verdict, Refusal) else None

    def examine(self, patch: Patch) -> Improvement | Refusal:
        patch = without_idle_files(self.before.code.snapshot, patch)
        # A fixer tends to ask about a patch just before it proposes it.
        if self._last is None or self._last[0] != patch:
            self._last = patch, self._examine(patch)
        return self._last[1]

    def _examine(self, patch: Patch) -> Improvement | Refusal:
        before = self.before.code
        if refusal := check_bounds(before, patch, self._checkout.why_unwritable):
            return refusal
        after = before.after(patch)
        refusal = (
            check_new_files(before, after, patch)
            or (check_honesty(before, after, patch, self._targets) if self.rewritten else None)
            or check_names(before, after, patch, self.rewritten)
            or check_discovery(before, after, patch)
        )
        doubts = refusal or review(before, after, patch)
        if isinstance(doubts, Refusal):
            return doubts
        improvement = check_improvement(self.before, scan(after), patch, () if self.foreign else self._targets)
        return improvement if isinstance(improvement, Refusal) else replace(improvement, doubts=doubts)
