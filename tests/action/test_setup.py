import json
import re
import shlex
import sys
import sysconfig
import zipfile

import pytest

from ndx.action.setup.installer import InstalledProject, plan_setup, run_setup
from ndx.action.setup.site import Part, step
from ndx.model.errors import NdxError
from tests.support.code import write
from tests.support.repository import repository

PYTEST = "uv pip show --quiet pytest || uv pip install pytest"
SYNC = 'uv sync --frozen --inexact --python "$VIRTUAL_ENV"'
CI = ".github/workflows/ci.yml"


def plan(tmp_path, files, folder=".", given=(), bare=True, programs=None):
    """On a machine with Python 3.13 and these programs, whose only packages are those in `wheels`."""
    for name, version in {"python3": "Python 3.13.5", **(programs or {})}.items():
        write(tmp_path, {f"bin/{name}": f"#!/bin/sh\necho {version}\n"})
        (tmp_path / "bin" / name).chmod(0o755)
    (tmp_path / "wheels").mkdir(exist_ok=True)
    env = {"PATH": str(tmp_path / "bin"), "UV_OFFLINE": "1", "UV_NO_CACHE": "1", "UV_PYTHON": sys.executable}
    env["UV_FIND_LINKS"] = str(tmp_path / "wheels")
    root = repository(tmp_path / "project", files)
    return plan_setup(root / folder, tmp_path / "tools", env, given, (), bare)


def commands(tmp_path, files, *arguments, **options):
    """The first attempt of each step; for a tool or a runtime, only which."""
    setup = plan(tmp_path, files, *arguments, **options)
    return [short(each.attempts[0]) for part in setup.parts for each in part.steps]


def short(line):
    words = shlex.split(line)
    if "--script" in words:
        return f"node {words[-2]}"
    return f"python {words[-1]}" if "venv" in words else words[-1] if {"tool", "--global"} & {*words} else line


def package(**fields):
    return {"a.js": "", "package.json": json.dumps({"dependencies": {"a": "1"}, **fields})}


def matrix(key, versions):
    return {CI: f"jobs:\n  test:\n    strategy:\n      matrix:\n        {key}: {versions}\n"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"test_a.py": ""}, [PYTEST]),
        (
            {"test_a.py": "", "pytest.ini": "[pytest]\nDJANGO_SETTINGS_MODULE = a\n# addopts = --cov"},
            [PYTEST, PYTEST.replace("pytest", "pytest-django")],
        ),
        ({"uv.lock": "", "pyproject.toml": "[dependency-groups]\ntest = []\ndocs = []"}, [f"{SYNC} --group test"]),
        (
            {
                "uv.lock": 'source = { editable = "libs/a" }',
                "pyproject.toml": "[tool.uv]\nrequired-version = '0.9.1'\n[tool.uv.workspace]\nmembers = ['libs/*']",
                "libs/a/pyproject.toml": "[dependency-groups]\ntest = []",
            },
            ["uv==0.9.1", f"{SYNC} --all-packages --group test"],
        ),
        (
            {"pyproject.toml": "[tool.poetry.group.test]"},
            [
                "poetry>=2,<3",
                "poetry install --no-interaction --no-root --with test",
                "poetry install --no-interaction --only-root || true",
            ],
        ),
        ({"pdm.lock": "[metadata]\ngroups = ['default', 'doc', 'dev']"}, ["pdm[locked]>=2,<3", "pdm sync --group dev"]),
        ({"pyproject.toml": "[tool.pdm.dev-dependencies]\ntest = ['a']\ndoc = ['b']"}, ["uv pip install -- a"]),
        ({"Pipfile": "", "Pipfile.lock": "{}"}, ["pipenv", "pipenv sync --dev"]),
        ({"setup.py": "setup(extras_require={'tests': []})"}, ["uv pip install --editable '.[tests]'"]),
        (
            {"requirements.txt": "", "requirements/dev.txt": "", "requirements-gpu.txt": ""},
            ["uv pip install --requirement requirements.txt", "uv pip install --requirement requirements/dev.txt"],
        ),
        (
            {
                "setup.py": "setup(extras_require={'yaml': [], 'gpu': []})",
                "ci/more.txt": "",
                "tox.ini": "[testenv]\nextras = yaml\ndeps =\n  -r{toxinidir}/ci/more.txt\n  mock >= 4\n  old: six\n",
            },
            ["uv pip install --editable '.[yaml]'", "uv pip install --requirement ci/more.txt 'mock >= 4'"],
        ),
        (
            {"hatch.toml": "[envs.test]\ndependencies = ['mock']\nscripts.run = 'pytest'"},
            ["uv pip install mock"],
        ),
        ({"hatch.toml": "[envs.default]\ndependencies = ['mock']"}, ["uv pip install mock"]),
    ],
)
def test_the_lock_file_or_the_manifest_decides_for_python(tmp_path, files, expected):
    assert commands(tmp_path, {"a.py": "", **files}) == ["python 3.13", *expected]


@pytest.mark.parametrize(
    ("files", "version"),
    [
        ({".python-version": "3.10.4\n"}, "3.10.4"),
        ({".python-version": "my-venv\n"}, "3.13"),
        ({".tool-versions": "nodejs 20\npython 3.11.2 # why\n"}, "3.11.2"),
        ({"pyproject.toml": "[tool.poetry.dependencies]\npython = '~3.10'"}, "3.10"),
        ({"pyproject.toml": "[project]\nrequires-python = '>=3.14'"}, "3.14"),
        ({"pyproject.toml": "[project]\nrequires-python = '>=3.13.9'"}, "==3.13.*,>=3.13.9"),
        ({"setup.py": "setup(python_requires='>=3.8,<3.12')"}, "3.11"),
        (matrix("python-version", "[3.9, 3.10]"), "3.10"),
        ({"uv.lock": "numpy-1.26.4-cp312-cp312-manylinux_2_17_x86_64.whl six-1.0-py2.py3-none-any.whl"}, "3.12"),
        ({"poetry.lock": "a-1-cp39-abi3-manylinux1_x86_64.whl backports.b-1-cp38-cp38-manylinux1_x86_64.whl"}, "3.13"),
    ],
)
def test_python_is_one_that_the_project_allows_and_has_wheels_for(tmp_path, files, version):
    assert commands(tmp_path, {"a.py": "", **files})[0] == f"python {version}"


def test_the_index_is_asked_which_python_a_pinned_requirement_has_a_wheel_for(tmp_path):
    (tmp_path / "wheels").mkdir()
    tag = "cp312-cp312-" + re.sub("[-.]", "_", sysconfig.get_platform().replace("linux", "manylinux2014"))
    with zipfile.ZipFile(tmp_path / f"wheels/old-1.0-{tag}.whl", "w") as wheel:
        wheel.writestr("old-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: old\nVersion: 1.0\n")
    assert commands(tmp_path, {"a.py": "", "requirements.txt": "old==1.0  # why\n"})[0] == "python 3.12"


@pytest.mark.parametrize(
    ("files", "version"),
    [
        (package(), "26"),
        (package() | {".nvmrc": "v20.11.1\n"}, "20.11.1"),
        (package() | {".nvmrc": "lts/jod"}, "22"),
        (package() | {".node-version": "lts/*"}, "26"),
        (package() | {".tool-versions": "nodejs 22.2.0"}, "22.2.0"),
        (package() | {"mise.toml": "[tools]\nnode = '24'"}, "24"),
        (package(volta={"node": "18.1.0"}), "18.1.0"),
        (package(engines={"node": ">= 18 <23"}), "22"),
        (package(engines={"node": "^18.2 || ^20"}), "20"),
        (package(engines={"node": "~20.11.0"}), "20.11.0"),
        (package(engines={"node": ">=8"}) | matrix("node", "[16.x, 18.x, lts/*]"), "18"),
        (package(engines={"node": ">=22"}) | matrix("node", "[18]"), "26"),
    ],
)
def test_node_is_the_one_that_the_project_asks_for(tmp_path, files, version):
    assert commands(tmp_path, files)[0] == f"node {version}"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (package(dependencies={}), []),
        (package() | {"package-lock.json": ""}, ["npm ci --no-audit --no-fund"]),
        (package() | {"bun.lock": ""}, ["bun@1", "bun install --frozen-lockfile"]),
        (package() | {"yarn.lock": ""}, ["yarn@1", "yarn install --frozen-lockfile --ignore-engines"]),
        (package() | {"yarn.lock": "__metadata:\n  version: 6"}, ["@yarnpkg/cli-dist@3", "yarn install --immutable"]),
        (
            package(packageManager="pnpm@9.1.0+sha1.ab") | {"pnpm-lock.yaml": "", "package-lock.json": ""},
            ["pnpm@9.1.0", "pnpm install --frozen-lockfile"],
        ),
        (package(packageManager="pnpm@file:./evil"), ["pnpm@10", "pnpm install --no-frozen-lockfile"]),
    ],
)
def test_the_lock_file_or_the_manifest_decides_for_javascript(tmp_path, files, expected):
    assert commands(tmp_path, files) == ["node 26", *expected]


def test_a_member_of_a_workspace_is_installed_from_its_root(tmp_path):
    files = {"pnpm-lock.yaml": "lockfileVersion: '6.0'", "apps/web/package.json": "{}", "apps/web/a.js": ""}
    assert commands(tmp_path, files, "apps/web")[1:] == ["pnpm@8", "cd ../.. && pnpm install --frozen-lockfile"]


def test_a_backend_and_a_frontend_are_installed_in_their_folders(tmp_path):
    files = {"api/requirements.txt": "", "api/a.py": "", "api/b.py": "", "examples/a/package.json": "{}"}
    parts = plan(tmp_path, files | {f"web/{name}": text for name, text in package().items()}).parts
    assert [(part.folder, part.optional) for part in parts if part.steps] == [("api", False), ("web", True)]


def test_a_few_python_scripts_do_not_make_a_packages_install_optional(tmp_path):
    parts = plan(tmp_path, package() | {"scripts/a.py": "", "scripts/b.py": ""}).parts
    assert [short(part.steps[0].attempts[0]) for part in parts if part.steps and not part.optional] == ["node 26"]


def test_given_commands_get_the_projects_runtimes_and_package_managers(tmp_path):
    files = {"a.py": "", "pyproject.toml": "tool.uv.required-version = '<0.9'", "package.json": "{}", "yarn.lock": ""}
    given = ["poetry install", "yarn"]
    expected = ["python 3.13", "poetry>=2,<3", "uv<0.9", "node 26", "yarn@1", *given]
    assert commands(tmp_path, files, given=given) == expected


def test_what_the_runner_has_installed_is_kept(tmp_path):
    files = package() | {"test_a.py": "", "package-lock.json": "", "node_modules/a/index.js": ""}
    assert commands(tmp_path, files, bare=False) == []


@pytest.mark.parametrize(("own", "first"), [("v24.1.0", "npm ci --no-audit --no-fund"), ("v20.1.0", "node 26")])
def test_the_runners_node_is_kept_if_it_will_do(tmp_path, own, first):
    files = package(engines={"node": ">=22"}) | {"package-lock.json": ""}
    assert commands(tmp_path, files, bare=False, programs={"node": own})[0] == first


def test_only_a_step_that_the_run_needs_ends_it(tmp_path):
    env = {"PATH": "/usr/bin:/bin"}
    needed = Part((step("false", "touch second"), step("exit 3", optional=True), step("touch third")))
    notes = run_setup(
        tmp_path, InstalledProject((needed, Part((step("exit 4"), step("touch no")), optional=True)), env), print
    )
    assert sorted(path.name for path in tmp_path.iterdir()) == ["second", "third"]
    assert [note.split("`")[1] for note in notes] == ["exit 3", "exit 4"]
    with pytest.raises(NdxError, match=r"(?s)status 5:\nno compiler.*`setup` input"):
        run_setup(tmp_path, InstalledProject((Part((step("echo no compiler; exit 5", "false"),)),), env), print)
