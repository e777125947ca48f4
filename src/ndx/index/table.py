"""The index of one codebase. Everything is worked out on demand, and a file is parsed only for a question about it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from ndx.index.classes import Hierarchy
from ndx.index.contents import named_strings
from ndx.index.entry_points import entry_points_of
from ndx.index.frameworks.catalog import Frameworks
from ndx.index.kinds import WorkspaceKind
from ndx.index.listings import listings_of
from ndx.index.locating import FileRows
from ndx.index.names import Names, export_of
from ndx.index.outside import OutsideFiles
from ndx.index.rows import Kind, Listing, Row, Target
from ndx.index.surface import PublicSurface
from ndx.index.uses import FileUses
from ndx.languages.codebase import Codebase
from ndx.model.facts import Member
from ndx.model.patch import Symbol

_OPAQUE = ("escape", "computed")


class Index:
    def __init__(self, code: Codebase) -> None:
        self.code = code
        self.names = Names(code)
        self.classes = Hierarchy(code, self.names)
        self._surface = PublicSurface(code)
        self._uses: dict[str, FileUses] = {}
        self._rows: dict[str, FileRows] = {}

    @cached_property
    def frameworks(self) -> Frameworks:
        return Frameworks(self.code)

    @cached_property
    def entry_points(self) -> Mapping[str, str]:
        """The files that start the program or that a framework finds, each with the reason."""
        return entry_points_of(self.code, self.frameworks)

    def kind(self, path: str) -> WorkspaceKind:
        """Whether the file's workspace is a library or an application, and why."""
        return self._surface.kind(path)

    def is_public(self, symbol: Symbol) -> bool:
        """Whether code outside the repository may rely on this name being in this file, or on the file itself."""
        return symbol.name in self.public_names(symbol.path) if symbol.name else self._surface.is_public(symbol.path)

    def public_names(self, path: str) -> frozenset[str]:
        """What code outside the repository may import from this file, re-exports included."""
        return self._surface.names(path)

    def references_from(self, path: str) -> Sequence[Row]:
        return self._located(path).all

    def references_to(self, target: Symbol | str) -> list[Row]:
        """Of a definition, a member as "Class.name", or with a path of a file and all that is in it.

        With a definition's come the escapes of its module, and of the modules that pass it on.
        """
        if isinstance(target, str):
            near = self._rows_near(Symbol(target, ""))
            return [*(row for row in near if row.target.path == target), *self._frame_escapes(target)]
        if not target.name:
            return [row for row in self.references_to(target.path) if not row.target.name]
        if any(each.full_name == target.name for each in self.code.facts[target.path].members):
            return list(self._references_to_member(target))
        rows = [row for row in self._rows_near(target) if row.target == target]
        holders = dict.fromkeys([target.path, *(row.path for row in rows if self._offers(row))])
        escapes = [row for path in holders for row in self.escapes(path)]
        return [*rows, *escapes, *self._outside_rows(target)]

    def references_through(self, path: str, name: str) -> list[Row]:
        """Those that use this file's own binding of a name that it imports, or its export of that name."""
        steps = {Symbol(path, name), export_of(path, name)}
        return [row for row in self._rows_near(*steps) if not steps.isdisjoint(row.through)]

    def escapes(self, path: str) -> list[Row]:
        """Where something gets hold of the whole module, and so may read or write any of its names."""
        rows = self.references_to(Symbol(path, ""))
        return [row for row in rows if row.kind in _OPAQUE or (row.kind == "string" and not row.members)]

    def listings(self, path: str) -> list[Listing]:
        """The lines of build files, configs and docs that name this module."""
        return listings_of(self.code, path)

    def members(self, owner: Symbol) -> Sequence[Member]:
        """Of a class, an enum or an exported object."""
        return self.names.of(owner.path).contents.members.get(owner.name, ())

    def owner_at(self, path: str, line: int) -> str:
        """The definition or the method that has this line; empty if none has."""
        return self._located(path).owner_at(line)

    def has_local(self, owner: Symbol, name: str) -> bool:
        """Whether a Python definition seems to have a variable or a keyword of this name. It parses nothing."""
        first, last = self._located(owner.path).span(owner.name)
        text = "\n".join(self.code.snapshot.lines(owner.path)[first - 1 : last])
        word = re.escape(name)
        binds = (
            rf"(?m)(^\s+|[(,] *){word} *(:|=(?!=))|\bfor [\w, (]*\b{word}\b[\w, )]* in |\bdef \w+\([^)]*\b{word}[,)]"
        )
        return self.code.facts[owner.path].exports is None and re.search(binds, text) is not None

    def _reads_callers(self, symbol: Symbol) -> bool:
        """Whether the definition can read the names of a module that calls it, or that hands it something."""
        return symbol in self.names.of(symbol.path).contents.frame_readers

    def uses(self, path: str) -> FileUses:
        if path not in self._uses:
            self._uses[path] = FileUses(self.code, self.names, path)
        return self._uses[path]

    def _located(self, path: str) -> FileRows:
        if path not in self._rows:
            self._rows[path] = FileRows(self.code, self.names, self.uses(path), path)
        return self._rows[path]

    def _offers(self, row: Row) -> bool:
        """Whether the import makes the name an attribute of the importing module."""
        is_attribute = row.kind == "import" and row.when == "load" and self.code.facts[row.path].exports is None
        return is_attribute or row.kind == "re-export"

    def _rows_near(self, *symbols: Symbol) -> Iterator[Row]:
        paths = {path for symbol in symbols for path in (symbol.path, *self._referrers.get(symbol, ()))}
        return (row for path in sorted(paths) for row in self.references_from(path))

    @cached_property
    def _referrers(self) -> Mapping[Symbol, set[str]]:
        """The files that may refer to each name, and to anything in each module."""
        found: dict[Symbol, set[str]] = defaultdict(set)
        for path in self.code.paths:
            for symbol, through, _ in set(self._may_refer_to(path)):
                for each in (symbol, Symbol(symbol.path, ""), *through):
                    found[each].add(path)
        return found

    def _may_refer_to(self, path: str) -> Iterator[Target]:
        uses = self.uses(path)
        for edge in self.code.imports(path):
            yield from self.names.imported(edge) or [Target(Symbol(edge.target, edge.name))]
        yield from (Target(Symbol(other, "")) for other in self.code.links(path).reached)
        yield from (Target(Symbol(other, "")) for other in self.code.survey(path).may_load(path))
        for usage in self.code.facts[path].usage:
            yield from uses.in_code(usage.names)
            yield from uses.in_code(" ".join([usage.text, *usage.strings]))
            for string in (*usage.mocks, *named_strings(usage)):
                yield from uses.in_string(string)

    def _frame_escapes(self, path: str) -> Iterator[Row]:
        uses = self.uses(path)
        if any(
            self._reads_callers(each.symbol)
            for usage in self.code.facts[path].usage
            for each in uses.in_code(usage.names)
        ):
            for row in self.references_from(path):
                if row.kind in ("call", "read") and self._reads_callers(row.target):
                    yield Row(path, row.line, row.owner, Symbol(path, ""), "escape", row.when)

    def _outside_rows(self, target: Symbol) -> Iterator[Row]:
        """The dotted names in configs and scripts that lead to a definition."""
        for holder, phrase in OutsideFiles.of(self.code).with_word(target.name):
            for found in self.uses(target.path).in_string(phrase) if "." in phrase else ():
                if found.symbol == target:
                    lines = (n for n, text in enumerate(self.code.snapshot.lines(holder), 1) if phrase in text)
                    yield Row(holder, next(lines, 1), "", target, "string", "call", found.through, found.members)

    def _references_to_member(self, target: Symbol) -> Iterator[Row]:
        """Types are not followed, so whatever reads a member of this name may mean this one."""
        name = target.name.rpartition(".")[2].lstrip("#")
        word = re.compile(rf"(?<![\w$]){re.escape(name)}(?![\w$])")
        for path, facts in self.code.facts.items():
            for usage in facts.usage:
                kind: Kind = "read" if word.search(usage.names) else "string"
                if kind == "read" or word.search(" ".join([usage.text, *usage.strings, *usage.mocks])):
                    located = self._located(path)
                    for line in located.lines_with(usage, re.escape(name)):
                        yield Row(path, line, usage.owner, target, kind, located.when(usage))


# All who ask about one codebase share its index.
index_of = lru_cache(maxsize=4)(Index)
