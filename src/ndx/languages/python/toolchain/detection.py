"""The checks that a Python project has, where nobody has named any."""

import posixpath
import re
import shlex
from pathlib import Path, PurePosixPath

from ndx.languages.codebase import Codebase
from ndx.languages.python.declared_checks import declared_arguments, declared_tests
from ndx.languages.python.toolchain.interpreter import Interpreter, module_of
from ndx.languages.python.toolchain.settings import settings_of
from ndx.languages.tasks.manifests import python_folder, within
from ndx.model.snapshot import Snapshot

_TEST_FILE = re.compile(r"(^|/)(test[^/]*|[^/]*_tests?)\.py$")
_FOUND_BY_PYTEST = re.compile(r"(^|/)(test_[^/]*|[^/]*_test)\.py$")
_TEST_SETTINGS = re.compile(r"(\w+/)?(settings[/_]test(s|ing)?|test_settings)\.py")
_TEST = re.compile(r"^(class |(async )?def test)", re.MULTILINE)


def detect_checks(code: Codebase, python: Interpreter, directory: Path) -> list[str]:
    sources = [path for path in code.paths if path.endswith(".py") and code.role(path) == "source"]
    folder = python_folder(code.snapshot)
    project = within(code.snapshot, folder)
    tests = declared_tests(project, python.name, python.tool("pytest"))
    tests = tests or list(filter(None, [shlex.join(_test_runner(code, folder, python))]))
    start = f"cd {shlex.quote(f'./{folder}')} && " if folder else ""
    search_path = _search_path(code, python, directory, sources) if tests and not folder else ""
    return [*_analysers(code, python, sources), *(start + search_path + line for line in tests)]


def _analysers(code: Codebase, python: Interpreter, sources: list[str]) -> list[str]:
    names_its_files = re.search(r"^(files|packages|modules)\s*=", settings_of(code.snapshot, "mypy"), re.MULTILINE)
    usual = {
        "ruff": ("check", "--no-fix", "."),
        "flake8": _outermost([path for path in code.paths if path.endswith(".py")]),  # it would walk into `.venv`
        "mypy": () if names_its_files else _outermost(sources) or (".",),
        "pyright": (),
    }
    configured = {tool: tuple(map(shlex.quote, usual[tool])) for tool in usual if settings_of(code.snapshot, tool)}
    arguments = configured | declared_arguments(code.snapshot)
    return [
        " ".join([*python.tool(tool), *arguments[tool]]) for tool in usual if tool in arguments and python.tool(tool)
    ]


def _outermost(paths: list[str]) -> tuple[str, ...]:
    """Folders where there are any, since a fix may delete a file that the command names."""
    folders = {path.partition("/")[0] for path in paths if "/" in path}
    return tuple(sorted(f"./{folder}" if folder.startswith("-") else folder for folder in folders))


def _test_runner(code: Codebase, folder: str, python: Interpreter) -> tuple[str, ...]:
    project, start = within(code.snapshot, folder), f"{folder}/" if folder else ""
    paths = [path.removeprefix(start) for path in code.paths if path.startswith(start)]
    tests = [path for path in filter(_TEST_FILE.search, paths) if _TEST.search(project.text(path))]
    configured = settings_of(project, "pytest", inherited=True)
    if not tests and not (configured and any(code.role(path) == "test" for path in code.paths)):
        return ()
    if "manage.py" in project and not configured:
        found = (path for path in paths if _TEST_SETTINGS.fullmatch(path) and not _TEST.search(project.text(path)))
        settings = [f"--settings={path.removesuffix('.py').replace('/', '.')}" for path in found]
        return (python.name, "manage.py", "test", "--noinput", *settings[:1])
    if "runtests.py" in project and not configured and "django" in project.text("runtests.py"):
        return (python.name, "runtests.py")
    if python.tool("pytest"):
        finds_them = not tests or "python_files" in configured or any(map(_FOUND_BY_PYTEST.search, tests))
        return (*python.tool("pytest"), "-q", *(() if finds_them else ("-o", "python_files=test*.py *_tests.py")))
    cases = [path for path in tests if "TestCase" in project.text(path)]
    return (python.name, "-m", "unittest", *_discovery(project, cases)) if cases else ()


def _discovery(project: Snapshot, tests: list[str]) -> tuple[str, ...]:
    """unittest looks only inside packages, and only for `test*.py`."""
    folder = posixpath.commonpath([posixpath.dirname(path) for path in tests])
    outside = [each for each in PurePosixPath(folder, "_").parents[:-1] if f"{each}/__init__.py" not in project]
    start = ("-s", str(outside[0])) if outside else ()
    pattern = () if all(posixpath.basename(path).startswith("test") for path in tests) else ("-p", "*test*.py")
    return ("discover", *start, *pattern) if start or pattern else ()


def _search_path(code: Codebase, python: Interpreter, directory: Path, sources: list[str]) -> str:
    """Without an editable install, the tests of a src layout would find no package, or an unpatched copy of it."""
    modules = (module_of(code, path) for path in sources)
    packages = {module.name.partition(".")[0] for module in modules if module.root == "src"}
    installed = python.locate(sorted(packages)) if packages else {}
    if all(name in installed and installed[name].resolve().is_relative_to(directory / "src") for name in packages):
        return ""
    return "PYTHONPATH=src${PYTHONPATH:+:$PYTHONPATH} "
