"""How long, how branched and how shaped a file's functions are."""

import re
import zlib
from collections.abc import Iterator

from tree_sitter import Node

from ndx.languages.javascript.module import JavaScriptModule
from ndx.languages.javascript.syntax import (
    COMMENTS,
    FIELDS,
    FUNCTIONS,
    ancestry,
    end_line,
    field,
    line,
    parts,
    text,
)
from ndx.languages.javascript.top_level import Declared
from ndx.languages.javascript.usage import IDENTIFIERS
from ndx.model.facts import MEASURED_FROM, Function

_COMMENT_OR_STRING = re.compile(rb"""/(?:/[^\n]*|\*.*?\*/|\\.)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'""", re.S)
_CODE_LINE = re.compile(rb"\n[ \t]*[^\s]")
# A run of cases that share one body is one decision.
_DECISION = re.compile(rb"[\s;{}](?:(?:if|for|while)\s*\(|case\s[^:\n]*+:(?!\s*case\s)|catch\s*[({]|\?\s)")
_NOT_PUNCTUATION = bytes(set(range(256)) - set(b"+-*/%<>=[.!&|?"))


def functions_in(declared: Declared, source: bytes) -> Iterator[Function]:
    """A top-level function, or the methods of a top-level class."""
    value = declared.value
    if value and value.type in FUNCTIONS:
        yield _measure(value, declared.name, source, shaped=value.type != "method_definition")
    elif value and declared.kind == "class":
        for member in parts(field(value, "body")):
            method = field(member, "value") if member.type in FIELDS else member
            if method and method.type in FUNCTIONS:
                name = text(field(member, "name") or field(member, "property"))
                yield _measure(method, f"{declared.name}.{name}", source, shaped=False)


def _measure(function: Node, name: str, source: bytes, shaped: bool) -> Function:
    body = field(function, "body") or function
    code = _COMMENT_OR_STRING.sub(_without_comment, source[body.start_byte : body.end_byte])
    code_lines = 1 + len(_CODE_LINE.findall(code))
    branches = len(_DECISION.findall(code)) if code_lines >= MEASURED_FROM else 0
    shape = zlib.crc32(code.translate(None, _NOT_PUNCTUATION)) + 1 if shaped else 0
    return Function(name, line(function), end_line(function), code_lines, branches, shape)


def _without_comment(match: re.Match[bytes]) -> bytes:
    return b"" if match[0].startswith(b"/") else b'""'


def function_tokens(module: JavaScriptModule, name: str) -> tuple[str, ...]:
    """Equal for two copies of a function, whatever their local names, quotes, semicolons and trailing commas."""
    numbers: dict[int, str] = {}
    tokens: list[str] = []
    for declared in module.definitions.get(name, ()):
        for node in filter(None, (field(declared.node, "type"), declared.value)):
            own_name = field(node, "name")
            leaves = (leaf for leaf in _leaves(node) if own_name is None or leaf != own_name)
            tokens += [token for leaf in leaves for token in _spell(module, leaf, name, numbers)]
    return tuple(tokens)


def _leaves(function: Node) -> Iterator[Node | None]:
    """None marks the end of a statement."""
    todo: list[Node | None] = [function]
    while todo:
        node = todo.pop()
        if node is None or not node.child_count or node.type in ("string", "regex"):
            yield node
            continue
        children = [child for child in node.children if child.type not in COMMENTS]
        if node.type.endswith(("_statement", "_declaration")) and node != function:
            todo.append(None)
            children = children[:-1] if children and children[-1].type == ";" else children
        if len(children) > 3 and children[-2].type == "," and children[-3].is_named:
            del children[-2]
        todo += reversed(children)


def _spell(module: JavaScriptModule, leaf: Node | None, function: str, numbers: dict[int, str]) -> list[str]:
    if leaf is None:
        return ["<end>"]
    word = text(leaf)
    if leaf.type == "string":
        return [f'"{word[1:-1]}"']
    if leaf.type not in IDENTIFIERS:
        return [word]
    chain = ancestry(module.root, leaf)
    is_tag = chain[-2].type.startswith("jsx") and chain[-2].type != "jsx_expression" and word[:1].islower()
    binder = None if is_tag else module.scopes.binder(chain)
    outer = "<self>" if word == function else word
    spelled = numbers.setdefault(binder.id, f"<{len(numbers)}>") if binder else outer
    # In `{ total }` the name is a property's too, and that must not be numbered away.
    return [word, ":", spelled] if leaf.type.startswith("shorthand") else [spelled]
