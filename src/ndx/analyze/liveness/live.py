"""What is known to be live so far."""

from collections import defaultdict, deque
from collections.abc import Iterable

from ndx.analyze.liveness.heard import Heard
from ndx.index.locating import is_handed_over
from ndx.index.rows import Target
from ndx.index.table import Index
from ndx.languages.interface import Edge
from ndx.model.facts import EVERYTHING
from ndx.model.patch import Symbol


class Live:
    def __init__(self, index: Index) -> None:
        self.index, self.code = index, index.code
        self.files: set[str] = set()
        self.symbols: set[Symbol] = set()  # definitions, and members as "Class.name"
        self.passed: set[Symbol] = set()  # the exports and imported names that a reference goes through
        self.first_members: dict[Symbol, set[str]] = defaultdict(set)  # read from each; "" where it is held whole
        self.offered: set[str] = set()  # files all of whose exports are used from where we cannot see
        self.escaped: set[str] = set()  # modules that something has in hand, with their private names too
        self.maybe_escaped: dict[str, str] = {}  # with the doubt
        self.heard = Heard()
        self.cause: Symbol | str = ""  # of what is reached next: the code being read, or why it is a root
        self.causes: dict[Symbol, Symbol | str] = {}
        self.frame_callers: set[str] = set()  # files that call code which reads its caller's names
        self.named_files: set[str] = set()  # by a string in code that may read them as text
        self.todo: deque[Symbol] = deque()  # live, but not read yet
        self._kept: set[Symbol] = set()

    def load(self, path: str) -> None:
        if path not in self.files and path in self.code.facts:
            self.files.add(path)
            self.causes[Symbol(path, "")] = self.cause
            self.todo.append(Symbol(path, ""))

    def use(self, symbol: Symbol) -> None:
        if symbol not in self.symbols:
            if symbol.path not in self.files:
                self.load(symbol.path)
            if symbol.name:
                self.symbols.add(symbol)
                self.causes[symbol] = self.cause
                self.todo.append(symbol)

    def follow(self, targets: Iterable[Target]) -> None:
        for symbol, through, members in targets:
            self.passed.update(through)
            self.use(symbol)
            if symbol.name:
                self.first_members[symbol].add(members[0] if members else "")
            elif not members:
                self.escape(symbol.path)

    def offer(self, path: str, names: Iterable[str] | None = None) -> None:
        """These exports, or else all of them, are used from where we cannot see."""
        if names is None:
            if path in self.offered or path not in self.code.facts:
                return
            self.offered.add(path)
            facts = self.code.facts[path]
            names = self.index.names.attributes(path)
            names = [name for name in names if facts.exports is not None or name[:1] != "_" or name in facts.listed]
        self.load(path)
        is_declared = self.code.facts[path].exports is not None
        file = self.index.names.of(path)
        own = file.defined - file.imports.keys() if not is_declared and not file.stars else ()
        for name in names:
            if name in own:
                self.use(Symbol(path, name))
                continue
            for target in self.index.names.attribute(path, name):
                if target.symbol.name or is_declared:
                    self.follow([target])
                elif name in self.index.public_names(path):
                    self.offer(target.symbol.path)

    def escape(self, path: str) -> None:
        """Something has the module in hand. Through it, it may also get at the modules that this one holds."""
        if path not in self.escaped and path in self.code.facts:
            self.escaped.add(path)
            self.offer(path)
            for name in self.index.names.attributes(path) if self.code.facts[path].exports is None else ():
                for symbol, _, _ in self.index.names.attribute(path, name):
                    if symbol.name:
                        self.use(symbol)
                    elif not self._imports_for_itself(path, name):
                        self.maybe_escaped.setdefault(symbol.path, f"`{path}` holds its module, and is handed around")

    def _imports_for_itself(self, path: str, name: str) -> bool:
        """A plug-in that calls `helpers.median` does not offer `helpers`, as a package or a registry may."""
        names = (each for usage in self.code.facts[path].usage for each in usage.names.split())
        is_read = any(each.startswith(f"{name}.") for each in names)
        return is_read and not self.code.survey(path).is_index_file(path)

    def keep(self, symbol: Symbol) -> None:
        """Nothing in this file, class or function is in question."""
        path, name = symbol
        if symbol in self._kept:
            return
        self._kept.add(symbol)
        self.use(symbol)
        for each in () if name else self.code.facts[path].definitions:
            self.use(Symbol(path, each.name))
        for member in self.index.members(symbol) if name else self.code.facts[path].members:
            self.use(Symbol(path, member.full_name))
        if not name:
            self.offer(path)
            for edge in self.code.imports(path):
                self.use_import(edge)

    def use_import(self, edge: Edge) -> None:
        self.load(edge.target)
        targets = [] if edge.name == EVERYTHING else self.index.names.imported(edge)
        if not targets and edge.name not in ("", EVERYTHING) and not edge.via.local and edge.kind != "type":
            self.escape(edge.target)  # `require("./a").hasOwnProperty(key)`
        for symbol, through, _ in targets:
            self.passed.update(through)
            self.use(symbol)
            if is_handed_over(edge) and not symbol.name:
                self.escape(symbol.path)
