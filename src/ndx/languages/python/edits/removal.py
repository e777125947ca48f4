"""Taking definitions out of a file, with the imports that only they needed."""

from collections.abc import Callable, Collection
from itertools import pairwise

from tree_sitter import Node

from ndx.languages.editor import CannotEditError, IsOffered
from ndx.languages.python.edits import spans
from ndx.languages.python.edits.file import File
from ndx.languages.python.edits.import_lists import is_kept_on_purpose
from ndx.languages.python.imports import PythonImportSite
from ndx.languages.python.module import PythonModule
from ndx.languages.python.submodules import users_of_submodule
from ndx.languages.python.syntax import IMPORT_STATEMENTS
from ndx.languages.python.top_level import bound_by
from ndx.model.patch import Symbol


def statements_of(file: File, names: Collection[str]) -> list[Node]:
    module = file.module
    statements = [node for node in module.statements if not set(names).isdisjoint(module.names_of(node))]
    is_type_guard = module.imports.guards.is_type_guard
    made = {name for node in statements for name in module.names_of(node)}
    if made != set(names) or not all(bound_by(each) or is_type_guard(each) for each in statements):
        raise CannotEditError(f"in `{file.path}`, `{min(names)}` does not have a statement to itself")
    if any(stub in file.code.snapshot for stub in file.code.survey(file.path).companions(file.path)):
        raise CannotEditError(f"`{file.path}` has a stub that would have to change too")
    return statements


def is_inside(position: int, statements: Collection[Node]) -> bool:
    return any(node.start_byte <= position < node.end_byte for node in statements)


def imports_used_by(file: File, statements: Collection[Node]) -> list[PythonImportSite]:
    """Those at the top level, in the file's order."""
    module = file.module
    top = (site for site in module.imports.sites if module.scope_of(site) is module.scopes.module)
    outside = (site for site in top if not is_inside(site.statement.start_byte, statements))
    return [site for site in outside if any(is_inside(use.start, statements) for use in module.uses_of(site))]


def orphaned_imports(
    file: File, statements: Collection[Node], offered: IsOffered
) -> list[Callable[[], PythonImportSite]]:
    """Those that only these statements use."""
    module = file.module
    # By name, since earlier edits may have shifted the lines.
    pinned = {each.local for each in file.code.outline(file.path).pinned_imports}
    return [
        file.tracker(site.binding)
        for site in imports_used_by(file, statements)
        if all(is_inside(use.start, statements) for use in module.uses_of(site))
        and site.binding.local not in pinned
        and not is_kept_on_purpose(module, site)
        and not offered(Symbol(file.path, site.binding.local))
        and not any(users_of_submodule(file.code, file.path, site.binding))
    ]


def remove_orphans(
    file: File, before: PythonModule, gone: Collection[Node], orphans: list[Callable[[], PythonImportSite]]
) -> None:
    """After statements have been cut out of the module `before`."""
    for find in orphans:
        file.remove_import(find())
    had_guard = any(map(before.imports.guards.is_type_guard, before.statements))
    if had_guard:
        file.drop_idle_type_flag()
    lost_guard = had_guard and not any(map(file.module.imports.guards.is_type_guard, file.module.statements))
    followed_imports = any(one.type in IMPORT_STATEMENTS and two in gone for one, two in pairwise(before.statements))
    if lost_guard or followed_imports:
        file.text = spans.respace_after_imports(file.module)


def leave_behind(file: File, statements: list[Node], homes: dict[str, Symbol], offered: IsOffered) -> None:
    """Replace definitions by imports of those that anyone may still look for here."""
    module, listed = file.module, file.code.facts[file.path].listed
    is_library = file.code.survey(file.path).is_public(file.path)
    used = {use.chain[0] for use, site in module.global_uses if site is None and not is_inside(use.start, statements)}
    imports = []
    for name, home in homes.items():
        if (is_offered := offered(Symbol(file.path, name))) or name in used:
            wanted = file.style.import_of(home, name)
            # A linter or a type checker has to be told that the name is there for others.
            is_class = file.code.definitions(Symbol(file.path, name))[0].kind == "class"
            is_checked = (
                (is_library and not name.startswith("_")) or file.style.checks_types or (is_class and not is_library)
            )
            is_explicit = is_offered and name not in listed and (is_checked or name not in used)
            imports.append(file.style.passing_on(wanted, name in used) if is_explicit else wanted)
    orphans = orphaned_imports(file, statements, offered)
    file.text = spans.remove(file.text, [spans.block_of(module, node, statements) for node in statements])
    remove_orphans(file, module, statements, orphans)
    for wanted in imports:
        unbound = (use for use, site in file.module.global_uses if site is None and not use.context.deferred)
        file.add_import(
            wanted, before=min((use.start for use in unbound if use.chain[0] == wanted.local), default=None)
        )
