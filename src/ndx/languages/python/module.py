"""One parsed file, with its names resolved."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

from tree_sitter import Node

from ndx.languages.codebase import Codebase
from ndx.languages.python.encoding import decode
from ndx.languages.python.imports import Imports, PythonImportSite
from ndx.languages.python.scopes import PythonScopes
from ndx.languages.python.syntax import parse, parts, undecorated
from ndx.languages.python.top_level import bound_by, flatten
from ndx.languages.python.uses import Scope, Use
from ndx.model.facts import Import


class PythonModule:
    def __init__(self, text: bytes) -> None:
        self.text = text
        self.root = parse(text)
        self.statements = parts(self.root)
        self.imports = Imports(text, self.root)

    @cached_property
    def postpones_annotations(self) -> bool:
        return any(
            each.type == "future_import_statement" and b"annotations" in (each.text or b"") for each in self.statements
        )

    @cached_property
    def scopes(self) -> PythonScopes:
        return PythonScopes(self.text, self.root, self.imports)

    @cached_property
    def global_uses(self) -> list[tuple[Use, PythonImportSite | None]]:
        """Uses of imports in any scope, and of module-level or unbound names. One pair for each import it may mean."""
        found: list[tuple[Use, PythonImportSite | None]] = []
        for use in self.scopes.uses:
            for scope in self._owners(use):
                sites = _matching(scope.imports.get(use.chain[0], []), use)
                found += [(use, site) for site in sites]
                if scope is self.scopes.module and (use.chain[0] in scope.bound or not (sites or use.guessed)):
                    found.append((use, None))
        return found

    def _owners(self, use: Use) -> list[Scope]:
        name, scope = use.chain[0], use.context.scope.owner(use.chain[0])
        if scope.kind != "class" or not scope.parent:
            return [scope]
        # A class body falls back on the outer name until it has bound its own.
        outer = scope.parent.owner(name)
        return [scope, outer] if name in outer.bound or name in outer.imports else [scope]

    def uses_of(self, site: PythonImportSite) -> list[Use]:
        return [use for use, meant in self.global_uses if meant and meant.node == site.node]

    def site(self, binding: Import) -> PythonImportSite | None:
        return next((site for site in self.imports.sites if site.binding == binding), None)

    def scope_of(self, site: PythonImportSite) -> Scope:
        return self.scopes.import_scopes[site.statement.start_byte]

    def names_of(self, statement: Node) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for inner in flatten(statement) for name, _ in bound_by(inner)))

    @cached_property
    def definitions(self) -> Mapping[str, list[Node]]:
        """The top-level statements that bind each name."""
        found: dict[str, list[Node]] = {}
        for statement in self.statements:
            for name in self.names_of(statement):
                found.setdefault(name, []).append(statement)
        return found

    def function(self, name: str) -> Node | None:
        found = (node for node in reversed(self.statements) if undecorated(node).type == "function_definition")
        return next((node for node in found if self.names_of(node) == (name,)), None)

    def is_taken(self, name: str) -> bool:
        """Whether binding this name at the top could change what some use of it means."""
        top = self.scopes.module
        unbound = (use for use, site in self.global_uses if site is None)
        return name in top.bound or name in top.imports or any(use.chain[0] == name for use in unbound)


@lru_cache(maxsize=128)
def module_of(text: bytes) -> PythonModule:
    return PythonModule(text)


def module_at(code: Codebase, path: str) -> PythonModule:
    return _decoded(code.snapshot.read(path))


@lru_cache(maxsize=128)
def _decoded(source: bytes) -> PythonModule:
    return module_of(decode(source)[0])


def is_spelled_by(site: PythonImportSite, use: Use) -> bool:
    """False for `a.other` after `import a.b`, which relies on the import without naming its module."""
    local = tuple(site.binding.local.split("."))
    return use.chain[: len(local)] == local


def _matching(sites: list[PythonImportSite], use: Use) -> list[PythonImportSite]:
    """`import a.b` and `import a.c` both bind `a`; a use means the one that spells most of it."""
    spelled = [site for site in sites if is_spelled_by(site, use)]
    longest = max((len(site.binding.local) for site in spelled), default=0)
    return [site for site in spelled if len(site.binding.local) == longest] or sites
