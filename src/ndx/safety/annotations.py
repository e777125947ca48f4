"""Whether an annotation is for type checkers alone, or may be read while the program runs."""

from collections.abc import Iterator
from functools import lru_cache

from ndx.index.table import index_of
from ndx.languages.codebase import Codebase
from ndx.languages.lowering import steps_of
from ndx.model.lowered import LoadStep
from ndx.model.outline import Annotation, Reference
from ndx.model.patch import Patch, Refusal, Symbol
from ndx.safety.purity import loading_of
from ndx.safety.reflection import holders, packages_of, reflector
from ndx.safety.verdict import Doubt


def is_needed_at_run_time(code: Codebase, path: str, use: Reference) -> bool:
    return use.position != "type" or (use.annotates is not None and isinstance(_judge(code, path, use), Refusal))


def annotation_concerns(before: Codebase, after: Codebase, patch: Patch) -> Iterator[Refusal | Doubt]:
    """About the annotations whose names would no longer be there at run time."""
    for path in sorted(patch.files.keys() & after.facts.keys()):
        origins = {
            patch.origin(path, before.facts),
            *(old.path for old, new in patch.moved_symbols.items() if new.path == path),
        }
        known = (each for origin in origins & before.facts.keys() for each in before.facts[origin].imports)
        erased = {each.local for each in known if each.kind == "type"}
        for use in after.references(path) if any(each.kind == "type" for each in after.facts[path].imports) else ():
            is_new = use.annotates and use.via and use.via.kind == "type" and use.via.local not in erased
            if is_new and (concern := _judge(after, path, use)):
                yield (
                    concern
                    if isinstance(concern, Refusal)
                    else Doubt(concern, must_run=(Symbol(patch.origin(path, before.facts), ""),))
                )


def _judge(code: Codebase, path: str, use: Reference) -> Refusal | str:
    """A refusal, the reason for a doubt, or nothing."""
    step = next((each for each in steps_of(code, path) if each.line <= use.line <= each.end_line), None)
    assert use.annotates is not None
    return _judged(code, path, step, use.annotates)


@lru_cache(maxsize=1 << 14)
def _judged(code: Codebase, path: str, step: LoadStep | None, annotation: Annotation) -> Refusal | str:
    symbol = Symbol(path, step.names[0] if step and step.names else "")
    subject = f"the annotations of `{symbol.name or path}`"
    footprint = loading_of(code).footprint(path, step) if step else None
    if footprint and annotation.line in footprint.handed:
        return Refusal(f"A decorator or a base class may read {subject}.")
    reader, has_packages = reflector(code, path, "annotations"), _has_packages(code)
    if annotation.is_field and annotation.is_evaluated and symbol.name and _is_public_record(code, symbol):
        return Refusal(f"The library's users may read {subject}, and would find a string in place of a class.")
    if not reader and not has_packages and not reflector(code, path, "caller"):
        return ""
    is_own = any(
        each.line <= annotation.line <= each.end_line and each.kind == "function" for each in code.definitions(symbol)
    )
    held = [row.path for row in holders(code, symbol)] if symbol.name and annotation.line else []
    held += [path] if footprint and annotation.line in footprint.shown else []
    if is_own and not held:
        return ""
    if reader and (held or annotation.is_field or not (annotation.line or annotation.is_bound)):
        return Refusal(f"`{reader}` may read {subject}.")
    users = (
        (row.path for row in index_of(code).references_to(symbol) if row.path in code.facts)
        if annotation.is_field
        else held
    )
    near = (each for each in (users if is_own or annotation.is_field else ()) if code.role(each) != "test")
    if package := next((min(found) for each in near if (found := packages_of(code, each))), ""):
        return Refusal(f"`{package}` may get hold of {subject}.")
    return f"Other code may read {subject} while the program runs"


def _is_public_record(code: Codebase, symbol: Symbol) -> bool:
    """One whose annotations may be its fields, as a dataclass's are."""
    definition = next(iter(code.definitions(symbol)), None)
    is_decorated = definition and code.snapshot.lines(symbol.path)[definition.line - 1].startswith("@")
    is_record = is_decorated or (definition and any(base.endswith(("Tuple", "Dict")) for base in definition.bases))
    return bool(is_record) and code.survey(symbol.path).is_library(symbol.path)


@lru_cache(maxsize=8)
def _has_packages(code: Codebase) -> bool:
    return any(packages_of(code, path) for path in code.paths if code.role(path) == "source")
