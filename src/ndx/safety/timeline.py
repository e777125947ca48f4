"""The top-level statements that run when some files are loaded, in order, under names that a patch does not change."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ndx.languages.codebase import Codebase
from ndx.languages.lowering import is_es_import, steps_of
from ndx.model.facts import Import
from ndx.model.lowered import LoadStep
from ndx.model.patch import Patch, Symbol
from ndx.model.paths import folder_of
from ndx.safety.bindings import is_rebound, is_variable
from ndx.safety.footprint import ANY, SURROUNDINGS, Footprint, SharedState
from ndx.safety.moves import is_merged
from ndx.safety.purity import loading_of
from ndx.safety.reflection import library_of

_STYLE_SHEET = re.compile(r"\.(s?css|sass|less|styl)$")
_STYLES = SharedState(Symbol("", "the style sheets"), ANY)
_END = 1 << 30


class LoadEvent(NamedTuple):
    """Some lines of a file as it is before the patch; with no path, the first import of an outside module."""

    path: str
    line: int = 0
    end_line: int = 0
    specifier: str = ""


class Work(NamedTuple):
    path: str
    line: int
    names: tuple[str, ...]
    footprint: Footprint


class Timeline:
    """Of the codebase before a patch, or of the one after it."""

    def __init__(self, before: Codebase, code: Codebase, patch: Patch) -> None:
        self._before, self._code, self._patch = before, code, patch
        self._old_symbol = {new: old for old, new in patch.moved_symbols.items() if not is_merged(before, new)}
        self._old_path = {new: old for old, new in patch.moved_files.items()}
        self._agenda = cache(self._agenda_of)

    def of(self, starts: Sequence[str]) -> list[LoadEvent]:
        events: list[LoadEvent] = []
        seen: set[str] = set()
        paths = (start if self._code is self._before else self._patch.moved_files.get(start, start) for start in starts)
        stack: list[Iterator[LoadEvent | str]] = [(step for path in paths for step in self._route(path))]
        while stack:
            for item in stack[-1]:
                if isinstance(item, LoadEvent):
                    events.append(item)
                elif item not in seen:
                    seen.add(item)
                    stack.append(iter(self._agenda(item)))
                    break
            else:
                stack.pop()
        return list(dict.fromkeys(events))

    def _route(self, path: str) -> tuple[str, ...]:
        return (*self._code.survey(path).loads_first(path), path) if path in self._code.facts else ()

    def _agenda_of(self, path: str) -> list[LoadEvent | str]:
        """Its own events, and the files that it loads."""
        code = self._code
        targets = {edge.via: edge for edge in reversed(code.imports(path))}
        timed: list[tuple[int, LoadEvent | str]] = []
        for binding in (each for each in code.facts[path].imports if each.kind != "lazy"):
            if edge := targets.get(binding):
                timed += [
                    (self._line(path, binding), each) for each in self._route(edge.target) if edge.kind == "eager"
                ]
            elif binding.kind == "eager" and not binding.erasure and (event := self._outside(path, binding)):
                timed.append((self._line(path, binding), event))
        breaks = sorted({0, *(line for line, _ in timed)})
        timed.append((breaks[-1], LoadEvent(self._old_path.get(path, path))))
        if path in self._patch.files:
            timed += self._statements(path)
        else:
            timed += [
                (start, LoadEvent(path, start, end))
                for start, end in zip(breaks, [*breaks[1:], _END], strict=True)
                if end > start + 1
            ]
        return [item for _, item in sorted(timed, key=lambda each: each[0])]

    def _line(self, path: str, binding: Import) -> int:
        return 0 if is_es_import(self._code, path, binding) else binding.line

    def _outside(self, path: str, binding: Import) -> LoadEvent | None:
        specifier, is_bare = binding.specifier, not (binding.local or binding.name or binding.dynamic)
        if not specifier.startswith("."):
            is_standard = self._code.survey(path).is_standard(specifier)
            return (
                None
                if is_standard
                else LoadEvent(
                    "", int(is_bare or ("/" in specifier and bool(_STYLE_SHEET.search(specifier)))), 0, specifier
                )
            )
        file = posixpath.normpath(posixpath.join(folder_of(path), specifier))
        return (
            LoadEvent("", 1, 0, self._old_path.get(file, file)) if is_bare or _STYLE_SHEET.search(specifier) else None
        )

    def _statements(self, path: str) -> Iterator[tuple[int, LoadEvent]]:
        """Each under the lines that it had. What the patch adds has none, and is left out."""
        before, steps = self._before, steps_of(self._code, path)
        texts, taken = {_text(self._code, path, step) for step in steps}, set()
        for step in steps:
            symbol = Symbol(path, next(iter(step.names), ""))
            if self._code is not before:
                symbol = self._old_symbol.get(symbol) or Symbol(self._patch.origin(path, before.facts), symbol.name)
            known = steps_of(before, symbol.path) if symbol.path in before.facts else ()
            alike = [each for each in known if symbol.name in (each.names or ("",)) and each not in taken]
            same = (each for each in alike if _text(before, symbol.path, each) == _text(self._code, path, step))
            edited = (each for each in alike if _text(before, symbol.path, each) not in texts)
            if old := next(same, None) or next(edited, None):
                taken.add(old)
                yield step.line, LoadEvent(symbol.path, old.line, old.line + 1)


def _text(code: Codebase, path: str, step: LoadStep) -> tuple[str, ...]:
    return tuple(code.snapshot.lines(path)[step.line - 1 : step.end_line])


def work_of(code: Codebase, event: LoadEvent) -> list[Work]:
    """What of the event is not wholly independent of time."""
    if not event.path:
        changed = _STYLES if _STYLE_SHEET.search(event.specifier) else SURROUNDINGS
        footprint = Footprint(writes={changed} if event.line else set(), uses_packages=True)
        return [Work(event.specifier, 0, (), footprint)]
    if event.path not in code.facts:
        return []
    if not event.end_line:
        copies = (
            Work(event.path, line, (), Footprint(reads={SharedState(origin)}))
            for line, origin in copies_of_rebound(code, event.path)
        )
        return [*copies, *_copies_from_outside(code, event.path), *_computed_imports(code, event.path)]
    steps = (step for step in steps_of(code, event.path) if event.line <= step.line < event.end_line)
    works = (Work(event.path, step.line, step.names, loading_of(code).footprint(event.path, step)) for step in steps)
    return [work for work in works if not work.footprint.is_empty]


def copies_of_rebound(code: Codebase, path: str) -> Iterator[tuple[int, Symbol]]:
    """`from state import db` takes the value that it has just then."""
    for edge in code.imports(path):
        if edge.kind == "eager" and edge.name and code.survey(path).copies_on_import(edge.via):
            origin = code.origin(Symbol(edge.target, edge.name))
            if origin and is_variable(code, origin) and is_rebound(code, origin):
                yield edge.via.line, origin


def _copies_from_outside(code: Codebase, path: str) -> Iterator[Work]:
    """As `from time import time` takes one, which the program may have replaced by then."""
    own, survey, library = {edge.via for edge in code.imports(path)}, code.survey(path), library_of(path)
    for each in (each for each in code.facts[path].imports if each.kind == "eager" and each not in own):
        name = f"{each.specifier}.{each.name}"
        is_settled = library.stable.fullmatch(name) or library.behaviour(name) not in (None, "sensor")
        if survey.copies_on_import(each) and survey.is_standard(each.specifier) and not is_settled:
            yield Work(path, each.line, (), Footprint(uses_packages=True))


def _computed_imports(code: Codebase, path: str) -> Iterator[Work]:
    """A module's `__getattr__` runs for each name that is taken from it and that it does not have."""
    for edge in (each for each in code.imports(path) if each.kind == "eager" and each.name):
        if code.definitions(Symbol(edge.target, "__getattr__")) and not code.origin(Symbol(edge.target, edge.name)):
            yield Work(path, edge.via.line, (), Footprint(unknown=f"has `{edge.target}` compute `{edge.name}`"))
