"""Spreads life from the roots along the index's references."""

from collections import defaultdict
from collections.abc import Sequence

from ndx.analyze.liveness.imports import ImportUses
from ndx.analyze.liveness.live import Live
from ndx.analyze.liveness.reading import Reader
from ndx.index.contents import Passage
from ndx.index.table import Index
from ndx.model.patch import Symbol

# The facts know these by their own names only.
_READERS_BY_KEY = frozenset({"getattr", "getattr_static", "getmembers", "attrgetter", "methodcaller", "vars", "dir"})


class Reach(Live):
    def __init__(self, index: Index) -> None:
        super().__init__(index)
        self.waiting: dict[str, list[Symbol]] = defaultdict(list)  # the members of live classes, by their name
        self._imports = ImportUses(self)
        self._reader = Reader(self)
        self._unread: dict[str, dict[str, Sequence[Passage]]] = defaultdict(dict)  # by file and owner

    @property
    def is_spreading(self) -> bool:
        return bool(self.todo) or not self.heard.attributes.isdisjoint(self.waiting.keys())

    def spread(self) -> None:
        while self.is_spreading:
            while self.todo:
                symbol = self.todo.popleft()
                (self._enter_definition if symbol.name else self._enter_file)(symbol)
            for name in sorted(self.waiting.keys() & self.heard.attributes):
                for member in self.waiting.pop(name):
                    self.cause = Symbol(member.path, member.name.partition(".")[0])
                    self.use(member)

    def run(self, symbol: Symbol) -> None:
        """The definition's code runs, although nothing uses what that makes."""
        if symbol not in self.symbols:
            self.symbols.add(symbol)  # so that its own name is not taken for a use
            self._read(symbol)
            self.symbols.remove(symbol)

    def _read(self, symbol: Symbol) -> None:
        self.cause = symbol
        for passage in self._unread[symbol.path].pop(symbol.name, ()):
            self._reader.read(symbol.path, passage)
        self._imports.enter(symbol)

    def _enter_file(self, symbol: Symbol) -> None:
        path, facts = symbol.path, self.code.facts[symbol.path]
        self._unread[path].update(self.index.names.of(path).contents.passages)
        self._read(symbol)
        if facts.ambient or facts.error or facts.reflects:
            self.keep(symbol)
        if facts.error or (facts.generated and facts.exports == () and not facts.imports):
            # It may take any of its words from a file that we cannot see it import.
            self.heard.imported.update(" ".join(each.names for each in facts.usage).replace(".", " ").split())
        if any(each.name in _READERS_BY_KEY and each.local != each.name for each in facts.imports):
            self.heard.computed_on_any.add(path)
        if facts.reflects or self.index.frameworks.reads_names_of(path):
            self.escape(path)

    def _enter_definition(self, symbol: Symbol) -> None:
        self._read(symbol)
        if "." in symbol.name or symbol.name not in (contents := self.index.names.of(symbol.path).contents).members:
            return
        # A library's users can get an instance of any class, so every public member is part of its API.
        is_library = self.index.kind(symbol.path).kind == "library"
        for member, own in zip(contents.members[symbol.name], contents.member_symbols[symbol.name], strict=True):
            if is_library and not member.private and member.kind not in ("object member", "enum member"):
                self.use(own)
            else:
                self.waiting[member.name.lstrip("#")].append(own)
