"""Deleting definitions, members, tests and imported names for good."""

import re
from collections.abc import Collection, Sequence

from tree_sitter import Node

from ndx.languages.editor import CannotEditError, IsOffered
from ndx.languages.headings import with_headings
from ndx.languages.javascript.comments import start_with_comments
from ndx.languages.javascript.edits import spans
from ndx.languages.javascript.edits.draft import FileDraft
from ndx.languages.javascript.edits.export_lists import unexport
from ndx.languages.javascript.edits.import_lists import remove_import
from ndx.languages.javascript.edits.removal import Orphans, block_of
from ndx.languages.javascript.module import JavaScriptModule
from ndx.languages.javascript.owners import described_by
from ndx.languages.javascript.syntax import (
    CLASSES,
    contains,
    descendants,
    end_line,
    field,
    key_name,
    line,
    parts,
    text,
)
from ndx.model.facts import Import

_TEST = re.compile(r"(it|test|specify)\b(?!\.(describe|before|after|use|step|set))")
_GROUP = re.compile(r"(describe|suite|context|test\.describe)\b")


def delete(draft: FileDraft, names: Collection[str], offered: IsOffered) -> None:
    """A member is given as `Class.name`."""
    module = draft.module
    own = [name for name in names if name in module.definitions]
    members = sorted(name for name in names if name not in own)
    nodes = [each.node for name in own for each in module.definitions[name]]
    nodes += [each for each in module.statements if described_by(each) in own]
    nodes += [node for name in members for node in _member_nodes(draft, name)]
    for name in own:
        uses = (chain[-1] for chain in module.uses(name) if not module.is_export_item(chain[-1]))
        if not all(any(contains(node, use) for node in nodes) for use in uses):
            raise CannotEditError(f"`{draft.path}` still uses `{name}`")
    orphans = Orphans(draft, nodes, offered)
    for name in members:
        _delete_member(draft, name)
    for name in own:
        unexport(draft, name)
        _delete_if_one_of_several(draft, name, own)
    module = draft.module
    _cut(
        draft, [each for each in module.statements if described_by(each) in own or set(own) & {*module.names_in(each)}]
    )
    orphans.remove()


def _delete_if_one_of_several(draft: FileDraft, name: str, names: Collection[str]) -> None:
    """As in `const a = 1, b = 2`, or in the object that is assigned to `module.exports`."""
    module = draft.module
    for declared in module.definitions[name][:1]:
        is_listed = not declared.in_scope and declared.node != declared.statement
        if is_listed or not set(module.names_in(declared.statement)) <= set(names):
            if not is_listed and text(field(declared.node, "name")) != name:
                raise CannotEditError(f"in `{draft.path}`, `{name}` does not have a statement to itself")
            _delete_item(draft, declared.node)


def _member_nodes(draft: FileDraft, name: str) -> list[Node]:
    """With its overloads, or its getter and its setter."""
    owner, _, member = name.partition(".")
    values = (each.value for each in draft.module.definitions.get(owner, ()) if each.value)
    items = (item for value in values for item in parts(field(value, "body") or value))
    keyed = ((item, field(item, "name") or field(item, "property") or field(item, "key") or item) for item in items)
    if found := [item for item, key in keyed if key_name(key) == member]:
        return found
    raise CannotEditError(f"`{draft.path}` has no `{name}`")


def _delete_member(draft: FileDraft, name: str) -> None:
    nodes = _member_nodes(draft, name)
    holder = nodes[0].parent
    if holder and holder.parent and holder.parent.type in CLASSES:
        if any(node.prev_named_sibling and node.prev_named_sibling.type == "decorator" for node in nodes):
            raise CannotEditError(f"`{name}` has a decorator")
        _cut(draft, nodes)
        return
    following = parts(holder)[parts(holder).index(nodes[0]) + 1 :][:1]
    if holder and holder.type == "enum_body" and following and not field(following[0], "value"):
        raise CannotEditError(f"without `{name}`, the members after it would be numbered anew")
    for _ in nodes:
        _delete_item(draft, _member_nodes(draft, name)[0])


def _delete_item(draft: FileDraft, item: Node) -> None:
    """Of a list with commas, with the comments above it."""
    if len(parts(item.parent)) == 1 and item.parent and item.parent.type in ("object", "enum_body"):
        draft.change([(*item.parent.byte_range, b"{}")])
        return
    changes = spans.without_item(draft.source, item)
    start, end, _ = changes[-1]
    if draft.source[start - 1 : start] == b"\n" == draft.source[end - 1 : end]:
        comments = spans.own_lines(draft.source, _start_of_item(draft.module, item), end - 1)
        changes[-1] = spans.cut_lines(draft.source, *(comments or (start, end)))
    draft.change(changes)


def _start_of_item(module: JavaScriptModule, item: Node) -> int:
    """A line comment above a run of one-line items speaks of all of them."""
    start, following = start_with_comments(module.source, item), item.next_named_sibling
    heads_a_run = following and following.type != "comment" and line(following) == line(item) + 1
    return item.start_byte if heads_a_run and not module.source.startswith(b"/**", start) else start


def _cut(draft: FileDraft, statements: Sequence[Node]) -> None:
    blocks = with_headings(draft.source, [block_of(draft.module, node, statements) for node in statements])
    for start, end in reversed(blocks):
        draft.cut(start, min(end, len(draft.source)))


def delete_imports(draft: FileDraft, imports: Collection[Import]) -> None:
    """Of something that is deleted, so no mark can keep them."""
    for find in [draft.track(binding) for binding in imports]:
        site = find()
        if not site.form and site.statement.type != "import_statement":
            raise CannotEditError(f"`{draft.path}` loads `{site.binding.specifier}` in the middle of an expression")
        if site.binder and not all(draft.module.is_export_item(use[-1]) for use in draft.module.uses_of(site)):
            raise CannotEditError(f"`{draft.path}` still uses `{site.binding.local}`")
        if site.binder:
            unexport(draft, site.binding.local)
        remove_import(draft, find())


def delete_tests(draft: FileDraft, lines: Collection[int]) -> bool:
    """Those around these lines, and the groups that are left with none. Says whether any test is left."""
    calls = [node for node in descendants(draft.module.root) if node.type == "expression_statement"]
    tests = [node for node in calls if _TEST.match(text(node))]
    going = [node for node in tests if any(line(node) <= each <= end_line(node) for each in lines)]
    if not going:
        raise CannotEditError(f"line {min(lines)} of `{draft.path}` is not part of one test")
    for group in (node for node in calls if _GROUP.match(text(node))):
        inside = [test for test in tests if contains(group, test)]
        going += [group] if inside and all(test in going for test in inside) else []
    outermost = [node for node in going if not any(other != node and contains(other, node) for other in going)]
    orphans = Orphans(draft, outermost)
    _cut(draft, outermost)
    orphans.remove()
    return any(test not in going for test in tests)
