"""With real Node, TypeScript, Jest, Vitest, ESLint and Prettier."""

import json
import os

import pytest

from ndx.adapters.process.shell import LocalShell
from ndx.execute.gate.starts import is_script
from ndx.languages.javascript.toolchain.reports import printed
from ndx.languages.javascript.toolchain.toolchain import JavaScriptToolchain
from ndx.languages.observation import Watch
from ndx.model.shell import Command
from ndx.wiring.scanning import scan_directory
from tests.support.code import write
from tests.support.javascript import NODE_MODULES, app, package

TSCONFIG = json.dumps({"compilerOptions": {"strict": True, "types": [], "lib": ["es5"], "skipLibCheck": True}})
SUITE = """
    describe("cart", () => {
      it("adds", () => {});
      it("fails", () => { throw new Error("no") });
      it.skip("waits", () => {});
    });
    """


@pytest.fixture
def project(tmp_path):
    with LocalShell(tmp_path, dict(os.environ)) as shell:

        def make(files, installed=True):
            write(tmp_path, files)
            if installed:
                assert NODE_MODULES.is_dir(), "run `make tests/node/node_modules`"
                (tmp_path / "node_modules").symlink_to(NODE_MODULES)
            return JavaScriptToolchain(shell), scan_directory(tmp_path, use_cache=False).code, shell

        yield make


def recorded(toolchain, shell, command):
    with shell.temporary_folder() as reports:
        ran = shell.run(toolchain.recording(command, reports))
        return dict(toolchain.results(ran, reports))


@pytest.mark.parametrize("script", ["jest", "vitest --globals"])
def test_gets_each_result_from_a_runner_inside_a_package_script(project, script):
    files = {"a.test.js": SUITE, "b.test.js": 'throw new Error("on load")', "c.test.js": 'it("alone", () => {})'}
    toolchain, _, shell = project(app(files, scripts={"test": script}))
    check = Command("npm run test")
    assert recorded(toolchain, shell, check) == {
        "a.test.js > cart > adds": "passed",
        "a.test.js > cart > fails": "failed",
        "a.test.js > cart > waits": "skipped",
        "b.test.js": "failed",
        "c.test.js > alone": "passed",
    }
    assert recorded(toolchain, shell, toolchain.narrowed(check, ["c.test.js"])) == {"c.test.js > alone": "passed"}


# Node 14 has no `replaceAll`, and before 14.18 it knew no `node:` in `require`.
OLD_NODE = """
    delete String.prototype.replaceAll;
    const Module = require("module"), load = Module._load;
    Module._load = (name, ...rest) => load(name.replace("node:", "unknown:"), ...rest);
    """


def test_a_check_runs_under_our_preload_on_an_old_node(project, tmp_path):
    toolchain, code, shell = project({"old.cjs": OLD_NODE, "check.js": "console.log('checked')"}, installed=False)
    check = Command("node check.js", env={"NODE_OPTIONS": "--require ./old.cjs"})
    ran = shell.run(toolchain.watching(Watch(code), toolchain.recording(check, tmp_path), tmp_path))
    assert (ran.ok, ran.output.strip()) == (True, "checked")


@pytest.mark.parametrize(("reporter", "suite"), [("tap", "cart > "), ("spec", "")])
def test_gets_each_result_from_nodes_own_runner(project, reporter, suite):
    toolchain, _, shell = project({"a.test.js": f'const {{ describe, it }} = require("node:test");{SUITE}'}, False)
    results = recorded(toolchain, shell, Command(f"node --test --test-reporter={reporter}"))
    assert [results[suite + name] for name in ("adds", "fails", "waits")] == ["passed", "failed", "skipped"]


def test_other_output_holds_no_results():
    assert list(printed("ok 1 - built\n✔ done (3ms)\n")) == []


@pytest.mark.parametrize(
    ("files", "checks"),
    [
        (
            app({}, scripts={"test": "jest", "lint": "eslint .", "typecheck": "tsc"}),
            ["npm run lint", "npm run typecheck", "npm run test"],
        ),
        (app({}, scripts={"test": 'echo "Error: no test specified"', "lint": "eslint --fix ."}), []),
        (app({}, scripts={"test": "jest --watch"}), []),
        (app({}, scripts={"test": "mocha"}, devDependencies={"not-installed": "1"}), []),
        (app({"tsconfig.json": TSCONFIG}), ["node_modules/.bin/tsc --noEmit"]),
        (app({"tsconfig.json": TSCONFIG, "b.ts": "export const b: string = 1"}), []),
        ({"web/package.json": package(scripts={"test": "jest"}), "web/a.js": ""}, ["cd ./web && npm run test"]),
        (
            app({"web/package.json": package(scripts={"test": "jest"}), "web/a.js": ""}, scripts={"test": "a"}),
            ["npm run test"],
        ),
    ],
)
def test_detects_the_checks_that_are_set_up_and_installed(project, files, checks):
    toolchain, code, _ = project({"a.ts": "export const a = 1", **files})
    assert toolchain.detect_checks(code) == checks


def test_the_compiler_reports_files_that_an_edit_did_not_touch(project):
    files = {
        "tsconfig.json": TSCONFIG,
        "a.ts": "export const a = 1",
        "b.ts": 'import { gone } from "./a"; gone()',
        "c.js": "let c; let c",
        "d.js": "export const d = await 1",
    }
    toolchain, code, _ = project(files)
    errors = toolchain.compile(code, ["a.ts", "c.js", "d.js"])
    assert {path: error.split(":")[0] for path, error in errors.items()} == {"b.ts": "TS2305", "c.js": "SyntaxError"}


@pytest.mark.parametrize(
    "files",
    [
        {
            "base.ts": 'import { Child } from "~/child"; import "./a.css"; '
            "export class Base { make = (): Child => new Child() }",
            "child.ts": 'import { Base } from "./base"; export class Child extends Base {}',
            "tsconfig.json": '{"compilerOptions": {"paths": {"~/*": ["./*"]}}}',
            "a.css": "p {}",
        },
        {
            "base.js": 'const child = require("./child"); exports.Base = class { make() { return child } }',
            "child.js": 'const base = require("./base"); exports.Child = class extends base.Base {}',
        },
    ],
)
def test_a_probe_finds_a_cycle_that_loads_in_one_order_only(project, files):
    toolchain, code, _ = project(files)
    errors = {path: trace.error for path, trace in toolchain.load(code, code.paths).items()}
    assert [bool(errors[path]) for path in code.paths] == [True, False], errors
    assert "Base" in errors[code.paths[0]] or "extends" in errors[code.paths[0]]


@pytest.mark.parametrize(
    "start", ['import "./lib.cjs"; import fs from "fs";', 'require("./lib.cjs"); const fs = require("fs");']
)
def test_a_program_is_never_run_but_its_imports_are(project, tmp_path, start):
    files = {"main.js": f'{start} fs.writeFileSync("ran", "")', "lib.cjs": 'throw new Error("broken")'}
    toolchain, code, _ = project(app(files))
    assert is_script(code, "main.js")
    assert toolchain.load(code, ["main.js"], ["main.js"])["main.js"].error == "Error: broken"
    (tmp_path / "lib.cjs").write_text("")
    assert list(toolchain.load(code, ["main.js"], ["main.js"])["main.js"].importers) == ["lib.cjs"]
    assert not (tmp_path / "ran").exists()


def test_formats_only_where_a_formatter_is_configured(project):
    toolchain, code, shell = project({"web/.prettierrc": '{"semi": false}', "web/a.ts": "", "b.ts": ""})
    (prettier,) = toolchain.formatters(code, "web/new.ts")
    assert shell.run(Command(prettier.line, stdin=b"let a=1;")).stdout == b"let a = 1\n"
    assert toolchain.formatters(code, "b.ts") == []


def test_eslint_orders_imports_and_fixes_nothing_else(project):
    config = """module.exports = [{
      plugins: { "simple-import-sort": require("eslint-plugin-simple-import-sort") },
      rules: { "simple-import-sort/imports": "error", "prefer-const": "error" },
    }]"""
    toolchain, code, shell = project({"web/eslint.config.cjs": config, "web/a.js": ""})
    assert toolchain.formatters(code, "web/a.js", has_new_imports=False) == []
    (eslint,) = toolchain.formatters(code, "web/new.js")
    ran = shell.run(Command(eslint.line, stdin=b'import b from "./b";\nimport a from "a";\nlet c = a + b;\n'))
    assert ran.stdout == b'import a from "a";\n\nimport b from "./b";\nlet c = a + b;\n'


@pytest.mark.parametrize(
    "output",
    [
        "  cart\n    1) fails\n\n  2 passing (4ms)\n  1 failing\n\n  1) cart\n       fails:\n     Error: no\n",
        "  ✔ adds\n  ✘ [fail]: cart fails Error thrown in test\n  ✔ sums\n  ─\n\n  1 test failed\n",
        "(pass) adds [0.10ms]\n(fail) cart fails [0.20ms]\n\n 2 pass\n 1 fail\n",
    ],
    ids=["mocha", "ava", "bun"],
)
def test_reads_the_summary_of_other_runners(output):
    assert list(printed(output)) == [("", "passed"), ("", "passed"), ("cart fails", "failed")]
