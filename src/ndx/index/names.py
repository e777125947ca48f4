"""Dotted names to what they stand for, through imports, aliases, re-exports, stars and module attributes."""

from collections.abc import Iterator, Sequence

from ndx.index.contents import FileContents
from ndx.index.rows import Target
from ndx.languages.codebase import Codebase
from ndx.languages.interface import Edge
from ndx.model.facts import EVERYTHING, Import
from ndx.model.patch import Symbol

# What `module.exports =` assigns is exported under the empty name.
_WHOLE = ""
# The special attributes of a module that lead to none of its names. By `__name__`, a loader or mock finds them all.
_HARMLESS = frozenset({"__file__", "__doc__", "__path__", "__version__"})
_Seen = frozenset[Symbol]


def export_of(path: str, name: str) -> Symbol:
    """Stands for an export in `through`, in a language where a file's exports are not its top-level names."""
    return Symbol(path, f"export {name}")


class TopLevelNames:
    """What one file binds."""

    def __init__(self, code: Codebase, path: str) -> None:
        self.contents = contents = FileContents.of(code, path)
        self.defined, self.exports, self.imports = contents.defined, contents.exports, contents.imports
        self.is_package = code.survey(path).is_index_file(path)
        self.stars: list[Edge] = []
        self.edges: dict[Import, list[Edge]] = {}
        for edge in code.imports(path):
            (self.stars if edge.name == EVERYTHING else self.edges.setdefault(edge.via, [])).append(edge)


class Names:
    """A name that is bound in several ways, as in the arms of a `try`, resolves to all of them."""

    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._files: dict[str, TopLevelNames] = {}
        self._attributes: dict[tuple[str, str], list[Target]] = {}

    def of(self, path: str) -> TopLevelNames:
        if path not in self._files:
            self._files[path] = TopLevelNames(self._code, path)
        return self._files[path]

    def resolve(self, path: str, chain: Sequence[str]) -> list[Target]:
        """A dotted name as the file's own code writes it."""
        file, head = self.of(path), chain[0]
        found = [Target(Symbol(path, head), (), tuple(chain[1:]))] if head in file.defined else []
        bindings = file.imports.get(head, ())
        if len(bindings) > 1:
            bindings = [each for each in bindings if _spells(chain, each)] or bindings
        for binding in bindings:
            found += self.resolve_import(path, binding, chain)
        if file.exports is None and file.stars:
            found += self.walk(self._starred(path, head, frozenset()), chain[1:])
        elif file.exports and (own := _own_export(chain)):
            found += self.walk(self.attribute(path, own[0]), own[1:])
        return found

    def definitions_behind(self, path: str, name: str) -> list[Symbol] | None:
        """The short way for a name that a Python file binds. None if the rest of a dotted name may matter."""
        file = self.of(path)
        found = [file.contents.symbols[name]] if name in file.defined else []
        bindings = file.imports.get(name, ())
        for binding in bindings:
            for edge in file.edges.get(binding, ()):
                if not edge.name:
                    return None
                found += [target.symbol for target in self.imported(edge)]
        return found if len(bindings) < 2 and all(each.name for each in found) else None

    def resolve_import(self, path: str, binding: Import, chain: Sequence[str]) -> list[Target]:
        """A dotted name whose first part this import binds."""
        if "." not in binding.local:
            return self.walk(self._bound_by(path, binding, frozenset()), chain[1:])
        if _spells(chain, binding) and (edges := self.of(path).edges.get(binding)):
            return self.walk([Target(Symbol(each.target, "")) for each in edges], chain[binding.local.count(".") + 1 :])
        return self.walk(self._bound_by(path, binding, frozenset()), chain[1:])

    def imported(self, edge: Edge, seen: _Seen = frozenset()) -> list[Target]:
        """What an import takes."""
        module, exports = [Target(Symbol(edge.target, ""))], self.of(edge.target).exports
        name = edge.name if exports is None else edge.via.name
        if name == EVERYTHING or (not name and not edge.name):
            return module
        found = self._attribute(edge.target, name, seen) if seen else self.attribute(edge.target, name)
        return found or (module if exports is not None and not edge.name else [])

    def walk(self, targets: list[Target], members: Sequence[str]) -> list[Target]:
        """Reads the members from each. A module that ends up with none left to read is held whole."""
        if not members:
            return targets
        found = []
        for symbol, through, rest in targets:
            inside = [] if symbol.name else self.attribute(symbol.path, members[0])
            if inside:
                found += self.walk([Target(to, through + via, left) for to, via, left in inside], members[1:])
            elif symbol.name or not self._opens_module(symbol.path, members[0]):
                found.append(Target(symbol, through, (*rest, *members)))
            else:
                found.append(Target(symbol, through))
        return found

    def _opens_module(self, path: str, member: str) -> bool:
        """Whether a member that the module does not define may hand out those that it does."""
        return self.of(path).exports is not None or (member.startswith("__") and member not in _HARMLESS)

    def attribute(self, path: str, name: str) -> list[Target]:
        """A name as other files see it."""
        if (path, name) not in self._attributes:
            self._attributes[path, name] = self._attribute(path, name, frozenset())
        return self._attributes[path, name]

    def attributes(self, path: str) -> Iterator[str]:
        """Every name that can be read from a module, but for its submodules."""
        files = [path]
        for each in files:
            file = self.of(each)
            yield from (*file.defined, *file.imports) if file.exports is None else file.exports
            files += [edge.target for edge in file.stars if edge.target not in files]

    def _attribute(self, path: str, name: str, seen: _Seen) -> list[Target]:
        if (known := self._attributes.get((path, name))) is not None:
            return known
        file, asked = self.of(path), Symbol(path, name)
        exports = file.exports
        if exports is None and name in file.defined and not (file.stars or file.is_package or name in file.imports):
            return [Target(asked)]
        if asked in seen:
            return []
        seen |= {asked}
        if exports is None:
            submodule = self._code.survey(path).submodule(path, name) if file.is_package else None
            found = self._inside(path, name, seen) + (self._starred(path, name, seen) if file.stars else [])
            # A name that the package takes from the submodule of that name hides it.
            is_hidden = submodule is None or any(each.symbol == (submodule, name) for each in found)
            return found if is_hidden else [*found, Target(Symbol(submodule or "", ""))]
        if name in exports:
            return _via(export_of(path, name), self._inside(path, exports[name], seen))
        if starred := self._starred(path, name, seen):
            return starred
        whole = self._attribute(path, _WHOLE, seen) if _WHOLE in exports else []
        return [each._replace(members=(*each.members, name)) if each.symbol.name else each for each in whole]

    def _inside(self, path: str, name: str, seen: _Seen) -> list[Target]:
        file = self.of(path)
        found = [Target(Symbol(path, name))] if name in file.defined else []
        return found + [each for binding in file.imports.get(name, ()) for each in self._bound_by(path, binding, seen)]

    def _bound_by(self, path: str, binding: Import, seen: _Seen) -> list[Target]:
        file = self.of(path)
        edges, is_dotted = file.edges.get(binding, ()), "." in binding.local and file.exports is None
        own = Symbol(path, binding.local.partition(".")[0] if is_dotted else binding.local)
        if not edges:
            return [Target(own, (own,))]
        if is_dotted:  # `import a.b` binds `a`
            above = self._code.survey(path).loads_first(edges[0].target)
            return [Target(Symbol(each, ""), (own,)) for each in above[:1] or [edges[0].target]]
        return _via(own, [each for edge in edges for each in self.imported(edge, seen)])

    def _may_have(self, path: str, name: str) -> bool:
        """A quick no, since a package may take the stars of dozens of modules."""
        file = self.of(path)
        return (
            name in file.defined
            or name in file.imports
            or file.exports is not None
            or file.is_package
            or bool(file.stars)
        )

    def _lists(self, path: str, name: str) -> bool:
        """Whether a module's `__all__` has the name, or is computed."""
        listed = self._code.facts[path].listed
        return name in listed or (not listed and "__all__" in (*self.of(path).defined, *self.of(path).imports))

    def _starred(self, path: str, name: str, seen: _Seen) -> list[Target]:
        stars = self.of(path).stars
        if name.startswith("_") and self.of(path).exports is None:
            stars = [each for each in stars if self._lists(each.target, name)]
        found = [
            each
            for edge in stars
            if self._may_have(edge.target, name)
            for each in self._attribute(edge.target, name, seen)
        ]
        return _via(Symbol(path, name), list(dict.fromkeys(found)))


def _via(step: Symbol, targets: list[Target]) -> list[Target]:
    return [Target(symbol, (step, *through), members) for symbol, through, members in targets]


def _spells(chain: Sequence[str], binding: Import) -> bool:
    return f"{'.'.join(chain)}.".startswith(f"{binding.local}.")


def _own_export(chain: Sequence[str]) -> Sequence[str]:
    """CommonJS code reaches its file's exports as `exports.a`, `module.exports.a` and `this.a`."""
    chain = chain[1:] if chain[0] == "module" else chain
    return chain[1:] if chain and chain[0] in ("exports", "this") else ()
