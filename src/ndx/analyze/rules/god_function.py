from collections.abc import Iterator, Sequence

from ndx.analyze.naming import is_translation
from ndx.analyze.project import Project
from ndx.analyze.rules.rule import Payoff, Rule, symbol_names
from ndx.analyze.wording import counted
from ndx.model.config import RuleSettings
from ndx.model.facts import Function
from ndx.model.findings import Finding, Location
from ndx.model.patch import Symbol
from ndx.model.paths import name_of

MAX_LINES = 100
MAX_BRANCHES = 40
FLAT_BRANCHES = 20


class GodFunction(Rule):
    """A function with more than `max-lines` lines of code (100) or `max-branches` decision points (40). A long one with
    under 20 decision points is a table or a list of steps, and is reported only if you set `max-lines`.
    """

    name = "god-function"
    type = "anti-pattern"
    measure = "lines"
    why = "A very long function with many branches is hard to read, to test path by path, and to change safely."
    example = """
        @@ report.py
        +def rows(data):
        +    ...  # 25 more lines with branches
         def render(data):
        -    ...  # 25 more lines with branches
        +    rows(data)
             ...  # 25 more lines with branches
    """

    def title(self, findings: Sequence[Finding]) -> str:
        names = symbol_names(findings)
        return names and f"Break up {names} in {findings[0].files[0]}"

    def payoff(self, finding: Finding) -> Payoff:
        return Payoff(gain=finding.size / 25, minutes=finding.size / 10)

    def check(self, project: Project) -> Iterator[Finding]:
        settings = project.code.config.rule(self.name)
        for path in (path for path in project.sound if not is_translation(path)):
            functions = project.code.facts[path].functions
            # One finding for a name: a getter and its setter share theirs.
            for function in {each.name: each for each in functions if is_too_much(each, settings)}.values():
                measures = f"{function.code_lines} lines of code and {counted(function.branches, 'decision point')}"
                yield self.finding(
                    [f"{path}:{function.name}"],
                    project.zone(path),
                    "warning",
                    f"{function.name} in {path} has {measures}",
                    files=(path,),
                    subjects=(f"{name_of(path)}:{function.name}",),
                    locations=(Location(path, function.line, function.name),),
                    symbols=(Symbol(path, function.name),),
                    size=function.code_lines,
                )


def is_too_much(function: Function, settings: RuleSettings) -> bool:
    if function.branches > (settings.max_branches or MAX_BRANCHES):
        return True
    if settings.max_lines:
        return function.code_lines > settings.max_lines
    return function.code_lines > MAX_LINES and function.branches >= FLAT_BRANCHES
