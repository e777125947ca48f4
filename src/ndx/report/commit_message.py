"""A cycle as a commit message."""

from collections.abc import Sequence
from textwrap import fill

from ndx.model.results import Cycle
from ndx.report.cycle_section import cycle_title
from ndx.report.markdown import paragraphs, plain
from ndx.report.run_evidence import evidence_sentence

MOST_ITEMS = 30


def commit_message(cycle: Cycle) -> str:
    findings = [f"{finding.text} [{finding.hash}]" for finding in cycle.findings]
    trailers = [f"Ndx-Cycle: {cycle.number}", f"Ndx-Fixer: {plain(cycle.fixer)}"]
    if cycle.usage:
        trailers.append(f"Ndx-Model: {plain(cycle.usage.model)}")
    message = paragraphs(
        plain(as_subject(cycle_title(cycle).replace("`", ""), cycle.is_conventional), 100),
        fill(plain(cycle.patch.gain), 72, break_long_words=False, break_on_hyphens=False),
        # Not "Fixes", which GitHub would read together with the text that follows.
        _listed("Findings removed" if cycle.outcome == "fixed" else "Findings reduced", findings),
        _listed("Changes", cycle.patch.steps),
        fill(evidence_sentence(cycle), 72, break_on_hyphens=False),
        _listed("Checked", cycle.verified),
        "\n".join(trailers),
    )
    return message + "\n"


def as_subject(title: str, is_conventional: bool) -> str:
    return f"refactor: {title[:1].lower()}{title[1:]}" if is_conventional else title


def _listed(heading: str, items: Sequence[str]) -> str:
    more = [f"and {len(items) - MOST_ITEMS} more"] if len(items) > MOST_ITEMS else []
    return "\n".join([f"{heading}:", *map(_bullet, [*items[:MOST_ITEMS], *more])]) if items else ""


def _bullet(text: str) -> str:
    return fill("- " + plain(text), 72, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
