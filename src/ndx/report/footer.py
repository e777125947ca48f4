"""The end of a published pull request: how to answer it."""

from collections.abc import Sequence

from ndx.report.markdown import bullets, folded, paragraphs, prose

_ANSWERS = (
    "<sub>**Merge** to accept. **Close** to decline for good; `/ndx restore` takes that back. "
    "Comment `/ndx drop N reason` to decline one cycle, or `/ndx rebase` to rebuild. "
    "If you push here, ndx stops updating the branch. `.rex/` holds its backlog.</sub>"
)


def footer(declined: Sequence[tuple[str, str]]) -> str:
    """`declined` holds the text of each finding that reviewers turned down, and their reason."""
    items = [f"{prose(text, 200)} ({prose(reason, 150)})" for text, reason in declined]
    return paragraphs(folded(f"Recorded as declined ({len(items)})", bullets(items, 10)), _ANSWERS)
