"""What can be said of code that no reference reaches."""

from typing import Protocol

from ndx.model.patch import Symbol

# Each doubt is a clause about the code. An empty one means that it is certainly unused.
ONLY_TESTS = "only tests use it"
# The one doubt that the history can end, by showing that the project itself once used the name.
UNDECLARED = "code outside the project could use it"
USED_BY_DOUBTED = "only code that is itself likely unused uses it"


class Judge(Protocol):
    """Asked only about what no reference reaches, so its costly questions come up seldom."""

    def candidates(self) -> list[Symbol]: ...

    def is_named(self, symbol: Symbol) -> bool:
        """Whether a string, a config or a doc has its name. Cheap, so it is asked first."""

    def is_kept(self, symbol: Symbol) -> bool:
        """Whether there is other evidence that it is in use, or is meant to stay."""

    def doubt(self, symbol: Symbol) -> str:
        """What could still use it."""
