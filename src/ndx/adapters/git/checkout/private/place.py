"""The temporary folder that holds a run's private checkout."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from ndx.adapters.git.checkout.exclusion import uninterrupted
from ndx.adapters.git.checkout.private.tree import delete

_PREFIX = "ndx-run-"


@contextmanager
def place_for(user_root: Path) -> Iterator[Path]:
    """Has the same name each time, so that messages repeat and tools do not pile up a cache for each run."""
    home = _home(user_root)
    place = home / (_PREFIX + hashlib.sha256(os.fsencode(user_root)).hexdigest()[:8])
    with ExitStack() as stack:
        while not _claim(place, stack):
            place = home / (_PREFIX + os.urandom(4).hex())
        try:
            yield place
        finally:
            with uninterrupted(), suppress(OSError):
                delete(place)


def remove_leftovers(user_root: Path) -> None:
    """Those of killed runs, in whatever repository. A run that is alive holds a lock on its own."""
    for place in _home(user_root).glob(_PREFIX + "[0-9a-f]" * 8):
        with suppress(OSError), _locked(place):
            delete(place)


def root_in(place: Path, user_root: Path) -> Path:
    """An empty folder with links to the checkout's neighbours around it, for `../library` and settings further up."""
    ancestors = [each for each in user_root.parents if each == user_root.parent or not place.is_relative_to(each)]
    folder = place
    for ancestor in reversed(ancestors):
        folder = folder / "_"
        folder.mkdir()
        with suppress(PermissionError):
            for name in set(os.listdir(ancestor)) - {"_", ".git", place.name}:
                if ancestor / name != user_root:
                    (folder / name).symlink_to(ancestor / name)
    root = folder / (user_root.name or "_")
    root.mkdir()
    return root


def _home(user_root: Path) -> Path:
    """Not the cache folder: some tools pass over every file that has a hidden folder above it."""
    home = Path(tempfile.gettempdir()).resolve()
    return Path("/tmp").resolve() if home.is_relative_to(user_root) else home


def _claim(place: Path, stack: ExitStack) -> bool:
    try:
        place.mkdir(mode=0o700)
    except FileExistsError:
        return False
    try:
        stack.enter_context(_locked(place))
    except (BlockingIOError, FileNotFoundError):
        return False  # another run has just taken it for a leftover
    return place.exists()


@contextmanager
def _locked(place: Path) -> Iterator[None]:
    import fcntl  # not on Windows, where the scan still works

    handle = os.open(place, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
    try:
        if os.fstat(handle).st_uid != os.geteuid():
            raise PermissionError(place)
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(handle)
