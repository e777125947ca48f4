from collections.abc import Iterator, Sequence

from ndx.analyze.project import Project
from ndx.analyze.rules.rule import Payoff, Rule
from ndx.analyze.seams import Seam, best_seam
from ndx.analyze.wording import counted
from ndx.languages.codebase import Codebase
from ndx.model.findings import Finding, Location
from ndx.model.patch import Symbol

MAX_LINES = 1000


class OversizedModule(Rule):
    """A file of more than `max-lines` lines (1,000) with a part that could be a file of its own: between a tenth and a
    half of it, and needing nothing from the rest. The finding names that part.
    """

    name = "oversized-module"
    type = "suggestion"
    measure = "lines"
    why = "A very long file with several concerns is hard to find one's way in, and unrelated changes collide in it."
    example = """
        @@ shop.py
         class Catalog:
             ...  # 900 more lines
        -class Invoice:
        -    ...  # 200 more lines
        -class CreditNote(Invoice): ...
        @@ invoice.py
        +class Invoice:
        +    ...  # 200 more lines
        +class CreditNote(Invoice): ...
    """

    def title(self, findings: Sequence[Finding]) -> str:
        return f"Split {findings[0].files[0]}"

    def sureness(self, finding: Finding) -> int:
        return 1

    def payoff(self, finding: Finding) -> Payoff:
        return Payoff(gain=finding.size / 500, minutes=10)

    def check(self, project: Project) -> Iterator[Finding]:
        code = project.code
        for path in project.sound:
            if is_too_long(code, path) and code.role(path) == "source" and not code.facts[path].ambient:
                facts = code.facts[path]
                if seam := best_seam(facts, code.config.limits.changed_lines):
                    yield self._report(project, path, seam)

    def _report(self, project: Project, path: str, seam: Seam) -> Finding:
        facts = project.code.facts[path]
        part = f"{seam.names[0]} and {counted(len(seam.names) - 1, 'related definition')} ({seam.lines:,} lines)"
        definitions = {each.name: each for each in facts.definitions}
        return self.finding(
            [path],
            project.zone(path),
            "info",
            f"{path} has {facts.lines:,} lines; {part} need nothing else in it and could move out",
            files=(path,),
            locations=tuple(Location(path, definitions[name].line, name) for name in seam.names),
            symbols=tuple(Symbol(path, name) for name in seam.names),
            size=facts.lines,
        )


def is_too_long(code: Codebase, path: str) -> bool:
    return code.facts[path].lines > (code.config.rule(OversizedModule.name).max_lines or MAX_LINES)
