"""Moving definitions from one file to another."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from tree_sitter import Node

from ndx.languages.editor import CannotEditError
from ndx.languages.javascript.comments import start_with_comments
from ndx.languages.javascript.edits import spans
from ndx.languages.javascript.edits.draft import FileDraft
from ndx.languages.javascript.edits.export_lists import assigned_object, export
from ndx.languages.javascript.edits.header import directives, header_of
from ndx.languages.javascript.edits.import_lists import add_import, as_written, has_import, remove_import
from ndx.languages.javascript.edits.members import member_uses, rename_members
from ndx.languages.javascript.edits.mocks import refuse_if_mocked
from ndx.languages.javascript.edits.removal import (
    block_of,
    imports_used_by,
    leave_behind,
    refuse_if_accompanied,
    statements_of,
)
from ndx.languages.javascript.edits.specifiers import Speller
from ndx.languages.javascript.edits.style import WantedBinding, is_commonjs
from ndx.languages.javascript.endings import TYPESCRIPT, ending
from ndx.languages.javascript.module import JavaScriptModule, read_module
from ndx.languages.javascript.outline import survey_of
from ndx.languages.javascript.project.resolver import is_relative
from ndx.languages.javascript.sites import JavaScriptImportSite
from ndx.languages.javascript.syntax import contains, descendants
from ndx.languages.javascript.usage import is_in_decorated_signature, position
from ndx.languages.splicing import line_start, splice
from ndx.model.patch import Symbol
from ndx.model.paths import folder_of

_TYPES_IN_COMMENTS = re.compile(rb"@(?:typedef\s*\{[^\n]*\}|callback)\s*([\w$]+)|@import\b([^\"'@]*?)\bfrom\b")
_WORD = re.compile(rb"[\w$]+")


class JavaScriptMove:
    def __init__(self, source: FileDraft, names: Collection[str], destination: FileDraft) -> None:
        self._source, self._destination, self._code = source, destination, source.code
        self._module = source.module
        self._statements = statements_of(source, names)
        self._names = list(dict.fromkeys(name for node in self._statements for name in self._module.names_in(node)))
        self._blocks = [block_of(self._module, node, self._statements) for node in self._statements]
        outline = self._code.outline(source.path)
        self._moved = [each for each in outline.statements if not set(names).isdisjoint(each.names)]
        self._uses = [use for each in self._moved for use in each.references]
        self._speller = Speller(self._code, arriving=(destination.path,))

    def perform(self) -> None:
        source, destination = self._source, self._destination
        self._check()
        staying = self._types_that_stay()
        back = self._speller.spell(destination.path, source.path, author=source.path) if staying else ""
        needs = [*self._imports_needed(), *(WantedBinding(back, name, name, type_only=True) for name in staying)]
        self._stop_importing()
        self._check_names(needs)
        self._insert()
        for wanted in needs:
            self._import(wanted)
        home = self._speller.spell(source.path, destination.path)
        needed = leave_behind(source, {name: WantedBinding(home, name, name) for name in self._names}, destination.path)
        for name in (name for name in self._names if name in needed):
            export(destination, name, like=self._module)
        for name in staying:
            export(source, name, like=self._module)

    def _check(self) -> None:
        source, destination = self._source, self._destination
        for statement in self._moved:
            if statement.pinned:
                raise CannotEditError(f"`{statement.names[0]}` has to stay in `{source.path}`: {statement.pinned}")
        refuse_if_mocked(self._code, source.path)
        refuse_if_accompanied(destination)
        survey = survey_of(self._code, source.path)
        if survey.packages.owner(source.path) is not survey.packages.owner(destination.path):
            raise CannotEditError(f"`{destination.path}` is inside another package")
        if survey.configs.governing(source.path) is not survey.configs.governing(destination.path):
            raise CannotEditError(f"`{destination.path}` is compiled with other options")
        endings = ending(source.path), ending(destination.path)
        has_jsx = any(node.type.startswith("jsx") for each in self._statements for node in descendants(each))
        if endings[0] != endings[1] and (has_jsx or endings[0] != f"{endings[1]}x"):
            raise CannotEditError(f"`{source.path}` and `{destination.path}` are different kinds of file")
        moved = b"".join(self._module.source[start:end] for start, end in self._blocks)
        if name := _comment_type_used(self._module, moved):
            raise CannotEditError(f"its comments use the type `{name}`, which stays in `{source.path}`")
        if not destination.is_new:
            self._check_existing(moved)

    def _check_existing(self, moved: bytes) -> None:
        destination, module = self._destination, self._destination.module
        refuse_if_mocked(self._code, destination.path)
        if is_commonjs(module) != is_commonjs(self._module) or self._code.facts[destination.path].ambient:
            raise CannotEditError(f"`{self._source.path}` and `{destination.path}` use different module systems")
        if directives(module) != directives(self._module):
            raise CannotEditError(f"`{self._source.path}` and `{destination.path}` have different directives")
        if not moved.isascii() and not (_is_utf8(moved) and _is_utf8(module.source)):
            raise CannotEditError(f"`{self._source.path}` and `{destination.path}` may differ in their encoding")
        assigned = any(not self._module.definitions[name][0].in_scope for name in self._names)
        if assigned and assigned_object(module):
            raise CannotEditError(f"`{destination.path}` replaces its `exports` as a whole")

    def _types_that_stay(self) -> list[str]:
        module = self._module
        uses = [use for use in self._uses if use.via is None and use.name in module.definitions]
        if is_commonjs(module) and any(_reads_exports(module, each) for each in self._statements):
            raise CannotEditError(f"it reaches its neighbours through the `exports` of `{module.path}`")
        for use in uses:
            if use.name not in self._names and use.position != "type":
                raise CannotEditError(f"it needs `{use.name}`, which stays in `{module.path}`")
        return list(dict.fromkeys(use.name for use in uses if use.name not in self._names))

    def _imports_needed(self) -> Iterator[WantedBinding]:
        path, destination = self._source.path, self._destination.path
        pinned = self._code.outline(path).pinned_imports
        for site in imports_used_by(self._module, self._statements):
            binding, edge = site.binding, self._code.edge(path, site.binding)
            expected = "require" if is_commonjs(self._module) else "import"
            has_attributes = (
                b"{" in self._module.source[site.span[1] : site.statement.end_byte] and expected == "import"
            )
            if site.form != expected or has_attributes or "more than one way" in pinned.get(binding, ""):
                raise CannotEditError(f"it needs the import on line {binding.line} of `{path}`, which cannot be copied")
            if edge and edge.target == destination:
                if edge.name != binding.local:
                    raise CannotEditError(f"it knows `{destination}` as `{binding.local}`")
                continue
            uses = [use.position for use in self._uses if use.via == binding]
            is_type = bool(uses) and set(uses) == {"type"} and (edge is not None or binding.kind == "type")
            yield replace(
                as_written(site), specifier=self._rebased(site), type_only=is_type and path.endswith(TYPESCRIPT)
            )

    def _rebased(self, site: JavaScriptImportSite) -> str:
        source, destination, specifier = self._source.path, self._destination.path, site.binding.specifier
        if not is_relative(specifier) or folder_of(source) == folder_of(destination):
            return specifier
        return self._speller.rebase(source, destination, site.binding)

    def _stop_importing(self) -> None:
        draft = self._destination
        edges = () if draft.is_new else self._code.imports(draft.path)
        for edge, find in [(edge, draft.track(edge.via)) for edge in edges if edge.kind != "lazy" and edge.via.local]:
            origin = self._code.origin(Symbol(edge.target, edge.name))
            if origin and origin.path == self._source.path and origin.name in self._names:
                if origin.name != edge.via.local or not find().binder or not find().form:
                    raise CannotEditError(
                        f"`{draft.path}` knows `{origin.name}` as `{edge.via.local}`, or passes it on"
                    )
                if not self._module.definitions[origin.name][0].in_scope and draft.module.is_used(find()):
                    raise CannotEditError(f"`{draft.path}` cannot simply call it `{origin.name}`")
                remove_import(draft, find())
            elif edge.target == self._source.path and not edge.name and draft.module.is_used(find()):
                self._unqualify(find)
        if clash := next((name for name in self._names if name in draft.module.top.bound), None):
            raise CannotEditError(f"`{draft.path}` already has something called `{clash}`")

    def _unqualify(self, find: Callable[[], JavaScriptImportSite]) -> None:
        draft = self._destination
        for name in self._names:
            uses = member_uses(draft, find(), name)
            is_local = self._module.definitions[name][0].in_scope
            if uses and (not is_local or any(draft.module.scopes.declares(chain, name) for chain in uses)):
                raise CannotEditError(f"`{draft.path}` cannot simply call it `{name}`")
            rename_members(draft, uses, name)
        if not draft.module.is_used(find()):
            remove_import(draft, find())

    def _check_names(self, needs: list[WantedBinding]) -> None:
        """No name may come to mean something else, in the moved code or in the destination."""
        draft, module = self._destination, self._destination.module
        before = read_module(draft.path, self._code.snapshot.read(draft.path)) if not draft.is_new else module
        free = {use.name for use in self._uses if use.via is None and use.name not in self._module.top.bound}
        clashes = [name for name in sorted(free) if name in module.top.bound]
        clashes += [name for name in self._names if name not in before.top.bound and before.is_taken(name)]
        clashes += [each.local for each in needs if module.is_taken(each.local) and not self._binds_same(each)]
        if clashes:
            raise CannotEditError(f"`{clashes[0]}` means something else in `{draft.path}`")

    def _binds_same(self, wanted: WantedBinding) -> bool:
        draft = self._destination
        site, theirs = draft.module.imported.get(wanted.local), self._module.imported.get(wanted.local)
        if site is None or has_import(draft.module, replace(wanted, type_only=True)):
            return site is not None
        edges = (edge for edge in self._code.imports(draft.path) if edge.via.local == wanted.local)
        mine = next((self._code.origin(Symbol(edge.target, edge.name)) for edge in edges), None)
        meant = self._code.origin(Symbol(self._source.path, wanted.local))
        return mine is not None and mine == meant and (theirs is None or theirs.binding.kind != "lazy")

    def _import(self, wanted: WantedBinding) -> None:
        draft = self._destination
        present = draft.module.imported.get(wanted.local)
        if present and present.binding.kind == "type" and not wanted.type_only:
            remove_import(draft, present)
        elif present:
            return
        add_import(draft, wanted)

    def _text(self) -> bytes:
        """The statements with their comments, as far apart as they were if they were neighbours."""
        source, pieces, done = self._module.source, [], None
        for start, end in self._blocks:
            if done is not None:
                pieces.append(b"\n" if source[done:start].strip() else source[done:start])
            inside = [site for site in self._module.sites if start <= site.span[0] < end]
            rebased = (
                (site.span[0] - start, site.span[1] - start, spans.encoded(self._rebased(site))) for site in inside
            )
            pieces.append(splice(source[start:end], rebased))
            done = end
        return b"".join(pieces)

    def _insert(self) -> None:
        draft = self._destination
        if draft.is_new:
            draft.insert(0, header_of(self._module, draft.path))
        following = self._insertion_point()
        if following:
            draft.insert(line_start(draft.source, start_with_comments(draft.source, following)), self._text() + b"\n")
        else:
            is_apart = not draft.source or draft.source.endswith(draft.newline * 2)
            draft.insert(len(draft.source), b"\n" * (not is_apart) + self._text())

    def _insertion_point(self) -> Node | None:
        """Before the first statement that uses them, but after what they need on load; before any export list."""
        module = self._destination.module
        needed = {use.name for use in self._uses if use.position == "load"}
        if any(self._module.definitions[name][0].kind != "function" for name in self._names) and needed:
            needed = {use.name for use in self._uses}  # what runs on load may call the rest
        providers = [at for at, node in enumerate(module.statements) if needed.intersection(module.names_in(node))]
        after = providers[-1] + 1 if providers else 0
        users = [
            chain
            for name in self._names
            for chain in module.uses(name)
            if position(chain) != "type" or is_in_decorated_signature(chain)
        ]
        if any(position(chain) == "load" and chain[1] in module.statements[:after] for chain in users):
            raise CannotEditError(f"`{module.path}` has no place for it that suits the order of loading")
        lists = {each.statement.id for each in module.exported if each.item}
        for node in module.statements[after:]:
            runs = any(
                position(chain) == "load"
                for name in module.definitions
                for chain in module.uses(name)
                if chain[1] == node
            )
            if node.id in lists or any(contains(node, chain[-1]) for chain in users) or (users and runs):
                return node
        return None


def _comment_type_used(module: JavaScriptModule, code: bytes) -> str:
    """One that the file declares or imports in a comment."""
    declared = b" ".join(name + names for name, names in _TYPES_IN_COMMENTS.findall(module.source))
    return min(set(_WORD.findall(declared)).intersection(_WORD.findall(code)) - {b"as"}, default=b"").decode()


def _reads_exports(module: JavaScriptModule, statement: Node) -> bool:
    return sum(contains(statement, chain[-1]) for name in ("exports", "module") for chain in module.uses(name)) > (
        statement in module.top.assignments
    )


def _is_utf8(content: bytes) -> bool:
    return content.decode(errors="ignore").encode() == content
