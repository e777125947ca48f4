"""Which functions the checks are seen to execute, with real test runners."""

import os

import pytest

from ndx.adapters.process.shell import LocalShell
from ndx.execute.gate.checks import run_check
from ndx.languages.observation import Watch
from ndx.languages.toolchains import toolchains_for
from ndx.model.patch import Symbol
from ndx.model.shell import Command
from tests.support.code import codebase, write
from tests.support.javascript import NODE_MODULES, app


def watched(root, files, line, enough=(), **env):
    code = codebase(files)
    with LocalShell(write(root, files), {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **env}) as shell:
        return run_check(Command(line), shell, toolchains_for(code, shell), Watch(code, frozenset(enough)))


def names(symbols, path):
    return {name for each, name in symbols if each == path and name}


PYTHON = {
    "shop.py": """
        import functools
        def unused(): ...
        @functools.lru_cache()
        def direct():
            def unused(): ...
            unused()
        def in_thread(): ...
        def in_child(): ...
        def in_fork(_): ...
        def in_failure(): ...
        def in_broken_file(): ...
        class Cart:
            def total(self): ...
        class Order:
            def total(self): ...
        """,
    "test_broken.py": "import shop\nshop.in_broken_file()\nimport not_installed\n",
    "test_shop.py": """
        import multiprocessing, subprocess, sys, threading, unittest
        import shop
        class Test(unittest.TestCase):
            def test_fails(self):
                shop.direct.__wrapped__(), shop.in_failure()
                self.fail()
            def test_passes(self):
                shop.direct(), shop.Order().total()
                subprocess.run([sys.executable, "-c", "import shop; shop.in_child()"], check=True)
                fork = multiprocessing.Process(target=shop.in_fork, args=[1])
                for worker in threading.Thread(target=shop.in_thread), fork:
                    worker.start(), worker.join()
        """,
}
VOUCHED = {"direct", "in_thread", "in_child", "in_fork", "Order", "Order.total"}


@pytest.mark.parametrize(
    "line",
    [
        "python -m pytest",
        "python -m pytest -p xdist.plugin -n 2",
        "PYTHONPATH=. python -m unittest",
        # As coverage.py does.
        """python -c 'import sys, unittest; sys.settrace(lambda *_: None); unittest.main(None)'""",
    ],
)
def test_python(tmp_path, line):
    coverage = watched(tmp_path, PYTHON, line).coverage
    assert names(coverage.vouched, "shop.py") == names(coverage.by_test["test_shop.py"], "shop.py") == VOUCHED
    assert names(coverage.executed, "shop.py") == {*VOUCHED, "in_failure", "in_broken_file"}


@pytest.mark.parametrize("awaited", ["", "direct", "Order.total"])
def test_what_is_awaited_is_seen_although_the_watching_stops_there(tmp_path, awaited):
    symbol = Symbol("shop.py", awaited)
    assert symbol in watched(tmp_path, PYTHON, "python -m unittest", [symbol]).coverage.vouched


def test_the_projects_own_sitecustomize_still_runs(tmp_path):
    run = watched(tmp_path, {"site/sitecustomize.py": "print('own')\n"}, "python -c ''", PYTHONPATH="site")
    assert run.ran.output == "own\n"


SHOP = """
    function unused() {}
    function direct() { const unused = () => {}; unused(); }
    const inFailure = () => {};
    function inBrokenFile() {}
    class Cart { total() {} }
    class Order { total() {} }
    """
NAMES = "{ direct, inFailure, inBrokenFile, Order }"


def suite(ending, head=""):
    is_module = ending != "js"
    head += f'import {NAMES} from "./shop.{ending}";' if is_module else f'const {NAMES} = require("./shop");'
    return {
        f"shop.{ending}": SHOP + (f"export {NAMES}" if is_module else f"module.exports = {NAMES}"),
        f"a.test.{ending}": head + 'it("passes", () => { direct(); new Order().total() })',
        f"b.test.{ending}": head + 'it("fails", () => { inFailure(); throw new Error("no") })',
        f"c.test.{ending}": head + 'inBrokenFile(); throw new Error("on load")',
    }


NODE_TEST = 'import { it } from "node:test";'


@pytest.mark.parametrize(
    ("line", "files"),
    [
        ("node --test", suite("mjs", NODE_TEST)),
        ("node_modules/.bin/jest --runInBand", suite("js")),
        ("node_modules/.bin/jest --maxWorkers=2 --no-cache --coverage", suite("js")),
        ("node_modules/.bin/vitest run --globals", suite("ts")),
    ],
    ids=["node", "jest", "jest with workers and coverage", "vitest"],
)
def test_node(tmp_path, line, files):
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    shop, passing, *_ = files
    coverage = watched(tmp_path, app(files), line).coverage
    assert names(coverage.vouched, shop) == names(coverage.by_test[passing], shop) == {"direct", "Order", "Order.total"}
    assert names(coverage.executed, shop) == {"direct", "Order", "Order.total", "inFailure", "inBrokenFile"}


@pytest.mark.parametrize(
    "line",
    [
        "node --test --experimental-test-coverage a.test.js",
        "node_modules/.bin/jest --coverage --coverageProvider=v8 a.test.js",
    ],
)
def test_the_projects_own_v8_coverage_is_not_disturbed(tmp_path, line):
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    files = app(suite("js", 'const { it } = require("node:test");' * line.startswith("node ")))
    run = watched(tmp_path, files, line)
    with LocalShell(tmp_path) as shell:
        alone = shell.run(Command(line))
    rows = [[row for row in ran.output.splitlines() if "shop.js" in row] for ran in (run.ran, alone)]
    assert rows[0] == rows[1] != []
    assert names(run.coverage.vouched, "shop.js") == {"direct", "Order", "Order.total"}
