"""The fixer named `agent`: which tasks an agent is given, how often, and when it is given no more."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import msgspec

from ndx.execute.agent.authors import Author
from ndx.execute.agent.budget import Budget, Overrun
from ndx.execute.agent.claims import with_claims
from ndx.execute.agent.workbench import is_reserved
from ndx.execute.fixers.interface import Assignment
from ndx.model.agents import FailedAttempt, FailedAttempts, Failure
from ndx.model.errors import NdxError
from ndx.model.findings import finding_hash
from ndx.model.patch import Patch, Refusal
from ndx.model.progress import Progress
from ndx.model.results import ModelUsage

MOST_OUTAGES = 3  # tasks in a row


class Agent:
    name = "agent"

    def __init__(
        self, author: Author, budget: Budget, failed_attempts: FailedAttempts, progress: Progress, insists: bool = False
    ) -> None:
        self._author = author
        self._budget = budget
        self._failed_attempts = failed_attempts
        self._progress = progress
        self._insists = insists  # on a task that it failed before, since a person asked for that one
        self._outages = 0
        self.stopped = ""  # why it takes no more tasks in this run
        self.misconfigured: NdxError | None = None

    @property
    def usage(self) -> ModelUsage | None:
        """Of the whole run."""
        spent = self._budget.run
        return ModelUsage(self._author.name, spent.input_tokens, spent.output_tokens) if spent.turns else None

    @property
    def task_usage(self) -> ModelUsage:
        return ModelUsage(self._author.name, self._budget.task.input_tokens, self._budget.task.output_tokens)

    def handles(self, rule: str) -> bool:
        return True

    def propose(self, assignment: Assignment) -> Iterator[Patch | Refusal]:
        key, fingerprint = _key(assignment), self._fingerprint(assignment)
        if reason := self.stopped or _why_hopeless(assignment) or self._failed_before(key, fingerprint):
            yield Refusal(reason)
            return
        self._budget.start_task()
        self._progress(f"Asking {self._author.name}")
        code = assignment.scan.code
        claimed = replace(assignment, judge=lambda patch: assignment.judge(with_claims(code, patch)))
        for tries, outcome in enumerate(self._author.write(claimed, self._budget), 1):
            if not isinstance(outcome, Patch):
                reason, is_failure = self._ended(outcome)
                if is_failure and self._budget.task.turns:
                    self._failed_attempts.record(key, FailedAttempt(fingerprint, reason))
                yield Refusal(reason)
                return
            self._outages = 0
            yield with_claims(code, outcome)
            if tries == code.config.agent.tries:
                self._failed_attempts.record(key, FailedAttempt(fingerprint, assignment.refusals[-1].reason))
                return

    def _failed_before(self, key: str, fingerprint: str) -> str:
        earlier = self._failed_attempts.read().get(key)
        if self._insists or earlier is None or earlier.fingerprint != fingerprint:
            return ""
        return f"The agent failed at this before, and is not asked again until the code changes. {earlier.reason}"

    def _ended(self, ending: Failure | Overrun) -> tuple[str, bool]:
        """The reason, and whether it lies with the task, so that another run would only pay for the same."""
        if isinstance(ending, Overrun):
            if ending.scope == "run":
                self.stopped = ending.reason
            return ending.reason, ending.scope == "task"
        reason = f"{ending.cause} {ending.remedy}".strip()
        self._outages = self._outages + 1 if ending.kind == "outage" else 0
        if ending.kind == "setup":
            self.misconfigured = NdxError(ending.cause, ending.remedy)
        if ending.kind == "setup" or self._outages == MOST_OUTAGES:
            self.stopped = reason
        return reason, ending.kind == "request"

    def _fingerprint(self, assignment: Assignment) -> str:
        """Another agent, a larger budget or a changed file is worth another try."""
        code = assignment.scan.code
        settings = msgspec.json.encode([self._author.identity, code.config.agent, code.config.limits.changed_lines])
        digest = hashlib.sha256(settings)
        for path in sorted(
            {path for finding in assignment.findings for path in finding.files if path in code.snapshot}
        ):
            digest.update(hashlib.sha256(code.snapshot.read(path)).digest())
        return digest.hexdigest()[:24]


def _why_hopeless(assignment: Assignment) -> str:
    """Other analyzers report on files that the gate would let no agent change."""
    code = assignment.scan.code
    paths = sorted({path for finding in assignment.findings for path in finding.files})
    locked = [
        p for p in paths if code.why_read_only(p) or is_reserved(p) or (p in code.facts and code.role(p) == "test")
    ]
    return f"An agent may not change `{paths[0]}`." if paths and locked == paths else ""


def _key(assignment: Assignment) -> str:
    return finding_hash("task", (finding.hash for finding in assignment.findings))
