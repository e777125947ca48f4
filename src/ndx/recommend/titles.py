"""What a task is called: plain text, in the imperative."""

from collections.abc import Sequence

from ndx.analyze.rules.catalog import RULES
from ndx.model.findings import Finding

_MAX_LENGTH = 120


def title_of(findings: Sequence[Finding]) -> str:
    first = findings[0]
    has_rule = first.rule in RULES and all(finding.files for finding in findings)
    return (RULES[first.rule].title(findings) if has_rule else "") or _from_text(first)


def _from_text(finding: Finding) -> str:
    text = " ".join(finding.text.split())
    text = text if len(text) <= _MAX_LENGTH else text[: _MAX_LENGTH - 3] + "..."
    place = f" in {finding.files[0]}" if len(finding.files) == 1 and finding.files[0] not in text else ""
    return f"Fix{place}: {text}" if finding.actionable else text
