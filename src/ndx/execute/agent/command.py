"""A coding agent of the user's choice, run in the private checkout."""

import os
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from ndx.model.agents import Failure
from ndx.model.checkout import Checkout
from ndx.model.patch import Patch
from ndx.model.secrets import Secrets
from ndx.model.shell import Command, Ran, Shell

CANNOT_START = (126, 127)
SHORTEST_SECRET = 8
LARGEST_SETTINGS = 100_000  # bytes


@dataclass(frozen=True)
class AgentCommand:
    line: str = field(repr=False)
    shell: Shell
    checkout: Checkout
    env: Mapping[str, str] = field(repr=False)  # its keys, which the project's other commands do not get
    job_secrets: Secrets = field(default_factory=Secrets)

    @property
    def name(self) -> str:
        """The program alone, since the rest of the line may hold a key."""
        try:
            words = shlex.split(self.line)
        except ValueError:
            words = []
        return next((PurePath(word).name for word in words if word != "env" and "=" not in word), "agent command")

    def run(self, brief: str, seconds: float) -> Patch | Failure:
        """What the command changed, committed or not. The checkout is afterwards as it was before."""
        with self.shell.temporary_folder() as folder, self.checkout.lend() as changes:
            task = folder / "task.md"
            task.write_bytes(brief.encode())
            task.chmod(0o644)  # the command may run as another user; the folder keeps everyone else out
            env = {**self.env, "NDX_TASK_FILE": str(task)}
            with self._without_secret_files():
                ran = self.shell.run(Command(self.line, env, stdin=brief.encode(), seconds=seconds))
            files = dict(changes())
        if not ran.ok:
            return self._failure(ran, worked=bool(files))
        written = (body or b"" for body in files.values())
        if any(secret.encode() in body for body in written for secret in self._secrets()):
            return Failure("request", "The agent wrote a key into a file, so its changes were thrown away.")
        return Patch(files)

    @contextmanager
    def _without_secret_files(self) -> Iterator[None]:
        """An earlier step may have written a `.env`, which the agent would show to its model. Ours is a copy."""
        hidden = {file: (file.read_bytes(), file.stat().st_mode) for file in self._secret_files()}
        for file in hidden:
            file.unlink()
        try:
            yield
        finally:
            for file, (content, mode) in hidden.items():
                file.parent.mkdir(parents=True, exist_ok=True)
                file.unlink(missing_ok=True)
                file.write_bytes(content)
                file.chmod(mode)

    def _secret_files(self) -> Iterator[Path]:
        """Untracked ones, in the folders that git tracks."""
        if self.job_secrets == Secrets():
            return
        root = self.shell.root
        listed = self.shell.run(Command(("git", "ls-files", "--others", "--directory", "-z"), folder=str(root)))
        for file in (root / name for name in os.fsdecode(listed.stdout).split("\0")):
            is_small = file.is_file() and file.stat().st_size <= LARGEST_SETTINGS
            if is_small and self.job_secrets.found_in(file.read_text(errors="replace")):
                yield file

    def _failure(self, ran: Ran, worked: bool) -> Failure:
        if ran.timed_out:
            return Failure("request", f"`{self.name}` ran out of time.")
        output = self.job_secrets.including(*self._secrets()).conceal(ran.output[-4000:])
        tail = " ".join(output.replace("`", "'").split())[-300:]
        said = f": `{tail}`" if tail else ""
        if ran.status in CANNOT_START:
            return Failure("setup", f"The agent command could not be started{said}.", "Install it, or correct it.")
        # One that fails before its first edit is more likely down or logged out than beaten by the task.
        return Failure("request" if worked else "outage", f"`{self.name}` exited with status {ran.status}{said}.")

    def _secrets(self) -> list[str]:
        inline = re.findall(r"""(?i)(?:key|token|secret)[= ]['"]?(?:\w+=)?([\w.-]{16,})""", self.line)
        named = [value for name, value in self.env.items() if re.search("KEY|TOKEN|SECRET|PASSWORD", name.upper())]
        return [secret for secret in [*named, *inline] if len(secret) >= SHORTEST_SECRET]
