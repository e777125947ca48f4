"""The Analyze step: every rule, over one codebase."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

from ndx.analyze.ages import with_history
from ndx.analyze.project import Project
from ndx.analyze.rules.catalog import RULES
from ndx.analyze.scan import Scan
from ndx.languages.codebase import Codebase
from ndx.model.findings import SEVERITIES, Finding


def scan(code: Codebase) -> Scan:
    with collector_paused():
        project = Project(code)
        rules = [rule for rule in RULES.values() if code.config.rule(rule.name).enabled]
        results = [result for rule in rules for result in rule.check(project)]
        found = [result for result in results if isinstance(result, Finding)]
        unused = with_history(project, [each for each in found if RULES[each.rule].family])
        findings = sorted([*unused, *(each for each in found if not RULES[each.rule].family)], key=_rank)
        notes = dict.fromkeys(result for result in results if isinstance(result, str))
        return Scan(code, project.zones, project.zoning.zone_of, tuple(findings), tuple(notes))


@contextmanager
def collector_paused() -> Iterator[None]:
    """A scan makes many small objects and keeps them all, so looking for garbage among them only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


_RULE_ORDER = {name: position for position, name in enumerate(RULES)}


def _rank(finding: Finding) -> tuple[bool, int, int, int, tuple[str, ...], str]:
    severity = SEVERITIES.index(finding.severity)
    return not finding.actionable, -severity, _RULE_ORDER[finding.rule], -finding.size, finding.files, finding.text
