"""Taking definitions out of a file, with the imports that only they needed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from tree_sitter import Node

from ndx.languages.editor import CannotEditError, IsOffered, never_offered
from ndx.languages.javascript.comments import start_with_comments
from ndx.languages.javascript.edits import spans
from ndx.languages.javascript.edits.draft import FileDraft
from ndx.languages.javascript.edits.export_lists import is_relied_on, unexport
from ndx.languages.javascript.edits.import_lists import add_import, is_kept_on_purpose, remove_import
from ndx.languages.javascript.edits.style import WantedBinding
from ndx.languages.javascript.endings import TYPESCRIPT
from ndx.languages.javascript.module import JavaScriptModule
from ndx.languages.javascript.sites import JavaScriptImportSite
from ndx.languages.javascript.syntax import field
from ndx.languages.splicing import Span
from ndx.model.outline import Reference
from ndx.model.patch import Symbol


def statements_of(draft: FileDraft, names: Collection[str]) -> list[Node]:
    module = draft.module
    statements = [node for node in module.statements if not set(names).isdisjoint(module.names_in(node))]
    made = {name for node in statements for name in module.names_in(node)}
    declared = [each for name in made for each in module.definitions[name]]
    if made != set(names) or any(not each.in_scope and each.node != each.statement for each in declared):
        raise CannotEditError(f"in `{draft.path}`, `{min(names)}` does not have a statement to itself")
    refuse_if_accompanied(draft)
    return statements


def refuse_if_accompanied(draft: FileDraft) -> None:
    if not draft.is_new and (others := draft.code.survey(draft.path).companions(draft.path)):
        raise CannotEditError(f"`{others[0]}` would have to change along with `{draft.path}`")


def block_of(module: JavaScriptModule, statement: Node, going: Collection[Node]) -> Span:
    """A statement's lines with its comments. A line comment above a run of statements speaks of all of them."""
    start = start_with_comments(module.source, statement)
    following = statement.next_named_sibling
    heads_a_run = following and following.type != "comment" and following.start_point[0] == statement.end_point[0] + 1
    is_shared = heads_a_run and following not in going and statement.start_point[0] == statement.end_point[0]
    is_doc = module.source.startswith(b"/**", start) or b"-next-line" in module.source[start : statement.start_byte]
    return spans.lines_of(module.source, statement, None if is_shared and not is_doc else start)


def imports_used_by(module: JavaScriptModule, nodes: Sequence[Node]) -> list[JavaScriptImportSite]:
    """Those at the top level. A JSDoc type is a use too, and so is JSX of its factory."""
    blocks = [(start_with_comments(module.source, node), node.end_byte) for node in nodes]
    has_jsx = any(b"</" in (node.text or b"") or b"/>" in (node.text or b"") for node in nodes)

    def is_needed(site: JavaScriptImportSite) -> bool:
        offsets = [chain[-1].start_byte for chain in module.uses_of(site)] + module.in_type_comments(site.binding.local)
        is_factory = has_jsx and site.binding.local in module.jsx_factories
        return is_factory or any(start <= offset < end for offset in offsets for start, end in blocks)

    return list(filter(is_needed, module.imported.values()))


def _cut(draft: FileDraft, statements: list[Node]) -> None:
    for start, end in reversed([block_of(draft.module, node, statements) for node in statements]):
        draft.cut(start, min(end, len(draft.source)))


class Orphans:
    """The imports that some code uses, to be removed with it unless something else uses them."""

    def __init__(self, draft: FileDraft, nodes: Sequence[Node], offered: IsOffered = never_offered) -> None:
        pinned = draft.code.outline(draft.path).pinned_imports
        sites = (site for site in imports_used_by(draft.module, nodes) if site.binding not in pinned)
        sites = (site for site in sites if not offered(Symbol(draft.path, site.binding.local)))
        self._draft = draft
        self._trackers = [draft.follow(site) for site in sites if not is_kept_on_purpose(draft.module, site)]

    def remove(self) -> None:
        for find in self._trackers:
            if not self._draft.module.is_used(find()):
                remove_import(self._draft, find())


def leave_behind(draft: FileDraft, homes: Mapping[str, WantedBinding], new_home: str) -> set[str]:
    """Replace definitions by imports of those that anyone still looks for here, and say which those are."""
    module = draft.module
    orphans = Orphans(draft, statements_of(draft, homes))
    types = {name for name in homes if all(each.kind == "type" for each in module.definitions[name])}
    entries = [each for each in module.exported if each.inner in homes]
    relied = [each for each in entries if is_relied_on(draft.code, draft.path, each.outer, ignoring=new_home)]
    needed = {each.inner for each in relied}
    assigned = {name for name in homes if not module.definitions[name][0].in_scope}
    for name in homes.keys() - needed:
        unexport(draft, name)
    for name in assigned:
        if name in needed or any(use.name == name for use in _uses_outside(draft, homes)):
            needed.add(name)
            _reassign(draft, name, homes[name])
    if rest := [name for name in homes if name not in assigned & needed]:
        _cut(draft, statements_of(draft, rest))
    orphans.remove()
    for name in (name for name in homes if name not in assigned):
        if any(draft.module.uses(name)) or draft.module.in_type_comments(name):
            needed.add(name)
            positions = {use.position for use in _uses_outside(draft, homes) if use.name == name}
            is_listed = any(each.inner == name for each in draft.module.top.exported)
            is_type = name in types or (positions == {"type"} and not is_listed)
            add_import(draft, replace(homes[name], type_only=is_type and draft.path.endswith(TYPESCRIPT)))
    for entry in (each for each in relied if not each.item and each.inner not in assigned):
        add_import(
            draft, replace(homes[entry.inner], local=entry.outer, type_only=entry.inner in types, passed_on=True)
        )
    return needed


def _uses_outside(draft: FileDraft, names: Collection[str]) -> list[Reference]:
    """In the file as it was."""
    statements = (each for each in draft.code.outline(draft.path).statements if set(names).isdisjoint(each.names))
    return [use for statement in statements for use in statement.references if use.via is None]


def _reassign(draft: FileDraft, name: str, home: WantedBinding) -> None:
    """`exports.a = ...` keeps its place among the exports."""
    statement = draft.module.definitions[name][0].statement
    value = field(statement.named_children[0], "right") or statement
    start = block_of(draft.module, statement, ())[0]
    draft.change([(start, statement.start_byte, b""), (*value.byte_range, spans.encoded(draft.style.required(home)))])
