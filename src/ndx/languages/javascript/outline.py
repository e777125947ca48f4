"""A file's outline: what each top-level statement refers to, and what must stay where it is."""

from collections.abc import Iterator

from tree_sitter import Node

from ndx.languages.codebase import Codebase
from ndx.languages.javascript.builtins import DEFAULT, WHOLE
from ndx.languages.javascript.endings import COMPONENTS, is_declaration
from ndx.languages.javascript.module import JavaScriptModule, read_module
from ndx.languages.javascript.project.survey import JavaScriptSurvey
from ndx.languages.javascript.sites import JavaScriptImportSite
from ndx.languages.javascript.syntax import (
    CLASSES,
    ancestries,
    ancestry,
    contains,
    declaration_of,
    descendants,
    end_line,
    field,
    line,
    text,
)
from ndx.languages.javascript.usage import (
    IDENTIFIERS,
    Chain,
    is_held,
    is_in_decorated_signature,
    is_use,
    is_written,
    members,
    position,
)
from ndx.model.facts import EVERYTHING
from ndx.model.outline import Outline, Reference, Statement

IS_DEFAULT_EXPORT = "it is what its file exports by default"
_OWN_MODULE = frozenset({"__dirname", "__filename", "module", "exports", "require", "eval"})
_CONDITIONAL = frozenset(
    {"if_statement", "try_statement", "switch_statement", "ternary_expression", "binary_expression"}
)


def survey_of(code: Codebase, path: str) -> JavaScriptSurvey:
    survey = code.survey(path)
    assert isinstance(survey, JavaScriptSurvey), path
    return survey


def module_of(code: Codebase, path: str) -> JavaScriptModule:
    return read_module(path, code.snapshot.read(path))


def outline_of(code: Codebase, path: str) -> Outline:
    return _JavaScriptOutliner(code, path).outline()


class _JavaScriptOutliner:
    def __init__(self, code: Codebase, path: str) -> None:
        self._survey = survey_of(code, path)
        self._module = module = module_of(code, path)
        self._config = config = self._survey.configs.governing(path)
        key = ("javascript references", path, module.source, config.emits_metadata or not config.complete)
        if key not in code.snapshot.memo:
            references = _References(module, metadata=key[-1])
            code.snapshot.memo[key] = [tuple(references.of(each)) for each in module.statements]
        self._references: list[tuple[Reference, ...]] = code.snapshot.memo[key]
        uses = [use for references in self._references for use in references]
        self._rebound = {use.name: use.line for use in uses if use.written and not use.members}
        self._altered = {use.name: use.line for use in uses if use.written and use.position == "load"}

    def outline(self) -> Outline:
        statements = map(self._statement, self._module.statements, self._references)
        pins = ((site.binding, self._why_import_stays(site)) for site in self._module.sites)
        return Outline(tuple(statements), {binding: reason for binding, reason in pins if reason})

    def _statement(self, node: Node, references: tuple[Reference, ...]) -> Statement:
        names = self._module.names_in(node)
        inside = (site for site in self._module.sites if names and node.start_byte <= site.span[0] < node.end_byte)
        pinned = self._why_it_stays(node, names, references) if names else ""
        return Statement(
            names,
            line(node),
            end_line(node),
            references,
            pinned,
            tuple(each.binding for each in inside),
            receiver_members=self._receiver_members(node),
        )

    def _receiver_members(self, statement: Node) -> frozenset[str]:
        if self._module.is_es_module or b"this" not in (statement.text or b""):
            return frozenset()
        found = (node for node in descendants(statement, CLASSES | {"method_definition"}) if node.type == "this")
        return frozenset(text(field(node.parent, "property")) for node in found)

    def _why_it_stays(self, node: Node, names: tuple[str, ...], references: tuple[Reference, ...]) -> str:
        module = self._module
        if is_declaration(module.path) or module.path.endswith(COMPONENTS):
            return "its file is not a plain module"
        for name in names:
            if reason := self._why_name_stays(name):
                return reason
        for use in references:
            if use.via is None and use.name in _OWN_MODULE and use.name not in module.top.bound:
                return f"it uses `{use.name}`"
            if use.via is None and use.name in module.conditional_names:
                return f"it uses `{use.name}`, which is declared inside a block"
            if use.via is None and use.written and not use.members:
                return f"it assigns `{use.name}`"
        if self._receiver_members(node):
            return "it may reach its module through `this`"
        if b"import.meta" in module.source[node.start_byte : node.end_byte].replace(b"import.meta.env", b""):
            return "it uses `import.meta`"
        inside = [site for site in module.sites if contains(node, site.statement)]
        if any(site.binding.computed or (module.is_top(site.statement) and site.form == "require") for site in inside):
            return "it imports as well"
        only_declares = node.type == "ambient_declaration" or declaration_of(node).type == "import_alias"
        return "it only declares a name" if only_declares else ""

    def _why_name_stays(self, name: str) -> str:
        module = self._module
        declared = module.definitions[name]
        if any(
            each.inner == name and (each.outer == WHOLE or (each.outer == DEFAULT and not each.item))
            for each in module.exported
        ):
            return IS_DEFAULT_EXPORT
        if name in self._rebound or sum(each.kind != "type" and not each.is_signature for each in declared) > 1:
            return f"it is bound again on line {self._rebound.get(name, line(declared[-1].statement))}"
        if name in module.conditional_names:
            return "it is declared again inside a block"
        if name in self._altered:
            return f"it is added to on line {self._altered[name]}"
        if "." in name or any(not each.in_scope and each.node != each.statement for each in declared):
            return "it is part of the file's export list"
        return ""

    def _why_import_stays(self, site: JavaScriptImportSite) -> str:
        module, binding = self._module, site.binding
        if module.path.endswith(COMPONENTS):
            return "a template may use it"
        if binding.name == EVERYTHING:
            return "it is a star re-export"
        if binding.dynamic or not site.form:
            return "it loads its target on demand" if binding.kind == "lazy" else "it is part of an expression"
        if "?" in binding.specifier:
            return "its query may give it a module of its own"
        if not binding.local:
            return "it is there for its effect"
        if module.jsx_factories and binding.local in module.jsx_factories | self._config.jsx_factories:
            return "JSX may use it"
        if any(node.type in _CONDITIONAL for node in ancestry(module.root, site.statement)):
            return "it is conditional"
        if binding.local in self._rebound or module.is_bound_twice(site):
            return "its name is bound in more than one way"
        if self._survey.resolver.is_conditional(module.path, binding.specifier):
            return "where it leads depends on the platform"
        target = self._survey.surface.target(module.path, binding)
        if target and binding.name and binding.name not in self._survey.surface.providers(target):
            return f"`{target}` does not plainly export `{binding.name}`"
        return "it reaches several files" if target and self._survey.companions(target) else ""


class _References:
    def __init__(self, module: JavaScriptModule, metadata: bool) -> None:
        self._module = module
        self._metadata = metadata
        self._export_items = {each.item.id for each in module.exported if each.item}
        self._passed_on = {site.binding.local: site for site in module.sites if site.form == "assign"}
        self._nested = {site.binder.id: site for site in module.sites if site.binder}

    def of(self, statement: Node) -> Iterator[Reference]:
        if statement.type == "import_statement" or field(statement, "source"):
            return
        for chain in filter(is_use, ancestries(self._module.root, statement, IDENTIFIERS)):
            yield from self._reference(chain)

    def _reference(self, chain: Chain) -> Iterator[Reference]:
        module, name = self._module, text(chain[-1])
        binder = module.scopes.binder(chain)
        site = self._nested.get(binder.id) if binder else module.imported.get(name)
        is_listed = not {node.id for node in chain}.isdisjoint(self._export_items)
        if (binder and not site) or (is_listed and name in module.definitions):
            return
        read, at = members(chain)
        if not site and name not in module.top.bound:
            if self._is_plumbing(chain, at):
                return
            # `exports.total = 1` declares no variable, so a bare `total` is a global.
            name, read = (f"globalThis.{name}", read) if name in module.definitions else self._own_export(name, read)
            site = self._passed_on.get(name) or module.imported.get(name) if name != text(chain[-1]) else None
        where = position(chain)
        if where == "type" and self._metadata and is_in_decorated_signature(chain):
            where = "load"
        elif where == "load" and chain[-2].type == "export_specifier":
            where = "call"  # it passes the binding on without reading it
        via, held = site.binding if site else None, not is_listed and where != "type" and is_held(chain[: at + 1])
        yield Reference(name, read, where, line(chain[-1]), via, is_written(chain, at), is_held=held)

    def _is_plumbing(self, chain: Chain, at: int) -> bool:
        """The `require` of an import, or the `exports` of an assignment that is read as an export."""
        if text(chain[-1]) == "require":
            return chain[-2].type == "call_expression"
        assigns = chain[1] in self._module.top.assignments and is_written(chain, at)
        return assigns and all(node.type == "assignment_expression" for node in chain[2:at])

    def _own_export(self, name: str, read: tuple[str, ...]) -> tuple[str, tuple[str, ...]]:
        """`exports.total` is a use of `total`."""
        path = (name, *read)[1:] if name == "module" else (name, *read)
        inner = next((each.inner for each in self._module.exported if ("exports", each.outer) == path[:2]), None)
        return (inner, path[2:]) if inner else (name, read)
