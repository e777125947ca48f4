"""Dice similarity over the sets of character bigrams in two texts."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from operator import add

THRESHOLD = 0.65


def similarity(first: str, second: str) -> float:
    """The longest common subsequence of two sorted sets is their intersection, which makes Indel equal to Dice."""
    from rapidfuzz.distance import Indel

    a, b = sorted(_bigrams(first)), sorted(_bigrams(second))
    # One division of whole numbers: rapidfuzz's own normalization can land a hair under the threshold.
    return Indel.similarity(a, b) / (len(a) + len(b))


def nearest(wanted: Sequence[str], among: Sequence[str]) -> Iterator[tuple[int, int, float]]:
    """For each wanted text that has a match: its position, that of the text most like it, and the score.

    Comparing thousands in pairs would take minutes. So a set of texts is an integer with a bit for each, and one
    operation serves them all.
    """
    having: dict[str, int] = defaultdict(int)
    of_size: dict[int, int] = defaultdict(int)
    for position, bigrams in enumerate(map(_bigrams, among)):
        of_size[len(bigrams)] |= (bit := 1 << position)
        for bigram in bigrams:
            having[bigram] |= bit
    for position, bigrams in enumerate(map(_bigrams, wanted)):
        digits = _tally(having.get(bigram, 0) for bigram in bigrams)
        most, _ = _highest(digits, -1)
        best = 0.0, 0
        for size, texts in sorted(of_size.items()):
            if 2 * min(most, size) / (len(bigrams) + size) >= max(best[0], THRESHOLD):
                shared, leaders = _highest(digits, texts)
                best = max(best, (2 * shared / (len(bigrams) + size), -(leaders & -leaders).bit_length()))
        if best[0] >= THRESHOLD:
            yield position, -best[1] - 1, best[0]


def _tally(sets: Iterable[int]) -> list[int]:
    """How many of the sets each text is in, as binary digits: the texts whose count has a 1, a 2, a 4 and so on."""
    digits: list[int] = []
    for carry in sets:
        for place, digit in enumerate(digits):
            digits[place], carry = digit ^ carry, digit & carry
            if not carry:
                break
        if carry:
            digits.append(carry)
    return digits


def _highest(digits: Sequence[int], texts: int) -> tuple[int, int]:
    """The highest count among these texts, and those that have it."""
    count = 0
    for digit in reversed(digits):
        count = 2 * count + bool(leaders := texts & digit)
        texts = leaders or texts
    return count, texts


def _bigrams(text: str) -> set[str]:
    """A text too short to have a bigram is padded to one, which no other text has."""
    plain = " ".join(text.lower().split()).ljust(2, "\n")
    return set(map(add, plain, plain[1:]))
