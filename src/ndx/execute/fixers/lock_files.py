"""Has the project's own package manager update a lock file, in a scratch copy of the project."""

import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from ndx.languages.editor import CannotEditError
from ndx.model.paths import folder_of, name_of
from ndx.model.shell import Command, Shell
from ndx.model.snapshot import Snapshot


class _Manager(NamedTuple):
    manifest: str
    line: str  # installs nothing and runs no package's scripts, where the tool can be told so


_NPM = _Manager(
    "package.json", "npm install --package-lock-only --ignore-scripts --no-audit --no-fund --prefer-offline"
)
_BY_LOCK = {
    "package-lock.json": _NPM,
    "npm-shrinkwrap.json": _NPM,
    "pnpm-lock.yaml": _Manager("package.json", "pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts"),
    "yarn.lock": _Manager("package.json", "yarn install --ignore-scripts --ignore-engines --prefer-offline"),
    "bun.lock": _Manager("package.json", "bun install --lockfile-only --ignore-scripts"),
    "bun.lockb": _Manager("package.json", ""),
    "uv.lock": _Manager("pyproject.toml", "uv lock"),
    "poetry.lock": _Manager("pyproject.toml", "poetry lock --no-update || poetry lock"),  # before and since Poetry 2
    "pdm.lock": _Manager("pyproject.toml", "pdm lock --update-reuse"),
    "pylock.toml": _Manager("pyproject.toml", ""),
}
_YARN_BERRY = "yarn install --mode update-lockfile"
_UNFROZEN = {"YARN_ENABLE_IMMUTABLE_INSTALLS": "false", "UV_FROZEN": "0", "UV_LOCKED": "0"}
# The hash of the manifest, and the marks that say why a package is still there.
_BOOKKEEPING = re.compile(rb"""["']?(?:content.hash|dev|optional|devOptional|peer|groups|markers|category)\b""")
_WORD = re.compile(rb"[\w.^~<>=+/@-]+")
_SECONDS = 600


def lock_files(snapshot: Snapshot, manifest: str) -> list[str]:
    """The nearest that may record this manifest. Those above the scanned folder start with `../`."""
    names = {name for name, manager in _BY_LOCK.items() if manager.manifest == name_of(manifest)}
    found = [path for path in (*snapshot.paths, *snapshot.skipped, *snapshot.surroundings) if name_of(path) in names]
    above = [path for path in found if not folder_of(path).strip("./") or manifest.startswith(f"{folder_of(path)}/")]
    nearest = max((folder_of(path) for path in above), key=lambda each: (-each.count(".."), len(each)), default="")
    return sorted(path for path in above if folder_of(path) == nearest)


def updated_lock(shell: Shell, snapshot: Snapshot, lock: str, manifests: Mapping[str, bytes]) -> bytes:
    """With entries gone, and nothing else changed."""
    old = snapshot.read(lock) if lock in snapshot else b""
    line = _YARN_BERRY if b"\n__metadata:" in old else _BY_LOCK[name_of(lock)].line
    if not line or lock not in snapshot:
        raise CannotEditError(f"`{lock}` would have to change too, but it is binary, too large or outside the folder")
    program = line.split()[0]
    if not shell.find(program):
        raise CannotEditError(f"`{lock}` would have to change too, and `{program}` is not installed")
    with shell.temporary_folder() as copy:
        _write_out(snapshot, folder_of(lock), copy)
        command = Command(line, _UNFROZEN, folder=str(copy / folder_of(lock)), seconds=_SECONDS)
        if (unprompted := _run(shell, command, copy / lock)) != old and _lines(unprompted) != _lines(old):
            raise CannotEditError(f"`{program}` changes `{lock}` as it is. Run `{line}`, and commit the result")
        for path, source in manifests.items():
            (copy / path).write_bytes(source)
        new = _run(shell, command, copy / lock)
    if stray := _stray_line(old, new):
        raise CannotEditError(f"`{program}` would also add `{stray[:80].decode(errors='replace')}` to `{lock}`")
    return new


def _write_out(snapshot: Snapshot, folder: str, copy: Path) -> None:
    for path in snapshot.paths:
        if not folder or path.startswith(f"{folder}/"):
            (copy / path).parent.mkdir(parents=True, exist_ok=True)
            is_held = path in snapshot.edits or path in snapshot.loaded
            (copy / path).write_bytes(snapshot.read(path) if is_held else snapshot.load(path))


def _run(shell: Shell, command: Command, lock: Path) -> bytes:
    ran = shell.run(command)
    if not ran.ok or not lock.is_file():
        raise CannotEditError(f"`{command.line}` could not update `{lock.name}`: {' '.join(ran.tail(3).split())}")
    return lock.read_bytes()


def _lines(lock: bytes) -> Counter[bytes]:
    return Counter(line.strip().rstrip(b",") for line in lock.splitlines())


def _stray_line(old: bytes, new: bytes) -> bytes:
    """A line that is neither an old one cut short nor bookkeeping, such as another version of some package."""
    before, after = _lines(old), _lines(new)
    known = {word for line in before - after for word in _WORD.findall(line)}
    added = (line for line in after - before if not _BOOKKEEPING.match(line))
    return next((line for line in added if not known.issuperset(_WORD.findall(line))), b"")
