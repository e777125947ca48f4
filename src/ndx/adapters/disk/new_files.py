"""Creates files in a repository, and never replaces one."""

import os
from pathlib import Path

from ndx.model.errors import NdxError


def is_taken(root: Path, path: str) -> bool:
    """For a YAML file, under either ending. A link counts, wherever it leads."""
    return any(os.path.lexists(root / name) for name in (path, path.removesuffix(".yml") + ".yaml"))


def require_creatable(root: Path, path: str) -> None:
    for folder in Path(path).parents[:-1]:
        if (root / folder).is_symlink():
            raise NdxError(
                f"{folder} is a symbolic link, and ndx never writes through one.", "Put a copy in its place."
            )
        if (root / folder).exists() and not (root / folder).is_dir():
            raise NdxError(f"{folder} is a file, so it cannot hold {path}.", "Move it out of the way.")


def create(root: Path, path: str, text: str) -> None:
    (root / path).parent.mkdir(parents=True, exist_ok=True)
    stream = (root / path).open("xb")
    try:
        with stream:
            stream.write(text.encode())
    except OSError:
        (root / path).unlink()  # half a file would be kept by the next try
        raise
