"""What an edit that is sound in its own files may still do to the project."""

from collections.abc import Collection

from ndx.languages.codebase import Codebase
from ndx.languages.editor import CannotEditError
from ndx.languages.javascript.edits.style import is_commonjs
from ndx.languages.javascript.outline import module_of, survey_of


def refuse_new_surface(before: Codebase, after: Codebase, paths: Collection[str]) -> None:
    """A new export can slip out through `export *`, and then it is public for good."""
    for path in list(paths)[:1]:
        language = after.language(path)
        for entry in (each for each in before.entry_points if before.language(each) is language):
            old, new = (survey_of(code, entry).surface.deep_names(entry) for code in (before, after))
            if old != new:
                raise CannotEditError(f"it would change whether `{entry}` exports `{min(old ^ new)}`")


def refuse_early_requires(before: Codebase, after: Codebase, paths: Collection[str]) -> None:
    """In a cycle, `require` gives a module that is half loaded, and what is read from it stays undefined."""
    for path in (each for each in paths if is_commonjs(module_of(after, each))):
        known = {(edge.target, edge.name, edge.kind) for edge in before.imports(path)} if path in before.facts else ()
        for edge in after.imports(path):
            is_new = edge.kind == "eager" and (edge.target, edge.name, edge.kind) not in known
            if is_new and _loads(after, edge.target, path):
                raise CannotEditError(f"`{path}` would require `{edge.target}`, which may not have loaded by then")


def _loads(code: Codebase, start: str, goal: str) -> bool:
    seen, todo = {start}, [start]
    while todo:
        found = {edge.target for edge in code.imports(todo.pop()) if edge.kind == "eager"} - seen
        seen |= found
        todo += found
    return goal in seen
