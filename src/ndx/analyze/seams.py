"""Where a large file would split cleanly."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from ndx.analyze.graph import reachable
from ndx.model.facts import Facts

SMALLEST_SEAM = 120  # lines
SMALLEST_SHARE = 0.1  # of the file: moving less would not be worth it
_ROOM_FOR_IMPORTS = 40
_WORD = re.compile(r"[A-Z]?[a-z\d]+|[A-Z]+(?![a-z])")


class Seam(NamedTuple):
    names: tuple[str, ...]  # first the main one, then the others in the file's order
    lines: int


@lru_cache(maxsize=256)
def best_seam(facts: Facts, changed_lines: int) -> Seam | None:
    """The largest that one patch can move; failing that, the smallest of the rest. None is over half the file."""
    fewest = max(SMALLEST_SEAM, facts.lines * SMALLEST_SHARE)
    seams = [seam for seam in _Layout(facts).seams() if seam.lines >= fewest]
    movable = [seam for seam in seams if seam.lines <= changed_lines - _ROOM_FOR_IMPORTS]
    if movable:
        return max(movable, key=lambda seam: seam.lines)
    return min(seams, key=lambda seam: seam.lines, default=None)


class _Layout:
    """Who needs whom among a file's definitions. A name in a string counts too, which only makes a seam safer."""

    def __init__(self, facts: Facts) -> None:
        definitions, self.most_lines = facts.definitions, facts.lines // 2
        self.heads = dict.fromkeys(each.name for each in definitions if each.kind in ("function", "class"))
        self.order = {each.name: position for position, each in enumerate(definitions)}
        self.immovable = {each.name for each in definitions if each.kind == "variable" and not each.plain}
        self.lines: defaultdict[str, int] = defaultdict(int)
        self.needs: defaultdict[str, set[str]] = defaultdict(set)
        self.users: defaultdict[str, set[str]] = defaultdict(set)
        self.heirs: defaultdict[str, set[str]] = defaultdict(set)
        for each in definitions:
            self.lines[each.name] += each.end_line - each.line + 2
            for name in self.order.keys() & facts.words_of(each.name):
                self.needs[each.name].add(name)
                self.users[name].add(each.name)
            for base in each.bases:
                self.heirs[base].add(each.name)

    def seams(self) -> Iterator[Seam]:
        """A family, together with helpers that nothing else in the file needs."""
        for head, family in self._families():
            members = self._with_needs(family)
            if partners := self._partners(members) - members:
                family |= partners
                members = self._with_needs(family)
            is_clean = all(self.users[helper] <= members for helper in members - family)
            if is_clean and len(members & self.heads.keys()) > 1:
                names = (head, *sorted(members - {head}, key=self.order.__getitem__))
                yield Seam(names, sum(self.lines[name] for name in names))

    def _with_needs(self, family: set[str]) -> set[str]:
        """Empty if that comes to too many lines, or to a variable that has to stay."""
        members, todo, lines = set(family), list(family), 0
        while todo:
            name = todo.pop()
            lines += self.lines[name]
            if lines > self.most_lines or name in self.immovable:
                self.immovable |= family if len(family) == 1 else set()
                return set()
            todo += self.needs[name] - members
            members |= self.needs[name]
        return members

    def _partners(self, names: set[str]) -> set[str]:
        """Those that are named as a pair with one of these, as `open_port` and `close_port`, and so stay with it."""
        return {partner for name in names for partner in self._pairs.get(name, ())}

    @cached_property
    def _pairs(self) -> dict[str, set[str]]:
        alike = defaultdict(set)
        for name in self.heads:
            words = tuple(_WORD.findall(name))
            for key in {words, words[1:], tuple(word.removeprefix("un") for word in words)}:
                alike[key].add(name)
        # More than two is a pattern in the naming, and says nothing about what belongs together.
        return {name: pair for key, pair in alike.items() if key and len(pair) == 2 for name in pair}

    def _families(self) -> Iterator[tuple[str, set[str]]]:
        """A function; a class with its subclasses; definitions that are tied to each other and to nothing else."""
        ties = {name: self.needs[name] | self.users[name] for name in self.order}
        placed: set[str] = set()
        for head in sorted(self.heads, key=lambda name: (len(self.users[name] - {name}) > 0, -self.lines[name])):
            yield head, reachable(self.heirs, [head])
            if head not in placed:
                island = reachable(ties, [head])
                placed |= island
                yield head, island
