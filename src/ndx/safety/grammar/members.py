"""Reading and writing members, which may run getters, setters and special methods."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Protocol

from ndx.model.lowered import (
    LoadStep,
)
from ndx.model.patch import Symbol
from ndx.safety.footprint import ANY, SharedState
from ndx.safety.grammar.heap import ENUM_MEMBER, Heap, is_enum
from ndx.safety.grammar.values import (
    COLLECTIONS,
    Allocation,
    Atom,
    Method,
    Outside,
    Unseen,
    Value,
    functions_in,
    of_kind,
    union,
)
from ndx.safety.library import Library, Reflection

_IS_FINALIZED = re.compile("__del__")
_DESCRIBES = re.compile("__(get|set)__")


class Globals(Protocol):
    """The rest of the project."""

    def meanings(self, path: str, name: str) -> Sequence[Symbol | Outside]:
        """The definitions, modules and outside things that a top-level name may stand for."""

    def offered(self, path: str, name: str) -> Sequence[Symbol | Outside]: ...

    def value(self, symbol: Symbol, asker: LoadStep) -> Value:
        """What other statements than the asker give it."""

    def reflects(self, path: str, reflection: Reflection) -> bool: ...

    def lists_subclasses(self, base: Symbol) -> bool: ...


class Arguments(NamedTuple):
    positional: tuple[Value, ...] = ()
    keywords: tuple[tuple[str, Value], ...] = ()
    site: object = None  # what they are given to
    for_effect: bool = False

    @property
    def all(self) -> Value:
        return union(*self.positional, *(value for _, value in self.keywords))


class Members(ABC):
    def __init__(self, path: str, step: LoadStep, library: Library, project: Globals) -> None:
        self._path, self._step, self._library, self._project = path, step, library, project
        self.heap = Heap(Symbol(path, next(iter(step.names), "")), library)
        self.top = self.heap.allocate(step.form, "scope", path)
        self._entered: set[Allocation] = set()

    @abstractmethod
    def call(self, callees: Value, given: Arguments) -> Value: ...

    @abstractmethod
    def _enter(self, function: Allocation, given: Arguments) -> Value: ...

    def _global(self, meanings: Iterable[Symbol | Outside]) -> Value:
        values = []
        for meaning in meanings:
            if isinstance(meaning, Outside) or not meaning.name:
                values.append(self.heap.outside(meaning) if isinstance(meaning, Outside) else (meaning,))
                continue
            self.heap.note_read(SharedState(meaning), is_lookup=True)
            is_own = meaning.path == self._path and meaning.name in self._step.names
            values += [
                self._project.value(meaning, self._step),
                self.heap.load(self.top, meaning.name) if is_own else (),
            ]
        if any(each.has(_IS_FINALIZED) for each in of_kind(union(*values), "instance")):
            self.heap.give_up("holds an object that does something when it is let go")
        return union(*values)

    def _set(self, holder: Atom, name: str, value: Value) -> None:
        if isinstance(holder, Allocation):
            holders = of_kind(tuple(holder.lineage()), "class", "data")
            declared = union(*(each.members[name].value for each in holders if name in each.members))
            self._intercept(holder, declared)
            for setter in (each for each in of_kind(declared, "function") if each.binding == "getter"):
                self._enter(setter, Arguments(((holder,), value)))
        self.heap.store(holder, name, value)

    def _intercept(self, holder: Allocation, declared: Value) -> None:
        """A class, or what it declares under the name, may have a say in a plain read or write."""
        is_wrapped = holder.kind == "instance" and any(
            _may_run_code(each) for each in declared if isinstance(each, Outside)
        )
        has_descriptor = holder.kind != "data" and any(each.has(_DESCRIBES) for each in of_kind(declared, "instance"))
        if is_wrapped or has_descriptor or (holder.kind != "class" and holder.has(self._library.interceptors)):
            self.heap.give_up(f"may run a special method of `{holder.owner.name}`")

    def member(self, value: Value, name: str) -> Value:
        return union(*[self._member(atom, name) for atom in value])

    def _member(self, atom: Atom, name: str) -> Value:
        self.heap.spend(1)
        if isinstance(atom, Outside):
            return self.heap.outside(atom._replace(name=f"{atom.name}.{name}"))
        if isinstance(atom, Symbol):
            meanings = self._project.offered(atom.path, name)
            return self._global(meanings) if meanings else self.heap.give_up(f"reads `{name}` from `{atom.path}`")
        if not isinstance(atom, Allocation):
            return (atom,) if isinstance(atom, Unseen) else self._member(atom.function, name)
        holders = [each for each in atom.lineage() if isinstance(each, Allocation) and name in each.members]
        if atom.kind == "class" and is_enum(atom) and holders and not functions_in(holders[0].members[name].value):
            return (ENUM_MEMBER,)
        found = [self._bound(each, holder, atom) for holder in holders for each in self.heap.load(holder, name)]
        self._intercept(atom, union(*(each.members[name].value for each in holders if each.kind == "class")))
        if holders:
            return union(*found, self.heap.load(atom, ANY) if ANY in atom.members else ())
        return self._undeclared(atom, name)

    def _undeclared(self, atom: Allocation, name: str) -> Value:
        """It may have been added from afar, as a getter too."""
        if ANY in atom.members and not self.heap.has_unknown_base(atom):
            return union(self.heap.load(atom, ANY), (Unseen(atom.owner),) if atom.kind in COLLECTIONS else ())
        if self.heap.in_type or self._library.plain_members.fullmatch(name):
            return (Unseen(atom.owner),)
        return self.heap.give_up(f"reads `{name}`, which `{atom.owner.name}` does not plainly have")

    def _bound(self, found: Atom, holder: Allocation, receiver: Allocation) -> Value:
        if not isinstance(found, Allocation) or found.binding == "static":
            return (found,)
        if found.binding == "getter":
            return self._enter(found, Arguments(((receiver,),)))
        if found.binding == "class" and receiver.kind == "instance":
            return tuple(Method(found, each) for each in of_kind(receiver.parents, "class"))
        is_bound = found.binding != "plain" or (holder.kind == "class" and receiver.kind == "instance")
        return (Method(found, receiver) if is_bound else found,)


def _may_run_code(atom: Outside) -> bool:
    return "(code)" in atom.name or (atom.maker is not None and not atom.is_standard)
