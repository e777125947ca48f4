"""Calls to what the project does not define: listed in `library`, or else unknown work."""

from collections.abc import Iterable

from ndx.safety.footprint import ANY, SURROUNDINGS, UNORDERED
from ndx.safety.grammar.members import Arguments, Members
from ndx.safety.grammar.values import (
    COLLECTIONS,
    UNKNOWN,
    Allocation,
    Atom,
    Outside,
    Unseen,
    Value,
    functions_in,
    of_kind,
    union,
)
from ndx.safety.library import Behaviour

_LEAVE_AS_IT_IS = ("typing.cast", "staticmethod", "classmethod")
_ALSO_OF_CONSTANTS = ("+=", "test", "exec")  # these change a list, or a pattern with the flag `g`


class LibraryCalls(Members):
    def _gather(self, site: object, kind: str, items: Value) -> Value:
        """A new collection, which holds itself too, since it may have put its items in pairs."""
        made = self.heap.allocate((site, kind), "iterator" if kind == "iterator" else "data", self._path)
        self.heap.store(made, ANY, (*items, made))
        return (made,)

    def _builtin_method(self, receiver: Allocation | Unseen | None, name: str, given: Arguments) -> Value:
        """Of a constant or a collection, which changes nothing but that."""
        heap, library = self.heap, self._library
        is_scalar = bool(library.scalar_methods.fullmatch(name))
        reads_only = is_scalar or library.reading_methods.fullmatch(name) or name == "bind"
        if receiver is None and not reads_only and name not in _ALSO_OF_CONSTANTS:
            return self._hand_over(given, f"calls `{name}` on something that cannot be followed")
        held = heap.elements((receiver,) if receiver and not library.unordered_methods.fullmatch(name) else ())
        if library.storing_methods.fullmatch(name):
            taken = union(
                given.all, heap.elements(tuple(of_kind(given.all, "data", "frozen"))) if name == "concat" else ()
            )
        else:
            taken = self._consume(given, held, bool(library.mapping_methods.fullmatch(name)))
        if receiver and not reads_only and not of_kind((receiver,), "frozen"):
            is_unordered = library.unordered_methods.fullmatch(name) and receiver.owner != heap.owner
            heap.store(receiver, UNORDERED if is_unordered else ANY, taken)
        if isinstance(receiver, Unseen) and not reads_only and not library.storing_methods.fullmatch(name):
            self._hand_over(
                given._replace(positional=(), keywords=()), f"calls `{name}` on what `{receiver.owner.name}` holds"
            )
        if name == "bind":
            return (Outside("bound(code)", True, heap.owner),)
        if is_scalar or name == "+=":
            return taken if name == "+=" and not receiver else ()
        return union(
            held,
            taken,
            (receiver,) if receiver and not reads_only else (),
            self._gather(
                given.site, "iterator" if library.iterator_methods.fullmatch(name) else "data", union(held, taken)
            ),
        )

    def _consume(self, given: Arguments, held: Value, calls_first: bool) -> Value:
        """Go through the arguments, and call those that are there for that. Gives all that comes out."""
        first, rest = (union(*given.positional[:1]), given.positional[1:]) if calls_first else ((), given.positional)
        plain = union(*rest, *(value for name, value in given.keywords if name != "key"))
        callbacks = union(first, functions_in(plain), *(value for name, value in given.keywords if name == "key"))
        sources = tuple(each for each in plain if each not in callbacks)
        taken = union(held, tuple(self.heap.inspect(sources, runs_hooks=False)), self.heap.elements(sources))
        results = self.call(callbacks, Arguments((taken,) * 3, (), (given.site, callbacks))) if callbacks else ()
        return union(taken, results)

    def _call_outside(self, callee: Outside, given: Arguments) -> Value:
        behaviour = self._library.behaviour(callee.name)
        if behaviour == "identity" or (behaviour == "changer" and given.positional and given.positional[0]):
            return self._pass_through(callee, given, behaviour == "identity")
        return self._make(callee, given, behaviour)

    def _pass_through(self, callee: Outside, given: Arguments, is_identity: bool) -> Value:
        heap = self.heap
        if is_identity:
            marked = union(*given.positional[-1:]) if callee.name not in _LEAVE_AS_IT_IS else ()
            for each in of_kind(marked, "data", "instance", "class", "function"):
                heap.store(each, "[marked]", ())
            return given.positional[-1] if given.positional else (callee,)
        taken = heap.elements(tuple(of_kind(union(*given.positional[1:]), *COLLECTIONS)))
        for changed in given.positional[0]:
            heap.store(changed, ANY if callee.name.endswith("assign") else "[accessor]", taken or (callee,))
        return given.positional[0]

    def _make(self, callee: Outside, given: Arguments, behaviour: Behaviour | None) -> Value:
        heap = self.heap
        if behaviour and behaviour != "sensor" and self._is_input(given):
            heap.footprint.may_fail = True  # so it may be there to check that
        if behaviour in ("container", "iterator"):
            calls_first = callee.name in ("map", "filter") or (callee.name == "iter" and len(given.positional) > 1)
            taken = self._consume(given, (), calls_first)
            return union(self._gather(given.site, behaviour, taken), taken if callee.name in ("min", "max") else ())
        heap.footprint.calls_library |= behaviour == "holder" and not heap.in_type
        if behaviour == "sensor" or self._library.timed.fullmatch(callee.name):
            heap.note_read(SURROUNDINGS)
        if callee.name == "logging.getLogger" and self._project.reflects(self._path, "loggers"):
            heap.note_read(SURROUNDINGS)
            heap.give_up("makes a logger that other code goes through")
        if behaviour in ("constant", "sensor"):
            if callee.name not in ("isinstance", "issubclass", "callable") and not callee.name.startswith("typing."):
                heap.inspect(self._consume(given, (), False) if functions_in(given.all) else given.all)
            return ()
        met = heap.inspect(given.all, runs_hooks=False)
        if behaviour != "holder":
            self._hand_over(given, f"calls `{callee.name.replace('(code)', '()')}`")
            if (given.for_effect and not callee.maker) or (callee.maker and (given.for_effect or _named_code(met))):
                heap.change_outside(callee, "")
        is_given_code = any(not of_kind((each,), *COLLECTIONS) and not self._is_listed(each) for each in met)
        mark = "code" if is_given_code else "file" * (Outside("__file__") in met)
        return (Outside(f"{callee.name}({mark})", callee.is_standard, callee.maker or heap.owner),)

    def _is_input(self, given: Arguments) -> bool:
        """Whether they may come from the environment or the command line."""
        outside = (each for each in given.all if isinstance(each, Outside) and each.is_standard and not each.maker)
        is_unlisted = any(
            not self._is_listed(each) and not self._library.stable.fullmatch(each.name) for each in outside
        )
        is_unlisted |= any(isinstance(each, Outside) and each.name == UNKNOWN for each in given.all)
        return is_unlisted or (SURROUNDINGS in self.heap.footprint.reads and bool(given.positional))

    def _is_listed(self, atom: Atom) -> bool:
        return isinstance(atom, Outside) and bool(self._library.behaviour(atom.name) or atom.name.startswith("__"))

    def _hand_over(self, given: Arguments, what: str) -> Value:
        unknown = self.heap.give_up(what)
        self.heap.footprint.handed.update(_named_code(self.heap.inspect(given.all, runs_hooks=False)))
        return unknown


def _named_code(atoms: Iterable[Atom]) -> list[int]:
    return [each.code.line for each in atoms if isinstance(each, Allocation) and each.code and each.code.line]
