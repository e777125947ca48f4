"""What imports keep alive. One loads its file, but as a rule it uses the name only if something uses the binding."""

import re
from collections import defaultdict
from collections.abc import Hashable, Sequence

from ndx.analyze.liveness.live import Live
from ndx.languages.interface import Edge
from ndx.model.patch import Symbol
from ndx.model.paths import folder_of

_KEPT = re.compile(r"noqa|unused-import")


class ImportUses:
    def __init__(self, reach: Live) -> None:
        self._reach, self._index, self._code = reach, reach.index, reach.index.code
        self._in_functions: dict[Symbol, list[Edge]] = defaultdict(list)
        self._places: set[Hashable] = set()  # files in one folder have the same parents

    def enter(self, symbol: Symbol) -> None:
        """The file is loaded, or the function runs."""
        if not symbol.name:
            self._enter_file(symbol.path)
        for edge in self._in_functions.pop(symbol, ()):
            self._reach.use_import(edge)

    def _enter_file(self, path: str) -> None:
        reach, survey, is_python = self._reach, self._code.survey(path), self._code.facts[path].exports is None
        for edge in self._code.imports(path):
            name = self._index.owner_at(path, edge.via.line) if is_python and edge.kind == "lazy" else ""
            if name and all(each.kind != "variable" for each in self._code.definitions(Symbol(path, name))):
                self._in_functions[Symbol(path, name)].append(edge)
            elif not edge.via.local or (is_python and self._is_wanted(edge)):
                self._reach.use_import(edge)
            else:
                reach.load(edge.target)
        for other in survey.companions(path):
            reach.load(other)
        if (place := (survey, folder_of(path), survey.is_index_file(path))) not in self._places:
            self._places.add(place)
            for other in survey.loads_first(path):
                reach.load(other)
        for other in survey.swept(path):
            reach.escape(other)

    def _is_wanted(self, edge: Edge) -> bool:
        """One under a `try` or an `if` may be a test of whether it works, and one with `noqa` is there on purpose."""
        if not edge.name or edge.kind != "eager":
            return edge.kind == "lazy"
        if all(target.symbol in self._reach.symbols for target in self._index.names.imported(edge)):
            return False  # it would change nothing, which spares a look at the text
        snapshot, line = self._code.snapshot, edge.via.line
        if (key := (ImportUses, snapshot.read(edge.source), line)) not in snapshot.memo:
            snapshot.memo[key] = _is_deliberate(snapshot.lines(edge.source)[line - 1 : line + 200])
        return bool(snapshot.memo[key])


def _is_deliberate(lines: Sequence[str]) -> bool:
    """Of the import that starts these lines."""
    first = "".join(lines[:1])
    last = next((at for at, line in enumerate(lines) if ")" in line), 0) if "(" in first else 0
    return first[:1].isspace() or any(map(_KEPT.search, lines[: last + 1]))
