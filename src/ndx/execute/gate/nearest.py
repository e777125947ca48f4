"""The tests that are most likely to notice a bad patch."""

import re

from ndx.execute.gate.changes import Changes
from ndx.languages.observation import Coverage

LARGEST_SHARE = 0.1  # of the test files; this much is spent on every good patch as well

_HOLDS_TESTS = re.compile(r"(^|[/._-])(test|spec)s?[._-][^/]*$")  # not a helper or a fixture


def nearest_tests(changes: Changes, coverage: Coverage) -> list[str]:
    """Those that the patch touches, then those that run the most of what it changes, then of the files it touches."""
    code, patch = changes.after, changes.patch
    tests = {path for path in code.paths if code.role(path) == "test" and _HOLDS_TESTS.search(path)}
    changed = {*changes.edited_functions, *patch.moved_symbols}
    imported = [{edge.source for edge in code.importers(path)} for path in patch.files]

    def nearness(test: str) -> tuple[int, ...]:
        ran = [symbol for symbol in coverage.by_test.get(test, ()) if symbol.path in patch.files]
        return test in patch.files, len(changed.intersection(ran)), len(ran), sum(test in each for each in imported)

    scores = {test: nearness(test) for test in sorted(tests)}
    ranked = sorted((test for test in scores if any(scores[test])), key=scores.__getitem__, reverse=True)
    return ranked[: max(int(len(tests) * LARGEST_SHARE), len(tests) > 3)]
