"""The ways in which a top-level definition is used without a reference that resolves to it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain, filterfalse

from ndx.analyze.liveness.files import PICKLED, FileJudge
from ndx.analyze.liveness.loaders import Loaders
from ndx.analyze.liveness.reach import Reach
from ndx.analyze.liveness.shapes import FEWEST, conventional_shape
from ndx.analyze.liveness.unrun import is_compile_time_check, why_read_unrun
from ndx.index.marks import Mark, mark_of
from ndx.index.outside import OutsideFiles
from ndx.languages.interface import Edge
from ndx.model.facts import EVERYTHING
from ndx.model.patch import Symbol
from ndx.model.paths import stem
from ndx.safety.purity import effect_of
from ndx.safety.reflection import library_of, reflector

# A function of a package that gets no argument, or the module's name, has only the module to work on.
_CALL_ON_THE_MODULE = re.compile(r"(?<![\w.@])(?<!def )(\w+)((?:\.\w+)*)\((?:\s*(?:\)|(\w+)=)|[^()]*\b(__name__)\b)")


class DefinitionJudge:
    def __init__(self, reach: Reach, loaders: Loaders, files: FileJudge) -> None:
        self._reach, self._loaders, self._files = reach, loaders, files
        self._code, self._index, self._heard = reach.code, reach.index, reach.heard
        self._unreferenced: dict[str, set[str]] = {}
        self._namesakes: Counter[str] = Counter()
        self._effect = cache(lambda symbol: effect_of(reach.code, symbol))
        self._bindings = cache(self._find_bindings)
        self._reader = cache(self._possible_reader)

    def candidates(self) -> list[Symbol]:
        files = (self._index.names.of(path).contents.symbols.values() for path in self._reach.files)
        found = sorted(filterfalse(self._reach.symbols.__contains__, chain.from_iterable(files)))
        self._unreferenced = defaultdict(set)
        for path, name in found:
            self._unreferenced[path].add(name)
        self._namesakes = Counter(name for path, name in found if self._kinds(Symbol(path, name)) != {"variable"})
        return found

    def is_named(self, symbol: Symbol) -> bool:
        path, name = symbol
        if not name.isascii() or not name.strip("_") or (name.startswith("__") and name.endswith("__")):
            return True
        if name in self._index.names.of(path).imports:
            return True  # the fallback of an import
        if library_of(path).module_hooks.fullmatch(name):
            return True
        if not self._is_reachable_from_outside(symbol):
            return False
        holders = [holder for holder, _ in self._bindings(symbol) if not name.startswith("_")]
        if any(self._files.mention(holder).purpose == "run" for holder in holders):
            return True
        outside, names = OutsideFiles.of(self._code), self._names_of(symbol)
        heard = [outside.config_words, outside.doc_words, self._heard.imported]
        heard += [self._heard.strings] if self._code.facts[path].exports is None else []
        heard += [self._heard.words] if self._index.frameworks.finder(path, "auto_imported") else []
        return any(each in words for each in names for words in heard) or any(map(outside.is_ignored, names))

    def is_kept(self, symbol: Symbol) -> bool:
        if self.mark(symbol) == "keep" or is_compile_time_check(self._reach, symbol):
            return True
        if self._shape(symbol) and (self._reader(symbol.path, True) or symbol.path in self._reach.frame_callers):
            return True
        if self._namesakes[symbol.name] >= FEWEST and symbol.name != "default" and self._may_be_loaded(symbol.path):
            return True  # what a loader calls in each module, such as `setup`
        if "__subclasses__" in self._heard.attributes and any(each.bases for each in self._code.definitions(symbol)):
            return True
        if not self._effect(symbol):
            return False
        # A decorator or a base may have registered it, and a name that no other file gets is there for the work.
        if self._kinds(symbol) != {"variable"} or not all(each.exported for each in self._code.definitions(symbol)):
            return True
        self._reach.run(symbol)
        return False

    def doubt(self, symbol: Symbol) -> str:
        return next(self._doubts(symbol), "")

    def _doubts(self, symbol: Symbol) -> Iterator[str]:
        path, name = symbol
        if effect := self._effect(symbol):
            yield f"it {effect}, which may be why it is there"
        if self._code.facts[path].exports is None and self._is_conditional(symbol):
            yield "it is bound under a condition, which may be there to test something"
        if self.mark(symbol):
            yield "a comment says that something may still use it"
        if doubt := why_read_unrun(self._reach, symbol):
            yield doubt
        if name in self._heard.strings and name != "default":
            yield "a string has its name"
        if path in self._reach.named_files:
            yield self._reach.maybe_escaped[path]
        if self._is_reachable_from_outside(symbol):
            yield from self.outside_doubts(symbol)
            yield from filter(None, [self._reader(path, False)])
            if shape := self._shape(symbol):
                yield f"most `{shape}` names in its file have no reference, so something may read them by that shape"
            is_class = "class" in self._kinds(symbol) or (name[:1].isupper() and not name.isupper())
            if is_class and reflector(self._code, path, "storage"):
                yield PICKLED
        elif name in self._heard.text_words and any(name in each.text.split() for each in self._code.facts[path].usage):
            yield "a string in its file has its name, and may be code"

    def outside_doubts(self, symbol: Symbol) -> Iterator[str]:
        """Those that would need the name to be exported."""
        path, name = symbol
        for holder, _ in self._bindings(symbol):
            if (mention := self._files.mention(holder)).purpose in ("run", "cited") and mention.holder:
                yield f"`{mention.holder}` names its file"
            if doubt := self._reach.maybe_escaped.get(holder):
                yield doubt
            if loader := self._loaders.reader_of(holder, name):
                yield f"`{loader}` imports modules by a computed name"
        if framework := self._index.frameworks.finder(path, "auto_imported"):
            yield f"{framework} imports such names by itself"
        if self._code.facts[path].exports is None:
            if name in self._heard.text_words:
                yield "a string has its name"
            if fragment := next((each for each in self._heard.fragments_for(name) if "_*" in each or "*_" in each), ""):
                yield f"its name fits the string `{fragment}`"
            if self._is_in_package_at_large(path):
                yield "its package is handed around"

    def _is_in_package_at_large(self, path: str) -> bool:
        return any(each in self._reach.escaped for each in self._code.survey(path).loads_first(path))

    def _find_bindings(self, symbol: Symbol) -> list[Symbol]:
        """The definition, and the names that other files bind to it or export it as."""
        found = [symbol]
        for path, name in found:
            exports = self._code.facts[path].exports or ()
            renamed = {Symbol(path, outer) for outer, inner in exports if inner == name}
            edges = [each for each in self._code.importers(path) if {each.name, each.via.name} & {name, EVERYTHING}]
            bound = {Symbol(edge.source, edge.via.local or name) for edge in edges if self._passes_on(edge)}
            found += sorted(renamed.union(bound).difference(found))
        return found

    def _passes_on(self, edge: Edge) -> bool:
        exports = self._code.facts[edge.source].exports
        return exports is None or edge.name == EVERYTHING or any(inner == edge.via.local for _, inner in exports)

    def _names_of(self, symbol: Symbol) -> set[str]:
        """An importer calls a default export after its file."""
        return {stem(path) if name in ("default", "") else name for path, name in self._bindings(symbol)}

    def mark(self, symbol: Symbol) -> Mark:
        marks = (mark_of(self._code, symbol.path, each.line, each.end_line) for each in self._code.definitions(symbol))
        return max(marks, default="")

    def _is_conditional(self, symbol: Symbol) -> bool:
        lines = self._code.snapshot.lines(symbol.path)
        return any(lines[each.line - 1].startswith((" ", "\t", "for ")) for each in self._code.definitions(symbol))

    def _kinds(self, symbol: Symbol) -> set[str]:
        return {each.kind for each in self._code.definitions(symbol)}

    def _is_reachable_from_outside(self, symbol: Symbol) -> bool:
        is_python = self._code.facts[symbol.path].exports is None
        return is_python or any(each.exported for each in self._code.definitions(symbol))

    def _may_be_loaded(self, path: str) -> bool:
        return path in self._loaders.open_to or path in self._reach.maybe_escaped

    def _shape(self, symbol: Symbol) -> str:
        if self._code.facts[symbol.path].exports is not None:
            return ""  # only what has the module in hand can list its exports, and that is an escape
        neighbours = self._index.names.of(symbol.path).defined
        return conventional_shape(symbol.name, neighbours, self._unreferenced.get(symbol.path, ()))

    def _possible_reader(self, path: str, with_options: bool) -> str:
        """A doubt about a call to another package that may read this module's names from its caller's frame."""
        file, survey = self._index.names.of(path), self._code.survey(path)
        foreign = {name: ways[0] for name, ways in file.imports.items() if not self._code.edge(path, ways[0])}
        text = self._code.snapshot.text(path) if file.exports is None and foreign else ""
        for head, rest, option, own_name in _CALL_ON_THE_MODULE.findall(text):
            callee = f"{head}{rest}"
            is_function = callee.rpartition(".")[2].islower() or own_name
            if (
                head in foreign
                and is_function
                and (with_options or not option)
                and not survey.is_standard(foreign[head].specifier)
            ):
                return f"`{callee}` may read the names of the module that calls it"
        return ""
