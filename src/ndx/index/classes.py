"""Which classes inherit from which."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache, cached_property
from importlib import import_module

from ndx.index.names import Names
from ndx.languages.codebase import Codebase
from ndx.model.patch import Symbol

_PLAIN_MODULES = frozenset(
    {"argparse", "builtins", "collections", "collections.abc", "configparser", "contextlib", "datetime", "json"}
    | {"logging", "pathlib", "queue", "string", "threading"}
)


class Hierarchy:
    def __init__(self, code: Codebase, names: Names) -> None:
        self._code, self._names = code, names
        self.family = cache(self._family)
        self._parents: dict[Symbol, tuple[list[Symbol], list[str]]] = {}

    def parents(self, symbol: Symbol) -> list[Symbol]:
        return self._bases(symbol)[0]

    def outside_bases(self, symbol: Symbol) -> list[str]:
        """As written: the bases that are no classes of the project."""
        return self._bases(symbol)[1]

    def standard_class(self, path: str, base: str) -> type | None:
        """The base as ndx's own Python has it, if it is one that calls no method by a computed name."""
        head, *members = base.split(".")
        file = self._names.of(path)
        binding = next(iter(file.imports.get(head, ())), None)
        module = binding.specifier if binding else "builtins"
        if file.exports is not None or module not in _PLAIN_MODULES:
            return None
        is_dotted = binding and not binding.name and "." in binding.local
        found: object = import_module(module.partition(".")[0] if is_dotted else module)
        for name in filter(None, [binding.name if binding else head, *members]):
            found = getattr(found, name, None)
        return found if isinstance(found, type) else None

    def _family(self, symbol: Symbol) -> list[Symbol]:
        """The classes whose code can run on an instance that has this class's members, itself first."""
        found, seen = [symbol], {symbol}
        for step in (lambda each: self._children.get(each, ()), self.parents):
            for each in found:
                found += [other for other in dict.fromkeys(step(each)) if other not in seen]
                seen.update(step(each))
        return found

    def _bases(self, symbol: Symbol) -> tuple[list[Symbol], list[str]]:
        if symbol not in self._parents:
            inside, outside = self._parents[symbol] = [], []
            for base in (base for each in self._code.definitions(symbol) for base in each.bases):
                targets = self._names.resolve(symbol.path, base.split("."))
                classes = [each.symbol for each in targets if not each.members and self._is_class(each.symbol)]
                inside += [each for each in classes if each != symbol]
                outside += [base] if len(classes) < len(targets) or not classes else []
        return self._parents[symbol]

    def _is_class(self, symbol: Symbol) -> bool:
        return any(each.kind == "class" for each in self._code.definitions(symbol))

    @cached_property
    def _children(self) -> Mapping[Symbol, list[Symbol]]:
        found = defaultdict(list)
        for path, facts in self._code.facts.items():
            for child in (Symbol(path, each.name) for each in facts.definitions if each.bases):
                for parent in self.parents(child):
                    found[parent].append(child)
        return found
