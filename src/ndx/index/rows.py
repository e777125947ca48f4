"""The rows of the index."""

from typing import Literal, NamedTuple

from ndx.model.facts import Import, When
from ndx.model.patch import Symbol

# mock: a string that a mock replaces. string: any other that resolves to the target, in code or config.
# computed: a name with a fixed part that the target fits. escape: the whole module is in hands that we cannot follow.
Kind = Literal["import", "re-export", "call", "read", "write", "mock", "string", "computed", "escape"]


class Target(NamedTuple):
    """What a dotted name resolves to."""

    symbol: Symbol  # a definition or a module; a name that its file takes from outside the project stands for itself
    through: tuple[Symbol, ...] = ()  # the imported names and the exports that lead there, in order
    members: tuple[str, ...] = ()  # what is then read from it


class Row(NamedTuple):
    """One reference."""

    path: str
    line: int
    owner: str  # the definition that it stands in, a method as "Class.method"; "" for none
    target: Symbol  # the module itself for an escape
    kind: Kind  # a call or a write is of the last of `members`, if there are any
    when: When
    through: tuple[Symbol, ...] = ()
    members: tuple[str, ...] = ()
    via: Import | None = None  # the import that it is, or that binds its first name


class Listing(NamedTuple):
    """A line outside the code that names a module."""

    path: str
    line: int
    text: str  # the path, dotted name or pattern, as written

    @property
    def is_wildcard(self) -> bool:
        return "*" in self.text
