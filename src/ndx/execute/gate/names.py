"""Step 2: everything parses, each name means what it did, and nothing public is lost."""

from collections import defaultdict
from collections.abc import Hashable, Iterator

from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.model.facts import EVERYTHING
from ndx.model.outline import Reference
from ndx.model.patch import Patch, Refusal, Symbol
from ndx.safety.bindings import takers


def check_names(before: Codebase, after: Codebase, patch: Patch, rewritten: bool = False) -> Refusal | None:
    """Code that an agent has rewritten may refer to other things than before, so long as they exist."""
    names = _Names(before, after, patch)
    checks = [names.unparsed(), names.lost_public(), names.broken_imports(), names.undefined()]
    faults = (fault for check in (checks if rewritten else [*checks, names.changed()]) for fault in check)
    return next(map(Refusal, faults), None)


class _Names:
    def __init__(self, before: Codebase, after: Codebase, patch: Patch) -> None:
        self._before, self._after, self._patch = before, after, patch
        self._old = sorted(patch.files.keys() & before.facts.keys())
        self._new = sorted(patch.files.keys() & after.facts.keys())

    def unparsed(self) -> Iterator[str]:
        for path in self._new:
            if error := self._after.facts[path].error:
                yield f"`{path}` would not parse: {error}."

    def lost_public(self) -> Iterator[str]:
        before, after = self._before, self._after
        for path in dict.fromkeys([*self._old, *self._before.star_importers(self._old)]):
            kept = index_of(after).public_names(path) if path in after.facts else frozenset()
            for name in sorted(index_of(before).public_names(path)):
                was = before.offered(Symbol(path, name))
                if name not in kept or (was and after.offered(Symbol(path, name)) is None):
                    yield f"The public name `{name}` would no longer import from `{path}`."

    def broken_imports(self) -> Iterator[str]:
        before, after = self._before, self._after
        importers = {edge.source for path in self._old for edge in before.importers(path)}
        checked = sorted(importers.union(self._new) & after.facts.keys())
        known = {fault for path in importers.union(self._old) for fault in _dangling(before, path)}
        for path in checked:
            for specifier, name in _dangling(after, path):
                if (specifier, name) not in known:
                    yield f"`{path}` would import `{name or specifier}` from a place that does not have it."

    def undefined(self) -> Iterator[str]:
        affected = self._affected()
        known = {name for path in affected for name in _undefined(self._before, path)}
        # A test runner may bring globals of its own, such as `expect`.
        new = (path for path in self._new if path in self._before.facts or self._after.role(path) != "test")
        for path in sorted({*affected, *new} & self._after.facts.keys()):
            for name in _undefined(self._after, path):
                if name not in known:
                    yield f"`{name}` would be undefined in `{path}`."

    def _affected(self) -> list[str]:
        """The touched files, and those that take from one of them a name that it no longer binds."""
        found = {*self._old, *self._before.star_importers(self._old)}
        for path in self._old:
            if path in self._after.facts:
                gone = _bound(self._before, path) - _bound(self._after, path)
                users = (taker for name in gone for taker in takers(self._before, Symbol(path, name)))
                found.update(user for user in users if user in self._before.facts)
        return sorted(path for path in found if not self._before.facts[path].error)

    def changed(self) -> Iterator[str]:
        after: dict[str, dict[str, dict[Hashable, str]]] = {}
        for path in self._affected():
            for owner, meanings in _meanings(self._before, path, self._patch).items():
                home, name = self._patch.follow(Symbol(path, owner))
                if Symbol(path, owner) in self._patch.removed_symbols or home not in self._after.facts:
                    continue
                if home not in after:
                    after[home] = _meanings(self._after, home, Patch(), every_word=True)
                if name and name not in after[home] and self._after.origin(Symbol(home, name)) is None:
                    yield f"`{owner}` would be gone from `{path}`."
                now = after[home].get(name, meanings)
                for meaning, spelling in meanings.items():
                    # An import's guard goes when the import does, and an item of an export list with its definition.
                    is_guard = not name and not isinstance(meaning, Symbol) and spelling not in now.values()
                    is_unlisted = not name and meaning in self._patch.removed_symbols and spelling not in now.values()
                    is_class = name not in ("", "__all__")
                    is_cut = self._is_cut_down(Symbol(path, owner)) and (is_class or spelling not in now.values())
                    if meaning not in now and not is_guard and not is_unlisted and not is_cut:
                        yield f"In `{home}`, `{spelling}` would no longer mean what it did."

    def _is_cut_down(self, owner: Symbol) -> bool:
        """A class that loses a member; the top level of a file that loses an export or a test."""
        path, name = owner
        if name == "__all__":
            return bool(self._patch.removed_symbols) or len(self._after.facts[path].listed) < len(
                self._before.facts[path].listed
            )
        if name:
            return any(each.path == path and each.name.startswith(f"{name}.") for each in self._patch.removed_symbols)
        old, new = (
            set(code.facts[path].exports or ()) if path in code.facts else set() for code in (self._before, self._after)
        )
        return (new < old and not self._patch.moved_symbols) or path in self._patch.removed_tests


def _bound(code: Codebase, path: str) -> set[str]:
    facts = code.facts[path]
    return {each.name for each in facts.definitions} | {each.local for each in facts.imports if each.kind == "eager"}


def _dangling(code: Codebase, path: str) -> Iterator[tuple[str, str]]:
    """Imports that reach no file or no name. One from outside the project is listed if it looks like ours."""
    yield from ((binding.specifier, "") for binding in code.links(path).unresolved)
    for edge in code.imports(path):
        if edge.name not in ("", EVERYTHING) and code.origin(Symbol(edge.target, edge.name)) is None:
            yield "", edge.name


def _undefined(code: Codebase, path: str) -> Iterator[str]:
    if code.facts[path].error:
        return
    for statement in code.outline(path).statements:
        for use in statement.references:
            if code.resolve(path, use) is not None:
                continue
            if use.via is None and not code.survey(path).is_builtin(use.name):
                yield use.name
            elif use.via and use.members and code.edge(path, use.via):
                yield use.members[-1]


def _meanings(code: Codebase, path: str, patch: Patch, every_word: bool = False) -> dict[str, dict[Hashable, str]]:
    """For each definition ("" for the code between them), what it refers to once `patch` has moved things."""
    found: dict[str, dict[Hashable, str]] = defaultdict(dict)
    for statement in code.outline(path).statements:
        # Once quoted, the `list` in `list[Order]` is only a word.
        uses = (
            use
            for use in statement.references
            if every_word or use.position != "type" or use.via or code.resolve(path, use)
        )
        meanings = {_meaning(code, path, use, patch): use.name for use in uses}
        for owner in statement.names or ("",):
            found[owner].update(meanings)
    return found


def _meaning(code: Codebase, path: str, use: Reference, patch: Patch) -> Hashable:
    if symbol := code.resolve(path, use):
        binding = next((each for each in code.facts[symbol.path].imports if each.local == symbol.name), None)
        is_variable = any(each.kind == "variable" for each in code.definitions(symbol))
        if is_variable and code.outline(symbol.path).is_repeatable(symbol.name):
            return "repeatable", symbol.name
        if binding is None or not symbol.name or code.definitions(symbol):
            return patch.follow(symbol)
        return "outside", binding.specifier, binding.name
    if use.via and code.edge(path, use.via) is None:
        return "outside", use.via.specifier, use.via.name
    return "unknown", (use.members[-1] if use.via and use.members else use.name)
