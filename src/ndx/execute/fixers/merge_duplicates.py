"""Keeps one of several identical functions."""

from collections.abc import Callable, Iterator
from functools import partial

from ndx.analyze.graph import reachable
from ndx.analyze.naming import is_foundation
from ndx.execute.fixers.draft import Draft, named, refusal
from ndx.execute.fixers.duplicates_to_keep import DuplicatesToKeep, is_documented
from ndx.execute.fixers.interface import Assignment
from ndx.execute.fixers.planner.clusters import cluster, words_of
from ndx.execute.fixers.planner.definitions import DefinitionGraph
from ndx.execute.fixers.planner.homes import existing_homes, may_host, new_home
from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.model.findings import Finding
from ndx.model.patch import Patch, Refusal, Symbol
from ndx.model.paths import ending, folder_of, name_of, stem
from ndx.safety.bindings import is_offered
from ndx.safety.merges import why_distinct


class MergeDuplicates:
    name = "merge-duplicates"

    def handles(self, rule: str) -> bool:
        return rule == "duplicate-function"

    def propose(self, assignment: Assignment) -> Iterator[Patch | Refusal]:
        graph = DefinitionGraph(assignment.scan.code)
        for finding in assignment.findings:
            try:
                yield from map(_tried, _merges(graph, finding))
            except CannotEditError as error:
                yield refusal(error)


def _tried(merge: Callable[[], Patch]) -> Patch | Refusal:
    try:
        return merge()
    except CannotEditError as error:
        return refusal(error)


def _merges(graph: DefinitionGraph, finding: Finding) -> Iterator[Callable[[], Patch]]:
    code, copies = graph.code, finding.symbols
    if finding.severity == "info":
        raise CannotEditError("the functions or the globals that they use differ, which takes judgement")
    # A file's default export cannot leave it, but can be the copy that stays.
    staying = [each for each in copies if ("default", each.name) in (code.facts[each.path].exports or ())][:1]
    for path, name in copies:
        if (path, name) not in staying and (reason := graph[path].why_fixed(name)):
            raise CannotEditError(reason)
    to_keep = DuplicatesToKeep(code, copies, staying or copies)
    first, may_move = to_keep.ranked[0], not staying and len({copy.path for copy in copies}) > 1
    neutral = to_keep.common_ground if may_move and not to_keep.below else ""
    natural = [*to_keep.imported, *(each for each in to_keep.light if _is_toolbox(each.path))][:1]
    for kept in natural:
        yield partial(_merged, code, Draft(code), kept, kept, copies)
    if neutral:
        yield partial(_shared, graph, first, copies, neutral)
    for kept in [each for each in to_keep.light if each not in natural][:2]:
        if kept.name.startswith("_") and any(each.path != kept.path and each.name != kept.name for each in copies):
            raise CannotEditError("the copies are private, with different names, so choosing one takes judgement")
        yield partial(_merged, code, Draft(code), kept, kept, copies)
    if not to_keep.light:
        heavy = "load much code, or a package, that the other file does without"
        outcome = heavy if to_keep.safe else "close a cycle or load a program"
        raise CannotEditError(f"whichever copy stayed, importing it would {outcome}")
    if may_move and not neutral and code.role(first.path) == "source":
        yield partial(_shared, graph, first, copies, first.path)


def _shared(graph: DefinitionGraph, first: Symbol, copies: tuple[Symbol, ...], beside: str) -> Patch:
    """Files that do not know each other share it from a third module."""
    code: Codebase = graph.code
    names = reachable(graph[first.path].needs, [first.name])
    group = cluster(graph, first.path, names, [first.name])
    if reason := next(filter(None, map(graph[first.path].why_fixed, group.names)), ""):
        raise CannotEditError(reason)
    imported = [{edge.target for edge in code.imports(copy.path) if edge.kind == "eager"} for copy in copies]
    toolboxes = [
        path for path in sorted(set.intersection(*imported)) if _is_toolbox(path) and may_host(code, path, group)
    ]
    homes = [*existing_homes(graph, group, (), beside), *toolboxes]
    home = next((each for each in homes if all(each != copy.path for copy in copies)), "")
    # Where the folder keeps its helpers in one below it, a new helper belongs there too.
    below = (path for path in code.paths if folder_of(folder_of(path)) == folder_of(beside) != folder_of(path))
    helpers = (path for path in below if is_foundation(folder_of(path)) and ending(path) == ending(first.path))
    home = home or new_home(code, group, next(helpers, beside))
    draft = Draft(code)
    draft.add(draft.editor(first.path).move_definitions(code, first.path, group.names, home, partial(is_offered, code)))
    draft.note(f"Moved {named(group.names)} from `{first.path}` to `{home}`.")
    return _merged(code, draft, first, Symbol(home, first.name), copies)


def _is_toolbox(path: str) -> bool:
    return any(map(is_foundation, words_of(stem(path))))


def _merged(code: Codebase, draft: Draft, original: Symbol, kept: Symbol, copies: tuple[Symbol, ...]) -> Patch:
    for copy in (each for each in copies if each != original):
        if reason := why_distinct(code, copy, original):
            raise CannotEditError(reason)
        draft.add(draft.editor(copy.path).merge_definition(draft.code, copy, kept, partial(is_offered, draft.code)))
        draft.note(f"Deleted the copy `{copy.name}` from `{copy.path}`. `{kept.name}` in `{kept.path}` stays.")
    if any(is_documented(code, each) for each in copies) and not is_documented(code, original):
        raise CannotEditError(f"the documentation of a copy of `{kept.name}` would be lost")
    lines = sum(each.end_line - each.line + 1 for copy in copies if copy != original for each in code.definitions(copy))
    gain = f"A change to `{kept.name}` is now made in one place, not {len(copies)}, and {lines} copied lines are gone."
    return draft.titled(f"Keep one copy of {kept.name}, in {name_of(kept.path)}", gain)
