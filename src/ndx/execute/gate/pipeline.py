"""The gate's steps, in order."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from ndx.execute.diff import without_idle_files
from ndx.execute.gate.analyzers import Analyzers
from ndx.execute.gate.changes import Changes, followed
from ndx.execute.gate.checks import Checks, check_commands
from ndx.execute.gate.examiner import Examiner
from ndx.execute.gate.formatting import Formatting
from ndx.execute.gate.improvement import Improvement
from ndx.execute.gate.loading import Loading
from ndx.execute.gate.rewrites import rewrite_doubt, untested_addition
from ndx.languages.codebase import Codebase
from ndx.languages.observation import Watch
from ndx.languages.toolchains import toolchains_for
from ndx.model.checkout import Checkout
from ndx.model.findings import Finding
from ndx.model.patch import Patch, Refusal, Symbol
from ndx.model.progress import Progress
from ndx.model.shell import Shell
from ndx.safety.verdict import Doubt, Evidence, Observed, verdict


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
    live: set[Symbol] = field(default_factory=set)  # called dead by the scan, and then seen to run

    @classmethod
    def of(cls, code: Codebase, given: Sequence[str], shell: Shell, checkout: Checkout, progress: Progress) -> "Gate":
        """With the checks that were `given`, or else the project's own."""
        toolchains = toolchains_for(code, shell)
        commands = check_commands(code, toolchains, given)
        checks = Checks(commands, code, shell, toolchains, checkout, progress, bool(given or code.config.checks))
        return cls(Formatting(shell, toolchains), Loading(checkout, toolchains), checks)

    @property
    def notes(self) -> list[str]:
        return self.checks.notes

    def verify(self, examiner: Examiner, patch: Patch) -> Verified | Refusal:
        before = examiner.before.code
        patch = without_idle_files(before.snapshot, self.formatting.applied(before, patch))
        improvement = examiner.examine(patch)
        if isinstance(improvement, Refusal):
            return improvement
        self.checks.baseline.move_to(before)
        tested = self.checks.baseline.coverage.vouched
        if examiner.foreign and self.analyzers:
            improvement = self.analyzers.confirm(patch, examiner.foreign, improvement)
            if isinstance(improvement, Refusal):
                return improvement
        changes = Changes(before, improvement.scan.code, patch)
        doubts = [*improvement.doubts, *([rewrite_doubt(changes, tested)] if examiner.rewritten else [])]
        outcome = self._observe(examiner, changes, doubts)
        if isinstance(outcome, Refusal):
            return outcome
        evidence, claims = outcome
        return Verified(patch, improvement, (*_claims(improvement, examiner.rewritten), *claims), evidence)

    def _observe(
        self, examiner: Examiner, changes: Changes, doubts: Sequence[Doubt]
    ) -> tuple[Evidence, list[str]] | Refusal:
        """Asks for the verdict before each run, on the best that the rest could show, so as to refuse early."""
        coverage = self.checks.baseline.coverage
        must_load = frozenset(path for doubt in doubts for path in doubt.must_load)
        must_run = frozenset(symbol for doubt in doubts for symbol in doubt.must_run)
        # A person may ask for code to go together with the tests that alone use it.
        executed = frozenset() if changes.patch.removed_tests else coverage.executed
        if refusal := self._ran(examiner, changes, executed, "in the project's checks"):
            return refusal
        if isinstance(evidence := verdict(doubts, Observed(must_load, coverage.vouched)), Refusal):
            return evidence
        loaded = self.loading.check(changes, must_load, examiner.rewritten)
        if refusal := self._ran(examiner, changes, loaded.executed, "when the project loads") or loaded.refusal:
            return refusal
        if isinstance(evidence := verdict(doubts, Observed(loaded.same, coverage.vouched)), Refusal):
            return evidence
        passed = self.checks.verify(changes, _watch(changes, must_run, examiner.rewritten))
        if isinstance(passed, Refusal):
            return passed
        if examiner.rewritten and (refusal := untested_addition(changes, passed.tested)):
            return refusal
        still = frozenset(symbol for symbol in must_run if _still_runs(changes, symbol, passed.tested))
        if isinstance(evidence := verdict(doubts, Observed(loaded.same, still)), Refusal):
            return evidence
        claims = [*loaded.claims, *self.checks.baseline.claims(passed.runs if changes.patch.removed_tests else {})]
        self.checks.baseline.note_passed(changes, passed.runs)
        return "tested" if examiner.rewritten else evidence, claims

    def _ran(self, examiner: Examiner, changes: Changes, executed: frozenset[Symbol], when: str) -> Refusal | None:
        """An agent may delete what ran, as when it inlines a function, but not as dead code."""
        ran = changes.deleted_as_unused & (executed | self.live)
        if examiner.rewritten:
            ran &= {symbol for finding in examiner.before.findings for symbol in dead_symbols(finding)}
        if not ran:
            return None
        self.live.update(ran)
        path, name = min(ran)
        return Refusal((f"`{name}` in `{path}`" if name else f"`{path}`") + f" is in use: it runs {when}.")


def dead_symbols(finding: Finding) -> tuple[Symbol, ...]:
    if finding.rule == "dead-module":
        return tuple(Symbol(path, "") for path in finding.files[:1])
    return finding.symbols if finding.rule.startswith("dead-") else ()


def _watch(changes: Changes, must_run: Collection[Symbol], rewritten: bool) -> Watch | None:
    """An agent's patch is watched to the end, since later patches will ask about the functions that it adds."""
    awaited = (followed(changes.patch, symbol) for symbol in ([] if rewritten else must_run))
    enough = frozenset(symbol for symbol in awaited if symbol.path in changes.after.facts)
    return Watch(changes.after, enough) if must_run or rewritten else None


def _still_runs(changes: Changes, symbol: Symbol, tested: Collection[Symbol]) -> bool:
    """What the patch deletes cannot. Nor need a file load once all that was wanted of it has moved out."""
    patch, now = changes.patch, followed(changes.patch, symbol)
    homes = (new.path for old, new in patch.moved_symbols.items() if old.path == symbol.path and not symbol.name)
    is_gone = symbol in patch.removed_symbols or now.path not in changes.after.facts
    return is_gone or now in tested or any(Symbol(home, "") in tested for home in homes)


def _claims(improvement: Improvement, rewritten: bool) -> list[str]:
    findings = "findings" if len(improvement.gone) + len(improvement.smaller) > 1 else "finding"
    change = "smaller" if not improvement.gone else "gone or smaller" if improvement.smaller else "gone"
    resolves = "resolves" if rewritten else "still resolves to the same definition"
    claims = [
        f"Each name in the touched files {resolves}, and nothing public is lost.",
        f"A fresh scan shows the {findings} {change}, and none new or worse.",
    ]
    return [*claims, "No existing test changes, except to follow a move."] if rewritten else claims
