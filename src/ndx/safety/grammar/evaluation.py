"""A rule for each form of `ndx.model.lowered`."""

import re
from collections.abc import Iterable

from ndx.model.lowered import (
    Assign,
    Block,
    Call,
    Class,
    Collection,
    Form,
    FunctionForm,
    ItemAccess,
    Marked,
    MemberAccess,
    Name,
    Operation,
    Unlisted,
)
from ndx.model.patch import Symbol
from ndx.safety.footprint import ANY, SURROUNDINGS, SharedState
from ndx.safety.grammar.calls import RESULT, ProjectCalls
from ndx.safety.grammar.heap import TooMuchToFollowError, is_enum
from ndx.safety.grammar.members import Arguments
from ndx.safety.grammar.values import (
    COLLECTIONS,
    UNKNOWN,
    Allocation,
    Atom,
    Outside,
    Slot,
    Value,
    of_kind,
    union,
)

_MOST_ROUNDS = 8
_SEES_SUBCLASSES = re.compile("__init_subclass__")
_SEES_ITS_NAME = re.compile("__set_name__")
_MAKES_MEMBERS = re.compile("__(init|new)__|_generate_next_value_")


class Evaluation(ProjectCalls):
    def run(self) -> None:
        footprint = self.heap.footprint
        try:
            self._run_until_settled()
        except (RecursionError, TooMuchToFollowError):
            footprint.unknown = footprint.unknown or "does too much to follow"
            for name in self._step.names:
                self.top.members[name] = Slot((Outside(UNKNOWN, False, self.heap.owner),))

    def _run_until_settled(self) -> None:
        """Again and again until no variable can hold anything new, which covers loops and recursion."""
        heap = self.heap
        for _ in range(_MOST_ROUNDS):
            heap.footprint.unknown, heap.footprint.unknown_steps = "", 0
            heap.is_stale, self._entered = False, set()
            self._evaluate(self._step.form, self.top)
            if not heap.is_stale:
                return
        raise TooMuchToFollowError

    def _evaluate(self, form: Form, scope: Allocation) -> Value:  # noqa: C901 - one line for each form
        heap = self.heap
        heap.spend(1)
        match form:
            case Name(name):
                return self._variable(name, scope)
            case MemberAccess():
                return self._dotted_import(form, scope) or self.member(self._evaluate(form.owner, scope), form.name)
            case ItemAccess():
                return self._item(form, scope)
            case Operation():
                return self._operation(form, scope)
            case Collection():
                return self._collection(form, scope)
            case Call():
                return self._call_form(form, scope)
            case Block(forms, names):
                inner = (
                    heap.allocate((form, scope), "scope", scope.path, parents=(scope,), names=names) if names else scope
                )
                return self._all(forms, inner)
            case FunctionForm():
                return self._function(form, scope)
            case Class():
                return self._class(form, scope)
            case Assign(target, source):
                self._assign(target, value := self._evaluate(source, scope), scope)
                return value
            case Marked():
                self._marked(form, scope)
                return ()
            case Unlisted(what):
                return heap.give_up(what)

    def _all(self, forms: Iterable[Form], scope: Allocation) -> Value:
        return union(*[self._evaluate(form, scope) for form in forms])

    def _marked(self, form: Marked, scope: Allocation) -> None:
        heap, in_type = self.heap, self.heap.in_type
        heap.in_type |= form.mark == "type"
        value = self._evaluate(form.form, scope)
        heap.in_type = in_type
        heap.footprint.may_fail |= form.mark == "fail"
        if form.mark == "return" and (frame := _scope_of(RESULT, scope)):
            heap.store(frame, RESULT, value)

    def _item(self, form: ItemAccess, scope: Allocation) -> Value:
        owners = self._evaluate(form.owner, scope)
        is_generic = owners and all(isinstance(each, Outside) or of_kind((each,), "class") for each in owners)
        if form.key:
            self.heap.touch(self._evaluate(Marked("type", form.key) if is_generic else form.key, scope))
        return self.heap.elements(owners)

    def _variable(self, name: str, scope: Allocation) -> Value:
        frame = _scope_of(name, scope)
        if frame and frame.kind == "class scope" and name not in frame.members:
            return self._variable(name, of_kind(frame.parents, "scope")[0]) if of_kind(frame.parents, "scope") else ()
        if frame:
            return self.heap.load(frame, name)
        meanings = self._project.meanings(scope.path, name)
        if not meanings or meanings == [Outside(name)]:
            self.heap.note_read(
                SharedState(Symbol(scope.path, name)), is_lookup=True
            )  # a function may have assigned it
        return self._global(meanings)

    def _dotted_import(self, form: MemberAccess, scope: Allocation) -> Value:
        """As in `import shop.orders`."""
        names, owner = [form.name], form.owner
        while isinstance(owner, MemberAccess):
            names, owner = [owner.name, *names], owner.owner
        if not isinstance(owner, Name) or _scope_of(owner.name, scope):
            return ()
        return self._global(self._project.meanings(scope.path, ".".join([owner.name, *names])))

    def _assign(self, target: Form, value: Value, scope: Allocation) -> None:
        heap = self.heap
        if isinstance(target, Name) and (frame := _scope_of(target.name, scope)):
            heap.store(frame, target.name, value)
        elif isinstance(target, Name) and scope.path == self._path and target.name in self._step.names:
            heap.store(self.top, target.name, value)
        elif isinstance(target, Name):
            is_ours = any(isinstance(each, Symbol) for each in self._project.meanings(scope.path, target.name))
            heap.footprint.writes.add(
                SharedState(Symbol(scope.path, target.name))
                if is_ours or not self._library.has_implicit_globals
                else SURROUNDINGS
            )
        elif isinstance(target, MemberAccess | ItemAccess) and (holders := self._evaluate(target.owner, scope)):
            if isinstance(target, ItemAccess):
                value = union(value, self._evaluate(target.key, scope) if target.key else ())
                heap.touch(holders)
            for holder in holders:
                self._set(holder, target.name if isinstance(target, MemberAccess) else ANY, value)
        else:
            heap.give_up("assigns to something that cannot be followed")

    def _operation(self, form: Operation, scope: Allocation) -> Value:
        operands = self._all(form.operands, scope)
        if form.shallow or not operands:
            self.heap.touch(operands)
            return ()
        met = self.heap.inspect(operands)
        kept = tuple(each for each in operands if isinstance(each, Outside) and each.maker)
        return union(kept, self._gather((form, scope), "data", tuple(met)) if of_kind(operands, *COLLECTIONS) else ())

    def _collection(self, form: Collection, scope: Allocation) -> Value:
        made = self.heap.allocate((form, scope), form.kind, scope.path)
        if form.items and (items := self._all(form.items, scope)):
            self.heap.store(made, ANY, items)
        for name, member in form.members:
            self.heap.store(made, name, self._evaluate(member, scope))
        return (made,)

    def _function(self, form: FunctionForm, scope: Allocation) -> Value:
        around = scope
        while around.kind == "class scope":
            around = of_kind(around.parents, "scope", "class scope")[0]
        made = self.heap.allocate((form, scope), "function", scope.path, parents=(around,), code=form)
        for name, default in form.parameters:
            if default:
                self.heap.store(made, f"={name}", self._evaluate(default, scope))
        return (made,)

    def _class(self, form: Class, scope: Allocation) -> Value:
        heap, options = self.heap, self._all(form.options, scope)
        has_metaclass = any(not isinstance(each, Outside) or not each.is_standard for each in options)
        bases = (*self._all(form.bases, scope), *[Outside("a metaclass", False)] * has_metaclass)
        made = heap.allocate((form, scope), "class", scope.path, code=form)
        made.parents = union(made.parents, bases)
        body = heap.allocate((form.body, scope), "class scope", scope.path, parents=(scope,), names=form.body.names)
        self._all(form.body.forms, body)
        for name, slot in list(body.members.items()):
            heap.store(made, name.removeprefix("."), slot.value)
        if watcher := self._watcher(made):
            heap.give_up(f"makes a class that {watcher} may take note of")
            heap.footprint.handed.add(form.line)
            self._run_class_hooks(made, of_kind(options, "class"))
        for base in of_kind(tuple(made.lineage())[1:], "class"):
            if self._project.lists_subclasses(base.owner):
                heap.store(base, "__subclasses__", (made,))
        return (made,)

    def _run_class_hooks(self, made: Allocation, metaclasses: list[Allocation]) -> None:
        """To learn what they change, although there may be more."""
        for holder in of_kind(union(tuple(made.lineage())[1:], tuple(metaclasses)), "class"):
            names = ("__new__", "__init__") if holder in metaclasses else ("__init_subclass__",)
            for hook in of_kind(
                union(*(holder.members[name].value for name in names if name in holder.members)), "function"
            ):
                self._enter(hook, Arguments(((made,),)))

    def _watcher(self, made: Allocation) -> str:
        """What runs code when the class is made."""
        for base in list(made.lineage())[1:]:
            if isinstance(base, Allocation):
                if base.has(_SEES_SUBCLASSES) or base.kind not in ("class", "function"):
                    return f"`{base.owner.name}`"
            elif not (name := base.name if isinstance(base, Outside) else "") or not self._is_plain_base(base, name):
                if base in made.parents and self._library.registry_roots.fullmatch(name):
                    continue
                return f"`{name}`" if "." in name else name or "its base"
        members = union(*(slot.value for slot in made.members.values()))
        if any(each.has(_SEES_ITS_NAME) for each in of_kind(members, "instance")):
            return "one of its members"
        return "its own members" if is_enum(made) and made.has(_MAKES_MEMBERS) else ""

    def _is_plain_base(self, base: Atom, name: str) -> bool:
        return (isinstance(base, Outside) and base.is_standard) or bool(self._library.plain_bases.fullmatch(name))

    def _call_form(self, form: Call, scope: Allocation) -> Value:
        positional = tuple(self._evaluate(each, scope) for each in form.arguments)
        keywords = tuple((name, self._evaluate(each, scope)) for name, each in form.keywords)
        given, callee = Arguments(positional, keywords, (form, scope), form.for_effect), form.callee
        if isinstance(callee, MemberAccess) and not self._dotted_import(callee, scope):
            receivers = self._evaluate(callee.owner, scope)
            results = [self._call_method(each, callee.name, given) for each in receivers]
            return union(*results) if receivers else self._builtin_method(None, callee.name, given)
        functions = self._evaluate(callee, scope)
        if form.constructs and of_kind(functions, "function"):
            return self._construct(of_kind(functions, "function")[0], given)
        return self.call(functions, given)


def _scope_of(name: str, scope: Allocation) -> Allocation | None:
    while name not in scope.names:
        if not (outer := of_kind(scope.parents, "scope", "class scope")):
            return None
        scope = outer[0]
    return scope
