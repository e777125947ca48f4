from collections.abc import Iterator, Sequence

from ndx.analyze.project import Project
from ndx.analyze.rules.rule import Payoff, Rule
from ndx.model.findings import Finding, Location
from ndx.model.paths import name_of


class MisplacedFile(Rule):
    """A file that has nothing to do with its own folder and everything to do with one other.

    All its importers (at least 2; tests do not count) are in one other zone, and so are most of the files that it
    imports (at least 1). It imports nothing from its own zone, and the other zone has no use for most of its
    neighbours. The finding gives the path that it would have there.

    Never reported: a test, an entry point, a folder's face, a file that finds data from its own position, and a file in
    a folder that gathers files by kind, such as `utils`, `shared` or `hooks`. A library's public module keeps its old
    path working.
    """

    name = "misplaced-file"
    type = "move-file"
    why = "People look for a file beside the code that it works with. Elsewhere, it only ties two folders together."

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
