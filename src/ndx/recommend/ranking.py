"""Which task comes first: by priority, then by the gain for each minute of a reviewer's time."""

from collections.abc import Mapping, Sequence
from math import log2

from ndx.analyze.rules.catalog import RULES
from ndx.analyze.rules.rule import Payoff
from ndx.model.backlog import PRIORITIES, Priority, Task
from ndx.model.findings import SEVERITIES, Finding

_MINUTES_A_COMMIT = 2  # whatever is in it
_UNKNOWN = Payoff(gain=1, minutes=5)


def sureness(finding: Finding) -> int:
    return RULES[finding.rule].sureness(finding) if finding.rule in RULES else 0


def priority_of(findings: Sequence[Finding]) -> Priority:
    """Critical, warning and info are critical, high and medium; a step lower where a codemod is unlikely to help."""
    if not findings[0].actionable or findings[0].confidence == "likely":
        return "low"
    severity = max(SEVERITIES.index(finding.severity) for finding in findings)
    return PRIORITIES[2 - severity + (sureness(findings[0]) < 2)]


def rank(task: Task, churn: Mapping[str, int] = {}) -> tuple[float | str, ...]:
    """A sort key. What was blocked before waits for its peers, or it would use up each run's time."""
    priority = PRIORITIES.index(task.priority)
    return not task.requested, bool(task.doubt), priority, task.status == "blocked", -_worth(task, churn), *place(task)


def _worth(task: Task, churn: Mapping[str, int]) -> float:
    """A fix counts for more in code that people work on: half as much again with one recent commit, twice with 3."""
    payoffs = [RULES[each.rule].payoff(each) if each.rule in RULES else _UNKNOWN for each in task.findings]
    gain, minutes = map(sum, zip(*payoffs, strict=True))
    commits = max((churn.get(path, 0) for finding in task.findings for path in finding.files), default=0)
    chance = (1 + sureness(task.findings[0])) / 4
    return float(chance * gain * (1 + log2(1 + commits) / 2) / (_MINUTES_A_COMMIT + minutes))


def place(task: Task) -> tuple[int | str, ...]:
    """A sort key for the PRD, by what seldom changes, so that tasks do not move about in a diff."""
    return PRIORITIES.index(task.priority), -sureness(task.findings[0]), task.rule, task.id
