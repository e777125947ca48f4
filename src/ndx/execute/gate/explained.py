"""The differences on load that a patch accounts for: what it moves, removes or rewrites, and the imports it changes."""

import re
from functools import cached_property
from itertools import takewhile

from ndx.analyze.graph import reachable
from ndx.execute.gate.changes import Changes
from ndx.execute.gate.starts import may_load
from ndx.languages.codebase import Codebase
from ndx.languages.observation import LoadTrace, ValueNode
from ndx.model.facts import EVERYTHING
from ndx.model.patch import Symbol


class Explained:
    """Paths and names are those from before the patch."""

    def __init__(self, changes: Changes, rewritten: bool) -> None:
        self._before, self._after, self.patch = changes.before, changes.after, changes.patch
        patch = self.patch
        self._origins = {new: old for old, new in patch.moved_files.items()}
        self._new_homes = {(old.path, new.path) for old, new in patch.moved_symbols.items()}
        self._new_names = {(old.name, new.name) for old, new in patch.moved_symbols.items()}
        owners = (Symbol(path, name.partition(".")[0]) for path, name in patch.removed_symbols if "." in name)
        lists = (Symbol(path, "__all__") for path in patch.files if self._listed(path))
        # These are meant to change, so what they hold says nothing.
        self.edited = {*owners, *lists, *(changes.edited_definitions if rewritten else ())}

    def old_path(self, path: str) -> str:
        return self._origins.get(path, path)

    def is_same_definition(self, old: ValueNode, new: ValueNode) -> bool:
        if old.path != self.old_path(new.path) and (old.path, new.path) not in self._new_homes:
            return False
        (old_owner, _, old_rest), (new_owner, _, new_rest) = old.name.partition("."), new.name.partition(".")
        return old_rest == new_rest and (old_owner == new_owner or (old_owner, new_owner) in self._new_names)

    def respelled(self, text: str) -> str:
        """With the new name of each moved file."""
        for old, new in self._spellings.items():
            text = re.sub(rf"(?<!\w){re.escape(old)}(?!\w)", new.replace("\\", r"\\"), text)
        return text

    def may_lose(self, symbol: Symbol) -> bool:
        """Whether the source itself says that the file no longer has this name."""
        path, name = symbol
        if name.startswith("exports."):
            gone = {each.name for each in (*self.patch.removed_symbols, *self.patch.moved_symbols)}
            return path in self.patch.files or name.removeprefix("exports.") in gone
        now = self.patch.moved_files.get(path, path)
        return _binds(self._before, path, name) is not False and _binds(self._after, now, name) is not True

    def may_gain(self, symbol: Symbol) -> bool:
        path, name = symbol
        return (
            name.startswith("exports.")
            or _binds(self._after, self.patch.moved_files.get(path, path), name) is not False
        )

    def free_to_move(self, old: LoadTrace, new: LoadTrace) -> set[str]:
        """The files that may load at another time, or not at all: those behind the imports that change."""
        graph: dict[str, list[str]] = {}
        for code, trace in ((self._before, old), (self._after, new)):
            for path, importer in trace.importers.items():
                # Compiled alone, a file keeps some imports that the project's build drops, as of a `const enum`.
                targets = (*may_load(code, path), *(edge.target for edge in code.imports(path)))
                graph.setdefault(self.old_path(path), []).extend(map(self.old_path, targets))
                graph.setdefault(self.old_path(importer), []).append(self.old_path(path))
        return reachable(graph, self._imported_differently)

    @cached_property
    def _imported_differently(self) -> set[str]:
        found: set[str] = set()
        for path in set(map(self.old_path, self.patch.files)):
            now = self.patch.moved_files.get(path, path)
            old, new = self._imports(self._before, path), self._imports(self._after, now)
            same = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(old, new, strict=False))))
            found.update(target for target, _ in (*old[same:], *new[same:]))
            if now != path or path not in self._before.facts or now not in self._after.facts:
                found.add(path)
        return found

    def _imports(self, code: Codebase, path: str) -> list[tuple[str, str]]:
        edges = code.imports(path) if path in code.facts else ()
        return list(dict.fromkeys((self.old_path(edge.target), edge.kind) for edge in edges))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        found = dict(self.patch.moved_files)
        for old, new in self.patch.moved_files.items():
            if old in self._before.facts and new in self._after.facts:
                names = self._before.survey(old).spellings(old), self._after.survey(new).spellings(new)
                found.update(zip(*(each[:1] for each in names), strict=False))
        return found

    def _listed(self, path: str) -> bool:
        """Whether the patch edits its export list."""
        old, new = self._before.facts.get(path), self._after.facts.get(path)
        return old is not None and new is not None and old.listed != new.listed


def _binds(code: Codebase, path: str, name: str, seen: frozenset[str] = frozenset()) -> bool | None:
    """Whether loading the file gives it this name. None if that is up to a star import from outside."""
    if path not in code.facts or path in seen:
        return False
    imports = [each for each in code.facts[path].imports if each.kind == "eager"]
    if code.definitions(Symbol(path, name)) or any(each.local.partition(".")[0] == name for each in imports):
        return True
    answers: list[bool | None] = []
    for star in (each for each in imports if each.name == EVERYTHING):
        if not (edge := code.edge(path, star)):
            answers.append(None)
        elif name in (code.facts[edge.target].listed or [name]):
            answers.append(_binds(code, edge.target, name, seen | {path}))
    return True if True in answers else None if None in answers else False
