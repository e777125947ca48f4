import json

import pytest

from ndx.wiring.scanning import scan_directory
from tests.support.code import codebase, write
from tests.support.javascript import app, edges, package, tsconfig

VALUE = "export const x = 1"


def resolved(specifier, files, importer="src/main.ts"):
    code = codebase(
        {importer: f'import "{specifier}"', **dict.fromkeys(files, VALUE), **(files if isinstance(files, dict) else {})}
    )
    return list(edges(code, importer)) or ["missing"] * len(code.links(importer).unresolved)


@pytest.mark.parametrize(
    ("specifier", "files", "expected"),
    [
        ("./a", ["src/a.ts", "src/a/index.ts"], ["src/a.ts"]),
        ("./a/", ["src/a.ts", "src/a/index.ts"], ["src/a/index.ts"]),
        ("..", ["index.js"], ["index.js"]),
        ("./a.js", ["src/a.tsx"], ["src/a.tsx"]),
        ("./a.mjs", ["src/a.mts"], ["src/a.mts"]),
        ("./a.service", ["src/a.service.ts"], ["src/a.service.ts"]),
        ("./a.ts?worker", ["src/a.ts"], ["src/a.ts"]),
        ("./a", ["src/a.js", "src/a.d.ts"], ["src/a.js", "src/a.d.ts"]),
        ("./a", ["src/a.d.ts"], ["src/a.d.ts"]),
        ("./a", ["src/a.ios.tsx", "src/a.android.tsx"], ["src/a.ios.tsx", "src/a.android.tsx"]),
        ("./a.css", ["src/a.css"], []),
        ("dayjs", ["src/dayjs.ts"], []),
        ("node:fs", [], []),
        ("../../elsewhere", [], []),
        ("./gone", [], ["missing"]),
        ("~/gone", [], ["missing"]),
        ("#imports", [], ["missing"]),
        ("widgets/a", ["src/widgets/a.ts"], ["missing"]),
    ],
)
def test_resolves_without_a_config(specifier, files, expected):
    assert resolved(specifier, files) == expected


def test_the_longest_alias_wins_and_its_targets_are_tried_in_turn():
    config = '{ /* a */ "compilerOptions": { "baseUrl": ".", '
    config += '"paths": { "@/*": ["src/*"], "@/ui/*": ["no/*", "kit/*",], } } } // b'
    assert resolved("@/ui/a", {"tsconfig.json": config, "src/ui/a.ts": VALUE, "kit/a.ts": VALUE}) == ["kit/a.ts"]


def test_base_url_does_not_make_a_wrapper_import_itself():
    assert resolved("axios", {"tsconfig.json": tsconfig(baseUrl="src")}, importer="src/axios.ts") == []


def test_each_file_follows_the_config_that_includes_it():
    files = {
        "tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.node.json"}, {"path": "app.json"}]}',
        "tsconfig.node.json": '{"include": ["tools"], "compilerOptions": {"paths": {"$/*": ["./tools/*"]}}}',
        "app.json": '{"include": ["src/**/*"], "compilerOptions": {"paths": {"$/*": ["./src/*"]}}}',
        "web/jsconfig.json": tsconfig(paths={"$/*": ["./*"]}),
        **dict.fromkeys(["src/a.ts", "tools/a.ts", "web/a.js"], VALUE),
    }
    for folder, target in {"src": "src/a.ts", "tools": "tools/a.ts", "web": "web/a.js"}.items():
        assert resolved("$/a", files, importer=f"{folder}/main.ts") == [target]


def test_extends_reaches_a_workspace_package_and_survives_a_loop():
    files = {
        "tsconfig.json": '{"extends": ["./tsconfig", "@acme/config/base"]}',
        "config/package.json": '{"name": "@acme/config"}',
        "config/base.json": '{"extends": "../tsconfig", "compilerOptions": {"paths": {"#/*": ["${configDir}/lib/*"]}}}',
        "lib/a.ts": VALUE,
    }
    assert resolved("#/a", files) == ["lib/a.ts"]


def test_extends_reaches_an_installed_package(tmp_path):
    files = {
        "tsconfig.json": '{"extends": "strict-config"}',
        "node_modules/strict-config/tsconfig.json": tsconfig(verbatimModuleSyntax=True),
        "main.ts": 'import { A } from "./a"; let a: A',
        "a.ts": "export class A {}",
    }
    assert edges(scan_directory(write(tmp_path, files), use_cache=False).code, "main.ts") == {"a.ts": "eager"}


@pytest.mark.parametrize(
    "config",
    [
        "",
        "[]",
        "{",
        '{"extends": 3, "compilerOptions": {"paths": [1], "baseUrl": {}}, "references": [1], "include": 2}',
    ],
)
def test_a_damaged_config_is_no_config(config):
    assert resolved("./a", {"tsconfig.json": config, "package.json": config, "src/a.ts": VALUE}) == ["src/a.ts"]


@pytest.mark.parametrize(
    ("specifier", "manifest", "expected"),
    [
        ("@acme/geo", {"main": "dist/index.js"}, "geo/src/index.ts"),
        ("@acme/geo", {"exports": {"types": "./out/index.d.ts", "import": "./out/index.js"}}, "geo/src/index.ts"),
        ("@acme/geo", {"main": "dist/geo.bundle.min.js"}, "geo/src/index.ts"),
        ("@acme/geo/units/km", {"exports": {"./units/*": "./dist/esm/measures/*.mjs"}}, "geo/src/measures/km.ts"),
        ("@acme/geo/src/measures/km", {}, "geo/src/measures/km.ts"),
        ("@acme/geo/nothing", {}, "missing"),
    ],
)
def test_a_workspace_import_lands_on_the_source(specifier, manifest, expected):
    files = {
        "package.json": package(dependencies={"@acme/geo": "workspace:*"}),
        "geo/package.json": json.dumps({"name": "@acme/geo", **manifest}),
        **dict.fromkeys(["geo/src/index.ts", "geo/src/measures/km.ts"], VALUE),
    }
    assert resolved(specifier, files) == [expected]


def test_a_dependency_from_the_registry_is_not_a_fixture_of_the_same_name():
    files = app(
        {"fixtures/left/package.json": '{"name": "left"}', "fixtures/left/index.js": VALUE}, dependencies={"left": "^1"}
    )
    assert resolved("left", files) == []


def test_hash_imports_follow_their_conditions():
    files = app({"src/db/pg.ts": VALUE}, imports={"#db/*": {"node": "./dist/db/*.js"}, "#log": "pino"})
    assert (resolved("#db/pg", files), resolved("#log", files)) == (["src/db/pg.ts"], [])


@pytest.mark.parametrize(
    ("source", "options", "kind"),
    [
        ('import { A } from "./a"; let a: A', {}, "type"),
        ('import { A } from "./a"', {}, "type"),
        ('import { A } from "./a"; let a: A', {"verbatimModuleSyntax": True}, "eager"),
        ('import { A } from "./a"; let a: A', {"importsNotUsedAsValues": "preserve"}, "eager"),
        ('import { type A } from "./a"', {}, "type"),
        ('import { type A } from "./a"', {"verbatimModuleSyntax": True}, "eager"),
        ('import type { A } from "./a"', {"verbatimModuleSyntax": True}, "type"),
        ('import A = require("./a"); let a: A.A', {}, "type"),
        ('export { I } from "./a"', {}, "type"),
        ('import { I } from "./a"; export { I }', {}, "type"),
        ('export { A } from "./a"', {}, "eager"),
        ('import { E } from "./a"; go(E.One)', {}, "type"),
        ('import { E } from "./a"; go(E.One)', {"isolatedModules": True}, "eager"),
        ('import { A } from "./a"; @go class B { constructor(a: A) {} }', {}, "type"),
        ('import { A } from "./a"; @go class B { constructor(a: A) {} }', {"emitDecoratorMetadata": True}, "eager"),
        ('import { A } from "./a"; class B { @go() m(): A {} }', {"emitDecoratorMetadata": True}, "eager"),
        ('import { A } from "./a"; @go class B { m(a: A) {} }', {"emitDecoratorMetadata": True}, "type"),
        ('import { A } from "./a"; class B { @go a: Lazy<A> }', {"emitDecoratorMetadata": True}, "type"),
        ('import { A } from "./a"; class B { @go a: A[] }', {"emitDecoratorMetadata": True}, "type"),
        ('import { I } from "./a"; class B { @go a: I }', {"emitDecoratorMetadata": True}, "type"),
        ('import { A } from "./a"; let b = <p />', {"jsxFactory": "A.make"}, "eager"),
    ],
)
def test_an_edge_has_the_kind_that_the_compiler_leaves(source, options, kind):
    target = "export class A {}\nexport interface I {}\nexport const enum E { One }"
    assert edges({"tsconfig.json": tsconfig(**options), "main.tsx": source, "a.ts": target}, "main.tsx") == {
        "a.ts": kind
    }


def test_names_are_followed_through_renames_defaults_and_stars():
    code = codebase(
        {
            "main.js": 'import { sum, Cart, hidden } from "./index.js"',
            "index.js": 'export * from "./more.js"; export { default as Cart } from "./cart.js"',
            "more.js": 'import { add } from "./add.cjs"; export { add as sum }; const hidden = 1',
            "add.cjs": "function plus() {}\nmodule.exports = { add: plus }",
            "cart.js": "export default class Basket {}",
        }
    )
    found = [code.resolve_name("main.js", name) for name in ("sum", "Cart", "hidden")]
    assert found == [("add.cjs", "plus"), ("cart.js", "Basket"), None]


@pytest.mark.parametrize(
    ("specifier", "path", "config"),
    [
        ("#kit/a.ts", "deno.json", '{"imports": {"#kit/": "./kit/", "std": "jsr:@std/path"}}'),
        ("a", "deno.jsonc", '// ours\n{"imports": {"a": "./kit/a.ts"}}'),
        ("@kit/a", "package.json", '{"_moduleAliases": {"@kit": "kit"}}'),
        ("@/a", "vite.config.ts", "export default {alias: {'@': fileURLToPath(new URL('./kit', import.meta.url))}}"),
        ("~/a", "vite.config.js", "export default {alias: [{find: /^~\\//, replacement: `${__dirname}/kit/`}]}"),
        ("/@/a", "vite.config.js", "const alias = {'/@/': '/kit/'}; export default {resolve: {alias}}"),
        ("A", "config/webpack.dev.js", "const up = join(__dirname, '..'); x = {alias: {A$: join(up, 'kit', 'a')}}"),
        ("ui/a", "next.config.js", "x = (config) => { config.resolve.alias['ui'] = path.resolve('kit') }"),
        ("ui/a", "vue.config.js", "x = (config) => config.resolve.alias.set('@', at('src')).set('ui', at('kit'))"),
        ("ui/a", "rollup.config.mjs", "export default [alias({entries: [{find: 'ui', replacement: './kit'}]})]"),
        ("ui/a", ".babelrc", '{"plugins": [["module-resolver", {"alias": {"ui": "./kit"}}]]}'),
    ],
)
def test_follows_aliases_from_outside_the_tsconfig(specifier, path, config):
    assert resolved(specifier, {"package.json": package(), path: config, "kit/a.ts": VALUE}) == ["kit/a.ts"]


def test_an_alias_for_an_installed_package_reaches_nothing_of_ours():
    files = {"package.json": package(), "vite.config.js": "x = {alias: {react: 'preact/compat'}}", "src/react.ts": ""}
    assert resolved("react", files) == []


def test_escapes_in_a_specifier_are_decoded():
    assert resolved(r"./caf\u00e9\x2d\u{61}", ["src/café-a.ts"]) == ["src/café-a.ts"]


def test_an_import_reaches_the_variants_that_module_suffixes_name():
    files = {"tsconfig.json": tsconfig(moduleSuffixes=["_blue", ""]), "src/a.ts": VALUE, "src/a_blue.ts": VALUE}
    assert resolved("./a", files) == ["src/a.ts", "src/a_blue.ts"]


@pytest.mark.parametrize("call", ['import.meta.glob("./ui/*.demo.js")', "import(`./ui/${name}.demo.js`)"])
def test_a_computed_import_reaches_only_what_ends_as_it_does(call):
    code = codebase({"main.js": call, **dict.fromkeys(["ui/a.demo.ts", "ui/a.ts"], VALUE)})
    assert code.links("main.js").reached == ("ui/a.demo.ts",)
