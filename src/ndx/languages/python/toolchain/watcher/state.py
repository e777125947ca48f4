"""What a process holds once a module has loaded: the project's globals, and what it has changed around them."""

from __future__ import annotations

import os
import sys
from types import FunctionType, ModuleType

from .graph import Graph, attributes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

    from .calls import ProjectFiles

_PLAIN = (bool, int, float, str, type(None))


def fingerprint(
    imported: list[str], files: ProjectFiles, modules: dict[str, Any], search_path: list[str], acts: list[str]
) -> dict[str, object]:
    """In the form of `ndx.languages.observation.LoadTrace`."""
    graph = Graph(files)
    real = {name: each for name, each in modules.items() if issubclass(type(each), ModuleType)}
    own = {path: module for module in real.values() if (path := graph.file_of(module))}
    outside = {name: real[name] for name in imported if name in real and not graph.file_of(real[name])}
    surroundings = {"the list of files and programs that it opens": acts, "`sys.path`": search_path, **_process(real)}
    return {
        "globals": {path: graph.parts(attributes(module)) for path, module in own.items()},
        "surroundings": graph.parts(surroundings.items()),
        "outside": {name: graph.parts(_patches(graph, module)) for name, module in outside.items()},
        "shared": graph.parts(_shared(real).items()),
        "packages": sorted({name.partition(".")[0] for name, each in real.items() if not graph.file_of(each)}),
        "nodes": graph.finished(),
    }


def _process(modules: dict[str, Any]) -> dict[str, object]:
    signals = modules["_signal"]
    root = getattr(modules.get("logging"), "root", None)
    added = {name: value for name, value in vars(modules["builtins"]).items() if _module_of(value) != "builtins"}
    return {
        "the environment": dict(sorted(os.environ.items())),
        "the working folder": os.getcwd(),
        "the built-in names": added,
        "the recursion limit": sys.getrecursionlimit(),
        "the standard streams": [type(stream) for stream in (sys.stdin, sys.stdout, sys.stderr)],
        "the signal handlers": [signals.getsignal(number) for number in range(1, 32)],
        "the root logger": (root.level, list(map(type, root.handlers))) if root else (30, []),
    }


def _module_of(value: object) -> object:
    return value.__module__ if type(value) is FunctionType else type(value).__module__.replace("_site", "")


def _shared(modules: dict[str, Any]) -> dict[str, object]:
    """What libraries change as they load, too."""
    exits = getattr(modules.get("atexit"), "_ncallbacks", int)
    return {"the warning filters": getattr(modules.get("warnings"), "filters", []), "the exit handlers": exits()}


def _patches(graph: Graph, module: ModuleType) -> Iterator[tuple[str, object]]:
    """An outside module's plain settings, and what it and its classes hold of the project's."""
    for name, value in attributes(module):
        if type(value) in _PLAIN:
            yield from [] if name.startswith("_") else [(name, value)]
        elif issubclass(type(value), type) and not graph.is_own(value):
            yield from ((f"{name}.{key}", held) for key, each in attributes(value) if (held := _held(graph, each)))
        elif name != "modules" and (held := _held(graph, value)):
            yield name, held


def _held(graph: Graph, value: Any) -> list[object]:
    inside = [*value, *value.values()] if type(value) is dict else value if type(value) is list else [value]
    return [each for each in inside if type(each) not in _PLAIN and graph.is_own(each)]
