"""Counts and lists in a finding's text."""

import posixpath
from collections.abc import Sequence


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listed(items: Sequence[str], most: int = 3) -> str:
    shown = list(items) if len(items) <= most + 1 else [*items[:most], f"{len(items) - most} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def some_files(paths: Sequence[str]) -> str:
    """As in "cart.py and tax.py in shop", or "12 files in shop"."""
    if len(paths) == 1:
        return paths[0]
    folder = posixpath.dirname(posixpath.commonprefix(list(paths)))
    names = [path.removeprefix(f"{folder}/") for path in paths]
    files = listed(names) if len(names) <= 3 else f"{len(names)} files"
    return f"{files} in {folder}" if folder else files
