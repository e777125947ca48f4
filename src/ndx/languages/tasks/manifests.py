"""Reading settings that may be missing, broken or of the wrong shape."""

import posixpath
import tomllib
from collections import Counter
from dataclasses import replace
from typing import Any

from ndx.model.snapshot import Snapshot

PYTHON_MANIFESTS = ("pyproject.toml", "setup.py", "Pipfile", "requirements.txt", "manage.py")
_ASIDE = frozenset(
    "doc docs website example examples sample samples demo demos test tests __tests__ e2e fixtures __fixtures__ "  # noqa: SIM905
    "template templates bench benchmark benchmarks playground vendor node_modules".split()
)


def toml_of(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return {}


def section(document: object, *keys: str) -> dict[str, Any]:
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, dict) else {}


def strings(value: object) -> list[str]:
    """One string, or those of a list."""
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]


def is_aside(folder: str) -> bool:
    """Whether a manifest here belongs to an example, a fixture or the docs."""
    return any(part in _ASIDE or part.startswith(".") for part in folder.split("/"))


def python_folder(snapshot: Snapshot) -> str:
    """Where the Python project is, in a repository such as `backend/` and `frontend/`. Usually the top, `""`."""
    places = [posixpath.split(path) for path in snapshot.ordered if path.endswith(PYTHON_MANIFESTS)]
    folders = {folder for folder, name in places if name in PYTHON_MANIFESTS and not is_aside(folder)}
    sources = [path for path in snapshot.ordered if path.endswith(".py")]
    sizes = Counter({folder: sum(path.startswith(f"{folder}/") for path in sources) for folder in sorted(folders)})
    if "" in folders or not folders:
        return ""
    folder, size = sizes.most_common(1)[0]
    return folder if size > len(sources) / 2 else ""


def within(snapshot: Snapshot, folder: str) -> Snapshot:
    """The same files, as seen from one of the folders."""
    if not folder:
        return snapshot
    up = "../" * (folder.count("/") + 1)
    inside = {path.removeprefix(f"{folder}/"): path for path in snapshot.paths if path.startswith(f"{folder}/")}
    others = (path for path in (*snapshot.ordered, *snapshot.surroundings) if not path.startswith(f"{folder}/"))
    outside = {up + path if path.startswith("../") else posixpath.relpath(path, folder): path for path in others}
    real = inside | outside
    seen = Snapshot(frozenset(inside), lambda path: snapshot.read(real[path]) if path in real else b"")
    return replace(seen, surroundings=tuple(outside), name=posixpath.basename(folder))
