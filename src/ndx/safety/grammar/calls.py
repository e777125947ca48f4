"""Calls to the project's own functions and classes, which are followed."""

from abc import abstractmethod
from collections.abc import Iterable

from ndx.model.lowered import (
    Form,
    FunctionForm,
)
from ndx.safety.footprint import ANY
from ndx.safety.grammar.library_calls import LibraryCalls
from ndx.safety.grammar.members import Arguments
from ndx.safety.grammar.values import (
    COLLECTIONS,
    Allocation,
    Atom,
    Method,
    Outside,
    Unseen,
    Value,
    of_kind,
    union,
)

RESULT = "return value"
_MOST_FUNCTIONS = 150
_CONSTRUCTORS = ("__init__", "__post_init__", "constructor")


class ProjectCalls(LibraryCalls):
    @abstractmethod
    def _all(self, forms: Iterable[Form], scope: Allocation) -> Value: ...

    def _call_method(self, receiver: Atom, name: str, given: Arguments) -> Value:
        if isinstance(receiver, Outside):
            return self._call_outside(receiver._replace(name=f"{receiver.name}.{name}"), given)
        if isinstance(receiver, Unseen):
            return self._builtin_method(receiver, name, given)
        if not isinstance(receiver, Allocation):
            return self.call(self._member(receiver, name), given)
        lineage = tuple(receiver.lineage())
        is_declared = any(isinstance(each, Allocation) and name in each.members for each in lineage)
        if not is_declared and (receiver.kind in COLLECTIONS or name == "bind"):
            return self._builtin_method(receiver, name, given)
        inherited = [each._replace(name=f"{each.name}().{name}") for each in lineage if isinstance(each, Outside)]
        if name in _CONSTRUCTORS or (inherited and not is_declared):
            own = self.call(self._member(receiver, name), given) if is_declared else ()
            return union(own, *(self._call_outside(each, given) for each in inherited))
        return self.call(self._member(receiver, name), given)

    def call(self, callees: Value, given: Arguments) -> Value:
        callable_ones = [each for each in callees if not of_kind((each,), *COLLECTIONS)]
        if not callable_ones:
            return self._hand_over(given, "calls something that cannot be followed")
        return union(*[self._call(each, given) for each in callable_ones])

    def _call(self, callee: Atom, given: Arguments) -> Value:
        if isinstance(callee, Outside):
            return self._call_outside(callee, given)
        if isinstance(callee, Method):
            return self._enter(callee.function, given._replace(positional=((callee.receiver,), *given.positional)))
        if isinstance(callee, Allocation) and callee.kind == "function":
            no_receiver = ((Outside("this"),),) if callee.binding == "this" else ()
            return self._enter(callee, given._replace(positional=(*no_receiver, *given.positional)))
        if isinstance(callee, Allocation) and callee.kind == "class":
            return self._construct(callee, given)
        return self._hand_over(given, "calls something that cannot be followed")

    def _construct(self, maker: Allocation, given: Arguments) -> Value:
        heap = self.heap
        made = heap.allocate((given.site, maker), "instance", self._path, parents=(maker,))
        if maker.kind == "function":
            return union((made,), self._call(Method(maker, made), given))
        classes = of_kind(tuple(maker.lineage()), "class")
        constructors = [name for name in _CONSTRUCTORS if any(name in each.members for each in classes)]
        if "__init__" not in constructors and "constructor" not in constructors:
            heap.store(made, ANY, given.all)  # as a record's fields, whose defaults may be made by code
            self._intercept(made, union(*(slot.value for each in classes for slot in each.members.values())))
        if heap.has_unknown_base(made) or made.has(self._library.interceptors):
            self._hand_over(given, f"makes a `{maker.owner.name}`, which may do more than it shows")
        return union((made,), *(self.call(self._member(made, name), given) for name in constructors))

    def _enter(self, function: Allocation, given: Arguments) -> Value:
        heap, code = self.heap, function.code
        assert isinstance(code, FunctionForm)
        body = code.body()
        heap.spend(len(given.all))
        passed = of_kind(union(*given.positional), "function", "class")
        heap.footprint.shown.update(
            each.code.line for each in passed if each.code and each.code.line and each.owner == heap.owner
        )
        frame = heap.allocate(
            (function, body), "scope", function.path, parents=function.parents, names=body.names | {RESULT}
        )
        declared = {name for name, _ in code.parameters}
        spread = union(*(value for name, value in given.keywords if name not in declared))
        for place, (name, _) in enumerate(code.parameters):
            if name.startswith("*"):
                value = self._gather((frame, name), "data", union(spread, *given.positional[place:]))
            else:
                default = function.members[f"={name}"].value if f"={name}" in function.members else ()
                by_name = (value for keyword, value in given.keywords if keyword in (name, ""))
                value = union(default, *given.positional[place : place + 1], *by_name)
            heap.store(frame, name.lstrip("*"), value)
        if len(self._entered) > _MOST_FUNCTIONS:
            return heap.give_up("does too much to follow")
        if function not in self._entered:
            self._entered.add(function)
            in_type, heap.in_type = heap.in_type, False
            unknown_steps = heap.footprint.unknown_steps
            self._all(body.forms, frame)
            if heap.footprint.unknown_steps > unknown_steps:  # as with a generator, the result may be anything
                heap.store(frame, RESULT, heap.give_up(""))
            heap.in_type = in_type
        return heap.load(frame, RESULT)
