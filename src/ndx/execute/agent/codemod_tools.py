"""The codemods' own edits, as tools. They keep imports right, and cost the model far fewer tokens than retyping."""

from functools import partial

from ndx.execute.agent.tools import Action
from ndx.execute.agent.workbench import ToolError, Workbench
from ndx.languages.codebase import Codebase
from ndx.model.facts import Import
from ndx.model.patch import Symbol
from ndx.safety.bindings import is_offered


class MoveDefinitions(Action):
    """Move top-level definitions, with their comments and imports, to a new or an existing file.

    `names` must hold everything that they need from `path`. The old file imports back what is still wanted from it.
    """

    path: str
    names: list[str]
    destination: str

    def run(self, bench: Workbench) -> str:
        code, path, destination = bench.code, _defining(bench, self.path, self.names), bench.writable(self.destination)
        _same_language(code, path, destination)
        if destination in code.snapshot:
            bench.source_file(destination)
        return bench.apply(
            code.language(path).editor.move_definitions(code, path, self.names, destination, partial(is_offered, code))
        )


class MoveFile(Action):
    """Move a source file. Its importers, mock targets and mentions in config files follow."""

    path: str
    destination: str

    def run(self, bench: Workbench) -> str:
        code, path, destination = bench.code, bench.source_file(self.path), bench.writable(self.destination)
        _same_language(code, path, destination)
        if destination in code.snapshot:
            raise ToolError(f"`{destination}` exists already.")
        return bench.apply(code.language(path).editor.move_file(code, path, destination))


class RemoveDefinitions(Action):
    """Delete top-level definitions, their comments, and the imports that only they needed."""

    path: str
    names: list[str]

    def run(self, bench: Workbench) -> str:
        code, path = bench.code, _defining(bench, self.path, self.names)
        return bench.apply(
            code.language(path).editor.remove_definitions(code, path, self.names, partial(is_offered, code))
        )


class MergeDefinition(Action):
    """Replace the definition of `name` in `path` by an import of `kept_name` from `kept_path`."""

    path: str
    name: str
    kept_path: str
    kept_name: str

    def run(self, bench: Workbench) -> str:
        copy = Symbol(_defining(bench, self.path, [self.name]), self.name)
        kept = Symbol(_defining(bench, self.kept_path, [self.kept_name]), self.kept_name)
        return bench.apply(
            bench.code.language(copy.path).editor.merge_definition(
                bench.code, copy, kept, partial(is_offered, bench.code)
            )
        )


class DropImports(Action):
    """Remove imports that nothing uses. `names` are the names that they bind in the file."""

    path: str
    names: list[str]

    def run(self, bench: Workbench) -> str:
        code, path = bench.code, bench.source_file(self.path)
        return bench.apply(code.language(path).editor.drop_imports(code, path, _bindings(code, path, self.names)))


class MakeTypeOnly(Action):
    """Erase at run time imports that only annotations use. `names` are the names that they bind in the file."""

    path: str
    names: list[str]

    def run(self, bench: Workbench) -> str:
        code, path = bench.code, bench.source_file(self.path)
        return bench.apply(code.language(path).editor.make_type_only(code, path, _bindings(code, path, self.names)))


class ImportDirectly(Action):
    """Import `name` from the file that defines it, and no longer through a package or a barrel."""

    path: str
    name: str

    def run(self, bench: Workbench) -> str:
        code, path = bench.code, bench.source_file(self.path)
        binding = _bindings(code, path, [self.name])[0]
        edge = code.edge(path, binding)
        origin = edge and edge.name and code.origin(Symbol(edge.target, edge.name))
        if not origin:
            raise ToolError(f"`{self.name}` is not a definition of this project. Edit the import by hand.")
        return bench.apply(code.language(path).editor.import_directly(code, path, binding, {"": origin}))


def _defining(bench: Workbench, path: str, names: list[str]) -> str:
    path = bench.source_file(path)
    missing = [name for name in names if not bench.code.definitions(Symbol(path, name))]
    if missing or not names:
        raise ToolError(f"`{path}` defines no top-level `{', '.join(missing)}`.")
    return path


def _bindings(code: Codebase, path: str, names: list[str]) -> list[Import]:
    found = [binding for binding in code.facts[path].imports if binding.local in names]
    missing = sorted(set(names) - {binding.local for binding in found})
    if missing or not names:
        raise ToolError(f"No import in `{path}` binds `{', '.join(missing)}`.")
    return found


def _same_language(code: Codebase, path: str, destination: str) -> None:
    if destination == path or not destination.endswith(tuple(code.language(path).endings)):
        raise ToolError("`destination` must be another file of the same language.")
