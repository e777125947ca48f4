"""One walk over a module that finds its scopes, and every binding and use of a name."""

import re
from collections.abc import Callable
from typing import Literal

from msgspec.structs import replace
from tree_sitter import Node

from ndx.languages.python import builtin_names, syntax
from ndx.languages.python.imports import Imports, PythonImportSite
from ndx.languages.python.syntax import parts, text_of
from ndx.languages.python.uses import Context, Hint, Scope, Use

_COMPREHENSIONS = ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
_GENERIC = re.compile(r"(^|\.)([A-Z]\w*[a-z]\w*|list|dict|set|frozenset|tuple|type)$")
_DOTTED = re.compile(rb"""(?<![\w.])[^\W\d]\w*(?:\.\w+)*""")


class PythonScopes:
    def __init__(self, text: bytes, root: Node, imports: Imports) -> None:
        self._imports = imports
        self._postponed = bool(re.search(rb"(?m)^from __future__ import [^\n]*\bannotations\b", text))
        self._sites: dict[int, list[PythonImportSite]] = {}
        for site in imports.sites:
            self._sites.setdefault(site.statement.start_byte, []).append(site)
        self.module = Scope("module")
        self.uses: list[Use] = []
        self.bindings: list[tuple[Node, Scope]] = []
        self.import_scopes: dict[int, Scope] = {}
        self._todo = [(root, Context(self.module))]
        while self._todo:
            node, context = self._todo.pop()
            _HANDLERS.get(node.type, PythonScopes._children)(self, node, context)
        self.uses.sort(key=lambda use: use.start)

    def _visit(self, node: Node | None, context: Context) -> None:
        if node:
            self._todo.append((node, context))

    def _children(self, node: Node, context: Context) -> None:
        self._todo += [(child, context) for child in node.named_children]

    def _bind(self, node: Node | None, context: Context) -> None:
        for target in syntax.targets(node):
            if target.type == "identifier":
                context.scope.bound.setdefault(text_of(target), []).append(target)
                self.bindings.append((target, context.scope))
            elif target.type == "attribute":
                self._name(target, context, written=True)
            else:
                self._visit(target, context)

    def _name(self, node: Node, context: Context, written: bool = False) -> None:
        names: list[Node] = []
        while node.type in ("attribute", "member_type") or (node.type == "type" and names):
            names += [] if node.type == "type" else [node.children[-1]]
            node = node.children[0]
        names = parts(node) if node.type == "dotted_name" else [node, *reversed(names)]
        if names[0].type != "identifier":
            self._visit(node, context)
            return
        chain, ends = tuple(map(text_of, names)), tuple(name.end_byte for name in names)
        self.uses.append(Use(chain, node.start_byte, ends, syntax.line_of(node), context, written))

    def _guess(self, node: Node, context: Context, start: int = 0, end: int | None = None) -> None:
        """Names in a string or a comment."""
        text = node.text or b""
        hidden = re.sub(rb"Literal\[[^\]]*\]", lambda match: b"Literal".ljust(len(match[0])), text)
        for match in _DOTTED.finditer(hidden, start, len(text) if end is None else end):
            first = node.start_byte + match.start()
            ends = tuple(first + word.end() for word in re.finditer(rb"\w+", match[0]))
            chain = tuple(match[0].decode().split("."))
            self.uses.append(Use(chain, first, ends, syntax.line_of(node), context, guessed=True))

    def _string(self, node: Node, context: Context) -> None:
        for child in node.named_children:
            if child.type == "interpolation":
                self._visit(child, context)
            elif child.type == "string_content" and context.hint:
                self._guess(child, replace(context, hint=replace(context.hint, evaluated=False)))
            elif child.type == "string_content":
                # Doctests run with the module's names.
                for example in re.finditer(rb"(?m)^[ \t]*(?:>>>|\.\.\.) .*", child.text or b""):
                    self._guess(child, Context(self.module, deferred=True), *example.span())

    def _comment(self, node: Node, context: Context) -> None:
        if found := re.match(rb"#\s*type:(?!\s*ignore)", node.text or b""):
            self._guess(node, replace(context, hint=Hint(node, "text", evaluated=False)), found.end())

    def _forward_references(self, node: Node, context: Context, place: Literal["text", "bound"] = "text") -> None:
        """Strings in a type that is evaluated, such as `Optional["Order"]`."""
        if node.type == "string":
            self._visit(node, replace(context, hint=Hint(node, place, evaluated=False)))
        elif node.type in ("list", "tuple", "keyword_argument"):
            for child in parts(node)[node.type == "keyword_argument" :]:
                self._forward_references(child, context, place)
        else:
            self._visit(node, context)

    def _subscript(self, node: Node, context: Context) -> None:
        head, *arguments = parts(node)
        arguments = parts(arguments[0]) if node.type == "generic_type" else arguments
        name = syntax.dotted(head)
        values = {"Literal": 0, "Annotated": 1}.get(name.rpartition(".")[2], len(arguments))
        # Dataclasses look these up even in a postponed annotation.
        self._visit(head, replace(context, hint=None) if name.endswith(("ClassVar", "InitVar")) else context)
        for number, argument in enumerate(arguments):
            if number >= values or name.endswith("InitVar"):
                self._visit(argument, replace(context, hint=None))
            elif not context.hint and _GENERIC.search(name):
                self._forward_references(argument, context)
            else:
                self._visit(argument, context)

    def _call(self, node: Node, context: Context) -> None:
        callee = builtin_names.canonical(self._imports.qualified(syntax.dotted(node)))
        arguments = parts(syntax.field(node, "arguments"))
        if callee not in ("typing.cast", "typing.TypeVar") or len(arguments) < 2:
            self._children(node, replace(context, hint=None) if context.hint else context)
            return
        self._visit(node.child(0), context)
        if callee == "typing.cast":
            self._visit(arguments[0], replace(context, hint=Hint(arguments[0], "cast", evaluated=True)))
        for argument in arguments[1:]:
            if callee == "typing.cast":
                self._visit(argument, context)
            else:
                self._forward_references(argument, context, "bound")

    def _keyword_argument(self, node: Node, context: Context) -> None:
        self._visit(node.children[-1], context)

    def _annotate(self, node: Node | None, context: Context, hint: Callable[[Node], Hint]) -> None:
        if node:
            self._visit(node, replace(context, hint=hint(node)))

    def _assignment(self, node: Node, context: Context) -> None:
        self._bind(node.child(0), context)
        annotation, value = syntax.field(node, "type"), syntax.field(node, "right")
        if node.type == "augmented_assignment":
            self._visit(node.child(0), context)
        in_class = context.scope.kind == "class"
        holder = next(up for up in syntax.ancestors(node) if up.type == "class_definition") if in_class else None
        evaluated = not self._postponed and context.scope.kind != "function"
        self._annotate(annotation, context, lambda it: Hint(it, "field" if in_class else "variable", evaluated, holder))
        if value:
            (self._forward_references if text_of(annotation).endswith("TypeAlias") else self._visit)(value, context)

    def _binding_first(self, node: Node, context: Context) -> None:
        """Loops, and `del`."""
        target, *rest = parts(node)
        self._bind(target, context)
        self._todo += [(child, context) for child in rest]
        if node.type == "delete_statement":
            self._visit(target, context)

    def _binding_last(self, node: Node, context: Context) -> None:
        *rest, target = parts(node)
        self._bind(target, context)
        self._todo += [(child, context) for child in rest]

    def _walrus(self, node: Node, context: Context) -> None:
        scope = context.scope
        while scope.kind == "comprehension" and scope.parent:
            scope = scope.parent
        self._bind(node.child(0), replace(context, scope=scope))
        self._visit(syntax.field(node, "value"), context)

    def _pattern_name(self, node: Node, context: Context) -> None:
        names = parts(node)
        if len(names) > 1 or (node.parent and node.parent.type == "class_pattern"):
            self._name(node, context)
        else:
            self._bind(names[0] if names else None, context)

    def _keyword_pattern(self, node: Node, context: Context) -> None:
        self._todo += [(child, context) for child in parts(node)[1:]]

    def _declaration(self, node: Node, context: Context) -> None:
        names = {text_of(name) for name in parts(node)}
        context.scope.outer |= names
        if node.type == "global_statement":
            context.scope.globals |= names

    def _import(self, node: Node, context: Context) -> None:
        self.import_scopes[node.start_byte] = context.scope
        for site in self._sites.get(node.start_byte, ()):
            context.scope.imports.setdefault(site.binding.local.partition(".")[0], []).append(site)

    def _if(self, node: Node, context: Context) -> None:
        for child in node.named_children:
            branch = self._imports.guards.branch(node, child) if child.type.endswith(("block", "clause")) else ""
            unreachable, deferred = context.unreachable or branch == "type", context.deferred or branch == "main"
            self._visit(child, replace(context, unreachable=unreachable, deferred=deferred))

    def _comprehension(self, node: Node, context: Context) -> None:
        inner = replace(context, scope=Scope("comprehension", context.scope))
        first = next((child for child in parts(node) if child.type == "for_in_clause"), None)
        for child in parts(node):
            if child == first:
                self._bind(parts(child)[0], inner)
                self._todo += [(source, context) for source in parts(child)[1:]]
            else:
                self._visit(child, inner)

    def _with_type_parameters(self, parameters: Node | None, context: Context) -> Context:
        if parameters is None:
            return context
        # Their scope sees a class's names, as no function does; binding them in place comes closest.
        inner = context if context.scope.kind == "class" else replace(context, scope=Scope("function", context.scope))
        for parameter in parts(parameters):
            if found := re.match(rb"\**(\w+)", parameter.text or b""):
                start = parameter.start_byte
                self._bind(parameter.descendant_for_byte_range(start + found.start(1), start + found.end(1)), inner)
            self._guess(parameter, replace(inner, deferred=True))
        return inner

    def _function(self, node: Node, context: Context) -> None:
        self._bind(syntax.field(node, "name"), context)
        context = self._with_type_parameters(syntax.field(node, "type_parameters"), context)
        inner = replace(context, scope=Scope("function", context.scope), deferred=True, hint=None)
        annotations = [syntax.field(node, "return_type")]
        for parameter in parts(syntax.field(node, "parameters")):
            if not parameter.type.endswith("separator"):
                self._bind(parameter.child(0) if parameter.type.endswith("_parameter") else parameter, inner)
                self._visit(syntax.field(parameter, "value"), context)
                annotations.append(syntax.field(parameter, "type"))
        for annotation in annotations:
            self._annotate(annotation, context, lambda it: Hint(it, "signature", not self._postponed, node))
        self._todo += [(child, inner) for child in node.children if child.type == "comment"]
        self._visit(syntax.field(node, "body"), inner)

    def _class(self, node: Node, context: Context) -> None:
        self._bind(syntax.field(node, "name"), context)
        context = self._with_type_parameters(syntax.field(node, "type_parameters"), context)
        self._visit(syntax.field(node, "superclasses"), context)
        self._visit(syntax.field(node, "body"), replace(context, scope=Scope("class", context.scope)))

    def _alias(self, node: Node, context: Context) -> None:
        if not syntax.alias_name(node):
            self._children(node, context)
            return
        left = parts(parts(node)[0])[0]
        name, *parameters = parts(left) if left.type == "generic_type" else [left]
        self._bind(name, context)
        inner = self._with_type_parameters(parameters[0] if parameters else None, context)
        self._visit(parts(node)[-1], replace(inner, deferred=True))


_HANDLERS: dict[str, Callable[[PythonScopes, Node, Context], None]] = {
    **dict.fromkeys(("identifier", "attribute", "member_type"), PythonScopes._name),
    **dict.fromkeys(("subscript", "generic_type"), PythonScopes._subscript),
    **dict.fromkeys(("assignment", "augmented_assignment"), PythonScopes._assignment),
    **dict.fromkeys(("for_statement", "for_in_clause", "delete_statement"), PythonScopes._binding_first),
    **dict.fromkeys(("dotted_name", "splat_pattern"), PythonScopes._pattern_name),
    **dict.fromkeys(("global_statement", "nonlocal_statement"), PythonScopes._declaration),
    **dict.fromkeys(("function_definition", "lambda"), PythonScopes._function),
    **dict.fromkeys(syntax.IMPORT_STATEMENTS, PythonScopes._import),
    **dict.fromkeys(_COMPREHENSIONS, PythonScopes._comprehension),
    "string": PythonScopes._string,
    "comment": PythonScopes._comment,
    "call": PythonScopes._call,
    "keyword_argument": PythonScopes._keyword_argument,
    "as_pattern": PythonScopes._binding_last,
    "named_expression": PythonScopes._walrus,
    "keyword_pattern": PythonScopes._keyword_pattern,
    "if_statement": PythonScopes._if,
    "class_definition": PythonScopes._class,
    "type_alias_statement": PythonScopes._alias,
}
