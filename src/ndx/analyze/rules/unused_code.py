from collections.abc import Sequence

from ndx.analyze.rules.rule import Payoff, Rule, symbol_names
from ndx.analyze.wording import some_files
from ndx.model.findings import Finding


class UnusedCode(Rule):
    """What the rules about unused files, definitions, members and exports share. One task may mix their findings."""

    family = "unused code"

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
