"""Replacing a function by an import of its twin."""

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.interface import Edge
from ndx.languages.javascript.edits.draft import Draft
from ndx.languages.javascript.edits.export_lists import export
from ndx.languages.javascript.edits.header import directives
from ndx.languages.javascript.edits.mocks import refuse_if_mocked
from ndx.languages.javascript.edits.removal import leave_behind, refuse_if_accompanied
from ndx.languages.javascript.edits.specifiers import Speller
from ndx.languages.javascript.edits.style import Wanted
from ndx.languages.javascript.endings import TYPESCRIPT
from ndx.languages.javascript.outline import IS_DEFAULT_EXPORT, module_of
from ndx.languages.javascript.syntax import field, text
from ndx.languages.javascript.usage import CALLS_BACK, Chain, members, position
from ndx.model.facts import EVERYTHING
from ndx.model.patch import Symbol


def merge(draft: Draft, copy: Symbol, home: Draft, kept: Symbol) -> None:
    code = draft.code
    for symbol in (copy, kept):
        statements = code.outline(symbol.path).defining(symbol.name)
        if (
            copy.path == kept.path
            or not statements
            or any(each.kind != "function" for each in code.definitions(symbol))
        ):
            raise CannotEditError(f"`{copy.name}` and `{kept.name}` are not plain functions of two files")
        pinned = next(filter(None, (each.pinned for each in statements)), "")
        if pinned and (symbol, pinned) != (kept, IS_DEFAULT_EXPORT):
            raise CannotEditError(f"`{symbol.name}` has to stay as it is in `{symbol.path}`: {pinned}")
        refuse_if_mocked(code, symbol.path)
    if (holder := _holder(code, copy)) and (copy.name != kept.name or _holder(code, kept)):
        raise CannotEditError(f"`{holder}` uses `{copy.name}` as a value, whose name or identity may matter")
    refuse_if_accompanied(home)
    if _dialect(draft) != _dialect(home):
        raise CannotEditError(f"`{copy.path}` and `{kept.path}` differ in language, module system or directives")
    outer = next((each.outer for each in home.module.exported if each.inner == kept.name), kept.name)
    if outer == kept.name:
        export(home, kept.name, like=draft.module)
    leave_behind(draft, {copy.name: Wanted(Speller(code).spell(copy.path, kept.path), outer, copy.name)}, new_home="")


def _holder(code: Codebase, symbol: Symbol) -> str:
    """A file that does more with the function than call it, export it or hand it to the likes of `map`."""
    holders = [symbol]
    for path, name in holders:
        module = module_of(code, path)
        if not all(module.is_export_item(chain[-1]) or _is_only_called(chain) for chain in module.uses(name)):
            return path
        for edge in (each for each in code.importers(path) if each.kind != "type" and code.role(each.source) != "test"):
            taker = Symbol(edge.source, edge.via.local or name)
            if edge.name in (name, EVERYTHING) and taker not in holders:
                holders.append(taker)
            elif not edge.name and _holds_member(code, edge, name):
                return edge.source
    return ""


def _holds_member(code: Codebase, edge: Edge, name: str) -> bool:
    uses = module_of(code, edge.source).uses(edge.via.local) if edge.via.local else ()
    accesses = ((chain, *members(chain)) for chain in uses)
    return not all(_is_only_called(chain[: at + 1]) for chain, read, at in accesses if read == (name,))


def _is_only_called(chain: Chain) -> bool:
    if chain[-2].type == "arguments":
        return text(field(field(chain[-3], "function") or chain[-3], "property")) in CALLS_BACK
    is_tag = chain[-2].type.startswith("jsx_") and chain[-2].type != "jsx_expression"
    return is_tag or chain[-2].type in ("call_expression", "export_statement") or position(chain) == "type"


def _dialect(draft: Draft) -> tuple[bool, bool, set[str]]:
    """A function that is exported from a "use server" file becomes an endpoint."""
    return draft.style.is_commonjs, draft.path.endswith(TYPESCRIPT), directives(draft.module)
