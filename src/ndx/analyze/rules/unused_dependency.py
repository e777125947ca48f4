import re
from collections.abc import Iterator, Sequence
from functools import partial

from ndx.analyze.dependencies.unused import UnusedPackage
from ndx.analyze.project import Project
from ndx.analyze.rules.rule import Payoff, Rule, symbol_names
from ndx.analyze.wording import listed
from ndx.model.findings import Finding, Location
from ndx.model.patch import Symbol
from ndx.model.paths import folder_of, name_of

_SAMPLE = re.compile(
    r"(?i)(?:^|/)(?:[^/]*[-_])?(?:tests?|fixtures?|templates?|examples?|samples?|vendor|node_modules)(?:[-_][^/]*)?/"
)


class UnusedDependency(Rule):
    """A package in `package.json` or `pyproject.toml` that no live code imports and nothing else needs.

    A package is in use if a script, a config, a style sheet or a string names it or one of its commands, if another
    package takes it as a peer or loads it, or if it has the types of one in use. Peer dependencies, optional ones and
    extras are never reported.

    It is `certain` only where the project's packages are installed or in `package-lock.json`, since their metadata has
    the commands, peers and import names. One that has a command or looks like a plug-in is `likely`.
    """

    name = "unused-dependency"
    type = "suggestion"
    family = "dependencies"
    why = "Each package is installed, updated and audited, whether or not anything uses it."
    example = """
        @@ package.json
         {"private": true, "dependencies": {
        -  "left-pad": "1",
           "express": "5"}}
        @@ index.js
         require("express");
    """

    def title(self, findings: Sequence[Finding]) -> str:
        names = symbol_names(findings)
        return names and f"Remove the unused {names} from {listed(sorted({each.files[0] for each in findings}))}"

    def sureness(self, finding: Finding) -> int:
        return 2

    def payoff(self, finding: Finding) -> Payoff:
        return Payoff(gain=2, minutes=1)

    def check(self, project: Project) -> Iterator[Finding]:
        code, dead = project.code, frozenset(path for path, _ in project.unused.certain(project.unused.files))
        if code.snapshot.unknown:
            return
        manifests = [path for path in code.snapshot.ordered if path.endswith(("package.json", "pyproject.toml"))]
        manifests = [path for path in manifests if not _SAMPLE.search(path) and not code.why_read_only(path)]
        # Each is imported only by a project that has such a manifest.
        if paths := [path for path in manifests if name_of(path) == "package.json"]:
            from ndx.analyze.dependencies.npm import unused_in_package_json

            yield from map(partial(self._report, project), unused_in_package_json(code, paths, dead))
        if paths := [path for path in manifests if name_of(path) == "pyproject.toml"]:
            from ndx.analyze.dependencies.python import unused_in_pyproject

            yield from map(partial(self._report, project), unused_in_pyproject(code, paths, dead))

    def _report(self, project: Project, package: UnusedPackage) -> Finding:
        path, name = package.manifest, package.name
        entry = re.compile(rf"""(?:^\s*|["']){re.escape(name)}(?![\w./-])""")
        line = next((at for at, text in enumerate(project.code.snapshot.lines(path), 1) if entry.search(text)), 1)
        use = f"used only by dead code ({listed(package.dead_importers)})" if package.dead_importers else "never used"
        return self.finding(
            [f"{path}:{name}"],
            folder_of(path) or "root",
            "warning",
            f"The {'development ' * package.is_for_development}dependency {name} in {path} is {use}",
            files=(path, *package.dead_importers),
            subjects=(f"{name_of(path)}:{name}",),
            locations=(Location(path, line, name),),
            symbols=(Symbol(path, name),),
            confidence="likely" if package.doubt else "certain",
            doubt=package.doubt,
        )
