"""Findings that describe the code and ask for no change."""

from collections import Counter
from collections.abc import Iterator

from ndx.analyze.project import Project
from ndx.analyze.rules.rule import Rule
from ndx.analyze.wording import counted, listed
from ndx.index.table import index_of
from ndx.model.findings import Finding, Location

SMALLEST_HUB = 10
MOST_HUBS = 10
SMALLEST_BARREL = 3


class ZoneCohesion(Rule):
    """The share of a zone's imports that stay inside it (cohesion), and of its files that import from outside
    (coupling).
    """

    name = "zone-cohesion"
    type = "observation"
    why = "A zone with high cohesion and low coupling can be understood and changed on its own."

    def check(self, project: Project) -> Iterator[Finding]:
        for zone in project.zones:
            if len(zone.files) > 1 and project.traffic[zone.id] and not project.own.isdisjoint(zone.files):
                text = f"Cohesion is {zone.cohesion:.2f} and coupling is {zone.coupling:.2f} in {zone.id}"
                yield self.finding([zone.id], zone.id, "info", text, subjects=(zone.id,), size=len(zone.files))


class ZoneDependency(Rule):
    """The zones that a zone imports from, the most used first."""

    name = "zone-dependency"
    type = "relationship"
    why = "The dependencies between zones are the architecture as it is built."

    def check(self, project: Project) -> Iterator[Finding]:
        for zone in project.zones:
            imports = project.traffic[zone.id].most_common()
            others = [f"{other} ({counted(count, 'import')})" for other, count in imports if other != zone.id]
            if others and not project.own.isdisjoint(zone.files):
                text = f"{zone.id} depends on {listed(others, 5)}"
                yield self.finding([zone.id], zone.id, "info", text, subjects=(zone.id,), size=len(others))


class Hub(Rule):
    """One of the 10 files with the most importers, if it has 10 or more."""

    name = "hub"
    type = "pattern"
    why = "A change to a hub reaches much of the project."

    def check(self, project: Project) -> Iterator[Finding]:
        importers = Counter(target for path in project.sound for target in project.graph[path] if target in project.own)
        for path, count in importers.most_common(MOST_HUBS):
            if count >= SMALLEST_HUB:
                yield _about_file(self, project, path, f"{path} is a hub: {count} files import it", count)


class Barrel(Rule):
    """An `__init__.py` or index file that only passes on names, from 3 files or more."""

    name = "barrel"
    type = "pattern"
    why = "Importing one name from a barrel loads everything behind it, which is how many cycles start."

    def check(self, project: Project) -> Iterator[Finding]:
        for path in project.sound:
            count = len(project.graph[path])
            if count >= SMALLEST_BARREL and project.code.survey(path).is_index_file(path):
                kinds = {definition.kind for definition in project.code.facts[path].definitions}
                if kinds.isdisjoint({"function", "class"}):
                    yield _about_file(self, project, path, f"{path} is a barrel over {count} files", count)


class EntryPoint(Rule):
    """The files that start the program or that a framework finds. Add a missing one to `entry-points` in the config."""

    name = "entry-point"
    type = "pattern"
    why = "Entry points decide what counts as used."

    def check(self, project: Project) -> Iterator[Finding]:
        reasons = index_of(project.code).entry_points
        for zone in project.zones:
            if files := tuple(path for path in zone.files if path in reasons and path in project.own):
                text = f"{'Entry point' if len(files) == 1 else 'Entry points'} of {zone.id}: {listed(files)}"
                locations = tuple(Location(path, 1, reasons[path]) for path in files)
                yield self.finding([zone.id], zone.id, "info", text, files=files, locations=locations, size=len(files))


def _about_file(rule: Rule, project: Project, path: str, text: str, size: int) -> Finding:
    locations = (Location(path, 1),)
    return rule.finding([path], project.zone(path), "info", text, files=(path,), locations=locations, size=size)
