"""Whether a change is to blame for a finding, or has only brought an old problem to light."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ndx.analyze.project import Project
from ndx.analyze.rules.bidirectional_coupling import Crossings, crossings
from ndx.analyze.rules.catalog import RULES
from ndx.analyze.rules.import_cycle import ImportCycle
from ndx.analyze.rules.oversized_module import is_too_long
from ndx.analyze.rules.rule import import_evidence
from ndx.analyze.scan import Scan
from ndx.model.findings import SEVERITIES, Finding
from ndx.model.patch import Patch, Symbol

# Splitting or rewrapping an import adds a line or two, and that does not make a long function or file worse.
SLACK = 1.05


@dataclass(frozen=True)
class History:
    before: Scan
    after: Scan
    patch: Patch

    def follow(self, finding: Finding) -> Finding:
        """An old finding, with its files and definitions where they are now."""
        return replace(
            finding,
            files=tuple(map(self._new_path, finding.files)),
            links=tuple((self._new_path(source), self._new_path(target)) for source, target in finding.links),
            symbols=tuple(map(self._new_symbol, finding.symbols)),
        )

    def has_grown(self, earlier: Sequence[Finding], finding: Finding) -> bool:
        largest = max(each.size for each in earlier)
        rule = RULES[finding.rule]
        if isinstance(rule, ImportCycle):
            known = {path for each in earlier for path in self.follow(each).files}
            drawn_in = any(self._old_path(path) for path in set(finding.files) - known)
            is_graver = SEVERITIES.index(finding.severity) > max(SEVERITIES.index(e.severity) for e in earlier)
            return finding.size > largest or len(earlier) > 1 or drawn_in or is_graver
        if rule.measure == "lines":
            return finding.size > largest * SLACK
        return rule.measure == "members" and finding.size > largest and not self.was_there_unreported(finding)

    def was_there_unreported(self, finding: Finding) -> bool:
        """For a finding of the new scan."""
        path = self._old_path(finding.files[0])
        if self._is_loose_end(finding):
            return True
        match finding.rule:
            case "dead-module":
                return bool(path) and not self._had_use(Symbol(path, ""))
            case "dead-symbol":
                symbol = self._old_symbol(finding.symbols[0])
                return symbol is not None and not self._had_use(symbol)
            case "duplicate-function":
                return all(map(self._old_symbol, finding.symbols))
            case "oversized-module":
                return bool(path) and is_too_long(self.before.code, path)
            case "misplaced-file":
                stayed = path == finding.files[0]
                return stayed and self._neighbours(self.after, path) <= self._neighbours(self.before, path)
            case "bidirectional-coupling":
                lower, upper = self._areas(self._new_project, finding)
                crossed = self._old_crossings
                return len(crossed.get((lower, upper), ())) >= finding.size and (upper, lower) in crossed
        return False

    def _is_loose_end(self, finding: Finding) -> bool:
        """Whether it is old code that the deletion of other unused code has laid bare."""
        if not (RULES[finding.rule].family and self._deletes):
            return False
        path, name = next(iter(finding.symbols), Symbol(finding.files[0], ""))
        return bool(self._old_symbol(Symbol(path, name.partition(".")[0])) if name else self._old_path(path))

    @cached_property
    def _deletes(self) -> bool:
        """Whether the patch is a fix that removes code that was reported as unused, and moves none."""
        unused = (finding for finding in self.before.findings if RULES[finding.rule].family)
        symbols = {symbol for each in unused for symbol in each.symbols or [Symbol(each.files[0], "")]}
        files = {Symbol(path, "") for path, content in self.patch.files.items() if content is None}
        return (
            bool(self.patch.title)
            and not self.patch.moved_symbols
            and not symbols.isdisjoint({*self.patch.removed_symbols, *files})
        )

    def lingering(self, finding: Finding) -> Finding | None:
        """What is left of a finding that the new scan lacks. Two zones that lose their main direction are no better."""
        if finding.rule != "bidirectional-coupling":
            return None
        lower, upper = self._areas(self._old_project, finding)
        crossed = crossings(self._new_project)
        against = crossed.get((lower, upper), [])
        if len(against) < finding.size or (upper, lower) not in crossed:
            return None
        return replace(finding, **import_evidence(against))

    def _new_path(self, path: str) -> str:
        return self.patch.moved_files.get(path, path)

    def _new_symbol(self, symbol: Symbol) -> Symbol:
        owner, dot, method = symbol.name.partition(".")
        path, name = self.patch.follow(Symbol(symbol.path, owner))
        return Symbol(path, name + dot + method)

    def _old_path(self, path: str) -> str:
        """Empty for a file that the change made."""
        moved = (old for old, new in self.patch.moved_files.items() if new == path)
        return next(moved, path if path in self.before.code.facts else "")

    def _old_symbol(self, symbol: Symbol) -> Symbol | None:
        moved = [old for old, new in self.patch.moved_symbols.items() if new == symbol]
        code, options = self.before.code, [Symbol(self._old_path(symbol.path), symbol.name), *moved]
        return next((old for old in options if old.path in code.facts and code.definitions(old)), None)

    def _had_use(self, symbol: Symbol) -> bool:
        """Whether live code in a changed file used it. An import that nothing used is no use, nor is a comment."""
        return symbol in self._old_uses or (not symbol.name and any(use.path == symbol.path for use in self._old_uses))

    @cached_property
    def _old_uses(self) -> set[Symbol]:
        code, dead = self.before.code, self._dead
        uses = (
            (path, code.resolve(path, use))
            for path in sorted(self.patch.files.keys() & code.facts.keys())
            if Symbol(self._new_path(path), "") not in dead and Symbol(path, "") not in dead
            for statement in code.outline(path).statements
            if not any({Symbol(path, name), self._new_symbol(Symbol(path, name))} & dead for name in statement.names)
            for use in statement.references
        )
        return {symbol for _, symbol in uses if symbol}

    @cached_property
    def _dead(self) -> set[Symbol]:
        findings = (*self.before.findings, *self.after.findings)
        modules = {Symbol(each.files[0], "") for each in findings if each.rule == "dead-module"}
        return modules.union(*(each.symbols for each in findings if each.rule == "dead-symbol"))

    @staticmethod
    def _neighbours(scan: Scan, path: str) -> set[str]:
        return {edge.source for edge in scan.code.importers(path)} | {edge.target for edge in scan.code.imports(path)}

    @staticmethod
    def _areas(project: Project, finding: Finding) -> tuple[str, str]:
        source, target = finding.links[0]
        return project.zoning.area_of[source], project.zoning.area_of[target]

    @cached_property
    def _old_project(self) -> Project:
        return Project(self.before.code)

    @cached_property
    def _new_project(self) -> Project:
        return Project(self.after.code)

    @cached_property
    def _old_crossings(self) -> Crossings:
        return crossings(self._old_project)
