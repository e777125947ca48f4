"""Code that looks unused, but that a person wants kept. No fix may delete it or move it, whatever that fix is for."""

from collections.abc import Iterable

from ndx.acknowledge.kinship import definitions_of, family_of
from ndx.model.findings import Finding
from ndx.model.patch import Patch, Symbol


def objection(patch: Patch, kept: Iterable[Finding]) -> str:
    """Empty if the patch leaves the code of these findings where it is."""
    deleted = {Symbol(path, "") for path, content in patch.files.items() if content is None}
    taken = {*deleted, *patch.removed_symbols, *patch.moved_symbols}
    for finding in (finding for finding in kept if family_of(finding) and finding.files):
        path = finding.files[0]
        for name in sorted(definitions_of(finding)) or [""]:
            if not taken.isdisjoint(Symbol(path, each) for each in (name, name.partition(".")[0], "")):
                return f"It would delete or move `{name or path}`, which is to be kept (finding {finding.hash})."
    return ""
