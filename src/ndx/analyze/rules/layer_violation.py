import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from ndx.analyze.contracts import Contract, Layer, read_contracts
from ndx.analyze.project import Project
from ndx.analyze.rules.rule import Payoff, Rule, import_evidence, wrong_way_title
from ndx.analyze.wording import listed
from ndx.languages.codebase import Codebase
from ndx.languages.interface import Edge
from ndx.model.findings import Finding
from ndx.model.paths import folders_above
from ndx.model.patterns import matcher


class _Place(NamedTuple):
    depth: int  # 0 for the highest layer
    name: str


class _Violation(NamedTuple):
    edge: Edge
    lower: str
    upper: str


class LayerViolation(Rule):
    """A file that imports from a layer above its own. Tests, type-only imports and files in no layer are free.

    The layers are those of `layers` in [the config](configuration.md), where a file belongs to the most specific name
    that matches it. Without that key, the project's import-linter `layers` contracts apply, for direct imports.
    """

    name = "layer-violation"
    type = "anti-pattern"
    measure = "members"
    why = (
        "The project has decided which way its dependencies run. "
        "An import that runs upwards ties a foundation to the code that is built on it."
    )
    example = """
        @@ .rex/config.yml
         layers: [web, db]
        @@ db.py
        -from web import PAGE_SIZE
        +PAGE_SIZE = 20
        @@ web.py
        -PAGE_SIZE = 20
        +from db import PAGE_SIZE
    """

    def title(self, findings: Sequence[Finding]) -> str:
        return wrong_way_title(findings[0])

    def sureness(self, finding: Finding) -> int:
        return 2

    def payoff(self, finding: Finding) -> Payoff:
        return Payoff(gain=6, minutes=3 + 2 * finding.size)

    def check(self, project: Project) -> Iterator[Finding | str]:
        code = project.code
        configured = tuple(Layer((each,) if isinstance(each, str) else each) for each in code.config.layers)
        found: defaultdict[str, dict[str, _Violation]] = defaultdict(dict)  # by importer, then by imported file
        for contract in [Contract(configured)] if configured else read_contracts(code.snapshot):
            places = _places(project, contract)
            for edge in _violations(project, contract, places):
                violation = _Violation(edge, places[edge.source].name, places[edge.target].name)
                found[edge.source].setdefault(edge.target, violation)
            used = {place.name for place in places.values()}
            if unused := [name for layer in configured for name in layer.names if name not in used]:
                yield f"No file is in {listed(unused)}. Check `layers` in `.rex/config.yml`."
        for path, violations in found.items():
            edges, lower, upper = zip(*violations.values(), strict=True)
            rule = f"{lower[0]} may not depend on {listed(sorted(set(upper)))}"
            text = f"{path} imports {listed(list(violations))}, but {rule}"
            yield self.finding([path, *violations], project.zone(path), "critical", text, **import_evidence(edges))


def _violations(project: Project, contract: Contract, places: Mapping[str, _Place]) -> Iterator[Edge]:
    code = project.code
    for path in filter(places.__contains__, project.sound):
        own = places[path]
        for edge in code.imports(path):
            other = places.get(edge.target, own)
            is_rival = other.depth == own.depth and other != own and contract.layers[own.depth].independent
            counts = contract.counts_types or edge.kind != "type"
            if (other.depth < own.depth or is_rival) and counts and not _is_ignored(code, contract, edge):
                yield edge


def _is_ignored(code: Codebase, contract: Contract, edge: Edge) -> bool:
    def matches(pattern: str, path: str) -> bool:
        return any(re.fullmatch(pattern, name) for name in code.survey(path).spellings(path))

    return any(matches(source, edge.source) and matches(target, edge.target) for source, target in contract.ignored)


def _places(project: Project, contract: Contract) -> dict[str, _Place]:
    named = [_Place(depth, name) for depth, layer in enumerate(contract.layers) for name in layer.names]
    index = {place.name.removeprefix("./").strip("/"): place for place in named}
    zones = {folder: index[zone] for zone, folder in project.zoning.folders.items() if zone in index}
    index = zones | index
    patterns = [(matcher([place.name]), place) for place in named if "*" in place.name]
    places = {}
    for path in project.code.paths:
        matches = [index[name] for name in _names_of(project, path) if name in index]
        if matches := matches + [place for is_match, place in patterns if is_match(path)]:
            places[path] = matches[0]
    return places


def _names_of(project: Project, path: str) -> list[str]:
    """All that a layer could be called to hold this file, the most specific first."""
    levels = [(path, path.rpartition(".")[0]), *((folder,) for folder in folders_above(path))]
    ranked = [(height, name) for height, names in enumerate(levels) for name in names]
    is_index_file = project.code.survey(path).is_index_file(path)
    for spelling in project.code.survey(path).spellings(path):
        parts = spelling.split(".")
        ranked += [(height + is_index_file, ".".join(parts[: len(parts) - height])) for height in range(len(parts))]
    zone = project.zone(path)
    own_zone = [] if project.zoning.folders.get(zone) else [(0.5, zone)]
    return [name for _, name in sorted([*ranked, *own_zone])]
