from collections.abc import Sequence
from typing import Any, NamedTuple

from ndx.analyze.liveness.verdicts import ONLY_TESTS
from ndx.analyze.project import Project
from ndx.analyze.rules.rule import Payoff, Rule, symbol_names
from ndx.analyze.wording import some_files
from ndx.model.facts import Definition, Member
from ndx.model.findings import Finding, Location
from ndx.model.patch import Symbol
from ndx.model.paths import name_of


class Span(NamedTuple):
    line: int
    end_line: int


class UnusedCode(Rule):
    """What the rules about unused files, definitions, members and exports share. One task may mix their findings."""

    type = "suggestion"
    family = "unused code"

    def about(
        self, project: Project, symbol: Symbol, text: str, doubt: str, spans: Sequence[Span | Definition | Member]
    ) -> Finding:
        path, name = symbol
        return self.finding(
            [f"{path}:{name}"],
            project.zone(path),
            text=text,
            files=(path,),
            subjects=(f"{name_of(path)}:{name}",),
            locations=tuple(Location(path, each.line, name) for each in spans),
            symbols=(symbol,),
            size=sum(each.end_line - each.line + 1 for each in spans),
            **self.certainty(doubt),
        )

    def certainty(self, doubt: str) -> dict[str, Any]:
        return {"severity": "info", "confidence": "likely", "doubt": doubt} if doubt else {"severity": "warning"}

    def use(self, project: Project, symbol: Symbol, doubt: str) -> str:
        if symbol in project.unused.users:
            return "used only by dead code"
        return "used only by tests" if doubt == ONLY_TESTS else "never used"

    def stands_alone(self, project: Project, symbol: Symbol, doubt: str) -> bool:
        """What other likely code uses is no finding of its own: it stays or goes with that."""
        unused = project.unused
        doubts = (
            group.get(user) for user in unused.users.get(symbol, ()) for group in (unused.definitions, unused.members)
        )
        return not doubt or not any(doubts)

    def title(self, findings: Sequence[Finding]) -> str:
        paths = sorted({each.files[0] for each in findings})
        named = [each for each in findings if any(name for _, name in each.symbols)]
        if not named and len(paths) == 1:
            return f"Delete the unused module {paths[0]}"
        if len(paths) == 1:
            return f"Delete the unused {symbol_names(named)} from {paths[0]}"
        return f"Delete the unused code of {some_files(paths)}"

    def sureness(self, finding: Finding) -> int:
        return 3

    def payoff(self, finding: Finding) -> Payoff:
        """`size` is in lines. A deletion is read far faster than a change."""
        return Payoff(gain=1 + finding.size / 25, minutes=0.25 + finding.size / 200)
