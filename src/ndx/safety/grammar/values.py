"""What an expression may stand for while a file loads. A value is a tuple of these; an empty one is a constant."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from re import Pattern
from typing import Literal, NamedTuple

from ndx.model.lowered import Binding, Class, FunctionForm
from ndx.model.patch import Symbol

ObjectKind = Literal["data", "frozen", "iterator", "instance", "class", "function", "scope", "class scope"]
COLLECTIONS: tuple[ObjectKind, ...] = ("data", "frozen", "iterator")
UNKNOWN = "unknown()"  # the name of what unknown work gives


class Outside(NamedTuple):
    """Something from outside the project, or made by a call to that, under its name in `library`."""

    name: str
    is_standard: bool = True
    maker: Symbol | None = None  # the statement that made the call


class Unseen(NamedTuple):
    """Whatever has been put into another statement's object since that was made."""

    owner: Symbol


class Method(NamedTuple):
    function: "Allocation"
    receiver: "Allocation"


@dataclass(eq=False)
class Slot:
    value: "Value" = ()
    was_read: bool = False


@dataclass(eq=False)
class Allocation:
    """All the objects that one expression makes while one top-level statement runs."""

    owner: Symbol
    kind: ObjectKind
    path: str  # of that expression
    parents: "Value" = ()  # an instance's class, a class's bases, or the scope around a function or a scope
    code: FunctionForm | Class | None = None
    names: frozenset[str] = frozenset()  # a scope's own
    members: dict[str, Slot] = field(default_factory=dict)

    @property
    def binding(self) -> Binding:
        return self.code.binding if isinstance(self.code, FunctionForm) else "static"

    def lineage(self) -> Iterator["Atom"]:
        """Itself, and the classes that it takes members from."""
        found: list[Atom] = [self]
        for each in found:
            yield each
            if isinstance(each, Allocation) and each.kind in ("instance", "class"):
                found += [parent for parent in each.parents if parent not in found]

    def has(self, names: Pattern[str]) -> bool:
        holders = (each for each in self.lineage() if isinstance(each, Allocation))
        return any(names.fullmatch(name) for each in holders for name, slot in each.members.items() if slot.value)


# A `Symbol` is a module of the project.
Atom = Allocation | Method | Outside | Unseen | Symbol
Value = tuple[Atom, ...]


def union(*values: Value) -> Value:
    return tuple(dict.fromkeys(atom for value in values for atom in value))


def of_kind(value: Value, *kinds: ObjectKind) -> list[Allocation]:
    return [atom for atom in value if isinstance(atom, Allocation) and atom.kind in kinds]


def functions_in(value: Value) -> Value:
    return (*of_kind(value, "function"), *(atom for atom in value if isinstance(atom, Method)))
