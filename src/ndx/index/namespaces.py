"""The ways in which a language hands out a module's names without anyone importing it.

Whatever names one of these has the module in hand, whether it calls it, renames it or passes it on.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from ndx.model.facts import LOADER_AS_VALUE

if TYPE_CHECKING:
    from ndx.index.contents import FileContents

# own: the module that the code stands in. caller: also one that calls the code, or that something it is given comes
# from. any: also any other, since it has the table of all modules, or a way to load them.
Whose = Literal["", "own", "caller", "any"]
WIDEST_FIRST: tuple[Whose, ...] = ("any", "caller", "own")

ATTRIBUTES = frozenset({"f_globals", "f_locals", "__globals__"})
_PYTHON_OWN = frozenset({"globals", "eval", "exec", "__builtins__", "__annotations__"})
_PYTHON_OWN_AT_THE_TOP = frozenset({"locals", "vars", "dir"})
_PYTHON_LIBRARY: dict[str, dict[str, Whose]] = {
    "builtins": dict.fromkeys(_PYTHON_OWN | _PYTHON_OWN_AT_THE_TOP, "own"),
    "gc": {"get_objects": "any", "get_referrers": "any"},
    "inspect": {"getmodule": "caller", "getclosurevars": "caller", "getargvalues": "caller"},
    "pkgutil": {"resolve_name": "any"},
    "pydoc": {"locate": "any"},
    "sys": {"modules": "any"},
}


def heads(file: "FileContents") -> frozenset[str]:
    """The names in this file that could start such an access, other than by one of `ATTRIBUTES`."""
    imported = (name for name, ways in file.imports.items() if any(way.specifier in _PYTHON_LIBRARY for way in ways))
    return _PYTHON_OWN.union(_PYTHON_OWN_AT_THE_TOP, ("module", "require", LOADER_AS_VALUE), imported)


def whose_namespace(file: "FileContents", chain: Sequence[str], in_function: bool) -> Whose:
    """The modules whose names this dotted name gives access to, if any."""
    head, *members = chain
    is_unbound = head not in file.defined and head not in file.imports
    if head == LOADER_AS_VALUE:
        return "any"
    if file.exports is not None:
        return _whose_in_commonjs(head, members) if is_unbound else ""
    if not ATTRIBUTES.isdisjoint(members):
        return "caller"
    if is_unbound:
        return "own" if head in _PYTHON_OWN or (head in _PYTHON_OWN_AT_THE_TOP and not in_function) else ""
    for binding in file.imports.get(head, ()):
        read, ways = [binding.name, *members] if binding.name else members, _PYTHON_LIBRARY.get(binding.specifier)
        if ways and (whose := ways.get(read[0]) if read else "own"):
            return whose
    return ""


def _whose_in_commonjs(head: str, members: Sequence[str]) -> Whose:
    first = members[0] if members else ""
    if (head, first) in (("require", "cache"), ("module", "children"), ("module", "constructor")):
        return "any"
    if (head, *members[:2]) in (("module", "parent", "exports"), ("require", "main", "exports")):
        return "caller"
    return "own" if head == "eval" or (head, first) == ("module", "") else ""
