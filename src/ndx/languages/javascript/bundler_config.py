"""The aliases in a config of Vite, webpack, Rollup, Babel and their like. It is read, never run."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from tree_sitter import Node

from ndx.languages.javascript.parsing import parse
from ndx.languages.javascript.syntax import arguments, descendants, field, key_name, literal, parts, text, unwrapped

_HOLDS_ALIASES = re.compile(r"(?i)alias(es)?['\"]?$")
_SETS_ALIAS = re.compile(r"\.alias\b.*\.set$", re.S)
_OWN_FOLDER = re.compile(r"__dirname|import\.meta|process\.cwd")
_MOST_STEPS = 4


@lru_cache(maxsize=256)
def aliases_in(source: bytes) -> tuple[tuple[str, str], ...]:
    """Each with the path that it stands for, from the config's folder or its package's."""
    root = parse("config.ts", b"(%b)" % source if source.lstrip().startswith(b"{") else source)
    nodes = list(descendants(root))
    declared = (node for node in nodes if node.type == "variable_declarator")
    constants = {text(field(node, "name")): value for node in declared if (value := field(node, "value"))}
    found = ((name, _path(value, constants)) for node in nodes for name, value in _declared_by(node) if name and value)
    return tuple((name, "/".join(pieces).lstrip("/")) for name, pieces in found if pieces)


def _declared_by(node: Node) -> Iterator[tuple[str, Node | None]]:
    holder = next(filter(None, (field(node, name) for name in ("key", "left", "name", "function"))), None)
    given = arguments(node) or [each for name in ("value", "right") if (each := field(node, name))]
    if holder is None or not given:
        return
    if _HOLDS_ALIASES.search(text(holder)):
        yield from _entries(given[0])
    elif node.type == "assignment_expression" and _HOLDS_ALIASES.search(text(field(holder, "object"))):
        yield key_name(field(holder, "index") or field(holder, "property")), given[0]
    elif _SETS_ALIAS.search(text(holder)):
        yield literal(given[0]) or "", given[-1]


def _entries(listed: Node) -> Iterator[tuple[str, Node | None]]:
    """`{ name: path }`, or `[{ find, replacement }]`."""
    for item in parts(unwrapped(listed)):
        pairs = {key_name(field(pair, "key")): field(pair, "value") for pair in parts(item) if pair.type == "pair"}
        key, value = key_name(field(item, "key")), field(item, "value")
        if find := pairs.get("find"):
            yield (
                literal(find) or re.sub(r"^\^|\\|\(\.[*+]\)\$?$", "", text(field(find, "pattern"))),
                pairs.get("replacement"),
            )
        elif key == "entries" and value:
            yield from _entries(value)
        else:
            yield key, value


def _path(value: Node, constants: Mapping[str, Node], steps: int = 0) -> list[str]:
    """The fixed pieces of an expression such as `path.resolve(root, "src")`."""
    pieces = []
    for node in descendants(value):
        if node.type == "string_fragment":
            pieces.append(text(node).removesuffix("$1"))
        elif node.type == "identifier" and steps < _MOST_STEPS and (known := constants.get(text(node))):
            pieces += [] if "require(" in text(known) else _path(known, constants, steps + 1)
    return pieces or (["."] if _OWN_FOLDER.search(text(value)) else [])
