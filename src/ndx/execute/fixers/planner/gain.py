"""What a maintainer gets from a patch against an import cycle, measured with the parent packages that load too."""

from collections.abc import Collection
from dataclasses import replace

from ndx.analyze.graph import cyclic_components
from ndx.analyze.wording import counted
from ndx.execute.fixers.draft import named
from ndx.languages.codebase import Codebase
from ndx.languages.load_order import LoadOrder
from ndx.model.patch import Patch, Refusal

_MOST_MEASURED = 20


def with_gain(before: Codebase, patch: Patch, cycle: Collection[str]) -> Patch | Refusal:
    after = before.after(patch)
    caught, left = _in_cycles(before), _in_cycles(after)
    freed = sorted(path for path in cycle if path in caught and path not in left)
    remaining = len(left.intersection(cycle))
    hoisted = [path for path in sorted(cycle) if _late_imports(after, path) < _late_imports(before, path)]
    lighter = _lighter(before, after, sorted(cycle) if len(cycle) <= _MOST_MEASURED else freed[:_MOST_MEASURED])
    gains = [
        f"Ends the import cycle of {named(freed)}." if freed and not remaining else "",
        f"Takes {named(freed)} out of an import cycle. {counted(remaining, 'file')} are still in it."
        if freed and remaining
        else "",
        f"{named(hoisted)} can do without {'an import' if len(hoisted) == 1 else 'imports'} inside a function."
        if hoisted
        else "",
        lighter,
    ]
    if not any(gains):
        return Refusal("The same modules would load, in the same cycle, by way of their package's `__init__.py`.")
    if len(freed) == 1 and remaining and not (hoisted or lighter):
        return Refusal(f"Only `{freed[0]}` would leave the cycle, and the same modules would load.")
    return replace(patch, gain=" ".join([each for each in gains if each][:2]))


def _in_cycles(code: Codebase) -> set[str]:
    """Importing a module runs the packages above it, but for those that the importer is in, which have started."""
    graph = {}
    for path in code.paths:
        survey = code.survey(path)
        targets = {edge.target for edge in code.imports(path) if edge.runs}
        packages = {package for target in targets for package in survey.loads_first(target)}
        graph[path] = targets | (packages - {path, *survey.loads_first(path)})
    return {path for group in cyclic_components(graph) for path in group}


def _late_imports(code: Codebase, path: str) -> int:
    return len({edge.via.line for edge in code.imports(path) if edge.kind == "lazy" and edge.runs})


def _lighter(before: Codebase, after: Codebase, paths: Collection[str]) -> str:
    orders = LoadOrder(before), LoadOrder(after)
    counts = [(len(orders[0].of([path])), len(orders[1].of([path])), path) for path in paths]
    old, new, path = max(counts, key=lambda each: each[0] - each[1], default=(0, 0, ""))
    return f"Importing `{path}` loads {new} of the project's modules, down from {old}." if new < old else ""
