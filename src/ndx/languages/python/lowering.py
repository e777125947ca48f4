"""Python's syntax in the forms of `ndx.model.lowered`."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Literal

from tree_sitter import Node

from ndx.languages.python.encoding import decode
from ndx.languages.python.module import PythonModule, module_of
from ndx.languages.python.syntax import (
    IMPORT_STATEMENTS,
    alias_name,
    ancestors,
    decorators,
    end_line_of,
    field,
    line_of,
    literal,
    parts,
    text_of,
)
from ndx.model.lowered import (
    LITERAL,
    Assign,
    Binding,
    Block,
    Call,
    Class,
    Collection,
    Form,
    FunctionForm,
    ItemAccess,
    LoadStep,
    Marked,
    MemberAccess,
    Name,
    Operation,
    Unlisted,
)

_IDLE = "integer float true false none ellipsis pass_statement break_statement continue_statement comment"
_OPERATIONS = "binary_operator unary_operator concatenated_string string interpolation format_specifier slice"
_TRANSPARENT = "block else_clause finally_clause try_statement parenthesized_expression type union_type splat_type"
_SPREADS = ("list_splat", "dictionary_splat", "parenthesized_list_splat")
_PATTERNS = ("pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list")
_BINDINGS: dict[str, Binding] = {"staticmethod": "static", "classmethod": "class", "property": "getter"}


def lower_python(source: bytes) -> tuple[LoadStep, ...]:
    module, steps = module_of(decode(source)[0]), []
    for node in module.statements:
        scope = _Scope(module)
        form = scope.lower(node)
        if not _is_empty(form):
            steps.append(LoadStep(line_of(node), end_line_of(node), tuple(scope.bound), form))
    return tuple(steps)


def _is_empty(form: Form) -> bool:
    return form is LITERAL or (isinstance(form, Block) and all(map(_is_empty, form.forms)))


def _is_accessor(decorator: Node) -> bool:
    return text_of(field(decorator, "attribute")) in ("getter", "setter", "deleter")


class _Scope:
    def __init__(self, module: PythonModule, receiver: str | None = None) -> None:
        self._module = module
        self._receiver = receiver  # the first parameter, inside a function
        self._outer: set[str] = set()
        self.bound: dict[str, None] = {}

    def lower(self, node: Node | None) -> Form:
        if node is None:
            return LITERAL
        handler = _HANDLERS.get(node.type)
        return handler(self, node) if handler else Unlisted(f"uses `{text_of(node).split(None, 1)[0]}`")

    def _all(self, nodes: Iterable[Node]) -> tuple[Form, ...]:
        return tuple(form for form in map(self.lower, nodes) if form is not LITERAL)

    def _closed(self, *forms: Form) -> Block:
        return Block(forms, frozenset(self.bound.keys() - self._outer))

    def _assign(self, target: Node | None, value: Form) -> Form:
        if target is None or target.type in ("list_splat_pattern", "list_splat"):
            return self._assign(parts(target)[0], Collection((value,))) if target else value
        if target.type in _PATTERNS:
            return Block(tuple(self._assign(each, ItemAccess(value)) for each in parts(target)))
        if target.type == "identifier":
            self.bound[text_of(target)] = None
        return Assign(self.lower(target), value)

    def _walrus(self, node: Node) -> Form:
        name, value = field(node, "name"), self.lower(field(node, "value"))
        is_in_comprehension = any(
            each.type.endswith(("_comprehension", "generator_expression")) for each in ancestors(node)
        )
        return Assign(self.lower(name), value) if is_in_comprehension else self._assign(name, value)

    def _assignment(self, node: Node) -> Form:
        target, value, annotation = field(node, "left"), field(node, "right"), field(node, "type")
        hint = self._hints([annotation] if self._receiver is None else [])
        checks_length = target and target.type in _PATTERNS and value and value.type not in _PATTERNS
        check = Marked("fail", LITERAL) if checks_length and self._receiver is None else LITERAL
        return Block((hint, check, self._assign(target, self.lower(value)))) if value else hint

    def _augmented(self, node: Node) -> Form:
        """It changes a list in place, whoever else holds that."""
        target, value = field(node, "left"), self.lower(field(node, "right"))
        return self._assign(target, Block((self.lower(target), Call(MemberAccess(self.lower(target), "+="), (value,)))))

    def _expression_statement(self, node: Node) -> Form:
        forms = self._all(parts(node))
        for call in (each for each in forms if isinstance(each, Call)):
            call.for_effect = True
        return Block(forms)

    def _operation(self, node: Node) -> Form:
        operands = self._all(each for each in parts(node) if not each.type.startswith(("string_", "type_conv")))
        return Operation(operands) if operands else LITERAL

    def _comparison(self, node: Node) -> Form:
        is_identity = all(text_of(each).startswith("is") for each in node.children_by_field_name("operators"))
        return Operation(self._all(parts(node)), shallow=is_identity)

    def _test(self, node: Node | None) -> Form:
        return Operation((self.lower(node),), shallow=True)

    def _choice(self, node: Node) -> Form:
        if node.type == "conditional_expression":
            yes, test, no = parts(node)
            return Block((self._test(test), self.lower(yes), self.lower(no)))
        left = self.lower(parts(node)[0])
        return Block((Operation((left,), shallow=True), left, *self._all(parts(node)[1:])))

    def _if(self, node: Node) -> Form:
        guards = self._module.imports.guards
        forms = [] if guards.is_type_guard(node) else [self._test(field(node, "condition"))]
        runs = (each for each in parts(node)[1:] if guards.branch(node, each) not in ("type", "main"))
        return Block((*forms, *self._all(runs)))

    def _guarded(self, node: Node) -> Form:
        return Block((self._test(parts(node)[0]), *self._all(parts(node)[1:])))

    def _for(self, node: Node) -> Form:
        target, *rest = parts(node)
        return Block((self._assign(target, ItemAccess(self.lower(rest[0]))), *self._all(rest[1:])))

    def _except(self, node: Node) -> Form:
        caught = (parts(each)[-1] for each in parts(node) if each.type == "as_pattern")
        self.bound.update(dict.fromkeys(map(text_of, caught)))
        return self.lower(parts(node)[-1])

    def _collection(self, node: Node) -> Form:
        items = self._all(parts(node))
        hashed = (Operation(items, shallow=True),) if node.type == "set" else ()
        return Collection((*items, *hashed), kind="frozen" if node.type in ("tuple", "expression_list") else "data")

    def _pair(self, node: Node) -> Form:
        key, value = self.lower(field(node, "key")), self.lower(field(node, "value"))
        return value if key is LITERAL else Block((key, Operation((key,), shallow=True), value))

    def _comprehension(self, node: Node) -> Form:
        """What it goes through first is evaluated outside it."""
        inner, source = _Scope(self._module, self._receiver), Name("#source")
        element, first, *clauses = parts(node)
        loops = Block((inner._assign(parts(first)[0], ItemAccess(source)), *inner._all(clauses)))
        kind: Literal["iterator", "data"] = "iterator" if node.type == "generator_expression" else "data"
        made = inner._closed(Collection((Marked("void", loops), inner.lower(element)), kind=kind))
        given = Marked("void", Assign(source, Block(self._all(parts(first)[1:]))))
        return Block((given, made), frozenset({source.name}))

    def _call(self, node: Node) -> Form:
        callee, listed = self.lower(field(node, "function")), field(node, "arguments")
        given = parts(listed) if listed and listed.type == "argument_list" else [listed] if listed else []
        if isinstance(callee, Name) and callee.name == "super" and self._receiver:
            return Name(self._receiver)  # a member is looked up in every base anyway
        if isinstance(callee, Name) and (access := self._access(callee.name, given)):
            return access
        named = [each for each in given if each.type == "keyword_argument" or each.type in _SPREADS]
        keywords = ((text_of(field(each, "name")), self.lower(field(each, "value") or each)) for each in named)
        return Call(callee, tuple(self.lower(each) for each in given if each not in named), tuple(keywords))

    def _access(self, function: str, given: list[Node]) -> Form | None:
        """The built-in functions that are other ways to write a member."""
        if function == "type" and len(given) == 1:
            return MemberAccess(self.lower(given[0]), "__class__")
        if function not in ("getattr", "hasattr", "setattr") or not (name := literal(next(iter(given[1:]), None))):
            return None
        member, rest = MemberAccess(self.lower(given[0]), name), Block(self._all(given[2:]))
        return Assign(member, rest) if function == "setattr" else Block((member, rest))

    def _subscript(self, node: Node) -> Form:
        owner, *keys = parts(node)
        return ItemAccess(self.lower(owner), Block(self._all(keys)))

    def _function(self, node: Node, binding: Binding = "plain") -> FunctionForm:
        parameters = [each for each in parts(field(node, "parameters")) if not each.type.endswith("separator")]
        names = [text_of(each).partition("=")[0].partition(":")[0].strip().replace("**", "*") for each in parameters]
        defaults = (self.lower(value) if (value := field(each, "value")) else None for each in parameters)

        def body() -> Block:
            inner = _Scope(self._module, next(iter(names), ""))
            inner.bound.update(dict.fromkeys(name.lstrip("*") for name in names))
            form = inner.lower(field(node, "body"))
            return inner._closed(Marked("return", form) if node.type == "lambda" else form)

        line = 0 if node.type == "lambda" else line_of(node)
        return FunctionForm(line, tuple(zip(names, defaults, strict=True)), cache(body), binding)

    def _class(self, node: Node) -> Class:
        inner = _Scope(self._module)
        given = parts(field(node, "superclasses"))
        options = [each for each in given if each.type == "keyword_argument"]
        bases = self._all(each for each in given if each not in options)
        body = inner._closed(inner.lower(field(node, "body")))
        return Class(line_of(node), bases, body, self._all(parts(each)[-1] for each in options))

    def _definition(self, node: Node) -> Form:
        inner, applied = field(node, "definition") or node, decorators(node)
        kinds = [text_of(each) for each in applied if text_of(each) in _BINDINGS or _is_accessor(each)]
        is_class = inner.type == "class_definition"
        value: Form = self._class(inner) if is_class else self._function(inner, self._binding(kinds))
        for decorator in (each for each in reversed(applied) if text_of(each) not in kinds):
            value = Call(self.lower(decorator), (value,))
        holders = (*parts(field(inner, "parameters")), inner)
        hints = self._hints(field(each, "type") or field(each, "return_type") for each in holders)
        return Block((hints, self._assign(field(inner, "name"), value)))

    def _hints(self, annotations: Iterable[Node | None]) -> Form:
        is_postponed = self._module.postpones_annotations
        return LITERAL if is_postponed else Marked("type", Block(self._all(filter(None, annotations))))

    @staticmethod
    def _binding(decorators: list[str]) -> Binding:
        return _BINDINGS.get(decorators[0], "getter") if decorators else "plain"

    def _declaration(self, node: Node) -> Form:
        self._outer.update(map(text_of, parts(node)))
        return LITERAL

    def _import(self, node: Node) -> Form:
        return LITERAL if self._receiver is None else Unlisted("imports a module")

    def _alias(self, node: Node) -> Form:
        if name := alias_name(node):
            self.bound[name] = None
        return Assign(Name(name), LITERAL) if name else Unlisted("assigns to a class")


_HANDLERS: dict[str, Callable[[_Scope, Node], Form]] = {
    **dict.fromkeys([*_IDLE.split(), "constrained_type"], lambda scope, node: LITERAL),
    **dict.fromkeys([*_OPERATIONS.split(), "format_expression"], _Scope._operation),
    **dict.fromkeys([*_TRANSPARENT.split(), "type_parameter"], lambda scope, node: Block(scope._all(parts(node)))),
    **dict.fromkeys(_SPREADS, lambda scope, node: ItemAccess(scope.lower(parts(node)[0]))),
    **dict.fromkeys(IMPORT_STATEMENTS, _Scope._import),
    **dict.fromkeys(("list", "set", "dictionary", "tuple", "expression_list"), _Scope._collection),
    **dict.fromkeys(("list_comprehension", "set_comprehension", "dictionary_comprehension"), _Scope._comprehension),
    **dict.fromkeys(("function_definition", "class_definition", "decorated_definition"), _Scope._definition),
    **dict.fromkeys(("elif_clause", "while_statement", "if_clause", "not_operator"), _Scope._guarded),
    **dict.fromkeys(("conditional_expression", "boolean_operator"), _Scope._choice),
    **dict.fromkeys(("for_statement", "for_in_clause"), _Scope._for),
    **dict.fromkeys(("subscript", "generic_type"), _Scope._subscript),
    **dict.fromkeys(("global_statement", "nonlocal_statement"), _Scope._declaration),
    **dict.fromkeys(
        ("attribute", "member_type"),
        lambda scope, node: MemberAccess(scope.lower(parts(node)[0]), text_of(parts(node)[-1])),
    ),
    "identifier": lambda scope, node: Name(text_of(node)),
    "named_expression": _Scope._walrus,
    "return_statement": lambda scope, node: Marked("return", Block(scope._all(parts(node)))),
    "delete_statement": lambda scope, node: scope._assign(parts(node)[0], LITERAL),
    "assert_statement": lambda scope, node: Marked("fail", scope._test(parts(node)[0])),
    "raise_statement": lambda scope, node: Marked("fail", LITERAL),
    "generator_expression": _Scope._comprehension,
    "expression_statement": _Scope._expression_statement,
    "assignment": _Scope._assignment,
    "augmented_assignment": _Scope._augmented,
    "comparison_operator": _Scope._comparison,
    "if_statement": _Scope._if,
    "except_clause": _Scope._except,
    "pair": _Scope._pair,
    "call": _Scope._call,
    "lambda": _Scope._function,
    "type_alias_statement": _Scope._alias,
}
