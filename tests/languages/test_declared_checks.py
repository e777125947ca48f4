"""Checks are read from where the project keeps them."""

import json
import os

import pytest

from ndx.adapters.process.shell import LocalShell
from ndx.languages.javascript.toolchain.toolchain import JavaScriptToolchain
from ndx.languages.python.toolchain.toolchain import PythonToolchain
from tests.support.code import codebase, write

PYTEST = "python -m pytest -q"
APP = {"app/__init__.py": "", "tests/unit/test_a.py": "def test_a(): pass\n", "tests/live/test_b.py": ""}
CI = ".github/workflows/ci.yml"


def detected(toolchain, root, files):
    with LocalShell(write(root, files), os.environ) as shell:
        return toolchain(shell).detect_checks(codebase(files))


def job(*steps, name="test", **settings):
    return {CI: json.dumps({"jobs": {name: {"steps": steps, **settings}}})}


@pytest.mark.parametrize(
    ("files", "checks"),
    [
        (
            {"hatch.toml": """[envs.test.scripts]\ntest = 'python -m unittest discover -p "*tests.py" {args}'"""},
            ['python -m unittest discover -p "*tests.py"'],
        ),
        (
            {"pyproject.toml": "[tool.pdm.scripts.test]\ncmd = 'pytest --cov app tests/unit'\nenv.A = 'b c'"},
            [f"A='b c' {PYTEST} tests/unit"],
        ),
        (
            {"tox.ini": "[testenv]\nsetenv = SETTINGS=a.b\ncommands = coverage run -p -m django test {posargs:app}"},
            ["SETTINGS=a.b python -m django test app --noinput"],
        ),
        (
            {"tox.toml": "[env_run_base]\ncommands = [['pytest', {replace = 'posargs', default = ['tests/unit']}]]"},
            [f"{PYTEST} tests/unit"],
        ),
        (
            {"noxfile.py": "@nox.session\ndef tests(s):\n    s.run('pytest', '-m', 'not live', *s.posargs)"},
            [f"{PYTEST} -m 'not live'"],
        ),
        (
            {"Makefile": "PY ?= .venv/bin/python\ntest:\n\t@$(PY) -m pytest $(ARGS) tests/unit\n\ttwine upload"},
            [f"{PYTEST} tests/unit"],
        ),
        (
            {"justfile": "test *a:\n  uv run --group b pytest {{a}} tests/unit\nlint:\n  ruff check --fix app"},
            ["python -m ruff check --no-fix app", f"{PYTEST} tests/unit"],
        ),
        (job({"run": "pip install .\npytest tests/unit --snapshot-update > log"}), [f"{PYTEST} tests/unit"]),
        (job({"run": "pytest tests/unit"}, {"run": "pytest"}), [PYTEST]),
        (
            job({"run": "pytest tests/unit"}, {"run": "pytest tests/live", "env": {"K": "${{ secrets.K }}"}}),
            [f"{PYTEST} tests/unit"],
        ),
        (job({"run": "pytest tests/live"}, name="deploy"), [PYTEST]),
        (job({"run": "pytest tests/live"}, services={"db": {}}), [PYTEST]),
        (job({"run": "pytest ${{ matrix.folder }}"}, {"run": "cd docs && pytest tests/live"}), [PYTEST]),
        (
            {"manage.py": "", "app/settings/test.py": "DEBUG = False\n"},
            ["python manage.py test --noinput --settings=app.settings.test"],
        ),
        (
            {"conftest.py": "OPTIONS = '--offline', '--run-live'", **job({"run": "pytest --offline --run-live"})},
            [f"{PYTEST} --offline"],
        ),
        ({"Makefile": "test:\n\t./deploy.sh\ntest-live:\n\tpytest tests/live"}, [PYTEST]),
        ({CI: "jobs: &a [*a", "tox.ini": "[", "noxfile.py": "def (", "hatch.toml": "envs = 3"}, [PYTEST]),
    ],
)
def test_only_the_test_runner_and_the_analysers_are_taken_from_a_task(tmp_path, files, checks):
    assert detected(PythonToolchain, tmp_path, APP | files) == checks


def test_tests_are_found_under_other_names_and_in_a_folder_of_their_own(tmp_path):
    files = {"api/requirements.txt": "", "api/app.py": "", "api/app_tests.py": "def test_a(): pass\n"}
    expected = f"cd ./api && {PYTEST} -o 'python_files=test*.py *_tests.py'"
    assert detected(PythonToolchain, tmp_path, files) == [expected]


@pytest.mark.parametrize(
    ("scripts", "files", "checks"),
    [
        ({"test:unit": "node --test"}, {}, ["npm run test:unit"]),
        ({"test": "run-s test:*", "test:unit": "node --test", "test:e2e": "cypress run"}, {}, ["npm run test:unit"]),
        ({"test": "node --test", "posttest": "codecov"}, {}, ["node --test"]),
        ({"test": "node --test && npm run ship", "ship": "wrangler deploy"}, {}, ["node --test"]),
        ({"test": "./test.sh"}, {"test.sh": "check --key $API_TOKEN"}, []),
        ({"test": "./test.sh"}, {"test.sh": "# before we publish\ncheck test/deploy.js"}, ["npm run test"]),
        (
            {"test:integration": "a", "test:js": "b"},
            job({"run": "npm run test:integration; npm run test:js"}),
            ["npm run test:js"],
        ),
        ({"lint": "npm run lint:js", "lint:js": "eslint --fix"}, {}, []),
        (
            {"test": "a", "build": "tsc"},
            job({"run": "npm run build"}, {"run": "npm test"}),
            ["npm run build", "npm run test"],
        ),
        ({"test": "a", "build": "tsc"}, job({"run": "npm test"}, {"run": "npm run build"}), ["npm run test"]),
        ({}, {"Makefile": "test:\n\tnode --test 'spec/*.js'"}, ["node --test 'spec/*.js'"]),
    ],
)
def test_a_package_script_is_judged_by_all_that_it_starts(tmp_path, scripts, files, checks):
    files = {"a.js": "", "package.json": json.dumps({"main": "dist/a.js", "scripts": scripts}), **files}
    assert detected(JavaScriptToolchain, tmp_path, files) == checks
