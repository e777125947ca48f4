"""The code that a finding is about."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ndx.execute.gate.honesty.units import Unit, units_of
from ndx.languages.codebase import Codebase
from ndx.model.findings import Finding
from ndx.model.patch import Symbol

ABOUT_WHOLE_FILES = ("oversized-module", "misplaced-file", "dead-module")


def involved(code: Codebase, findings: Sequence[Finding]) -> list[Unit]:
    names: dict[str, set[str]] = defaultdict(set)
    lines: dict[str, set[int]] = defaultdict(set)
    for finding in findings:
        for path, line, _ in finding.locations:
            lines[path].add(line)
        for symbol in finding.symbols:
            names[symbol.path].add(symbol.name)
        for path, line, used in _crossings(code, finding):
            lines[path].add(line)
            names[used.path].add(used.name or "?")
        if finding.rule in ABOUT_WHOLE_FILES or not (finding.symbols or any(each.line for each in finding.locations)):
            for path in finding.files:
                names[path].add("")
    return [
        unit
        for path in dict.fromkeys([*lines, *names])
        for unit in units_of(code, path)
        if not names[path].isdisjoint(("", unit.name, unit.top_name)) or _holds(unit, lines[path])
    ]


def _holds(unit: Unit, lines: set[int]) -> bool:
    """A class does not hold the lines of its methods."""
    return any(lexeme.line in lines for lexeme in unit.lexemes)


def _crossings(code: Codebase, finding: Finding) -> Iterator[tuple[str, int, Symbol]]:
    """Each use of an import that the finding objects to, with what it stands for."""
    links = set(finding.links)
    component = set(finding.files) if finding.rule == "import-cycle" else set()
    for path in sorted(code.facts.keys() & ({source for source, _ in links} | component)):
        for edge in code.imports(path):
            if edge.runs and ((path, edge.target) in links or edge.target in component):
                for use in code.outline(path).uses(edge.via):
                    yield path, use.line, code.resolve(path, use) or Symbol(edge.target, "")
