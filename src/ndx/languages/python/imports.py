"""Finds a module's imports: statements, and calls that load a module by name."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tree_sitter import Node

from ndx.languages.python.guards import Branch, Guards
from ndx.languages.python.syntax import dotted, field, line_of, literal, parse, parts, text_of
from ndx.languages.searching import matches
from ndx.model.facts import EVERYTHING, Import, ImportKind

OWN_NAME = "__name__"  # starts a specifier that is relative to the importing module, package or not
_KEYWORD = re.compile(rb"import\b")
_EXEC = re.compile(rb"(?<![\w.])exec\(")
_CALLEE = re.compile(rb"\b([\w\x80-\xff]+)\s*\(")
_READS_FILE = re.compile(rb"\.read(_text|_bytes)?\(")
_BY_NAME = ("importlib.import_module", "__import__", "importlib.__import__", "runpy.run_module")
_BY_SEARCH = ("iter_modules", "walk_packages", "spec_from_file_location", "run_path", "SourceFileLoader")
# These take the dotted path of anything. A whole path is a string like any other; only a prefix needs our help.
_BY_PATH = ("locate", "resolve_name", "import_string", "load_object", "find_spec")
_LOADERS = ("import_module", "__import__", "run_module", *_BY_SEARCH, *_BY_PATH)


class PythonImportSite(NamedTuple):
    """An imported name, and where it is written."""

    binding: Import
    statement: Node
    node: Node  # `a.b` or `a as b`
    branches: set[Branch]


class Imports:
    def __init__(self, text: bytes, root: Node) -> None:
        self._text, self._root = text, root
        statements = [(statement, list(_names(statement))) for statement in self._statements()]
        self.aliases = _aliases(statements)
        self.guards = Guards(text, self.aliases)
        self.sites = [site for statement, names in statements for site in self._sites(statement, names)]

    def qualified(self, name: str) -> str:
        """`typing.cast` for `t.cast`."""
        head, dot, rest = name.partition(".")
        return self.aliases.get(head, head) + dot + rest

    def all(self, vocabulary: str) -> tuple[Import, ...]:
        """`vocabulary` holds every word of the module."""
        return (
            *(site.binding for site in self.sites),
            *self._calls(vocabulary),
            *self._files_run(vocabulary),
            *self._in_broken_code(),
        )

    def _statements(self) -> Iterator[Node]:
        for match in _KEYWORD.finditer(self._text):
            node = self._root.descendant_for_byte_range(*match.span())
            # In `lazy import`, the parser was shown the keyword at the start.
            statement = node.parent if node and node.type == "import" else node
            if statement and statement.type in ("import_statement", "import_from_statement"):
                yield statement

    def _sites(self, statement: Node, names: list[tuple[Node, str, str, str]]) -> Iterator[PythonImportSite]:
        branches = self.guards.around(statement) if statement.start_point[1] else set()
        is_lazy = branches & {"function", "main"} or self._text.startswith(b"lazy", statement.start_byte)
        kind: ImportKind = "type" if "type" in branches else "lazy" if is_lazy else "eager"
        for node, specifier, name, local in names:
            twice = node.type == "aliased_import" and local == (name or specifier)
            binding = Import(specifier, name, local, kind, line_of(statement), twice, "main" in branches)
            yield PythonImportSite(binding, statement, node, branches)

    def _in_broken_code(self) -> Iterator[Import]:
        """Error recovery can swallow sound import lines; what they name has to stay alive."""
        if not self._root.has_error:
            return
        known = {site.binding.line for site in self.sites}
        for number, line in enumerate(self._text.split(b"\n"), 1):
            if number not in known and re.match(rb"\s*(from \S+ )?import ", line):
                for statement in parts(parse(line.strip())):
                    if statement.type in ("import_statement", "import_from_statement"):
                        kind: ImportKind = "lazy" if line[:1].isspace() else "eager"
                        for _, specifier, name, local in _names(statement):
                            yield Import(specifier, name, local, kind, number)

    def _files_run(self, vocabulary: str) -> Iterator[Import]:
        """`exec(path.read_text())` may run any file, as an import of a computed name may load any."""
        found = next(matches(_EXEC, self._text, b"exec("), None) if "exec" in vocabulary else None
        if found and _READS_FILE.search(self._text):
            line = self._text.count(b"\n", 0, found.start()) + 1
            yield Import("", "", "", "lazy", line, dynamic=True, computed=True)

    def _calls(self, vocabulary: str) -> Iterator[Import]:
        present = [loader for loader in _LOADERS if loader in vocabulary]
        present += [local for local, origin in self.aliases.items() if origin in _BY_NAME]
        for match in matches(_CALLEE, self._text, *map(str.encode, present)):
            if match[1].decode(errors="replace") not in present:
                continue
            bracket = self._root.descendant_for_byte_range(match.end() - 1, match.end())
            call = bracket.parent.parent if bracket and bracket.parent else None
            if call and call.type == "call" and (target := self._loaded_by(call)):
                branches = self.guards.around(call)
                kind: ImportKind = "type" if "type" in branches else "lazy"
                specifier, computed = target
                yield Import(specifier, "", "", kind, line_of(call), False, "main" in branches, True, computed)

    def _loaded_by(self, call: Node) -> tuple[str, bool] | None:
        """The specifier, and whether it is only a prefix."""
        callee = self.qualified(dotted(call))
        given = sorted(_args(call), key=lambda node: text_of(node).startswith("package="))
        arguments = [field(node, "value") or node if node.type == "keyword_argument" else node for node in given]
        if not arguments:
            return None
        if callee.rpartition(".")[2] in _BY_SEARCH:
            return ("." if text_of(arguments[0]) == "__path__" else ""), True
        name, whole = _known_start(arguments[0])
        if callee not in _BY_NAME and (whole or "." not in name or callee.rpartition(".")[2] not in _BY_PATH):
            return None
        if callee.endswith("import_module") and len(arguments) > 1 and (name.startswith(".") or not name):
            package, known = _known_start(arguments[1])
            if not known:
                return package, True
            name = package + (name or ".")
        return re.sub(r"^__package__\.?", ".", name), not whole


def _args(call: Node) -> list[Node]:
    return parts(field(call, "arguments"))


def _known_start(node: Node) -> tuple[str, bool]:
    """As much of a string expression as is fixed, and whether that is all of it."""
    if node.type == "interpolation":
        node = field(node, "expression") or node
    if text_of(node) in ("__package__", OWN_NAME) or node.type == "string_content":
        return text_of(node), True
    callee = node.child(0) if node.type == "call" else None
    if callee and text_of(field(callee, "attribute")) == "format" and (template := literal(field(callee, "object"))):
        return template.partition("{")[0], False
    operator = text_of(field(node, "operator")) if node.type == "binary_operator" else ""
    if operator == "%":
        return (literal(node.child(0)) or "").partition("%")[0], False
    if operator != "+" and node.type not in ("string", "concatenated_string"):
        return "", False
    known = ""
    for piece in parts(node):
        text, whole = ("", True) if piece.type in ("string_start", "string_end") else _known_start(piece)
        known += text
        if not whole:
            return known, False
    return known, True


def _compact(node: Node | None) -> str:
    return "".join(text_of(node).replace("\\", "").split())


def _names(statement: Node) -> Iterator[tuple[Node, str, str, str]]:
    """The node, specifier, name and local name of each thing that a statement imports."""
    module = _compact(field(statement, "module_name"))
    nodes = statement.children_by_field_name("name")
    for node in nodes:
        aliased = node.type == "aliased_import"
        name = _compact(node.child(0) if aliased else node)
        local = text_of(field(node, "alias")) if aliased else name
        yield (node, module, name, local) if module else (node, name, "", local)
    if not nodes and module:
        yield statement.children[-1], module, EVERYTHING, ""


def _aliases(statements: list[tuple[Node, list[tuple[Node, str, str, str]]]]) -> Mapping[str, str]:
    aliases: dict[str, str] = {}
    for _, names in statements:
        for _, specifier, name, local in names:
            head = local.partition(".")[0]
            aliases.setdefault(head, f"{specifier}.{name}" if name else head if local == specifier else specifier)
    aliases.pop("", None)
    return aliases
