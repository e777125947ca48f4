"""What becomes of a scan's findings: acknowledged, held back in the PRD, or within reach of a codemod."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ndx.acknowledge.prefixes import full_hash
from ndx.adapters.git.past import GitPast
from ndx.adapters.state.record_files import RecordFiles
from ndx.analyze.scan import Scan
from ndx.model.backlog import Task
from ndx.model.errors import NdxError
from ndx.model.findings import Finding
from ndx.model.preview import Preview, Prospect
from ndx.model.progress import Progress
from ndx.recommend.state import State
from ndx.recommend.statuses import set_by_ndx
from ndx.wiring.scanning import scan_directory


def recommended(directory: Path, scan: Scan) -> State:
    """As a run would find things. Nothing is written."""
    state = State.of(RecordFiles(directory).load(), scan.code.config, GitPast(directory))
    return state.recommend(scan.findings, scan.code.paths)


def explain(directory: Path, prefix: str, progress: Progress) -> Prospect:
    from ndx.report.cut import cut_imports  # slow to import

    progress("Scanning")
    scan = scan_directory(directory)
    state = recommended(directory, scan)
    triage = Triage(scan, state, progress)
    (prospect,) = triage.prospects([_named(prefix, scan, state)])
    return replace(triage.planned(prospect), cut=tuple(cut_imports(scan.code, prospect.finding)))


def _named(prefix: str, scan: Scan, state: State) -> Finding:
    """By the start of its hash, or by its task's id, which it keeps when it shrinks and gets a new hash."""
    findings, wanted = {finding.hash: finding for finding in scan.findings}, prefix.strip().lower()
    if wanted and not any(digest.startswith(wanted) for digest in findings):
        for task in state.backlog.open:
            if task.id == wanted and task.findings[0].hash in findings:
                return findings[task.findings[0].hash]
        for entry in state.ledger.entries:
            if entry.hash.startswith(wanted):
                remedy = f"It is acknowledged ({entry.reason or 'no reason given'!r}): {entry.text[:200]!r}."
                raise NdxError(f"A fresh scan no longer has the finding {entry.hash!r}.", remedy)
    texts = {digest: finding.text for digest, finding in findings.items()}
    return findings[full_hash(prefix, texts, "finding", "`ndx analyze --all` lists the hashes.")]


class Triage:
    def __init__(self, scan: Scan, state: State, progress: Progress) -> None:
        from ndx.execute.fixers.catalog import codemods  # slow to import, and the map and SARIF need none

        self._scan = scan
        self._state = state
        self._progress = progress
        self._codemods = codemods()
        self._previews: dict[str, Preview] = {}

    def prospects(self, findings: Sequence[Finding]) -> list[Prospect]:
        suppressions = {each.finding.hash: each for each in self._state.suppressed}
        return [
            Prospect(
                finding,
                has_codemod=any(fixer.handles(finding.rule) for fixer in self._codemods),
                task=(task := self._tasks.get(finding.hash)),
                held=task is not None and not (task.is_open and set_by_ndx(task)),
                suppression=suppressions.get(finding.hash),
            )
            for finding in findings
        ]

    def planned(self, prospect: Prospect) -> Prospect:
        """With the codemods' answer for its whole task, since that is what one commit would do."""
        from ndx.execute.preview import preview

        task = prospect.task
        if task is None or not prospect.has_codemod:
            return prospect
        if task.id not in self._previews:
            self._progress(f"Planning: {task.title}")
            self._previews[task.id] = preview(self._scan, task.findings, self._codemods, self._progress)
        return replace(prospect, preview=self._previews[task.id])

    @cached_property
    def _tasks(self) -> dict[str, Task]:
        hidden = {each.finding.hash for each in self._state.suppressed}
        tasks = sorted(self._state.backlog.tasks, key=lambda task: task.is_open)
        return {digest: task for task in tasks if task.source == "scan" for digest in task.hashes - hidden}
