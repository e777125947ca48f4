"""The members of a module's classes, and what each definition and each method names."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace
from tree_sitter import Node

from ndx.languages.python.imports import PythonImportSite
from ndx.languages.python.syntax import (
    assignment,
    decorators,
    dotted,
    end_line_of,
    field,
    line_of,
    text_of,
    undecorated,
)
from ndx.languages.python.top_level import bound_by
from ndx.languages.usage import Strings, dotted_names
from ndx.model.facts import LOADER_AS_VALUE, SELF, Member, MemberKind, Usage

_FILLER = b"\xff"  # is in no UTF-8 text
_LITERAL = re.compile(
    rb'''(\#[^\n]*+|"""(?:[^"\\]++|\\.|"(?!""))*+"""|"(?:[^"\\\n]++|\\.)*+"'''
    rb"""|'''(?:[^'\\]++|\\.|'(?!''))*+'''|'(?:[^'\\\n]++|\\.)*+')""",
    re.S,
)
_PREFIX = re.compile(rb"(?<![\w\x80-\xff])[rRbBuUfFtT]{1,2}\Z")
_INTERPOLATED = re.compile(rb"[{}][^{}]*(?=[{}])|\{[^{}]*")
_EXAMPLE = re.compile(rb"(?m)^[ \t]*(?:>>>|\.\.\.) (.*)")
_MOCK = re.compile(rb"(?:\bpatch|monkeypatch\.(?:set|del)attr)\(\s*\Z")
_SPLIT_CHAIN = re.compile(rb"\.[\s\\]+")
# A literal key is a fixed name, just as an attribute is.
FIXED_NAME = re.compile(
    rb"""(getattr|hasattr|setattr|delattr|\.object)\(\s*((?:[^,()"'#]|\([^()"'#]*\))++),\s*["'](\w+)["'](?=\s*[,)])"""
)
_KEY = re.compile(rb"""getattr\((?!self\b|cls\b)(?=(?:[^,()"'#]|\([^()"'#]*\))++,\s*(?:f?["']\w{3}|(\w+)\s*[,)]))""")
# These look one fixed name up, or put a module in, or ask which are there.
_FIXED_KEY = re.compile(
    rb"""(?:sys\.modules|\.f_globals)(?=(?:\[|\.get\(|\.pop\()["'][\w.]+["'][\]),])"""
    rb"|sys\.modules(?=\[[^\]\n]*\] = )|(?<=del )sys\.modules|sys\.modules(?=\.keys\(\))"
    rb"|(?<=[\"'] in )sys\.modules|(?<= not in )sys\.modules|(?<= in )sys\.modules(?= and | or )"
)
_OWN_MODULE = re.compile(rb"(?:sys\.modules\[|(?:importlib\.)?import_module\(|__import__\()__name__[\])]")
_READS_MEMBERS = re.compile(
    rb"\b(?:(?:getattr|getattr_static|getmembers\w*|attrgetter|methodcaller)\b\(?|(?:vars|dir)\((?!\)))"
    rb"\s*((?:type\()?[\w.]*)|(?<![\w.])([\w.]*)\.__(?:dict|getattribute|dir)__"
)
_MAY_READ_MEMBERS = (b"getattr", b"getmembers", b"attrgetter", b"methodcaller", b"__di", b"vars(", b"dir(")
# Code with none of these has no lookup by name or by key.
_RARE = (b"attr", b".object(", b"__name__", b"modules", b"f_globals", b"getmem", b"caller", b"__di", b"vars(", b"dir(")
_WITH_ARGUMENT = re.compile(rb"\b(?:vars|dir)\((?!\))")
_ONESELF = re.compile(rb"(?:type\()?(?:self|cls|super)(?:\.__class__)?")


class PythonOwners:
    def __init__(self, text: bytes, imports: Sequence[PythonImportSite], statements: Sequence[Node]) -> None:
        self.members: list[Member] = []
        self.usage: list[Usage] = []
        self._text = bytearray(text)
        self._rare = [word for word in _RARE if word in text]  # one search of the file spares one for each method
        for site in imports:
            self._cut(site.statement)
        for statement in statements:
            if text.startswith(b"__all__", statement.start_byte):
                self._cut_listed_names(statement)
            elif bound := bound_by(statement):
                self._read_definition(statement, [name for name, _ in bound])
        self.usage.append(_usage("", bytes(self._text.translate(None, _FILLER)), self._rare))
        if self._holds_a_loader(text, imports):
            self.usage.append(Usage("", LOADER_AS_VALUE))

    def _holds_a_loader(self, text: bytes, imports: Sequence[PythonImportSite]) -> bool:
        if b"import_module" not in text and b"__import__" not in text:
            return False
        aliases = [site.binding.local for site in imports if site.binding.name == "import_module"]
        names = "|".join(["import_module", "__import__", *aliases]).encode()
        code = re.sub(rb"\b(?:from|def) .*|import \([^)]*\)", b"", b" ".join(_LITERAL.split(text)[::2]))
        return re.search(rb"\b(?:%b)\b(?!\s*\()" % names, code) is not None

    def _cut(self, node: Node) -> bytes:
        """What has been cut out is one space for the code around it."""
        start, end = node.byte_range
        piece = bytes(self._text[start:end].translate(None, _FILLER))
        self._text[start:end] = b" ".ljust(end - start, _FILLER) if end > start else b""
        return piece

    def _cut_listed_names(self, statement: Node) -> None:
        """To list a name is not to use it."""
        start, end = statement.byte_range
        self._text[start:end] = re.sub(rb"""["']\w+["']""", lambda name: b" " * len(name[0]), self._text[start:end])

    def _read_definition(self, statement: Node, names: list[str]) -> None:
        inner = undecorated(statement)
        if inner.type == "class_definition" and (body := field(inner, "body")):
            for node in body.named_children:
                self._read_member(names[0], node)
        if inner.type != "for_statement":
            usage = _usage(names[0], self._cut(statement), self._rare)
            self.usage += [usage, *(replace(usage, owner=name) for name in names[1:])]

    def _read_member(self, owner: str, node: Node) -> None:
        inner = undecorated(node)
        if inner.type == "function_definition":
            name, applied = (
                text_of(field(inner, "name")),
                tuple(map(dotted, decorators(node))) if inner is not node else (),
            )
            if not _is_special(name):
                kind: MemberKind = "property" if any(each.endswith("property") for each in applied) else "method"
                self.members.append(
                    Member(owner, name, kind, line_of(node), end_line_of(node), name[0] == "_", applied)
                )
                self.usage.append(_usage(f"{owner}.{name}", self._cut(node), self._rare))
            return
        targets, _ = assignment(node) if inner.type == "expression_statement" else ([], None)
        if len(targets) == 1 and targets[0].type == "identifier" and not _is_special(name := text_of(targets[0])):
            kind = "constant" if name.isupper() else "field"
            self.members.append(Member(owner, name, kind, line_of(node), end_line_of(node), name[0] == "_"))
            self._cut(targets[0])


def _is_special(name: str) -> bool:
    """`__len__`, and the `_missing_` or `_repr_html_` that libraries look for."""
    return name.startswith("_") and name.endswith("_")


def _usage(owner: str, source: bytes, rare: Sequence[bytes]) -> Usage:
    rare = rare and [word for word in rare if source.find(word) >= 0]
    if rare:
        source = _with_plain_lookups(source)
    strings = Strings()
    pieces = _LITERAL.split(source)
    code = b" ".join(_code(pieces, strings)) if len(pieces) > 1 else source
    code = (b" " + code).replace(b" def ", b" def$")  # to define a name is not to use it
    names = dotted_names(code)
    if ". " in names:
        names = dotted_names(code := _SPLIT_CHAIN.sub(b".", code.replace(b"...", b" ")))
    if not rare or not any(map(code.__contains__, _MAY_READ_MEMBERS)):
        return strings.usage(owner, names, ())
    receivers = (argument or holder for argument, holder in _READS_MEMBERS.findall(code))
    computed = dict.fromkeys(SELF if _ONESELF.fullmatch(each) else each.decode() for each in receivers)
    return strings.usage(owner, dotted_names(_WITH_ARGUMENT.sub(b" ", code)), computed)


def _with_plain_lookups(source: bytes) -> bytes:
    if b"attr(" in source or b".object(" in source:
        source = FIXED_NAME.sub(rb"(\2.\3", source)
        source = _KEY.sub(partial(_without_bounded_lookup, source), source)
    if b"__name__]" in source or b"__name__)" in source:
        source = _OWN_MODULE.sub(b" globals()", source)
    if b".modules" in source or b".f_globals" in source:
        source = _FIXED_KEY.sub(b" ", source)
    return source


def _without_bounded_lookup(source: bytes, lookup: re.Match[bytes]) -> bytes:
    """A key that starts with a literal, or that runs through a row of them, gives only what those strings fit."""
    loop = rb"""\bfor [\w, ]*\b%b\b[\w, ]* in [(\[{][\s(]*(?:["'][\w.]+["'][\s,()]*)+[)\]}]""" % (lookup[1] or b"")
    return b"(" if not lookup[1] or re.search(loop, source) else lookup[0]


def _code(pieces: list[bytes], strings: Strings) -> Iterator[bytes]:
    """The pieces are code and a literal in turn."""
    commented, is_first = b"", True  # the code since the last string, in front of comments
    for at in range(1, len(pieces), 2):
        before, literal = pieces[at - 1], pieces[at]
        if literal.startswith(b"#"):
            commented += before
            yield before + literal[7:] if literal.startswith(b"# type:") else before
            continue
        prefix = _PREFIX.search(before, max(len(before) - 2, 0)) if before[-1:].isalpha() else None
        before = before[: prefix.start()] if prefix else before
        yield before
        is_long = literal.startswith((b'"""', b"'''"))
        content = literal[3:-3] if is_long else literal[1:-1]
        if prefix and prefix[0].strip(b"rRbBuU"):
            yield from _INTERPOLATED.findall(content, max(content.find(b"{"), 0))
        if is_long and _is_docstring(commented + before, is_first):
            for example in _EXAMPLE.findall(content) if b">>>" in content else ():
                strings.add(example + b" ", b"", b"")  # it may import what it uses
                yield example
        elif before.endswith(b"getLogger("):
            continue  # a logger is named after a module, and never loads it
        elif (b"patch" in before) and _MOCK.search(before) and not prefix and b"\n" not in content:
            strings.add_mock(content)
        else:
            strings.add(content, before, pieces[at + 1])
        commented, is_first = b"", False
    yield pieces[-1]


def _is_docstring(before: bytes, first: bool) -> bool:
    code = before.rstrip()
    return (first and not code) or (code.endswith(b":") and code != b":" and b"\n" in before[len(code) :])
