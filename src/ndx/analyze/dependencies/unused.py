"""What the two kinds of manifest have in common."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from ndx.model.packages import Metadata

NOT_INSTALLED = "`{}` is not installed, so it is not known which commands it has and which packages it loads"
HAS_COMMAND = "it has a command, `{}`, which somebody may run by hand"
NEEDED_TOO = "`{}` needs it too, and the entry may be there to fix its version or its place"
LOADED_BY_NAME = "`{}` imports a module whose name is only known at run time"


class UnusedPackage(NamedTuple):
    manifest: str
    name: str  # as the manifest has it
    is_for_development: bool
    doubt: str
    dead_importers: tuple[str, ...] = ()


def with_requirements(names: Iterable[str], metadata: Callable[[str], Metadata | None]) -> set[str]:
    """The packages, and all that is installed with them."""
    found = set(names)
    todo = list(found)
    while todo:
        new = (metadata(todo.pop()) or Metadata()).requires - found
        found |= new
        todo += new
    return found
