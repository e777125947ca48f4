from collections import Counter
from collections.abc import Hashable, Iterator, Sequence

from ndx.analyze.graph import cyclic_components, shortest_loop
from ndx.analyze.project import Project
from ndx.analyze.rules.dead_code import DeadModule
from ndx.analyze.rules.rule import Payoff, Rule, import_evidence
from ndx.analyze.wording import some_files
from ndx.model.findings import Finding, Severity
from ndx.model.patch import Symbol


class ImportCycle(Rule):
    """Files that import each other at run time, directly or through others. The finding shows a shortest loop, and its
    `cut` in the JSON lists a few imports whose removal would end the cycle.

    It is `critical` if a loop runs while the files load, a `warning` if each needs a lazy import, and `info` among dead
    files. Type-only imports, imports under a main guard and cycles of tests alone do not count.
    """

    name = "import-cycle"
    type = "anti-pattern"
    measure = "members"
    why = (
        "Files in a cycle cannot be understood, tested or reused apart. They often load in one order only, "
        "so a harmless change to an import can break start-up."
    )
    example = """
        @@ cart.py
         import tax
        -RATE = 0.2
        @@ tax.py
        -from cart import RATE
        +RATE = 0.2
    """

    def title(self, findings: Sequence[Finding]) -> str:
        return f"Break the import cycle of {some_files(findings[0].files)}"

    def sureness(self, finding: Finding) -> int:
        return 3

    def payoff(self, finding: Finding) -> Payoff:
        return Payoff(gain=6 + 2 * min(len(finding.files), 20), minutes=4)

    def members(self, finding: Finding) -> Sequence[Hashable]:
        return finding.files

    def check(self, project: Project) -> Iterator[Finding]:
        for component in cyclic_components(project.graph):
            if not project.own.isdisjoint(component):
                yield self._report(project, component)

    def _report(self, project: Project, component: tuple[str, ...]) -> Finding:
        graph = project.graph
        eager = {path: [each.target for each in graph[path].values() if each.kind == "eager"] for path in component}
        on_load = [path for group in cyclic_components(eager) for path in group]
        loop = shortest_loop(eager, on_load) if on_load else shortest_loop(graph, component)
        edges = [graph[source][target] for source, target in zip(loop, (*loop[1:], loop[0]), strict=True)]
        route = " → ".join((*loop, loop[0]))
        text = f"Import cycle: {route}"
        if len(loop) < len(component):
            text = f"Import cycle among {len(component)} files, such as {route}"
        severity: Severity = "critical" if on_load else "warning"
        if project.code.config.rule(DeadModule.name).enabled and all(
            project.unused.files.get(Symbol(path, "")) == "" for path in component
        ):
            severity = "info"
        scope = Counter(map(project.zone, component)).most_common(1)[0][0]
        details = import_evidence(edges) | {"files": component, "size": len(component)}
        return self.finding(component, scope, severity, text, **details)
