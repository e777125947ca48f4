"""What each definition may refer to, from the cached facts alone. No lines, and blind to scopes."""

from collections.abc import Iterator
from functools import cache, cached_property

from ndx.index import namespaces
from ndx.index.names import Names
from ndx.index.rows import Target
from ndx.languages.codebase import Codebase
from ndx.model.facts import Usage
from ndx.model.patch import Symbol

_COMMONJS_HEADS = frozenset({"exports", "module", "this"})


class FileUses:
    """Of one file. Its definitions name much the same things, so each name is resolved once."""

    def __init__(self, code: Codebase, names: Names, path: str) -> None:
        self._code, self._names, self._path = code, names, path
        self._file = file = names.of(path)
        self._heads = {*file.defined, *file.imports, *(_COMMONJS_HEADS if file.exports else ())}
        self._takes_any = bool(file.stars) and file.exports is None
        self._resolve = cache(lambda name: names.resolve(path, name.rstrip(".").split(".")))

    def in_code(self, dotted_names: str) -> list[Target]:
        """A module with no members read from it is held whole."""
        return [target for _, found in self.resolved(dotted_names.split()) for target in found]

    def resolved(self, names: list[str]) -> list[tuple[str, list[Target]]]:
        """Those that the file binds, each with what it stands for."""
        heads, takes_any, resolve = self._heads, self._takes_any, self._resolve
        return [(name, resolve(name)) for name in names if takes_any or name.partition(".")[0] in heads]

    def in_string(self, string: str) -> Iterator[Target]:
        """What it names as a path or as the dotted name of a module."""
        for file, members in self._code.survey(self._path).named_by(self._path, string):
            yield from self._names.walk([Target(Symbol(file, ""))], members)

    def namespace(self, usage: Usage) -> namespaces.Whose:
        """Whose names this code can reach without naming them."""
        if not self._namespace_names:
            return ""
        in_function = "." in usage.owner or usage.owner in self._functions
        suspects = self._namespace_names.intersection(usage.names.split())
        found = {namespaces.whose_namespace(self._file, name.split("."), in_function) for name in suspects}
        return next((whose for whose in namespaces.WIDEST_FIRST if whose in found), "")

    @cached_property
    def _namespace_names(self) -> set[str]:
        """Few files have any, so one search of all their names spares one for each definition."""
        names = " ".join(["", *(each.names for each in self._code.facts[self._path].usage), ""])
        heads = [head for head in namespaces.heads(self._file) if f" {head} " in names or f" {head}." in names]
        if not heads and not any(each in names for each in namespaces.ATTRIBUTES):
            return set()
        suspects = (name for name in set(names.split()) if name.partition(".")[0] in heads or "_" in name)
        return {name for name in suspects if namespaces.whose_namespace(self._file, name.split("."), False)}

    @cached_property
    def _functions(self) -> set[str]:
        return {each.name for each in self._code.facts[self._path].definitions if each.kind == "function"}

    @cached_property
    def frame_readers(self) -> set[Symbol]:
        """The definitions that reach their callers' names, and those in this file that use one of them."""
        usages = self._code.facts[self._path].usage if self._namespace_names else ()
        found = {each.owner.partition(".")[0] for each in usages if self.namespace(each) in ("caller", "any")} - {""}
        users = (each for each in usages if not found.isdisjoint(each.names.split())) if found else ()
        return {
            Symbol(self._path, name) for name in found.union([each.owner.partition(".")[0] for each in users]) - {""}
        }
