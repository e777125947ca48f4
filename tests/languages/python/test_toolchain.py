import os
import subprocess
import sys
from contextlib import contextmanager

import pytest

from ndx.adapters.process.shell import LocalShell
from ndx.execute.gate.starts import is_script
from ndx.languages.python.toolchain.toolchain import PythonToolchain
from ndx.model.shell import Command
from tests.support.code import codebase, write

CASE = "import unittest\n\nclass T(unittest.TestCase):\n    def test_it(self):\n        import app\n"
APP = {"app/__init__.py": "", "app/core.py": "x = 1\n"}


@pytest.fixture(scope="module")
def bare(tmp_path_factory):
    """The environment of a project that has Python and nothing else."""
    home = tmp_path_factory.mktemp("bare")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
    return {"PATH": str(home / "bin")}


@contextmanager
def project(root, files, env=None):
    with LocalShell(write(root, files), env or {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}) as shell:
        yield PythonToolchain(shell), codebase(files), shell


@pytest.mark.parametrize(
    ("files", "checks"),
    [
        ({}, []),
        ({"tests/test_a.py": CASE}, ["python -m pytest -q"]),
        ({"tests/test_a.py": CASE, "manage.py": ""}, ["python manage.py test --noinput"]),
        ({"ruff.toml": "", "setup.cfg": "[mypy]\n"}, ["python -m ruff check --no-fix .", "python -m mypy app"]),
        ({"pyproject.toml": "[tool.mypy]\nfiles = ['app']\n[tool.ruffles]\n"}, ["python -m mypy"]),
    ],
)
def test_checks_that_are_configured_and_installed(tmp_path, files, checks):
    with project(tmp_path, {**APP, **files}) as (toolchain, code, _):
        assert toolchain.detect_checks(code) == checks


@pytest.mark.parametrize(
    "files",
    [
        {**APP, "tests/test_a.py": CASE, "ruff.toml": "", "mypy.ini": ""},
        {**APP, "tests/__init__.py": "", "tests/test_a.py": CASE},
        {**APP, "tests/unit/a_test.py": CASE},
        {"src/app/__init__.py": "", "tests/test_a.py": CASE},
    ],
)
def test_without_pytest_the_detected_unittest_command_finds_the_tests(tmp_path, bare, files):
    with project(tmp_path, files, bare) as (toolchain, code, shell):
        (check,) = toolchain.detect_checks(code)
        assert toolchain.results(shell.run(Command(check)), tmp_path) == [("", "passed")]


def test_per_test_results_come_out_of_any_command_that_wraps_pytest(tmp_path):
    files = {
        "pytest.ini": "[pytest]\naddopts = -x\n",
        "test_broken.py": "import not_installed\n",
        "test_a.py": "import pytest\ndef test_no(): assert 0\ndef test_yes(): pass\ndef test_later(): pytest.skip()\n",
    }
    with project(tmp_path, files) as (toolchain, _, shell), shell.temporary_folder() as reports:
        ran = shell.run(toolchain.recording(Command("sh -c 'python -m pytest --junitxml=own.xml'"), reports))
        assert dict(toolchain.results(ran, reports)) == {
            "test_broken (the whole file)": "failed",
            "test_a.test_no": "failed",
            "test_a.test_yes": "passed",
            "test_a.test_later": "skipped",
        }


def test_each_module_is_loaded_first_in_a_process_of_its_own(tmp_path):
    files = {
        "src/app/__init__.py": "import app.core\n",
        "src/app/core.py": "print('noise', end='')\n",
        "src/app/first.py": "A = 1\nfrom app.second import B\n",
        "src/app/second.py": "from app.first import A\nB = 2\n",
        "src/app/threaded.py": "import threading, time\nthreading.Thread(target=time.sleep, args=[300]).start()\n",
        "src/app/user.py": "import app.threaded\n",
    }
    with project(tmp_path, files) as (toolchain, code, _):
        errors = {path: trace.error for path, trace in toolchain.load(code, list(files)).items()}
    assert errors.keys() == files.keys()
    assert [path for path, error in errors.items() if error] == ["src/app/second.py"]
    assert "partially initialized" in errors["src/app/second.py"]
    assert not list(tmp_path.rglob("*.pyc"))


@pytest.mark.parametrize("script", ["deploy.py", "scripts/send-mail.py", "app/__main__.py", "app/job.py"])
@pytest.mark.parametrize("work", ["open('done', 'w')", "result = open('done', 'w')"])
def test_a_script_is_never_run_but_its_imports_are_replayed(tmp_path, script, work):
    body = f"import app.core\ntry:\n    import optional\nexcept ImportError:\n    pass\n{work}\n"
    env = {**os.environ, "PYTHONPATH": "."}
    with project(tmp_path, {**APP, script: body, "tests/test_job.py": "import app.job, deploy\n"}, env) as (
        toolchain,
        code,
        _,
    ):
        assert is_script(code, script)
        assert "app/core.py" in toolchain.load(code, [script], [script])[script].importers
        write(tmp_path, {script: body + "if __name__ == '__main__':\n    from app.core import gone\n"})
        assert "cannot import name 'gone'" in toolchain.load(code, [script], [script])[script].error
    assert not (tmp_path / "done").exists()


def test_compiling_honours_the_files_encoding(tmp_path):
    files = {"-good.py": b"# coding: latin-1\nx = '\xe9'\n", "bad.py": "def f(a, a): pass\n"}
    with project(tmp_path, files) as (toolchain, code, _):
        errors = toolchain.compile(code, list(files))
    assert list(errors) == ["bad.py"] and "duplicate argument" in errors["bad.py"]


def test_imports_are_sorted_where_the_linter_demands_it(tmp_path, bare):
    files = {**APP, "pyproject.toml": "[tool.ruff.lint]\nselect = ['E', 'I']\n"}
    with project(tmp_path, files) as (toolchain, code, shell):
        sorter, _ = toolchain.formatters(code, "app/new.py")
        assert shell.run(Command(sorter.line, stdin=b"import sys\nimport os\n")).stdout == b"import os\nimport sys\n"
    with project(tmp_path, files, bare) as (toolchain, code, _):
        assert toolchain.formatters(code, "app/new.py") == []


def test_a_check_sees_the_checkout_and_not_a_copy_installed_from_elsewhere(tmp_path):
    env = {**os.environ, "PYTHONPATH": str(write(tmp_path / "site", {"app/__init__.py": "print('installed')\n"}))}
    with project(tmp_path / "project", {"src/app/__init__.py": "print('checkout')\n"}, env) as (toolchain, _, shell):
        assert shell.run(toolchain.recording(Command("python -c 'import app'"), tmp_path)).output == "checkout\n"


def test_a_script_finds_the_files_beside_it(tmp_path):
    files = {**APP, "benchmarks/speed.py": "import harness\nharness.run()\n", "benchmarks/harness.py": ""}
    with project(tmp_path, files) as (toolchain, code, _):
        assert not toolchain.load(code, ["benchmarks/speed.py"], ["benchmarks/speed.py"])["benchmarks/speed.py"].error


def test_a_file_named_like_a_standard_module_leaves_no_bytecode(tmp_path):
    with project(tmp_path, {"run.py": "import colorsys\nprint(1)\n", "colorsys.py": ""}) as (toolchain, code, _):
        assert list(toolchain.load(code, ["run.py"])["run.py"].importers) == ["run.py", "colorsys.py"]
    assert not list(tmp_path.rglob("*.pyc"))
