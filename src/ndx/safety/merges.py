"""Whether two functions with the same text can be one."""

import re

from ndx.index.rows import Row
from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.lowering import is_python
from ndx.model.lowered import FunctionForm
from ndx.model.patch import Symbol
from ndx.safety.grammar.values import of_kind
from ndx.safety.purity import loading_of
from ndx.safety.reflection import holders, reflector

_MOST_LINES_OF_A_CALL = 12


def why_distinct(code: Codebase, copy: Symbol, kept: Symbol) -> str:
    """How the program could tell two functions with the same text apart; empty if it cannot."""
    held = holders(code, copy)
    if held and (
        copy.name != kept.name or holders(code, kept) or (is_python(copy.path) and reflector(code, copy.path, "name"))
    ):
        return f"`{held[0].path}` uses `{copy.name}` as a value, whose name or identity may matter"
    loading = loading_of(code)
    if any(loading.footprint(copy.path, step).reads for step in loading.binders(copy)):
        return f"a default value of `{copy.name}` depends on when its file loads"
    index = index_of(code)
    pairs = zip(_parameters(code, copy), _parameters(code, kept), strict=False)
    for name in (mine for mine, theirs in pairs if mine != theirs and not mine.startswith("*")):
        calls = (row for row in index.references_to(copy) if row.kind == "call")
        by_name = re.compile(rf"[(,]\s*(?:{name}\s*=(?!=)|\*\*)")
        if held or index.is_public(copy) or any(by_name.search(_text_from(code, row)) for row in calls):
            return f"the parameter `{name}` of `{copy.name}` has another name in its twin, and may be passed by name"
    return ""


def _parameters(code: Codebase, function: Symbol) -> list[str]:
    made = (each.code for each in of_kind(loading_of(code).made_as(function), "function"))
    return [name for each in made if isinstance(each, FunctionForm) for name, _ in each.parameters]


def _text_from(code: Codebase, row: Row) -> str:
    return "\n".join(code.snapshot.lines(row.path)[row.line - 1 : row.line + _MOST_LINES_OF_A_CALL])
