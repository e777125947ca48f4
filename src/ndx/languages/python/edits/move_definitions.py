"""Moving definitions from one file to another."""

from collections.abc import Collection

from tree_sitter import Node

from ndx.languages.editor import CannotEditError, IsOffered
from ndx.languages.python.edits import spans
from ndx.languages.python.edits.file import File
from ndx.languages.python.edits.header import future_imports, header_for
from ndx.languages.python.edits.import_lists import WantedImport, as_written
from ndx.languages.python.edits.imports import is_shadowed, member_uses, rename_members
from ndx.languages.python.edits.removal import imports_used_by, is_inside, leave_behind, statements_of
from ndx.languages.python.guards import is_main
from ndx.languages.python.imports import PythonImportSite
from ndx.languages.python.syntax import FUNCTION_AND_CLASS, field, text_of, undecorated
from ndx.languages.python.uses import Use
from ndx.model.patch import Symbol
from ndx.model.paths import folder_of, stem


class PythonMove:
    def __init__(self, source: File, names: Collection[str], destination: File) -> None:
        self._source, self._destination, self._code = source, destination, source.code
        self._module = source.module
        self._statements = statements_of(source, names)
        self._names = list(dict.fromkeys(name for node in self._statements for name in self._module.names_of(node)))
        self._uses = [(use, site) for use, site in self._module.global_uses if is_inside(use.start, self._statements)]
        used = {use.chain[0] for use, site in self._uses if site is None}
        self._loggers = sorted(filter(self._code.outline(source.path).is_repeatable, used.difference(names)))

    def perform(self, offered: IsOffered) -> None:
        self._check()
        runtime, type_only = self._needs()
        self._stop_importing()
        self._insert(self._text())
        for wanted in runtime:
            self._destination.add_import(wanted)
        for wanted in type_only:
            if not self._destination.has(wanted):
                unbound = (use for use, site in self._destination.module.global_uses if site is None)
                self._destination.quote(use for use in unbound if use.chain[0] == wanted.local.partition(".")[0])
                self._destination.add_type_import(wanted)
        leave_behind(
            self._source,
            self._statements,
            {name: Symbol(self._destination.path, name) for name in self._names},
            offered,
        )

    def _check(self) -> None:
        source, destination = self._source, self._destination
        for name in self._names:
            for statement in self._code.outline(source.path).defining(name):
                if statement.pinned:
                    raise CannotEditError(f"`{name}` has to stay in `{source.path}`: {statement.pinned}")
                relative = any(binding.specifier.startswith(".") for binding in statement.nested_imports)
                if relative and folder_of(source.path) != folder_of(destination.path):
                    raise CannotEditError(f"`{name}` holds a relative import that would have to change")
        locates = any(use.chain[0] == "__file__" for use, _ in self._uses)
        if locates and folder_of(source.path) != folder_of(destination.path):
            raise CannotEditError(f"`{self._names[0]}` finds files from the folder of `{source.path}`")
        if destination.is_new:
            return
        statements_of(destination, ())
        if self._loggers:
            raise CannotEditError(f"the logger of `{source.path}` would be out of place in `{destination.path}`")
        postponed = ["annotations" in future_imports(file.module) for file in (source, destination)]
        hints = [use.context.hint.place for use, _ in self._uses if use.context.hint]
        if postponed[0] != postponed[1] and (hints if postponed[0] else "field" in hints):
            raise CannotEditError(f"only one of `{source.path}` and `{destination.path}` postpones its annotations")
        for name in {use.chain[0] for use, site in self._uses if site is None and self._is_builtin(use.chain[0])}:
            top = destination.module.scopes.module
            if name in top.bound or name in top.imports:
                raise CannotEditError(f"`{name}` means something else in `{destination.path}`")

    def _is_builtin(self, name: str) -> bool:
        path = self._source.path
        return self._code.survey(path).is_builtin(name) and self._code.origin(Symbol(path, name)) is None

    def _needs(self) -> tuple[list[WantedImport], list[WantedImport]]:
        """The imports that the moved code needs at run time, and for types alone."""
        path, outline = self._source.path, self._code.outline(self._source.path)
        runtime: list[WantedImport] = []
        type_only: list[WantedImport] = []
        loggers = statements_of(self._source, self._loggers)
        for site in imports_used_by(self._source, [*loggers, *self._statements]):
            if reason := outline.pinned_imports.get(site.binding):
                raise CannotEditError(f"it needs the import on line {site.binding.line} of `{path}`, and {reason}")
            if wanted := self._rebased(site):
                (type_only if site.binding.kind == "type" else runtime).append(wanted)
        references = [use for name in self._names for each in outline.defining(name) for use in each.references]
        for name in dict.fromkeys(use.name for use in references if use.via is None):
            if name in (*self._names, *self._loggers) or self._is_builtin(name):
                continue
            origin = self._code.origin(Symbol(path, name))
            erasable = all(use.position == "type" for use in references if use.name == name)
            if origin is None or (origin.path == path and not erasable):
                raise CannotEditError(f"it needs `{name}`, which stays in `{path}`")
            if origin.path != self._destination.path:
                (type_only if erasable else runtime).append(self._destination.style.import_of(origin, name))
        return runtime, type_only

    def _rebased(self, site: PythonImportSite) -> WantedImport | None:
        """The same import as the destination would write it; None if the thing is defined there."""
        binding, destination = site.binding, self._destination
        edge = self._code.edge(self._source.path, binding)
        if edge and edge.target == destination.path:
            if edge.name != binding.local:
                raise CannotEditError(f"it knows `{destination.path}` as `{binding.local}`")
            return None
        if not binding.specifier.startswith(".") or folder_of(self._source.path) == folder_of(destination.path):
            return as_written(site)
        if edge is None:
            raise CannotEditError(f"it needs `{binding.specifier}`, which cannot be resolved")
        return destination.style.import_of(Symbol(edge.target, edge.name), binding.local)

    def _stop_importing(self) -> None:
        file = self._destination
        edges = () if file.is_new else self._code.imports(file.path)
        bindings = [edge for edge in edges if edge.target == self._source.path and edge.name in ("", *self._names)]
        for edge, find in [(edge, file.tracker(edge.via)) for edge in bindings]:
            used = bool(file.module.uses_of(find()))
            if edge.name and edge.name != edge.via.local:
                raise CannotEditError(f"`{file.path}` knows `{edge.name}` as `{edge.via.local}`")
            for name in () if edge.name else self._names:
                self._unqualify(find(), name, member_uses(file, find(), name))
            if edge.name or (used and not file.module.uses_of(find())):
                file.remove_import(find())
                file.drop_idle_type_flag()
        top = file.module.scopes.module
        if clash := next((name for name in self._names if name in top.bound or name in top.imports), None):
            raise CannotEditError(f"`{file.path}` already has something called `{clash}`")

    def _unqualify(self, site: PythonImportSite, name: str, uses: list[Use]) -> None:
        if is_shadowed(self._destination, name, uses):
            raise CannotEditError(f"`{self._destination.path}` already has something called `{name}`")
        rename_members(self._destination, site, uses, name)

    def _text(self) -> bytes:
        """The statements with their comments, as far apart as they were if they were neighbours."""
        text, result = self._module.text, b""
        previous: tuple[Node, int] | None = None
        for node in self._statements:
            start, end = spans.block_of(self._module, node, self._statements)
            if previous:
                between = text[previous[1] : start]
                result += max(spans.gap_before(node), spans.gap_before(previous[0])) if between.strip() else between
            result += text[start:end]
            previous = node, end
        return self._logger_lines() + result

    def _logger_lines(self) -> bytes:
        """By the old module's name, under which people have set up its logging."""
        name = self._code.survey(self._source.path).spellings(self._source.path)[0]
        lines = "".join(f"{text_of(node)}\n" for node in statements_of(self._source, self._loggers))
        gap = spans.gap_before(self._statements[0]) if lines else b""
        return lines.replace("(__name__)", f'("{name}")').encode() + gap

    def _insert(self, text: bytes) -> None:
        file = self._destination
        if file.is_new:
            file.text = header_for(self._source, file.path, self._summary())
        following = self._insertion_point()
        place = spans.block_of(file.module, following)[0] if following else len(file.text)
        before, after = file.text[:place].rstrip(b"\n"), file.text[place:]
        preceding = [node for node in file.module.statements if node.end_byte <= place][-1:]
        first = statements_of(self._source, self._loggers)[:1] or self._statements[:1]
        above = max(map(spans.gap_before, [*first, *preceding]))
        below = max(spans.gap_before(self._statements[-1]), spans.gap_before(following)) if following else b""
        file.text = (before + b"\n" + above if before else b"") + text + below + after

    def _summary(self) -> str:
        topic = stem(self._destination.path).rpartition("_")[2]
        if topic in ("errors", "exceptions", "constants", "types", "helpers", "utils"):
            return f"Shared {topic.replace('utils', 'helpers')}."
        largest = max(self._statements, key=lambda node: node.end_byte - node.start_byte)
        main = self._module.names_of(largest)[0]
        return f"The definition of ``{main}``." if len(self._names) == 1 else f"``{main}``, and what goes with it."

    def _insertion_point(self) -> Node | None:
        """Before the first statement that uses them, but after what they need; constants before any function."""
        module = self._destination.module
        needed = {use.chain[0] for use, _ in self._uses if not use.context.deferred}
        providers = [
            index for index, node in enumerate(module.statements) if needed.intersection(module.names_of(node))
        ]
        users = [use.start for use, site in module.global_uses if site is None and use.chain[0] in self._names]
        constants = all(undecorated(node).type not in FUNCTION_AND_CLASS for node in self._statements)
        for node in module.statements[providers[-1] + 1 if providers else 0 :]:
            if any(is_inside(position, [node]) for position in users) or is_main(field(node, "condition")):
                return node
            if constants and undecorated(node).type in FUNCTION_AND_CLASS:
                return node
        return None
