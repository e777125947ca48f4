"""Glob patterns, as build tools and frameworks write them."""

import re
from functools import lru_cache


@lru_cache(maxsize=1 << 16)  # each scan of a patch asks again
def fits(path: str, *patterns: str) -> bool:
    """Whether any of the patterns matches, and none that starts with `!`."""
    if not patterns:
        return False
    wanted, unwanted = _compiled(patterns)
    return wanted.match(path) is not None and unwanted.match(path) is None


@lru_cache(maxsize=4096)
def _compiled(patterns: tuple[str, ...]) -> list[re.Pattern[str]]:
    from wcmatch import glob  # slow to import, and a project may need no pattern

    flags = glob.GLOBSTAR | glob.BRACE | glob.EXTGLOB | glob.NEGATE | glob.DOTGLOB | glob.CASE | glob.FORCEUNIX
    return [re.compile("|".join(side) or "(?!)") for side in glob.translate(patterns, flags=flags)]
