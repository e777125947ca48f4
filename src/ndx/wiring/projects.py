"""The projects of a repository, for a job each."""

import posixpath
import re
from pathlib import Path

from ndx.adapters.disk.files import read_snapshot
from ndx.adapters.git.listing import list_files
from ndx.model.snapshot import Snapshot

_MANIFESTS = ("pyproject.toml", "setup.py", "package.json")
_NO_PROJECTS_BELOW = re.compile(
    r"(^|/)(\.[^/]+|_*(tests?|fixtures?|testdata|e2e|examples?|samples?|docs?|templates?|vendor(ed)?|third_party)_*)(/|$)"
)
_PYTHON_PROJECT = re.compile(r"^\[(project|build-system|tool\.poetry)\]", re.MULTILINE)


def find_projects(directory: Path) -> list[str]:
    """The outermost folders with a manifest of their own, and every folder that has a `.rex/`."""
    snapshot = read_snapshot(directory)
    folders = {posixpath.dirname(path) for path in snapshot.paths if posixpath.basename(path) in _MANIFESTS}
    found = {folder for folder in folders if not _NO_PROJECTS_BELOW.search(folder) and _is_project(snapshot, folder)}
    outermost = {folder for folder in found if not any(_contains(other, folder) for other in found)}
    with_state = (path.rpartition("/.rex/") for path in (f"/{each}" for each in list_files(directory).paths))
    chosen = {folder[1:] for folder, mark, _ in with_state if mark and not _NO_PROJECTS_BELOW.search(folder)}
    return sorted(folder or "." for folder in outermost | chosen) or ["."]


def _is_project(snapshot: Snapshot, folder: str) -> bool:
    """The root of a workspace only gathers projects."""
    texts = {name: snapshot.text(posixpath.join(folder, name)) for name in (*_MANIFESTS, "pnpm-workspace.yaml")}
    gathers = (
        '"workspaces"' in texts["package.json"]
        or "packages:" in texts["pnpm-workspace.yaml"]
        or "[tool.uv.workspace]" in texts["pyproject.toml"]
    )
    return not gathers and bool(
        texts["setup.py"] or texts["package.json"] or _PYTHON_PROJECT.search(texts["pyproject.toml"])
    )


def _contains(outer: str, inner: str) -> bool:
    return outer != inner and (not outer or inner.startswith(f"{outer}/"))
