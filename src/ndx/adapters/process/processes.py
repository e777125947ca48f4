"""One child process, with everything that it starts: bounded in time and output, and never outliving ndx."""

import contextlib
import os
import selectors
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from ndx.model.shell import Command, Ran

KEPT_BYTES = 4 * 1024 * 1024  # of each end of each stream
_TICK_SECONDS = 0.02

# Ends the group when its input closes, which the kernel sees to even if ndx is killed.
_WATCHDOG = 'read group || exit; read _; kill -s KILL -- "-$group"'


class _Capture:
    def __init__(self) -> None:
        self._head, self._tail = bytearray(), bytearray()
        self.cut = False

    def add(self, chunk: bytes) -> None:
        (self._head if len(self._head) < KEPT_BYTES else self._tail).extend(chunk)
        if len(self._tail) > KEPT_BYTES:
            del self._tail[:-KEPT_BYTES]
            self.cut = True

    def value(self) -> bytes:
        return bytes(self._head + (b"\n[...]\n" if self.cut else b"") + self._tail)


def run_process(
    arguments: Sequence[str], command: Command, folder: Path, env: Mapping[str, str], tick: Callable[[], None]
) -> Ran:
    """`tick` is called many times a second while the process runs, and may raise to end it."""
    started = time.monotonic()
    with contextlib.ExitStack() as stack:
        try:
            process = stack.enter_context(_group(arguments, command.stdin, folder, env))
        except (FileNotFoundError, PermissionError, NotADirectoryError) as error:
            return Ran(127, stderr=f"{error.filename or arguments[0]}: {error.strerror}".encode(errors="replace"))
        out, err, timed_out = _collect(process, started + command.seconds, tick)
    tick()
    return Ran(process.returncode, out.value(), err.value(), time.monotonic() - started, timed_out, out.cut or err.cut)


@contextlib.contextmanager
def _group(
    arguments: Sequence[str], stdin: bytes, folder: Path, env: Mapping[str, str]
) -> Iterator[subprocess.Popen[bytes]]:
    with tempfile.TemporaryFile() as source, _watchdog() as watch:
        source.write(stdin)
        source.seek(0)
        with subprocess.Popen(
            arguments,
            cwd=folder,
            env=env,
            stdin=source,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            try:
                watch(process.pid)
                yield process
            finally:
                _end_group(process.pid)


@contextlib.contextmanager
def _watchdog() -> Iterator[Callable[[int], object]]:
    with subprocess.Popen(
        ["/bin/sh", "-c", _WATCHDOG],
        env={},
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as watchdog:
        assert watchdog.stdin is not None
        pipe = watchdog.stdin.fileno()
        try:
            yield lambda group: os.write(pipe, b"%d\n" % group)
        finally:
            watchdog.kill()


def _end_group(group: int) -> None:
    # macOS answers PermissionError for a group of zombies.
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, signal.SIGKILL)


def _collect(
    process: subprocess.Popen[bytes], deadline: float, tick: Callable[[], None]
) -> tuple[_Capture, _Capture, bool]:
    """Reads until the process ends, not until its pipes close: something that it left behind may hold them open."""
    out, err = _Capture(), _Capture()
    assert process.stdout is not None and process.stderr is not None
    with selectors.DefaultSelector() as streams:
        streams.register(process.stdout, selectors.EVENT_READ, out)
        streams.register(process.stderr, selectors.EVENT_READ, err)
        while process.poll() is None and time.monotonic() < deadline:
            tick()
            if streams.get_map():
                _read(streams, _TICK_SECONDS)
            else:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    process.wait(_TICK_SECONDS)
        timed_out = process.poll() is None
        _end_group(process.pid)
        patience = time.monotonic() + 1
        while _read(streams, 0) and time.monotonic() < patience:
            pass
    return out, err, timed_out


def _read(streams: selectors.BaseSelector, seconds: float) -> bool:
    ready = streams.select(seconds)
    for stream, _ in ready:
        if chunk := os.read(stream.fd, 1 << 16):
            stream.data.add(chunk)
        else:
            streams.unregister(stream.fileobj)
    return bool(ready)
