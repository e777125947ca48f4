import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence

from ndx.analyze.likeness import Candidate, identical_groups, similar_groups
from ndx.analyze.naming import is_translation
from ndx.analyze.project import Project
from ndx.analyze.rules.rule import Payoff, Rule, symbol_names
from ndx.analyze.wording import listed, some_files
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.model.facts import Definition
from ndx.model.findings import Finding, Location, Severity
from ndx.model.patch import Symbol
from ndx.model.paths import folder_of, name_of

FEWEST_LINES = 5
INTERFACE_FROM = 4  # different functions of one name
_MIGRATIONS = re.compile(r"(^|/)(migrations?|alembic/versions)/")


class DuplicateFunction(Rule):
    """Top-level functions in one workspace that are copies of each other.

    Identical copies (`warning`) have 5 lines or more, differ only in comments, layout and local names, and mean the
    same by each outside name. Only these are merged without a model. Near copies (`info`) have 10 lines or more and
    share 90% of their tokens. Migrations, translations, decorated functions, and names that 4 or more files each define
    their own way are left out.
    """

    name = "duplicate-function"
    type = "suggestion"
    measure = "members"
    why = "A fix to one copy is easily missed in the other, and then the two drift apart."
    example = """
        @@ posts.py
         def slug(title):
             words = title.lower().split()
             words = [word.strip(".,") for word in words]
             words = [word for word in words if word]
             return "-".join(words)
        @@ tags.py
        -def slug(title):
        -    words = title.lower().split()
        -    words = [word.strip(".,") for word in words]
        -    words = [word for word in words if word]
        -    return "-".join(words)
        +from posts import slug
    """

    def title(self, findings: Sequence[Finding]) -> str:
        names = symbol_names(findings)
        return names and f"Merge the copies of {names} in {some_files(findings[0].files)}"

    def sureness(self, finding: Finding) -> int:
        return 0 if finding.severity == "info" else 2

    def payoff(self, finding: Finding) -> Payoff:
        return Payoff(gain=1.5 * finding.size, minutes=1 + finding.size)

    def members(self, finding: Finding) -> Sequence[Hashable]:
        copies = [subject.rpartition(":") for subject in finding.subjects]
        return [(path, name) for path in finding.files for file, _, name in copies if file == name_of(path)]

    def check(self, project: Project) -> Iterator[Finding]:
        for candidates in map(_without_interfaces, _candidates(project)):
            identical = identical_groups(project.code, candidates)
            for group in identical:
                yield self._report(project, group, "warning", "are identical")
            copies = {each.symbol for group in identical for each in group}
            rest = [each for each in candidates if each.symbol not in copies]
            for group, score in similar_groups(project.code, rest):
                verdict = f"are {int(score * 100)}% alike" if score < 1 else "differ only in the globals that they use"
                yield self._report(project, group, "info", verdict)

    def _report(self, project: Project, group: Sequence[Candidate], severity: Severity, verdict: str) -> Finding:
        symbols = tuple(each.symbol for each in group)
        return self.finding(
            [f"{path}:{name}" for path, name in symbols],
            project.zone(symbols[0].path),
            severity,
            f"{_name_copies(symbols)} {verdict} ({group[0].function.code_lines} lines)",
            files=tuple(dict.fromkeys(path for path, _ in symbols)),
            subjects=tuple(sorted({f"{name_of(path)}:{name}" for path, name in symbols})),
            locations=tuple(Location(each.symbol.path, each.definition.line, each.symbol.name) for each in group),
            symbols=symbols,
            size=len(symbols),
        )


def _without_interfaces(candidates: list[Candidate]) -> list[Candidate]:
    ways = Counter(name for name, _ in {(each.symbol.name, each.function.shape) for each in candidates})
    return [each for each in candidates if ways[each.symbol.name] < INTERFACE_FROM]


def _name_copies(symbols: Sequence[Symbol]) -> str:
    paths, names = zip(*symbols, strict=True)
    if len(set(names)) == 1:
        return f"The copies of {names[0]} in {listed(paths)}"
    if len(set(paths)) == 1:
        return f"{listed(names)} in {paths[0]}"
    return listed([f"{name} in {path}" for path, name in symbols])


def _can_share(code: Codebase, path: str) -> bool:
    """A migration, or a script in a folder of scripts, stands alone. A program at the top can import its neighbours."""
    if _MIGRATIONS.search(path):
        return False
    is_at_top = folder_of(path) == code.survey(path).workspace(path)
    return code.role(path) == "source" or (is_at_top and path in index_of(code).entry_points)


def _candidates(project: Project) -> list[list[Candidate]]:
    """A list for each workspace and language: packages that ship apart cannot simply share a function."""
    code, dead_symbols = project.code, project.unused.certain(project.unused.definitions)
    found = defaultdict(list)
    for path in sorted(set(project.sound).difference(path for path, _ in project.unused.certain(project.unused.files))):
        facts, survey = code.facts[path], code.survey(path)
        functions = [each for each in facts.functions if each.shape and each.code_lines >= FEWEST_LINES]
        if not functions or not _can_share(code, path) or is_translation(path):
            continue
        plain: dict[str, Definition | None] = {}
        for definition in facts.definitions:
            plain[definition.name] = definition if definition.plain and definition.name not in plain else None
        for function in functions:
            if (only := plain.get(function.name)) and (symbol := Symbol(path, function.name)) not in dead_symbols:
                found[survey, survey.workspace(path)].append(
                    Candidate(symbol, only, function, facts.words_of(symbol.name))
                )
    return list(found.values())
