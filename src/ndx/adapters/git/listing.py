"""Which files git would track under a folder. Asks git where there is one, and needs none."""

import os
import posixpath
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from ndx.adapters.process.environment import GIT_LOCATION

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SUBMODULE_MODE = "160000"
_NEVER_SOURCE = frozenset({".git", ".hg", ".svn", "node_modules", "__pycache__", ".tox", ".nox"})
_ENVIRONMENT_MARKS = frozenset({"pyvenv.cfg", "CACHEDIR.TAG"})


@dataclass
class FileListing:
    """Paths relative to the folder. Those in the rest of its repository start with `../`."""

    paths: set[str] = field(default_factory=set)
    untracked: set[str] = field(default_factory=set)
    submodules: set[str] = field(default_factory=set)  # not in `paths`; nested repositories too
    from_git: bool = False
    sparse: set[str] = field(default_factory=set)  # those of `paths` that git need not keep on the disk


def list_files(directory: Path) -> FileListing:
    listing = _ask_git(directory)
    # A folder that git ignores as a whole, such as an installed package, is a project of its own.
    if listing and any(not path.startswith("../") for path in listing.paths):
        return listing
    listing = FileListing()
    _walk(str(directory), "", (), listing)
    return listing


def _ask_git(directory: Path) -> FileListing | None:
    directory = directory.resolve()
    if not any(os.path.lexists(folder / ".git") for folder in (directory, *directory.parents)):
        return None
    import subprocess

    # A repository's own config may name a program as its file system monitor, and a scan runs none of its code.
    command = ["git", "-c", "core.fsmonitor=false", "ls-files", "-z", "-t", "--stage", "--others", "--exclude-standard"]
    env = {name: value for name, value in os.environ.items() if name not in GIT_LOCATION}
    env["GIT_LITERAL_PATHSPECS"] = "0"
    try:
        done = subprocess.run([*command, "--", ":/"], cwd=directory, env=env, capture_output=True, check=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    return _parse(os.fsdecode(done.stdout).split("\0")[:-1])


def _parse(entries: list[str]) -> FileListing:
    listing = FileListing(from_git=True)
    for entry in entries:
        tag, rest = entry[0], entry[2:]
        path = rest if tag == "?" else rest.partition("\t")[2]
        if path.endswith("/") or (tag != "?" and rest.startswith(_SUBMODULE_MODE)):
            listing.submodules.add(path.rstrip("/"))
        else:
            {"?": listing.untracked, "S": listing.sparse}.get(tag, listing.paths).add(path)
    listing.untracked = _without_environments(listing.untracked)
    listing.paths |= listing.untracked | listing.sparse
    return listing


def _without_environments(paths: set[str]) -> set[str]:
    """Installed packages and caches that nobody has told git to ignore."""
    marked = (posixpath.split(path) for path in paths)
    folders = tuple(f"{folder}/" for folder, name in marked if name in _ENVIRONMENT_MARKS and folder.strip("./"))
    return {path for path in paths if not path.startswith(folders) and _NEVER_SOURCE.isdisjoint(path.split("/"))}


_Ignores = tuple[tuple[str, "GitIgnoreSpec"], ...]  # each with its folder, the innermost first


def _walk(root: str, folder: str, ignores: _Ignores, listing: FileListing) -> None:
    try:
        entries = {entry.name: entry for entry in os.scandir(f"{root}/{folder}")}
    except OSError:
        return
    if folder and ".git" in entries:
        listing.submodules.add(folder.rstrip("/"))
    if folder and (".git" in entries or not _ENVIRONMENT_MARKS.isdisjoint(entries)):
        return
    if ".gitignore" in entries and entries[".gitignore"].is_file(follow_symlinks=False):
        ignores = ((folder, _read_ignores(Path(root, folder, ".gitignore"))), *ignores)
    for name, entry in entries.items():
        path = f"{folder}{name}/" if entry.is_dir(follow_symlinks=False) else folder + name
        if name in _NEVER_SOURCE or (ignores and _is_ignored(path, ignores)):
            continue
        if path[-1] == "/":
            _walk(root, path, ignores, listing)
        else:
            listing.paths.add(path)


def _read_ignores(file: Path) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    def is_valid(line: str) -> bool:
        try:
            GitIgnoreSpec.from_lines([line])
        except ValueError:  # git passes over such a line too
            return False
        return True

    return GitIgnoreSpec.from_lines(filter(is_valid, file.read_text("utf-8-sig", "replace").splitlines()))


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    verdicts = (spec.check_file(path[len(folder) :]).include for folder, spec in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)
