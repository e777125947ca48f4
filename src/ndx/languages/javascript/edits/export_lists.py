"""Exporting a name, ceasing to, and whether anyone would notice."""

from tree_sitter import Node

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.javascript.builtins import DEFAULT, WHOLE
from ndx.languages.javascript.edits import spans
from ndx.languages.javascript.edits.draft import FileDraft
from ndx.languages.javascript.edits.import_lists import remove_statement
from ndx.languages.javascript.module import JavaScriptModule
from ndx.languages.javascript.outline import survey_of
from ndx.languages.javascript.syntax import field, part, parts, text
from ndx.languages.javascript.top_level import Exported
from ndx.model.facts import EVERYTHING
from ndx.model.patch import Symbol


def exported_name(code: Codebase, symbol: Symbol, preferred: str) -> str:
    """What importers call a name of the file; "" for the module itself."""
    own = survey_of(code, symbol.path).surface.own(symbol.path)
    outer = [name for name, inner in own.items() if inner == symbol.name]
    if not symbol.name or WHOLE in outer:
        return WHOLE
    if not outer:
        raise CannotEditError(f"`{symbol.path}` does not export `{symbol.name}`")
    name = min(outer, key=lambda each: (each != preferred, each == DEFAULT))
    if not name.replace("$", "_").isidentifier():
        raise CannotEditError(f"`{symbol.path}` exports `{symbol.name}` under a quoted name")
    return name


def is_relied_on(code: Codebase, path: str, outer: str, ignoring: str = "", seen: frozenset[str] = frozenset()) -> bool:
    """Whether anything but the file `ignoring` may take this export from here."""
    if path in code.entry_points or code.survey(path).is_public(path) or code.facts[path].reflects:
        return True
    for edge in code.importers(path):
        if edge.name == EVERYTHING:
            if edge.source not in seen and is_relied_on(code, edge.source, outer, "", seen | {path}):
                return True
        elif edge.source != ignoring and (
            edge.via.name == outer or (not edge.name and outer in code.snapshot.text(edge.source))
        ):
            return True
    return path in code.reached


def unexport(draft: FileDraft, name: str) -> None:
    """Take the name out of the file's export lists."""
    while entry := next((each for each in draft.module.exported if each.inner == name and each.item), None):
        remove_entry(draft, entry)


def remove_entry(draft: FileDraft, entry: Exported) -> None:
    item, statement = entry.item or entry.statement, entry.statement
    is_last = item == statement or (item.type == "export_specifier" and len(parts(item.parent)) == 1)
    if is_last and sum(each.statement == statement for each in draft.module.exported) > 1:
        raise CannotEditError(f"`{draft.path}` exports `{entry.inner}` together with something else")
    if is_last:
        remove_statement(draft, statement)
    elif item.parent and len(parts(item.parent)) == 1:
        draft.change([(*item.parent.byte_range, b"{}")])
    else:
        draft.change(spans.without_item(draft.source, item))


def export(draft: FileDraft, name: str, like: JavaScriptModule) -> None:
    """Export a definition under its own name. `like` shows how, where the file exports nothing yet."""
    module = draft.module
    if any(each.inner == name == each.outer for each in module.exported):
        return
    if any(each.outer == name for each in module.exported):
        raise CannotEditError(f"`{draft.path}` exports something else as `{name}`")
    if draft.style.is_commonjs:
        _assign(draft, name, like)
    elif listed := _local_list(module):
        draft.add_item(listed, name)
    else:
        statements = [each.statement for each in module.definitions[name] if each.statement.type != "export_statement"]
        if len(statements) < len(module.definitions[name]) or any(
            module.names_in(each) != (name,) for each in statements
        ):
            draft.insert(len(draft.source), f"\nexport {draft.style.braces([name])}{draft.style.semicolon}\n")
        else:
            starts = (next(child for child in each.children if child.type != "decorator") for each in statements)
            draft.change((start.start_byte, start.start_byte, b"export ") for start in starts)


def _local_list(module: JavaScriptModule) -> Node | None:
    """The list of a file that exports in no other way."""
    own = [each for each in module.top.exported if each.outer != DEFAULT]
    if not own or not all(each.item for each in own) or part(own[-1].statement, "type"):
        return None
    return part(own[-1].statement, "export_clause")


def assigned_object(module: JavaScriptModule) -> Node | None:
    """The braces of `module.exports = { ... }`."""
    for statement in reversed(module.top.assignments):
        value: Node | None = statement.named_children[0]
        if text(field(value, "left")) in ("module.exports", "exports"):
            while value and value.type == "assignment_expression":
                value = field(value, "right")
            if value is None or value.type != "object":
                raise CannotEditError(f"`{module.path}` exports one thing as a whole")
            return value
    return None


def _assign(draft: FileDraft, name: str, like: JavaScriptModule) -> None:
    module, style = draft.module, draft.style
    if listed := assigned_object(module):
        draft.add_item(listed, name)
        return
    if not module.top.assignments and b"exports" in module.source:
        raise CannotEditError(f"it is not plain how `{draft.path}` exports")
    targets = [text(field(each.named_children[0], "left")) for each in module.top.assignments or like.top.assignments]
    if not module.top.assignments and (not targets or "module.exports" in targets):
        statement = f"module.exports = {style.braces([name])}"
    else:
        statement = f"{targets[-1].rpartition('.')[0]}.{name} = {name}"
    follows_one = bool(module.statements) and any(each.item == module.statements[-1] for each in module.exported)
    draft.insert(len(draft.source), "\n" * (not follows_one) + statement + style.semicolon + "\n")
