"""A proposal's commits on our branch."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

from ndx.model.errors import NdxError
from ndx.model.hosting import FileChange, Forge, Remote
from ndx.publish.proposal import Proposal
from ndx.publish.seal import sealed
from ndx.report.commit_message import commit_message

_TIMESTAMP = re.compile(rb"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)?|\d+ \w+ ago")
_UNSIGNED = "GitHub did not sign the commits. It does so for the default token and App tokens, not for personal ones."


def same_commits(remote: Remote, branch: str, proposal: Proposal) -> list[str]:
    """The branch's commits, oldest first, if they are the proposal's but for timestamps. Otherwise none."""
    sha = remote.fetch(branch, depth=len(proposal.commits) + 1)
    found: list[str] = []
    for changes in reversed(proposal.commits):
        parents = remote.commit(sha).parents if sha else ()
        if len(parents) != 1 or _timeless(remote.changes(sha)) != _timeless(changes):
            return []
        found.insert(0, sha)
        sha = parents[0]
    return found if sha == proposal.base_sha else []


def write_commits(remote: Remote, proposal: Proposal) -> list[str]:
    shas = [proposal.base_sha]
    for cycle, changes in zip(proposal.result.cycles, proposal.commits, strict=True):
        tree = remote.write_tree(shas[-1], changes)
        shas.append(remote.write_commit(tree, shas[-1], sealed(commit_message(cycle), tree, shas[-1])))
    return shas[1:]


def write_signed_commits(remote: Remote, forge: Forge, proposal: Proposal, warn: Callable[[str], None]) -> list[str]:
    """GitHub makes these, from trees that git has uploaded.

    The API cannot move a branch with a lease, so they are fetched and then pushed like any others. Both trips go
    through refs that are no branches, and so start no workflow.
    """
    drafts = write_commits(remote, proposal)
    upload, download = (f"refs/ndx/signing/{drafts[-1]}-{way}" for way in ("up", "down"))
    remote.push(upload, drafts[-1], None)
    try:
        shas, verified = [proposal.base_sha], True
        for cycle, draft in zip(proposal.result.cycles, drafts, strict=True):
            tree = remote.commit(draft).tree
            sha, verified = forge.write_signed_commit(tree, shas[-1], sealed(commit_message(cycle), tree, shas[-1]))
            shas.append(sha)
        forge.create_ref(download, shas[-1])
        remote.fetch_ref(download, depth=len(shas))
    finally:
        for ref in (upload, download):
            with suppress(NdxError):
                remote.push(ref, "", None)
    if not verified:
        warn(_UNSIGNED)
    return shas[1:]


def _timeless(changes: Sequence[FileChange]) -> set[FileChange]:
    return {
        replace(change, content=_TIMESTAMP.sub(b"", change.content))
        if change.content and ".rex" in change.path.split("/")
        else change
        for change in changes
    }
