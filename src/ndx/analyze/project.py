"""A codebase as the rules see it: what several of them need, worked out once."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import cached_property

from ndx.analyze.liveness.unused import Unused, find_unused
from ndx.analyze.placement import Placement, Stray
from ndx.analyze.scan import Zone
from ndx.analyze.zones import Zoning, zone_files
from ndx.languages.codebase import Codebase
from ndx.languages.interface import Edge

_EXAMPLES = ("example/", "examples/", "samples/")  # each is meant to be read alone, so they repeat themselves


class Project:
    def __init__(self, code: Codebase) -> None:
        self.code = code

    @cached_property
    def own(self) -> frozenset[str]:
        """The files that findings may be about: not tests or examples, and not generated, vendored or excluded."""
        code = self.code
        paths = (path for path in code.paths if code.role(path) in ("source", "script"))
        return frozenset(path for path in paths if not path.startswith(_EXAMPLES) and not code.is_excluded(path))

    @cached_property
    def sound(self) -> tuple[str, ...]:
        """Those of them that parse, sorted."""
        return tuple(path for path in self.code.paths if path in self.own and not self.code.facts[path].error)

    @cached_property
    def graph(self) -> Mapping[str, Mapping[str, Edge]]:
        """For each file and each other file that it imports at run time, the first such import; an eager one first."""
        graph: dict[str, dict[str, Edge]] = {}
        for path in self.code.paths:
            targets = graph[path] = {}
            for edge in self.code.imports(path):
                known = targets.get(edge.target)
                if (known is None or known.kind != edge.kind == "eager") and edge.runs and edge.target != path:
                    targets[edge.target] = edge
        return graph

    @cached_property
    def zoning(self) -> Zoning:
        return zone_files(self.code)

    def zone(self, path: str) -> str:
        return self.zoning.zone_of[path]

    @cached_property
    def traffic(self) -> Mapping[str, Counter[str]]:
        """How many run-time imports go from each zone to each zone, itself included."""
        zone_of = self.zoning.zone_of
        return {
            zone: Counter(zone_of[target] for path in files for target in self.graph[path])
            for zone, files in self._members.items()
        }

    @cached_property
    def zones(self) -> tuple[Zone, ...]:
        return tuple(self._measure(zone, files) for zone, files in sorted(self._members.items()))

    @cached_property
    def unused(self) -> Unused:
        return find_unused(self.code, self.sound)

    @cached_property
    def strays(self) -> Mapping[str, Stray]:
        return Placement(self.code, self.zoning, self.sound).strays()

    @cached_property
    def _members(self) -> Mapping[str, list[str]]:
        members = defaultdict(list)
        for path in self.code.paths:
            members[self.zone(path)].append(path)
        return members

    def _measure(self, zone: str, files: list[str]) -> Zone:
        imports = self.traffic[zone]
        cohesion = imports[zone] / imports.total() if imports else 1.0
        reaching_out = sum(any(self.zone(target) != zone for target in self.graph[path]) for path in files)
        return Zone(zone, tuple(files), round(cohesion, 2), round(reaching_out / len(files), 2))
