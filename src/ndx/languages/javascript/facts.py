"""A file's facts. This runs for every file of a project, so it searches bytes where it can."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ndx.languages.javascript.builtins import DEFAULT, IS_MAIN, WHOLE
from ndx.languages.javascript.endings import COMPONENTS, is_declaration
from ndx.languages.javascript.functions import functions_in
from ndx.languages.javascript.module import JavaScriptModule
from ndx.languages.javascript.owners import JavaScriptOwners
from ndx.languages.javascript.syntax import (
    ancestry,
    base_class,
    declaration_of,
    dotted,
    end_line,
    field,
    key_name,
    line,
    parts,
    text,
)
from ndx.languages.javascript.top_level import Declared
from ndx.languages.javascript.usage import Chain, members, position
from ndx.languages.searching import matches
from ndx.languages.usage import plain_usage
from ndx.model.facts import Definition, Facts

# Names, paths and globs, with the fixed ends of a template.
_NAME_LIKE = tuple(
    re.compile(pattern.replace(b"@", rb"((?:[\w./:@~#*-]|\$(?!\{)|(?:(?<=[*.])|(?=\{\.))\{[\w,.]+\}){1,200})"))
    for pattern in (rb'"@"', rb"'@'", rb"`@(?:`|\$\{)", rb"\}@`")
)
_GENERATED = re.compile(
    rb"(?im)^[ \t]*(?://|/\*|\*)[ \t*=-]*(?:"
    rb"(?:(?:this )?(?:file|module|code) )?(?:is |was |has been )?"
    rb"(?:auto-?|automatically )?generated (?:by|from|with)\b"
    rb"|this (?:file|module|code) (?:is|was|has been) (?:auto-?|automatically )?generated\b"
    rb"|auto-?generated\b|.*@generated\b|.*(?-i:DO NOT (?:EDIT|MODIFY)))"
)
_MINIFIED_LINE = 500
_LINKS_UP = re.compile(rb"\b(?:import\b|export\b|require\s*[(.])")
_LOCATES = re.compile(
    rb"__dirname|__filename|import\.meta\b(?!\??\.(?:env|hot|main|vitest)\b)|module\.(?:filename|paths?)\b"
)
_MAIN_GUARD = re.compile(rf"{IS_MAIN}|!module\.parent".encode())


def javascript_facts(path: str, source: bytes) -> Facts:
    if source.startswith((b"\xff\xfe", b"\xfe\xff")):
        return _read(path, source.decode("utf-16", errors="replace").encode(), "is in UTF-16")
    if b"\n" not in source and b"\r" in source:
        return _read(path, source.replace(b"\r", b"\n"), "has bare carriage returns")
    return _read(path, source, "")


def _read(path: str, source: bytes, error: str) -> Facts:
    if _is_minified(source) and not error and not any(matches(_LINKS_UP, source, b"import", b"export", b"require")):
        return _bundle_facts(source)
    try:
        return _JavaScriptReader(JavaScriptModule(path, source)).facts(error)
    except RecursionError:
        usage, lines = (plain_usage(source),), source.count(b"\n")
        return Facts(lines=lines, exports=(), error="is nested too deeply", usage=usage)


def _is_minified(source: bytes) -> bool:
    return len(source) > 10 * _MINIFIED_LINE and len(source) > _MINIFIED_LINE * (source.count(b"\n") + 1)


def _bundle_facts(source: bytes) -> Facts:
    """A bundle that imports nothing is slow to parse and never edited, and counts only for what it names."""
    return Facts(
        lines=source.count(b"\n"),
        strings=_strings(source),
        runs_as_program=source.startswith(b"#!"),
        generated=True,
        exports=(),
        usage=(plain_usage(source),),
    )


def _strings(source: bytes) -> tuple[str, ...]:
    return tuple(sorted({each.decode() for pattern in _NAME_LIKE for each in pattern.findall(source)}))


class _JavaScriptReader:
    def __init__(self, module: JavaScriptModule) -> None:
        self._module = module
        self._source = module.source
        # A template uses whatever it likes of its script, so a component has no definitions to judge.
        self._declared = [] if module.path.endswith(COMPONENTS) else module.declared
        self._exported = {each.inner for each in module.exported}
        self._exports = {each.outer: each.inner for each in module.exported}
        if WHOLE in self._exports:
            self._exports.setdefault(DEFAULT, self._exports[WHOLE])

    def facts(self, error: str) -> Facts:
        module, source = self._module, self._source
        owners = JavaScriptOwners(module, self._declared)
        return Facts(
            imports=tuple(site.binding for site in module.sites),
            definitions=tuple(map(self._definition, self._declared)),
            functions=tuple(function for each in self._declared for function in functions_in(each, source)),
            lines=source.count(b"\n"),
            strings=_strings(source),
            runs_as_program=source.startswith(b"#!") or self._has_main_guard(),
            locates_itself=self._is_in_code(matches(_LOCATES, source, b"__", b"import.meta", b"module.")),
            reflects=self._reflects(),
            looks_up=tuple(self._escaping_modules()),
            ambient=self._is_ambient(),
            generated=self._is_generated(),
            error=error or module.error,
            exports=tuple(self._exports.items()),
            members=tuple(owners.members),
            usage=tuple(owners.usage),
        )

    def _definition(self, declared: Declared) -> Definition:
        whole = declared.statement if declared.in_scope else declared.node
        base = base_class(declared.value) if declared.value and declared.kind == "class" else None
        return Definition(
            declared.name,
            declared.kind,
            line(whole),
            end_line(whole),
            exported=declared.name in self._exported,
            plain=self._is_plain(declared),
            bases=(dotted(base) or text(base),) if base else (),
        )

    def _is_plain(self, declared: Declared) -> bool:
        if declared.value is None or (declared.kind == "variable" and b"(" in (declared.value.text or b"")):
            return False
        if declared.in_scope:
            return True
        is_alone = declared.node == declared.statement and self._module.names_in(declared.statement) == (declared.name,)
        return is_alone and "." not in declared.name and declared.name != self._exports.get(WHOLE)

    def _has_main_guard(self) -> bool:
        hinted = b".main" in self._source or b"!module.parent" in self._source
        return hinted and self._is_in_code(_MAIN_GUARD.finditer(self._source))

    def _is_in_code(self, hits: Iterator[re.Match[bytes]]) -> bool:
        found = (self._module.root.descendant_for_byte_range(*match.span()) for match in hits)
        return any(node and node.type not in ("comment", "string_fragment") for node in found)

    def _reflects(self) -> bool:
        """Through `eval`, or by handing around the object that holds its exports."""
        module = self._module
        if any(chain[-2].type == "call_expression" for chain in module.uses("eval")):
            return True
        # In `exports.run = function () { ... }`, `this` is the exports.
        if b"this[" in self._source and module.top.assignments and WHOLE not in self._exports:
            return True
        for match in re.finditer(rb"exports\b(?!\s*\.\s*[\w$])", self._source) if module.top.assignments else ():
            node = module.root.descendant_for_byte_range(*match.span())
            whole = node.parent if node and node.type == "property_identifier" else node
            if whole and dotted(whole) in ("exports", "module.exports"):
                holder = ancestry(module.root, whole)
                if holder[1] not in module.top.assignments or holder[-2].type != "assignment_expression":
                    return True
        return False

    def _escaping_modules(self) -> Iterator[str]:
        """Imported modules that are used in some other way than by naming a member."""
        for site in self._module.sites:
            if site.binder and site.binding.name in ("", DEFAULT):
                in_template = self._module.path.endswith(COMPONENTS)
                if in_template or not all(map(_names_members, self._module.uses_of(site))):
                    yield site.binding.local

    def _is_ambient(self) -> bool:
        module = self._module
        if is_declaration(module.path) or module.path.endswith(COMPONENTS):
            return is_declaration(module.path)
        if any(map(_augments, module.statements)):
            return True
        # The names of a classic script are global.
        is_module = module.is_es_module or bool(module.sites) or b"exports" in self._source
        return not is_module and bool(module.declared)

    def _is_generated(self) -> bool:
        source, statements = self._source, self._module.statements
        code = next((node for node in statements if node.type != "hash_bang_line"), None)
        is_built = _is_minified(source) or b"\n//# sourceMappingURL=" in source[-300:]
        return is_built or bool(_GENERATED.search(source, 0, min(code.start_byte if code else 900, 900)))


def _augments(statement: Node) -> bool:
    """`declare global` and `declare module "name"`."""
    node = declaration_of(statement)
    name = field(node, "name")
    return statement.type == "ambient_declaration" and (
        node.type == "statement_block" or (name is not None and name.type == "string")
    )


def _names_members(chain: Chain) -> bool:
    named, at = members(chain)
    if named:
        return True
    pattern = field(chain[at - 1], "name") if chain[at - 1].type == "variable_declarator" else None
    if pattern is None or pattern.type != "object_pattern" or position(chain) == "type":
        return False
    return all(item.type != "rest_pattern" and key_name(field(item, "key") or item) for item in parts(pattern))
