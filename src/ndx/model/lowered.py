"""What code does when it runs, in a few forms that fit any language.

Branches and loops are left out: a block stands for all that might run. Syntax with no form here is `Unlisted`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

# How a function gets the object that it is read from, as its first argument. plain: only an instance. this: any.
Binding = Literal["plain", "this", "static", "class", "getter"]


@dataclass(eq=False, slots=True)
class Name:
    name: str


@dataclass(eq=False, slots=True)
class MemberAccess:
    owner: "Form"
    name: str


@dataclass(eq=False, slots=True)
class ItemAccess:
    """What a subscript, a loop or unpacking takes out of something."""

    owner: "Form"
    key: "Form | None" = None


@dataclass(eq=False, slots=True)
class Operation:
    """Arithmetic, comparison or formatting. With no operands, a literal."""

    operands: tuple["Form", ...] = ()
    shallow: bool = False  # only asks whether they are true


@dataclass(eq=False, slots=True)
class Collection:
    items: tuple["Form", ...] = ()
    members: tuple[tuple[str, "Form"], ...] = ()
    kind: Literal["data", "frozen", "iterator"] = "data"


@dataclass(eq=False, slots=True)
class Call:
    callee: "Form"
    arguments: tuple["Form", ...] = ()
    keywords: tuple[tuple[str, "Form"], ...] = ()  # under "", what is spread and may reach any parameter
    constructs: bool = False
    for_effect: bool = False  # its result is thrown away


@dataclass(eq=False, slots=True)
class Block:
    """Its value is any of its forms' values."""

    forms: tuple["Form", ...] = ()
    names: frozenset[str] = frozenset()  # that are local to it


@dataclass(eq=False, slots=True)
class FunctionForm:
    line: int  # 0 if it has no name of its own
    parameters: tuple[tuple[str, "Form | None"], ...]  # with their defaults; one that collects the rest starts with *
    body: Callable[[], Block]  # lowered only if it is called
    binding: Binding = "plain"


@dataclass(eq=False, slots=True)
class Class:
    line: int
    bases: tuple["Form", ...]
    body: Block  # whose local names become its members, without a leading dot
    options: tuple["Form", ...] = ()  # such as a metaclass


@dataclass(eq=False, slots=True)
class Assign:
    target: "Form"
    value: "Form"


@dataclass(eq=False, slots=True)
class Marked:
    """Has no value itself. type: an annotation. fail: what is raised or asserted. void: evaluated and dropped."""

    mark: Literal["return", "type", "fail", "void"]
    form: "Form"


@dataclass(eq=False, slots=True)
class Unlisted:
    what: str  # goes after "it": "has a `with` statement"


Form = (
    Name
    | MemberAccess
    | ItemAccess
    | Operation
    | Collection
    | Call
    | Block
    | FunctionForm
    | Class
    | Assign
    | Marked
    | Unlisted
)
LITERAL = Operation()
IMPORTED = "import "  # starts a name that stands for a module, by its specifier; alone, for the file's own


class LoadStep(NamedTuple):
    """A top-level statement, without the imports in it."""

    line: int
    end_line: int
    names: tuple[str, ...]  # that it binds
    form: Form
