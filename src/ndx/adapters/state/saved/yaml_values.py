"""YAML nodes to typed values, forgiving what has one meaning only."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import TypeVar

import yaml

from ndx.adapters.state.saved.text import SavedText, did_you_mean, plain_spelling, quoted
from ndx.adapters.state.saved.yaml_tree import is_null, line_of
from ndx.model.errors import NdxError

Word = TypeVar("Word", bound=str)

_BOOLEANS = {
    **dict.fromkeys(("true", "yes", "y", "on", "1", "enabled"), True),
    **dict.fromkeys(("false", "no", "n", "off", "0", "disabled"), False),
}


class YamlValues:
    """Each method takes `what`, the name that a message gives the value."""

    def __init__(self, saved: SavedText) -> None:
        self.saved = saved

    def error(self, node: yaml.Node, cause: str, remedy: str) -> NdxError:
        return self.saved.error(line_of(node), cause, remedy)

    def text(self, node: yaml.Node, what: str) -> str:
        if not isinstance(node, yaml.ScalarNode):
            raise self.error(node, f"{what} must be one piece of text", "If it has `: ` or `[`, put it in quotes.")
        return "" if is_null(node) else str(node.value)

    def boolean(self, node: yaml.Node, what: str) -> bool:
        word = self.text(node, what).strip()
        if word.lower() not in _BOOLEANS:
            raise self.error(node, f"{what} cannot be {quoted(word)}", "Write true or false.")
        return _BOOLEANS[word.lower()]

    def number(self, node: yaml.Node, what: str, least: int) -> int:
        word = self.text(node, what).strip()
        # "1.000" is left out: it is one, or a thousand.
        whole = re.fullmatch(r"\+?([0-9]{1,12}|[0-9]{1,3}(?:[,_ ][0-9]{3}){1,3})(?:\.00?)?", word)
        if not whole or (number := int(re.sub("[,_ ]", "", whole[1]))) < least:
            raise self.error(node, f"{what} cannot be {quoted(word)}", f"Write a whole number, {least} or more.")
        return number

    def choice(self, node: yaml.Node, what: str, choices: Collection[Word], synonyms: Mapping[str, Word] = {}) -> Word:
        word = self.text(node, what)
        spellings = {**synonyms, **{plain_spelling(choice): choice for choice in choices}}
        if plain_spelling(word) not in spellings:
            raise self.error(node, f"{what} cannot be {quoted(word)}", did_you_mean(word, choices))
        return spellings[plain_spelling(word)]

    def items(self, node: yaml.Node) -> list[yaml.Node]:
        """One value stands for a list of one."""
        return [item for item in (node.value if isinstance(node, yaml.SequenceNode) else [node]) if not is_null(item)]

    def pairs(self, node: yaml.Node, what: str) -> list[tuple[yaml.Node, yaml.Node]]:
        """Keys and values, with those that `<<` merges in. A list of mappings counts as one mapping."""
        own, merged = [], []
        for part in self.items(node):
            if not isinstance(part, yaml.MappingNode):
                raise self.error(part, f"{what} must be `key: value` lines", "Put a colon and a space after each key.")
            for key, value in part.value:
                if key.tag == "tag:yaml.org,2002:merge":
                    merged += [pair for source in self.items(value) for pair in self.pairs(source, what)]
                else:
                    own.append((key, value))
        seen = self._distinct(own)
        return [*own, *{key.value: (key, value) for key, value in merged[::-1] if key.value not in seen}.values()]

    def fields(
        self, node: yaml.Node, what: str, names: Iterable[str]
    ) -> tuple[dict[str, yaml.Node], list[tuple[yaml.Node, yaml.Node]]]:
        """The values of known keys, however these are spelt and unless they are empty; and the other pairs."""
        spellings = {plain_spelling(name).removesuffix("s"): name for name in names}
        known: dict[str, yaml.Node] = {}
        others = []
        for key, value in self.pairs(node, what):
            name = spellings.get(plain_spelling(key.value).removesuffix("s"))
            if name is None:
                others.append((key, value))
            elif name in known:
                raise self.error(key, f"`{name}` is given twice", "Keep one.")
            elif not is_null(value):
                known[name] = value
        return known, others

    def anything(self, node: yaml.Node) -> object:
        try:
            return yaml.constructor.SafeConstructor().construct_document(node)
        except (yaml.YAMLError, ValueError):
            raise self.error(node, "this value cannot be read", "Put it in quotes.") from None

    def _distinct(self, pairs: list[tuple[yaml.Node, yaml.Node]]) -> set[str]:
        seen: set[str] = set()
        for key, _ in pairs:
            self.text(key, "a key")
            if key.value in seen:
                raise self.error(key, f"{quoted(key.value)} is given twice", "Keep one.")
            seen.add(key.value)
        return seen
