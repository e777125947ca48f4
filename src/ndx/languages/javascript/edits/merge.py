"""Replacing a function by an import of its twin."""

from ndx.languages.editor import CannotEditError
from ndx.languages.javascript.edits.draft import FileDraft
from ndx.languages.javascript.edits.export_lists import export
from ndx.languages.javascript.edits.header import directives
from ndx.languages.javascript.edits.mocks import refuse_if_mocked
from ndx.languages.javascript.edits.removal import leave_behind, refuse_if_accompanied
from ndx.languages.javascript.edits.specifiers import Speller
from ndx.languages.javascript.edits.style import WantedBinding
from ndx.languages.javascript.endings import TYPESCRIPT
from ndx.languages.javascript.outline import IS_DEFAULT_EXPORT
from ndx.languages.javascript.syntax import descendants, field
from ndx.model.patch import Symbol


def merge(draft: FileDraft, copy: Symbol, home: FileDraft, kept: Symbol) -> None:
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
    calls = (node for each in draft.module.definitions[copy.name] for node in descendants(each.node))
    if any((given := field(node, "arguments")) and given.type == "template_string" for node in calls):
        raise CannotEditError(f"`{copy.name}` has a tagged template, and a tag can tell one place from another")
    refuse_if_accompanied(home)
    if _dialect(draft) != _dialect(home):
        raise CannotEditError(f"`{copy.path}` and `{kept.path}` differ in language, module system or directives")
    outer = next((each.outer for each in home.module.exported if each.inner == kept.name), kept.name)
    if outer == kept.name:
        export(home, kept.name, like=draft.module)
    leave_behind(
        draft, {copy.name: WantedBinding(Speller(code).spell(copy.path, kept.path), outer, copy.name)}, new_home=""
    )


def _dialect(draft: FileDraft) -> tuple[bool, bool, set[str]]:
    """A function that is exported from a "use server" file becomes an endpoint."""
    return draft.style.is_commonjs, draft.path.endswith(TYPESCRIPT), directives(draft.module)
