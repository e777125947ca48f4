"""A review as a comment, as terminal text and as JSON."""

from collections.abc import Iterator
from typing import Any

from ndx.analyze.rules.catalog import RULES
from ndx.analyze.wording import counted
from ndx.model.findings import Finding
from ndx.model.review import Review
from ndx.report.cycle_section import finding_line
from ndx.report.json import finding_document
from ndx.report.links import WebLinks
from ndx.report.markdown import bullets, code, folded, paragraphs, prose

COMMENT_LIMIT = 65_000  # leaves room for the comment's hidden key


def headline(review: Review) -> str:
    kinds = {"adds": review.added, "worsens": review.worse, "removes": review.removed, "reduces": review.reduced}
    parts = [f"{verb} {counted(len(findings), 'finding')}" for verb, findings in kinds.items() if findings]
    return f"This change {', '.join(parts) or 'adds and removes no findings'}."


def review_comment(review: Review, links: WebLinks, head: str) -> str:
    drafts = (_comment(review, links, head, most) for most in (20, 5, 1, 0))
    return next(draft for draft in drafts if len(draft.encode()) <= COMMENT_LIMIT)


def review_lines(review: Review) -> Iterator[str]:
    for label, findings in _kinds(review).items():
        for finding in findings:
            yield f"{label}  {finding.severity}  {finding.rule}  {finding.hash}{_mark(review, finding)}"
            yield f"  {finding.text}"
            if label in ("added", "worse"):
                yield from (f"    {path}:{line}  {note}".rstrip() for path, line, note in finding.locations[:4])
    for each in review.suppressed:
        yield f"acknowledged ({each.match}, {each.score:.2f})  {each.finding.text}"
    yield headline(review)


def review_document(review: Review) -> dict[str, Any]:
    return {
        **{label: [finding_document(finding) for finding in findings] for label, findings in _kinds(review).items()},
        "suppressed": [
            {"finding": finding_document(each.finding), "match": each.match, "score": each.score, "entry": each.entry}
            for each in review.suppressed
        ],
        "cameBack": [each.hash for each in (*review.added, *review.worse) if each.hash in review.came_back],
        "claims": [{"cycle": each.cycle, "text": each.text, "holds": each.holds} for each in review.verdicts],
    }


def _mark(review: Review, finding: Finding) -> str:
    return " (it was fixed once, and came back)" if finding.hash in review.came_back else ""


def _kinds(review: Review) -> dict[str, tuple[Finding, ...]]:
    return {"added": review.added, "worse": review.worse, "removed": review.removed, "reduced": review.reduced}


def _comment(review: Review, links: WebLinks, head: str, most: int) -> str:
    new, worse = (
        [f"{each.severity}: {finding_line(each, links, head)} {code(each.hash)}{_mark(review, each)}" for each in some]
        for some in (review.added, review.worse)
    )
    rules = dict.fromkeys(finding.rule for finding in (*review.added, *review.worse))
    sections = {
        "Added": new,
        "Made worse": worse,
        "Removed": [prose(finding.text) for finding in review.removed],
        "Reduced": [prose(finding.text) for finding in review.reduced],
    }
    acknowledged = [f"{prose(each.finding.text)} ({each.match}, score {each.score:.2f})" for each in review.suppressed]
    return paragraphs(
        "### Architecture review" + ("" if links.folder == "." else f" of {code(links.folder)}"),
        f"{headline(review)} Reviewed at {links.commit(head)}.",
        _verdicts(review, most),
        *(f"**{label}**\n{bullets(items, most)}" for label, items in sections.items() if items),
        folded("Why it matters", "\n".join(f"- {code(rule)}: {prose(RULES[rule].why)}" for rule in rules)),
        folded(f"Acknowledged ({len(acknowledged)})", bullets(acknowledged, most)),
        'To keep one, run `ndx ack HASH --reason "..."` and commit `.rex/`.' if rules else "",
    )


def _verdicts(review: Review, most: int) -> str:
    broken = [f"Cycle {each.cycle}: {prose(each.text)}" for each in review.verdicts if not each.holds]
    if broken:
        return f"**A fresh scan still has findings that this pull request claims to fix:**\n{bullets(broken, most)}"
    claims = counted(len(review.verdicts), "claimed fix", "claimed fixes")
    return f"A fresh scan confirms the {claims}." if review.verdicts else ""
