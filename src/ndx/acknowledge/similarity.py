"""Dice similarity over the sets of character bigrams in two texts."""

from collections.abc import Iterator, Sequence
from operator import add

THRESHOLD = 0.65


def similarity(first: str, second: str) -> float:
    a, b = _bigrams(first), _bigrams(second)
    return 2 * len(a & b) / (len(a) + len(b))


def nearest(wanted: Sequence[str], among: Sequence[str]) -> Iterator[tuple[int, int, float]]:
    """For each wanted text that has a match: its position, that of the text most like it, and the score."""
    from rapidfuzz import process
    from rapidfuzz.distance import Indel

    numbers: dict[str, int] = {}

    def numbered(text: str) -> list[int]:
        return sorted(numbers.setdefault(bigram, len(numbers)) for bigram in _bigrams(text))

    # The longest common subsequence of two sorted sets is their intersection, which makes Indel equal to Dice.
    choices = list(map(numbered, among))
    for position, text in enumerate(wanted):
        # rapidfuzz's own division can land a hair under the threshold.
        found = process.extractOne(numbered(text), choices, scorer=Indel.normalized_similarity, score_cutoff=0.649)
        if found and (score := similarity(text, among[found[2]])) >= THRESHOLD:
            yield position, found[2], score


def _bigrams(text: str) -> set[str]:
    """A text too short to have a bigram is padded to one, which no other text has."""
    plain = " ".join(text.lower().split()).ljust(2, "\n")
    return set(map(add, plain, plain[1:]))
