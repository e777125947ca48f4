"""Taking definitions out of a file, with the imports that only they needed."""

from collections.abc import Collection

from tree_sitter import Node

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.habits import habits_of
from ndx.languages.python import known
from ndx.languages.python.edits import spans
from ndx.languages.python.edits.file import File
from ndx.languages.python.edits.import_lists import is_kept_on_purpose
from ndx.languages.python.imports import Site
from ndx.languages.python.syntax import IMPORT_STATEMENTS
from ndx.languages.python.top_level import bound_by
from ndx.languages.reliance import Reliance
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


def imports_used_by(file: File, statements: Collection[Node]) -> list[Site]:
    """Those at the top level, in the file's order."""
    module = file.module
    top = (site for site in module.imports.sites if module.scope_of(site) is module.scopes.module)
    outside = (site for site in top if not is_inside(site.statement.start_byte, statements))
    return [site for site in outside if any(is_inside(use.start, statements) for use in module.uses_of(site))]


def _is_leaned_on(file: File, site: Site) -> bool:
    """`import logging.handlers` also serves a file that only has `import logging`. The gate minds our own modules."""
    binding = site.binding
    if binding.specifier.startswith(".") or file.code.edge(file.path, binding):
        return False
    whole = f"{binding.specifier}.{binding.name}"
    steps = (whole if whole in known.LAZY_SUBMODULES else binding.specifier).split(".")
    loaded = {".".join(steps[: length + 1]) for length in range(1, len(steps))} - {"os.path"}
    return any(_is_used_without_import(file.code, dotted) for dotted in loaded)


def _is_used_without_import(code: Codebase, dotted: str) -> bool:
    for path in habits_of(code).holders(dotted.rpartition(".")[2], tests=True):
        if not any(f"{each.specifier}.".startswith(f"{dotted}.") for each in code.facts[path].imports):
            uses = (use for statement in code.outline(path).statements for use in statement.references if use.via)
            if any(".".join((use.name, *use.members, "")).startswith(f"{dotted}.") for use in uses):
                return True
    return False


def remove_statements(file: File, statements: list[Node]) -> None:
    module, reliance = file.module, Reliance(file.code, file.path)
    pinned = file.code.outline(file.path).pinned_imports
    orphans = [
        file.tracker(site.binding)
        for site in imports_used_by(file, statements)
        if all(is_inside(use.start, statements) for use in module.uses_of(site))
        and site.binding not in pinned
        and not is_kept_on_purpose(module, site)
        and not reliance.is_offered(site.binding.local)
        and not _is_leaned_on(file, site)
    ]
    had_guard = any(map(module.imports.guards.is_type_guard, module.statements))
    first = module.statements.index(statements[0])
    file.text = spans.remove(file.text, [spans.block_of(module, node, statements) for node in statements])
    for find in orphans:
        file.remove_import(find())
    if had_guard:
        file.drop_idle_type_flag()
    lost_guard = had_guard and not any(map(file.module.imports.guards.is_type_guard, file.module.statements))
    if lost_guard or (first and module.statements[first - 1].type in IMPORT_STATEMENTS):
        file.text = spans.respace_after_imports(file.module)


def leave_behind(file: File, statements: list[Node], homes: dict[str, Symbol], keep_all: bool = True) -> None:
    """Replace definitions by imports of those that anyone may still look for here."""
    module, reliance = file.module, Reliance(file.code, file.path)
    listed, public = file.code.facts[file.path].listed, file.code.survey(file.path).public_names(file.path)
    used = {use.chain[0] for use, site in module.global_uses if site is None and not is_inside(use.start, statements)}
    imports = []
    for name, home in homes.items():
        # Pickles and other people's code hold on to a class or a public name by its old path.
        is_class = file.code.definitions(Symbol(file.path, name))[0].kind == "class"
        lasting = keep_all and (is_class or not name.startswith("_") or name.endswith("__"))
        offered = reliance.is_offered(name)
        if name in used or offered or lasting:
            wanted = file.style.import_of(home, name)
            checked = name in public or (offered and file.style.checks_types)
            stored = is_class and file.code.survey(file.path).stores_names()
            explicit = name not in listed and (checked or stored or name not in used)
            imports.append(file.style.passing_on(wanted, name in used) if explicit else wanted)
    remove_statements(file, statements)
    for wanted in imports:
        unbound = (use for use, site in file.module.global_uses if site is None and not use.context.deferred)
        file.add_import(
            wanted, before=min((use.start for use in unbound if use.chain[0] == wanted.local), default=None)
        )
