"""The fingerprint by which GitHub's code scanning follows an alert from one commit to the next."""

import re
from collections import Counter
from functools import lru_cache

_WINDOW, _FACTOR, _END_OF_FILE = 100, 37, "\uffff"


@lru_cache(maxsize=64)
def line_hashes(source: bytes) -> list[str]:
    """For each line, a hash of the 100 UTF-16 units from its start, spaces and tabs aside, and how often it was seen.

    GitHub's upload action computes the same, and warns about any other value.
    """
    text = re.sub(r"[ \t]", "", re.sub(r"\r\n?", "\n", source.decode(errors="replace"))) + _END_OF_FILE
    units = memoryview((text + "\0" * _WINDOW).encode("utf-16")).cast("H")[1:]
    seen: Counter[int] = Counter()
    hashes = []
    for start in (0, *(index + 1 for index, unit in enumerate(units) if unit == ord("\n"))):
        digest = 0
        for unit in units[start : start + _WINDOW]:
            digest = (digest * _FACTOR + unit) % 2**64
        seen[digest] += 1
        hashes.append(f"{digest:x}:{seen[digest]}")
    return hashes
