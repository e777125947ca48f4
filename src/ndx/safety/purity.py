"""Whether loading a file, or making one definition, has an import-time side effect."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache

from ndx.languages.codebase import Codebase
from ndx.languages.lowering import is_python, steps_of
from ndx.model.facts import EVERYTHING, Import
from ndx.model.lowered import IMPORTED, LoadStep
from ndx.model.patch import Symbol
from ndx.safety.footprint import Footprint, SharedState
from ndx.safety.grammar.evaluation import Evaluation
from ndx.safety.grammar.values import UNKNOWN, Outside, Value, of_kind, union
from ndx.safety.library import Reflection
from ndx.safety.reflection import library_of, lists_subclasses, reflector


def effect_of(code: Codebase, symbol: Symbol) -> str:
    """What making the definition does besides binding its name, to go after "it"; empty if it could go unnoticed."""
    loading = loading_of(code)
    effects = (_effect(loading.footprint(symbol.path, step), symbol) for step in loading.binders(symbol))
    return "does not parse" if code.facts[symbol.path].error else next(filter(None, effects), "")


def module_effect(code: Codebase, path: str) -> int:
    """The first line whose work on load may be felt outside the file; 0 if there is none. Imports do not count."""
    if code.facts[path].error:
        return 1
    loading = loading_of(code)
    for step in steps_of(code, path):
        footprint = loading.footprint(path, step)
        if footprint.unknown or any(each.owner.path != path for each in footprint.writes):
            return step.line
        if footprint.may_fail and not step.names:
            return step.line
    return 0


def _effect(footprint: Footprint, symbol: Symbol) -> str:
    changed = (each for each in sorted(footprint.writes) if each != SharedState(symbol))
    changes = next((f"changes {described(each)}" for each in changed), "")
    return footprint.unknown or changes or ("may raise an error" if footprint.may_fail else "")


def has_outside_star(code: Codebase, path: str) -> bool:
    """Such an import may bind any name, a built-in one too."""
    stars = (each for each in code.facts[path].imports if each.name == EVERYTHING and each.kind == "eager")
    return is_python(path) and any(code.edge(path, each) is None for each in stars)


def described(state: SharedState) -> str:
    return f"`{state.owner.name or state.owner.path}`" if state.owner.path else state.owner.name


class LoadTimeCode:
    """The project's top-level statements, each gone through when it is first asked about."""

    def __init__(self, code: Codebase) -> None:
        self._code = code
        self._evaluations: dict[tuple[str, LoadStep], Evaluation | None] = {}
        self.meanings = cache(self._meanings)
        self.offered = cache(self._offered)
        self.lists_subclasses = cache(lambda base: lists_subclasses(code, base))
        self._bound = cache(self._bound_in)

    def footprint(self, path: str, step: LoadStep) -> Footprint:
        evaluation = self._evaluation(path, step)
        assert evaluation is not None
        return evaluation.heap.footprint

    def _evaluation(self, path: str, step: LoadStep) -> Evaluation | None:
        """None while it is being gone through."""
        if (key := (path, step)) not in self._evaluations:
            self._evaluations[key] = None
            evaluation = Evaluation(path, step, library_of(path), self)
            evaluation.run()
            rebound = (
                name for name in step.names if len(self.meanings(path, name)) > 1 or self._is_rebinder(path, name, step)
            )
            evaluation.heap.footprint.writes.update(SharedState(Symbol(path, name)) for name in rebound)
            self._evaluations[key] = evaluation
        return self._evaluations[key]

    def _is_rebinder(self, path: str, name: str, step: LoadStep) -> bool:
        return self.binders(Symbol(path, name))[0] is not step

    def made_as(self, symbol: Symbol) -> Value:
        evaluations = filter(None, (self._evaluation(symbol.path, step) for step in self.binders(symbol)))
        return union(*(each.top.members[symbol.name].value for each in evaluations if symbol.name in each.top.members))

    def holds_state(self, symbol: Symbol) -> bool:
        """Whether it is a variable whose contents can change."""
        value = self.made_as(symbol)
        is_made_outside = any(isinstance(each, Outside) and each.maker for each in value)
        return is_made_outside or bool(of_kind(value, "data", "instance", "iterator"))

    def binders(self, symbol: Symbol) -> Sequence[LoadStep]:
        return self._bound(symbol.path)[0].get(symbol.name, ())

    def _bound_in(self, path: str) -> tuple[Mapping[str, list[LoadStep]], Mapping[str, list[Import]]]:
        steps, imports = defaultdict(list), defaultdict(list)
        for step in steps_of(self._code, path):
            for name in step.names:
                steps[name].append(step)
        for binding in (each for each in self._code.facts[path].imports if each.kind == "eager"):
            imports[binding.local].append(binding)
            imports[IMPORTED + binding.specifier].append(binding)
        return steps, imports

    def value(self, symbol: Symbol, asker: LoadStep) -> Value:
        steps = [step for step in self.binders(symbol) if step is not asker]
        if len(steps) > 1 or asker in self.binders(symbol):
            is_same_file = asker in steps_of(self._code, symbol.path)
            steps = [step for step in steps if step.line < asker.line or not is_same_file]
        values = []
        for evaluation in (self._evaluation(symbol.path, step) for step in steps):
            slot = evaluation.top.members.get(symbol.name) if evaluation else None
            values.append((slot.value if slot else ()) if evaluation else (Outside(UNKNOWN, False, symbol),))
        return union(*values)

    def _meanings(self, path: str, name: str) -> Sequence[Symbol | Outside]:
        if name == IMPORTED:
            return [Symbol(path, "")]
        code, own = self._code, Symbol(path, name)
        found: list[Symbol | Outside] = [own] if self.binders(own) else []
        for binding in self._bound(path)[1].get(name, ()):
            found += self._imported(path, binding, whole=name.startswith(IMPORTED))
        if found or "." in name.removeprefix("import."):
            return list(dict.fromkeys(found))
        return list(self._unbound(own, code.origin(own)))

    def _unbound(self, asked: Symbol, origin: Symbol | None) -> Iterator[Symbol | Outside]:
        """It comes from a star import, is the head of a dotted one, or is a global of the language."""
        code, (path, name) = self._code, asked
        heads = [each for each in code.facts[path].imports if each.local.startswith(f"{name}.")]
        edge = code.edge(path, heads[0]) if heads else None
        if origin and origin != asked:
            yield from self._behind(origin)
        elif edge and (packages := code.survey(path).loads_first(edge.target)):
            yield Symbol(packages[0], "")
        elif has_outside_star(code, path) and not heads:
            yield Outside(f"*.{name}", False)
        else:
            yield Outside(name, not heads or code.survey(path).is_standard(name))

    def _imported(self, path: str, binding: Import, whole: bool) -> Sequence[Symbol | Outside]:
        code, taken = self._code, "" if whole else binding.name
        if edge := code.edge(path, binding):
            origin = code.origin(Symbol(edge.target, "" if whole and binding.name else edge.name))
            return self._behind(origin) if origin else [Outside(f"{binding.specifier}.{taken}", False)]
        package = binding.specifier.removeprefix("node:").replace("typing_extensions", "typing")
        name = f"{package}.{taken}" if taken not in ("", "default") else package
        return [Outside(name, code.survey(path).is_standard(package))]

    def _behind(self, origin: Symbol) -> Sequence[Symbol | Outside]:
        is_bound = origin.name in self._bound(origin.path)[0] or origin.name in self._bound(origin.path)[1]
        return [origin] if not origin.name else self.meanings(*origin) if is_bound else [Outside(origin.name, False)]

    def _offered(self, path: str, name: str) -> Sequence[Symbol | Outside]:
        origin = self._code.offered(Symbol(path, name))
        return self._behind(origin) if origin else ()

    def reflects(self, path: str, reflection: Reflection) -> bool:
        return bool(reflector(self._code, path, reflection))


loading_of = lru_cache(maxsize=4)(LoadTimeCode)
