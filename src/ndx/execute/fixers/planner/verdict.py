"""Says why a cycle stays."""

from ndx.analyze.graph import cyclic_components, shortest_loop
from ndx.execute.fixers.draft import refusal
from ndx.execute.fixers.planner.definitions import DefinitionGraph
from ndx.execute.fixers.planner.search import PlanSearch, TooMuchToMoveError
from ndx.execute.fixers.planner.simulation import BlockedError, Cut
from ndx.model.findings import Finding
from ndx.model.patch import Refusal

_MOST_REASONS = 2
_MOST_FILES_TO_READ = 60


def why_it_stays(graph: DefinitionGraph, search: PlanSearch, finding: Finding) -> Refusal:
    if search.is_late:
        return Refusal("No safe edit was found within `limits.planning-seconds`.")
    if len(finding.files) <= _MOST_FILES_TO_READ and (mutual := _mutual(graph, finding.files)):
        return Refusal(mutual)
    obstacles = [_why_not(search, Cut(*link)) for link in finding.links]
    obstacles.sort(key=lambda each: isinstance(each, TooMuchToMoveError))  # the other way round is the one to look at
    reasons = list(dict.fromkeys(map(str, obstacles)))
    return Refusal(" ".join(refusal(reason).reason for reason in reasons[:_MOST_REASONS]))


def _why_not(search: PlanSearch, cut: Cut) -> BlockedError | str:
    try:
        result = search.evaluate(frozenset([cut]))
    except BlockedError as error:
        return error
    gain = "is more than it is worth" if result.freed else "would free no file"
    return f"changing about {result.plan.cost} lines so that `{cut.source}` does without `{cut.target}` {gain}"


def _mutual(graph: DefinitionGraph, files: tuple[str, ...]) -> str:
    """Names definitions of different files that need each other at run time, if there are any."""
    needs: dict[str, set[str]] = {}
    for path in files:
        file = graph[path]
        needs |= {f"{path}\0{name}": {f"{path}\0{other}" for other in local} for name, local in file.needs.items()}
        for need in (need for group in file.dependencies.values() for each in group for need in each.needs):
            if need.at_run_time and need.origin and need.origin.name:
                needs[f"{path}\0{need.owner}"].add("\0".join(need.origin))
        # What one statement with several names needs cannot be pinned on any of them.
        shared = (each.names for each in graph.code.outline(path).statements if len(each.names) > 1)
        needs |= {f"{path}\0{name}": set() for names in shared for name in names}
    for group in cyclic_components(needs):
        across = {node: [to for to in needs[node] if _file(to) != _file(node)] for node in group}
        loop = shortest_loop(across, group) or next(
            ((a, b) for a in group for b in sorted(across[a]) if b in group), ()
        )
        if loop:
            shown = [f"`{node.partition(chr(0))[2]}` in `{_file(node)}`" for node in loop[:3]]
            return f"{', '.join(shown[:-1])} and {shown[-1]} need each other at run time, so no move can part them."
    return ""


def _file(node: str) -> str:
    return node.partition("\0")[0]
