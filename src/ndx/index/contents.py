"""What follows from one file's facts alone, and so outlasts every patch to another file."""

from collections.abc import Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from ndx.index import namespaces
from ndx.languages.codebase import Codebase
from ndx.model.facts import Facts, Import, Member, Usage
from ndx.model.patch import Symbol

_COMMONJS_HEADS = frozenset({"exports", "module", "this"})


class Passage(Struct, frozen=True, gc=False):
    """A usage, with what its own file makes of it."""

    usage: Usage
    owner: Symbol  # the top-level definition that it is part of
    heads: tuple[str, ...]  # the first parts of its dotted names, where the file binds them
    quoted: tuple[str, ...]  # the words in its strings that start with a name that the file binds
    strings: tuple[str, ...]  # those that could be a path or a dotted name
    is_class_body: bool
    namespace: namespaces.Whose


class FileContents:
    def __init__(self, path: str, facts: Facts) -> None:
        self._path, self._facts = path, facts
        self.defined = {each.name for each in facts.definitions}
        self.exports = None if facts.exports is None else dict(facts.exports)
        self.imports: dict[str, list[Import]] = {}  # by the name that they bind, which for `import a.b` is `a`
        for binding in facts.imports:
            if name := binding.local.partition(".")[0] if self.exports is None else binding.local:
                self.imports.setdefault(name, []).append(binding)
        self.heads = {*self.defined, *self.imports, *(_COMMONJS_HEADS if self.exports else ())}
        self.members: dict[str, list[Member]] = {}
        for member in facts.members:
            self.members.setdefault(member.owner, []).append(member)

    @classmethod
    def of(cls, code: Codebase, path: str) -> "FileContents":
        """Only the version last asked for is remembered."""
        memo, facts = code.snapshot.memo, code.facts[path]
        found: FileContents | None = memo.get(key := ("contents", path))
        if found is None or found._facts is not facts:
            found = memo[key] = cls(path, facts)
        return found

    @cached_property
    def symbols(self) -> Mapping[str, Symbol]:
        return {name: Symbol(self._path, name) for name in self.defined}

    @cached_property
    def member_symbols(self) -> Mapping[str, Sequence[Symbol]]:
        """In the order of `members`."""
        return {owner: [Symbol(self._path, each.full_name) for each in some] for owner, some in self.members.items()}

    @cached_property
    def passages(self) -> Mapping[str, Sequence[Passage]]:
        """By the definition or the method that they are of."""
        found: dict[str, list[Passage]] = {}
        bound, symbols = self.heads, self.symbols
        for usage in self._facts.usage:
            top = usage.owner.partition(".")[0]
            words = (*usage.text.split(), *usage.strings)
            passage = Passage(
                usage,
                symbols.get(top) or Symbol(self._path, top),
                tuple(filter(bound.__contains__, usage.names.replace(".", " .").split())),
                words and tuple([word for word in words if word.partition(".")[0] in bound]),
                named_strings(usage),
                usage.owner in self.members,
                self.namespace(usage),
            )
            found.setdefault(usage.owner, []).append(passage)
        return found

    def namespace(self, usage: Usage) -> namespaces.Whose:
        """Whose names this code can reach without naming them."""
        if not self._namespace_names:
            return ""
        in_function = "." in usage.owner or usage.owner in self._functions
        suspects = self._namespace_names.intersection(usage.names.split())
        found = {namespaces.whose_namespace(self, name.split("."), in_function) for name in suspects}
        return next((whose for whose in namespaces.WIDEST_FIRST if whose in found), "")

    @cached_property
    def _namespace_names(self) -> set[str]:
        """Few files have any, so one search of all their names spares one for each definition."""
        names = " ".join(["", *[each.names for each in self._facts.usage], ""])
        heads = [each for each in namespaces.heads(self) if each in names]
        heads = [each for each in heads if f" {each} " in names or f" {each}." in names]
        has_attribute = any(each in names for each in namespaces.ATTRIBUTES)
        if not heads and not has_attribute:
            return set()
        suspects = (name for name in set(names.split()) if has_attribute or name.partition(".")[0] in heads)
        return {name for name in suspects if namespaces.whose_namespace(self, name.split("."), False)}

    @cached_property
    def _functions(self) -> set[str]:
        return {each.name for each in self._facts.definitions if each.kind == "function"}

    @cached_property
    def frame_readers(self) -> set[Symbol]:
        """The definitions that reach their callers' names, and those in this file that use one of them."""
        usages = self._facts.usage if self._namespace_names else ()
        found = {each.owner.partition(".")[0] for each in usages if self.namespace(each) in ("caller", "any")} - {""}
        users = (each for each in usages if not found.isdisjoint(each.names.split())) if found else ()
        return {
            Symbol(self._path, name) for name in found.union([each.owner.partition(".")[0] for each in users]) - {""}
        }


def named_strings(usage: Usage) -> tuple[str, ...]:
    """Those that could be a path or a dotted name, also inside a sentence."""
    if "." not in usage.text:
        return usage.strings
    return (*usage.strings, *[word for word in usage.text.split() if "." in word.strip(".")])
