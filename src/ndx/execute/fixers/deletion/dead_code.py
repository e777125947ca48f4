"""The unused files, definitions and members of one scan, and which of them use which."""

from collections.abc import Collection, Iterator, Sequence
from functools import cache

from ndx.analyze.liveness.verdicts import USED_BY_DOUBTED
from ndx.analyze.project import Project
from ndx.analyze.scan import Scan
from ndx.index.rows import Row
from ndx.index.table import index_of
from ndx.model.findings import Finding
from ndx.model.patch import Symbol
from ndx.model.paths import name_of

DELETED = ("dead-module", "dead-symbol", "dead-member")


def subject_of(finding: Finding) -> Symbol:
    """A file is a symbol with no name."""
    return Symbol(finding.files[0], "") if finding.rule == "dead-module" else finding.symbols[0]


def holders(symbol: Symbol) -> tuple[Symbol, ...]:
    """Its file, its class if it is a member, and itself."""
    return Symbol(symbol.path, ""), Symbol(symbol.path, symbol.name.partition(".")[0]), symbol


def is_among(symbol: Symbol, others: Collection[Symbol]) -> bool:
    return any(each in others for each in holders(symbol))


def label(symbol: Symbol) -> str:
    return symbol.name or name_of(symbol.path)


class DeadCode:
    def __init__(self, scan: Scan, assigned: Sequence[Finding], live: Collection[Symbol]) -> None:
        """`live` was seen to run, whatever the scan says."""
        self._code, self._index = scan.code, index_of(scan.code)
        unused = Project(scan.code).unused
        self._users = unused.users
        self.findings = {subject_of(each): each for each in scan.findings if each.rule in DELETED}
        # The findings have the last word, since they take the history into account.
        self.doubts = {**unused.files, **unused.definitions, **unused.members}
        self.doubts |= {symbol: finding.doubt for symbol, finding in self.findings.items()}
        # A person who asks for a `likely` finding has accepted its doubt. A doubt about a user goes with the user.
        accepted = {"", USED_BY_DOUBTED, *(finding.doubt for finding in assigned)}
        running = {holder for symbol in live for holder in holders(symbol)}
        self._may_go = {symbol for symbol, doubt in self.doubts.items() if doubt in accepted} - running
        self.references = cache(self._references)

    def may_go(self, symbol: Symbol) -> bool:
        return self.with_users([symbol]) <= self._may_go

    def with_users(self, symbols: Collection[Symbol]) -> set[Symbol]:
        """And the dead code that could not do without them."""
        found = set(symbols)
        while more := {user for symbol in found for user in self._users.get(symbol, ())} - found:
            found |= more
        return found

    def with_helpers(self, symbols: set[Symbol]) -> set[Symbol]:
        """And what only they use."""
        going = set(symbols)
        while more := {each for each in self._may_go - going if not going.isdisjoint(self._users.get(each, ()))}:
            going |= more
        while needed := {each for each in going - symbols if not self._users[each] <= going}:
            going -= needed
        return going

    def _references(self, symbol: Symbol) -> list[Row]:
        rows = self._index.references_to(symbol if symbol.name else symbol.path)
        return [row for row in rows if row.path in self._code.facts and row.kind not in ("escape", "computed")]

    def references_that_stay(self, going: Collection[Symbol]) -> Iterator[tuple[Symbol, Row]]:
        """To each of these, from the rest of the project."""
        for symbol in sorted(going):
            rows = self.references(symbol)
            yield from ((symbol, row) for row in rows if not is_among(Symbol(row.path, row.owner), going))
