"""What could still use a member whose name no live code reads."""

import re
from collections.abc import Collection, Iterator
from functools import cache

from ndx.analyze.liveness.reach import Reach
from ndx.analyze.liveness.shapes import conventional_shape
from ndx.analyze.liveness.unrun import why_read_unrun
from ndx.analyze.wording import words
from ndx.index.marks import mark_of
from ndx.model.facts import Member
from ndx.model.patch import Symbol
from ndx.safety.purity import effect_of
from ndx.safety.reflection import holders

_EMPTY_BASE = re.compile(
    r"(^|\.)(object|ABC|Generic|NamedTuple|dict|list|set|tuple|str|\w*(Enum|Flag|Error|Exception))$"
)
# These call nothing else on the objects that they are handed.
_UNINQUISITIVE = words(
    "__future__ abc argparse base64 bisect collections contextlib copy csv dataclasses datetime decimal enum "
    "fractions functools hashlib heapq io itertools json logging math os pathlib random re shutil statistics string "
    "sys tempfile textwrap time typing uuid warnings assert crypto fs path process url"
)
_TAKE_NO_OPTIONS = words(
    "Array Boolean Date Error JSON Map Math Number Promise Record Set String console exports module process require "
    "undefined"
)


class MemberDoubts:
    def __init__(self, reach: Reach) -> None:
        self._reach, self._code, self._index, self._heard = reach, reach.code, reach.index, reach.heard
        self._way_out = cache(self._find_way_out)

    def about(self, owner: Symbol, member: Member, unreferenced: Collection[str]) -> Iterator[str]:
        path, name, family = owner.path, member.name, self._index.classes.family(owner)
        if mark_of(self._code, path, member.line, member.end_line):
            yield "a comment says that something may still use it"
        setters = (each for each in self._index.members(owner) if f"{name}.setter" in each.decorators)
        if member.kind in ("field", "enum member") or any(setters):
            yield "it is data, which may be stored, sent or read by name"
        if dispatcher := next(filter(None, map(self._heard.computed.get, family)), ""):
            yield f"`{dispatcher}` reads the members of its class by a computed name"
        if fragment := self._heard.fragment_for(name):
            yield f"its name fits the string `{fragment}`"
        if name in self._heard.text_words:
            yield "a string has its name"
        if member.kind == "property" and name in self._heard.words:
            yield "a pattern or a keyword has its name"
        if doubt := why_read_unrun(self._reach, Symbol(path, member.full_name)):
            yield doubt
        if member.kind in ("constant", "object member") and self._is_more_than_a_value(owner, member):
            yield "working out its value may do something, or its owner's type may need it"
        if shape := conventional_shape(name, [each.name for each in self._index.members(owner)], unreferenced):
            yield f"most `{shape}` members of its class have no reference, so something may read them by that shape"
        if member.kind != "object member" and not name.startswith("#"):
            yield from self._about_class(family, member)

    def _about_class(self, family: list[Symbol], member: Member) -> Iterator[str]:
        path, is_python = family[0].path, self._code.facts[family[0].path].exports is None
        bases = (base for each in family for base in self._index.classes.outside_bases(each))
        if base := next((base for base in bases if not _EMPTY_BASE.search(base)), ""):
            yield f"its class inherits from `{base}`, which could use it"
        if readers := self._heard.computed_on_any & self._who_could_read(family, member, is_python):
            yield f"`{min(readers)}` reads members by a computed name"
        if not member.private:
            if path in self._reach.escaped or path in self._reach.maybe_escaped:
                yield "its module is handed around"
        elif is_python and not member.name.startswith("__") and any(map(self._index.is_public, family)):
            yield "a subclass outside the project could use it"
        if any(effect_of(self._code, each) for each in family):
            yield "a decorator or a metaclass may have its class in hand"
        if is_python and not member.private and (held := [row for each in family for row in holders(self._code, each)]):
            yield f"`{held[0].path}` passes its class around, and other code may build on that"

    def _who_could_read(self, family: list[Symbol], member: Member, is_python: bool) -> set[str]:
        """Any file, if the name could be put together. Otherwise those that deal with the class."""
        name, heard = member.name, self._heard
        if heard.part_of(name) or heard.fragment_for(name, least=1) or (member.private and "_*" in heard.strings):
            return heard.computed_on_any
        homes = {each.path for each in family} if is_python or not member.private else set()
        users = homes.union(edge.source for path in homes for edge in self._code.importers(path))
        return users.union(edge.target for path in users for edge in self._code.imports(path))

    def _is_more_than_a_value(self, owner: Symbol, member: Member) -> bool:
        lines, whole = self._code.snapshot.lines(owner.path), self._code.definitions(owner)[0]
        is_function = any(each.owner == member.full_name for each in self._code.facts[owner.path].usage)
        is_typed = ":" in lines[whole.line - 1].partition("=")[0] or "satisfies" in lines[whole.end_line - 1]
        has_call = any("(" in line for line in lines[member.line - 1 : member.end_line])
        return (member.kind == "object member" and is_typed) or (has_call and not is_function)

    def could_be_handed_out(self, owner: Symbol, member: Member) -> bool:
        is_named_in_use = not member.private and member.kind != "object member"
        is_python = self._code.facts[owner.path].exports is None
        is_formatted = member.kind != "method" and not self._heard.attributes.isdisjoint(("format", "format_map"))
        is_option = member.kind == "property" and not is_python and self._passes_options(owner.path)
        is_in_reach = is_formatted or is_option or bool(self._heard.computed_on_any)
        return is_named_in_use and (is_in_reach or self._way_out(is_python))

    def _passes_options(self, path: str) -> bool:
        """JavaScript's own library reads its options from any object, and a getter serves as well as a field."""
        code, heard = self._code, self._heard
        builtins = filter(code.survey(path).is_builtin, heard.words - _TAKE_NO_OPTIONS)
        imports = ((each, binding) for each in code.paths for binding in code.facts[each].imports)
        outside = (each for each, binding in imports if code.role(each) != "test" and not code.edge(each, binding))
        return any(builtins) or any(outside) or any("locale" in each.lower() for each in heard.attributes)

    def _offers(self, path: str) -> bool:
        facts = self._code.facts[path]
        return bool(facts.exports) or self._index.entry_points[path].startswith(("found by", "listed in"))

    def _find_way_out(self, in_python: bool) -> bool:
        """Instances are not followed, so one could reach any package that the program imports, or its host."""
        code = self._code
        paths = [path for path in code.paths if (code.facts[path].exports is None) == in_python]
        for path in (path for path in paths if code.role(path) != "test"):
            for binding in code.facts[path].imports:
                package = binding.specifier.removeprefix("node:").partition("/")[0].partition(".")[0]
                if not code.edge(path, binding) and package not in _UNINQUISITIVE:
                    return True
        hosts = (path for path in paths if path in self._index.entry_points and self._offers(path))
        host_objects = () if in_python else ("window", "globalThis", "global", "Proxy")
        return any(hosts) or not self._heard.words.isdisjoint(host_objects)
