"""How a file writes its imports."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from ndx.languages.javascript.builtins import DEFAULT
from ndx.languages.javascript.module import JavaScriptModule
from ndx.languages.javascript.syntax import VARIABLES, declaration_of, text

_SPACING = re.compile(rb"^(?:import|export|const|module\.exports =)(?: type)? \{( ?)[\w$]", re.M)
_INDENT = re.compile(rb"\{\r?\n(?:\r?\n)?([ \t]+)[^\s*]")
_LIST_END = re.compile(rb"[\w$](,?)\r?\n\} (?:from|= require)")
_QUOTE = re.compile(rb"""(?:\bfrom |\brequire\(|^)(["'])""", re.M)


@dataclass(frozen=True)
class WantedBinding:
    """An import to be written."""

    specifier: str
    name: str
    local: str
    type_only: bool = False
    passed_on: bool = False  # `export ... from`


@dataclass(frozen=True)
class JavaScriptStyle:
    is_commonjs: bool
    quote: str
    semicolon: str
    space: str
    indent: bytes
    keyword: str
    last_comma: bytes  # after the last item of a list that has a line for each

    @classmethod
    def of(cls, modules: Sequence[JavaScriptModule], neighbours: bytes) -> "JavaScriptStyle":
        """From the first of these files that shows it, or else from the text of their neighbours."""
        sites = [(module, site) for module in modules for site in module.sites if site.form]
        sources = b"\n".join([*(module.source for module in modules), neighbours])
        spacing, indent, quote, comma = (each.search(sources) for each in (_SPACING, _INDENT, _QUOTE, _LIST_END))
        first_quote = sites[0][0].source[sites[0][1].span[0] - 1 :][:1] if sites else quote[1] if quote else b'"'
        simple = [site.statement for _, site in sites] or [
            node for module in modules for node in module.statements if declaration_of(node).type in VARIABLES
        ]
        ends_lines = text(simple[0]).endswith(";") if simple else re.search(rb";\r?\n", sources) is not None
        keywords = (text(site.statement.child(0)) for _, site in sites if site.form == "require")
        return cls(
            is_commonjs=is_commonjs(modules[0]),
            quote=first_quote.decode().replace("`", '"'),
            semicolon=";" if ends_lines else "",
            space=spacing[1].decode() if spacing else " ",
            indent=indent[1] if indent else b"  ",
            keyword="var" if next(keywords, "") == "var" else "const",
            last_comma=comma[1] if comma else b",",
        )

    def quoted(self, specifier: str) -> str:
        return f"{self.quote}{specifier}{self.quote}"

    def braces(self, items: Sequence[str]) -> str:
        return f"{{{self.space}{', '.join(items)}{self.space}}}"

    def item(self, wanted: WantedBinding, required: bool) -> str:
        if wanted.name == wanted.local:
            return wanted.name
        return f"{wanted.name}: {wanted.local}" if required else f"{wanted.name} as {wanted.local}"

    def statement(self, wanted: WantedBinding, required: bool) -> str:
        source = self.quoted(wanted.specifier)
        if required:
            target = self.braces([self.item(wanted, required)]) if wanted.name else wanted.local
            return f"{self.keyword} {target} = require({source}){self.semicolon}"
        if not wanted.name:
            clause = f"* as {wanted.local}"
        elif wanted.name == DEFAULT and not wanted.passed_on:
            clause = wanted.local
        else:
            clause = self.braces([self.item(wanted, required)])
        keywords = ("export" if wanted.passed_on else "import") + (" type" if wanted.type_only else "")
        return f"{keywords} {clause} from {source}{self.semicolon}"

    def required(self, wanted: WantedBinding) -> str:
        """As an expression."""
        return f"require({self.quoted(wanted.specifier)})" + (f".{wanted.name}" if wanted.name else "")


def is_commonjs(module: JavaScriptModule) -> bool:
    return not module.is_es_module and not module.path.endswith((".mjs", ".mts", ".ts", ".tsx"))
