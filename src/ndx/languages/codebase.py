"""A snapshot with its facts: who imports whom, and where each name comes from."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Protocol

from ndx.languages.editor import Editor
from ndx.languages.interface import Edge, Links, Survey
from ndx.model.config import Config
from ndx.model.facts import EVERYTHING, Definition, Facts, Import, Role
from ndx.model.outline import Outline, Reference
from ndx.model.patch import Patch, Symbol
from ndx.model.patterns import matcher
from ndx.model.snapshot import Snapshot


class Language(Protocol):
    @property
    def endings(self) -> Mapping[str, str]:
        """The file endings that it reads, each with the language's name in reports."""

    @property
    def editor(self) -> Editor: ...

    def facts(self, path: str, source: bytes) -> Facts:
        """Never raises, and looks at nothing of `path` but its ending."""

    def outline(self, code: "Codebase", path: str) -> Outline: ...

    def tokens(self, path: str, source: bytes, function: str) -> tuple[str, ...]:
        """A top-level function without its name, comments and docstring, and with its local names numbered."""

    def survey(self, snapshot: Snapshot, facts: Mapping[str, Facts], config: Config) -> Survey:
        """`facts` has this language's files only."""


class Codebase:
    """Immutable. Everything is worked out on demand, so `after` costs little more than parsing what changed."""

    def __init__(
        self,
        snapshot: Snapshot,
        config: Config,
        facts: Mapping[str, Facts],
        language_of: Callable[[str], Language | None],
    ) -> None:
        self.snapshot = snapshot
        self.config = config
        self.facts = facts
        self._language_of = language_of
        self._surveys: dict[Language, Survey] = {}
        self._links: dict[str, Links] = {}
        self._roles: dict[str, Role] = {}
        self._outlines: dict[str, Outline] = {}
        self._edges: dict[str, dict[Import, Edge]] = {}
        self._definitions: dict[str, dict[str, list[Definition]]] = {}

    def after(self, patch: Patch) -> "Codebase":
        snapshot, facts = self.snapshot.apply(patch), dict(self.facts)
        for path, source in patch.files.items():
            if source is None:
                facts.pop(path, None)
            elif language := self._language_of(path):
                facts[path] = language.facts(path, source)
        later = Codebase(snapshot, self.config, facts, self._language_of)
        touched = set(map(self._language_of, patch.files))
        if snapshot.paths is self.snapshot.paths and None not in touched:
            # Edits to the source of one language change nothing for another.
            later._surveys = {language: each for language, each in self._surveys.items() if language not in touched}
            later._links = {path: each for path, each in self._links.items() if self.language(path) not in touched}
        return later

    @cached_property
    def paths(self) -> tuple[str, ...]:
        """The source files of every language, sorted."""
        return tuple(sorted(self.facts))

    def language(self, path: str) -> Language:
        language = self._language_of(path)
        assert language is not None, path
        return language

    def survey(self, path: str) -> Survey:
        language = self.language(path)
        if language not in self._surveys:
            own = {other: self.facts[other] for other in self.paths if self._language_of(other) is language}
            self._surveys[language] = language.survey(self.snapshot, own, self.config)
        return self._surveys[language]

    def outline(self, path: str) -> Outline:
        if path not in self._outlines:
            self._outlines[path] = self.language(path).outline(self, path)
        return self._outlines[path]

    def references(self, path: str) -> Sequence[Reference]:
        """Those of the outline, but shared with other snapshots: only their positions depend on other files."""
        memo = self.snapshot.memo
        if (key := ("references", path, self.snapshot.read(path))) not in memo:
            memo[key] = [use for statement in self.outline(path).statements for use in statement.references]
        found: Sequence[Reference] = memo[key]
        return found

    def role(self, path: str) -> Role:
        if path not in self._roles:
            self._roles[path] = self.survey(path).role(path)
        return self._roles[path]

    @cached_property
    def is_excluded(self) -> Callable[[str], bool]:
        return matcher(self.config.exclude)

    def why_read_only(self, path: str) -> str:
        """Why no patch may touch this file; empty if one may."""
        if path in self.snapshot.untracked:
            return "is not tracked by git"
        if self.is_excluded(path):
            return "is excluded in the config"
        if path not in self.facts:
            return ""
        if self.role(path) in ("generated", "vendored"):
            return f"is {self.role(path)}"
        return "does not parse" if self.facts[path].error else ""

    @cached_property
    def entry_points(self) -> Mapping[str, str]:
        """Those that are declared, each with the reason. The index adds those that frameworks find."""
        configured = filter(matcher(self.config.entry_points), self.paths)
        found = dict.fromkeys(configured, "listed in the config")
        for survey in dict.fromkeys(map(self.survey, self.paths)):
            found = {**survey.entry_points(), **found}
        return found

    def links(self, path: str) -> Links:
        if path not in self._links:
            self._links[path] = self.survey(path).links(path)
        return self._links[path]

    def imports(self, path: str) -> tuple[Edge, ...]:
        return self.links(path).edges

    def importers(self, path: str) -> Sequence[Edge]:
        return self._importers.get(path, ())

    @cached_property
    def _importers(self) -> Mapping[str, list[Edge]]:
        found = defaultdict(list)
        for path in self.paths:
            for edge in self.imports(path):
                found[edge.target].append(edge)
        return found

    def star_importers(self, paths: Sequence[str]) -> list[str]:
        """The other files that have these ones' names through star imports."""
        found = list(paths)
        for path in found:
            stars = {edge.source for edge in self.importers(path) if edge.name == EVERYTHING}
            found += sorted(stars.difference(found))
        return found[len(paths) :]

    @cached_property
    def reached(self) -> frozenset[str]:
        """The files that some computed or globbed import may load."""
        return frozenset(target for path in self.paths for target in self.links(path).reached)

    def edge(self, path: str, binding: Import) -> Edge | None:
        if path not in self._edges:
            self._edges[path] = {edge.via: edge for edge in reversed(self.imports(path))}
        return self._edges[path].get(binding)

    def definitions(self, symbol: Symbol) -> Sequence[Definition]:
        path, name = symbol
        if path not in self._definitions:
            by_name: dict[str, list[Definition]] = {}
            for definition in self.facts[path].definitions:
                by_name.setdefault(definition.name, []).append(definition)
            self._definitions[path] = by_name
        return self._definitions[path].get(name, ())

    def origin(self, symbol: Symbol, seen: frozenset[Symbol] = frozenset()) -> Symbol | None:
        """Follow re-exports to the file that defines a name, or that takes it from outside the project."""
        path, name = symbol
        if not name or self.definitions(symbol):
            return symbol
        if symbol in seen:
            return None
        seen |= {symbol}
        bindings = [binding for binding in self.facts[path].imports if binding.local == name]
        if shared := [binding for binding in bindings if binding.kind != "lazy"]:
            edge = self.edge(path, shared[-1])
            return self.origin(Symbol(edge.target, edge.name), seen) if edge else symbol
        inner = dict(self.facts[path].exports or ()).get(name, name)
        if found := self.origin(Symbol(path, inner), seen) or self._through_stars(symbol, seen):
            return found
        submodule = self.survey(path).submodule(path, name)
        return Symbol(submodule, "") if submodule else None

    def borrowed(self, symbol: Symbol) -> Import | None:
        """The plain import from outside the project that gives a file this name, if that is all it has of it."""
        path, name = symbol
        imports = self.facts[path].imports if path in self.facts else ()
        bindings = [each for each in imports if each.local == name != "" and each.kind != "lazy"]
        if len(bindings) != 1 or self.definitions(symbol) or self.facts[path].exports is not None:
            return None
        (binding,) = bindings
        # A star may replace the name, and `import a.b` adds to what `a` has.
        if any(each.name == EVERYTHING or each.local.startswith(f"{name}.") for each in imports):
            return None
        is_ours = (
            self.edge(path, binding) or binding.specifier.startswith(".") or binding in self.links(path).unresolved
        )
        return None if is_ours or binding.kind == "type" or binding in self.outline(path).pinned_imports else binding

    def offered(self, symbol: Symbol, seen: frozenset[Symbol] = frozenset()) -> Symbol | None:
        """`origin` for a name as importers see it, which a file may rename on the way out or keep to itself."""
        exports = self.facts[symbol.path].exports
        if exports is None or not symbol.name:
            return self.origin(symbol, seen)
        if inner := dict(exports).get(symbol.name):
            return self.origin(Symbol(symbol.path, inner), seen)
        return None if symbol in seen else self._through_stars(symbol, seen | {symbol})

    def _through_stars(self, symbol: Symbol, seen: frozenset[Symbol]) -> Symbol | None:
        for edge in reversed(self.imports(symbol.path)):
            listed = self.facts[edge.target].listed
            passes = edge.name == EVERYTHING and (not listed or symbol.name in listed)
            if passes and (found := self.offered(Symbol(edge.target, symbol.name), seen)):
                return found
        return None

    def resolve(self, path: str, use: Reference) -> Symbol | None:
        """What a reference stands for, through module attributes too. None if that is not in the project."""
        if use.via is None:
            return self._walk(Symbol(path, use.name), use.members)
        edge = self.edge(path, use.via)
        return self._walk(Symbol(edge.target, edge.name), use.members) if edge else None

    def resolve_name(self, path: str, dotted: str) -> Symbol | None:
        """The same for a name as the file's top level would write it, such as a base class."""
        for edge in self.imports(path):
            if "." in edge.via.local and dotted.startswith(edge.via.local + "."):
                return self._walk(Symbol(edge.target, ""), dotted[len(edge.via.local) + 1 :].split("."))
        name, *members = dotted.split(".")
        return self._walk(Symbol(path, name), members)

    def _walk(self, start: Symbol, members: Iterable[str]) -> Symbol | None:
        found = self.origin(start)
        for member in members:
            if found is None or found.name:
                break
            found = self.offered(Symbol(found.path, member))
        return found
