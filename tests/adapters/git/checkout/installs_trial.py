"""With the real installers: checks load the patched copy, and installing again does not touch the user's."""

import json
import os
import sys
from pathlib import Path

import pytest

from ndx.model.patch import Patch
from tests.support.checkouts import printed_with, sh
from tests.support.repository import commit, repository, state_of

UV = Path(sys.executable).with_name("uv")
MANAGERS = {"npm": None, "pnpm": "pnpm@10", "yarn": "yarn@1", "berry": "@yarnpkg/cli-dist@4"}
BACKENDS = {
    "setuptools": ("setuptools", "setuptools.build_meta"),
    "hatch": ("hatchling", "hatchling.build"),
    "flit": ("flit_core", "flit_core.buildapi"),
    "poetry": ("poetry-core", "poetry.core.masonry.api"),
    "pdm": ("pdm-backend", "pdm.backend"),
}
EDITABLE = f"{UV} pip install -q -e ."
SOURCE = "def main():\n    print('{}')\n"


def python_project(root, backend, package, settings=""):
    requirement, module = BACKENDS[backend]
    manifest = f"""
        [build-system]
        requires = ["{requirement}"]
        build-backend = "{module}"
        [project]
        name = "shop"
        version = "1"
        description = "A shop"
        dependencies = ["six"]
        scripts = {{ shop = "shop:main" }}
        {settings}
        """
    ignored = "__pycache__\n*.egg-info\nbuild\n.venv\nuv.lock\n.pdm-build\n"
    files = {"pyproject.toml": manifest, f"{package}/__init__.py": SOURCE.format("original"), ".gitignore": ignored}
    return repository(root, files), Patch({f"{package}/__init__.py": SOURCE.format("patched").encode()})


@pytest.mark.parametrize(
    ("backend", "package", "settings", "install"),
    [
        ("setuptools", "src/shop", "", EDITABLE),
        ("setuptools", "shop", "", EDITABLE),  # an import hook
        ("setuptools", "src/shop", "", f"{EDITABLE} --config-settings editable_mode=strict"),  # a tree of links
        ("hatch", "src/shop", "", EDITABLE),
        ("hatch", "src/shop", "tool.hatch.build.dev-mode-exact", f"{UV} pip install -q editables -e ."),
        ("flit", "src/shop", "", EDITABLE),
        ("poetry", "src/shop", "", EDITABLE),
        ("pdm", "src/shop", "", EDITABLE),
    ],
)
def test_an_editable_install(tmp_path, backend, package, settings, install):
    table, _, key = settings.rpartition(".")
    root, patch = python_project(
        tmp_path / "project", backend, package, settings and f"[{table}]\n        {key} = true"
    )
    assert sh(root, f"{UV} venv -q --python {sys.executable}; {install}; .venv/bin/shop") == "original"
    check = "shop; cd /; python -c 'import six, shop; shop.main()'"
    assert printed_with(patch, root, check).split() == ["patched"] * 2


@pytest.mark.parametrize("check", [f"{UV} run -q shop", "pip install -q -e . && shop", "shop && pip uninstall -qy six"])
def test_a_check_that_installs(tmp_path, check):
    root, patch = python_project(tmp_path / "project", "setuptools", "shop")
    sh(root, f"{UV} venv -q --seed --python {sys.executable}; {UV} sync -q --inexact")
    before = state_of(root)
    assert printed_with(patch, root, check) == "patched"
    assert state_of(root) == before


def workspace(manager):
    def manifest(name, **fields):
        return json.dumps({"name": name, "version": "1.0.0", **fields})

    # The second has a peer dependency, for which Yarn makes up a path.
    published = {"is-number": "7.0.0", "acorn-jsx": "5.3.2", "acorn": "8.14.0"}
    needs = {"shop": "workspace:*" if manager in ("pnpm", "berry") else "1.0.0", **published}
    program = "require('is-number'); require('acorn-jsx'); require('shop')"
    return {
        "package.json": manifest("all", private=True, workspaces=["packages/*"]),
        "pnpm-workspace.yaml": "packages: [packages/*]\n",
        "packages/shop/package.json": manifest("shop", bin="index.js"),
        "packages/shop/index.js": "#!/usr/bin/env node\nconsole.log('original')\n",
        "packages/app/package.json": manifest("app", dependencies=needs, scripts={"test": "node app.js && shop"}),
        "packages/app/app.js": program,
        ".gitignore": "node_modules\n.yarn\n.pnp.*\n",
    }


@pytest.mark.parametrize(
    ("manager", "command", "install", "settings"),
    [
        ("npm", "npm --silent", "ci", {}),
        ("pnpm", "pnpm --silent", "install --frozen-lockfile", {"CI": "true"}),
        ("yarn", "yarn --silent", "install --force", {}),
        ("berry", "yarn", "install", {"YARN_NODE_LINKER": "node-modules"}),
        ("berry", "yarn", "install", {"YARN_NODE_LINKER": "pnp"}),
    ],
)
def test_a_workspace(tmp_path, manager, command, install, settings):
    registry = sh(tmp_path, "npm config get registry").rstrip("/")
    if MANAGERS[manager]:
        sh(tmp_path, f"npm install --silent --prefix tools {MANAGERS[manager]}")
    env = {**os.environ, **settings, "PATH": f"{tmp_path}/tools/node_modules/.bin:{os.environ['PATH']}"}
    if manager == "berry":
        env |= {"YARN_NPM_REGISTRY_SERVER": registry, "YARN_GLOBAL_FOLDER": f"{tmp_path}/yarn"}
        env |= {"YARN_ENABLE_TELEMETRY": "0", "YARN_ENABLE_IMMUTABLE_INSTALLS": "0", "YARN_UNSAFE_HTTP_WHITELIST": "*"}
    elif manager == "yarn":
        env["YARN_REGISTRY"] = registry
    root = repository(tmp_path / "project", workspace(manager))
    test = f"(cd packages/app && {command} run test)"
    assert sh(root, f"{command} install >&2; {test}", env).split() == ["original"] * 2
    commit(root, {})
    before = state_of(root)
    patch = Patch({"packages/shop/index.js": b"#!/usr/bin/env node\nconsole.log('patched')\n"})
    assert printed_with(patch, root, f"{test} && {command} {install} >&2 && {test}", env).split() == ["patched"] * 4
    assert state_of(root) == before
