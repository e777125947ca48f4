"""Finding, reading and writing the files in `.rex/`."""

import os
from contextlib import suppress
from pathlib import Path

from ndx.adapters.state.saved.text import read_limited
from ndx.model.errors import NdxError


def yaml_path(directory: Path, path: str) -> str:
    """`path`, or its twin that ends in `.yaml` if that is the one that exists."""
    twin = path.removesuffix(".yml") + ".yaml"
    if not os.path.lexists(directory / twin):
        return path
    if os.path.lexists(directory / path):
        raise NdxError(f"Both {path} and {twin} exist.", "Keep one of them.")
    return twin


def read_file(directory: Path, path: str, megabytes: int) -> bytes | None:
    """None if there is no such file."""
    file = directory / path
    if not os.path.lexists(file):
        return None
    if not Path(os.path.realpath(file)).is_relative_to(repository_of(directory)):
        raise NdxError(f"{path} is a link that leads out of the repository.", "Replace it with a plain file.")
    if not os.path.isfile(file):
        raise NdxError(f"{path} is not a file.", "Replace it with a plain file, or delete it.")
    return read_limited(file, path, megabytes)


def repository_of(directory: Path) -> Path:
    start = directory.resolve()
    return next((folder for folder in (start, *start.parents) if os.path.exists(folder / ".git")), start)


def folder_in_repository(directory: Path) -> str:
    """The way from the repository's root; "." for the root itself, and where there is no repository."""
    return directory.resolve().relative_to(repository_of(directory)).as_posix()


def refuse_links(directory: Path, path: str) -> None:
    for part in (Path(path).parent, Path(path)):
        if os.path.islink(directory / part):
            raise NdxError(f"{part} is a symbolic link, and ndx never writes through one.", "Put a copy in its place.")


def write_atomically(directory: Path, path: str, data: bytes) -> None:
    refuse_links(directory, path)
    file = directory / path
    draft = file.with_name(f".{file.name}.{os.getpid()}.ndx-draft")
    try:
        file.parent.mkdir(exist_ok=True)
        for abandoned in file.parent.glob(f".{file.name}.*.ndx-draft"):  # by a run that was killed
            abandoned.unlink(missing_ok=True)
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        with suppress(FileNotFoundError):
            draft.chmod(file.stat().st_mode)
        draft.replace(file)
    except OSError as error:
        remedy = "It is unchanged. Check the free space and the permissions, then try again."
        raise NdxError(f"Cannot write {path}: {error.strerror}.", remedy) from None
    finally:
        with suppress(OSError):
            draft.unlink()
