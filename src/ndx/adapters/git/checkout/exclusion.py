"""Keeps other runs, and signals, out of a change to the checkout."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ndx.model.errors import NdxError


@contextmanager
def only_run(lock: Path) -> Iterator[None]:
    """The kernel holds the lock, so a killed run leaves no stale one."""
    try:
        import fcntl
    except ImportError:
        raise NdxError("ndx cannot fix code on this operating system.", "Use Linux, macOS or WSL.") from None
    with lock.open("a") as handle:
        try:
            fcntl.lockf(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            remedy = "Wait for it to end, or use a checkout of its own (`git worktree add`)."
            raise NdxError("Another ndx run is working in this checkout.", remedy) from None
        yield


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C and SIGTERM take effect after the block."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    held: list[int] = []
    numbers = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    handlers = {number: signal.signal(number, lambda received, _: held.append(received)) for number in numbers}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if held:
            signal.raise_signal(held[0])
