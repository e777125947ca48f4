"""What the codemods would do about a task, as far as can be told without running any of the project's code."""

from collections.abc import Sequence
from dataclasses import replace

from ndx.analyze.scan import Scan
from ndx.analyze.wording import listed
from ndx.execute.attempts import examined_proposals
from ndx.execute.diff import changed_lines, unified, without_idle_files
from ndx.execute.fixers.interface import Assignment, Fixer
from ndx.execute.gate.examiner import Examiner
from ndx.model.findings import Finding
from ndx.model.patch import Refusal
from ndx.model.preview import PlannedFix, Preview
from ndx.model.progress import Progress
from ndx.safety.verdict import Doubt, reaches


class _NoCheckout:
    """A preview writes nothing, and needs no git."""

    def why_unwritable(self, path: str) -> str:
        return ""


def preview(scan: Scan, findings: tuple[Finding, ...], fixers: Sequence[Fixer], progress: Progress) -> Preview:
    """The first patch that Hench would go on to verify."""
    refusals: list[Refusal] = []
    for fixer in (fixer for fixer in fixers if fixer.handles(findings[0].rule)):
        examiner = Examiner(scan, findings, _NoCheckout(), rewritten=False)
        for proposal in examined_proposals(fixer, Assignment(scan, findings, examiner.judge, refusals), progress):
            verdict = proposal if isinstance(proposal, Refusal) else examiner.examine(proposal)
            if isinstance(verdict, Refusal):
                refusals.append(verdict)
            elif not isinstance(proposal, Refusal):
                snapshot = scan.code.snapshot
                patch = replace(without_idle_files(snapshot, proposal), technique=proposal.technique or fixer.name)
                diff, size = unified(snapshot, patch), changed_lines(snapshot, patch)
                needs = tuple(dict.fromkeys(_test_for(doubt) for doubt in verdict.doubts if doubt.must_run))
                return Preview(PlannedFix(patch, diff, size, verdict.gone, verdict.smaller, verdict.shrunk_to, needs))
        refusals = refusals or [Refusal("No codemod found a change to make.")]
    return Preview(None, tuple(dict.fromkeys(refusal.reason for refusal in refusals)))


def _test_for(doubt: Doubt) -> str:
    return f"{doubt.reason}. It takes a test that {listed([reaches(each) for each in doubt.must_run], most=3)}."
