"""The names in another analyzer's text, quoted or not. They tell a reworded finding from one about other code."""

import re
from functools import lru_cache
from typing import NamedTuple

_WORD = re.compile(r"[\w$](?:[\w$./-]*[\w$])?")
_KINDS = re.compile(r"function|method|class|variable|parameter|argument|field|property|constant|component|table|module")
_PLAIN = re.compile(r"is|are|was|has|have|does|can|may|should|must|with|without|that|which|in|of|and|or|to|the|an?")
_CODE = re.compile(r"_|\$|[a-z][A-Z]|[A-Z]{2}|\w\w\.\w\w")
_PATH = re.compile(r"/|\.(?:py|pyi|[cm]?[jt]sx?|vue|svelte|astro)$")


class TextNames(NamedTuple):
    """In lower case."""

    definitions: frozenset[str]
    places: frozenset[str]  # files, folders and zones
    words: frozenset[str]


@lru_cache(maxsize=2**15)
def names_of(text: str) -> TextNames:
    definitions, places, words = set(), set(), [""] * 3
    for match in _WORD.finditer(text):
        word, before, after = match[0], text[: match.start()][-2:], text[match.end() : match.end() + 1]
        is_word = not _PLAIN.fullmatch(word.lower()) and not word[0].isdigit()
        if _PATH.search(word) or words[-1] == "between" or (words[-3], words[-1]) == ("between", "and"):
            places.add(word.lower())
        elif is_word and (_is_marked(word, before, after) or _KINDS.fullmatch(words[-1])):
            definitions.add(word.lower())
        elif is_word and ("-" in word or (words[-1] in ("in", "of", "from") and after in ("", ".", ":", ",", ";"))):
            places.add(word.lower())
        words.append(word.lower())
    return TextNames(frozenset(definitions), frozenset(places), frozenset(words[3:]))


def _is_marked(word: str, before: str, after: str) -> bool:
    """By quotes, by a call's bracket, by its spelling, or by a capital in the middle of a sentence."""
    is_quoted = after in ("`", "'", '"') and before.endswith(after)
    is_proper = word[0].isupper() and bool(re.fullmatch(r"\w ", before))
    return is_quoted or after == "(" or is_proper or bool(_CODE.search(word))


def same_definitions(old: str, new: str) -> bool:
    first, second = names_of(old), names_of(new)
    return first.definitions <= second.words and second.definitions <= first.words


def same_places(old: str, new: str) -> bool:
    """Each place of the old text is in the new one, perhaps with a longer or shorter name."""
    words = names_of(new).words
    return all(any(is_variant(place, word) for word in words) for place in names_of(old).places - words)


def is_variant(old: str, new: str) -> bool:
    """As `world-inventory-ui` is of `world-ui`, and `worldui` too."""
    shorter, longer = sorted((re.split("[-_]", old), re.split("[-_]", new)), key=len)
    rest = iter(longer)
    is_within = len(shorter) > 1 and shorter[0] == longer[0] and all(part in rest for part in shorter)
    return is_within or "".join(shorter) == "".join(longer)
