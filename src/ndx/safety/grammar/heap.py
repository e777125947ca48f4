"""The objects that one top-level statement makes, and the record of what it does to those of others."""

import re
from collections.abc import Hashable
from typing import Any

from ndx.model.patch import Symbol
from ndx.safety.footprint import ANY, SURROUNDINGS, UNORDERED, Footprint, SharedState
from ndx.safety.grammar.values import (
    COLLECTIONS,
    UNKNOWN,
    Allocation,
    Atom,
    Method,
    ObjectKind,
    Outside,
    Slot,
    Unseen,
    Value,
    of_kind,
    union,
)
from ndx.safety.library import Library

ENUM_MEMBER = Outside("enum.member")
_MOST_STEPS = 30_000
_CLASS_HOOK = re.compile("__class_getitem__")


class TooMuchToFollowError(Exception):
    """The statement counts as unknown work."""


class Heap:
    """Another statement's objects are never changed, so the order of questions makes no difference."""

    def __init__(self, owner: Symbol, library: Library) -> None:
        self.owner, self.library = owner, library
        self.footprint = Footprint()
        self.is_stale = False  # something has grown since it was read, so the statement has to be gone through again
        self.in_type = False  # an annotation only looks at what it names
        self._made: dict[Hashable, Allocation] = {}
        self._steps = 0
        self._own: set[Allocation] = set()

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise TooMuchToFollowError

    def allocate(self, site: Hashable, kind: ObjectKind, path: str, **details: Any) -> Allocation:
        if site not in self._made:
            self._made[site] = Allocation(self.owner, kind, path, **details)
            self._own.add(self._made[site])
        return self._made[site]

    def give_up(self, what: str) -> Value:
        self.footprint.unknown = self.footprint.unknown or what
        self.footprint.unknown_steps += 1
        self.spend(100)  # little is learnt by going on
        return (Outside(UNKNOWN, False, self.owner),)

    def note_read(self, state: SharedState, is_lookup: bool = False) -> None:
        if not self.in_type:
            (self.footprint.lookups if is_lookup else self.footprint.reads).add(state)

    def load(self, holder: Allocation, name: str) -> Value:
        if holder in self._own:
            slot = holder.members.setdefault(name, Slot())
            slot.was_read = True
            return slot.value
        value = holder.members[name].value if name in holder.members else ()
        if holder.kind == "frozen":
            return value
        is_code = name != ANY and bool(value) and len(of_kind(value, "function", "class")) == len(value)
        self.note_read(SharedState(holder.owner, name), is_code)
        return value if is_code else (*value, Unseen(holder.owner))

    def store(self, holder: Atom, name: str, value: Value) -> None:
        if isinstance(holder, Allocation) and holder in self._own:
            is_new = name not in holder.members
            slot = holder.members.setdefault(name, Slot())
            self.spend(len(slot.value) // 16)
            grown = union(slot.value, value)
            is_iterated = is_new and ANY in holder.members and holder.members[ANY].was_read
            self.is_stale |= (slot.was_read or is_iterated) and len(grown) > len(slot.value)
            slot.value = grown
        elif isinstance(holder, Allocation | Unseen):
            self.footprint.writes.add(
                SharedState(holder.owner, name if isinstance(holder, Allocation) or name == UNORDERED else ANY)
            )
        elif isinstance(holder, Symbol):
            self.footprint.writes.add(SharedState(Symbol(holder.path, name)))
        elif isinstance(holder, Outside) and holder.maker and self._is_fresh(holder):
            self.footprint.writes.update({SharedState(holder.maker, name)} if holder.maker != self.owner else ())
        elif isinstance(holder, Outside):
            self.change_outside(holder, f"assigns to `{holder.name}`")

    def _is_fresh(self, result: Outside) -> bool:
        return bool(
            self.library.fresh.fullmatch(result.name) and self.library.behaviour(result.name.rpartition("(")[0])
        )

    def change_outside(self, changed: Outside, what: str) -> None:
        self.give_up(what)
        if changed.maker != self.owner:
            self.footprint.writes.add(SharedState(changed.maker, ANY) if changed.maker else SURROUNDINGS)

    def outside(self, found: Outside) -> Value:
        """Take note of reading it."""
        library = self.library
        if self.in_type or library.behaviour(found.name):
            return (found,)
        if found.is_standard and library.stable.fullmatch(found.name):
            return (found,)
        if found.maker and not library.stable.fullmatch(found.name):
            self.give_up(f"reads `{found.name}`")
        elif found.is_standard:
            self.note_read(SURROUNDINGS)
        else:
            self.footprint.uses_packages = True
        return (found,)

    def elements(self, value: Value) -> Value:
        """What a subscript or a loop takes out."""
        return union(*map(self._elements, value))

    def _elements(self, atom: Atom) -> Value:
        if isinstance(atom, Allocation) and atom.kind in (*COLLECTIONS, "instance"):
            if atom.kind == "iterator" and atom not in self._own:
                self.footprint.writes.add(SharedState(atom.owner, ANY))
                return self.give_up("takes from an iterator")
            self.touch((atom,))
            self.spend(1 + len(atom.members) // 4)
            found = union(*(self.load(atom, name) for name in {ANY: None, **atom.members}))
            runs = any(each.binding == "getter" for each in of_kind(found, "function"))
            return self.give_up("runs a getter") if runs else found
        if isinstance(atom, Allocation):
            self.touch((atom,))
            return (ENUM_MEMBER,) if is_enum(atom) else (atom,)
        if isinstance(atom, Outside) and (self.in_type or self.library.stable.fullmatch(atom.name)):
            return (atom,)
        return (atom,) if isinstance(atom, Unseen | Method) else self.give_up(f"looks into `{atom[0]}`")

    def touch(self, value: Value) -> None:
        """Ask for its truth, its hash or its length, which runs no code unless its class says so."""
        for atom in value:
            if isinstance(atom, Allocation) and self._has_hooks(atom):
                self.give_up(f"may run a special method of `{atom.owner.name}`")
            elif isinstance(atom, Allocation) and atom.kind == "data" and atom not in self._own:
                self.note_read(SharedState(atom.owner, ANY))
            elif isinstance(atom, Outside) and not self.in_type and not self._is_inert(atom):
                self.give_up(f"computes with `{atom.name}`")
            elif isinstance(atom, Outside) and atom.maker and not self.library.stable.fullmatch(atom.name):
                self.note_read(SURROUNDINGS)  # as a `Decimal` does the precision

    def _is_inert(self, atom: Outside) -> bool:
        library = self.library
        if atom.maker is None:
            return atom.is_standard
        maker = library.behaviour(atom.name.rpartition("(")[0]) if atom.name.endswith("()") else None
        return bool(maker or library.stable.fullmatch(atom.name))

    def _has_hooks(self, atom: Allocation) -> bool:
        if atom.kind == "class":
            return atom.has(_CLASS_HOOK) or (not self.in_type and self.has_unknown_base(atom))
        return atom.kind != "function" and (atom.has(self.library.hooks) or self.has_unknown_base(atom))

    def has_unknown_base(self, atom: Allocation) -> bool:
        bases = (each for each in atom.lineage() if not isinstance(each, Allocation))
        return not all(isinstance(each, Outside) and self.library.empty_bases.fullmatch(each.name) for each in bases)

    def inspect(self, value: Value, runs_hooks: bool = True) -> list[Atom]:
        """Go through it to any depth, as comparing or printing does. Gives all that it met."""
        found, seen = list(value), set(value)
        for atom in found:
            if runs_hooks:
                self.touch((atom,))
            if of_kind((atom,), *COLLECTIONS) or (runs_hooks and of_kind((atom,), "instance")):
                inside = self._elements(atom)
                self.spend(len(inside) // 8)
                found += [each for each in inside if each not in seen]
                seen.update(inside)
        return found


def is_enum(atom: Allocation) -> bool:
    return any(isinstance(each, Outside) and each.name.startswith("enum.") for each in atom.lineage())
