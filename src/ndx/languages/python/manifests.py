"""What `pyproject.toml`, `setup.cfg` and `setup.py` say about a project. They are read, never run."""

import posixpath
import re
import tomllib
from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from ndx.model.snapshot import Snapshot

MANIFESTS = ("pyproject.toml", "setup.cfg", "setup.py")
_ENTRY = re.compile(r"""=\s*['"]?([A-Za-z_][\w.]*)\s*:\s*[A-Za-z_][\w.]*""")
_COMMAND = re.compile(r"\b(console|gui)_scripts\b|^\s*scripts\s*=\s*\[", re.M)
_DESCRIPTION = re.compile(r"""\bdescription\s*=[\s('"]*([^\n'"]*)""")
_TEST_FILES = re.compile(r"(?m)^python_files\s*=(.*(?:\n[ \t].*)*)")
_PACKAGE_DIR = re.compile(
    r"""package_dir\s*=\s*(?:\{\s*(?:''|"")\s*:\s*['"]|=\s*)([\w./-]+)|where\s*=\s*['"]?([\w./-]+)"""
)


class Manifest(Struct, frozen=True):
    library: bool
    roots: tuple[str, ...]  # import roots that it declares, relative to its folder
    entry_modules: tuple[str, ...]
    is_built: bool  # it names a build system, or has a `setup.py`
    has_command: bool
    description: str
    test_files: tuple[str, ...]  # the patterns by which it has pytest find tests, other than the usual ones


def read_manifest(snapshot: Snapshot, folder: str) -> Manifest:
    paths = (posixpath.join(folder, name) for name in (*MANIFESTS, "pytest.ini", "tox.ini"))
    texts = (snapshot.text(path) if path in snapshot or path in snapshot.surroundings else "" for path in paths)
    manifest = _read(*texts)
    # A web application lists its dependencies in `[project]` too, but it is started in place and never built.
    is_started_here = any(posixpath.join(folder, name) in snapshot for name in ("manage.py", "wsgi.py", "asgi.py"))
    return replace(manifest, library=False) if is_started_here and not manifest.is_built else manifest


@lru_cache(maxsize=256)
def _read(pyproject: str, setup_cfg: str, setup_py: str, *pytest_settings: str) -> Manifest:
    try:
        data = tomllib.loads(pyproject)
    except (ValueError, RecursionError):
        # If we cannot tell, the names may have users elsewhere.
        data = {"project": {"name": "unknown"}}
    poetry = _at(data, "tool.poetry")
    packaged = bool(_at(data, "project") or _at(poetry, "name") or _at(data, "tool.flit.metadata"))
    packaged = packaged or "[metadata]" in setup_cfg or bool(re.search(r"\bsetup\(", setup_py))
    private = "Private :: Do Not Upload" in pyproject + setup_cfg + setup_py or _at(poetry, "package-mode") is False
    tables = [_at(data, f"project.{key}") for key in ("scripts", "gui-scripts", "entry-points")]
    entries = [value.partition(":")[0].strip() for value in _strings([*tables, _at(poetry, "scripts")])]
    entries += [value.partition(":")[0].strip() for value in _strings(_at(poetry, "plugins"))]
    older = f"{setup_cfg}\n{setup_py}"
    return Manifest(
        library=packaged and not private and _at(data, "tool.uv.package") is not False,
        is_built=bool(_at(data, "build-system") or setup_py or "[metadata]" in setup_cfg),
        roots=(*_roots(data), *("".join(found) for found in _PACKAGE_DIR.findall(older))),
        entry_modules=(*entries, *_ENTRY.findall(older)),
        test_files=tuple(_test_files("\n".join([pyproject, setup_cfg, *pytest_settings]))),
        has_command=bool(_strings([*tables[:2], _at(poetry, "scripts")]) or _COMMAND.search(pyproject + older)),
        description=" ".join(_strings([_at(data, "project.description"), _at(poetry, "description")]))
        or "".join(_DESCRIPTION.findall(older)[:1]),
    )


def _test_files(settings: str) -> list[str]:
    patterns = re.findall(r"[\w*?]+\.py", " ".join(_TEST_FILES.findall(settings)))
    return [each for each in patterns if each not in ("*.py", "__init__.py", "test_*.py", "*_test.py", "tests.py")]


def _roots(data: dict[str, Any]) -> list[str]:
    packages = _at(data, "tool.poetry.packages")
    wheel = _at(data, "tool.hatch.build.targets.wheel.packages")
    declared = [
        _at(data, "tool.setuptools.packages.find.where"),
        _at(data, "tool.setuptools.package-dir."),
        _at(data, "tool.pdm.build.package-dir"),
        _at(data, "tool.maturin.python-source"),
        _at(data, "tool.uv.build-backend.module-root"),
        _at(data, "tool.pytest.ini_options.pythonpath"),
        [_at(package, "from") for package in packages] if isinstance(packages, list) else [],
        [posixpath.dirname(package) for package in _strings(wheel)],
    ]
    return _strings(declared)


def _at(data: object, keys: str) -> object:
    for key in keys.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _strings(value: object) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [text for item in value for text in _strings(item)]
    return [value] if isinstance(value, str) else []
