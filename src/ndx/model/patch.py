"""What a fixer returns: a patch, or the reason why there is none."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct


class Symbol(NamedTuple):
    """A top-level name in a file. An empty name stands for the module itself."""

    path: str
    name: str


class Refusal(Struct, frozen=True):
    """Why a fixer did not try, or why the gate said no. Code and paths in the reason are in backticks."""

    reason: str
    output: str = ""  # the end of a failed check's output: for an agent's next try, not for reports


@dataclass(frozen=True)
class Patch:
    """New contents by path (None deletes), with the claims that the gate holds them to."""

    files: Mapping[str, bytes | None] = field(default_factory=dict)
    title: str = ""  # imperative, fit for a commit subject
    steps: tuple[str, ...] = ()  # a sentence for each edit, with code and paths in backticks
    technique: str = ""  # reported in place of the fixer's name, by a fixer that has several
    moved_files: Mapping[str, str] = field(default_factory=dict)
    moved_symbols: Mapping[Symbol, Symbol] = field(default_factory=dict)  # merged copies too
    removed_symbols: frozenset[Symbol] = frozenset()
    removed_tests: frozenset[str] = frozenset()  # the files that lose tests, or go, along with the code that they test
    gain: str = ""  # what a maintainer gets from it, measured: a sentence or two

    def follow(self, symbol: Symbol) -> Symbol:
        """Where a symbol lives after this patch."""
        return self.moved_symbols.get(symbol) or Symbol(self.moved_files.get(symbol.path, symbol.path), symbol.name)

    def origin(self, path: str, existing: Container[str]) -> str:
        """The file from which a new one has its code; the path itself if it is `existing`, or has no such file."""
        moves = [*self.moved_files.items(), *((old.path, new.path) for old, new in sorted(self.moved_symbols.items()))]
        return next((old for old, new in moves if new == path and path not in existing), path)

    def then(self, later: "Patch") -> "Patch":
        """This patch, followed by one that was made on its result."""
        files = {old: later.moved_files.get(new, new) for old, new in self.moved_files.items()}
        symbols = {old: later.follow(new) for old, new in self.moved_symbols.items()}
        return Patch(
            files={**self.files, **later.files},
            title=self.title or later.title,
            steps=self.steps + later.steps,
            gain=self.gain or later.gain,
            technique=self.technique or later.technique,
            moved_files={**later.moved_files, **files},
            moved_symbols={**later.moved_symbols, **symbols},
            removed_symbols=self.removed_symbols | later.removed_symbols,
            removed_tests=self.removed_tests | later.removed_tests,
        )
