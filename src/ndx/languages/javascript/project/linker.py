"""A file's imports as edges, of the kind that the compiler leaves them."""

from collections.abc import Mapping

from ndx.languages.interface import Edge, Links
from ndx.languages.javascript.builtins import DEFAULT, WHOLE
from ndx.languages.javascript.endings import TYPESCRIPT, is_declaration
from ndx.languages.javascript.project.reach import ComputedImports
from ndx.languages.javascript.project.resolver import JavaScriptResolver
from ndx.languages.javascript.project.surface import Surface
from ndx.languages.javascript.project.tsconfig import TsConfigs
from ndx.model.facts import EVERYTHING, Facts, Import, ImportKind


class Linker:
    def __init__(
        self,
        facts: Mapping[str, Facts],
        resolver: JavaScriptResolver,
        configs: TsConfigs,
        surface: Surface,
        reach: ComputedImports,
    ) -> None:
        self._facts = facts
        self._resolver = resolver
        self._configs = configs
        self._surface = surface
        self._reach = reach

    def links(self, path: str) -> Links:
        edges, unresolved = [], []
        for binding in self._facts[path].imports:
            if binding.computed:
                continue
            resolution = self._resolver.resolve(path, binding.specifier)
            if resolution.missing:
                unresolved.append(binding)
            for target in resolution.files:
                if target in self._facts:
                    kind = self._kind(path, binding, target)
                    edges.append(Edge(path, target, kind, self._inner_name(target, binding), binding))
        whole = [each for edge in edges if self._takes_all(edge) for each in self._surface.star_closure(edge.target)]
        reached = {*whole, *self._reach.of(path)} - {path}
        return Links(tuple(edges), tuple(unresolved), tuple(sorted(reached)))

    def _kind(self, path: str, binding: Import, target: str) -> ImportKind:
        if is_declaration(path) or is_declaration(target):
            return "type"
        if not path.endswith(TYPESCRIPT) or binding.kind == "lazy":
            return binding.kind
        config = self._configs.governing(path)
        if binding.erasure == "marked":
            # `import { type A } from "./a"` becomes `import {} from "./a"`.
            mates = (each for each in self._facts[path].imports if each.line == binding.line)
            stays = config.keeps_unused_imports and all(each.erasure == "marked" for each in mates)
            return "eager" if stays else "type"
        if binding.kind == "type" or config.keeps_unused_imports or binding.local in config.jsx_factories:
            return binding.kind
        if binding.erasure == "unused" or (binding.erasure == "decorated" and not config.emits_metadata):
            return "type"
        is_named = binding.name not in ("", EVERYTHING)
        erased = is_named and self._surface.is_erased(target, binding.name, not config.compiles_files_alone)
        return "type" if erased else "eager"

    def _inner_name(self, target: str, binding: Import) -> str:
        own, name = self._surface.own(target), binding.name
        if name == WHOLE:
            return own[WHOLE] if binding.local and own.keys() == {WHOLE, DEFAULT} else ""
        if name in own or name == EVERYTHING or name in self._surface.providers(target):
            return own.get(name, name)
        # A member of what CommonJS exports as a whole, or its exports seen as a default export.
        return own.get(WHOLE, "" if name == DEFAULT else name)

    def _takes_all(self, edge: Edge) -> bool:
        """Whether we cannot list which of the target's exports are used through this import."""
        binding, facts = edge.via, self._facts[edge.source]
        if WHOLE in self._surface.own(edge.target) and edge.name in ("", EVERYTHING):
            return True
        if edge.name:
            return False
        if not binding.local:
            return binding.dynamic or bool(binding.name)
        return binding.local in facts.looks_up or binding.local in self._surface.own(edge.source).values()
