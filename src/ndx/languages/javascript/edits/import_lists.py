"""Adding one import to a file, and taking one out."""

import re

from tree_sitter import Node

from ndx.languages.editor import CannotEditError
from ndx.languages.javascript.builtins import DEFAULT
from ndx.languages.javascript.comments import start_with_comments
from ndx.languages.javascript.edits import spans
from ndx.languages.javascript.edits.draft import FileDraft
from ndx.languages.javascript.edits.style import WantedBinding
from ndx.languages.javascript.module import JavaScriptModule
from ndx.languages.javascript.project.resolver import is_relative
from ndx.languages.javascript.sites import JavaScriptImportSite, is_type_statement
from ndx.languages.javascript.syntax import is_directive, part, parts
from ndx.languages.splicing import line_end, line_start

_LISTS = ("named_imports", "export_clause", "object_pattern")
_FOR_THE_NEXT_LINE = re.compile(rb"eslint-disable-next-line|@ts-(?:ignore|expect-error)|biome-ignore|prettier-ignore")
_ON_PURPOSE = re.compile(rb"eslint-disable|biome-ignore|(?i:side.effect)")


def as_written(site: JavaScriptImportSite) -> WantedBinding:
    binding = site.binding
    local = binding.local.removeprefix("exports.")
    return WantedBinding(binding.specifier, binding.name, local, binding.kind == "type", binding.reexported)


def mates(module: JavaScriptModule, site: JavaScriptImportSite) -> list[JavaScriptImportSite]:
    """The imports that share its specifier's string, itself included."""
    return [each for each in module.sites if each.span == site.span]


def is_kept_on_purpose(module: JavaScriptModule, site: JavaScriptImportSite) -> bool:
    source, statement = module.source, site.statement
    start, end = start_with_comments(source, statement), line_end(source, statement.end_byte - 1)
    return any(map(_ON_PURPOSE.search, (source[start : statement.start_byte], source[statement.end_byte : end])))


def remove_import(draft: FileDraft, site: JavaScriptImportSite) -> None:
    module, item = draft.module, site.item
    others = [each for each in mates(module, site) if each is not site]
    if item and item.parent and item.parent.type in _LISTS and len(parts(item.parent)) == 1:
        item = item.parent.parent if site.form == "require" else item.parent
    is_all = not others and (site.form != "require" or len(parts(site.statement)) == 1)
    if site.form == "assign":
        is_all = item == site.statement
    if is_all or item is None:
        remove_statement(draft, site.statement)
        return
    rest = [draft.follow(each) for each in others[:1]]
    draft.change(spans.without_item(draft.source, item))
    if others and all(each.binding.erasure == "marked" for each in others):
        make_statement_type_only(draft, rest[0]())


def remove_statement(draft: FileDraft, statement: Node) -> None:
    source = draft.source
    if statement.parent and statement.parent.type not in ("program", "statement_block"):
        raise CannotEditError(f"in `{draft.path}`, an import is part of a larger statement")
    start = start_with_comments(source, statement)
    following = statement.next_named_sibling
    heads_a_run = following is not None and following.start_point[0] == statement.end_point[0] + 1
    is_first = not any(each.type != "comment" for each in parts(statement.parent) if each.start_byte < start)
    if (heads_a_run or is_first) and not _FOR_THE_NEXT_LINE.search(source, start, statement.start_byte):
        start = statement.start_byte  # the comment speaks of the whole run, or of the file
    if whole := spans.own_lines(source, start, statement.end_byte):
        draft.cut(*whole)
    else:
        after = len(source[statement.end_byte :]) - len(source[statement.end_byte :].lstrip(b" \t"))
        draft.change([(statement.start_byte, statement.end_byte + after, b"")])


def make_statement_type_only(draft: FileDraft, site: JavaScriptImportSite) -> None:
    """`import { type A }` still loads its module under `verbatimModuleSyntax`; `import type { A }` never does."""
    keyword = site.statement.children[0]
    markers = [marker for each in mates(draft.module, site) if (marker := part(each.item, "type"))]
    unmarked = [(each.start_byte, (each.next_sibling or each).start_byte, b"") for each in markers]
    draft.change([(keyword.end_byte, keyword.end_byte, b" type"), *unmarked])


def has_import(module: JavaScriptModule, wanted: WantedBinding) -> bool:
    written = (as_written(site) for site in module.sites if site.form and module.is_top(site.statement))
    return any(each == wanted or (wanted.type_only and each == _as_value(wanted)) for each in written)


def _as_value(wanted: WantedBinding) -> WantedBinding:
    return WantedBinding(wanted.specifier, wanted.name, wanted.local, False, wanted.passed_on)


def add_import(
    draft: FileDraft, wanted: WantedBinding, beside: JavaScriptImportSite | None = None, in_order: bool = True
) -> None:
    """Into a statement for the same file, or else as a new one: before `beside`, or with the other imports.

    With `in_order`, a sorted run of imports stays sorted, even if that is not where `beside` is.
    """
    module = draft.module
    required = beside.form == "require" if beside else draft.style.is_commonjs
    is_nested = beside is not None and not module.is_top(beside.statement)
    if not is_nested and has_import(module, wanted):
        return
    if not is_nested and (holder := _list_for(module, wanted, required)):
        draft.add_item(holder, draft.style.item(wanted, required))
        return
    if not required and (default := _lone_default(module, wanted)):
        draft.insert(default.end_byte, f", {draft.style.braces([draft.style.item(wanted, required)])}")
        return
    statement = draft.style.statement(wanted, required) + "\n"
    place = _sorted_place(module, wanted, fewest=2 if beside else 1) if in_order and not is_nested else None
    if place is None and beside:
        start = beside.statement.start_byte
        comments = start_with_comments(module.source, beside.statement)
        start = comments if _FOR_THE_NEXT_LINE.search(module.source, comments, start) else start
        place = line_start(module.source, start)
        margin = module.source[place:start]
        place, statement = (
            (start, f"{statement.rstrip().rstrip(';')}; ") if margin.strip() else (place, margin.decode() + statement)
        )
    if place is None:
        _append(draft, wanted, statement)
    else:
        draft.insert(place, statement)


def leading_imports(module: JavaScriptModule) -> list[JavaScriptImportSite]:
    """An import for each statement of the run at the top."""
    by_statement = {site.statement.id: site for site in module.sites if module.is_top(site.statement)}
    found = []
    for statement in module.statements:
        site = by_statement.get(statement.id)
        if site and not module.names_in(statement) and (site.form in ("import", "export", "require") or _is_bare(site)):
            found.append(site)
        elif not is_directive(statement):
            break
    return found


def _is_bare(site: JavaScriptImportSite) -> bool:
    return site.statement.type == "import_statement" or not (
        site.binding.local or site.binding.dynamic or site.binding.name
    )


def _list_for(module: JavaScriptModule, wanted: WantedBinding, required: bool) -> Node | None:
    if not wanted.name or (wanted.name == DEFAULT and not wanted.passed_on):
        return None
    form = "require" if required else "export" if wanted.passed_on else "import"
    leading = {site.statement.id for site in leading_imports(module)}
    for site in module.sites:
        holder = site.item.parent if site.item else None
        fits = site.form == form and site.binding.specifier == wanted.specifier and holder and holder.type in _LISTS
        is_early = site.statement.id in leading or (not required and module.is_top(site.statement))
        if fits and is_early and is_type_statement(site.statement, module.source) == wanted.type_only:
            return holder
    return None


def _lone_default(module: JavaScriptModule, wanted: WantedBinding) -> Node | None:
    """The `a` of `import a from`, which a list of names may follow."""
    if wanted.name in ("", DEFAULT) or wanted.type_only or wanted.passed_on:
        return None
    same = (site for site in module.imported.values() if site.binding.specifier == wanted.specifier)
    plain = (
        site for site in same if site.form == "import" and site.binding.kind != "type" and site.item == site.binder
    )
    return next((site.item for site in plain if site.item and len(parts(site.item.parent)) == 1), None)


def _sorted_place(module: JavaScriptModule, wanted: WantedBinding, fewest: int) -> int | None:
    def is_peer(site: JavaScriptImportSite) -> bool:
        same_reach = site.binding.specifier[:1] == wanted.specifier[:1] if is_relative(wanted.specifier) else True
        same_kind = is_relative(site.binding.specifier) == is_relative(wanted.specifier)
        return same_reach and same_kind and bool(site.binding.local) and site.binding.reexported == wanted.passed_on

    peers = list(filter(is_peer, leading_imports(module)))
    keys = [site.binding.specifier.lower() for site in peers]
    if len(peers) < fewest or keys != sorted(keys):
        return None
    at = sum(key <= wanted.specifier.lower() for key in keys)
    if at:
        return line_end(module.source, peers[at - 1].statement.end_byte - 1)
    first = peers[0].statement
    comments = start_with_comments(module.source, first)
    is_bound = _FOR_THE_NEXT_LINE.search(module.source, comments, first.start_byte)
    return line_start(module.source, comments if is_bound else first.start_byte)


def _append(draft: FileDraft, wanted: WantedBinding, statement: str) -> None:
    module = draft.module
    leading = leading_imports(module)
    if not wanted.passed_on:
        leading = [site for site in leading if site.form != "export"]
    if (
        leading
        and not wanted.passed_on
        and not is_relative(wanted.specifier)
        and is_relative(leading[0].binding.specifier)
    ):
        draft.insert(line_start(module.source, leading[0].statement.start_byte), statement)
    elif leading:
        apart = wanted.passed_on and leading[-1].form != "export"
        draft.insert(spans.lines_of(module.source, leading[-1].statement)[1], "\n" * apart + statement)
    else:
        append_to_imports(draft, statement)


def append_to_imports(draft: FileDraft, statement: str) -> None:
    """As a paragraph of its own."""
    module = draft.module
    if leading := leading_imports(module):
        draft.insert(spans.lines_of(module.source, leading[-1].statement)[1], "\n" + statement)
    elif first := next((node for node in module.statements if not is_directive(node)), None):
        draft.insert(line_start(module.source, start_with_comments(module.source, first)), statement + "\n")
    else:
        is_apart = not draft.source.strip() or draft.source.endswith(draft.newline * 2)
        draft.insert(len(draft.source), "\n" * (not is_apart) + statement)
