"""Where a new import goes: into the right group, in the file's order and style."""

from collections.abc import Callable
from itertools import groupby

from tree_sitter import Node

from ndx.languages.python.edits import spans
from ndx.languages.python.edits.import_lists import WantedImport, name_order, with_name
from ndx.languages.python.edits.style import PythonStyle
from ndx.languages.python.module import PythonModule
from ndx.languages.python.syntax import FUNCTION_AND_CLASS, IMPORT_STATEMENTS, is_docstring, undecorated
from ndx.languages.splicing import line_end, splice

Order = Callable[[WantedImport], tuple[object, ...]]


def _by_module(wanted: WantedImport) -> tuple[object, ...]:
    dots = len(wanted.specifier) - len(wanted.specifier.lstrip("."))
    return bool(dots), -dots, wanted.specifier.lower(), name_order(wanted.name)


def _plain_imports_first(wanted: WantedImport) -> tuple[object, ...]:
    return bool(wanted.name), *_by_module(wanted)


def header_end(module: PythonModule) -> int:
    """After the docstring or, without one, after the comments that open the file."""
    text, first = module.text, module.statements[0] if module.statements else None
    if first and is_docstring(first):
        return line_end(text, first.end_byte - 1)
    header = text[: spans.comments_above(text, first.start_byte) if first else len(text)].rstrip(b"\n")
    return len(header) + 1 if header else 0


def leading_runs(module: PythonModule, before: int | None = None) -> list[list[Node]]:
    """The runs of import statements above the first function or class, and above position `before`."""
    head: list[Node] = []
    for statement in module.statements:
        if undecorated(statement).type in FUNCTION_AND_CLASS:
            break
        head.append(statement)
    runs = [list(run) for imports, run in groupby(head, lambda node: node.type in IMPORT_STATEMENTS) if imports]
    return [run for run in runs if before is None or run[0].start_byte <= before]


def start_block(module: PythonModule, lines: bytes) -> bytes:
    """For a file with no imports at its top."""
    text, place = module.text, header_end(module)
    following = next((node for node in module.statements if node.start_byte >= place), None)
    return text[:place] + (b"\n" if place else b"") + lines + spans.gap_before(following) + text[place:].lstrip(b"\n")


class ImportRun:
    """Consecutive import statements."""

    def __init__(self, module: PythonModule, statements: list[Node], style: PythonStyle) -> None:
        self._module, self._text, self._style = module, module.text, style
        self._statements = statements
        self._first: dict[int, WantedImport] = {}
        for site in module.imports.sites:
            self._first.setdefault(site.statement.start_byte, WantedImport(site.binding.specifier, site.binding.name))

    def _head(self, statement: Node) -> WantedImport:
        return self._first.get(statement.start_byte) or WantedImport("__future__", "annotations")

    def with_import(self, wanted: WantedImport, instead_of: Node | None = None) -> bytes:
        """`instead_of` gives the place, where the file keeps its imports in no order that we know."""
        if host := self._host(wanted):
            return with_name(self._module, host, wanted, self._style.width)
        section = self._style.section
        peers = [node for node in self._statements if section(self._head(node).specifier) == section(wanted.specifier)]
        if not peers:
            return self._with_new_section(wanted)
        heads = [self._head(node) for node in peers]
        orders: list[Order] = [_plain_imports_first, _by_module]
        if self._style.mixes_forms:
            orders.reverse()
        order = next((order for order in orders if heads == sorted(heads, key=order)), None)
        if order is None and instead_of in self._statements:
            return self._after(instead_of or peers[-1], wanted)
        order = order or orders[0]
        earlier = [node for node, head in zip(peers, heads, strict=True) if order(head) <= order(wanted)]
        return self._after(earlier[-1], wanted) if earlier else self._before(peers[0], wanted)

    def _host(self, wanted: WantedImport) -> Node | None:
        """A statement that the name can join."""
        if not wanted.name or wanted.comment or self._style.one_name_a_line:
            return None
        for statement in self._statements:
            head, names = self._head(statement), statement.children_by_field_name("name")
            if self._text.startswith(b"from", statement.start_byte) and names and head.specifier == wanted.specifier:
                aliased = [name.type == "aliased_import" for name in names]
                # isort gives each alias a statement of its own.
                if (len(names) > 1 and any(aliased)) or not (wanted.alias or aliased[0]):
                    return statement
        return None

    def _with_new_section(self, wanted: WantedImport) -> bytes:
        section = self._style.section
        lower = [node for node in self._statements if section(self._head(node).specifier) < section(wanted.specifier)]
        if not lower:
            return self._before(self._statements[0], wanted, b"\n")
        return self._after(lower[-1], wanted, b"\n")

    def _after(self, statement: Node, wanted: WantedImport, gap: bytes = b"") -> bytes:
        place = spans.lines_of(self._text, statement)[1]
        return splice(self._text, [(place, place, gap + self._line(wanted, statement))])

    def _before(self, statement: Node, wanted: WantedImport, gap: bytes = b"") -> bytes:
        place = spans.lines_of(self._text, statement)[0]
        return splice(self._text, [(place, place, self._line(wanted, statement) + gap)])

    def _line(self, wanted: WantedImport, neighbour: Node) -> bytes:
        return wanted.line(self._style.width, spans.indent_of(self._text, neighbour))
