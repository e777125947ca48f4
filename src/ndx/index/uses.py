"""What each definition may refer to, from the cached facts alone. No lines, and blind to scopes."""

from collections.abc import Iterable, Iterator

from ndx.index.names import Names
from ndx.index.rows import Target
from ndx.languages.codebase import Codebase
from ndx.model.patch import Symbol


class FileUses:
    """Of one file. Its definitions name much the same things, so each name is resolved once."""

    def __init__(self, code: Codebase, names: Names, path: str) -> None:
        self._code, self._names, self._path = code, names, path
        file = names.of(path)
        self._heads = file.contents.heads
        self.takes_any = bool(file.stars) and file.exports is None  # so that any name may be bound
        self._targets: dict[str, list[Target]] = {}

    def _resolve(self, name: str) -> list[Target]:
        if name not in self._targets:
            self._targets[name] = self._names.resolve(self._path, name.rstrip(".").split("."))
        return self._targets[name]

    def in_code(self, dotted_names: str) -> list[Target]:
        """A module with no members read from it is held whole."""
        return [target for _, found in self.resolved(dotted_names.split()) for target in found]

    def resolved(self, names: Iterable[str]) -> list[tuple[str, list[Target]]]:
        """Those that the file binds, each with what it stands for."""
        heads, takes_any, resolve = self._heads, self.takes_any, self._resolve
        return [(name, resolve(name)) for name in names if takes_any or name.partition(".")[0] in heads]

    def in_string(self, string: str) -> Iterator[Target]:
        """What it names as a path or as the dotted name of a module."""
        for file, members in self._code.survey(self._path).named_by(self._path, string):
            yield from self._names.walk([Target(Symbol(file, ""))], members)
