"""Exactly what each top-level statement of a file refers to. Made on demand, for the files that a fix is about."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct

from ndx.model.facts import Import

# load: evaluated while the file loads. call: evaluated later. type: only a type checker needs it, or could be made so.
Position = Literal["load", "call", "type"]


class Annotation(Struct, frozen=True):
    """One that the program can read while it runs, as Python's."""

    line: int  # of the function or class that it describes; 0 for a type inside another, as in `Optional["Order"]`
    is_field: bool = False
    is_evaluated: bool = False  # so quoting it would change what a reader gets
    is_bound: bool = False  # of a type variable, which the standard library's readers of annotations do not resolve


class Reference(Struct, frozen=True):
    """A use of an imported name (in any scope), of a top-level name, or of a name that the file never binds."""

    name: str  # as `Import.local` has it, or the plain name
    members: tuple[str, ...]  # the attributes read from it: ("b", "c") in `a.b.c`
    position: Position
    line: int
    via: Import | None  # the import that binds it, equal to one in the file's facts
    written: bool = False  # the name, or with `members` the last of them, is assigned or deleted here
    start: int = 0  # its first byte, for a language that needs to find it again
    is_held: bool = False  # as a value: not just called, raised, caught, subclassed, tested for or named in a type
    annotates: Annotation | None = None


class Statement(Struct, frozen=True):
    """A top-level statement. One that only imports has no names and no references."""

    names: tuple[str, ...]  # the definitions that it makes
    line: int
    end_line: int
    references: tuple[Reference, ...]
    pinned: str = ""  # why it has to stay in this file, judging by this file alone: "it is rebound on line 9"
    nested_imports: tuple[Import, ...] = ()  # those inside it, which travel with it
    repeatable: bool = False  # another file can get the same object by itself, as it can a named logger
    receiver_members: frozenset[str] = frozenset()  # read from a `this` that may be its module; "" for all of it


class Outline(Struct, frozen=True):
    statements: tuple[Statement, ...]
    # Imports that have to stay as they are, with the reason: one arm of a fallback, marked `noqa`.
    pinned_imports: Mapping[Import, str] = {}

    def defining(self, name: str) -> list[Statement]:
        return [statement for statement in self.statements if name in statement.names]

    def is_repeatable(self, name: str) -> bool:
        return any(statement.repeatable for statement in self.defining(name))

    def uses(self, binding: Import) -> list[Reference]:
        return [use for statement in self.statements for use in statement.references if use.via == binding]
