"""What live code says that resolves to nothing in particular: attributes of values, strings and their fragments."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set

from ndx.model.facts import SELF, Usage
from ndx.model.patch import Symbol

_ATTRIBUTE = re.compile(r"\.([^. ]+)")
_FRAGMENT = re.compile(r"[\w$*.-]*[^\W_][\w$*.-]*")
_SEPARATORS = bytes.maketrans(b"./:*-@#~", b" " * 8)
_TELLING = 3  # fixed characters; a fragment with fewer fits too much to be taken for a use


class Heard:
    """Texts are put aside as they come, and split in bulk when someone asks."""

    def __init__(self) -> None:
        self.strings: set[str] = set()  # whole strings that look like names or paths
        self.imported: set[str] = set()  # names that are taken from a module that we could not find
        self.computed: dict[Symbol, str] = {}  # classes whose members are read by computed name, each with a file
        self.computed_on_any: set[str] = set()  # the files that read members of any value by computed name
        # Strings with a computed part, each with the classes in which it picks a member.
        self._fragments: dict[str, set[Symbol | None]] = defaultdict(set)
        self._by_first_letter: dict[str, list[str]] = defaultdict(list)
        self._code, self._text, self._attributes = _Words(_split), _Words(_split), _Words(_ATTRIBUTE.findall)

    @property
    def words(self) -> Set[str]:
        """Of code."""
        return self._code.all()

    @property
    def text_words(self) -> Set[str]:
        """Of strings of any kind."""
        return self._text.all()

    @property
    def attributes(self) -> Set[str]:
        """Read from any value, so they may mean any member of that name."""
        return self._attributes.all()

    def add(self, usage: Usage, bare_names_too: bool, own_class: Symbol) -> None:
        self._code.texts.append(usage.names)
        self._attributes.texts.append("." + usage.names.replace(" ", " .") if bare_names_too else usage.names)
        if usage.strings or usage.text or usage.mocks:
            text = " .".join([usage.text, *usage.strings, *usage.mocks])
            self._text.texts.append(text)
            self._attributes.texts.append(text)
            scope = own_class if SELF in usage.computed else None
            for string in usage.strings if scope else set(usage.strings) - self.strings:
                if "*" in string or string[-1] == "_" or string[0] == "_":
                    self._add_fragment(string, scope)
            self.strings.update(usage.strings)

    def _add_fragment(self, string: str, scope: Symbol | None) -> None:
        if "*" not in string:
            string = f"{string}*" if string.endswith("_") else f"*{string}"
        for part in filter(_FRAGMENT.fullmatch, string.split("/")):
            if "*" in part:
                if part not in self._fragments:
                    self._by_first_letter[part[0]].append(part)
                self._fragments[part].add(scope)

    def fragments_for(self, name: str, least: int = _TELLING) -> Iterator[str]:
        """The strings with a computed part that could give this name."""
        for fragment in self._by_first_letter[name[:1]] + self._by_first_letter["*"]:
            if len(fragment) - fragment.count("*") >= least and fits_fragment(name, fragment):
                yield fragment

    def fragment_for(self, name: str, least: int = _TELLING) -> str:
        return next(self.fragments_for(name, least), "")

    def picks_member(self, fragment: str, classes: Iterable[Symbol]) -> bool:
        """Whether the code that has the string reads a member of one of these classes by a computed name."""
        return not self._fragments[fragment].isdisjoint(classes)

    def part_of(self, name: str) -> str:
        """A whole string that is the first or the last words of this name, and that code may join to others."""
        breaks = [match.start() for match in re.finditer(r"(?<=[^_])_|(?<=[a-z0-9])[A-Z]", name)]
        parts = (part for at in breaks for part in (name[:at], name[:at].lstrip("_"), name[at:].lstrip("_")))
        return next((part for part in parts if part in self.strings), "")


def fits_fragment(name: str, fragment: str) -> bool:
    first, *middle, last = fragment.split("*")
    return name.startswith(first) and name.endswith(last) and all(piece in name for piece in middle)


def _split(text: str) -> list[str]:
    """As bytes, since one letter outside ASCII makes `str.translate` many times slower."""
    return text.encode().translate(_SEPARATORS).decode().split()


class _Words:
    def __init__(self, split: Callable[[str], list[str]]) -> None:
        self.texts: list[str] = []
        self._words: set[str] = set()
        self._split = split

    def all(self) -> Set[str]:
        if self.texts:
            self._words.update(self._split(" ".join(self.texts)))
            self.texts.clear()
        return self._words
