"""Takes unused packages out of a manifest and its lock file."""

from collections.abc import Iterator, Sequence

from ndx.analyze.ages import last_uses
from ndx.analyze.wording import counted
from ndx.execute.fixers.draft import named, refusal
from ndx.execute.fixers.interface import Assignment
from ndx.execute.fixers.lock_files import lock_files, updated_lock
from ndx.languages.editor import CannotEditError
from ndx.languages.python.requirements import without_requirements
from ndx.model.findings import Finding
from ndx.model.patch import Patch, Refusal
from ndx.model.shell import Shell
from ndx.model.snapshot import Snapshot

_MOST_ALONE = 3


class RemoveDependency:
    name = "remove-dependency"

    def __init__(self, shell: Shell | None) -> None:
        """With no shell, as for a preview, lock files are left out."""
        self._shell = shell

    def handles(self, rule: str) -> bool:
        return rule == "unused-dependency"

    def propose(self, assignment: Assignment) -> Iterator[Patch | Refusal]:
        ready = [finding for finding in assignment.findings if len(finding.files) == 1]
        if not ready:
            first = assignment.findings[0]
            yield refusal(f"`{first.files[1]}` is unused, but imports `{first.symbols[0].name}` and has to go first")
            return
        together = tuple(finding for finding in ready if finding.files == ready[0].files)
        for group in dict.fromkeys([together, *((finding,) for finding in ready[:_MOST_ALONE])]):
            try:
                yield self._removal(assignment.scan.code.snapshot, group)
            except CannotEditError as error:
                yield refusal(error)
                return  # the manifest or its lock file is at fault, not the choice of packages

    def _removal(self, snapshot: Snapshot, findings: Sequence[Finding]) -> Patch:
        from ndx.languages.javascript.edits.manifest import without_packages  # loads a parser

        path, names = findings[0].files[0], sorted(finding.symbols[0].name for finding in findings)
        without = without_packages if path.endswith(".json") else without_requirements
        manifest = {path: without(snapshot.read(path), names)}
        shell = self._shell
        locks = (
            {lock: updated_lock(shell, snapshot, lock, manifest) for lock in lock_files(snapshot, path)}
            if shell
            else {}
        )
        steps = [
            f"Removed {named(names)} from `{path}`: no code, script or config uses {'them' if names[1:] else 'it'}."
        ]
        steps += [
            f"Had the package manager update `{lock}`. No other package's version changes."
            for lock, content in locks.items()
            if content != snapshot.read(lock)
        ]
        return Patch(
            manifest | locks,
            f"Remove the unused {'dependencies' if names[1:] else 'dependency'} {named(names, '')}",
            (*steps, *last_uses(findings)),
            gain=f"{counted(len(names), 'dependency', 'dependencies')} fewer to install, update and audit.",
        )
