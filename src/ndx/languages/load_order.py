"""Which files run, and in what order, when one is loaded."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ndx.languages.codebase import Codebase
from ndx.languages.interface import Edge
from ndx.languages.lowering import is_es_import


class Load(NamedTuple):
    finished: list[str]
    # Imports of a file that is still loading, each with the line at which that file stands meanwhile.
    reentries: list[tuple[Edge, int]]


class LoadOrder:
    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._steps: dict[str, list[tuple[str, Edge]]] = {}

    def of(self, starts: Sequence[str]) -> list[str]:
        """In the order in which they finish, in a fresh process that loads `starts` one after another."""
        return self.load(starts).finished

    def load(self, starts: Sequence[str]) -> Load:
        load = Load([], [])
        standing: dict[str, int | None] = {}  # None once a file has finished
        for first in (step for start in starts for step in self._route(start) if step not in standing):
            standing[first] = 0
            stack: list[tuple[str, Iterator[tuple[str, Edge]]]] = [(first, iter(self._imports(first)))]
            while stack:
                path, steps = stack[-1]
                for target, edge in steps:
                    standing[path] = edge.via.line
                    if target not in standing:
                        standing[target] = 0
                        stack.append((target, iter(self._imports(target))))
                        break
                    if target == edge.target and (line := standing[target]) is not None:
                        load.reentries.append((edge, line))
                else:
                    standing[stack.pop()[0]] = None
                    load.finished.append(path)
        return load

    def _route(self, path: str) -> tuple[str, ...]:
        return (*self._code.survey(path).loads_first(path), path) if path in self._code.facts else ()

    def _imports(self, path: str) -> list[tuple[str, Edge]]:
        if path not in self._steps:
            edges = [edge for edge in self._code.imports(path) if edge.kind == "eager"]
            routes = {target: self._route(target) for target in {edge.target for edge in edges}}
            self._steps[path] = [(step, edge) for edge in edges for step in routes[edge.target]]
        return self._steps[path]

    def too_early(self, start: str) -> Iterator[tuple[Edge, str]]:
        """Names that are read from a half-loaded file before it has bound them, when `start` is loaded first."""
        code = self._code
        for edge, line in self.load([start]).reentries:
            facts = code.facts[edge.target]
            later = {each.name for each in facts.definitions if each.line >= line}
            later |= {each.local for each in facts.imports if each.line >= line and each.kind == "eager"}
            later -= {each.name for each in facts.definitions if each.line < line}
            if edge.name in later and not is_es_import(code, edge.source, edge.via):
                yield edge, edge.name
            elif not edge.name or edge.name in later:
                every = code.outline(edge.source).uses(edge.via)
                uses = (
                    use for use in every if use.position == "load" or (use.annotates and use.annotates.is_evaluated)
                )
                names = (edge.name or next(iter(use.members), "") for use in uses)
                yield from ((edge, name) for name in names if name in later)
