"""Deleting definitions, members and imported names for good."""

from collections.abc import Collection, Iterator

from tree_sitter import Node

from ndx.languages.editor import CannotEditError, IsOffered
from ndx.languages.headings import with_headings
from ndx.languages.python.edits import import_lists, spans
from ndx.languages.python.edits.file import File
from ndx.languages.python.edits.removal import is_inside, orphaned_imports, remove_orphans
from ndx.languages.python.syntax import ancestors, field, literal, parts, undecorated
from ndx.languages.python.top_level import bound_by, flatten, listed_by
from ndx.languages.splicing import Span, splice
from ndx.model.facts import Facts, Import


def delete(file: File, names: Collection[str], offered: IsOffered) -> None:
    """A member is given as `Class.name`."""
    unlist(file, names)
    module = file.module
    nodes = [node for name in sorted(names) for node in _statements_making(file, name, names)]
    for use, site in module.global_uses:
        if site is None and use.chain[0] in names and not use.guessed and not is_inside(use.start, nodes):
            raise CannotEditError(f"`{file.path}` still uses `{use.chain[0]}`")
    orphans = orphaned_imports(file, nodes, offered)
    blocks = {node.parent.id: node.parent for node in nodes if node.parent}.values()
    cuts = [cut for block in blocks for cut in _cuts(file, block, nodes)]
    for start, end, filler in sorted(cuts, reverse=True):
        file.text = splice(file.text, [(start, end, filler)]) if filler else spans.remove(file.text, [(start, end)])
    remove_orphans(file, module, nodes, orphans)


def _statements_making(file: File, name: str, going: Collection[str]) -> list[Node]:
    owner, _, member = name.partition(".")
    found = file.module.definitions.get(owner, [])
    if member:
        bodies = (field(undecorated(node), "body") for node in found if undecorated(node).type == "class_definition")
        found = [node for body in bodies for node in parts(body) if member in file.module.names_of(node)]
    prefix = f"{owner}." * bool(member)
    if not found or not all(prefix + each in going for node in found for each in file.module.names_of(node)):
        raise CannotEditError(f"in `{file.path}`, `{name}` does not have a statement to itself")
    if not all(bound_by(node) or _only_defines(file, node) for node in found):
        raise CannotEditError(f"in `{file.path}`, `{name}` is made inside a larger statement")
    return found


def _only_defines(file: File, statement: Node) -> bool:
    """`if TYPE_CHECKING:` with nothing in it but definitions."""
    inside = list(flatten(statement))[1:]
    return file.module.imports.guards.is_type_guard(statement) and all(map(bound_by, inside))


def _cuts(file: File, block: Node, going: list[Node]) -> list[tuple[int, int, bytes]]:
    """A class that is left with nothing gets a `pass`."""
    inside = [node for node in parts(block) if node in going]
    found = with_headings(file.text, [spans.block_of(file.module, node, inside) for node in inside])
    if block.type == "block" and not any(_stays(node, found) for node in parts(block)):
        return [(found[0][0], found[-1][1], spans.indent_of(file.text, inside[0]) + b"pass\n")]
    return [(start, end, b"") for start, end in found]


def _stays(node: Node, cuts: list[Span]) -> bool:
    return not any(start <= node.start_byte < end for start, end in cuts)


def delete_imports(file: File, imports: Collection[Import]) -> None:
    """Of something that is deleted, so no mark can keep them."""
    trackers = [file.tracker(binding) for binding in imports]
    unlist(file, [binding.local for binding in imports])
    had_guard = any(map(file.module.imports.guards.is_type_guard, file.module.statements))
    for find in trackers:
        site = find()
        if any(not use.guessed for use in file.module.uses_of(site)):
            raise CannotEditError(f"`{file.path}` still uses `{site.binding.local}`")
        if any(node.type == "try_statement" for node in ancestors(site.statement)):
            raise CannotEditError(f"`{file.path}` tries whether `{site.binding.local}` can be imported")
        file.remove_import(site)
    if had_guard:
        file.drop_idle_type_flag()


def tests_around(facts: Facts, lines: Collection[int]) -> tuple[list[str], bool]:
    """The tests that these lines are in, a class in place of all its tests; and whether the file has no others."""
    tests = {each.name: each for each in facts.functions if each.name.rpartition(".")[2].startswith("test")}
    starts = {each.name: each.line for each in facts.definitions} | {
        each.full_name: each.line for each in facts.members
    }
    going = {
        name for name, test in tests.items() if any(starts.get(name, test.line) <= at <= test.end_line for at in lines)
    }
    staying = {name.partition(".")[0] for name in tests.keys() - going}
    return sorted(
        {name if name.partition(".")[0] in staying else name.partition(".")[0] for name in going}
    ), not staying


def unlist(file: File, names: Collection[str]) -> None:
    """Take names out of `__all__`."""
    while entry := next(_entries(file, names), None):
        statement, item = entry
        listed = parts(item.parent)
        if not item.parent or item.parent.type not in ("list", "tuple", "expression_list", "argument_list"):
            raise CannotEditError(f"it is not plain how `{file.path}` lists `{literal(item)}`")
        adds = not file.text[statement.start_byte + len("__all__") :].lstrip().startswith((b"=", b":"))
        if len(listed) > 1:
            file.text = import_lists.without_item(file.text, listed, item)
        elif adds and not spans.is_alone(statement):
            file.text = spans.remove(file.text, [spans.lines_of(file.text, statement)])
        else:
            empty = b"[]" if item.parent.type == "list" else b"()"
            file.change([(*item.parent.byte_range, empty)])


def _entries(file: File, names: Collection[str]) -> Iterator[tuple[Node, Node]]:
    for statement in (inner for outer in file.module.statements for inner in flatten(outer)):
        todo = [statement] if not set(names).isdisjoint(listed_by(statement, file.text)) else []
        for node in todo:
            if literal(node) in names:
                yield statement, node
            todo += parts(node)
