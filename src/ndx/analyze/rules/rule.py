"""What a rule is."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import Any, ClassVar, Literal, NamedTuple

from ndx.analyze.naming import file_names
from ndx.analyze.project import Project
from ndx.analyze.wording import listed, some_files
from ndx.languages.interface import Edge
from ndx.model.findings import Finding, Location, Severity, finding_hash


class Payoff(NamedTuple):
    """Rough estimates for one finding's fix. They only order the tasks of one priority."""

    gain: float  # 1 for a small unused function that goes
    minutes: float  # to review the diff


class Rule(ABC):
    """A subclass's docstring is its section of `docs/rules.md`."""

    name: ClassVar[str]
    type: ClassVar[str]
    why: ClassVar[str]  # it matters, in a sentence or two
    # A fix, as a diff with `@@ path` before each file. The tests run it: the finding is there before, and not after.
    example: ClassVar[str] = ""
    # What `size` counts, if more is worse. "members": a set, any part of which is still the same problem.
    measure: ClassVar[Literal["members", "lines", ""]] = ""
    # For rules whose fix deletes something. A zone's certain findings of one family are one task.
    family: ClassVar[str] = ""

    @abstractmethod
    def check(self, project: Project) -> Iterator[Finding | str]:
        """The findings, and a sentence wherever the rule had to hold back."""

    def title(self, findings: Sequence[Finding]) -> str:
        """Of their task, in the imperative. Each has a file. Empty leaves it to the first one's text."""
        return ""

    def sureness(self, finding: Finding) -> int:
        """That a codemod can fix it. 3: mechanical. 2: usually. 1: with luck. 0: it takes an agent or a person."""
        return 0

    def payoff(self, finding: Finding) -> Payoff:
        return Payoff(gain=2, minutes=5)

    def members(self, finding: Finding) -> Sequence[Hashable]:
        """Two findings that share two of these are one problem, which has shrunk or grown."""
        return ()

    def finding(self, concerns: Iterable[str], scope: str, severity: Severity, text: str, **details: Any) -> Finding:
        """`concerns` make the hash. The subjects are the files' names, unless others are given."""
        details.setdefault("subjects", file_names(details.get("files", ())))
        return Finding(finding_hash(self.name, concerns), self.name, self.type, scope, text, severity, **details)


def symbol_names(findings: Sequence[Finding]) -> str:
    return listed(list(dict.fromkeys(name for each in findings for _, name in each.symbols if name)), most=2)


def wrong_way_title(finding: Finding) -> str:
    if not finding.links:
        return ""
    importers, imported = (some_files(sorted(set(side))) for side in zip(*finding.links, strict=True))
    return f"Remove the wrong-way dependency of {importers} on {imported}"


def import_evidence(edges: Sequence[Edge]) -> dict[str, Any]:
    """The details of a finding about some imports, one for each pair of files."""
    return {
        "files": tuple(dict.fromkeys([edge.source for edge in edges] + [edge.target for edge in edges])),
        "links": tuple((edge.source, edge.target) for edge in edges),
        "locations": tuple(Location(edge.source, edge.via.line, _describe(edge)) for edge in edges),
        "size": len(edges),
    }


def _describe(edge: Edge) -> str:
    return f"imports {edge.target}" + {"eager": "", "lazy": " lazily", "type": " for types"}[edge.kind]
