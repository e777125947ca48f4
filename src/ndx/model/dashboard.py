"""What the dashboard shows, and what people answer on it. It is stored in the issue, so new fields need defaults."""

import hashlib
from typing import Literal, NamedTuple

from msgspec import Struct

Kind = Literal["fix", "accept", "restore"]  # to restore is to take a refusal back
Section = Literal["next", "likely", "put-off", "manual", "declined"]

_OFFERS: dict[Section, tuple[Kind, ...]] = {
    "next": ("fix",),
    "likely": ("fix", "accept"),
    "put-off": ("fix",),
    "manual": ("accept",),
    "declined": ("restore",),
}


class Instruction(Struct, frozen=True, omit_defaults=True):
    """A person's answer about some findings. Every run follows it until a pull request that did so is merged."""

    kind: Kind
    hashes: tuple[str, ...]
    occasion: str  # tells it from the same answer at another time; of a `restore`, the refusal that it takes back
    text: str = ""
    by: str = ""

    @property
    def key(self) -> str:
        identity = " ".join([self.kind, self.occasion, *self.hashes])
        return hashlib.sha256(identity.encode(errors="replace")).hexdigest()[:12]

    @property
    def undo_key(self) -> str:
        return f"undo-{self.key}"


class Item(Struct, frozen=True, omit_defaults=True):
    section: Section
    text: str
    hashes: tuple[str, ...]
    occasion: str
    detail: str = ""

    @property
    def offers(self) -> list[Instruction]:
        """One for each of its boxes."""
        return [Instruction(kind, self.hashes, self.occasion, self.text) for kind in _OFFERS[self.section]]


class Point(NamedTuple):
    """The base branch, on a day when its figures changed."""

    day: str
    findings: int
    cycles: int
    files_in_cycles: int


class Board(Struct, frozen=True, omit_defaults=True):
    pull: int = 0  # the open pull request
    fixes: tuple[str, ...] = ()  # their titles
    pause: str = ""  # Markdown: why ndx does not update it
    failure: str = ""  # of the last run
    items: tuple[Item, ...] = ()
    unlisted: dict[Section, int] = {}  # how many more there are
    instructions: tuple[Instruction, ...] = ()
    trend: tuple[Point, ...] = ()

    @property
    def has_news(self) -> bool:
        return bool(self.pull or self.pause or self.failure or self.items)
