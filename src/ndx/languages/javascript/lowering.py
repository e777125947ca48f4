"""The syntax of JavaScript and TypeScript in the forms of `ndx.model.lowered`."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from tree_sitter import Node

from ndx.languages.javascript.builtins import IS_MAIN
from ndx.languages.javascript.module import JavaScriptModule, read_module
from ndx.languages.javascript.scopes import declared_by
from ndx.languages.javascript.sites import JavaScriptImportSite
from ndx.languages.javascript.syntax import (
    CLASSES,
    FIELDS,
    FUNCTION_DECLARATIONS,
    FUNCTION_VALUES,
    VARIABLES,
    WRAPPERS,
    arguments,
    base_class,
    descendants,
    end_line,
    field,
    key_name,
    line,
    literal,
    part,
    parts,
    text,
)
from ndx.model.lowered import (
    IMPORTED,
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

COMPUTED_KEY = "[computed]"
_IDLE = (
    "number string true false null undefined empty_statement break_statement continue_statement hash_bang_line "
    "import_statement interface_declaration type_alias_declaration ambient_declaration function_signature "
    "method_signature abstract_method_signature index_signature statement_identifier jsx_text export_clause"
)
_TRANSPARENT = (
    "else_clause while_statement do_statement try_statement finally_clause switch_statement switch_case "
    "switch_default labeled_statement sequence_expression ternary_expression template_substitution class_static_block"
)
_SCOPES = ("statement_block", "switch_body", "for_statement")
_VOUCHED_FOR = re.compile(rb"[@#]__PURE__\s*\*/[\s(]*$")
_MAIN_GUARD = re.compile(rf"\(\s*(?:{IS_MAIN})\s*\)")
_THIS = Name("this")


def lower_javascript(path: str, source: bytes) -> tuple[LoadStep, ...]:
    module = read_module(path, source)
    lowering, steps = _Lowering(module), []
    for node in module.statements:
        form = lowering.statement(node)
        names = (*module.names_in(node), *(name for name in module.conditional_names if name in text(node)))
        if form.forms:
            steps.append(LoadStep(line(node), end_line(node), names, form))
    return tuple(steps)


class _Lowering:
    def __init__(self, module: JavaScriptModule) -> None:
        self._module = module
        eager = (site for site in module.sites if site.binding.kind == "eager")
        self._requires = {site.span[0] - 1: site for site in eager}

    def statement(self, node: Node) -> Block:
        """Exporting a name does nothing but declare it."""
        declared = (each for each in self._module.declared if each.statement == node and not each.in_scope)
        if node in self._module.top.assignments or (node.type == "export_statement" and not field(node, "declaration")):
            return Block(tuple(Assign(Name(each.name), self.lower(each.value)) for each in declared))
        return Block(self._all([node]))

    def lower(self, node: Node | None) -> Form:
        if node is None:
            return LITERAL
        if node.type in ("identifier", "member_expression") and text(node) in ("exports", "module.exports"):
            return Name(IMPORTED)
        handler = _HANDLERS.get(node.type)
        return handler(self, node) if handler else Unlisted(f"uses `{text(node).split(None, 1)[0]}`")

    def _all(self, nodes: Iterable[Node]) -> tuple[Form, ...]:
        return tuple(form for form in map(self.lower, nodes) if form is not LITERAL)

    def _block(self, node: Node) -> Form:
        return Block(forms) if (forms := self._all(parts(node))) else LITERAL

    def _if(self, node: Node) -> Form:
        """What runs only when the file is the program does not run on import."""
        is_main_guard = _MAIN_GUARD.fullmatch(text(field(node, "condition")))
        return self.lower(field(node, "alternative")) if is_main_guard else self._block(node)

    def _scope(self, node: Node, *forms: Form) -> Block:
        return Block(forms or self._all(parts(node)), declared_by(node))

    def _assign(self, target: Node | None, value: Form) -> Form:
        if target is None:
            return value
        match target.type:
            case "object_pattern" | "array_pattern":
                return Block(tuple(self._unpack(each, value, target.type) for each in parts(target)))
            case "assignment_pattern" | "object_assignment_pattern":
                return self._assign(field(target, "left"), Block((value, self.lower(field(target, "right")))))
            case "rest_pattern":
                return self._assign(parts(target)[0], Collection((value,)))
        return Assign(self.lower(target), value)

    def _unpack(self, entry: Node, value: Form, pattern: str) -> Form:
        key = field(entry, "key") or field(entry, "left") or entry
        name = key_name(key) if pattern == "object_pattern" and entry.type != "rest_pattern" else ""
        taken = MemberAccess(value, name) if name else ItemAccess(value, self._key(field(entry, "key")))
        return self._assign(field(entry, "value") or entry, taken)

    def _key(self, node: Node | None) -> Form:
        return Operation(self._all(parts(node))) if node and node.type == "computed_property_name" else LITERAL

    def _declarator(self, node: Node) -> Form:
        if any(site.binder and site.statement == node.parent for site in self._sites_in(node)):
            return LITERAL  # an import
        return self._assign(field(node, "name"), self.lower(field(node, "value")))

    def _sites_in(self, node: Node) -> Iterable[JavaScriptImportSite]:
        return (site for start, site in self._requires.items() if node.start_byte <= start < node.end_byte)

    def _update(self, node: Node) -> Form:
        target, value = field(node, "left") or field(node, "argument"), self.lower(field(node, "right"))
        return self._assign(target, Block((value, Operation((self.lower(target), value), shallow=True))))

    def _operator(self, node: Node) -> Form:
        operator, operands = text(field(node, "operator")), self._all(parts(node))
        if operator == "delete":
            return self._assign(field(node, "argument"), LITERAL)
        if operator in ("&&", "||", "??"):
            return Block(operands)
        runs_no_code = operator in ("===", "!==", "!", "typeof", "void", "instanceof")
        return Marked("void", Block(operands)) if runs_no_code else Operation(operands)

    def _expression_statement(self, node: Node) -> Form:
        form = self.lower(parts(node)[0])
        if isinstance(form, Call):
            form.for_effect = True
        return form

    def _subscript(self, node: Node) -> Form:
        owner, key = self.lower(field(node, "object")), field(node, "index")
        return MemberAccess(owner, name) if (name := literal(key)) else ItemAccess(owner, Operation((self.lower(key),)))

    def _call(self, node: Node) -> Form:
        callee, given = field(node, "function") or field(node, "constructor"), arguments(node)
        if given and (site := self._requires.get(given[0].start_byte)):
            return Name(IMPORTED + site.binding.specifier)
        if given and given[0].type == "template_string" and field(node, "arguments") == given[0]:
            given = [each for each in parts(given[0]) if each.type == "template_substitution"]
        if _VOUCHED_FOR.search(self._module.source, max(node.start_byte - 30, 0), node.start_byte):
            return Call(Name("#__PURE__"), self._all(given))
        spread = tuple(("", self.lower(each)) for each in given if each.type == "spread_element")
        plain = tuple(self.lower(each) for each in given if each.type != "spread_element")
        called = MemberAccess(_THIS, "constructor") if callee and callee.type == "super" else self.lower(callee)
        return Call(called, plain, spread, constructs=node.type == "new_expression")

    def _object(self, node: Node) -> Form:
        items, members = [], []
        for entry in parts(node):
            key = field(entry, "key") or field(entry, "name")
            value = self._function(entry) if entry.type == "method_definition" else None
            name = "" if entry.type == "spread_element" else key_name(key or entry)
            members.append((name or COMPUTED_KEY * bool(value), value or self.lower(field(entry, "value") or entry)))
            items.append(self._key(key))
        return Collection((*items, *(form for name, form in members if not name)), tuple(filter(all, members)))

    def _function(self, node: Node) -> FunctionForm:
        given = parts(field(node, "parameters")) or list(filter(None, [field(node, "parameter")]))
        given = [each for each in given if text(field(each, "pattern")) != "this"]
        is_arrow = node.type == "arrow_function"
        names = [f"{'*' * text(each).startswith('...')}#{number}" for number, each in enumerate(given)]

        def body() -> Block:
            inside = field(node, "body")
            result = self.lower(inside) if inside and inside.type == "statement_block" else None
            bound = [self._parameter(each, Name(name.lstrip("*"))) for each, name in zip(given, names, strict=True)]
            own = {*(name.lstrip("*") for name in names), *(() if is_arrow else ("this",))}
            return Block((*bound, result or Marked("return", self.lower(inside))), declared_by(node) | own)

        binding: Binding = "static" if is_arrow else "getter" if part(node, "get") or part(node, "set") else "this"
        parameters = tuple((name, None) for name in ["this"] * (not is_arrow) + names)
        return FunctionForm(line(node) if node.type in FUNCTION_DECLARATIONS else 0, parameters, cache(body), binding)

    def _parameter(self, node: Node, value: Form) -> Form:
        target = field(node, "pattern") or node
        value = Block((value, self.lower(field(node, "value"))))
        is_field = part(node, "accessibility_modifier") or part(node, "readonly")
        stored = [Assign(MemberAccess(_THIS, text(target)), value)] if is_field else []
        return Block((self._assign(parts(target)[0] if target.type == "rest_pattern" else target, value), *stored))

    def _class(self, node: Node) -> Form:
        members: list[tuple[str, Form]] = []
        others: list[Form] = []
        for entry in parts(field(node, "body")):
            key = field(entry, "name") or field(entry, "property")
            name, value = key_name(key) or COMPUTED_KEY, field(entry, "value")
            others.append(self._key(key) if key else LITERAL if entry.type == "decorator" else self.lower(entry))
            if entry.type == "method_definition":
                members.append((name, self._function(entry)))
            elif entry.type in FIELDS and part(entry, "static"):
                members.append((name, self.lower(value)))
            elif entry.type in FIELDS:
                members.append(("constructor", self._initializer(name, value)))
        body = Block(
            (*others, *(Assign(Name(f".{name}"), value) for name, value in members)),
            frozenset(f".{name}" for name, _ in members),
        )
        made = Class(line(node), self._all(filter(None, [base_class(node)])), body)
        outer = node.parent if node.parent and node.parent.type == "export_statement" else node
        found = descendants(outer, frozenset({"statement_block"})) if b"@" in (outer.text or b"") else ()
        applied = [Call(self.lower(parts(each)[0]), (made,)) for each in found if each.type == "decorator"]
        return Block((made, *applied))

    def _initializer(self, name: str, value: Node | None) -> FunctionForm:
        def body() -> Block:
            return Block((Assign(MemberAccess(_THIS, name), self.lower(value)),), frozenset({"this"}))

        return FunctionForm(0, (("this", None),), cache(body), "this")

    def _declaration(self, node: Node) -> Form:
        name = Name(text(field(node, "name")).partition(".")[0])
        if node.type in CLASSES or node.type in FUNCTION_DECLARATIONS:
            return Assign(name, self._class(node) if node.type in CLASSES else self._function(node))
        if node.type == "enum_declaration":
            values = filter(None, (field(each, "value") for each in parts(field(node, "body"))))
            siblings = frozenset(text(field(each, "name") or each) for each in parts(field(node, "body")))
            return Assign(name, Marked("void", Block(self._all(values), siblings)))
        return Assign(name, Call(Name("#__PURE__"), (self.lower(field(node, "body")),)))  # a namespace

    def _loop(self, node: Node) -> Form:
        each = self._assign(field(node, "left"), ItemAccess(self.lower(field(node, "right"))))
        return self._scope(node, each, self.lower(field(node, "body")))

    def _element(self, node: Node) -> Form:
        inside = descendants(node, frozenset({"jsx_expression"}))
        return Collection(self._all(value for each in inside if each.type == "jsx_expression" for value in parts(each)))


_HANDLERS: dict[str, Callable[[_Lowering, Node], Form]] = {
    **dict.fromkeys(_IDLE.split(), lambda it, node: LITERAL),
    **dict.fromkeys((*_TRANSPARENT.split(), *VARIABLES), _Lowering._block),
    **dict.fromkeys(_SCOPES, lambda it, node: it._scope(node)),
    **dict.fromkeys((*WRAPPERS, "instantiation_expression"), lambda it, node: it.lower(parts(node)[0])),
    **dict.fromkeys(
        ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern", "meta_property"),
        lambda it, node: Name(text(node)),
    ),
    **dict.fromkeys(("this", "super"), lambda it, node: _THIS),
    **dict.fromkeys(("call_expression", "new_expression"), _Lowering._call),
    **dict.fromkeys(("binary_expression", "unary_expression"), _Lowering._operator),
    **dict.fromkeys(("augmented_assignment_expression", "update_expression"), _Lowering._update),
    **dict.fromkeys(FUNCTION_VALUES, _Lowering._function),
    **dict.fromkeys((*FUNCTION_DECLARATIONS, *CLASSES, "enum_declaration", "internal_module"), _Lowering._declaration),
    **dict.fromkeys(("jsx_element", "jsx_self_closing_element"), _Lowering._element),
    "if_statement": _Lowering._if,
    "class": _Lowering._class,
    "regex": lambda it, node: Collection() if {"g", "y"} & set(text(field(node, "flags"))) else LITERAL,
    "array": lambda it, node: Collection(it._all(parts(node))),
    "object": _Lowering._object,
    "template_string": lambda it, node: Operation(it._all(e for e in parts(node) if e.type == "template_substitution")),
    "spread_element": lambda it, node: ItemAccess(it.lower(parts(node)[0])),
    "type_assertion": lambda it, node: it.lower(parts(node)[-1]),
    "member_expression": lambda it, node: MemberAccess(it.lower(field(node, "object")), text(field(node, "property"))),
    "subscript_expression": _Lowering._subscript,
    "assignment_expression": lambda it, node: it._assign(field(node, "left"), it.lower(field(node, "right"))),
    "variable_declarator": _Lowering._declarator,
    "expression_statement": _Lowering._expression_statement,
    "export_statement": lambda it, node: it.lower(field(node, "declaration")),
    "return_statement": lambda it, node: Marked("return", it._block(node)),
    "throw_statement": lambda it, node: Marked("fail", LITERAL),
    "catch_clause": lambda it, node: it._scope(node, it.lower(field(node, "body"))),
    "for_in_statement": _Lowering._loop,
}
