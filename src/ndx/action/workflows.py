"""What the repository's workflow files say in plain text."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

import yaml

_SECRET_EXPRESSION = re.compile(r"\$\{\{.*\b(secrets|github\.token)\b", re.DOTALL | re.IGNORECASE)


class Workflows:
    def __init__(self, texts: Iterable[str]) -> None:
        self._entries: set[tuple[str, str]] = set()  # each scalar, with its key
        for text in texts:
            with suppress(yaml.YAMLError, RecursionError):  # GitHub does not run such a file
                self._entries.update(_entries(yaml.load(text, yaml.BaseLoader), ""))

    def mentions(self, name: str) -> bool:
        word = re.compile(rf"\b{re.escape(name)}\b")
        return any(key == name or word.search(text) for key, text in self._entries)

    def states(self, name: str, value: str) -> bool:
        """Under `env`, through a matrix or an input's default, or as `NAME=value` in a script."""
        given = [text for key, text in self._entries if key == name]
        if value in given:
            return True
        if any(_SECRET_EXPRESSION.search(text) for text in given):
            return False
        assignment = re.compile(rf"""\b{re.escape(name)}=['"]?{re.escape(value)}(?![^\s'"])""")
        return any((bool(given) and text == value) or assignment.search(text) for _, text in self._entries)


def _entries(node: object, key: str) -> Iterator[tuple[str, str]]:
    if isinstance(node, dict):
        for name, child in node.items():
            yield from _entries(child, name)
    elif isinstance(node, list):
        for child in node:
            yield from _entries(child, key)
    elif isinstance(node, str):
        yield key, node
