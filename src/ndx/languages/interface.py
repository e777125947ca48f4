"""What a language knows of a whole project. Rules, the planner and the gate are written once, against this."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence, Set
from typing import Literal, NamedTuple

from msgspec import Struct

from ndx.model.facts import Import, ImportKind, NameUse, Role


class Edge(NamedTuple):
    """An import that reaches a file of the project."""

    source: str
    target: str
    kind: ImportKind  # `via.kind`, unless the project's compiler options or a stub say otherwise
    name: str  # what is taken, by the name it has inside the target; "" for the module itself, EVERYTHING for a star
    via: Import

    @property
    def runs(self) -> bool:
        """Whether it can be part of an import cycle."""
        return self.kind != "type" and not self.via.main_only


class Links(Struct, frozen=True):
    """One file's imports, resolved. An import of a third-party package is in none of these."""

    edges: tuple[Edge, ...] = ()
    unresolved: tuple[Import, ...] = ()  # look local, but reach no file
    reached: tuple[str, ...] = ()  # files that a computed or globbed import may load, with all their exports


class Packaging(Struct, frozen=True):
    """What a workspace's manifest says about its users."""

    published: bool = False
    has_command: bool = False
    description: str = ""
    # declared: it has a table of exports, or types. implied: it has a main module. none: it has only its commands.
    imports: Literal["declared", "implied", "none"] = "implied"
    name: str = ""  # by which JavaScript imports it


class Survey(ABC):
    """One language's view of a whole project: how it is laid out, what starts it and what it publishes.

    A survey is made again after every edit, so it does its work on demand.
    """

    @abstractmethod
    def links(self, path: str) -> Links: ...

    @abstractmethod
    def name_uses(self, path: str) -> Sequence[NameUse]:
        """Parses the file."""

    @abstractmethod
    def named_by(self, path: str, string: str) -> Sequence[tuple[str, Sequence[str]]]:
        """The modules that a string in this file may name, each with the names that it goes on to read from it."""

    @abstractmethod
    def swept(self, path: str) -> Sequence[str]:
        """The files that fit the fixed part of one of this file's computed imports or globs."""

    @abstractmethod
    def may_load(self, path: str) -> Sequence[str]:
        """The files that an import with no fixed part could load from here; none if there is no such import."""

    @abstractmethod
    def role(self, path: str) -> Role: ...

    @abstractmethod
    def workspace(self, path: str) -> str:
        """The folder of the package manifest that owns the file; "" for the top."""

    @abstractmethod
    def path_in_workspace(self, path: str) -> str: ...

    @abstractmethod
    def packaging(self, path: str) -> Packaging: ...

    @abstractmethod
    def dependencies(self, path: str) -> Set[str]:
        """The outside packages that the file's workspace uses, by the names that import them."""

    @abstractmethod
    def is_library(self, path: str) -> bool: ...

    @abstractmethod
    def entry_points(self) -> Mapping[str, str]:
        """Files that the manifest or their own names show to start the program, with the reason. No tests."""

    @abstractmethod
    def is_public(self, path: str) -> bool:
        """Whether a library's users may import this file. Never so in an application."""

    @abstractmethod
    def public_names(self, path: str) -> frozenset[str]:
        """What a library's users may import from this file, re-exports included."""

    @abstractmethod
    def is_index_file(self, path: str) -> bool:
        """Whether the file stands for its folder: `__init__.py`, `index.ts`."""

    @abstractmethod
    def spellings(self, path: str) -> tuple[str, ...]:
        """How a string or a config file could name this file, besides its path: "shop.orders", "src/orders"."""

    @abstractmethod
    def is_builtin(self, name: str) -> bool:
        """Whether the name is defined everywhere without an import."""

    def is_standard(self, specifier: str) -> bool:
        """Whether the import is of the language's own library, which is always there."""
        return False

    def ships(self, path: str) -> bool:
        """Whether the published package has this file, as far as its manifest tells."""
        return True

    def copies_on_import(self, binding: Import) -> bool:
        """Whether the import reads the name's value at once, as opposed to each time it is used."""
        return False

    def companions(self, path: str) -> tuple[str, ...]:
        """Files that move and die with this one: its stub, its `.d.ts`, its platform variants."""
        return ()

    def loads_first(self, path: str) -> tuple[str, ...]:
        """Files that run before this one whenever it is imported, outermost first: parent packages."""
        return ()

    def submodule(self, path: str, name: str) -> str | None:
        """The file that attribute `name` of this module stands for, once something has loaded it."""
        return None
