import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ndx.acknowledge.similarity import nearest, similarity

WORLD_UI = "bidirectional coupling between game-engine and world-ui"


def plain_dice(first, second):
    first, second = (" ".join(text.lower().split()) for text in (first, second))
    a, b = ({text[at : at + 2] for at in range(len(text) - 1)} for text in (first, second))
    return 2 * len(a & b) / (len(a) + len(b)) if a and b else float(first == second)


def assert_nearest(wanted, among):
    found = {own: (plain_dice(wanted[own], among[other]), score) for own, other, score in nearest(wanted, among)}
    best = [max(plain_dice(text, other) for other in among) for text in wanted]
    assert found == {position: (score, score) for position, score in enumerate(best) if score >= 0.65}


@pytest.mark.parametrize(("zone", "expected"), [("world-inventory-ui", 0.936), ("billing", 0.896), ("WORLD-UI \n", 1)])
def test_known_scores(zone, expected):
    [(_, _, score)] = nearest([f"bidirectional  coupling between game-engine and {zone}"], [WORLD_UI])
    assert round(score, 3) == expected


texts = st.text("abcAB İß\t\n\0😀\ud800", max_size=12) | st.text(max_size=30)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(texts, min_size=1, max_size=5), st.lists(texts, min_size=1, max_size=5))
def test_a_few_texts_agree_with_plain_dice(wanted, among):
    assert_nearest(wanted, among)
    assert similarity(wanted[0], among[0]) == plain_dice(wanted[0], among[0])


@pytest.mark.parametrize("seed", range(30))
def test_many_texts_agree_with_plain_dice(seed):
    chance = random.Random(seed)
    alphabet = chance.choice(["ab ", "abcdefgh AB\t", "abcdefghijklmnopqrstuvwxyz/_. ", "aİß\0😀\ud800 "])
    common, longest = chance.choice(["", "cycle among "]), chance.choice([3, 40, 40, 700])
    wanted, among = (
        [common + "".join(chance.choices(alphabet, k=chance.randint(0, longest))) for _ in range(count)]
        for count in (20, chance.randint(20, 30))
    )
    assert_nearest([*wanted, among[-1]], among)


def test_texts_of_a_large_alphabet_agree_with_plain_dice():
    chance = random.Random(1)
    among = ["".join(chr(0x4E00 + chance.randrange(5000)) for _ in range(100)) for _ in range(70)]
    assert_nearest([among[0][10:], among[35][:70], among[-1] + "x"], among)
