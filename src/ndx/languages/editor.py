"""The edits that a language offers."""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol

from ndx.model.facts import Import
from ndx.model.patch import Patch, Symbol

if TYPE_CHECKING:
    from ndx.languages.codebase import Codebase

# Whether a name has to stay in its module although that no longer uses it.
IsOffered = Callable[[Symbol], bool]


def never_offered(symbol: Symbol) -> bool:
    return False


class CannotEditError(Exception):
    """An edit is in doubt. The message says why; fixers turn it into a `Refusal`."""


class Editor(Protocol):
    """Edits by span that leave every other byte alone. Each raises `CannotEditError` when in doubt.

    An edit answers for syntax and names. Whether it is safe to make is up to `ndx.safety`.
    Imports come from `code.facts[path].imports`.
    """

    def drop_imports(self, code: "Codebase", path: str, imports: Collection[Import]) -> Patch:
        """Remove imports that nothing uses."""

    def make_type_only(self, code: "Codebase", path: str, imports: Collection[Import]) -> Patch:
        """Erase at run time imports whose every use is in position "type"."""

    def import_directly(self, code: "Codebase", path: str, binding: Import, origins: Mapping[str, Symbol]) -> Patch:
        """Take names from where they are defined, in the scope that `binding` is in.

        `origins` has the key "" if `binding` names the thing itself. If it binds a module, the keys are members
        (`name` in `pkg.name`); their uses are rewritten, and `binding` goes if that leaves it unused.
        """

    def spell_out(self, code: "Codebase", path: str, star: Import, offered: IsOffered = never_offered) -> Patch:
        """Replace a star import by the names that the file uses from it."""

    def hoist_imports(self, code: "Codebase", path: str, imports: Collection[Import]) -> Patch:
        """Move imports from inside functions to the top of the file."""

    def move_definitions(
        self, code: "Codebase", path: str, names: Collection[str], destination: str, offered: IsOffered = never_offered
    ) -> Patch:
        """Move definitions, with their comments and the imports they need, to a new or existing file.

        `names` holds all that they need from `path` at run time; what they name only in types is imported type-only.
        The old file imports back what it uses, what other files take from it and what is public; it loses the imports
        that only they needed. The destination stops importing them.
        """

    def merge_definition(
        self, code: "Codebase", copy: Symbol, kept: Symbol, offered: IsOffered = never_offered
    ) -> Patch:
        """Replace a definition by an import of its twin, under the same name."""

    def remove_definitions(
        self, code: "Codebase", path: str, names: Collection[str], offered: IsOffered = never_offered
    ) -> Patch:
        """Delete definitions and members (`Class.name`), their comments, exports and the imports only they needed."""

    def remove_imports(self, code: "Codebase", path: str, imports: Collection[Import]) -> Patch:
        """Remove the imports of something that is deleted, and whatever passes those names on."""

    def remove_tests(self, code: "Codebase", path: str, lines: Collection[int]) -> Patch:
        """Delete the tests around these lines, and the file if no test is left."""

    def stop_exporting(self, code: "Codebase", path: str, names: Collection[str]) -> Patch:
        """Keep definitions to their file. The names are those that importers see."""

    def move_file(self, code: "Codebase", path: str, destination: str) -> Patch:
        """Move a file and its companions. Importers, mock targets and config files follow; a public path stays."""

    def new_module(self, code: "Codebase", beside: str, words: Sequence[str]) -> str:
        """The path that a new module named by these words would have, in the folder and the style of `beside`."""
