"""What nothing uses, and how sure that is.

Life spreads in rounds: from the roots, then from the tests, then from all that is in doubt. What the first round
leaves is reported. What the last one leaves is certain, so nothing that stays can refer to it.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from msgspec import Struct

from ndx.analyze.liveness.definitions import DefinitionJudge
from ndx.analyze.liveness.exports import untaken_exports
from ndx.analyze.liveness.files import FileJudge
from ndx.analyze.liveness.loaders import Loaders
from ndx.analyze.liveness.members import MemberJudge
from ndx.analyze.liveness.reach import Reach
from ndx.analyze.liveness.roots import hold_back, is_test, plant_roots, serves_tests
from ndx.analyze.liveness.verdicts import ONLY_TESTS, UNDECLARED, USED_BY_DOUBTED, Judge
from ndx.analyze.wording import listed
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.registry import language_of
from ndx.model.patch import Symbol
from ndx.model.paths import ending

_MAY_NAME_CODE = frozenset({".ipynb", ".toml", ".cfg", ".ini", ".yml", ".yaml", ".sh", ".html"})


class Unused(Struct, frozen=True):
    """Each with its doubt, which is empty where it is certain. A file is a symbol with no name."""

    files: Mapping[Symbol, str] = {}
    definitions: Mapping[Symbol, str] = {}  # in files that are live
    members: Mapping[Symbol, str] = {}  # of definitions that are live
    exports: Mapping[Symbol, str] = {}  # of definitions that are live, by the exported name
    users: Mapping[Symbol, set[Symbol]] = {}  # the others of these that refer to each
    notes: tuple[str, ...] = ()
    causes: Mapping[Symbol, Symbol | str] = {}  # for what is live: the code that first reached it, or why it is a root

    @staticmethod
    def certain(found: Mapping[Symbol, str]) -> set[Symbol]:
        return {symbol for symbol, doubt in found.items() if not doubt}


def find_unused(code: Codebase, suspects: Collection[str]) -> Unused:
    """Only the suspects can be dead, or hold what is; every other file is a user."""
    if hidden := sorted(path for path in code.snapshot.unknown if language_of(path) or ending(path) in _MAY_NAME_CODE):
        return Unused(notes=(f"Dead code is not reported, because {listed(hidden)} could not be read.",))
    return _Search(code, frozenset(path for path in suspects if not serves_tests(path))).run()


class _Search:
    def __init__(self, code: Codebase, suspects: frozenset[str]) -> None:
        self._code, self._suspects = code, suspects
        self._reach = reach = Reach(index_of(code))
        self._loaders = Loaders(reach)
        self._files = FileJudge(reach, self._loaders)
        self._definitions = DefinitionJudge(reach, self._loaders, self._files)
        self._members = MemberJudge(reach)
        self._judges: tuple[Judge, ...] = (self._files, self._definitions, self._members)
        self._doubts: dict[Symbol, str] = {}

    def run(self) -> Unused:
        reach = self._reach
        notes = list(plant_roots(reach, self._suspects))
        self._settle()
        notes += hold_back(reach, self._suspects)
        self._settle()
        groups = [self._candidates(judge) for judge in self._judges]
        found = {symbol: judge for judge, symbols in zip(self._judges, groups, strict=True) for symbol in symbols}
        users, offered, causes = _users(reach, found), set(reach.offered), dict(reach.causes)
        live = sorted(reach.files & self._suspects)
        if found:
            self._weigh(found, users)
        for symbol in found:
            reach.keep(symbol)
        self._spread_tests()
        reach.offered = offered
        exports = untaken_exports(reach, self._definitions, live, found)
        files, definitions, members = ({each: self._doubts.get(each, "") for each in group} for group in groups)
        return Unused(files, definitions, members, exports, users, tuple(notes), causes)

    def _candidates(self, judge: Judge) -> list[Symbol]:
        return [symbol for symbol in judge.candidates() if symbol.path in self._suspects]

    def _settle(self) -> None:
        """Revives what there is evidence for, and what that uses, until nothing changes. The cheapest comes first."""
        reach = self._reach
        while True:
            self._spread()
            candidates = [(judge, symbol) for judge in self._judges for symbol in self._candidates(judge)]
            named = [symbol for judge, symbol in candidates if judge.is_named(symbol)]
            revived = named or [symbol for judge, symbol in candidates if judge.is_kept(symbol)]
            revived = revived or [
                Symbol(path, "") for path in self._files.needed_index_files() if path in self._suspects
            ]
            reach.cause = (
                "named in a string, a config or a doc" if named else "kept by a convention, a mark or its effect"
            )
            for symbol in revived:
                reach.use(symbol)
                if not symbol.name:
                    reach.offer(symbol.path)
            if not revived and not reach.is_spreading:
                return

    def _spread(self) -> None:
        while self._reach.is_spreading:
            self._reach.spread()
            self._loaders.follow()

    def _spread_tests(self) -> None:
        for path in self._code.paths:
            if is_test(self._reach, path):
                self._reach.keep(Symbol(path, ""))
        self._spread()

    def _weigh(self, found: Mapping[Symbol, Judge], users: Mapping[Symbol, set[Symbol]]) -> None:
        own = {symbol: judge.doubt(symbol) for symbol, judge in found.items()}
        self._spread_tests()
        tested = [symbol for symbol in found if self._is_reached(symbol) or found[symbol].is_named(symbol)]
        self._add_doubts({symbol: doubt for symbol, doubt in own.items() if doubt})
        self._add_doubts(dict.fromkeys(tested, ONLY_TESTS))
        self._close(found)
        left = [symbol for symbol in found if symbol not in self._doubts]
        handed = {each for each in left if found[each] is self._members and self._members.could_be_handed_out(each)}
        undeclared = [symbol for symbol in left if symbol in handed or self._is_importable(symbol)]
        self._add_doubts({each: USED_BY_DOUBTED if users.get(each) else UNDECLARED for each in undeclared})
        self._close(found)

    def _close(self, found: Mapping[Symbol, Judge]) -> None:
        """What the code in doubt refers to is in doubt too."""
        while True:
            self._settle()
            left = [symbol for symbol in found if symbol not in self._doubts]
            more = {each: USED_BY_DOUBTED if self._is_reached(each) else found[each].doubt(each) for each in left}
            if not any(more.values()):
                return
            self._add_doubts({symbol: doubt for symbol, doubt in more.items() if doubt})

    def _add_doubts(self, doubts: Mapping[Symbol, str]) -> None:
        for symbol, doubt in doubts.items():
            self._doubts.setdefault(symbol, doubt)
            self._reach.keep(symbol)

    def _is_reached(self, symbol: Symbol) -> bool:
        return symbol in self._reach.symbols if symbol.name else symbol.path in self._reach.files

    def _is_importable(self, symbol: Symbol) -> bool:
        """From a published application, by a name that does not say that it is private."""
        survey, is_plain = self._code.survey(symbol.path), not symbol.name.rpartition(".")[2].startswith(("_", "#"))
        if self._reach.index.kind(symbol.path).kind == "library" or not survey.is_public(symbol.path):
            return False
        return not symbol.name or (is_plain and symbol.name.partition(".")[0] in survey.public_names(symbol.path))


def _users(reach: Reach, found: Collection[Symbol]) -> dict[Symbol, set[Symbol]]:
    members = defaultdict(list)
    for symbol in found:
        if "." in symbol.name:
            members[symbol.name.rpartition(".")[2].lstrip("#")].append(symbol)
    users = defaultdict(set)
    for symbol in found:
        for used in _used_by(reach, symbol, members):
            for each in (used, Symbol(used.path, "")):
                if each in found and each != symbol:
                    users[each].add(symbol)
    return dict(users)


def _used_by(reach: Reach, symbol: Symbol, members: Mapping[str, list[Symbol]]) -> Iterator[Symbol]:
    path, name = symbol
    yield from (Symbol(edge.target, "") for edge in reach.code.imports(path) if not name)
    for usage in reach.code.facts[path].usage:
        if name in ("", usage.owner, usage.owner.partition(".")[0]):
            yield from (each.symbol for each in reach.index.uses(path).in_code(usage.names))
            yield from (each for word in usage.names.replace(".", " ").split() for each in members.get(word, ()))
