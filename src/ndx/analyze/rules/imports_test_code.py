import re
from collections.abc import Iterator, Sequence

from ndx.analyze.project import Project
from ndx.analyze.rules.rule import Rule, import_evidence
from ndx.analyze.wording import listed
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.model.findings import Finding

_TEST_SUPPORT = re.compile(r"(?<![a-z])test|Test|[Mm]ock|[Ff]ixture|stories|story|e2e|cypress|playwright")
_LOOKALIKE = re.compile(r"((?!test|spec|e2e|__)[^/]*/)*([\w-]*-)?(test|spec)\.\w+")


class ImportsTestCode(Rule):
    """A source file that imports a test file at run time. Scripts may, and so may a test helper that only tests import.
    Test helpers that a library publishes are not test code.
    """

    name = "imports-test-code"
    type = "anti-pattern"
    measure = "members"
    why = (
        "Tests and their dependencies are seldom shipped, so the import can fail in production, "
        "and a change to a test can change the product."
    )
    example = """
        @@ shop/demo.py
        -from tests.samples import CART
        +CART = ["tea"]
        @@ tests/samples.py
        -CART = ["tea"]
        +from shop.demo import CART
    """

    def title(self, findings: Sequence[Finding]) -> str:
        return f"Stop importing test code in {findings[0].files[0]}"

    def check(self, project: Project) -> Iterator[Finding]:
        code = project.code
        tests = {path for path in code.paths if _is_test_code(code, path)}
        for path in project.sound:
            edges = [edge for target, edge in project.graph[path].items() if target in tests]
            if edges and code.role(path) == "source" and not _serves_tests(project, path):
                targets = [edge.target for edge in edges]
                text = f"{path} imports test code: {listed(targets)}"
                yield self.finding([path, *targets], project.zone(path), "warning", text, **import_evidence(edges))


def _is_test_code(code: Codebase, path: str) -> bool:
    """`reporters/spec.js` and `ab-test.js` only look like tests to a test runner."""
    return code.role(path) == "test" and not _LOOKALIKE.fullmatch(path) and not code.survey(path).is_public(path)


def _serves_tests(project: Project, path: str) -> bool:
    code = project.code
    roles = {code.role(edge.source) for edge in code.importers(path)}
    return roles <= {"test"} and bool(_TEST_SUPPORT.search(path)) and path not in index_of(code).entry_points
