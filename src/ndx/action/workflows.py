"""What the repository's workflow files say in plain text."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

import yaml

_WORD = re.compile(r"""[^\s'"=]+""")
_SECRET_EXPRESSION = re.compile(r"\$\{\{.*\b(secrets|github\.token)\b", re.DOTALL | re.IGNORECASE)


class Workflows:
    def __init__(self, files: Mapping[str, str]) -> None:
        self._trees: dict[str, object] = {}
        for path, text in files.items():
            with suppress(yaml.YAMLError, RecursionError):  # GitHub does not run such a file
                self._trees[path] = yaml.load(text, yaml.BaseLoader)
        self._entries = {entry for tree in self._trees.values() for entry in _entries(tree, "")}

    def write_permissions(self, workflow_ref: str, job: str) -> list[str]:
        """Those over the repository that the file grants this job. `workflow_ref` is as in GITHUB_WORKFLOW_REF."""
        tree = self._trees.get(workflow_ref.partition("@")[0].split("/", 2)[-1])
        granted = _at(tree, "jobs", job, "permissions")
        if granted is None and _at(tree, "jobs", job):
            granted = _at(tree, "permissions")
        scopes = {name for name, level in _entries(granted, "all") if level.startswith("write")}
        return sorted(scopes - {"copilot-requests", "id-token"})

    def filled_in(self, name: str, value: str) -> list[str]:
        """The words of an input that an expression such as `${{ secrets.KEY }}` has put there."""
        if not any(key == name and "${{" in text for key, text in self._entries):
            return []
        written = {word for _, text in self._entries for word in _WORD.findall(text)}
        return [word for word in _WORD.findall(value) if word not in written]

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


def _at(node: object, *keys: str) -> object:
    for key in keys:
        node = node.get(key) if isinstance(node, dict) else None
    return node


def _entries(node: object, key: str) -> Iterator[tuple[str, str]]:
    """Each scalar, with its key."""
    if isinstance(node, dict):
        for name, child in node.items():
            yield from _entries(child, name)
    elif isinstance(node, list):
        for child in node:
            yield from _entries(child, key)
    elif isinstance(node, str):
        yield key, node
