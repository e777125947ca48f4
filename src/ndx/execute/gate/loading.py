"""Step 4: the touched files compile, and what loaded first in a fresh process still does."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from ndx.analyze.graph import reachable
from ndx.execute.diff import origin_of
from ndx.languages.codebase import Codebase
from ndx.languages.toolchain import Toolchain
from ndx.model.checkout import Checkout
from ndx.model.patch import Patch, Refusal


class _Probed(NamedTuple):
    not_compiling: Mapping[str, str]
    not_loading: Mapping[str, str]
    loaded: frozenset[str]


class Loading:
    """Probes after the patch, and without it only what failed: a good patch costs one pass."""

    def __init__(self, checkout: Checkout, toolchains: Sequence[Toolchain]) -> None:
        self._checkout = checkout
        self._toolchains = toolchains
        self._never_loaded: set[str] = set()  # for want of an optional dependency or of a framework's set-up, say

    def check(self, before: Codebase, after: Codebase, patch: Patch) -> frozenset[str] | Refusal:
        """The files that were seen to load."""
        touched = patch.files.keys() & after.facts.keys()
        with self._checkout.trial(patch):
            now = self._probe(after, touched, _affected(before, after, patch) - self._never_loaded)
        if not (now.not_compiling or now.not_loading):
            return now.loaded
        origins = {path: _forerunners(before, patch, path) for path in (*now.not_compiling, *now.not_loading)}
        with self._checkout.trial(Patch()):
            then = self._probe(
                before,
                {origin for path in now.not_compiling for origin in origins[path]},
                {origin for path in now.not_loading for origin in origins[path]},
            )
        self._never_loaded.update(then.not_loading)
        for path, error in now.not_compiling.items():
            if origins[path].isdisjoint(then.not_compiling):
                return Refusal(f"`{path}` does not compile with the project's own tools: {_quoted(error)}")
        for path, error in now.not_loading.items():
            if origins[path].isdisjoint(then.not_loading):
                return Refusal(f"`{path}` no longer loads first in a fresh process: {_quoted(error)}")
        return now.loaded

    def _probe(self, code: Codebase, to_compile: Collection[str], to_load: Collection[str]) -> _Probed:
        rejected: dict[str, str] = {}
        errors: dict[str, str] = {}
        for toolchain in self._toolchains:
            if paths := sorted(filter(toolchain.owns, to_compile)):
                rejected.update(toolchain.compile(code, paths))
            if paths := sorted(filter(toolchain.owns, to_load)):
                errors.update(toolchain.load(code, paths))
        failed = {path: error for path, error in errors.items() if error}
        return _Probed(rejected, failed, frozenset(errors.keys() - failed.keys()))


def _affected(before: Codebase, after: Codebase, patch: Patch) -> set[str]:
    """The touched files, their importers, and the entry points that lead to them. Other tests are up to the checks."""
    edges = (edge for code in (before, after) for path in patch.files for edge in code.importers(path))
    importers = {edge.source for edge in edges if edge.kind != "type"} & after.facts.keys()
    starts = after.entry_points.keys() & reachable(_loaded_by(after), {*patch.files, *importers})
    others = {path for path in importers | starts if after.role(path) != "test"}
    return others | (patch.files.keys() & after.facts.keys())


def _loaded_by(code: Codebase) -> Mapping[str, list[str]]:
    graph = defaultdict(list)
    for path in code.paths:
        imported = (edge.target for edge in code.imports(path) if edge.kind != "type")
        for target in (*imported, *code.links(path).reached, *code.survey(path).loads_first(path)):
            graph[target].append(path)
    return graph


def _forerunners(before: Codebase, patch: Patch, path: str) -> set[str]:
    """The files whose failure before the patch would excuse this one's."""
    origin = path if path in before.facts else origin_of(patch, path)
    return {origin} if origin in before.facts else patch.files.keys() & before.facts.keys()


def _quoted(error: str) -> str:
    return "`" + " ".join(error.replace("`", "'").split()) + "`"
