"""How the steps try changes to the project's files, in a private checkout."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from ndx.model.patch import Patch

Files = Mapping[str, bytes | None]  # contents by path, relative to the project's folder; None deletes


class Identity(NamedTuple):
    """Whose name goes on the commits."""

    name: str
    email: str


class Writable(Protocol):
    def why_unwritable(self, path: str) -> str:
        """What only the disk or git can tell against writing here, such as a link on the way; empty if nothing."""


class Checkout(Writable, Protocol):
    def trial(self, patch: Patch) -> AbstractContextManager[None]:
        """The patch is on the disk inside the block. Afterwards it is gone, with all that was written meanwhile."""

    def lend(self) -> AbstractContextManager[Callable[[], Files]]:
        """Like a trial, for an outside program that edits the files and may commit them.

        Gives a function that reads what has changed so far. A change outside the project's folder starts with `../`.
        """
