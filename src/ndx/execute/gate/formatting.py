"""Runs the project's formatters over the files of a patch."""

from collections.abc import Mapping, Sequence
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
        """A formatter that would have changed a file's old text is left out: its changes would bury the fix."""
        after = code.after(patch)
        bodies = {path: body for path, body in patch.files.items() if body}
        formatters = {
            path: toolchain.formatters(code, path, bool(_imports(after, path) - _imports(code, path)))
            for toolchain in self._toolchains
            for path in filter(toolchain.owns, bodies)
        }
        origins = {path: patch.origin(path, code.snapshot.paths) for path in formatters}
        olds = {path: code.snapshot.read(origin) for path, origin in origins.items() if origin in code.snapshot}
        for turn in range(max(map(len, formatters.values()), default=0)):
            commands = {path: each[turn] for path, each in formatters.items() if turn < len(each)}
            changed = {path: new for path, new in self._through(commands, bodies).items() if new != bodies[path]}
            then = self._through(commands, {path: olds[path] for path in changed if olds.get(path)})
            bodies |= {path: new for path, new in changed.items() if not olds.get(path) or then.get(path) == olds[path]}
        return replace(patch, files={**patch.files, **bodies})

    def _through(self, commands: Mapping[str, Command], sources: Mapping[str, bytes]) -> dict[str, bytes]:
        paths = [path for path in commands if path in sources]
        runs = self._shell.run_all([replace(commands[path], stdin=sources[path]) for path in paths])
        return {
            path: ran.stdout for path, ran in zip(paths, runs, strict=True) if ran.ok and ran.stdout and not ran.cut
        }


def _imports(code: Codebase, path: str) -> set[tuple[str, ...]]:
    imports = code.facts[path].imports if path in code.facts else ()
    return {(each.specifier, each.name, each.local, each.kind) for each in imports}
