"""When most things of one shape have no reference, that is a convention: something reads them by the shape."""

import re
from collections.abc import Collection, Iterable

FEWEST = 3
_MOST = 2 / 3
_WORD = re.compile(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])")


def shapes_of(name: str) -> list[str]:
    """`t_*` and `*_PLUS` for `t_PLUS`; `Save*` and `*Command` for `SaveCommand`."""
    words = list(_WORD.finditer(name))
    return [f"{name[: words[1].start()]}*", f"*{name[words[-2].end() :]}"] if len(words) > 1 else []


def is_convention(unreferenced: int, of: int) -> bool:
    return unreferenced >= FEWEST and unreferenced >= of * _MOST


def conventional_shape(name: str, neighbours: Iterable[str], unreferenced: Collection[str]) -> str:
    """A shape of the name that most of its bearers have without being referenced; empty if there is none."""
    shapes = {each: shapes_of(each) for each in neighbours} if len(unreferenced) >= FEWEST else {}
    for shape in shapes.get(name, ()):
        bearers = [each for each in shapes if shape in shapes[each]]
        if is_convention(sum(each in unreferenced for each in bearers), len(bearers)):
            return shape
    return ""
