"""A second Python process of ours, with an environment of its own."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryFile

from ndx.model.progress import Progress
from ndx.model.shell import Account

_SECONDS_TO_TIDY_UP = 5  # the runner kills us ten seconds after a cancel


def call_module(module: str, request: bytes, folder: Path, env: Mapping[str, str], log: Progress) -> tuple[int, bytes]:
    """Its exit status and its stdout. The request goes to its stdin, and its stderr to `log`."""
    with (
        TemporaryFile() as reply,
        subprocess.Popen(
            [sys.executable, "-I", "-m", module],
            cwd=folder,
            env=env,
            stdin=subprocess.PIPE,
            stdout=reply,
            stderr=subprocess.PIPE,
            start_new_session=True,
        ) as process,
    ):
        assert process.stdin is not None and process.stderr is not None
        try:
            process.stdin.write(request)
            process.stdin.close()
            for line in process.stderr:
                log(line.decode(errors="replace").rstrip("\n"))
            process.wait()
        finally:
            _stop(process)
        reply.seek(0)
        return process.returncode, reply.read()


def become(account: Account) -> None:
    """For good. The kernel then also hides this process's memory and environment from the user that it has become."""
    os.setgroups([])
    os.setgid(account.gid)
    os.setuid(account.uid)


def _stop(process: subprocess.Popen[bytes]) -> None:
    process.send_signal(signal.SIGTERM)
    try:
        process.wait(_SECONDS_TO_TIDY_UP)
    except subprocess.TimeoutExpired:
        process.kill()
