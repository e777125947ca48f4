"""The ways in which a member is used without anything reading its name."""

from collections import Counter, defaultdict
from functools import cached_property

from ndx.analyze.liveness.heard import fits_fragment
from ndx.analyze.liveness.member_doubts import MemberDoubts
from ndx.analyze.liveness.reach import Reach
from ndx.analyze.liveness.shapes import conventional_shape
from ndx.analyze.wording import words
from ndx.index.marks import mark_of
from ndx.index.outside import OutsideFiles
from ndx.model.facts import Member
from ndx.model.patch import Symbol

_PLAIN_DECORATORS = words("property cached_property staticmethod classmethod setter deleter cache lru_cache")
# They use no member of a subclass but those that they have themselves, or the protocols' below.
_PLAIN_BASES = words("ABC Generic NamedTuple Enum IntEnum StrEnum Flag IntFlag Error TypeError RangeError")
# What the languages and their libraries call on any object that they are handed.
_PROTOCOLS = words(
    "read read1 readinto readline readlines write writelines flush close seek tell truncate fileno isatty readable "
    "writable seekable closed encoding keys values items get send throw asend athrow aclose acquire release filter "
    "format find_spec find_module create_module exec_module load_module invalidate_caches find_distributions toJSON "
    "toString valueOf then next return handleEvent length _asdict handle emit level on once end numerator "
    "denominator as_integer_ratio start pull cancel transform"
)


class MemberJudge:
    def __init__(self, reach: Reach) -> None:
        self._reach, self._code, self._index, self._heard = reach, reach.code, reach.index, reach.heard
        self._unreferenced: dict[Symbol, set[str]] = {}
        self._namesakes: Counter[str] = Counter()
        self._family = reach.index.classes.family
        self._doubts = MemberDoubts(reach)

    def candidates(self) -> list[Symbol]:
        found = sorted({each for some in self._reach.waiting.values() for each in some} - self._reach.symbols)
        self._unreferenced = defaultdict(set)
        for symbol in found:
            self._unreferenced[_owner(symbol)].add(self._member(symbol).name)
        self._namesakes = Counter(name for names in self._unreferenced.values() for name in names)
        return found

    def is_named(self, symbol: Symbol) -> bool:
        member, owner, outside = self._member(symbol), _owner(symbol), OutsideFiles.of(self._code)
        name = member.name.lstrip("#")
        if (
            not name.isascii()
            or name in _PROTOCOLS
            or name in self._declared
            or name in outside.config_words
            or name in outside.doc_words
        ):
            return True
        if f"_{owner.name.lstrip('_')}{name}" in self._heard.attributes or outside.is_ignored(name):
            return True
        if name in self._heard.words and (member.kind not in ("method", "property") or self._is_named_in_class(symbol)):
            return True
        return any(self._is_picked_by(fragment, owner) for fragment in self._heard.fragments_for(name))

    @cached_property
    def _declared(self) -> set[str]:
        """The members of the project's own protocols, which `isinstance` may look for in any class."""
        files = self._code.facts.items()
        protocols = (
            Symbol(path, each.name)
            for path, facts in files
            for each in facts.definitions
            if "Protocol" in "".join(each.bases)
        )
        return {member.name for each in protocols for member in self._index.members(each)}

    def _is_picked_by(self, fragment: str, owner: Symbol) -> bool:
        """Its class looks members up by the string, or most of those that fit it have no other reference."""
        fitting = [each.name for each in self._index.members(owner) if fits_fragment(each.name, fragment)]
        is_convention = len(self._unreferenced[owner].intersection(fitting)) * 3 >= len(fitting) * 2
        return is_convention or self._heard.picks_member(fragment, self._family(owner))

    def is_kept(self, symbol: Symbol) -> bool:
        member, owner = self._member(symbol), _owner(symbol)
        namesakes = [
            each
            for relative in self._family(owner)
            for each in self._index.members(relative)
            if each.name == member.name
        ]
        if any(name.rpartition(".")[2] not in _PLAIN_DECORATORS for each in namesakes for name in each.decorators):
            return True
        if (
            len({each.owner for each in namesakes}) > 1
            or mark_of(self._code, symbol.path, member.line, member.end_line) == "keep"
        ):
            return True
        if member.kind in ("enum member", "object member"):
            return self._is_read_whole(owner, member)
        if self._index.frameworks.uses_member(symbol.path, member.name) or self._has_unseen_user(owner, member):
            return True
        if not member.private and (self._index.is_public(owner) or self._is_taken_by_a_host(owner)):
            return True
        if self._namesakes[member.name] > 2:
            return True  # a protocol of some other package's
        return bool(self._dispatcher(owner)) and self._is_dispatched_to(owner, member)

    def doubt(self, symbol: Symbol) -> str:
        owner = _owner(symbol)
        return next(self._doubts.about(owner, self._member(symbol), self._unreferenced[owner]), "")

    def could_be_handed_out(self, symbol: Symbol) -> bool:
        """Whether code outside the project could get an instance, and use this member."""
        return self._doubts.could_be_handed_out(_owner(symbol), self._member(symbol))

    def _member(self, symbol: Symbol) -> Member:
        return next(each for each in self._index.members(_owner(symbol)) if each.full_name == symbol.name)

    def _is_named_in_class(self, symbol: Symbol) -> bool:
        """As a decorator, or the default of a parameter."""
        owner, _, name = symbol.name.partition(".")
        usages = (each for each in self._code.facts[symbol.path].usage if each.owner.startswith(f"{owner}."))
        return any(f" {name} " in f" {each.names.replace('.', ' ')} " for each in usages if each.owner != symbol.name)

    def _is_read_whole(self, owner: Symbol, member: Member) -> bool:
        """An enum's name in a type reads none of its members."""
        if owner in self._heard.computed or owner.path in self._reach.offered or self._index.is_public(owner):
            return True
        read = self._reach.first_members.get(owner, set()) - {each.name for each in self._index.members(owner)}
        if member.kind == "object member" or read != {""}:
            return bool(read)
        rows = (row for row in self._index.references_to(owner) if row.kind != "import" and not row.members)
        return any(row.when != "never" and (row.kind != "re-export" or row.path in self._reach.offered) for row in rows)

    def _has_unseen_user(self, owner: Symbol, member: Member) -> bool:
        """A base outside the project may call any method, and a base or a decorator may read any field."""
        family, is_data = self._family(owner), member.kind in ("field", "constant")
        for relative in family:
            for base in self._index.classes.outside_bases(relative):
                known = self._index.classes.standard_class(relative.path, base)
                is_open = is_data or (
                    hasattr(known, member.name) if known else base.rpartition(".")[2] not in _PLAIN_BASES
                )
                if is_open and not self._index.frameworks.knows_base(relative.path, base):
                    return True
        definitions = ((each.path, definition) for each in family for definition in self._code.definitions(each))
        return is_data and any(
            self._code.snapshot.lines(path)[each.line - 1].startswith("@") for path, each in definitions
        )

    def _is_taken_by_a_host(self, owner: Symbol) -> bool:
        """A framework, a plug-in host, or whatever takes the exports of a JavaScript file from where we cannot see."""
        facts = self._code.facts[owner.path]
        if facts.exports is not None:
            return owner.path in self._reach.offered and any(each.exported for each in self._code.definitions(owner))
        return owner.path in self._index.entry_points and not (facts.runs_as_program or facts.statement_line)

    def _dispatcher(self, owner: Symbol) -> str:
        return next(filter(None, map(self._heard.computed.get, self._family(owner))), "")

    def _is_dispatched_to(self, owner: Symbol, member: Member) -> bool:
        """It is data, or one of many methods without a reference."""
        alike = [
            each.name
            for each in self._index.members(owner)
            if (each.kind, each.private) == (member.kind, member.private)
        ]
        unreferenced = self._unreferenced[owner]
        if member.kind in ("field", "constant") or conventional_shape(member.name, alike, unreferenced):
            return True
        return not member.private and len(unreferenced.intersection(alike)) * 2 >= len(alike)


def _owner(symbol: Symbol) -> Symbol:
    return Symbol(symbol.path, symbol.name.partition(".")[0])
