"""Installs what the speed benchmark measures: ndx itself, its peers, and the projects that they scan."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
HOME = Path(os.environ.get("NDX_BENCH_HOME") or Path.home() / ".cache" / "ndx-bench")
BIN = HOME / "venv" / "bin"
NODE_MODULES = HOME / "node" / "node_modules"

VULTURE = "vulture==2.16"
KNIP = ["knip@5", "typescript@5.9.3", "@types/node@20"]
PYTHON_PEERS = ["grimp", VULTURE]
NODE_PACKAGES = ["madge@8", "webpack@5.114.2", *KNIP]
PYTHON_PROJECTS = {"django": "5.2.20", "homeassistant": "2026.12.2", "sympy": "1.14.0"}


def _run(*command: object) -> None:
    subprocess.run([str(word) for word in command], check=True, stdout=sys.stderr)


def install_tools() -> None:
    """ndx is installed as users have it, compiled and not editable, afresh on every run."""
    if not (BIN / "python").exists():
        _run(sys.executable, "-m", "venv", BIN.parent)
    _run(BIN / "pip", "install", "--quiet", "--requirement", CHECKOUT / "requirements.txt", *PYTHON_PEERS)
    _run(BIN / "pip", "install", "--quiet", "--no-deps", "--force-reinstall", CHECKOUT)


def python_project(name: str) -> Path:
    """A folder with the published package, and the metadata that makes it a library."""
    version = PYTHON_PROJECTS[name]
    folder = HOME / f"{name}-{version}"
    if not (folder / "pyproject.toml").exists():
        shutil.rmtree(folder, ignore_errors=True)
        options = ["--quiet", "--no-deps", "--no-compile", "--only-binary=:all:", "--ignore-requires-python"]
        _run(BIN / "pip", "install", *options, "--target", folder, f"{name}=={version}")
        for extra in [path for path in folder.iterdir() if path.name != name]:
            shutil.rmtree(extra) if extra.is_dir() else extra.unlink()
        (folder / "pyproject.toml").write_text(f'[project]\nname = "{name}"\nversion = "{version}"\n')
    return folder


def webpack() -> Path:
    """Its `lib/` and its `package.json`. Installs madge and knip as well."""
    folder = HOME / "webpack"
    if not ((folder / "package.json").exists() and (NODE_MODULES / "knip").exists()):
        _run("npm", "install", "--silent", "--ignore-scripts", "--prefix", NODE_MODULES.parent, *NODE_PACKAGES)
        shutil.copytree(NODE_MODULES / "webpack" / "lib", folder / "lib", dirs_exist_ok=True)
        shutil.copy(NODE_MODULES / "webpack" / "package.json", folder)
    return folder
