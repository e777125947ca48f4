"""One cycle, as a reviewer reads it: what it gains and why it is safe, with the rest folded."""

from collections.abc import Sequence
from posixpath import basename

from ndx.analyze.rules.catalog import RULES
from ndx.analyze.wording import counted
from ndx.model.findings import Finding
from ndx.model.results import Cycle, ModelUsage
from ndx.report.cycle_diagram import cycle_diagram
from ndx.report.links import WebLinks
from ndx.report.markdown import bullets, code, folded, paragraphs, prose
from ndx.report.run_evidence import evidence_sentence

MOST_LOCATIONS = 3


def cycle_title(cycle: Cycle) -> str:
    return cycle.patch.title or cycle.task.title


def cycle_section(cycle: Cycle, links: WebLinks, earlier: Sequence[Cycle], most: int) -> str:
    """What an `earlier` cycle has said is not repeated, and lists end at `most`."""
    evidence = evidence_sentence(cycle)
    verdict, _, why = evidence.partition(": ")
    is_said = evidence in map(evidence_sentence, earlier)
    safety = f"**{verdict}** in the same way." if is_said else f"**{verdict}:** {prose(why)}"
    author = f"**Written by a model** ({usage_phrase(cycle.usage)})." if cycle.usage else ""
    gain = cycle.patch.gain or " ".join(cycle.patch.steps[:1])
    return paragraphs(
        f"## Cycle {cycle.number}: {prose(cycle_title(cycle), 150)}",
        " ".join(filter(None, [prose(gain, 300), author, safety])),
        folded(f"Details: {_size(cycle)}", _details(cycle, links, earlier, most)),
    )


def finding_line(finding: Finding, links: WebLinks, sha: str) -> str:
    shown = finding.locations[:MOST_LOCATIONS]
    paths = {location.path for location in shown}
    # The folders need not be read twice.
    short = all(path in finding.text for path in paths) and len(set(map(basename, paths))) == len(paths)
    places = ", ".join(links.line(location, sha, short) for location in shown)
    return prose(finding.text) + (f" ({places})" if places else "")


def usage_phrase(usage: ModelUsage) -> str:
    if not (usage.input_tokens or usage.output_tokens):
        return f"{code(usage.model)}, tokens not reported"
    return f"{code(usage.model)}, {usage.input_tokens:,} input and {usage.output_tokens:,} output tokens"


def _details(cycle: Cycle, links: WebLinks, earlier: Sequence[Cycle], most: int) -> str:
    rule = next((finding.rule for finding in cycle.findings), "")
    is_explained = any(finding.rule == rule for other in earlier for finding in other.findings)
    parent = earlier[-1].commit if earlier else links.base
    findings = [finding_line(finding, links, parent) for finding in cycle.findings]
    commit = f" in {links.commit(cycle.commit)}" if cycle.commit else ""
    return paragraphs(
        _labelled("Fixed" if cycle.outcome == "fixed" else "Reduced", findings, most),
        _labelled("Still open", [prose(finding.text) for finding in cycle.remaining], most),
        f"**Why it matters:** {prose(RULES[rule].why)}" if rule in RULES and not is_explained else "",
        _labelled("What changed", [prose(step) for step in cycle.patch.steps], most),
        cycle_diagram(cycle) if most > 1 else "",
        _labelled("Checked", [prose(_sentence(claim), 300) for claim in cycle.verified], most),
        f"Made by {code(cycle.fixer)}{commit}.",
    )


def _size(cycle: Cycle) -> str:
    lines = [line for line in cycle.diff.split("\n") if not line.startswith(("+++ ", "--- "))]
    added, removed = (sum(line.startswith(sign) for line in lines) for sign in "+-")
    return counted(len(cycle.patch.files), "file") + (f", +{added} \u2212{removed}" if added or removed else "")


def _labelled(label: str, items: list[str], most: int) -> str:
    if not items:
        return ""
    return f"**{label}:** {items[0]}" if len(items) == 1 else f"**{label}:**\n{bullets(items, most)}"


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:].removesuffix(".") + "."
