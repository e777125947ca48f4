"""Deletes what nothing uses, together with what only it used."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ndx.analyze.graph import reachable
from ndx.analyze.liveness.reach import is_passed_on
from ndx.analyze.scan import Scan
from ndx.execute.fixers.draft import Draft, named, refusal
from ndx.execute.fixers.interface import Assignment
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.habits import habits_of
from ndx.model.facts import EVERYTHING
from ndx.model.findings import Finding
from ndx.model.patch import Patch, Refusal, Symbol
from ndx.model.paths import name_of

_MOST_ALONE = 5


class DeleteDeadCode:
    name = "delete-dead-code"

    def handles(self, rule: str) -> bool:
        return rule in ("dead-module", "dead-symbol")

    def propose(self, assignment: Assignment) -> Iterator[Patch | Refusal]:
        dead = _Dead(assignment.scan)
        targets = [_key(finding) for finding in assignment.findings]
        # All at once; failing that, each with no more than has to go with it.
        groups = [dead.with_what_only_it_uses(dead.with_users(targets))]
        groups += [dead.with_users([target]) for target in targets[:_MOST_ALONE]]
        for group in dict.fromkeys(map(frozenset, groups)):
            try:
                yield _deletion(assignment.scan.code, sorted(group, key=lambda each: (each not in targets, each)))
            except CannotEditError as error:
                yield refusal(error)


def _key(finding: Finding) -> Symbol:
    return finding.symbols[0] if finding.rule == "dead-symbol" else Symbol(finding.files[0], "")


class _Dead:
    """Dead files and definitions, and which of them use which."""

    def __init__(self, scan: Scan) -> None:
        code = scan.code
        found = {_key(each) for each in scan.findings if each.rule in ("dead-module", "dead-symbol")}
        self._keys = {"\0".join(each): each for each in found}
        by_word = defaultdict(list)
        for key, (path, name) in self._keys.items():
            by_word[name or path].append(key)
        self._uses: dict[str, set[str]] = {}
        self._users: dict[str, set[str]] = defaultdict(set)
        for key, symbol in self._keys.items():
            named_here = (other for word in _words(code, symbol) for other in by_word.get(word, ()))
            imported = {edge.target for edge in code.imports(symbol.path)} | {symbol.path}
            self._uses[key] = {other for other in named_here if self._keys[other].path in imported}
            for other in self._uses[key]:
                self._users[other].add(key)

    def with_users(self, symbols: list[Symbol]) -> set[Symbol]:
        return {self._keys[key] for key in reachable(self._users, map("\0".join, symbols)) if key in self._keys}

    def with_what_only_it_uses(self, symbols: set[Symbol]) -> set[Symbol]:
        going = set(map("\0".join, symbols))
        below = reachable(self._uses, going)
        kept = reachable(self._uses, self._keys.keys() - below)
        return {self._keys[key] for key in going | (below - kept)}


def _words(code: Codebase, symbol: Symbol) -> set[str]:
    """The names that it mentions, and the files that it imports."""
    facts = code.facts[symbol.path]
    definitions = code.definitions(symbol) if symbol.name else facts.definitions
    words = {word for each in definitions for word in each.words.split()}.union(
        [] if symbol.name else facts.words.split()
    )
    edges = (
        edge for edge in code.imports(symbol.path) if not symbol.name or edge.via.local.rpartition(".")[2] in words
    )
    return words.union(*((edge.target, edge.name) for edge in edges))


def _deletion(code: Codebase, symbols: list[Symbol]) -> Patch:
    draft = Draft(code)
    files = [symbol.path for symbol in symbols if not symbol.name]
    if files:
        doomed = [each for path in files for each in (path, *code.survey(path).companions(path))]
        draft.add(Patch(dict.fromkeys(doomed)))
        draft.note(f"Deleted {named(doomed)}, which nothing live imports or names.")
    names: dict[str, list[str]] = defaultdict(list)
    for path, name in symbols:
        names[path] += [name] if name else []
    for path in _users_first(code, [path for path in names if path not in files]):
        for name in names[path]:
            _refuse_if_reading_works(code, Symbol(path, name))
            _stop_passing_on(draft, Symbol(path, name))
        draft.add(edit := draft.editor(path).remove_definitions(draft.code, path, names[path]))
        names[path] += sorted({name for _, name in edit.removed_symbols}.difference(names[path]))
        names[path].sort(key=partial(_prominence, code, path))
        draft.note(f"Deleted {named(names[path])} from `{path}`, with any import that served nothing else.")
    for path in sorted(draft.patch.files.keys() & draft.code.facts.keys(), key=lambda each: each not in names):
        draft = _without_emptied(draft, path)
    first = symbols[0].path
    modules = f"module{'s' * (len(files) > 1)} {named(map(name_of, files), '')}"
    what = modules if first in files else f"{named(names[first], '')} from {name_of(first)}"
    removed = draft.patch.removed_symbols.union(symbol for symbol in symbols if symbol.name)
    return replace(draft.titled(f"Remove the unused {what}"), removed_symbols=removed)


def _refuse_if_reading_works(code: Codebase, symbol: Symbol) -> None:
    """A getter runs code, and a `defaultdict` gains the key that is looked up."""
    for use in (use for each in code.outline(symbol.path).defining(symbol.name) for use in each.references):
        source = code.resolve(symbol.path, use) if use.position == "load" else None
        variables = [each for each in code.definitions(source) if each.kind == "variable"] if source else []
        is_filled = any("defaultdict" in each.words.split() for each in variables)
        if is_filled or (variables and any(map(habits_of(code).has_getter, use.members))):
            raise CannotEditError(f"`{symbol.name}` reads from `{use.name}` on load, which may do work")


def _stop_passing_on(draft: Draft, symbol: Symbol) -> None:
    for edge in draft.code.importers(symbol.path):
        if edge.name == symbol.name and is_passed_on(draft.code, edge):
            _stop_passing_on(draft, Symbol(edge.source, edge.via.local))
            imports = draft.code.facts[edge.source].imports
            bindings = [each for each in imports if each.local == edge.via.local]
            draft.add(draft.editor(edge.source).drop_imports(draft.code, edge.source, bindings))
            draft.note(f"`{edge.source}` no longer passes `{edge.via.local}` on, which nothing took from it.")


def _without_emptied(draft: Draft, path: str) -> Draft:
    """A module with nothing left in it goes too, with the lines that passed on all its exports."""
    code, facts = draft.code, draft.code.facts[path]
    is_empty = facts.exports == () and not (facts.definitions or facts.imports or facts.effect_line or facts.ambient)
    is_wanted = path in code.entry_points or path in code.reached
    if not is_empty or is_wanted or any(edge.name != EVERYTHING for edge in code.importers(path)):
        return draft
    with suppress(CannotEditError):
        tidy = draft.fork()
        for source in sorted({edge.source for edge in code.importers(path)}):
            stars = [edge.via for edge in code.imports(source) if edge.target == path]
            tidy.add(tidy.editor(source).drop_imports(tidy.code, source, stars))
        tidy.add(Patch({path: None}))
        tidy.note(f"Deleted `{path}`, which that left empty.")
        return tidy
    return draft


def _prominence(code: Codebase, path: str, name: str) -> int:
    """The longest definitions come first: they are what a reviewer knows the deletion by."""
    return -sum(each.end_line - each.line for each in code.definitions(Symbol(path, name)))


def _users_first(code: Codebase, paths: list[str]) -> list[str]:
    graph = {path: [edge.target for edge in code.imports(path) if edge.target in paths] for path in paths}
    return sorted(paths, key=lambda path: -len(reachable(graph, [path])))
