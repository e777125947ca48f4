"""The ways in which a language hands out a module's names without anyone importing it.

Whatever names one of these has the module in hand, whether it calls it, renames it or passes it on.
"""

from collections.abc import Sequence
from typing import Literal

from ndx.index.names import TopLevelNames

# own: the module that the code stands in. caller: any module that calls the code, or hands it something.
Whose = Literal["", "own", "caller"]

_PYTHON_OWN = frozenset({"globals", "eval", "exec", "__builtins__"})
_PYTHON_OWN_AT_THE_TOP = frozenset({"locals", "vars", "dir"})
ATTRIBUTES = frozenset({"f_globals", "f_locals", "__globals__"})
_PYTHON_LIBRARY = {
    "sys": {"modules"},
    "inspect": {"getmodule", "getclosurevars", "getargvalues"},
    "gc": {"get_objects", "get_referrers"},
    "builtins": _PYTHON_OWN | _PYTHON_OWN_AT_THE_TOP,
}


def heads(file: TopLevelNames) -> frozenset[str]:
    """The names in this file that could start such an access, other than by one of `ATTRIBUTES`."""
    imported = (name for name, ways in file.imports.items() if any(way.specifier in _PYTHON_LIBRARY for way in ways))
    return _PYTHON_OWN.union(_PYTHON_OWN_AT_THE_TOP, ("module", "require"), imported)


def whose_namespace(file: TopLevelNames, chain: Sequence[str], in_function: bool) -> Whose:
    """The module whose names this dotted name gives access to, if any."""
    head, *members = chain
    is_unbound = head not in file.defined and head not in file.imports
    if file.exports is not None:
        return "own" if is_unbound and _opens_commonjs(head, members) else ""
    if not ATTRIBUTES.isdisjoint(members):
        return "caller"
    if is_unbound:
        return "own" if head in _PYTHON_OWN or (head in _PYTHON_OWN_AT_THE_TOP and not in_function) else ""
    for binding in file.imports.get(head, ()):
        read = [binding.name, *members] if binding.name else members
        if binding.specifier in _PYTHON_LIBRARY and (not read or read[0] in _PYTHON_LIBRARY[binding.specifier]):
            return "own" if binding.specifier == "builtins" else "caller"
    return ""


def _opens_commonjs(head: str, members: Sequence[str]) -> bool:
    if head == "module":
        return not members or members[0] in ("parent", "children", "constructor")
    return head == "eval" or (head == "require" and (members[:1] == ["cache"] or members[:2] == ["main", "exports"]))
