"""What a patch does to each function and definition."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from ndx.analyze.graph import reachable
from ndx.languages.codebase import Codebase
from ndx.model.facts import Definition, Function
from ndx.model.patch import Patch, Symbol


def followed(patch: Patch, symbol: Symbol) -> Symbol:
    """A method goes with its class."""
    owner, dot, member = symbol.name.partition(".")
    if symbol in patch.moved_symbols or not dot:
        return patch.follow(symbol)
    path, name = patch.follow(Symbol(symbol.path, owner))
    return Symbol(path, f"{name}.{member}")


class Changes:
    """Under the paths and names from before the patch, except for what is new."""

    def __init__(self, before: Codebase, after: Codebase, patch: Patch) -> None:
        self.before, self.after, self.patch = before, after, patch

    @property
    def edited_functions(self) -> list[Symbol]:
        return self._edited(_functions(self.before, self.patch), _functions(self.after, self.patch))

    @property
    def edited_definitions(self) -> list[Symbol]:
        return self._edited(_definitions(self.before, self.patch), _definitions(self.after, self.patch))

    @property
    def new_functions(self) -> list[Symbol]:
        kept = {followed(self.patch, symbol) for symbol in _functions(self.before, self.patch)}
        return sorted(_functions(self.after, self.patch).keys() - kept)

    @property
    def deleted_as_unused(self) -> set[Symbol]:
        """With each deleted file, unless an import that the patch drops was loading it."""
        code, patch = self.before, self.patch
        gone = {path for path in patch.files if path in code.facts and path not in self.after.facts}
        gone -= patch.moved_files.keys()
        imported = {path for path in gone if any(edge.source not in gone for edge in code.importers(path))}
        loaded = reachable({path: [edge.target for edge in code.imports(path)] for path in gone}, imported)
        return {*patch.removed_symbols, *(Symbol(path, "") for path in gone - loaded)}

    def _edited(self, old: Mapping[Symbol, list[str]], new: Mapping[Symbol, list[str]]) -> list[Symbol]:
        return sorted(symbol for symbol, text in old.items() if new.get(followed(self.patch, symbol), text) != text)


def _functions(code: Codebase, patch: Patch) -> dict[Symbol, list[str]]:
    return _texts(code, {path: code.facts[path].functions for path in patch.files if path in code.facts})


def _definitions(code: Codebase, patch: Patch) -> dict[Symbol, list[str]]:
    return _texts(code, {path: code.facts[path].definitions for path in patch.files if path in code.facts})


def _texts(code: Codebase, spans: Mapping[str, Iterable[Function | Definition]]) -> dict[Symbol, list[str]]:
    texts: dict[Symbol, list[str]] = defaultdict(list)
    for path, found in spans.items():
        for each in found:
            lines = code.snapshot.lines(path)[each.line - 1 : each.end_line]
            texts[Symbol(path, each.name)] += [line.rstrip().removeprefix("export ") for line in lines if line.strip()]
    return dict(texts)
