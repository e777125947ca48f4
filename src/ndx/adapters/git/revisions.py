"""Reading commits without checking them out."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ndx.adapters.git.origin import git_answer, git_bytes, git_text
from ndx.model.errors import NdxError
from ndx.model.hosting import FileChange


def read_changes(repository: Path, sha: str) -> tuple[FileChange, ...]:
    """What a commit changes against its parent."""
    fields = git_text(repository, "diff-tree", "-r", "-z", "--root", "--no-renames", "--no-commit-id", sha).split("\0")
    changes = []
    for status, path in zip(fields[:-1:2], fields[1::2], strict=True):
        old_mode, mode, _, blob, letter = status.lstrip(":").split()
        if letter == "D":
            changes.append(FileChange(path, old_mode, None))
        else:
            changes.append(FileChange(path, mode, git_bytes(repository, "cat-file", "blob", blob)))
    return tuple(changes)


def locate(directory: Path) -> tuple[Path, str]:
    """The root of the repository around a folder, and the folder's path from there."""
    root = git_answer(directory, "rev-parse", "--show-toplevel") if directory.is_dir() else ""
    if not root:
        raise NdxError(f"`{directory}` is not a folder in a git repository.", "Name the folder of a git checkout.")
    return Path(root), git_text(directory, "rev-parse", "--show-prefix").rstrip("/") or "."


def fork_point(repository: Path, base: str) -> str:
    """Where HEAD parted from `base`, so that what `base` gained since is not counted as removed."""
    sha = git_answer(repository, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{base}^{{commit}}")
    if not sha:
        raise NdxError(f"There is no commit or branch called `{base}`.", "Fetch it, or name another with `--base`.")
    if found := git_answer(repository, "merge-base", sha, "HEAD"):
        return found
    raise NdxError(f"HEAD and `{base}` have no commit in common here.", "Fetch more history: `git fetch --unshallow`.")


@contextmanager
def exported(repository: Path, sha: str, name: str) -> Iterator[Path]:
    """A commit's plain files in a temporary repository called `name`. No filter runs, and no link is made."""
    objects = git_text(repository, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    entries = git_bytes(repository, "ls-tree", "-r", "-z", "--full-tree", sha).split(b"\0")
    plain = b"".join(entry + b"\0" for entry in entries if entry.startswith(b"100"))
    with TemporaryDirectory(prefix="ndx-") as scratch:
        root = Path(scratch, name)
        root.mkdir()
        git_text(root, "init", "--quiet", "--template=", f"--object-format={'sha1' if len(sha) == 40 else 'sha256'}")
        (root / ".git/objects/info/alternates").write_bytes(os.fsencode(objects))
        git_text(root, "update-index", "-z", "--index-info", stdin=plain)
        git_text(root, "checkout-index", "--all", GIT_CONFIG_GLOBAL=os.devnull, GIT_CONFIG_NOSYSTEM="1")
        yield root
