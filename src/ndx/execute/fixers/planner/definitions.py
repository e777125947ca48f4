"""The graph of definitions: what each one needs, and through which import. Files are read only when asked about."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from ndx.languages.codebase import Codebase
from ndx.languages.interface import Edge
from ndx.model.facts import EVERYTHING
from ndx.model.outline import Reference
from ndx.model.patch import Symbol
from ndx.safety.annotations import is_needed_at_run_time
from ndx.safety.bindings import is_offered
from ndx.safety.moves import why_pinned
from ndx.safety.reexports import why_not_direct

REST = ""  # stands for a file's code outside every definition, which never moves


class Need(NamedTuple):
    owner: str  # the definition that has it
    member: str  # read from an imported module; "" if the import names the thing itself
    origin: Symbol | None  # None if it needs the imported module as a whole
    at_run_time: bool
    line: int


@dataclass(frozen=True)
class Dependency:
    """One import that runs, and what it is for."""

    edge: Edge
    needs: tuple[Need, ...]
    obstacle: str  # why it has to stay as it is


class FileGraph:
    def __init__(self, code: Codebase, path: str) -> None:
        self._code, self.path = code, path
        self._outline = code.outline(path)
        self.lines: dict[str, int] = defaultdict(int)
        self.needs: dict[str, set[str]] = defaultdict(set)  # at run time, in this file; names made together too
        self.users: dict[str, set[str]] = defaultdict(set)
        defined = {definition.name for definition in code.facts[path].definitions}
        repeatable = {name for each in self._outline.statements if each.repeatable for name in each.names}
        for statement in self._outline.statements:
            local = [use for use in statement.references if use.via is None and use.name in defined]
            for name in statement.names or (REST,):
                self.lines[name] += statement.end_line - statement.line + 2
                self.needs[name].update(
                    statement.names, {use.name for use in local if is_needed_at_run_time(code, path, use)} - repeatable
                )
                for use in local if name != "__all__" else ():
                    self.users[use.name].add(name)

    def why_fixed(self, name: str) -> str:
        return why_pinned(self._code, Symbol(self.path, name))

    @cached_property
    def dependencies(self) -> Mapping[str, list[Dependency]]:
        """By imported file."""
        uses = defaultdict(list)
        for statement in self._outline.statements:
            for use in statement.references:
                uses[use.via].append((statement.names[0] if statement.names else REST, use))
        found = defaultdict(list)
        for edge in self._code.imports(self.path):
            if edge.runs:
                needs = tuple(self._need(edge, owner, use) for owner, use in uses[edge.via])
                found[edge.target].append(Dependency(edge, needs, self._obstacle(edge)))
        return found

    def _need(self, edge: Edge, owner: str, use: Reference) -> Need:
        member = "" if edge.name else next(iter(use.members), "")
        assigned = use.written and len(use.members) == 1
        origin = self._origin(edge, member) if edge.name or (member and not assigned) else None
        return Need(owner, member, origin, is_needed_at_run_time(self._code, self.path, use), use.line)

    def _origin(self, edge: Edge, member: str) -> Symbol | None:
        code = self._code
        return code.origin(Symbol(edge.target, edge.name)) if edge.name else code.offered(Symbol(edge.target, member))

    def passed_on(self, edge: Edge) -> Need | None:
        """The need that others have of an import, where this module has to go on offering its name."""
        binding = edge.via
        if binding.kind == "eager" and (binding.reexported or is_offered(self._code, Symbol(self.path, binding.local))):
            return Need(REST, "", self._origin(edge, "") if edge.name else None, True, binding.line)
        return None

    def _obstacle(self, edge: Edge) -> str:
        binding = edge.via
        reason = self._outline.pinned_imports.get(binding, "")
        if read_only := self._code.why_read_only(self.path):
            return f"`{self.path}` {read_only}"
        if edge.name == EVERYTHING:
            reason = "it is a star import"
        elif binding.dynamic or not binding.local:
            reason = "it loads the module for itself"
        return reason and f"the import on line {binding.line} of `{self.path}` has to stay: {reason}"


class DefinitionGraph:
    def __init__(self, code: Codebase) -> None:
        self.code = code
        self._files: dict[str, FileGraph] = {}
        self._needs: dict[Edge, tuple[Need, ...]] = {}
        self.why_not_direct = cache(self._why_not_direct)

    def __getitem__(self, path: str) -> FileGraph:
        if path not in self._files:
            self._files[path] = FileGraph(self.code, path)
        return self._files[path]

    def needs(self, dependency: Dependency) -> tuple[Need, ...]:
        """With those of other files, which are costlier to find."""
        edge = dependency.edge
        if edge not in self._needs:
            offered = self[edge.source].passed_on(edge)
            self._needs[edge] = dependency.needs + ((offered,) if offered else ())
        return self._needs[edge]

    def _why_not_direct(self, edge: Edge, need: Need) -> str:
        if need.origin is None:
            return f"`{edge.source}` needs `{edge.target}` itself on line {need.line}"
        return why_not_direct(self.code, edge, edge.name or need.member, need.origin)
