"""The map's table of definitions, each with what keeps it alive."""

from collections.abc import Mapping

from ndx.languages.codebase import Codebase
from ndx.model.patch import Symbol

Cause = int | str | None  # what refers to it, or why it needs no reference; nothing if it is unused


class Definitions:
    """They are numbered on from the boxes, so that one number can stand for a file or a definition."""

    def __init__(
        self, code: Codebase, causes: Mapping[Symbol, Symbol | str], files: Mapping[str, int], first: int
    ) -> None:
        self._causes, self._files = causes, files
        self._spans: dict[Symbol, tuple[int, int]] = {}
        for path in code.paths:
            for definition in code.facts[path].definitions:
                self._spans.setdefault(Symbol(path, definition.name), (definition.line, definition.end_line))
            for member in code.facts[path].members:
                self._spans.setdefault(Symbol(path, member.full_name), (member.line, member.end_line))
        self._numbers = {Symbol(path, ""): number for path, number in files.items()}
        self._numbers |= {symbol: number for number, symbol in enumerate(self._spans, first)}

    def rows(self) -> list[tuple[int, str, int, int, Cause]]:
        return [(self._files[each.path], each.name, *span, self.cause(each)) for each, span in self._spans.items()]

    def cause(self, symbol: Symbol) -> Cause:
        cause = self._causes.get(symbol)
        if isinstance(cause, Symbol):
            return self._numbers.get(cause, self._files.get(cause.path))
        return cause
