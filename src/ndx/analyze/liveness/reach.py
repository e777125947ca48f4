"""Spreads life from the roots along the index's references."""

from collections import defaultdict, deque
from collections.abc import Iterable

from ndx.analyze.liveness.heard import Heard
from ndx.analyze.liveness.imports import ImportUses
from ndx.index.locating import named_strings
from ndx.index.rows import Target
from ndx.index.table import Index
from ndx.languages.codebase import Codebase
from ndx.languages.interface import Edge
from ndx.model.facts import EVERYTHING, SELF, Usage
from ndx.model.patch import Symbol


class Reach:
    def __init__(self, index: Index) -> None:
        self.index, self.code = index, index.code
        self.files: set[str] = set()
        self.symbols: set[Symbol] = set()  # definitions, and members as "Class.name"
        self.passed: set[Symbol] = set()  # the exports and imported names that a reference goes through
        self.held_whole: set[Symbol] = set()  # definitions that are used other than to read a member
        self.offered: set[str] = set()  # files all of whose exports are used from where we cannot see
        self.escaped: set[str] = set()  # modules that something has in hand, with their private names too
        self.held_modules: set[str] = set()  # those of them through which their submodules can be reached
        self.maybe_escaped: dict[str, str] = {}  # with the doubt
        self.heard = Heard()
        self.cause: Symbol | str = ""  # of what is reached next: the code being read, or why it is a root
        self.causes: dict[Symbol, Symbol | str] = {}
        self.waiting: dict[str, list[Symbol]] = defaultdict(list)  # the members of live classes, by their name
        self._imports = ImportUses(self)
        self._usage: dict[Symbol, list[Usage]] = defaultdict(list)
        self._todo: deque[Symbol] = deque()
        self._strings: set[tuple[str, str]] = set()

    @property
    def is_spreading(self) -> bool:
        return bool(self._todo) or not self.heard.attributes.isdisjoint(self.waiting.keys())

    def load(self, path: str) -> None:
        if path not in self.files and path in self.code.facts:
            self.files.add(path)
            self.causes[Symbol(path, "")] = self.cause
            self._todo.append(Symbol(path, ""))
            for usage in self.code.facts[path].usage:
                self._usage[Symbol(path, usage.owner)].append(usage)

    def use(self, symbol: Symbol) -> None:
        if symbol not in self.symbols:
            self.load(symbol.path)
            if symbol.name:
                self.symbols.add(symbol)
                self.causes[symbol] = self.cause
                self._todo.append(symbol)

    def follow(self, targets: Iterable[Target]) -> None:
        for symbol, through, members in targets:
            self.passed.update(through)
            self.use(symbol)
            if not members:
                self.held_whole.add(symbol)
                if not symbol.name:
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
        for name in names:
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
                    else:
                        self.maybe_escaped.setdefault(symbol.path, f"`{path}` holds its module, and is handed around")

    def keep(self, symbol: Symbol) -> None:
        """Nothing in this file, class or function is in question."""
        path, name = symbol
        facts = self.code.facts[path]
        self.use(symbol)
        for each in () if name else facts.definitions:
            self.use(Symbol(path, each.name))
        for member in facts.members:
            if name in ("", member.owner):
                self.use(Symbol(path, member.full_name))
        if not name:
            self.offer(path)
            self._imports.use_all(path)

    def spread(self) -> None:
        while self.is_spreading:
            while self._todo:
                self._enter(self._todo.popleft())
            for name in self.waiting.keys() & self.heard.attributes:
                for member in self.waiting.pop(name):
                    self.cause = Symbol(member.path, member.name.partition(".")[0])
                    self.use(member)

    def run(self, symbol: Symbol) -> None:
        """The definition's code runs, although nothing uses what that makes."""
        if symbol not in self.symbols:
            self.symbols.add(symbol)  # so that its own name is not taken for a use
            self._run(symbol)
            self.symbols.remove(symbol)

    def _run(self, symbol: Symbol) -> None:
        self.cause = symbol
        for usage in self._usage.pop(symbol, ()):
            self._read(symbol.path, usage)
        self._imports.enter(symbol)

    def _enter(self, symbol: Symbol) -> None:
        path, name = symbol
        self._run(symbol)
        for member in self.index.members(symbol):
            own = Symbol(path, member.full_name)
            self.waiting[member.name.lstrip("#")].append(own)
            if not member.private and member.kind != "object member" and self.index.kind(path).kind == "library":
                self.use(own)
        if not name:
            facts = self.code.facts[path]
            if facts.ambient or facts.error or facts.reflects:
                self.keep(symbol)
            if facts.error or (facts.generated and facts.exports == () and not facts.imports):
                # It may take any of its words from a file that we cannot see it import.
                self.heard.imported.update(
                    word for each in facts.usage for word in each.names.replace(".", " ").split()
                )
            if facts.reflects or self.index.frameworks.reads_names_of(path):
                self.escape(path)

    def _read(self, path: str, usage: Usage) -> None:
        uses, is_python = self.index.uses(path), self.code.facts[path].exports is None
        owner = Symbol(path, usage.owner.partition(".")[0])
        # The body of a Python class names its members with nothing in front.
        is_class_body = "." not in usage.owner and bool(self.index.members(owner))
        self.heard.add(usage, bare_names_too=is_class_body or not is_python, own_class=owner)
        targets = list(uses.in_code(usage.names))
        self.follow(targets)
        self.held_modules.update(each.symbol.path for each in targets if not each.symbol.name and not each.members)
        reader = (
            next((each.symbol for each in targets if self.index.reads_callers(each.symbol)), None)
            if is_python
            else None
        )
        if uses.namespace(usage) or (reader and not usage.owner):
            self.keep(Symbol(path, ""))
            self.escape(path)
        elif reader:
            self.maybe_escaped.setdefault(path, f"`{reader.name}` can read the names of the module that calls it")
        for receiver in usage.computed:
            named = (each.symbol for each in uses.in_code(receiver) if not each.members)
            classes = [owner] if receiver == SELF else [each for each in named if self.index.members(each)]
            self.heard.computed |= (
                dict.fromkeys(classes, path) if classes else {None: self.heard.computed.get(None, path)}
            )
        if usage.strings or usage.text or usage.mocks:
            self._read_strings(path, usage, is_python)

    def _read_strings(self, path: str, usage: Usage, is_python: bool) -> None:
        uses = self.index.uses(path)
        # Annotations, and code to evaluate, are written as strings.
        for symbol, _, _ in uses.in_code(" ".join([usage.text, *usage.strings])) if is_python else ():
            self.use(symbol)
        for string in usage.mocks:
            for target in uses.in_string(string):
                self.use(target.symbol)
        for string in named_strings(usage):
            if (key := ("" if is_python else path, string)) not in self._strings:
                self._strings.add(key)
                self._follow_string(string, list(uses.in_string(string)))

    def _follow_string(self, string: str, targets: list[Target]) -> None:
        for target in targets:
            path, is_whole = target.symbol.path, not target.symbol.name and not target.members
            is_package = is_whole and path.endswith("__init__.py")
            if is_package and string.isidentifier():  # most often the program's name
                self.load(path)
                self.maybe_escaped.setdefault(path, "a string names its package")
            else:
                self.follow([target])
                self.held_modules.update([path] if is_package else ())


def is_passed_on(code: Codebase, edge: Edge) -> bool:
    """Whether the importer exports the name again. Where exports are declared, that is no use of it."""
    exports, binding = code.facts[edge.source].exports, edge.via
    if not exports or edge.name in ("", EVERYTHING) or binding.kind == "lazy" or not binding.local.isidentifier():
        return False
    return all(outer for outer, _ in exports) and any(inner == binding.local for _, inner in exports)
