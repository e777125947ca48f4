"""What each definition may refer to, from the cached facts alone. No lines, and blind to scopes."""

import re
from collections.abc import Iterator
from functools import cached_property

from ndx.index import namespaces
from ndx.index.names import Names
from ndx.index.rows import Target
from ndx.languages.codebase import Codebase
from ndx.model.facts import Usage
from ndx.model.patch import Symbol

_NAMESPACE_ATTRIBUTE = re.compile(rf"\.(?:{'|'.join(namespaces.ATTRIBUTES)})\b")
_COMMONJS_HEADS = frozenset({"exports", "module", "this"})


class FileUses:
    """Of one file. Its definitions name much the same things, so each name is resolved once."""

    def __init__(self, code: Codebase, names: Names, path: str) -> None:
        self._code, self._names, self._path = code, names, path
        self._file = file = names.of(path)
        self._heads = {*file.defined, *file.imports, *(_COMMONJS_HEADS if file.exports else ())}
        self._takes_any = bool(file.stars) and file.exports is None
        self._resolved: dict[str, list[Target]] = {}

    def in_code(self, dotted_names: str) -> Iterator[Target]:
        """A module with no members read from it is held whole."""
        for name in dotted_names.split():
            if (found := self._resolved.get(name)) is None:
                is_bound = self._takes_any or name.partition(".")[0] in self._heads
                found = self._names.resolve(self._path, name.rstrip(".").split(".")) if is_bound else []
                self._resolved[name] = found
            yield from found

    def in_string(self, string: str) -> Iterator[Target]:
        """What it names as a path or as the dotted name of a module."""
        for file, members in self._code.survey(self._path).named_by(self._path, string):
            yield from self._names.walk([Target(Symbol(file, ""))], members)

    def namespace(self, usage: Usage) -> namespaces.Whose:
        """Whose names this code can reach without naming them."""
        if self._file.exports is None and _NAMESPACE_ATTRIBUTE.search(usage.names):
            return "caller"
        in_function = "." in usage.owner or usage.owner in self._functions
        suspects = (name for name in usage.names.split() if name.partition(".")[0] in self._namespace_heads)
        found = {namespaces.whose_namespace(self._file, name.split("."), in_function) for name in suspects}
        return "caller" if "caller" in found else "own" if "own" in found else ""

    @cached_property
    def _namespace_heads(self) -> frozenset[str]:
        return namespaces.heads(self._file)

    @cached_property
    def _functions(self) -> set[str]:
        return {each.name for each in self._code.facts[self._path].definitions if each.kind == "function"}

    @cached_property
    def frame_readers(self) -> set[Symbol]:
        """The definitions that reach their callers' names, and those in this file that use one of them."""
        usages = self._code.facts[self._path].usage
        found = {each.owner.partition(".")[0] for each in usages if self.namespace(each) == "caller"} - {""}
        users = (each for each in usages if not found.isdisjoint(each.names.split())) if found else ()
        return {
            Symbol(self._path, name) for name in found.union([each.owner.partition(".")[0] for each in users]) - {""}
        }
