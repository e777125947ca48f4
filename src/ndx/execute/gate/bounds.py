"""Step 1: a patch changes something, stays where it may write, and is small enough to review."""

from collections.abc import Callable

from ndx.execute.diff import changed_lines
from ndx.languages.codebase import Codebase
from ndx.model.patch import Patch, Refusal

_RESERVED = (".git", ".github", ".rex")


def check_bounds(code: Codebase, patch: Patch, why_unwritable: Callable[[str], str]) -> Refusal | None:
    for path in sorted(patch.files):
        if reason := _why_out_of_bounds(code, patch, path) or why_unwritable(path):
            return Refusal(f"`{path}` {reason}.")
    size, limit = changed_lines(code.snapshot, patch), code.config.limits.changed_lines
    if size > limit:
        return Refusal(f"The patch changes {size:,} lines, and `limits.changed-lines` allows {limit:,}.")
    return None if patch.files else Refusal("The patch changes nothing.")


def _why_out_of_bounds(code: Codebase, patch: Patch, path: str) -> str:
    parts = path.split("/")
    if {"", ".", ".."}.intersection(parts) or "\0" in path:
        return "is outside the project's folder"
    if reserved := [part for part in parts if part.lower() in _RESERVED]:
        return f"is in `{reserved[0]}`, which no fix may touch"
    if path in code.snapshot.skipped:
        return f"was not scanned ({code.snapshot.skipped[path]})"
    is_deleted = patch.files[path] is None and path not in patch.moved_files
    if is_deleted and path in code.facts and code.role(path) == "test" and path not in patch.removed_tests:
        return "is a test, which goes only with the code that it tests"
    return code.why_read_only(path)


def check_new_files(before: Codebase, after: Codebase, patch: Patch) -> Refusal | None:
    """What can be told only from the result: it parses, and nothing has moved to where no rule looks."""
    for path in sorted(patch.files.keys() & after.facts.keys()):
        if error := after.facts[path].error:
            return Refusal(f"`{path}` would not parse: {error}")
        if reason := after.why_read_only(path):
            return Refusal(
                f"`{path}` {reason}." if path not in before.facts else f"After the patch, `{path}` {reason}."
            )
    return None
