"""What must hold before a run starts."""

import os
from collections.abc import Collection, Mapping

from ndx.adapters.git.checkout.repository import UNTRACKED, Head, Repository
from ndx.model.errors import NdxError

_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}


def require_ready(repository: Repository, head: Head) -> dict[str, str]:
    """Gives the status: untracked files, and edits in `.rex/`."""
    if not head.commit:
        raise NdxError("The repository has no commit yet.", "Commit the files first: `git add . && git commit`.")
    if operation := unfinished_operation(repository):
        raise NdxError(f"A {operation} is in progress.", f"Finish it, or run `git {operation} --abort`.")
    status = repository.status()
    if changed := uncommitted(status):
        remedy = "Commit them, or put them aside with `git stash`."
        raise NdxError(f"There are uncommitted changes in {some_of(changed)}.", remedy)
    return status


def unfinished_operation(repository: Repository) -> str:
    return next((name for marker, name in _UNFINISHED.items() if (repository.git_folder / marker).exists()), "")


def uncommitted(status: Mapping[str, str]) -> list[str]:
    return [path for path, letters in status.items() if letters != UNTRACKED and not in_rex(path)]


def in_rex(path: str) -> bool:
    return ".rex" in path.split("/")[:-1]


def is_checked_out(repository: Repository, ref: str) -> bool:
    """In any worktree."""
    return f"branch {ref}" in repository.run("worktree", "list", "--porcelain").splitlines()


def some_of(paths: Collection[str]) -> str:
    more = f" and {len(paths) - 3} more" if len(paths) > 3 else ""
    return ", ".join(sorted(paths)[:3]) + more


def require_usable_branch(repository: Repository, head: Head, branch: str) -> None:
    ref = f"refs/heads/{branch}"
    if ref == head.ref:
        return
    another = "choose another name with `--branch`"
    if branch.startswith("-") or branch in ("HEAD", "@") or not repository.attempt("check-ref-format", ref).ok:
        raise NdxError(f"`{branch}` is not a valid name for a branch.", "Give `--branch` a name such as `ndx/tidy`.")
    for other in repository.run("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").splitlines():
        if branch.startswith(f"{other}/") or other.startswith(f"{branch}/"):
            raise NdxError(f"git cannot have a branch `{branch}` beside `{other}`.", f"Rename that, or {another}.")
    if not repository.resolve(ref):
        return
    if is_checked_out(repository, ref):
        raise NdxError(f"`{branch}` is checked out in another worktree.", f"Run ndx there, or {another}.")
    if not _is_merged(repository, ref):
        raise NdxError(
            f"The branch `{branch}` has commits that are not in the checked-out one.",
            f"Carry on there (`git switch {branch}`), start afresh (`git branch -D {branch}`), or {another}.",
        )


def _is_merged(repository: Repository, ref: str) -> bool:
    if repository.attempt("merge-base", "--is-ancestor", ref, "HEAD").ok:
        return True
    # After a squash or a rebase the commits differ, but merging them again would change nothing.
    merged = repository.attempt("merge-tree", "--write-tree", "HEAD", ref)
    return merged.ok and os.fsdecode(merged.stdout).strip() == repository.run("rev-parse", "HEAD^{tree}")
