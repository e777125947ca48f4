"""A Python module's outline: what each top-level statement refers to, and what must stay where it is."""

import re
from bisect import bisect_right
from collections import defaultdict

from tree_sitter import Node

from ndx.languages.codebase import Codebase
from ndx.languages.python import builtin_names
from ndx.languages.python.imports import PythonImportSite
from ndx.languages.python.module import PythonModule, is_spelled_by
from ndx.languages.python.syntax import ancestors, assignment, decorators, dotted, end_line_of, line_of, text_of
from ndx.languages.python.top_level import bound_by, listed_by
from ndx.languages.python.uses import Hint, Use
from ndx.model.facts import EVERYTHING, Import
from ndx.model.outline import Annotation, Outline, Position, Reference, Statement
from ndx.model.patch import Symbol

_LOGGER_NAME = re.compile(r"""\((__name__|"[\w.]+")\)$""")
# The same from any file of one folder.
_OWN_FOLDER = re.compile(
    r"dirname\((?:[\w.]*(?:abs|real)path\()?__file__\)"
    r"|Path\(__file__\)(?:\.(?:resolve|absolute)\(\))?\.(?:parent|with_name)"
)
_GROUPS = ("tuple", "parenthesized_expression", "as_pattern", "subscript", "dotted_name")
_ONLY_USE = ("raise_statement", "except_clause", "class_pattern", "decorator")
_ONLY_COMPARE = ("isinstance", "issubclass", "super")
_TOOL_FILE = re.compile(r"(\.(py|toml|cfg|ini|ya?ml|json|sh|build)|(^|/)[^./]+)$")
_IMPORTS_VERSION = re.compile(rb"(\w\.|import .*)__version__")
_UNQUOTED_VERSION = re.compile(rb"""(?<!["'^])__version__""")
_PRINTS_VERSION = re.compile(rb"\bimport [^\n]*\bprint\([^()\n]*\.__version__")  # as `python -c` does
_READS_VERSION = re.compile(rb"__version__|__init__\.py|dynamic\s*=[^]]*version|flit")


def outline_of(code: Codebase, path: str, module: PythonModule) -> Outline:
    return _PythonOutliner(code, path, module).outline()


def _annotation(use: Use) -> Annotation | None:
    hint = use.context.hint
    if hint is None or use.context.unreachable or (hint.holder is None and hint.place not in ("text", "bound")):
        return None
    line = line_of(hint.holder) if hint.holder else 0
    return Annotation(line, hint.place == "field", hint.evaluated, hint.place == "bound")


def _is_out_of_sight(hint: Hint) -> bool:
    """Whether something may read it that no look at the top level shows: inside a function, or by its own syntax."""
    if hint.holder is None or hint.holder.parent is None:
        return False
    is_nested = any(each.type == "function_definition" for each in ancestors(hint.holder))
    is_wrapped = decorators(hint.holder.parent) or hint.place == "field"
    return bool(is_nested and is_wrapped) or (
        hint.place == "field" and hint.evaluated and "Required[" in text_of(hint.node)
    )


class _PythonOutliner:
    def __init__(self, code: Codebase, path: str, module: PythonModule) -> None:
        self._code, self._path, self._module = code, path, module
        self._facts = code.facts[path]
        self._starts = [statement.start_byte for statement in module.statements]
        self._top = module.scopes.module
        # Assignments to module-level names, through `global` too.
        self._writes: dict[str, list[Node]] = defaultdict(list)
        for node, scope in module.scopes.bindings:
            name = (node.text or b"").decode()
            if scope.owner(name) is self._top:
                self._writes[name].append(node)

    def outline(self) -> Outline:
        references: dict[int, list[Reference]] = defaultdict(list)
        for use, site in self._module.global_uses:
            references[self._index(use.start)].append(self._reference(use, site))
        for name, nodes in self._writes.items():
            for node in nodes:
                if name not in self._module.names_of(self._module.statements[index := self._index(node.start_byte)]):
                    references[index].append(Reference(name, (), "call", line_of(node), None, written=True))
        statements = (self._statement(node, references[index]) for index, node in enumerate(self._module.statements))
        pins = ((site.binding, self._why_import_stays(site)) for site in self._module.imports.sites)
        return Outline(tuple(statements), {binding: reason for binding, reason in pins if reason})

    def _index(self, position: int) -> int:
        return max(bisect_right(self._starts, position) - 1, 0)

    def _reference(self, use: Use, site: PythonImportSite | None) -> Reference:
        name = site.binding.local if site else use.chain[0]
        members = use.chain[name.count(".") + 1 :] if site is None or is_spelled_by(site, use) else ()
        via = site.binding if site else None
        return Reference(
            name,
            members,
            self._position(use),
            use.line,
            via,
            use.written,
            use.start,
            self._is_held(use),
            _annotation(use),
        )

    def _is_held(self, use: Use) -> bool:
        node = self._module.root.descendant_for_byte_range(use.start, use.ends[-1])
        if use.context.hint or use.guessed or node is None:
            return False
        while (
            (parent := node.parent)
            and parent.type in _GROUPS
            and (parent.type != "subscript" or parent.child(0) == node)
        ):
            node = parent
        if parent and parent.type == "argument_list" and (user := parent.parent):
            return user.type == "call" and dotted(user) not in _ONLY_COMPARE
        is_callee = parent is not None and parent.type == "call"
        return not is_callee and parent is not None and parent.type not in _ONLY_USE

    def _position(self, use: Use) -> Position:
        context = use.context
        if context.unreachable or (context.hint and not _is_out_of_sight(context.hint)):
            return "type"
        return "call" if context.deferred or (context.hint and not context.hint.evaluated) else "load"

    def _statement(self, node: Node, references: list[Reference]) -> Statement:
        for name in listed_by(node, self._module.text):
            bindings: list[Import | None] = [site.binding for site in self._top.imports.get(name, ())]
            bindings += [None] if name in self._top.bound else []
            references += [Reference(name, (), "call", line_of(node), binding) for binding in bindings]
        names = self._module.names_of(node)
        first, last = line_of(node), end_line_of(node)
        nested = tuple(binding for binding in self._facts.imports if names and first <= binding.line <= last)
        pinned = self._why_it_stays(node, names, references)
        repeatable = self._is_logger(node) and len(self._writes[names[0]]) == 1
        return Statement(names, first, last, tuple(references), pinned, nested, repeatable)

    def _is_logger(self, statement: Node) -> bool:
        written, value = assignment(statement)
        callee = self._module.imports.qualified(dotted(value))
        named = _LOGGER_NAME.search(text_of(value))
        return [each.type for each in written] == ["identifier"] and callee == "logging.getLogger" and bool(named)

    def _why_it_stays(self, node: Node, names: tuple[str, ...], references: list[Reference]) -> str:
        if names and not bound_by(node) and not self._is_typed_twice(node):
            return "it is defined conditionally"
        for name in names:
            if name == "__version__" and (reader := self._version_reader()):
                return f"`{reader}` may read it from there"
            if name != "__version__" and name.startswith("__") and name.endswith("__"):
                return "Python looks it up in its module"
            writes = [write for write in self._writes[name] if not self._is_overload(write)]
            places = {self._index(write.start_byte) for write in writes}
            if len(places) > 1 or (len(writes) > 1 and bound_by(node)) or name in self._top.imports:
                return f"it is bound again on line {max(map(line_of, writes), default=line_of(node))}"
        for use in references:
            is_own = use.via is None and use.name in builtin_names.OWN_MODULE and use.name not in self._top.bound
            if is_own and (use.name != "__file__" or "__file__" in _OWN_FOLDER.sub("", text_of(node))):
                return f"it uses `{use.name}`"
            if use.via is None and use.written and not use.members:
                return f"it assigns the global `{use.name}`"
        return ""

    def _version_reader(self) -> str:
        """Build and release tools find the version in a file's text, where an import would not do."""
        snapshot = self._code.snapshot
        for path in (*snapshot.ordered, *snapshot.surroundings):
            is_code = path in self._code.facts
            if _TOOL_FILE.search(path) and (not is_code or self._code.role(path) == "script"):
                text = snapshot.read(path)
                if is_code and _IMPORTS_VERSION.search(text):
                    text = _UNQUOTED_VERSION.sub(b"", text)
                elif path.endswith((".sh", ".yml", ".yaml")):
                    text = _PRINTS_VERSION.sub(b"", text)
                if _READS_VERSION.search(text):
                    return path
        return ""

    def _is_typed_twice(self, node: Node) -> bool:
        """`if TYPE_CHECKING: ... else: ...`, whose imports serve nothing outside it."""
        inside = range(node.start_byte, node.end_byte)
        sites = (site for site in self._module.imports.sites if site.statement.start_byte in inside)
        enclosed = all(use.start in inside for site in sites for use in self._module.uses_of(site))
        return enclosed and self._module.imports.guards.is_type_guard(node)

    def _is_overload(self, name: Node) -> bool:
        statement = self._module.statements[self._index(name.start_byte)]
        applied = (self._module.imports.qualified(dotted(each)) for each in decorators(statement))
        return "typing.overload" in map(builtin_names.canonical, applied)

    def _is_hidden_by_package(self, site: PythonImportSite) -> bool:
        """`import p.run as r` gives the function, if `p` has `from .run import run`."""
        code, edge = self._code, self._code.edge(self._path, site.binding)
        if edge is None or site.binding.name or "." not in site.binding.specifier:
            return False
        packages = code.survey(edge.target).loads_first(edge.target)[-1:]
        stem = site.binding.specifier.rpartition(".")[2]
        return any(code.origin(Symbol(package, stem)) != Symbol(edge.target, "") for package in packages)

    def _why_import_stays(self, site: PythonImportSite) -> str:
        binding, scope = site.binding, self._module.scope_of(site)
        head = binding.local.partition(".")[0]
        if binding.name == EVERYTHING:
            return "it is a star import"
        if self._module.text.startswith(b"lazy", site.statement.start_byte):
            return "it is a `lazy import`"
        if self._is_hidden_by_package(site):
            return "the package binds that name to something other than the module"
        if scope.kind == "class":
            return "it makes a class attribute"
        if "conditional" in site.branches and binding.kind == "eager":
            return "it is conditional"
        sources = {
            (each.binding.specifier, each.binding.name)
            for each in scope.imports[head]
            if each.binding.local == binding.local
        }
        rebound = head in scope.outer or (self._writes.get(head) if scope is self._top else head in scope.bound)
        return "its name is bound in more than one way" if rebound or len(sources) > 1 else ""
