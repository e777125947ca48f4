"""One parsed file: its imports, definitions and exports, each with its place in the source."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

from msgspec import structs
from tree_sitter import Node

from ndx.languages.javascript.calls import call_sites
from ndx.languages.javascript.endings import TYPESCRIPT
from ndx.languages.javascript.parsing import is_too_deep, parse, syntax_error
from ndx.languages.javascript.scopes import JavaScriptScopes, hoisted
from ndx.languages.javascript.sites import JavaScriptImportSite, comment_sites, statement_sites
from ndx.languages.javascript.syntax import FUNCTIONS, VARIABLES, ancestry, contains, field, parts, text
from ndx.languages.javascript.top_level import Declared, Exported, TopLevel
from ndx.languages.javascript.usage import IDENTIFIERS, Chain, is_in_decorated_signature, is_use, position
from ndx.model.facts import Erasure

_JSX_PRAGMA = re.compile(rb"@jsx(?:Frag)?\s+([\w$]+)")
_JSX_FACTORIES = frozenset({"React", "h", "Fragment", "jsx", "createElement"})


class JavaScriptModule:
    def __init__(self, path: str, source: bytes) -> None:
        self.path = path
        self.source = source
        self.root = parse(path, source)
        self.error = syntax_error(self.root)
        if is_too_deep(self.root):
            self.root, self.error = parse(path, b""), "is nested too deeply"
        self.statements = parts(self.root)
        self.scopes = JavaScriptScopes()
        sites = sorted(self._find_sites(), key=lambda site: (site.binding.line, site.span))
        self.top = TopLevel(self.statements, sites)
        self._imported = {site.binding.local: site for site in sites if site.binder and self.is_top(site.statement)}
        self.sites = [self._finish(site) for site in sites]
        passed_on = [(old, new) for old, new in zip(sites, self.sites, strict=True) if old.binding.reexported]
        self.exported: list[Exported] = self.top.exported + [
            Exported(old.binding.local, new.binding.local, new.statement) for old, new in passed_on if old.binding.local
        ]

    @property
    def declared(self) -> list[Declared]:
        return self.top.declared

    def is_top(self, statement: Node) -> bool:
        return statement.id in self._top_ids

    @cached_property
    def _top_ids(self) -> frozenset[int]:
        return frozenset(statement.id for statement in self.statements)

    @cached_property
    def is_es_module(self) -> bool:
        return any(statement.type in ("import_statement", "export_statement") for statement in self.statements)

    @cached_property
    def definitions(self) -> dict[str, list[Declared]]:
        found: dict[str, list[Declared]] = {}
        for each in self.declared:
            found.setdefault(each.name, []).append(each)
        return found

    def names_in(self, statement: Node) -> tuple[str, ...]:
        """The definitions that a top-level statement makes."""
        return tuple(self._names_by_statement.get(statement.id, ()))

    @cached_property
    def _names_by_statement(self) -> dict[int, dict[str, None]]:
        found: dict[int, dict[str, None]] = {}
        for each in self.declared:
            found.setdefault(each.statement.id, {})[each.name] = None
        return found

    def is_bound_twice(self, site: JavaScriptImportSite) -> bool:
        """Whether something else at the top level has the name that this import has there."""
        if not self.is_top(site.statement):
            return False
        binding = site.binding
        twins = (
            each.binding for each in self.sites if each.binding.local == binding.local and self.is_top(each.statement)
        )
        sources = {(each.specifier, each.name) for each in twins}
        return len(sources) > 1 or binding.local in self.definitions

    @cached_property
    def imported(self) -> dict[str, JavaScriptImportSite]:
        """The top-level names that imports declare."""
        return {site.binding.local: site for site in self.sites if site.binder and self.is_top(site.statement)}

    @cached_property
    def jsx_factories(self) -> frozenset[str]:
        """Names that JSX may use without spelling them."""
        if not self.path.endswith(("x", ".js")) or not (b"</" in self.source or b"/>" in self.source):
            return frozenset()
        return _JSX_FACTORIES | {name.decode() for name in _JSX_PRAGMA.findall(self.source)}

    def occurrences(self, name: str, within: Node | None = None) -> Iterator[Chain]:
        """The ancestry of each identifier that uses this name, whatever declares it."""
        word = name.encode(errors="surrogateescape")
        first, last = (within or self.root).byte_range
        start = self.source.find(word, first, last) if word else -1
        while start >= 0:
            node = self.root.descendant_for_byte_range(start, start + len(word))
            if node and node.type in IDENTIFIERS and node.byte_range == (start, start + len(word)):
                chain = ancestry(self.root, node)
                if chain[1].type != "import_statement" and not field(chain[1], "source") and is_use(chain):
                    yield chain
            start = self.source.find(word, start + len(word), last)

    def uses(self, name: str, binder: Node | None = None) -> Iterator[Chain]:
        """The uses of a top-level name, or of the one that `binder` declares further in."""
        around = reversed(ancestry(self.root, binder)[:-2]) if binder else ()
        function = next((node for node in around if node.type in FUNCTIONS), None)
        return (chain for chain in self.occurrences(name, function) if self.scopes.binder(chain) == binder)

    def uses_of(self, site: JavaScriptImportSite) -> Iterator[Chain]:
        if site.binder is None:
            return iter(())
        return self.uses(site.binding.local, None if self.is_top(site.statement) else site.binder)

    def binder(self, identifier: Node) -> Node | None:
        """What declares it inside a function or a block."""
        return self.scopes.binder(ancestry(self.root, identifier))

    @cached_property
    def conditional_names(self) -> frozenset[str]:
        """Top-level names that a `var` inside a block or a loop declares."""
        blocks = (node for node in self.statements if not self.names_in(node) and node.type not in VARIABLES)
        return frozenset(text(name) for node in blocks for name in hoisted(node))

    def is_used(self, site: JavaScriptImportSite) -> bool:
        return any(self.uses_of(site)) or bool(site.binder and self.in_type_comments(site.binding.local))

    def is_taken(self, name: str) -> bool:
        """Whether the name means something at the top level, if only as a global that the file uses."""
        return name in self.top.bound or name in self.conditional_names or any(self.uses(name))

    def is_export_item(self, node: Node) -> bool:
        return any(contains(each.item, node) for each in self.exported)

    def in_type_comments(self, name: str) -> list[int]:
        """Where JSDoc uses the name as a type, which the compiler checks in JavaScript files."""
        if self.path.endswith(TYPESCRIPT) or b"/**" not in self.source:
            return []
        word = re.escape(name.encode(errors="surrogateescape"))
        typed = re.finditer(rb"@\w+[ \t]*\{(?!@)[^\n]*?(?<![\w$./\"'])(%b)(?![\w$])[^\n]*\}" % word, self.source)
        return [match.start(1) for match in typed]

    def _find_sites(self) -> Iterator[JavaScriptImportSite]:
        for statement in self.statements:
            inside = parts(field(parts(statement)[0], "body")) if _is_ambient_block(statement) else []
            for node in (statement, *inside):
                if node.type in ("import_statement", "export_statement"):
                    yield from statement_sites(node, self.source)
        yield from call_sites(self.root, self.source)
        yield from comment_sites(self.root, self.source)

    def _finish(self, site: JavaScriptImportSite) -> JavaScriptImportSite:
        binding = site.binding
        if binding.reexported and binding.local:
            twin = self._imported.get(binding.local)
            if not twin or (twin.binding.specifier, twin.binding.name) != (binding.specifier, binding.name):
                return replace(site, binding=structs.replace(binding, local=self.top.free_name(binding.local)))
        is_plain = site.binder and site.statement.type == "import_statement" and binding.kind == "eager"
        if is_plain and self.path.endswith(TYPESCRIPT) and not self.error:
            return replace(site, binding=structs.replace(binding, erasure=self._erasure(binding.local)))
        return site

    def _erasure(self, name: str) -> Erasure:
        if name in self.jsx_factories:
            return ""
        erasure: Erasure = "unused"
        for chain in self.uses(name):
            # The compiler keeps an import for a computed key, also in a type.
            if position(chain) != "type" or any(node.type == "computed_property_name" for node in chain[-3:]):
                return ""
            if is_in_decorated_signature(chain):
                erasure = "decorated"
        return erasure


def _is_ambient_block(statement: Node) -> bool:
    return statement.type == "ambient_declaration" and bool(parts(statement))


@lru_cache(maxsize=128)
def read_module(path: str, source: bytes) -> JavaScriptModule:
    """For planning and editing, which come back to the same few files again and again."""
    return JavaScriptModule(path, source)
