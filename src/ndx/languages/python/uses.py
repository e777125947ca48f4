"""A use of a name, and the scope whose binding it means."""

from dataclasses import dataclass, field
from typing import Literal

from msgspec import Struct
from tree_sitter import Node

from ndx.languages.python.imports import PythonImportSite


@dataclass(eq=False)
class Scope:
    kind: Literal["module", "class", "function", "comprehension"]
    parent: "Scope | None" = None
    bound: dict[str, list[Node]] = field(default_factory=dict)  # other than by an import
    imports: dict[str, list[PythonImportSite]] = field(default_factory=dict)
    outer: set[str] = field(default_factory=set)  # declared global or nonlocal
    globals: set[str] = field(default_factory=set)

    def owner(self, name: str) -> "Scope":
        """The scope in which a name used here is bound; the module's if there is none."""
        scope = self
        while scope.parent:
            visible = scope is self or scope.kind != "class"
            if visible and name in scope.globals:
                return self._module()
            if visible and name not in scope.outer and (name in scope.bound or name in scope.imports):
                return scope
            scope = scope.parent
        return scope

    def _module(self) -> "Scope":
        return self.parent._module() if self.parent else self


class Hint(Struct, frozen=True):
    """An annotation, or another place that takes a type."""

    node: Node
    place: Literal["signature", "field", "variable", "cast", "text", "bound"]
    evaluated: bool  # so it would have to be quoted
    holder: Node | None = None  # the function or class that it describes


class Context(Struct, frozen=True):
    scope: Scope
    deferred: bool = False
    unreachable: bool = False  # under TYPE_CHECKING
    hint: Hint | None = None


class Use(Struct, frozen=True):
    chain: tuple[str, ...]  # `a.b.c`
    start: int
    ends: tuple[int, ...]  # where each name of the chain ends
    line: int
    context: Context
    written: bool = False
    guessed: bool = False  # found in a string or a comment, so it may be no name at all
