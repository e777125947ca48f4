"""Where life starts."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cache

from ndx.analyze.liveness.reach import Reach
from ndx.analyze.wording import counted
from ndx.languages.codebase import Codebase
from ndx.model.patch import Symbol
from ndx.model.paths import ending, folders_above

# More than half of a workspace, and at least this many files, is not abandoned: its entry point was missed.
IMPLAUSIBLY_MANY = 10
_REMEDY = "List what starts it under `entry-points` in `.rex/config.yml`."
_SERVES_TESTS = re.compile(
    r"(^|[/._-])(test(ing)?[-_]?(utils?|helpers?|support|data|projects?|apps?)|testing|mocks?|fixtures)[/.]|[-_]tests?/|(?<!commands)/tests?/",
    re.I,
)
_VULTURE_LIST = re.compile(r"(vulture|whitelist|allowlist)[^/]*\.py$")


def plant_roots(reach: Reach, suspects: Collection[str]) -> Iterator[str]:
    """All but the tests. Gives a note for each workspace that has none."""
    code, index = reach.code, reach.index
    for path in code.paths:
        _plant(reach, path, path in suspects)
    for files in workspaces(code, suspects):
        if not any(path in index.entry_points or index.is_public(Symbol(path, "")) for path in files):
            reach.cause = "no entry point was found"
            yield f"No entry point was found in {_place(code, files)}, so nothing there is dead. {_REMEDY}"
            for path in files:
                reach.keep(Symbol(path, ""))


def _plant(reach: Reach, path: str, is_suspect: bool) -> None:
    code, index, linked = reach.code, reach.index, reach.code.snapshot.linked
    facts = code.facts[path]
    reach.cause = (
        f"an entry point: {index.entry_points[path]}" if path in index.entry_points else "not the project's source"
    )
    if _VULTURE_LIST.search(path):
        reach.keep(Symbol(path, ""))
        reach.heard.imported.update(name for usage in facts.usage for name in usage.names.split())
    if not is_suspect or path in code.snapshot.untracked:
        if not is_test(reach, path) or index.is_public(Symbol(path, "")):
            reach.keep(Symbol(path, ""))
    elif facts.ambient:
        if all(code.facts[other].ambient for other in code.survey(path).companions(path)):
            reach.keep(Symbol(path, ""))  # any other stub lives and dies with the file that it describes
    elif _has_only_a_demo(reach, path):
        reach.load(path)
        reach.maybe_escaped.setdefault(path, "its file can also be run as a program")
    elif path in index.entry_points or facts.runs_as_program or code.role(path) == "script":
        reach.offer(path)
    if index.is_public(Symbol(path, "")):
        reach.cause = "public API"
        reach.offer(path, index.public_names(path) if facts.exports is None else None)
    if linked and not linked.isdisjoint((path, *folders_above(path))):
        reach.escape(path)


def _has_only_a_demo(reach: Reach, path: str) -> bool:
    """A main guard in a module that the product imports does not make an entry point of all its names."""
    code = reach.code
    is_guarded = reach.index.entry_points.get(path) == "runs as a program" and code.role(path) == "source"
    return is_guarded and any(code.role(edge.source) == "source" for edge in code.importers(path))


def is_test(reach: Reach, path: str) -> bool:
    return (reach.code.role(path) == "test" or serves_tests(path)) and path not in reach.index.entry_points


def is_story(path: str) -> bool:
    return ".stories." in path or ".story." in path


@cache  # each scan asks several times
def serves_tests(path: str) -> bool:
    """A test helper, or a story, which shows a component off without using it."""
    return is_story(path) or _SERVES_TESTS.search(path) is not None


def hold_back(reach: Reach, suspects: Collection[str]) -> Iterator[str]:
    """Where the scan has evidently not seen everything, all that another file could use is spared."""
    for files in workspaces(reach.code, suspects):
        unreached = [path for path in files if path not in reach.files]
        if len(unreached) >= IMPLAUSIBLY_MANY and len(unreached) > len(files) / 2:
            reach.cause = "no entry point reaches most files"
            place = _place(reach.code, files)
            yield f"No entry point reaches most of {place}, so they are not reported as dead. {_REMEDY}"
            for path in files:
                reach.offer(path)


def workspaces(code: Codebase, paths: Collection[str]) -> list[list[str]]:
    """The files of each package manifest, a language at a time."""
    groups = defaultdict(list)
    for path in sorted(paths):
        survey = code.survey(path)
        groups[survey, survey.workspace(path)].append(path)
    return list(groups.values())


def _place(code: Codebase, files: list[str]) -> str:
    folder = code.survey(files[0]).workspace(files[0])
    return f"the {counted(len(files), f'{ending(files[0])} file')} of {folder or 'this project'}"
