"""Edits of single imports: drop, make type-only, take from the origin, hoist."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace

from ndx.languages.editor import CannotEditError
from ndx.languages.interface import Edge
from ndx.languages.javascript.builtins import DEFAULT
from ndx.languages.javascript.edits import spans
from ndx.languages.javascript.edits.draft import FileDraft
from ndx.languages.javascript.edits.export_lists import exported_name, is_relied_on, unexport
from ndx.languages.javascript.edits.import_lists import (
    add_import,
    append_to_imports,
    as_written,
    has_import,
    is_kept_on_purpose,
    make_statement_type_only,
    mates,
    remove_import,
)
from ndx.languages.javascript.edits.members import is_free, member_uses, rename_members
from ndx.languages.javascript.edits.mocks import refuse_if_mocked
from ndx.languages.javascript.edits.specifiers import Speller
from ndx.languages.javascript.edits.style import WantedBinding, is_commonjs
from ndx.languages.javascript.endings import TYPESCRIPT, stem
from ndx.languages.javascript.outline import module_of
from ndx.languages.javascript.sites import JavaScriptImportSite
from ndx.languages.javascript.syntax import FUNCTIONS, ancestry, descendants, field, part
from ndx.languages.lowering import steps_of
from ndx.languages.splicing import line_end
from ndx.model.facts import EVERYTHING, Import
from ndx.model.patch import Symbol
from ndx.model.paths import name_of


def _refuse_if_pinned(draft: FileDraft, binding: Import) -> None:
    if reason := draft.code.outline(draft.path).pinned_imports.get(binding):
        raise CannotEditError(f"the import on line {binding.line} of `{draft.path}` has to stay: {reason}")


def drop(draft: FileDraft, imports: Collection[Import]) -> None:
    trackers = [draft.track(binding) for binding in imports]
    for binding, find in zip(imports, trackers, strict=True):
        if _is_only_listed(draft, find()):
            _refuse_if_pinned(draft, binding)
            unexport(draft, binding.local)
            continue
        if _passes_on_nothing(draft, binding):
            continue
        _refuse_if_pinned(draft, binding)
        if is_kept_on_purpose(draft.module, find()) and not _typedef(draft, find()):
            raise CannotEditError(f"the import on line {binding.line} of `{draft.path}` is marked as kept on purpose")
        if binding.reexported and is_relied_on(draft.code, draft.path, as_written(find()).local):
            raise CannotEditError(f"other code takes `{binding.local}` from `{draft.path}`")
        is_used = draft.module.is_used(find()) and not _typedef(draft, find())
        if is_used or draft.code.outline(draft.path).uses(binding):
            raise CannotEditError(f"`{draft.path}` uses `{binding.local}`")
    typedefs = "".join(_typedef(draft, find()) for find in trackers)
    for find in trackers:
        remove_import(draft, find())
    if typedefs:
        append_to_imports(draft, typedefs)


def _is_only_listed(draft: FileDraft, site: JavaScriptImportSite) -> bool:
    """As in `import { a } from "./a"; export { a }`, where nothing takes it."""
    module = draft.module
    outer = [each.outer for each in module.top.exported if each.inner == site.binding.local and each.item]
    is_used = not all(module.is_export_item(chain[-1]) for chain in module.uses_of(site))
    is_ours = site.binder and draft.code.edge(draft.path, site.binding)
    if not outer or not is_ours or is_used or module.in_type_comments(site.binding.local):
        return False
    return not is_kept_on_purpose(module, site) and not any(
        is_relied_on(draft.code, draft.path, each) for each in outer
    )


def _passes_on_nothing(draft: FileDraft, binding: Import) -> bool:
    edge = draft.code.edge(draft.path, binding) if binding.name == EVERYTHING else None
    if edge is None:
        return False
    facts = draft.code.facts[edge.target]
    return not (facts.exports or facts.imports or steps_of(draft.code, edge.target))


def _typedef(draft: FileDraft, site: JavaScriptImportSite) -> str:
    """What takes the place of a class's import where only JSDoc names it. Older compilers lack `@import`."""
    module, binding, code = draft.module, site.binding, draft.code
    if not site.binder or draft.path.endswith(TYPESCRIPT) or not module.in_type_comments(binding.local):
        return ""
    origin = code.origin(Symbol(draft.path, binding.local))
    if any(module.uses_of(site)) or not origin or [each.kind for each in code.definitions(origin)] != ["class"]:
        return ""
    specifier = draft.source[site.span[0] - 1 : site.span[1] + 1].decode(errors="replace")
    return f"/** @typedef {{import({specifier}){f'.{binding.name}' * bool(binding.name)}}} {binding.local} */\n"


def make_type_only(draft: FileDraft, imports: Collection[Import]) -> None:
    trackers = [draft.track(binding) for binding in imports]
    for binding, find in zip(imports, trackers, strict=True):
        _refuse_if_pinned(draft, binding)
        uses = draft.code.outline(draft.path).uses(binding)
        if (
            find().form != "import"
            or not draft.path.endswith(TYPESCRIPT)
            or any(use.position != "type" for use in uses)
        ):
            raise CannotEditError(f"`{draft.path}` needs `{binding.local}` at run time")
    going = {binding.local for binding in imports}
    for find in trackers:
        site = find()
        if part(site.statement, "type"):
            continue
        together = mates(draft.module, site)
        # `import type` takes a default or a list, but not both.
        is_mixed = len(together) > 1 and any(each.item == each.binder for each in together)
        if not is_mixed and all(each.binding.local in going or each.binding.kind == "type" for each in together):
            make_statement_type_only(draft, site)
        else:
            _split_off(draft, site)


def _split_off(draft: FileDraft, site: JavaScriptImportSite) -> None:
    wanted = replace(as_written(site), type_only=True)
    other = draft.follow(next(each for each in mates(draft.module, site) if each is not site))
    remove_import(draft, site)
    add_import(draft, wanted, beside=other(), in_order=False)


def hoist(draft: FileDraft, imports: Collection[Import]) -> None:
    trackers = [draft.track(binding) for binding in imports]
    for binding, find in zip(imports, trackers, strict=True):
        _refuse_if_pinned(draft, binding)
        site, module = find(), draft.module
        block = site.statement.parent
        if not draft.style.is_commonjs or block is None or block.parent is None or block.parent.type not in FUNCTIONS:
            raise CannotEditError(f"the import on line {binding.line} of `{draft.path}` may be lazy on purpose")
        if not has_import(module, as_written(site)) and module.is_taken(binding.local):
            raise CannotEditError(f"`{draft.path}` already has something called `{binding.local}`")
        if module.scopes.declares(ancestry(module.root, block.parent), binding.local):
            raise CannotEditError(f"in `{draft.path}`, `{binding.local}` would come to mean something else")
        wanted = as_written(site)
        remove_import(draft, site)
        add_import(draft, wanted)


class DirectImport:
    """Takes what one import gives from the files that define it."""

    def __init__(self, draft: FileDraft, binding: Import) -> None:
        _refuse_if_pinned(draft, binding)
        edge = draft.code.edge(draft.path, binding)
        if edge is None:
            raise CannotEditError(f"`{binding.specifier}` is not a file of the project")
        refuse_if_mocked(draft.code, edge.target)
        self._draft = draft
        self._edge: Edge = edge
        self._find: Callable[[], JavaScriptImportSite] = draft.track(binding)

    def whole(self, origin: Symbol) -> None:
        draft, site = self._draft, self._find()
        written = as_written(site)
        wanted = self._wanted(origin, written.local)
        if wanted == written:
            return
        if site.form == "assign":
            value = field(site.item, "value") or field(site.statement.named_children[0], "right") or site.statement
            draft.change([(*value.byte_range, spans.encoded(draft.style.required(wanted)))])
            return
        specifiers = {each.binding.specifier for each in draft.module.sites if each.form == site.form}
        is_alone = len(mates(draft.module, site)) == 1 and wanted.specifier not in specifiers
        is_annotated = b"/" in draft.source[site.statement.end_byte : line_end(draft.source, site.span[1])]
        if is_alone and wanted.name == written.name and (is_annotated or not self._can_be_sorted(origin.path)):
            draft.change([(*site.span, spans.encoded(wanted.specifier))])
            return
        add_import(draft, wanted, beside=site, in_order=self._can_be_sorted(origin.path))
        remove_import(draft, self._find())

    def members(self, origins: Mapping[str, Symbol]) -> None:
        draft = self._draft
        for member, origin in sorted(origins.items()):
            self._refuse_if_late_bound(origin)
            uses = member_uses(draft, self._find(), member)
            for wanted, spelling in self._ways_to_name(origin, member):
                if is_free(draft.module, wanted, uses):
                    rename_members(draft, uses, spelling)
                    add_import(draft, wanted, beside=self._find(), in_order=self._can_be_sorted(origin.path))
                    break
            else:
                raise CannotEditError(f"`{draft.path}` already has something called `{member}`")
        if not draft.module.is_used(self._find()):
            remove_import(draft, self._find())

    def _ways_to_name(self, origin: Symbol, member: str) -> list[tuple[WantedBinding, str]]:
        """Through an import of the whole module that is there already; by its name; through a new such import."""
        draft = self._draft
        named = self._wanted(origin, member)
        ways = [(named, member)] if member != DEFAULT else []
        if named.name:
            sites = (site for site in draft.module.imported.values() if site.binding.specifier == named.specifier)
            known = [as_written(site) for site in sites if not site.binding.name and site.binding.kind != "type"]
            fresh = replace(named, name="", local=stem(name_of(origin.path)))
            ways = [(each, f"{each.local}.{named.name}") for each in known] + ways
            ways += [(fresh, f"{fresh.local}.{named.name}")] if fresh.local.isidentifier() else []
        return ways

    def _wanted(self, origin: Symbol, local: str) -> WantedBinding:
        code, path, written = self._draft.code, self._draft.path, as_written(self._find())
        if origin.path == path:
            raise CannotEditError(f"`{path}` takes `{local}` from itself, by way of `{self._edge.target}`")
        if code.survey(path).workspace(path) != code.survey(origin.path).workspace(origin.path):
            raise CannotEditError(f"`{origin.path}` is inside another package")
        required = self._find().form in ("require", "assign")
        name = exported_name(code, origin, local)
        if required != is_commonjs(module_of(code, origin.path)) or (origin.name and not name and not required):
            raise CannotEditError(f"`{path}` and `{origin.path}` use different module systems")
        specifier = Speller(code).spell(path, origin.path, like=self._edge)
        return replace(written, specifier=specifier, name=name, local=local)

    def _refuse_if_late_bound(self, origin: Symbol) -> None:
        """`shop.total()` reads the member anew each time, and gives the function its module as `this`."""
        code = self._draft.code
        for each in module_of(code, origin.path).definitions.get(origin.name, ()):
            if each.kind == "function" and any(node.type == "this" for node in descendants(each.node)):
                raise CannotEditError(f"`{origin.name}` may use `this` to reach its module")
        pins = [each.pinned for each in code.outline(origin.path).defining(origin.name) if "bound again" in each.pinned]
        if pins and self._find().form == "require":
            raise CannotEditError(f"`{origin.name}` changes in `{origin.path}`: {pins[0]}")

    def _can_be_sorted(self, target: str) -> bool:
        """Only a file that has nothing but definitions can be loaded at any point."""
        code = self._draft.code
        return all(step.names for step in steps_of(code, target)) and not any(
            edge.kind == "eager" for edge in code.imports(target)
        )
