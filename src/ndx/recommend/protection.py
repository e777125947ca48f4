"""Code that looks unused, but that a person wants kept. No fix may delete it or move it, whatever that fix is for."""

from collections.abc import Iterable

from ndx.acknowledge.kinship import definitions_of, family_of
from ndx.model.findings import Finding
from ndx.model.patch import Patch, Symbol


def unused_symbols(findings: Iterable[Finding]) -> frozenset[Symbol]:
    """A file has an empty name. The names come from the subjects, since the PRD has no symbols."""
    unused = (finding for finding in findings if family_of(finding) and finding.files)
    return frozenset(Symbol(each.files[0], name) for each in unused for name in definitions_of(each) or [""])


def objection(patch: Patch, kept: Iterable[Symbol]) -> str:
    """Empty if the patch leaves these where they are."""
    deleted = {Symbol(path, "") for path, content in patch.files.items() if content is None}
    taken = {*deleted, *patch.removed_symbols, *patch.moved_symbols}
    for path, name in sorted(kept):
        if not taken.isdisjoint(Symbol(path, each) for each in (name, name.partition(".")[0], "")):
            return f"It would delete or move `{name or path}`, which is acknowledged or deferred."
    return ""
