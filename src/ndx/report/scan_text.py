"""A scan, as lines for a terminal: what matters most, and then the sum of the rest."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ndx.analyze.rules.catalog import RULES
from ndx.analyze.scan import Scan
from ndx.analyze.wording import counted
from ndx.model.backlog import Suppression
from ndx.model.findings import Finding
from ndx.model.preview import Prospect
from ndx.report.backlog_text import suppression_lines
from ndx.report.prospect_text import fix_sentence, heading_lines, verdict_of
from ndx.report.terminal_text import labelled, next_lines

MOST_FINDINGS = 5
MOST_OF_A_RULE = 2  # as long as another rule has something to say
MOST_LOCATIONS = 3
MOST_SKIPPED = 5


def most_important(findings: Sequence[Finding]) -> list[Finding]:
    """They come with the most serious first, and stay in that order. What is only likely waits for what is certain."""
    seen: Counter[str] = Counter()
    repeats = []
    for finding in findings:
        seen[finding.rule] += 1
        repeats.append((bool(finding.doubt), seen[finding.rule] > MOST_OF_A_RULE and finding.severity != "critical"))
    chosen = sorted(range(len(findings)), key=repeats.__getitem__)[:MOST_FINDINGS]
    return [findings[position] for position in sorted(chosen)]


def scan_lines(
    scan: Scan, shown: Sequence[Prospect], suppressed: Sequence[Suppression], everything: bool, where: str = ""
) -> Iterator[str]:
    """`where` is the DIR that the suggested commands need, with a space before it."""
    findings = scan.open_findings(suppressed)
    yield _headline(scan, findings)
    sections = [
        *_findings([each for each in shown if not (everything and each.finding.doubt)]),
        list(_by_doubt(findings)) if everything else [],
        list(_remarks(scan, suppressed)) if everything else [],
        list(suppression_lines(suppressed)) if everything else [],
        list(_rest(findings, shown)),
        list(_caveats(scan, () if everything else suppressed)),
        list(_next_steps(scan, shown, everything, where)),
    ]
    for section in filter(None, sections):
        yield from ("", *section)


def _headline(scan: Scan, findings: Sequence[Finding]) -> str:
    if not scan.code.paths:
        return "0 files: there is no source in a language that ndx reads."
    tally = ", ".join(f"{count:,} {name}" for name, count in Counter(each.severity for each in findings).items())
    verdict = f"{counted(len(findings), 'actionable finding')} ({tally})" if findings else "nothing actionable"
    return f"{counted(len(scan.code.paths), 'file')} in {counted(len(scan.zones), 'zone')}: {verdict}."


def _findings(shown: Sequence[Prospect]) -> Iterator[list[str]]:
    """Why a rule matters is said once."""
    explained = set()
    for prospect in shown:
        rule = prospect.finding.rule
        why = labelled("Why", [] if rule in explained else [RULES[rule].why], 5)
        yield [*heading_lines(prospect.finding, MOST_LOCATIONS), *why, *labelled("Fix", [fix_sentence(prospect)], 5)]
        explained.add(rule)


def _remarks(scan: Scan, suppressed: Sequence[Suppression]) -> Iterator[str]:
    hidden = {each.finding.hash for each in suppressed}
    if remarks := [each for each in scan.findings if not each.actionable and each.hash not in hidden]:
        yield f"Not actionable ({len(remarks):,}):"
        yield from (f"  {finding.hash}  {finding.text}" for finding in remarks)


def _by_doubt(findings: Sequence[Finding]) -> Iterator[str]:
    """Hundreds of findings share a few doubts, so each doubt is said once."""
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.doubt].append(finding)
    for doubt, group in sorted(groups.items(), key=lambda item: -len(item[1])):
        if doubt:
            yield f"Likely unused ({len(group):,}), but {doubt}:"
            yield from (f"  {finding.hash}  {finding.text}" for finding in group)


def _rest(findings: Sequence[Finding], shown: Sequence[Prospect]) -> Iterator[str]:
    seen = {each.finding.hash for each in shown}
    rest = [each for each in findings if each.hash not in seen]
    rules, likely = Counter(each.rule for each in rest), sum(bool(each.doubt) for each in rest)
    if rules:
        yield f"And {len(rest):,} more: {', '.join(f'{count:,} {rule}' for rule, count in rules.most_common())}."
    if likely:
        yield f"Only likely, and so not fixed unless you ask: {likely:,} of those."


def _caveats(scan: Scan, unlisted: Sequence[Suppression]) -> Iterator[str]:
    if unlisted:
        came_back = sum(each.came_back for each in unlisted)
        again = f", of which {came_back:,} came back after a fix" if came_back else ""
        yield f"Suppressed: {counted(len(unlisted), 'acknowledged finding')}{again}."
    yield from (f"Note: {note}" for note in scan.notes)
    skipped = list(scan.skipped.items())
    yield from (f"Skipped: {path} {reason}" for path, reason in skipped[:MOST_SKIPPED])
    if len(skipped) > MOST_SKIPPED:
        yield f"Skipped: {len(skipped) - MOST_SKIPPED} more, which `--format json` lists"


def _next_steps(scan: Scan, shown: Sequence[Prospect], everything: bool, where: str) -> Iterator[str]:
    fixable = [each for each in shown if verdict_of(each) in ("planned", "reducible", "unplanned")]
    steps = {}
    if shown:
        first = (fixable or shown)[0].finding.hash
        steps[f"ndx explain {first}{where}"] = "the evidence, and the planned diff" if fixable else "the evidence"
    if fixable:
        steps[f"ndx self-heal 3{where} --dry-run"] = "make and verify three fixes, and keep none"
    if not everything and len(scan.findings) > len(shown):
        steps[f"ndx analyze{where} --all"] = "every finding"
    if scan.code.paths:
        steps[f"ndx analyze{where} --format html > map.html"] = "the architecture map"
    yield from next_lines(steps)
