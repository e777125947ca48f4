"""A Python file's facts. This runs for every file of a project, so it searches bytes where it can."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ndx.languages.python.encoding import decode
from ndx.languages.python.functions import functions_in
from ndx.languages.python.guards import is_main
from ndx.languages.python.imports import Imports
from ndx.languages.python.syntax import (
    FUNCTION_AND_CLASS,
    dotted,
    end_line_of,
    field,
    first_error,
    line_of,
    parse,
    parts,
    text_of,
    undecorated,
)
from ndx.languages.python.top_level import bound_by, does_more_than_define, flatten, is_plain, listed_by
from ndx.languages.python.usage import PythonOwners
from ndx.languages.usage import plain_usage
from ndx.model.facts import Definition, Facts

_GENERATED = re.compile(
    rb"(?im)^(?:#|\"\"\"|\'\'\')?[ \t*=-]*(?:"
    rb"(?:(?:this )?(?:file|module|code) )?(?:is |was |has been )?"
    rb"(?:auto-?|automatically )?generated (?:by|from|with)\b"
    rb"|(?:this (?:file|module|code) (?:is|was) )?auto-?generated\b|.*@generated\b|.*(?-i:DO NOT EDIT))"
)
_LOCATES = ("__file__", "__path__", "getfile", "getsourcefile")


def python_facts(path: str, source: bytes) -> Facts:
    try:
        text, _ = decode(source)
    except (ValueError, LookupError) as error:
        return _read(path, source.decode("latin-1").encode(), f"cannot be decoded: {error}")
    if b"\r" in text and text.count(b"\r") > text.count(b"\r\n"):
        return _read(path, re.sub(rb"\r\n?", b"\n", text), "has bare carriage returns")
    return _read(path, text, "")


def _read(path: str, text: bytes, error: str) -> Facts:
    try:
        return _PythonReader(text).facts(stub=path.endswith(".pyi"), error=error)
    except RecursionError:
        return Facts(lines=text.count(b"\n"), error="is nested too deeply", usage=(plain_usage(text),))


class _PythonReader:
    def __init__(self, text: bytes) -> None:
        self._text = text
        self._root = parse(text)
        self._imports = Imports(text, self._root)
        self._top = parts(self._root)
        self._statements = [inner for outer in self._top for inner in flatten(outer)]
        self._listed = [name for statement in self._statements for name in listed_by(statement, text)]

    def facts(self, stub: bool, error: str) -> Facts:
        text, statements = self._text, self._statements
        definitions = tuple(each for statement in statements for each in self._definitions(statement))
        defined = {each.name for each in definitions}
        owners = PythonOwners(text, self._imports.sites, statements)
        # A fraction of the file's size, so it is quicker to ask whether a word is there at all.
        vocabulary = " ".join([each.names for each in owners.usage])
        broken = first_error(self._root)
        guarded = any(node.type == "if_statement" and is_main(field(node, "condition")) for node in self._top)
        measured = (inner for each in statements if (inner := undecorated(each)).type in FUNCTION_AND_CLASS)
        return Facts(
            imports=self._imports.all(vocabulary),
            definitions=definitions,
            functions=tuple(function for each in measured for function in functions_in(each, text)),
            lines=text.count(b"\n"),
            strings=tuple({string: None for each in owners.usage for string in (*each.strings, *each.mocks)}),
            listed=tuple(self._listed),
            statement_line=next((line_of(each) for each in statements if does_more_than_define(each, defined)), 0),
            runs_as_program=guarded or text.startswith(b"#!"),
            locates_itself=any(word in vocabulary for word in _LOCATES),
            ambient=stub,
            generated=self._is_generated(),
            error=error or (f"syntax error on line {broken}" if broken else ""),
            members=tuple(owners.members),
            usage=tuple(owners.usage),
        )

    def _definitions(self, statement: Node) -> Iterator[Definition]:
        for name, kind in bound_by(statement):
            arguments = parts(field(undecorated(statement), "superclasses")) if kind == "class" else ()
            yield Definition(
                name,
                kind,
                line_of(statement),
                end_line_of(statement),
                exported=not name.startswith("_") or name in self._listed,
                plain=not statement.start_point[1] and is_plain(statement, self._text),
                bases=tuple(dotted(node) or text_of(node) for node in arguments if node.type != "keyword_argument"),
            )

    def _is_generated(self) -> bool:
        code = next((node for node in self._top if not self._text.startswith((b'"', b"'"), node.start_byte)), None)
        return bool(_GENERATED.search(self._text, 0, min(code.start_byte if code else 600, 600)))
