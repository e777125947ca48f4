"""A file's top-level statements in the forms that fit any language."""

from functools import cache

from ndx.languages.codebase import Codebase
from ndx.model.facts import Import
from ndx.model.lowered import LoadStep, Unlisted


def is_python(path: str) -> bool:
    return path.endswith((".py", ".pyi"))


def is_es_import(code: Codebase, path: str, binding: Import) -> bool:
    """One that runs before the rest of its file, wherever it stands, and follows what is assigned to the name later."""
    return not is_python(path) and code.snapshot.lines(path)[binding.line - 1].lstrip().startswith(
        ("import", "export ")
    )


def steps_of(code: Codebase, path: str) -> tuple[LoadStep, ...]:
    facts = code.facts[path]
    if facts.error:
        return (LoadStep(1, facts.lines, tuple(each.name for each in facts.definitions), _UNREADABLE),)
    return _lowered(path, code.snapshot.read(path))


_UNREADABLE = Unlisted("does not parse")


@cache  # a step is known by its identity
def _lowered(path: str, source: bytes) -> tuple[LoadStep, ...]:
    """Imports late, since most scans lower nothing."""
    try:
        if is_python(path):
            from ndx.languages.python.lowering import lower_python

            return lower_python(source)
        from ndx.languages.javascript.lowering import lower_javascript

        return lower_javascript(path, source)
    except RecursionError:
        return (LoadStep(1, source.count(b"\n") + 1, (), Unlisted("is nested too deeply")),)
