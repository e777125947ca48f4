"""What the top-level statements of a file define and export, in ES modules and in CommonJS."""

from collections.abc import Sequence
from dataclasses import dataclass

from tree_sitter import Node

from ndx.languages.javascript.builtins import DEFAULT, WHOLE
from ndx.languages.javascript.sites import JavaScriptImportSite
from ndx.languages.javascript.syntax import (
    CLASSES,
    FUNCTION_DECLARATIONS,
    FUNCTION_VALUES,
    VARIABLES,
    declaration_of,
    dotted,
    field,
    key_name,
    part,
    parts,
    pattern_names,
    text,
    unwrapped,
)
from ndx.model.facts import DefinitionKind

_KINDS: dict[str, DefinitionKind] = {
    **dict.fromkeys(FUNCTION_DECLARATIONS | FUNCTION_VALUES | {"function_signature", "method_definition"}, "function"),
    **dict.fromkeys(CLASSES, "class"),
    **dict.fromkeys(("interface_declaration", "type_alias_declaration"), "type"),
    **dict.fromkeys(("enum_declaration", "internal_module", "module", "import_alias"), "variable"),
}


@dataclass(frozen=True)
class Declared:
    name: str
    statement: Node
    node: Node  # the part of the statement that is about this name
    value: Node | None  # the declaration itself, or the expression that the name is given
    in_scope: bool = True  # false for `exports.a = ...`, which the file's own code cannot call `a`

    @property
    def kind(self) -> DefinitionKind:
        return _KINDS.get(self.value.type, "variable") if self.value else "variable"

    @property
    def is_signature(self) -> bool:
        """One overload of a function, without a body."""
        return self.value is not None and self.value.type == "function_signature"


@dataclass(frozen=True)
class Exported:
    outer: str
    inner: str
    statement: Node
    item: Node | None = None  # what passes on a name that is bound elsewhere: a piece of a list, or the statement


class TopLevel:
    def __init__(self, statements: Sequence[Node], sites: Sequence[JavaScriptImportSite]) -> None:
        self.declared: list[Declared] = []
        self.exported: list[Exported] = []
        self.assignments: list[Node] = []  # the statements that assign to `exports` and were understood
        self._import_items = {site.item.id for site in sites if site.item}
        self._import_binders = {site.binder.id for site in sites if site.binder}
        for statement in statements:
            self._declare(statement)
        top = {statement.id for statement in statements}
        imported = {site.binding.local for site in sites if site.binder and site.statement.id in top}
        self.bound = imported | {each.name for each in self.declared}
        for statement in statements:
            if statement.type == "export_statement" and not field(statement, "source"):
                self._export(statement)
            elif statement.type == "expression_statement":
                self._assign(statement)

    def free_name(self, name: str) -> str:
        """A name for something that is only exported, where the file has something else of that name."""
        return f"exports.{name}" if name in self.bound else name

    def _declare(self, statement: Node) -> None:
        node = declaration_of(statement)
        before = len(self.declared)
        if node.type in VARIABLES:
            for declarator in parts(node):
                self._declare_variables(statement, declarator)
        elif (
            node.type in _KINDS and (name := field(node, "name") or part(node, "identifier")) and name.type != "string"
        ):
            self.declared.append(Declared(text(name).partition(".")[0], statement, statement, node))
        if statement.type == "export_statement":
            outer = DEFAULT if part(statement, DEFAULT) else None
            self.exported += [Exported(outer or each.name, each.name, statement) for each in self.declared[before:]]

    def _declare_variables(self, statement: Node, declarator: Node) -> None:
        target, value = field(declarator, "name"), field(declarator, "value")
        for name in pattern_names(target):
            if name.id not in self._import_binders:
                given = unwrapped(value) if value and name == target else None
                self.declared.append(Declared(text(name), statement, declarator, given))

    def _export(self, statement: Node) -> None:
        for item in parts(part(statement, "export_clause")):
            name = field(item, "name")
            self.exported.append(Exported(key_name(field(item, "alias") or name), key_name(name), statement, item))
        if value := field(statement, "value"):
            self._give(DEFAULT, value, statement, statement)
        elif part(statement, "=") and parts(statement):
            self._give(WHOLE, parts(statement)[0], statement, statement)

    def _assign(self, statement: Node) -> None:
        node, targets = statement.named_child(0) if statement.named_child_count else None, []
        while node and node.type == "assignment_expression":
            targets.append(dotted(field(node, "left")).removeprefix("module.").split("."))
            node = field(node, "right")
        if not node or not targets or any(target[0] != "exports" or len(target) > 2 for target in targets):
            return
        self.assignments.append(statement)
        if statement.id in self._import_items:
            return
        for name in dict.fromkeys(target[1] if target[1:] else WHOLE for target in targets):
            if name == WHOLE and node.type == "object":
                self._list(statement, node)
            elif name != WHOLE or dotted(field(node, "function")) != "require":
                self._give(name, node, statement, statement)

    def _list(self, statement: Node, exports: Node) -> None:
        for item in parts(exports):
            key = item if item.type == "shorthand_property_identifier" else field(item, "key") or field(item, "name")
            if key_name(key) and item.id not in self._import_items:
                self._give(key_name(key), field(item, "value") or item, statement, item)

    def _give(self, outer: str, value: Node, statement: Node, item: Node) -> None:
        value = unwrapped(value)
        if value.type in ("identifier", "shorthand_property_identifier") and text(value) in self.bound:
            self.exported.append(Exported(outer, text(value), statement, item))
        else:
            name = self.free_name(outer or DEFAULT)
            self.declared.append(Declared(name, statement, item, value, in_scope=False))
            self.exported.append(Exported(outer, name, statement))
