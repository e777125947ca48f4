"""Scans of one project share what they can, which must never show in a result."""

from ndx.analyze.scanner import scan
from ndx.model.patch import Patch
from tests.support.scans import doubts, program, scanned

RULES = ("dead-symbol",)
FILES = {
    "main.py": program("from cart import total", "total()"),
    "cart.py": "from tax import rate\n\n\ndef total():\n    return rate()\n",
    "tax.py": "def rate():\n    return 1\n",
}


def test_each_scan_sees_its_own_version_of_a_file():
    before = scanned(FILES)
    patch = Patch({"cart.py": b"from tax import rate\n\n\ndef total():\n    return 0\n"})
    assert set(doubts(before, RULES)) == set()
    assert set(doubts(scan(before.code.after(patch)), RULES)) == {"tax.py:rate"}
    assert set(doubts(scan(before.code.after(Patch())), RULES)) == set()


def test_an_unchanged_file_follows_a_name_to_its_new_home():
    patch = Patch(
        {
            "tax.py": b"from rates import rate\n",
            "rates.py": b"def rate():\n    return 1\n\n\ndef spare():\n    return 2\n",
        }
    )
    assert set(doubts(scan(scanned(FILES).code.after(patch)), RULES)) == {"rates.py:spare"}
