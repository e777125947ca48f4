"""The ways in which a member is used without anything reading its name."""

import builtins
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from ndx.analyze.liveness.heard import fits_fragment
from ndx.analyze.liveness.reach import Reach
from ndx.analyze.liveness.shapes import conventional_shape
from ndx.analyze.liveness.unrun import why_read_unrun
from ndx.analyze.wording import words
from ndx.index.marks import mark_of
from ndx.index.outside import OutsideFiles
from ndx.model.facts import Member
from ndx.model.patch import Symbol
from ndx.safety.purity import effect_of

_PLAIN_DECORATORS = words("property cached_property staticmethod classmethod setter deleter cache lru_cache")
# They use no member of a subclass but those that they have themselves, or the protocols' below.
_PLAIN_BASES = words("ABC Generic NamedTuple Enum IntEnum StrEnum Flag IntFlag Error TypeError RangeError")
# What the languages and their libraries call on any object that they are handed.
_PROTOCOLS = words(
    "read read1 readinto readline readlines write writelines flush close seek tell truncate fileno isatty readable "
    "writable seekable closed encoding keys values items get send throw asend athrow aclose acquire release filter "
    "format find_spec find_module create_module exec_module load_module invalidate_caches find_distributions toJSON "
    "toString valueOf then next return handleEvent length"
)
# These call nothing else on the objects that they are handed.
_UNINQUISITIVE = words(
    "__future__ abc argparse base64 bisect collections contextlib copy csv dataclasses datetime decimal enum "
    "fractions functools hashlib heapq io itertools json logging math os pathlib random re shutil statistics string "
    "sys tempfile textwrap time typing uuid warnings assert crypto fs path process url"
)


class MemberJudge:
    def __init__(self, reach: Reach) -> None:
        self._reach, self._code, self._index, self._heard = reach, reach.code, reach.index, reach.heard
        self._unreferenced: dict[Symbol, set[str]] = {}
        self._namesakes: Counter[str] = Counter()
        self._family = cache(reach.index.classes.family)
        self._foreign_import = cache(self._find_foreign_import)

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
        if not name.isascii() or name in _PROTOCOLS or name in outside.config_words or name in outside.doc_words:
            return True
        if f"_{owner.name.lstrip('_')}{name}" in self._heard.attributes or outside.is_ignored(name):
            return True
        if name in self._heard.words and (member.kind not in ("method", "property") or self._is_named_in_class(symbol)):
            return True
        return any(self._is_picked_by(fragment, owner) for fragment in self._heard.fragments_for(name))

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
        if not member.private and (self._index.is_public(owner) or self._is_found_by_framework(symbol.path)):
            return True
        if self._namesakes[member.name] > 2:
            return True  # a protocol of some other package's
        return bool(self._dispatcher(owner)) and self._is_dispatched_to(owner, member)

    def doubt(self, symbol: Symbol) -> str:
        return next(self._doubts(symbol, self._member(symbol), _owner(symbol)), "")

    def _doubts(self, symbol: Symbol, member: Member, owner: Symbol) -> Iterator[str]:
        path, name = symbol.path, member.name
        if mark_of(self._code, path, member.line, member.end_line):
            yield "a comment says that something may still use it"
        if name in self._heard.text_words:
            yield "a string has its name"
        if fragment := self._heard.fragment_for(name):
            yield f"its name fits the string `{fragment}`"
        if member.kind in ("field", "enum member"):
            yield "it is data, which may be stored, sent or read by name"
        if doubt := why_read_unrun(self._reach, symbol):
            yield doubt
        if member.kind in ("constant", "object member") and self._may_do_work(symbol, member):
            yield "its value or its owner's type may need it"
        if dispatcher := self._dispatcher(owner):
            yield f"`{dispatcher}` reads the members of its class by a computed name"
        if member.kind != "object member" and not name.startswith("#"):
            yield from self._class_doubts(owner, member)

    def _class_doubts(self, owner: Symbol, member: Member) -> Iterator[str]:
        path, name, family = owner.path, member.name, self._family(owner)
        if base := next(
            (base for each in family for base in self._index.classes.outside_bases(each) if not _is_plain(base)), ""
        ):
            yield f"its class inherits from `{base}`, which could use it"
        if any(effect_of(self._code, each) for each in family):
            yield "a decorator or a metaclass has its class in hand"
        if shape := conventional_shape(
            name, [each.name for each in self._index.members(owner)], self._unreferenced[owner]
        ):
            yield f"most `{shape}` members of its class have no reference, so something may read them by that shape"
        reader = self._heard.computed.get(None)
        if reader and (
            not member.private
            or self._heard.part_of(name)
            or self._heard.fragment_for(name, least=1)
            or "_*" in self._heard.strings
        ):
            yield f"`{reader}` reads members by a computed name"
        if member.private:
            is_protected = self._code.facts[path].exports is None and not name.startswith("__")
            if is_protected and any(map(self._index.is_public, family)):
                yield "a subclass outside the project could use it"
        elif path in self._reach.escaped or path in self._reach.maybe_escaped:
            yield "its module is handed around"
        elif package := self._foreign_import(self._code.facts[path].exports is None):
            yield f"a package such as `{package}` could be handed an instance, and use it"

    def _member(self, symbol: Symbol) -> Member:
        return next(each for each in self._index.members(_owner(symbol)) if each.full_name == symbol.name)

    def _is_named_in_class(self, symbol: Symbol) -> bool:
        """As a decorator, or the default of a parameter."""
        owner, _, name = symbol.name.partition(".")
        usages = (each for each in self._code.facts[symbol.path].usage if each.owner.startswith(f"{owner}."))
        return any(name in each.names.replace(".", " ").split() for each in usages if each.owner != symbol.name)

    def _is_read_whole(self, owner: Symbol, member: Member) -> bool:
        """An enum's name in a type reads none of its members."""
        if owner in self._heard.computed or owner.path in self._reach.offered or self._index.is_public(owner):
            return True
        if member.kind == "object member" or owner not in self._reach.held_whole:
            return owner in self._reach.held_whole
        rows = (row for row in self._index.references_to(owner) if row.kind != "import" and not row.members)
        return any(row.when != "never" and (row.kind != "re-export" or row.path in self._reach.offered) for row in rows)

    def _has_unseen_user(self, owner: Symbol, member: Member) -> bool:
        """A base outside the project may call any method, and a base or a decorator may read any field."""
        family, is_data = self._family(owner), member.kind in ("field", "constant")
        for relative in family:
            for base in self._index.classes.outside_bases(relative):
                is_open = is_data or not _is_plain(base) or hasattr(getattr(builtins, base, None), member.name)
                if is_open and not self._index.frameworks.knows_base(relative.path, base):
                    return True
        definitions = ((each.path, definition) for each in family for definition in self._code.definitions(each))
        return is_data and any(
            self._code.snapshot.lines(path)[each.line - 1].startswith("@") for path, each in definitions
        )

    def _is_found_by_framework(self, path: str) -> bool:
        return path in self._index.entry_points and not self._code.facts[path].runs_as_program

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
        return len(unreferenced.intersection(alike)) * 2 >= len(alike)

    def _may_do_work(self, symbol: Symbol, member: Member) -> bool:
        lines, owner = self._code.snapshot.lines(symbol.path), self._code.definitions(_owner(symbol))[0]
        is_function = any(each.owner == symbol.name for each in self._code.facts[symbol.path].usage)
        is_typed = ":" in lines[owner.line - 1].partition("=")[0] or "satisfies" in lines[owner.end_line - 1]
        has_call = any("(" in line for line in lines[member.line - 1 : member.end_line])
        return (member.kind == "object member" and is_typed) or (has_call and not is_function)

    def _find_foreign_import(self, in_python: bool) -> str:
        """Instances are not followed, so one could reach any package that the program imports."""
        code = self._code
        for path in code.paths:
            if (code.facts[path].exports is None) == in_python and code.role(path) != "test":
                for binding in code.facts[path].imports:
                    package = binding.specifier.removeprefix("node:").partition("/")[0]
                    if not code.edge(path, binding) and package.partition(".")[0] not in _UNINQUISITIVE:
                        return binding.specifier or "one with a computed name"
        return ""


def _owner(symbol: Symbol) -> Symbol:
    return Symbol(symbol.path, symbol.name.partition(".")[0])


def _is_plain(base: str) -> bool:
    return base.rpartition(".")[2] in _PLAIN_BASES or isinstance(getattr(builtins, base, None), type)
