"""Checks load the patched copy, however the project is installed. `installs_trial.py` uses the real installers."""

import os
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from ndx.model.patch import Patch
from tests.support.checkouts import printed_with, sh
from tests.support.code import write
from tests.support.repository import files_on_disk, repository

PATCH = Patch({"src/shop/__init__.py": b"def main():\n    print('patched')\n"})
PROJECT = {"src/shop/__init__.py": "def main():\n    print('original')\n", ".gitignore": "__pycache__\n"}
PROGRAM = "import dependency, shop; shop.main()"
FINDER = """
import sys
from importlib.util import spec_from_file_location
MAPPING = {{'shop': '{root}/src/shop'}}
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return spec_from_file_location(name, MAPPING[name] + '/__init__.py') if name in MAPPING else None
def install():
    sys.meta_path.append(Finder)
"""
INSTALLS = {
    "path file": {"shop.pth": "{root}/src\n"},
    "path file by way of a link": {"shop.pth": "{alias}/src\n"},
    "finder": {"shop.pth": "import __editable___shop_finder as f; f.install()", "__editable___shop_finder.py": FINDER},
}


@pytest.fixture
def root(tmp_path):
    (tmp_path / "alias").symlink_to("my project")
    return repository(tmp_path / "my project", PROJECT)


def install(root, site, scripts, python, kind="path file"):
    files = {name: text.format(root=root, alias=root.with_name("alias")) for name, text in INSTALLS[kind].items()}
    write(site, {**files, "dependency.py": ""})
    shebang = f"#!/bin/sh\n'''exec' \"{python}\" \"$0\" \"$@\"\n' '''" if " " in str(python) else f"#!{python}"
    (write(scripts, {"shop": f"{shebang}\n{PROGRAM}\n"}) / "shop").chmod(0o755)


def environment(folder, root, kind="path file"):
    venv.create(folder, symlinks=True)
    install(root, next(folder.glob("lib/*/site-packages")), folder / "bin", folder / "bin/python", kind)
    assert sh(root, f"'{folder}/bin/shop'") == "original"
    return folder


@pytest.mark.parametrize("kind", INSTALLS)
def test_an_environment_in_the_project(root, kind):
    environment(root / ".venv", root, kind)
    check = f"python -c '{PROGRAM}'; python -I -c '{PROGRAM}'; shop; .venv/bin/shop; '{root}/.venv/bin/shop'"
    assert printed_with(PATCH, root, check).split() == ["patched"] * 5


@pytest.mark.parametrize("check", ["{venv}/bin/shop", "../venv/bin/shop", ". ../venv/bin/activate; shop"])
def test_an_environment_elsewhere_that_the_check_names(root, tmp_path, check):
    assert printed_with(PATCH, root, check.format(venv=environment(tmp_path / "venv", root))) == "patched"


def test_an_active_environment_elsewhere_is_not_changed_by_what_a_check_installs(root, tmp_path):
    folder = environment(tmp_path / "venv", root, "finder")
    before = files_on_disk(folder)
    env = {"VIRTUAL_ENV": str(folder), "PATH": f"{folder}/bin:{os.environ['PATH']}"}
    site = "$(python -c 'import sysconfig; print(sysconfig.get_path(\"purelib\"))')"
    assert printed_with(PATCH, root, f'shop; rm -r {site}/*; echo > "$VIRTUAL_ENV/bin/shop"', env) == "patched"
    assert files_on_disk(folder) == before


def test_a_python_that_is_no_virtual_environment(root, tmp_path):
    python = Path(sys._base_executable).resolve()
    base = tmp_path / "user"
    site = Path(sysconfig.get_path("purelib", sysconfig.get_preferred_scheme("user"), {"userbase": str(base)}))
    install(root, site, base / "bin", python, "finder")
    (base / "bin/python").symlink_to(python)
    env = {"PYTHONUSERBASE": str(base), "PATH": f"{base}/bin:{os.defpath}"}
    assert sh(root, "shop", env) == "original"
    assert printed_with(PATCH, root, f"shop; python -c '{PROGRAM}'", env).split() == ["patched"] * 2


def test_a_deleted_module_is_not_found_in_the_users_copy(root):
    environment(root / ".venv", root)
    check = "python -c 'import importlib.util as u; print(u.find_spec(\"shop\"))'"
    assert printed_with(Patch({"src/shop/__init__.py": None}), root, check) == "None"


@pytest.mark.parametrize("link", ["../packages/shop", "{root}/packages/shop"])
def test_an_installed_package_that_loads_a_workspace_package(tmp_path, link):
    root = repository(tmp_path / "project", {"packages/shop/index.js": "console.log('original')"})
    write(root, {"node_modules/.pnpm/host/node_modules/host/index.js": "require('shop')"})
    (root / "node_modules/host").symlink_to(".pnpm/host/node_modules/host")
    (root / "node_modules/shop").symlink_to(link.format(root=root))
    launcher = write(root / "node_modules/.bin", {"host": f"#!/bin/sh\nexec node {root}/node_modules/host\n"}) / "host"
    launcher.chmod(0o755)
    patch = Patch({"packages/shop/index.js": b"console.log('patched')"})
    assert printed_with(patch, root, "node_modules/.bin/host") == "patched"
