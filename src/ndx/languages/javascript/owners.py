"""The members of a file's classes, enums and objects, and what each definition and each method names."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from msgspec.structs import replace
from tree_sitter import Node

from ndx.languages.javascript.components import template_names, template_tags
from ndx.languages.javascript.endings import COMPONENTS
from ndx.languages.javascript.module import JavaScriptModule
from ndx.languages.javascript.syntax import (
    CLASSES,
    FIELDS,
    FUNCTION_VALUES,
    dotted,
    end_line,
    field,
    key_name,
    line,
    part,
    parts,
    text,
)
from ndx.languages.javascript.top_level import Declared
from ndx.languages.usage import Strings, dotted_names
from ndx.model.facts import LOADER_AS_VALUE, SELF, Member, MemberKind, Usage

_LITERAL_START = re.compile(rb"""["'`]|/[/*]""")
_MOCK = re.compile(rb"\b(?:\w*[mM]ock(?:Module)?|mock\.module)\s*(?:<[^(\n]*>)?\(\s*\Z")
_SPY = re.compile(rb"""spyOn\(\s*[\w$.]+(,\s*["'])([\w$]+)["']""")
_TYPE_IN_COMMENT = re.compile(rb"@\w+[ \t]*\{(?!@)[^\n]*\}")
_BLANKS = re.compile(rb"  +")  # most of what is left, and slow to search
_SPLIT_CHAIN = re.compile(rb"\.\s+")
_OWN_KEY = re.compile(rb"this\b(?!\s*[?!]?\.\s*(?!constructor\b)[\w$#])|super\s*\[")
_ANY_KEY = re.compile(
    rb"\[(?<=[\w$)\].]\[)\s*[^\]\d\s]|Reflect\b|getOwnProperty|getPrototypeOf|\.prototype\b|\[[\w$.]+\]\s*:"
    rb"| in\b(?<=[\w$)\]`] in)|hasOwn"
)
_LOADER_AS_VALUE = re.compile(
    rb"[=(,]\s*require\s*(?=[;,)\n]|$)(?!\s*,\s*(?:exports|module))|(?<!require = )createRequire(?=\()"
)
# Statements such as `Card.displayName = "Card"` describe a component, and are part of it.
DESCRIPTIONS = ("displayName", "propTypes", "defaultProps")
_NEARBY = 40  # bytes


class JavaScriptOwners:
    def __init__(self, module: JavaScriptModule, declared: Sequence[Declared]) -> None:
        self.members: list[Member] = []
        self.usage: list[Usage] = []
        self._module = module
        self._code = bytearray(module.source)
        self._literals: dict[int, tuple[int, bytes]] = {}  # the end and the content, by the start
        self._blank_imports()
        self._blank_literals()
        self._starts = sorted(self._literals)
        read: dict[int, Usage] = {}
        for each in declared:
            if each.node.id not in read:
                self._read_members(each)
                read[each.node.id] = self._take(each.name, each.node.byte_range)
            self.usage.append(replace(read[each.node.id], owner=each.name))
        for statement in module.statements if declared else ():
            if (name := described_by(statement)) in module.definitions:
                self.usage.append(replace(self._take(name, statement.byte_range), strings=()))
        rest = self._take("", (0, len(self._code)))
        rest = replace(rest, names=" ".join([rest.names, *sorted(module.jsx_factories)]))
        if module.path.endswith(COMPONENTS):
            names = " ".join([rest.names, *sorted(template_names(module.path, module.source))])
            rest = replace(
                rest, names=names, strings=(*rest.strings, *sorted(template_tags(module.path, module.source)))
            )
        self.usage.append(rest)

    def _blank(self, start: int, end: int) -> None:
        self._code[start:end] = b" " * (end - start)

    def _blank_imports(self) -> None:
        """To import or export a name is not to use it."""
        module = self._module
        for site in module.sites:
            if site.form in ("import", "export"):
                self._blank(*site.statement.byte_range)
            elif site.span[1] and site.statement.type != "comment":
                self._blank(site.span[0] - 1, site.span[1] + 1)
                self._blank(*site.binder.byte_range if site.binder else (0, 0))
        for each in module.exported:
            self._blank(*each.item.byte_range if each.item else (0, 0))
        for spy in _SPY.finditer(module.source) if b"spyOn" in module.source else ():
            self._code[spy.start(1) : spy.end()] = (b"." + spy[2]).ljust(spy.end() - spy.start(1))

    def _blank_literals(self) -> None:
        root, at = self._module.root, 0
        while match := _LITERAL_START.search(self._code, at):
            node, at = root.named_descendant_for_byte_range(match.start(), match.start() + 1), match.end()
            if node is None:
                continue
            start, end = node.byte_range
            if node.type == "template_string" and start == match.start():
                self._blank_template(node)
            elif node.type in ("string", "comment", "jsx_text", "regex_pattern"):
                content = self._module.source[start:end]
                self._blank(start, end)
                if node.type == "string":
                    self._literals[start] = end, content[1:-1]
                for typed in _TYPE_IN_COMMENT.finditer(content) if content.startswith(b"/**") else ():
                    self._code[start + typed.start() : start + typed.end()] = typed[0]
                at = max(at, end)

    def _blank_template(self, node: Node) -> None:
        pieces = []
        for child in node.named_children:
            is_fixed = child.type != "template_substitution"
            pieces.append((child.text or b"") if is_fixed else b"*")
            self._blank(child.start_byte, child.end_byte if is_fixed else child.start_byte + 1)
        self._literals[node.start_byte] = node.end_byte, b"".join(pieces)

    def _take(self, owner: str, span: tuple[int, int]) -> Usage:
        """What has been taken is blank for the code around it."""
        source, strings = self._module.source, Strings()
        for start in self._starts[bisect_left(self._starts, span[0]) : bisect_left(self._starts, span[1])]:
            if start in self._literals:
                end, content = self._literals.pop(start)
                before = source[max(start - _NEARBY, 0) : start]
                if b"ock" in before and _MOCK.search(before) and b"\n" not in content:
                    strings.add_mock(content)
                else:
                    strings.add(content, before, source[end : end + _NEARBY])
        code = _BLANKS.sub(b" ", self._code[slice(*span)]).replace(b"...", b" ").replace(b".bind(this)", b"")
        self._blank(*span)
        if b"equire" in code:
            code = _LOADER_AS_VALUE.sub(f" {LOADER_AS_VALUE} ".encode(), code.replace(b"delete require.cache", b""))
        computed = [receiver for receiver, key in ((SELF, _OWN_KEY), ("", _ANY_KEY)) if key.search(code)]
        return strings.usage(
            owner, dotted_names(_SPLIT_CHAIN.sub(b".", code.replace(b"?.", b".").replace(b"!.", b"."))), computed
        )

    def _read_members(self, declared: Declared) -> None:
        value = declared.value
        if value is None or "." in declared.name:
            return
        if value.type in CLASSES:
            first = len(self.members)
            self._read_class(declared.name, parts(field(value, "body")))
            if self._implements_a_package(value):
                self.members[first:] = [
                    replace(each, decorators=("implements",)) if not each.private else each
                    for each in self.members[first:]
                ]
        elif value.type == "enum_declaration":
            for item in parts(field(value, "body")):
                self._add(declared.name, item, field(item, "name") or item, "enum member")
        elif value.type == "object" and declared.in_scope and declared.statement.type == "export_statement":
            self._blank(*(field(declared.node, "name") or declared.node).byte_range)  # to define it is not to hold it
            for item in parts(value):
                if key := field(item, "key") or field(item, "name"):
                    self._add(declared.name, item, key, "object member")

    def _implements_a_package(self, node: Node) -> bool:
        """One of its interfaces, whose members we cannot see."""
        names = (
            re.split(r"[.<]", text(each))[0] for each in parts(part(part(node, "class_heritage"), "implements_clause"))
        )
        sites = filter(None, map(self._module.imported.get, names))
        return any(not each.binding.specifier.startswith((".", "@/", "~", "#")) for each in sites)

    def _read_class(self, owner: str, body: list[Node]) -> None:
        waiting: list[Node] = []  # a method's decorators stand before it in the body
        for item in body:
            key = field(item, "name") or field(item, "property")
            applied, waiting = waiting, [*waiting, item] if item.type == "decorator" else []
            if key and text(key) != "constructor":
                applied += [each for each in item.named_children if each.type == "decorator"]
                self._add(owner, item, key, _kind(item), applied)

    def _add(self, owner: str, item: Node, key: Node, kind: MemberKind, decorators: Sequence[Node] = ()) -> None:
        name = key_name(key)
        if not name.lstrip("#").replace("$", "_").isidentifier():
            return
        applied = [text(each)[1:].partition("(")[0] for each in decorators]
        applied += [word.partition("_")[0] for word in ("abstract", "override_modifier", "declare") if part(item, word)]
        private = name.startswith("#") or text(part(item, "accessibility_modifier")) == "private"
        self.members.append(Member(owner, name, kind, line(item), end_line(item), private, tuple(applied)))
        self._blank(*key.byte_range)
        self._literals.pop(key.start_byte, None)
        if _is_function(item):  # any other value is worked out with its owner
            self.usage.append(self._take(f"{owner}.{name}", item.byte_range))


def described_by(statement: Node) -> str:
    """The component that a statement such as `Card.displayName = "Card"` is about."""
    inner = statement.named_child(0) if statement.type == "expression_statement" else None
    target = field(inner, "left") if inner and inner.type == "assignment_expression" else None
    name, _, key = dotted(target).partition(".")
    return name if key in DESCRIPTIONS else ""


def _is_function(item: Node) -> bool:
    value = field(item, "value")
    return item.type == "method_definition" or (value is not None and value.type in FUNCTION_VALUES)


def _kind(item: Node) -> MemberKind:
    if item.type in FIELDS:
        return "constant" if part(item, "static") and part(item, "readonly") else "field"
    return "property" if part(item, "get") or part(item, "set") else "method"
