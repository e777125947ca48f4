import pytest

from tests.support.code import codebase
from tests.support.javascript import app, library
from tests.support.scans import dead, doubts, scanned

SPARE = {"spare.js": "export function spare() {}"}
HANDLER = "export function handle() {}"


def dead_in(files):
    """Beside `spare.js`, which shows that the scan was willing to call something dead."""
    result = scanned(files | SPARE)
    assert "spare.js" in doubts(result)
    return dead(result) - SPARE.keys()


def test_finds_unused_files_and_definitions_in_both_module_systems():
    files = {
        "main.js": 'import { used } from "./a.js"; import b from "./b.cjs"; used(b.kept)',
        "a.js": "export function used() {}\n/** Like `used`, see `idle`. */\nfunction idle() {}\nexport { idle }",
        "b.cjs": "function lost() {}\nconst kept = 1\nmodule.exports = { kept, lost }",
        "c.ts": "export interface Orphan {}",
    }
    assert dead_in(app(files)) == {"a.js:idle", "b.cjs:lost", "c.ts"}


@pytest.mark.parametrize(
    "main",
    [
        "import(`./src/jobs/${name}.js`)",
        'import.meta.glob("./src/jobs/*.js")',
        'require(path.join(__dirname, "src", "jobs", name))',
        'const folder = new URL("./src/jobs/", import.meta.url); list(folder).map((file) => import(file))',
        'autoload({ dir: path.join(__dirname, "src/jobs") })',
        'connect({ entities: ["dist/**/ni*.js"] })',
        'connect({ entities: [__dirname + "/**/*ly{.ts,.js}"] })',
        'new Worker(new URL("./src/jobs/nightly.js", import.meta.url))',
        'fork(path.join(__dirname, "src/jobs/nightly"))',
        'import * as jobs from "./src/jobs/nightly.js"; go({ ...jobs })',
        'import * as jobs from "./src/jobs/nightly.js"; const { a, ...rest } = jobs',
        'import * as jobs from "./src/jobs/nightly.js"; jobs[name]()',
        'const jobs = import("./src/jobs/nightly.js"); go(jobs)',
        'go(require("./src/jobs/nightly.js"))',
        'export * as jobs from "./src/jobs/nightly.js"',
    ],
)
def test_what_is_loaded_or_read_by_a_computed_name_is_alive(main):
    assert dead_in(app({"main.js": main, "src/jobs/nightly.js": HANDLER})) == set()


def test_a_module_whose_members_are_all_named_can_have_dead_ones():
    files = {"main.js": 'import * as a from "./a.js"; a.used()', "a.js": f"export function used() {{}}\n{HANDLER}"}
    assert dead_in(app(files)) == {"a.js:handle"}


@pytest.mark.parametrize(
    ("path", "manifest", "more"),
    [
        ("src/cli.ts", {"bin": {"go": "dist/cli.js"}}, {}),
        ("src/seed.ts", {"scripts": {"seed": "A=1 node --import tsx dist/seed.js --all"}}, {}),
        ("src/app/shop/[id]/page.tsx", {"dependencies": {"next": "15"}}, {}),
        ("src/middleware.ts", {"dependencies": {"next": "15"}}, {}),
        ("src/main.ts", {"dependencies": {"@nestjs/core": "11"}}, {}),
        ("src/routes/a/+page.server.ts", {"devDependencies": {"@sveltejs/kit": "2"}}, {}),
        ("src/boot.tsx", {}, {"index.html": '<script type="module" src="/src/boot.tsx"></script>'}),
        ("src/run.ts", {}, {"action.yml": "runs:\n  main: dist/run.js"}),
        ("src/prepare.ts", {}, {"vitest.config.ts": 'export default { setupFiles: ["./src/prepare.ts"] }'}),
        ("src/notes.js", {}, {".changeset/config.json": '{"changelog": "../src/notes.js"}'}),
        (
            "src/widget.ts",
            {},
            {
                "main.js": 'import "./src/App.vue"',
                "src/App.vue": '<script>import { handle } from "./widget"</script><a @click="handle" />',
            },
        ),
        ("src/button.stories.tsx", {}, {}),
        ("src/__mocks__/axios.js", {}, {}),
        ("src/only.js", {}, {"test/only.js": 'import { handle } from "../src/only.js"; handle()'}),
        ("src/seen.js", {}, {"broken.js": 'import { handle } from "./src/seen.js"; function ('}),
        ("db/migrations/001.js", {}, {}),
    ],
)
def test_what_a_tool_or_a_framework_finds_is_alive(path, manifest, more):
    assert dead_in(app({"main.js": "go()", path: HANDLER, **more}, **manifest)) == set()


def test_a_linters_globs_and_a_bundlers_alias_keep_nothing_alive():
    config = 'export default { files: ["src/**/*.js", "**/*.{js,ts}"], alias: path.resolve(__dirname, "src") }'
    files = {"src/main.js": 'import "./go.js"', "src/go.js": "go()", "src/idle.js": HANDLER, "vite.config.js": config}
    assert dead_in(app(files, main="src/main.js")) == {"src/idle.js"}


def test_files_that_matter_without_a_named_import_are_alive():
    files = {
        "main.ts": 'import "./polyfill"; import { sum } from "./sum"; sum()',
        "polyfill.ts": "globalThis.a = 1; export {}",
        "sum.js": "export function sum() {}",
        "sum.d.ts": "export function sum(): void",
        "env.d.ts": "export interface Env {}",
        "augment.ts": 'declare module "express" {}\nexport {}',
        "globals.ts": "interface Window { a: 1 }",
    }
    assert dead_in(app(files)) == set()


def test_a_declaration_file_dies_with_its_implementation():
    files = {"main.js": "go()", "sum.js": "export function sum() {}", "sum.d.ts": "export function sum(): void"}
    assert "sum.js" in dead_in(app(files))
    assert codebase(files).survey("sum.js").companions("sum.js") == ("sum.d.ts",)


def test_usage_passes_through_chains_of_stars():
    files = {
        "main.js": 'import { shout } from "./a/index.js"; shout()',
        "a/index.js": 'export * from "./b.js"',
        "a/b.js": 'export * from "./index.js"; export * from "./c.js"',
        "a/c.js": f"function loud() {{}}\nexport {{ loud as shout }}\n{HANDLER}",
    }
    assert dead_in(app(files)) == {"a/c.js:handle"}


def test_an_unresolved_import_protects_only_the_files_that_it_could_mean():
    files = {"main.js": 'import "#auto/jobs"', "src/jobs.js": HANDLER, "src/idle.js": HANDLER}
    assert dead_in(app(files)) == {"src/idle.js"}


def test_tooling_alone_is_no_entry_point():
    files = {"eslint.config.js": "export default []", "scripts/release.js": "go()", "src/app.js": HANDLER}
    assert dead(scanned(app(files, main=None, scripts={"release": "node scripts/release.js"}))) == set()


@pytest.mark.parametrize(
    ("manifest", "public"),
    [
        ({"main": "dist/index.js"}, {"src/index.ts"}),
        (
            {"main": None, "exports": {".": "./dist/index.js", "./tools/*": "./dist/extra/*.js"}},
            {"src/index.ts", "src/extra/a.ts"},
        ),
        ({"main": "lib/old.js", "files": ["lib"], "exports": "./lib/old.js"}, {"lib/old.js"}),
        ({"main": "lib/old.js", "files": ["lib/*.js"]}, {"lib/old.js", "lib/deep.js"}),
        (
            {"main": None, "exports": {"./mystery": "./dist/mystery.js"}},
            {"src/index.ts", "src/extra/a.ts", "lib/old.js", "lib/deep.js"},
        ),
    ],
)
def test_a_library_publishes_what_its_manifest_offers(manifest, public):
    files = dict.fromkeys(["src/index.ts", "src/extra/a.ts", "lib/old.js", "lib/deep.js", "lib/a.test.js"], HANDLER)
    code = codebase(library(files, **manifest))
    assert {path for path in code.paths if code.survey(path).is_public(path)} == public


@pytest.mark.parametrize(
    ("path", "role"),
    [
        ("src/a.spec.tsx", "test"),
        ("test/helper.js", "test"),
        ("src/commands/test/index.js", "source"),
        ("src/upload.config.ts", "source"),
        ("jest.config.js", "script"),
        ("scripts/release.mjs", "script"),
        ("src/v3/benchmarks/parse.ts", "script"),
        ("dist/main.js", "generated"),
        ("public/jquery.min.js", "generated"),
        ("src/vendor/md5.js", "vendored"),
    ],
)
def test_roles(path, role):
    assert codebase(app({path: HANDLER})).role(path) == role


@pytest.mark.parametrize("holder", ["this", "exports", "module.exports"])
def test_commonjs_exports_that_are_read_by_a_computed_key_are_alive(holder):
    source = f'exports.run = function (name) {{ return {holder}["on" + name]() }}\nexports.onStart = () => 1'
    assert dead_in(app({"main.js": 'require("./a").run()', "a.js": source})) == set()


@pytest.mark.parametrize(
    "old",
    [
        'import { memo } from "react";\nexport const Old = memo(() => null);\nOld.displayName = "Old";\n',
        'import { connect } from "react-redux";\nexport default connect((state) => state)(() => null);\n',
        'import axios from "axios";\nexport const client = axios.create({});\n',
        'import { cva } from "class-variance-authority";\nexport const variants = cva("round");\n',
    ],
)
def test_making_or_naming_a_value_does_not_keep_its_file(old):
    assert doubts(scanned(app({"main.js": "export {}", "old.js": old}))).keys() == {"old.js"}
