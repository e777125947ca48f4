"""The rows of one file, with their lines. This parses the file, so it waits for a question about it."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from ndx.index.contents import named_strings
from ndx.index.names import Names
from ndx.index.namespaces import whose_namespace
from ndx.index.rows import Kind, Row, Target
from ndx.index.uses import FileUses
from ndx.languages.codebase import Codebase
from ndx.languages.interface import Edge
from ndx.model.facts import Import, Member, NameUse, Usage, When
from ndx.model.patch import Symbol

_WHEN: dict[str, When] = {"eager": "load", "lazy": "call", "type": "never"}


class FileRows:
    def __init__(self, code: Codebase, names: Names, uses: FileUses, path: str) -> None:
        self._code, self._names, self._uses, self._path = code, names, uses, path
        self._facts, self._contents = code.facts[path], names.of(path).contents

    @cached_property
    def all(self) -> tuple[Row, ...]:
        rows = [*self._imports(), *self._code_rows(), *self._strings(), *self._computed(), *self._own_escapes()]
        return tuple(sorted(dict.fromkeys(rows), key=lambda row: row.line))

    def owner_at(self, line: int) -> str:
        inside = (each.full_name for each in self._methods if each.line <= line <= each.end_line)
        around = (each.name for each in self._facts.definitions if each.line <= line <= each.end_line)
        return next(inside, "") or next(around, "")

    @cached_property
    def _methods(self) -> list[Member]:
        owners = {usage.owner for usage in self._facts.usage}
        return [member for member in self._facts.members if member.full_name in owners]

    def _row(self, line: int, target: Target, kind: Kind, when: When, via: Import | None = None) -> Row:
        return Row(
            self._path, line, self.owner_at(line), target.symbol, kind, when, target.through, target.members, via
        )

    def _imports(self) -> Iterator[Row]:
        for edge in self._code.imports(self._path):
            kind: Kind = "re-export" if self._passes_on(edge) else "import"
            for target in self._names.imported(edge) or [Target(Symbol(edge.target, edge.name))]:
                yield self._row(edge.via.line, target, kind, _WHEN[edge.kind], edge.via)
                if is_handed_over(edge) and not target.symbol.name:
                    yield self._row(edge.via.line, target, "escape", _WHEN[edge.kind], edge.via)

    def _passes_on(self, edge: Edge) -> bool:
        facts, binding = self._facts, edge.via
        if facts.exports is not None:
            return binding.reexported or any(inner == binding.local != "" for _, inner in facts.exports)
        is_offered = self._code.survey(self._path).is_index_file(self._path) and binding.kind != "lazy"
        return binding.reexported or binding.local in facts.listed or is_offered

    def _code_rows(self) -> Iterator[Row]:
        for use in self._name_uses():
            if use.via:
                targets = self._names.resolve_import(self._path, use.via, use.chain)
            else:
                targets = self._names.resolve(self._path, use.chain)
            for target in targets:
                is_whole = not target.symbol.name and not target.members and use.access != "write"
                yield self._row(use.line, target, "escape" if is_whole else use.access, use.when, use.via)
            if whose_namespace(self._contents, use.chain, in_function=use.when == "call"):
                yield self._row(use.line, Target(Symbol(self._path, "")), "escape", use.when)

    def _name_uses(self) -> Sequence[NameUse]:
        if self._facts.error:
            # Any name that it has may be used in any way.
            chains = (tuple(name.split(".")) for usage in self._facts.usage for name in usage.names.split())
            return [NameUse(chain, 1, "read", "load", None) for chain in chains]
        memo = self._code.snapshot.memo
        if (key := (NameUse, self._path, self._code.snapshot.read(self._path))) not in memo:
            memo[key] = self._code.survey(self._path).name_uses(self._path)
        found: Sequence[NameUse] = memo[key]
        return found

    def _strings(self) -> Iterator[Row]:
        for usage in self._facts.usage:
            for string in (*usage.mocks, *named_strings(usage)):
                kind: Kind = "mock" if string in usage.mocks else "string"
                for target in self._uses.in_string(string):
                    lines = self.lines_with(usage, re.escape(string))
                    yield from (self._row(line, target, kind, self.when(usage)) for line in lines)

    def _computed(self) -> Iterator[Row]:
        lines = [each.line for each in self._facts.imports if each.computed] or [1]
        survey = self._code.survey(self._path)
        for path in (*survey.swept(self._path), *survey.may_load(self._path)):
            yield self._row(lines[0], Target(Symbol(path, "")), "computed", "call")

    def _own_escapes(self) -> Iterator[Row]:
        """Those that no name shows: an attribute of a frame, `exports` as a value."""
        module = Target(Symbol(self._path, ""))
        for usage in self._facts.usage:
            if self._contents.namespace(usage) in ("caller", "any"):
                yield self._row(self.span(usage.owner)[0], module, "escape", self.when(usage))
        if self._facts.reflects:
            yield self._row(1, module, "escape", "call")

    def when(self, usage: Usage) -> When:
        definitions = self._code.definitions(Symbol(self._path, usage.owner))
        return "call" if "." in usage.owner or any(each.kind == "function" for each in definitions) else "load"

    def span(self, owner: str) -> tuple[int, int]:
        spans = [(each.line, each.end_line) for each in self._code.definitions(Symbol(self._path, owner))]
        spans += [(each.line, each.end_line) for each in self._facts.members if each.full_name == owner]
        return (min(spans)[0], max(end for _, end in spans)) if spans else (1, self._facts.lines + 1)

    def lines_with(self, usage: Usage, pattern: str) -> list[int]:
        """In the usage's own code. Where it is spelled another way, the first line stands in."""
        first, last = self.span(usage.owner)
        found, lines = re.compile(rf"(?<![\w$]){pattern}(?![\w$])"), self._code.snapshot.lines(self._path)
        hits = [number for number, text in enumerate(lines[first - 1 : last], first) if found.search(text)]
        return [number for number in hits if self.owner_at(number) == usage.owner] or hits or [first]


def is_handed_over(edge: Edge) -> bool:
    """Whether the import is a call whose result goes somewhere that we cannot follow."""
    return edge.via.dynamic and not edge.via.local
