"""What a top-level statement touches while it runs. That decides who could miss it, and in what order it may run."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ndx.model.patch import Symbol

ANY = "*"
UNORDERED = "an item of a set"  # so two such writes give the same in either order


class SharedState(NamedTuple):
    """A member of what a top-level statement has made; with no member, the name's own binding."""

    owner: Symbol
    member: str = ""

    def overlaps(self, other: "SharedState") -> bool:
        members = {self.member, other.member}
        return self.owner == other.owner and members != {UNORDERED} and (len(members) == 1 or ANY in members)


# The environment, the working folder, the streams, the global object: all that is not the project's own.
SURROUNDINGS = SharedState(Symbol("", "the state of the process"), ANY)


@dataclass
class Footprint:
    reads: set[SharedState] = field(default_factory=set)  # of what can change
    lookups: set[SharedState] = field(default_factory=set)  # of names and methods, which seldom do
    writes: set[SharedState] = field(default_factory=set)  # to what another statement has made
    unknown: str = ""  # the first thing that the grammar does not list, to go after "it": "calls `flask.Flask`"
    handed: set[int] = field(default_factory=set)  # the lines of functions and classes that unknown code gets hold of
    shown: set[int] = field(default_factory=set)  # the same for the project's own decorators
    unknown_steps: int = 0
    calls_library: bool = False
    may_fail: bool = False  # raises or asserts
    uses_packages: bool = False  # reads from a third-party package, which unknown code may set up

    @property
    def is_empty(self) -> bool:
        return not (
            self.reads
            or self.lookups
            or self.writes
            or self.unknown
            or self.uses_packages
            or self.may_fail
            or self.calls_library
        )

    def shared_with(self, other: "Footprint") -> SharedState | None:
        """What one writes and the other uses."""
        for writer, user in ((self, other), (other, self)):
            if SURROUNDINGS in writer.writes and user.unknown:
                return SURROUNDINGS  # and no test has the settings of the place where the program runs
            for state in sorted(writer.writes):
                if any(map(state.overlaps, (*user.reads, *user.lookups, *user.writes))):
                    return state
        return None

    def may_notice(self, other: "Footprint") -> bool:
        """Whether unknown work of the other could make a difference to this one."""
        return bool(other.unknown and (self.unknown or self.reads or self.writes or self.uses_packages))
