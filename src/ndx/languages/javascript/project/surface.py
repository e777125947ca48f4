"""What each file exports, through any chain of re-exports."""

import re
from collections.abc import Mapping

from ndx.languages.javascript.builtins import DEFAULT, WHOLE
from ndx.languages.javascript.project.files import Files
from ndx.languages.javascript.project.resolver import JavaScriptResolver
from ndx.model.facts import EVERYTHING, Facts, Import
from ndx.model.patch import Symbol


class Surface:
    def __init__(self, files: Files, facts: Mapping[str, Facts], resolver: JavaScriptResolver) -> None:
        self._files = files
        self._facts = facts
        self._resolver = resolver
        self._own: dict[str, dict[str, str]] = {}
        self._providers: dict[str, dict[str, str]] = {}
        self._origins: dict[Symbol, Symbol | None] = {}

    def own(self, path: str) -> Mapping[str, str]:
        """The names that the file exports itself, each with the name it has inside."""
        if path not in self._own:
            self._own[path] = dict(self._facts[path].exports or ())
        return self._own[path]

    def providers(self, path: str) -> Mapping[str, str]:
        """Every exported name, with the file whose own export it is: this one, or one behind an `export *`."""
        if path not in self._providers:
            behind = [(name, each) for each in self.star_closure(path)[1:] for name in self.own(each)]
            passed = {name: each for name, each in reversed(behind) if name not in (DEFAULT, WHOLE)}
            self._providers[path] = passed | dict.fromkeys(self.own(path), path)
        return self._providers[path]

    def star_closure(self, path: str) -> list[str]:
        found = [path]
        for current in found:
            stars = (self.target(current, each) for each in self._facts[current].imports if each.name == EVERYTHING)
            found += [target for target in dict.fromkeys(stars) if target and target not in found]
        return found

    def target(self, path: str, binding: Import) -> str | None:
        files = () if binding.computed else self._resolver.resolve(path, binding.specifier).files
        return files[0] if files and files[0] in self._facts else None

    def origin(self, path: str, name: str) -> Symbol | None:
        """The definition or the whole module that an exported name stands for. None if it is not in the project."""
        asked = Symbol(path, name)
        if asked not in self._origins:
            self._origins[asked] = None  # re-exports may loop
            self._origins[asked] = self._find_origin(path, name)
        return self._origins[asked]

    def _find_origin(self, path: str, name: str) -> Symbol | None:
        provider = self.providers(path).get(name)
        if provider is None:
            return None if name else Symbol(path, "")
        inner, facts = self.own(provider)[name], self._facts[provider]
        if any(definition.name == inner for definition in facts.definitions):
            return Symbol(provider, inner)
        binding = next((each for each in facts.imports if each.local == inner and each.kind != "lazy"), None)
        target = binding and self.target(provider, binding)
        return self.origin(target, binding.name) if binding and target else None

    def is_erased(self, path: str, name: str, inlines_enums: bool) -> bool:
        """Whether nothing is left of an exported name at run time."""
        origin = self.origin(path, name)
        found = [each for each in self._facts[origin.path].definitions if each.name == origin.name] if origin else []
        if (
            origin
            and found
            and inlines_enums
            and found[0].kind == "variable"
            and "enum" in self._facts[origin.path].words_of(origin.name)
        ):
            return re.search(rf"\bconst\s+enum\s+{re.escape(origin.name)}\b", self._files.text(origin.path)) is not None
        return bool(found) and all(each.kind == "type" for each in found)

    def deep_names(self, path: str, inside: tuple[str, ...] = ()) -> set[str]:
        """The exported names, and as `util.name` those of the modules that it exports whole."""
        names = set(self.providers(path))
        for name in self.providers(path):
            origin = self.origin(path, name)
            if origin and not origin.name and origin.path not in (*inside, path) and len(inside) < 2:
                names.update(f"{name}.{each}" for each in self.deep_names(origin.path, (*inside, path)))
        return names
