from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ndx.analyze.naming import is_foundation
from ndx.analyze.project import Project
from ndx.analyze.rules.rule import Payoff, Rule, import_evidence, wrong_way_title
from ndx.analyze.zones import Zoning
from ndx.index.table import index_of
from ndx.languages.interface import Edge
from ndx.model.findings import Finding, Severity
from ndx.model.paths import folder_of, is_under, name_of, stem

MOST_AGAINST = 5
MOST_IN_A_TIE = 2
CLEAR_MAJORITY = 3
SMALL_ZONE = 5  # files; between two such zones a single import is a large share

Crossings = Mapping[tuple[str, str], list[Edge]]


class BidirectionalCoupling(Rule):
    """Two zones that import each other, where at most 5 imports run against at least 3 times as many. Between zones of
    up to 5 files any majority will do. A near tie, or coupling that a `misplaced-file` explains, is only `info`.

    Only run-time imports count. Those between a folder and its subfolder do not, nor those of a file such as `utils`,
    nor an entry point's re-exports.
    """

    name = "bidirectional-coupling"
    type = "anti-pattern"
    measure = "members"
    why = (
        "When two zones depend on each other, neither can be changed, tested or extracted alone. "
        "Removing the few imports that run the wrong way restores a one-way dependency."
    )
    example = """
        @@ ui/menu.py
         import engine.clock, engine.world
        -TITLE = "Quest"
        @@ engine/clock.py
         TICK = 1
        @@ engine/world.py
        -from ui.menu import TITLE
        +TITLE = "Quest"
    """

    def title(self, findings: Sequence[Finding]) -> str:
        return wrong_way_title(findings[0])

    def sureness(self, finding: Finding) -> int:
        return 2

    def payoff(self, finding: Finding) -> Payoff:
        return Payoff(gain=3, minutes=3 + 2 * finding.size)

    def check(self, project: Project) -> Iterator[Finding]:
        between = crossings(project)
        sizes = Counter(project.zoning.area_of[path] for path in project.own)
        for (lower, upper), against in between.items():
            if (upper, lower) in between and _is_wrong_way(project.zoning, between, sizes, lower, upper):
                along = len(between[upper, lower])
                count = "1 import runs" if len(against) == 1 else f"{len(against)} imports run"
                text = f"Bidirectional coupling between {lower} and {upper}: {count} against {along}"
                is_symptom = all(edge.source in project.strays for edge in against)
                severity: Severity = "info" if is_symptom or len(against) == along else "warning"
                details = import_evidence(against) | {"subjects": _subjects(against)}
                yield self.finding((lower, upper), lower, severity, text, **details)


def _subjects(edges: list[Edge]) -> tuple[str, ...]:
    """With the imported names, since every zone may have an `api.py` or an `__init__.py`."""
    names = {f"{name_of(edge.target)}:{edge.name}" for edge in edges if edge.name}
    return tuple(sorted({*names, *(name_of(path) for edge in edges for path in (edge.source, edge.target))}))


def _is_wrong_way(zoning: Zoning, between: Crossings, sizes: Counter[str], lower: str, upper: str) -> bool:
    def rank(area: str) -> tuple[bool, int, str]:
        users = sum(len(edges) for (_, target), edges in between.items() if target == area)
        return not is_foundation(zoning.folders.get(area, area)), -users, area

    against, along = len(between[lower, upper]), len(between[upper, lower])
    if against > min(MOST_AGAINST, along) or zoning.are_nested(lower, upper):
        return False
    if all(is_foundation(stem(edge.target)) for edge in between[lower, upper]):
        return False
    if along < CLEAR_MAJORITY * against and max(sizes[lower], sizes[upper]) > SMALL_ZONE:
        return False
    if against == along:
        return against <= MOST_IN_A_TIE and rank(lower) < rank(upper)
    return rank(lower)[0] <= rank(upper)[0]


def crossings(project: Project) -> Crossings:
    """The imports from each area to each other one."""
    code, area_of = project.code, project.zoning.area_of
    sources = {path for path in project.own if code.role(path) == "source"}
    found = defaultdict(list)
    for path in sorted(sources):
        home, is_index_file = area_of[path], code.survey(path).is_index_file(path)
        for target, edge in project.graph[path].items():
            if edge.via.reexported and path in index_of(code).entry_points:
                continue
            if (
                area_of[target] != home
                and target in sources
                and not (is_index_file and is_under(target, folder_of(path)))
            ):
                found[home, area_of[target]].append(edge)
    return found
