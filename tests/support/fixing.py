"""Runs the codemods on a project in memory, against the part of the gate that runs no code."""

from dataclasses import dataclass, field

from ndx.analyze.scanner import scan
from ndx.execute.fixers.catalog import FIXER_NAMES, codemods
from ndx.execute.fixers.interface import Assignment
from ndx.execute.gate.examiner import Examiner
from ndx.model.patch import Patch, Refusal
from ndx.safety.verdict import Observed, verdict
from tests.support.code import codebase, tidy


class _AllWritable:
    def why_unwritable(self, path):
        return ""


@dataclass
class Outcome:
    code: object
    patches: list = field(default_factory=list)
    reasons: list = field(default_factory=list)

    @property
    def changed(self):
        """The text of each file that differs now; None for a deleted one."""
        paths = {path for patch in self.patches for path in patch.files}
        return {path: self.code.snapshot.text(path) if path in self.code.snapshot else None for path in paths}

    @property
    def files(self):
        return {path: self.code.snapshot.read(path) for path in self.code.snapshot.paths}

    def expect(self, files):
        assert self.changed == tidy(files), self.reasons

    def expect_refusal(self, words):
        assert self.changed == {}
        assert any(words in reason for reason in self.reasons), self.reasons


def fix(files, rule="import-cycle", fixers=FIXER_NAMES, cycles=10, tested=False, **config):
    """`rule` may be None, for every rule. Only proven fixes are made, unless all the code counts as `tested`."""
    outcome = Outcome(codebase(files, **config))
    while len(outcome.patches) < cycles and (patch := _first_patch(outcome, rule, fixers, tested)):
        outcome.patches.append(patch)
        outcome.code = outcome.code.after(patch)
    return outcome


def _verdict(examiner, patch, tested):
    found = examiner.examine(patch)
    found = found if tested or isinstance(found, Refusal) else verdict(found.doubts, Observed())
    return found if isinstance(found, Refusal) else patch


def _first_patch(outcome, rule, fixers, tested):
    current = scan(outcome.code)
    for finding in (each for each in current.findings if rule in (None, each.rule) and each.confidence == "certain"):
        examiner, refusals = Examiner(current, [finding], _AllWritable(), rewritten=False), []
        for fixer in (each for each in codemods(fixers) if each.handles(finding.rule)):
            for proposal in fixer.propose(Assignment(current, (finding,), examiner.judge, refusals)):
                answer = proposal if isinstance(proposal, Refusal) else _verdict(examiner, proposal, tested)
                if isinstance(answer, Patch):
                    return answer
                refusals.append(answer)
                outcome.reasons.append(answer.reason)
    return None
