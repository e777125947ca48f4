from collections.abc import Iterator, Sequence

from ndx.analyze.project import Project
from ndx.analyze.rules.rule import Payoff, Rule
from ndx.model.findings import Finding, Location
from ndx.model.paths import name_of


class MisplacedFile(Rule):
    """A file that imports nothing from its own zone, while all its importers (2 or more) and most of its imports are in
    one other zone.

    Entry points, `__init__.py` and index files, files that locate data from their own path, and folders such as `utils`
    or `hooks` are left out.
    """

    name = "misplaced-file"
    type = "move-file"
    why = "People look for a file beside the code that it works with. Elsewhere, it only ties two folders together."
    example = """
        @@ rota/shifts.py
         HOURS = 8
        @@ rota/fees.py -> members/fees.py
         from members.tiers import TIERS
        @@ members/tiers.py
         TIERS = 3
        @@ members/join.py
        -import rota.fees
        +import members.fees
        @@ members/renew.py
        -import rota.fees
        +import members.fees
    """

    def title(self, findings: Sequence[Finding]) -> str:
        return findings[0].destination and f"Move {findings[0].files[0]} to {findings[0].destination}"

    def sureness(self, finding: Finding) -> int:
        return 2

    def payoff(self, finding: Finding) -> Payoff:
        return Payoff(gain=2, minutes=2 + len(finding.locations) / 4)

    def check(self, project: Project) -> Iterator[Finding]:
        for path, (folder, importers) in project.strays.items():
            lines = {edge.source: edge.via.line for edge in reversed(project.code.importers(path))}
            yield self.finding(
                [path],
                project.zone(path),
                "warning",
                f"{path} belongs in {folder}: all {len(importers)} of its importers are there, and so is what it needs",
                files=(path,),
                locations=(Location(path, 1), *(Location(each, lines[each], f"imports {path}") for each in importers)),
                destination=f"{folder}/{name_of(path)}",
            )
