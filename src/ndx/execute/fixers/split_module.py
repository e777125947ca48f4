"""Moves the part of an oversized module that stands on its own into a module of its own."""

from collections.abc import Iterator

from ndx.analyze.graph import reachable
from ndx.execute.fixers.draft import Draft, named, refusal
from ndx.execute.fixers.interface import Assignment
from ndx.execute.fixers.planner.clusters import cluster
from ndx.execute.fixers.planner.definitions import DefinitionGraph
from ndx.execute.fixers.planner.execution import move_cluster
from ndx.execute.fixers.planner.homes import new_home
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.model.findings import Finding
from ndx.model.patch import Patch, Refusal
from ndx.model.paths import name_of


class SplitModule:
    name = "split-module"

    def handles(self, rule: str) -> bool:
        return rule == "oversized-module"

    def propose(self, assignment: Assignment) -> Iterator[Patch | Refusal]:
        for finding in assignment.findings:
            try:
                yield _split(assignment.scan.code, finding)
            except CannotEditError as error:
                yield refusal(error)


def _split(code: Codebase, finding: Finding) -> Patch:
    path, graph = finding.files[0], DefinitionGraph(code)
    seam = [symbol.name for symbol in finding.symbols]
    part = cluster(graph, path, reachable(graph[path].needs, seam), seam[:1])
    if reason := next(filter(None, map(graph[path].why_fixed, part.names)), ""):
        raise CannotEditError(reason)
    draft, home = Draft(code), new_home(code, part, path)
    move_cluster(draft, part, home)
    gain = f"`{path}` goes from {code.facts[path].lines:,} lines to {draft.code.facts[path].lines:,}."
    return draft.titled(f"Split {named(part.heads, '')} out of {name_of(path)}", gain)
