"""nox's sessions, as far as their arguments are written out."""

import ast
import shlex
from collections.abc import Iterator

from ndx.languages.tasks.task import DeclaredTask
from ndx.model.snapshot import Snapshot

_STARTS = {"install": ("pip", "install"), "run": (), "run_install": (), "run_always": ()}


def nox_tasks(snapshot: Snapshot) -> Iterator[DeclaredTask]:
    try:
        module = ast.parse(snapshot.text("noxfile.py") if "noxfile.py" in snapshot else "")
    except (SyntaxError, ValueError, RecursionError):
        return
    for function in module.body:
        if isinstance(function, ast.FunctionDef) and function.decorator_list:
            calls = sorted((node for node in ast.walk(function) if isinstance(node, ast.Call)), key=lambda n: n.lineno)
            yield DeclaredTask(function.name, ["\n".join(filter(None, map(_line, calls)))])


def _line(call: ast.Call) -> str:
    method = call.func.attr if isinstance(call.func, ast.Attribute) else ""
    if method not in _STARTS:
        return "cd" if method in ("cd", "chdir") else ""
    written = [each for each in call.args if "posargs" not in ast.unparse(each)]
    words = [each.value for each in written if isinstance(each, ast.Constant) and isinstance(each.value, str)]
    if len(words) < len(written) and (method != "install" or any(word in ("-r", "-c", "-e") for word in words[-1:])):
        return ""
    tables = [each.value for each in call.keywords if each.arg == "env" and isinstance(each.value, ast.Dict)]
    env = [
        f"{name.value}={shlex.quote(str(value.value))}"
        for table in tables
        for name, value in zip(table.keys, table.values, strict=True)
        if isinstance(name, ast.Constant) and isinstance(name.value, str) and isinstance(value, ast.Constant)
    ]
    return " ".join([*env, shlex.join([*_STARTS[method], *words])])
