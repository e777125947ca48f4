"""Third-party packages, as their own metadata describes them."""

from collections.abc import Collection, Mapping
from typing import Protocol

from msgspec import Struct


class Metadata(Struct, frozen=True):
    modules: frozenset[str] = frozenset()  # the names that it is imported by
    commands: frozenset[str] = frozenset()
    requires: frozenset[str] = frozenset()  # what is installed with it
    peers: frozenset[str] = frozenset()  # what it uses if the project provides it: peer dependencies, extras
    is_plug_in: bool = False  # being installed is enough: it has entry points, a `.pth` file or an install script


class PythonEnvironment(Protocol):
    @property
    def packages(self) -> Mapping[str, Metadata]:
        """By normalized name."""

    def importer(self, modules: Collection[str], among: Collection[str]) -> str:
        """One of these packages whose code names one of the modules in an import or a string; empty if none does."""
