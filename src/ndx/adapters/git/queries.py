"""Questions to git for commands that also work without it."""

import os
from pathlib import Path

from ndx.adapters.process.environment import GIT_LOCATION

# A repository's own config may name programs, and a scan runs none of its code.
_SETTINGS = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false", "-c", "log.follow=false")
_ENV = {"GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}


def ask_git(directory: Path, *arguments: str) -> str:
    """Empty if git is missing or fails, or if the folder is in no repository."""
    directory = directory.resolve()
    if not any(os.path.lexists(folder / ".git") for folder in (directory, *directory.parents)):
        return ""
    import subprocess  # not GitPython, which takes longer to import than a cached scan takes

    env = {name: value for name, value in os.environ.items() if name not in GIT_LOCATION} | _ENV
    command = ["git", *_SETTINGS, *arguments]
    try:
        done = subprocess.run(
            command, cwd=directory, env=env, stdin=subprocess.DEVNULL, capture_output=True, check=True
        )
    except (OSError, ValueError, subprocess.CalledProcessError):
        return ""
    return os.fsdecode(done.stdout)
