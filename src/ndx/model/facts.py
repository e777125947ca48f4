"""What a scan needs to know about one file, in terms that fit any language.

Facts depend on a file's bytes and ending alone, so they are extracted in parallel and cached by content.
They are cheap and err towards "used"; `ndx.model.outline` is the exact, costlier view that edits rely on.
"""

from typing import Literal

from msgspec import Struct

ImportKind = Literal["eager", "lazy", "type"]
DefinitionKind = Literal["function", "class", "variable", "type"]
MemberKind = Literal["method", "property", "constant", "field", "enum member", "object member"]
# Why a compiler may leave an import out: it is used only in types, marked `type` inside a plain statement, or used
# only in the types of decorated members.
Erasure = Literal["", "unused", "marked", "decorated"]
Role = Literal["source", "test", "script", "generated", "vendored"]

EVERYTHING = "*"
SELF = "self"
# Among a `Usage`'s names where a loader such as `require` is not simply called, so that no import was read from it.
LOADER_AS_VALUE = "loader$value"


class Import(Struct, frozen=True, array_like=True, gc=False):
    """One name that an import statement brings in; a statement with three names is three of these."""

    specifier: str  # as written: "..models", "./cart.js"
    name: str  # the name asked for; "" for the module itself, EVERYTHING for a star
    local: str  # the name it binds here (dotted for `import a.b`); "" if it binds none
    kind: ImportKind
    line: int
    reexported: bool = False  # the syntax itself passes it on: `import x as x`, `export { x } from`
    main_only: bool = False  # runs only when the file is the program, so it closes no cycle
    dynamic: bool = False  # a call such as `import_module("a")` or `import("./a")`
    computed: bool = False  # the specifier is only the fixed prefix of a name that is built at run time
    erasure: Erasure = ""  # the project's compiler options decide; `Edge.kind` has the outcome
    suffix: str = ""  # of a computed one: what the name is known to end in


class Definition(Struct, frozen=True, array_like=True, gc=False):
    """A name bound by a top-level statement. A name that is bound twice appears twice."""

    name: str
    kind: DefinitionKind
    line: int
    end_line: int
    exported: bool  # by the file's own syntax or convention; whether it is public API is up to the project
    plain: bool  # unconditional, with no decorator and no call in its value. `safety.purity` knows more
    bases: tuple[str, ...] = ()  # of a class, as written


class Member(Struct, frozen=True, array_like=True, gc=False):
    """Of a top-level class, enum or object. What the language itself calls, such as a constructor, is none."""

    owner: str
    name: str
    kind: MemberKind
    line: int
    end_line: int
    private: bool = False  # by its underscore or its modifier
    decorators: tuple[str, ...] = ()  # as written, without arguments; also `abstract`, `override`, `implements`

    @property
    def full_name(self) -> str:
        return f"{self.owner}.{self.name}"


class Usage(Struct, frozen=True, array_like=True, gc=False):
    """What one definition, one method or the rest of a file names. Blind to scopes, so it errs towards too much."""

    owner: str  # "total", "Cart.total"; "" for the code outside every definition
    names: str = ""  # the distinct dotted names in its code, joined by spaces; `.b` where `b` is read from a value
    strings: tuple[str, ...] = ()  # literals that could name something, with `*` where a part is computed
    text: str = ""  # the dotted names in its other strings. Comments and docstrings are left out
    computed: tuple[str, ...] = ()  # the values whose members it reads by computed name: SELF, a dotted name, or ""
    mocks: tuple[str, ...] = ()  # the strings that name what a mock replaces


class Function(Struct, frozen=True, array_like=True, gc=False):
    """A top-level function, or a method of a top-level class as "Class.method"."""

    name: str
    line: int
    end_line: int
    code_lines: int  # without blank lines, comments and its docstring
    branches: int  # decision points; counted only from `MEASURED_FROM` code lines up, and 0 below
    shape: int  # equal for top-level functions that may be identical up to names; 0 for a method


MEASURED_FROM = 30


class Facts(Struct, frozen=True, array_like=True, gc=False):
    imports: tuple[Import, ...] = ()
    definitions: tuple[Definition, ...] = ()
    functions: tuple[Function, ...] = ()
    lines: int = 0
    strings: tuple[str, ...] = ()  # literals that could name a module, a file or a definition
    listed: tuple[str, ...] = ()  # the names in an export list such as `__all__`
    statement_line: int = 0  # Python: the first top-level statement that does more than import or define; 0 if none
    runs_as_program: bool = False  # has a main guard or a shebang
    locates_itself: bool = False  # `__file__`, `__dirname`, `import.meta.url`
    reflects: bool = False  # JavaScript: uses `eval`, or hands around the object that holds its exports
    looks_up: tuple[str, ...] = ()  # JavaScript: imported modules that it uses other than by naming a member
    ambient: bool = False  # matters without being imported: a stub, global declarations
    generated: bool = False  # says so in its header, or is minified
    error: str = ""  # why it does not parse; such a file is never edited, and the rest is what could be recovered
    # Where exports are declared apart from top-level names: each name that importers see, with the name it has in
    # here, as ("b", "a") for `export { a as b }`. None where importers see the top-level names themselves.
    exports: tuple[tuple[str, str], ...] | None = None
    members: tuple[Member, ...] = ()
    usage: tuple[Usage, ...] = ()

    def words_of(self, name: str) -> set[str]:
        """The identifiers in the code and the strings of a top-level definition; with "", in the rest of the file."""
        own = (each for each in self.usage if each.owner.partition(".")[0] == name)
        return {
            word for each in own for word in " ".join([each.names, each.text, *each.strings]).replace(".", " ").split()
        }


When = Literal["load", "call", "never"]  # never: only a type checker reads it
Access = Literal["call", "read", "write"]


class NameUse(Struct, frozen=True, gc=False):
    """Exactly where a top-level, imported or unbound name is used. Too costly for `Facts`, so made on demand."""

    chain: tuple[str, ...]  # `a.b.c`
    line: int
    access: Access  # of the last name in the chain
    when: When
    via: Import | None  # the import that binds it
