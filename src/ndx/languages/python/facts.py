"""A Python file's facts. This runs for every file of a project, so it searches bytes where it can."""

import re
from collections.abc import Iterable, Iterator

from tree_sitter import Node

from ndx.languages.python.encoding import decode
from ndx.languages.python.functions import functions_in
from ndx.languages.python.guards import is_main
from ndx.languages.python.imports import Imports
from ndx.languages.python.inertness import Inertness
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
from ndx.languages.python.top_level import Effects, bound_by, flatten, listed_by
from ndx.languages.python.usage import Owners
from ndx.languages.searching import matches
from ndx.languages.usage import plain_usage
from ndx.model.facts import Definition, Facts, Function

_ONLY_WORDS = bytes(byte if chr(byte).isalnum() or byte == ord("_") or byte > 127 else 32 for byte in range(256))
_NAME_LIKE = (re.compile(rb'"([\w./:-]{2,200})"'), re.compile(rb"'([\w./:-]{2,200})'"))
_GENERATED = re.compile(
    rb"(?im)^(?:#|\"\"\"|\'\'\')?[ \t*=-]*(?:"
    rb"(?:(?:this )?(?:file|module|code) )?(?:is |was |has been )?"
    rb"(?:auto-?|automatically )?generated (?:by|from|with)\b"
    rb"|(?:this (?:file|module|code) (?:is|was) )?auto-?generated\b|.*@generated\b|.*(?-i:DO NOT EDIT))"
)
_REFLECTS = re.compile(
    rb"(?<![\w.])(?:(?:globals|vars|(?P<scope>locals|dir))\(\)|(?:eval|exec)\()"
    rb"|\b(?:modules(?:\[|\.get\()|import_module\(|__import__\()(?:__name__|(?:self|cls)\.__module__)[\])]"
)
_MAY_REFLECT = (b"globals()", b"vars()", b"locals()", b"dir()", b"eval(", b"exec(", b"modules", b"t_module(", b"t__(")
_LOOKS_UP = re.compile(rb"""(?<=[gs])etattr\(\s*([\w.]+)\s*,(?!\s*['"]\w+['"]\s*[,)])""")
_MAY_LIST_MEMBERS = (b"vars(", b"dir(", b"getmembers(", b".__dict__")
_LISTS_MEMBERS = re.compile(rb"\b(?:vars|dir|getmembers)\(\s*([\w.]+)|(?<![\w.])([\w.]+)\.__dict__")
_NEARBY = 200  # bytes
_SUBCLASS_HOOK = re.compile(rb"__init_subclass__|__subclasses__")
_PLAIN_METACLASSES = ("abc.ABCMeta", "type")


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
        return _Reader(text).facts(stub=path.endswith(".pyi"), error=error)
    except RecursionError:
        usage = (plain_usage(text),)
        return Facts(lines=text.count(b"\n"), words=_words(text), error="is nested too deeply", usage=usage)


def _words(text: bytes) -> str:
    return b" ".join(dict.fromkeys(text.translate(_ONLY_WORDS).split())).decode(errors="replace")


def _present(phrases: Iterable[bytes], text: bytes, vocabulary: str) -> Iterator[bytes]:
    return (phrase for phrase in phrases if phrase.strip(b".()").decode() in vocabulary and phrase in text)


class _Reader:
    def __init__(self, text: bytes) -> None:
        self._text = text
        self._root = parse(text)
        self._imports = Imports(text, self._root)
        self._inertness = Inertness(text, self._imports.qualified)
        self._top = parts(self._root)
        self._statements = [(inner, inner == outer) for outer in self._top for inner in flatten(outer)]
        self._listed = [name for statement, _ in self._statements for name in listed_by(statement, text)]

    def facts(self, stub: bool, error: str) -> Facts:
        text = self._text
        definitions, functions, words, effect_line = self._top_level()
        # A fraction of the file's size, so it is quicker to ask whether a word is there at all.
        vocabulary = " ".join([words, *(each.words for each in definitions)])
        owners = Owners(text, self._imports.sites, [statement for statement, _ in self._statements])
        broken = first_error(self._root)
        guarded = any(node.type == "if_statement" and is_main(field(node, "condition")) for node in self._top)
        return Facts(
            imports=self._imports.all(vocabulary),
            definitions=definitions,
            functions=functions,
            lines=text.count(b"\n"),
            words=words,
            strings=tuple(sorted({s.decode() for pattern in _NAME_LIKE for s in pattern.findall(text)})),
            listed=tuple(self._listed),
            effect_line=effect_line,
            runs_as_program=guarded or text.startswith(b"#!"),
            locates_itself=any(_present((b"__file__", b"__path__", b"getfile(", b"getsourcefile("), text, vocabulary)),
            reflects=self._reflects(_present(_MAY_REFLECT, text, vocabulary)),
            looks_up=self._looks_up(vocabulary),
            ambient=stub,
            generated=self._is_generated(),
            error=error or (f"syntax error on line {broken}" if broken else ""),
            members=tuple(owners.members),
            usage=tuple(owners.usage),
        )

    def _top_level(self) -> tuple[tuple[Definition, ...], tuple[Function, ...], str, int]:
        definitions: list[Definition] = []
        functions: list[Function] = []
        between, position, effect_line = [], 0, 0
        effects = Effects(self._imports, self._inertness)
        for statement, unconditional in self._statements:
            inert = self._inertness.statement(statement)
            if inert and unconditional:
                self._inertness.note(statement)
            if not effect_line and effects.reaches_out(statement, inert):
                effect_line = line_of(statement)
            made = list(self._definitions(statement, inert and unconditional))
            definitions += made
            if made and unconditional and made[0].name != "__all__":
                between.append(self._text[position : statement.start_byte])
                position = statement.end_byte
            if (inner := undecorated(statement)).type in FUNCTION_AND_CLASS:
                functions += functions_in(inner, self._text)
        return tuple(definitions), tuple(functions), _words(b" ".join([*between, self._text[position:]])), effect_line

    def _definitions(self, statement: Node, inert: bool) -> Iterator[Definition]:
        for name, kind in bound_by(statement):
            source = self._text[statement.start_byte : statement.end_byte]
            bases, hooked = self._bases(undecorated(statement)) if kind == "class" else ((), False)
            # Python and its tools look special names up by themselves.
            special = name.startswith("__") and name.endswith("__")
            yield Definition(
                name,
                kind,
                line_of(statement),
                end_line_of(statement),
                exported=not name.startswith("_") or name in self._listed,
                inert=inert and not special,
                words=_words(source),
                bases=bases,
                sees_subclasses=hooked or (kind == "class" and self._sees_subclasses(name, source)),
            )

    def _sees_subclasses(self, name: str, source: bytes) -> bool:
        return bool(_SUBCLASS_HOOK.search(source)) or f"{name}.__subclasses__".encode() in self._text

    def _bases(self, definition: Node) -> tuple[tuple[str, ...], bool]:
        """The base classes, and whether there is a metaclass that may keep track of subclasses."""
        arguments = parts(field(definition, "superclasses"))
        bases = tuple(dotted(node) or text_of(node) for node in arguments if node.type != "keyword_argument")
        metaclasses = (field(node, "value") for node in arguments if text_of(field(node, "name")) == "metaclass")
        return bases, any(self._imports.qualified(dotted(node)) not in _PLAIN_METACLASSES for node in metaclasses)

    def _reflects(self, words: Iterable[bytes]) -> bool:
        return any(map(self._reaches_globals, self._around(words, _REFLECTS)))

    def _around(self, words: Iterable[bytes], pattern: re.Pattern[bytes]) -> Iterator[re.Match[bytes]]:
        """For a pattern that is too slow for a whole file."""
        for word in words:
            for match in re.finditer(re.escape(word), self._text):
                yield from pattern.finditer(self._text, max(match.start() - _NEARBY, 0), match.end() + _NEARBY)

    def _reaches_globals(self, match: re.Match[bytes]) -> bool:
        node = self._root.descendant_for_byte_range(match.start(), match.start() + 1)
        if node is None or node.type != "identifier" or (node.parent and node.parent.type == "function_definition"):
            return False
        return not (match["scope"] and "function" in self._imports.guards.around(node))

    def _looks_up(self, vocabulary: str) -> tuple[str, ...]:
        calls = matches(_LOOKS_UP, self._text, b"etattr(") if "etattr" in vocabulary else ()
        names = {match[1] for match in calls}
        listings = self._around(_present(_MAY_LIST_MEMBERS, self._text, vocabulary), _LISTS_MEMBERS)
        names.update(match[1] or match[2] for match in listings)
        imported = (name for name in map(bytes.decode, names) if name.partition(".")[0] in self._imports.aliases)
        return tuple(sorted(imported))

    def _is_generated(self) -> bool:
        code = next((node for node in self._top if not self._text.startswith((b'"', b"'"), node.start_byte)), None)
        return bool(_GENERATED.search(self._text, 0, min(code.start_byte if code else 600, 600)))
