"""Each package manager's detected set-up, run for real on a lock file that it made."""

import json
import os
import shutil
import subprocess

import pytest

from ndx.action.setup.installer import plan_setup, run_setup
from ndx.action.setup.node_version import CURRENT_LTS
from tests.support.repository import commit, git, repository

PROJECT = "[project]\nname = 'shop'\nversion = '1'\nrequires-python = '>=3.11'\ndependencies = ['six']\n"
GROUP = "[dependency-groups]\ntest = ['idna']\n"
WORKSPACE = {
    "pyproject.toml": "[tool.uv.workspace]\nmembers = ['shop']\n",
    "shop/pyproject.toml": PROJECT + GROUP,
}
PIP = PROJECT + "[project.optional-dependencies]\ntest = ['idna']\n[build-system]\nrequires = ['setuptools']\n"
IMPORTS, REQUIRES = "python -c 'import six, idna'", "node --require is-number --eval 0"
REGISTRY = "$(npm config get registry)"


def installed(tmp_path, files, lock, probe):
    root = repository(tmp_path / "project", files | {".gitignore": "node_modules\n*.egg-info\n.pdm-*\n.yarn\n.pnp.*\n"})
    for tools, given in (("locking", [lock]), ("tools", [])):
        commit(root, {"stage": tools})
        shutil.rmtree(root / "node_modules", ignore_errors=True)
        setup = plan_setup(root, tmp_path / tools, os.environ, given, checks=(), bare=True)
        lines = []
        assert run_setup(root, setup, lines.append) == []
        assert not [line for line in lines if line.startswith("That failed")]
    assert git(root, "status", "--porcelain") == ""
    return subprocess.run(probe, shell=True, cwd=root, env=setup.env).returncode == 0


@pytest.mark.parametrize(
    ("files", "lock", "probe"),
    [
        ({"pyproject.toml": PROJECT + GROUP}, "uv lock", IMPORTS),
        (WORKSPACE, "uv lock", IMPORTS),
        (
            {"pyproject.toml": f"{PROJECT}{GROUP}[tool.uv]\nrequired-version = '==0.9.5'\n"},
            "uv lock",
            f"uv --version | grep 0.9.5 && {IMPORTS}",
        ),
        (
            {"pyproject.toml": PROJECT + "[tool.poetry.group.test.dependencies]\nidna = '*'\n"},
            "poetry lock",
            f"poetry run {IMPORTS}",
        ),
        ({"pyproject.toml": PROJECT + "[tool.pdm.dev-dependencies]\ntest = ['idna']\n"}, "pdm lock", IMPORTS),
        ({"Pipfile": "[packages]\nsix = '*'\n[dev-packages]\nidna = '*'\n"}, "pipenv lock", IMPORTS),
        (
            {"pyproject.toml": PROJECT + "[tool.hatch.envs.hatch-test]\nextra-dependencies = ['idna']\n"},
            "true",
            IMPORTS,
        ),
        ({"pyproject.toml": PROJECT, "tox.ini": "[testenv]\ndeps = idna\n"}, "true", IMPORTS),
        ({"pyproject.toml": PIP}, "true", f"{IMPORTS} && cd / && python -c 'import shop'"),
        (
            {"setup.py": "import pkg_resources, setuptools\nsetuptools.setup(install_requires=['six', 'idna'])\n"},
            "true",
            IMPORTS,
        ),
    ],
    ids=["uv", "uv-workspace", "uv-required", "poetry", "pdm", "pipenv", "hatch", "tox", "pip", "pkg-resources"],
)
def test_python_dependencies_are_installed(tmp_path, files, lock, probe):
    assert installed(tmp_path, {"shop.py": "", **files}, lock, probe)


@pytest.mark.parametrize(
    ("fields", "lock", "probe"),
    [
        ({}, "npm install", f"node --version | grep ^v{CURRENT_LTS} && {REQUIRES}"),
        ({"engines": {"node": "20.x"}}, "npm install", f"node --version | grep ^v20 && {REQUIRES}"),
        ({}, "npx --yes pnpm@10 install", f"pnpm exec {REQUIRES}"),
        ({"packageManager": "pnpm@9.15.0"}, "pnpm install", f"pnpm --version | grep 9.15.0 && {REQUIRES}"),
        ({}, f"npx --yes yarn@1 install --registry {REGISTRY}", f"yarn --version | grep ^1 && {REQUIRES}"),
        (
            {"packageManager": "yarn@4.9.2"},
            f"yarn config set npmRegistryServer {REGISTRY} && yarn install --no-immutable",
            f"yarn --version | grep 4.9.2 && yarn {REQUIRES}",
        ),
        ({}, "npx --yes bun@1 install", "test -f bun.lock && bun --eval 'require(\"is-number\")'"),
    ],
    ids=["npm", "node-20", "pnpm", "pnpm-pinned", "yarn", "yarn-berry", "bun"],
)
def test_javascript_dependencies_are_installed(tmp_path, fields, lock, probe):
    manifest = json.dumps({"name": "shop", "dependencies": {"is-number": "7.0.0"}, **fields})
    assert installed(tmp_path, {"shop.js": "", "package.json": manifest}, lock, probe)
