"""Edits of single imports: drop, make type-only, take from the origin, hoist."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace

from ndx.languages.editor import CannotEditError
from ndx.languages.python.edits.file import File
from ndx.languages.python.edits.import_lists import WantedImport, as_written, comment_on, is_kept_on_purpose
from ndx.languages.python.imports import PythonImportSite
from ndx.languages.python.module import is_spelled_by
from ndx.languages.python.syntax import ancestors, field, text_of
from ndx.languages.python.uses import Use
from ndx.model.facts import Import
from ndx.model.patch import Symbol

_DODGES_A_CYCLE = re.compile(r"(?i)circular|cycl|import loop")


def _check_free(file: File, binding: Import) -> None:
    if reason := file.code.outline(file.path).pinned_imports.get(binding):
        raise CannotEditError(f"the import on line {binding.line} of `{file.path}` has to stay: {reason}")
    if file.text.startswith(b"lazy", file.site(binding).statement.start_byte) and file.module.uses_of(
        file.site(binding)
    ):
        raise CannotEditError(f"the import on line {binding.line} of `{file.path}` is a `lazy import`")


def _check_unmarked(file: File, binding: Import) -> None:
    _check_free(file, binding)
    if is_kept_on_purpose(file.module, file.site(binding)):
        raise CannotEditError(f"the import on line {binding.line} of `{file.path}` is marked as kept on purpose")


def drop(file: File, imports: Collection[Import]) -> None:
    for binding in imports:
        _check_unmarked(file, binding)
        if file.module.uses_of(file.site(binding)):
            raise CannotEditError(f"`{file.path}` uses `{binding.local}`")
    for find in [file.tracker(binding) for binding in imports]:
        file.remove_import(find())


def make_type_only(file: File, imports: Collection[Import]) -> None:
    for binding in imports:
        _check_unmarked(file, binding)
        if any(use.position != "type" for use in file.code.outline(file.path).uses(binding)):
            raise CannotEditError(f"`{file.path}` needs `{binding.local}` at run time")
        if binding.kind == "lazy":
            _check_room_at_top(file, as_written(file.site(binding)), type_only=True)
    trackers = [file.tracker(binding) for binding in imports]
    file.quote(use for find in trackers for use in file.module.uses_of(find()))
    for find in trackers:
        wanted = replace(as_written(find()), comment=_own_comment(file, find()))
        file.remove_import(find())
        file.add_type_import(wanted)


def hoist(file: File, imports: Collection[Import]) -> None:
    for binding in imports:
        _check_free(file, binding)
        site = file.site(binding)
        blocks = [up.type for up in ancestors(site.statement)]
        owners = [text_of(field(up, "name")) for up in ancestors(site.statement) if up.type == "function_definition"]
        # Under a condition it may be optional or costly on purpose, unless its comment blames a cycle. A module's
        # `__getattr__` is lazy by design. A `with` may set up what the module reads on load.
        is_module_hook = owners == ["__getattr__"] and "class_definition" not in blocks
        is_excused = "try_statement" not in blocks and _DODGES_A_CYCLE.search(comment_on(file.module, site))
        is_plain = site.branches == {"function"} or (is_excused and site.branches.isdisjoint({"main", "type"}))
        if not is_plain or is_module_hook or "with_statement" in blocks:
            raise CannotEditError(f"the import on line {binding.line} of `{file.path}` may be lazy on purpose")
        _check_room_at_top(file, as_written(site), type_only=True)
    for find in [file.tracker(binding) for binding in imports]:
        wanted = as_written(find())
        file.remove_import(find())
        file.add_import(wanted)


def _check_room_at_top(file: File, wanted: WantedImport, type_only: bool) -> None:
    if not file.has(wanted, type_only) and file.module.is_taken(wanted.local.partition(".")[0]):
        raise CannotEditError(f"`{file.path}` already has something called `{wanted.local}`")


def _own_comment(file: File, site: PythonImportSite) -> str:
    """A comment travels with a name if it is about that name, or tells a linter about the whole line."""
    comment = comment_on(file.module, site)
    names = site.statement.children_by_field_name("name")
    alone = sum(name.start_point[0] == site.node.start_point[0] for name in names) == 1
    return comment if alone or "noqa" in comment else ""


def replace_import(file: File, binding: Import, symbol: Symbol) -> None:
    """Bind the same name from another place."""
    find = file.tracker(binding)
    wanted = _import_of(file, symbol, binding.local, binding)
    swap(file, find(), replace(wanted, alias=binding.local) if binding.reexported else wanted)


def _import_of(file: File, symbol: Symbol, local: str, like: Import) -> WantedImport:
    if outside := file.code.borrowed(symbol):
        return WantedImport(outside.specifier, outside.name, local * (local != (outside.name or outside.specifier)))
    # `import package` has no relative form, so it says nothing about the file's style.
    return file.style.import_of(symbol, local, like.specifier.startswith(".") if like.name else None)


def swap(file: File, site: PythonImportSite, wanted: WantedImport) -> None:
    find = file.tracker(site.binding)
    if wanted != as_written(site):
        file.add_import_beside(replace(wanted, comment=_own_comment(file, site)), site)
        file.remove_import(find())


def import_directly(file: File, binding: Import, origins: Mapping[str, Symbol]) -> None:
    _check_free(file, binding)
    if "" in origins:
        replace_import(file, binding, origins[""])
        return
    find = file.tracker(binding)
    for member, symbol in sorted(origins.items()):
        uses = member_uses(file, find(), member)
        is_ours = symbol.name and not file.code.borrowed(symbol)
        choices = ((Symbol(symbol.path, ""), _stem(symbol.path), f".{symbol.name}"),) if is_ours else ()
        for thing, local, rest in ((symbol, member, ""), *choices):
            wanted = _import_of(file, thing, local, binding)
            if _is_available(file, find(), wanted, uses):
                rename_members(file, find(), uses, local + rest)
                if not file.has(wanted):
                    file.add_import_beside(wanted, find())
                break
        else:
            raise CannotEditError(f"`{file.path}` already has something called `{member}`")
    if not file.module.uses_of(find()):
        file.remove_import(find())


def _stem(path: str) -> str:
    return path.removesuffix(".py").removesuffix("/__init__").rpartition("/")[2]


def member_uses(file: File, site: PythonImportSite, member: str) -> list[Use]:
    depth = site.binding.local.count(".") + 1
    uses = [use for use in file.module.uses_of(site) if is_spelled_by(site, use) and use.chain[depth:][:1] == (member,)]
    if any(use.written and len(use.chain) == depth + 1 for use in uses):
        raise CannotEditError(f"`{file.path}` assigns to `{site.binding.local}.{member}`")
    return uses


def rename_members(file: File, site: PythonImportSite, uses: list[Use], spelling: str) -> None:
    """`module.member` becomes `spelling`."""
    depth = site.binding.local.count(".") + 1
    file.change((use.start, use.ends[depth], spelling.encode()) for use in uses)


def is_shadowed(file: File, name: str, uses: list[Use]) -> bool:
    return any(use.context.scope.owner(name) is not file.module.scopes.module for use in uses)


def _is_available(file: File, site: PythonImportSite, wanted: WantedImport, uses: list[Use]) -> bool:
    if is_shadowed(file, wanted.local, uses):
        return False
    return file.has(wanted) or not file.module.is_taken(wanted.local)
