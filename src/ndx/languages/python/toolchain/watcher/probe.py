"""Loads one module first in a fresh process, and writes down what that did.

Arguments: the plan (JSON), the file to write, the project's folder, a folder for
bytecode, the folder to put on `sys.path`, the module's name, and its path if only its imports are to be replayed.
"""

from __future__ import annotations

import _imp
import marshal
import os
import sys
from importlib.machinery import SourceFileLoader

from .calls import Calls, ProjectFiles

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any

_ACTS = ("os.mkdir", "os.remove", "os.rename", "os.system", "subprocess.Popen", "socket.connect", "sqlite3.connect")


class Audit:
    """Which of the project's files start to run, for whom, and what they do outside the process."""

    def __init__(self, files: ProjectFiles) -> None:
        self.importers: dict[str, str] = {}
        self.acts: list[str] = []
        self.is_on = True
        self._files = files

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.is_on:
            return
        if event == "exec":
            if path := self._files.real(getattr(arguments[0], "co_filename", "<>")):
                self.importers.setdefault(path, next(filter(None, self._loading()), ""))
        elif event in _ACTS or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)):
            is_ours = next(iter(self._loading()), "")
            if is_ours:
                self.acts.append(f"{event} {arguments[0] if isinstance(arguments[0], str) else ''}")

    def _loading(self) -> list[str]:
        """The modules that are running, the innermost first; an empty path for one that is not the project's."""
        frame: FrameType | None = sys._getframe()
        found = []
        while frame:
            if frame.f_code.co_name == "<module>":
                found.append(self._files.real(frame.f_code.co_filename))
            frame = frame.f_back
        return found


def share_bytecode(folder: str, files: ProjectFiles, audit: Audit) -> None:
    """Hundreds of probes load the same files. Python's own cache goes by size and seconds, which a patch may keep."""
    usual = SourceFileLoader.get_code

    def get_code(loader: SourceFileLoader, name: str) -> Any:
        path = loader.get_filename(name)
        has_own = not files.real(path) and os.path.isdir(os.path.join(os.path.dirname(path), "__pycache__"))
        if has_own or type(loader) is not SourceFileLoader:
            return usual(loader, name)
        source = loader.get_data(path)
        kept = os.path.join(folder, _imp.source_hash(sys.hexversion, os.fsencode(path) + source).hex())
        if os.path.exists(kept):
            return marshal.loads(loader.get_data(kept))
        code = compile(source, path, "exec", dont_inherit=True)
        audit.is_on = False
        with open(f"{kept}.{os.getpid()}", "wb") as file:
            marshal.dump(code, file)
        os.replace(file.name, kept)
        audit.is_on = True
        return code

    SourceFileLoader.get_code = get_code  # type: ignore[method-assign, assignment]


def replay(name: str, path: str) -> None:
    import ast

    package = name if path.endswith("__init__.py") else name.rpartition(".")[0]
    sys.path.insert(len(sys.path) if package else 0, os.path.abspath(os.path.dirname(path)))
    scope = {"__name__": "replay", "__package__": package}

    def run(statements: list[ast.stmt]) -> None:
        for node in statements:
            if isinstance(node, (ast.Import, ast.ImportFrom)):
                exec(compile(ast.Module([node], []), "<replay>", "exec"), scope)
            elif isinstance(node, ast.If) and "'__main__'" in ast.dump(node.test):
                run(node.body)
            elif isinstance(node, ast.Try):
                try:
                    run(node.body)
                except ImportError:
                    if not node.handlers:
                        raise
                    run(node.handlers[0].body)

    with open(path, "rb") as file:
        run(ast.parse(file.read(), path).body)


def observe(plan: str, output: str, directory: str, bytecode: str, root: str, name: str, replayed: str) -> None:
    del sys.argv[1:]
    own_path = [folder for folder in sys.path[1:] if folder and not folder.startswith(directory)]
    sys.path[0] = os.path.abspath(root)
    files = ProjectFiles(directory)
    audit = Audit(files)
    share_bytecode(bytecode, files, audit)
    sys.addaudithook(audit)
    calls = Calls(files)
    if os.environ.get("NDX_DJANGO"):
        __import__("django").setup()  # without which no module that imports a model can load
    replay(name, replayed) if replayed else __import__(name)
    ran, audit.is_on = sorted(set(calls.take())), False
    sys.setprofile(None)
    modules, search_path = dict(sys.modules), list(sys.path)
    # The project may have modules with the names of those that we still need.
    sys.path[:] = own_path
    for hidden in {"json", "re", "zlib", "types", "collections", "enum"} & modules.keys():
        if files.real(getattr(modules[hidden], "__file__", None) or "<>"):
            del sys.modules[hidden]
    import json

    from .state import fingerprint

    with open(plan, "rb") as file:
        wanted = json.load(file)
    state = fingerprint(wanted["imported"], files, modules, search_path, audit.acts) if wanted["deep"] else {}
    with open(output, "w") as trace:
        trace.write(json.dumps({"importers": audit.importers, "ran": ran, **state}))


def _leave(status: int) -> None:
    """At once, since a module may have started a thread that never ends."""
    try:
        for stream in (sys.stdout, sys.stderr):
            stream.flush()
    finally:
        os._exit(status)


def main() -> None:
    try:
        observe(*sys.argv[1:])
    except BaseException as error:
        os.write(2, f"\n{type(error).__name__}: {' '.join(str(error).split())}".rstrip(": ").encode(errors="replace"))
        _leave(1)
    _leave(0)
