"""Runs the project's formatters over the files of a patch."""

from collections.abc import Sequence
from dataclasses import replace

from ndx.languages.codebase import Codebase
from ndx.languages.toolchain import Toolchain
from ndx.model.patch import Patch
from ndx.model.shell import Command, Shell


class Formatting:
    def __init__(self, shell: Shell, toolchains: Sequence[Toolchain]) -> None:
        self._shell = shell
        self._toolchains = toolchains

    def applied(self, code: Codebase, patch: Patch) -> Patch:
        files = dict(patch.files)
        for toolchain in self._toolchains:
            for path, body in patch.files.items():
                if body and toolchain.owns(path):
                    origin = patch.origin(path, code.snapshot.paths)
                    old = code.snapshot.read(origin) if origin in code.snapshot else b""
                    files[path] = self._formatted(toolchain.formatters(code, path), old, body)
        return replace(patch, files=files)

    def _formatted(self, formatters: Sequence[Command], old: bytes, body: bytes) -> bytes:
        """A formatter that would have changed the old text is left out: its changes would bury the fix."""
        for formatter in formatters:
            formatted = self._through(formatter, body)
            if formatted and formatted != body and (not old or self._through(formatter, old) == old):
                body = formatted
        return body

    def _through(self, formatter: Command, source: bytes) -> bytes | None:
        ran = self._shell.run(replace(formatter, stdin=source))
        return ran.stdout if ran.ok and not ran.cut else None
