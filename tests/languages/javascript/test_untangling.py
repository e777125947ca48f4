"""The neutral planner and gate, on what is peculiar to JavaScript."""

import pytest

from tests.support.fixing import fix
from tests.support.javascript import app, library, tsconfig

BARREL = {
    "main.js": 'import { price } from "./shop/index.js";\nprice();\n',
    "cli.js": '#!/usr/bin/env node\nimport { price } from "./shop/price.js";\nprice();\n',
    "shop/index.js": 'import "./rates.js";\nexport * from "./price.js";\nexport * from "./tax.js";\n',
    "shop/price.js": 'import { tax } from "./index.js";\nexport const price = () => tax();\n',
    "shop/tax.js": "const all = [];\nexport const tax = () => all;\n"
    "export const add = (a) => all.push(a);\nexport const pair = (a) => [a, a];\n",
}


def test_a_call_of_an_imported_function_that_only_computes_is_no_effect():
    outcome = fix(app({**BARREL, "shop/rates.js": 'import { pair } from "./tax.js";\nexport const rates = pair(1);\n'}))
    outcome.expect({"shop/price.js": 'import { tax } from "./tax.js";\nexport const price = () => tax();\n'})


def test_a_barrel_that_loads_a_registration_is_not_bypassed():
    outcome = fix(app({**BARREL, "shop/rates.js": 'import { add } from "./tax.js";\nexport const rate = add(1);\n'}))
    outcome.expect_refusal("would no longer load `shop/rates.js`")


@pytest.mark.parametrize(("work", "is_fixed"), [("", True), ("globalThis.ready = true;\n", False)])
def test_an_import_becomes_type_only_unless_a_needed_effect_goes_with_it(work, is_fixed):
    files = {
        "tsconfig.json": tsconfig(verbatimModuleSyntax=True),
        "main.ts": 'import { Item } from "./item";\nnew Item();\n',
        "item.ts": 'import { type Cart } from "./cart";\nexport class Item { cart?: Cart }\n',
        "cart.ts": f'import {{ Item }} from "./item";\nexport class Cart extends Item {{}}\n{work}',
    }
    fixed = {"item.ts": 'import type { Cart } from "./cart";\nexport class Item { cart?: Cart }\n'}
    assert fix(app(files), fixers=["type-only-import"]).changed == (fixed if is_fixed else {})


@pytest.mark.parametrize(("names", "export"), [("cart", ""), ("cart, twice", "export ")])
def test_what_moves_to_its_only_user_is_no_longer_exported(names, export):
    files = {
        "main.js": f'import {{ {names} }} from "./cart.js";\nconsole.log({names});\n',
        "cart.js": 'import { item } from "./item.js";\n\nexport const twice = (a) => 2 * a;\n\n'
        "export const cart = () => item();\n",
        "item.js": 'import { twice } from "./cart.js";\n\nexport const item = () => twice(1);\n',
    }
    assert fix(app(files)).changed["item.js"].startswith(f"{export}const twice = ")


def test_an_application_keeps_no_reexport_of_a_moved_name():
    files = {
        "main.js": 'import { LIMIT, cart } from "./cart.js";\ncart(LIMIT);\n',
        "cart.js": 'import { item } from "./item.js";\n\nexport const LIMIT = 3;\n\n'
        "export const cart = () => item(LIMIT);\n",
        "item.js": 'import { LIMIT } from "./cart.js";\n\nexport const item = () => LIMIT;\n',
        "constants.js": "export const NAME = 1;\n",
    }
    fix(app(files)).expect(
        {
            "main.js": 'import { LIMIT } from "./constants.js";\nimport { cart } from "./cart.js";\ncart(LIMIT);\n',
            "cart.js": 'import { LIMIT } from "./constants.js";\nimport { item } from "./item.js";\n\n'
            "export const cart = () => item(LIMIT);\n",
            "item.js": 'import { LIMIT } from "./constants.js";\n\nexport const item = () => LIMIT;\n',
            "constants.js": "export const NAME = 1;\n\nexport const LIMIT = 3;\n",
        }
    )


@pytest.mark.parametrize("emits", ["true", "false"])
def test_a_type_that_only_declarations_name_stays_exported(emits):
    files = {
        "tsconfig.json": f'{{"compilerOptions": {{"declaration": {emits}}}}}',
        "main.ts": 'import { make } from "./limit";\nexport const limit = make();\n',
        "limit.ts": "export interface Limit {}\nexport const make = (): Limit => ({});\n",
    }
    assert (fix(app(files), rule=None).changed == {}) == (emits == "true")


HELPERS = "".join(f"\nexport const pad{n} = (a) => a;\n" for n in range(8))
EVICTION = {
    "main.js": 'import Settings from "./settings.js";\nimport { year } from "./util.js";\nyear(Settings);\n',
    "settings.js": 'import Zone from "./zone.js";\n\nexport default class Settings { zone = () => new Zone() }\n',
    "zone.js": 'import { pad0, pad1, pad2, pad3 } from "./util.js";\n\n'
    "export default class Zone { all = () => [pad0, pad1, pad2, pad3] }\n",
    "util.js": f'import Settings from "./settings.js";\n\nexport const year = () => Settings.cutoff;\n{HELPERS}',
}


def test_the_one_definition_that_ties_a_file_to_a_cycle_leaves_it():
    assert fix(app(EVICTION)).changed == {
        "main.js": 'import Settings, { year } from "./settings.js";\nyear(Settings);\n',
        "settings.js": EVICTION["settings.js"] + "\nexport const year = () => Settings.cutoff;\n",
        "util.js": HELPERS[1:],
    }


def test_a_public_definition_is_not_evicted():
    assert fix(library(EVICTION, exports={".": "./main.js", "./util": "./util.js"})).changed == {}


@pytest.mark.parametrize(
    ("cart", "expected"),
    [
        (
            "const LIMIT = 3;\n\nmodule.exports = { LIMIT, cart: () => item(LIMIT) };\n",
            "module.exports = { LIMIT, cart: () => item(LIMIT) };\n",
        ),
        (
            "exports.LIMIT = 3;\nexports.cart = () => item(exports.LIMIT);\n",
            'exports.LIMIT = require("./constants").LIMIT;\nexports.cart = () => item(exports.LIMIT);\n',
        ),
    ],
)
def test_a_commonjs_export_can_move(cart, expected):
    files = {
        "main.js": 'module.exports = require("./cart");\n',
        "cart.js": f'const {{ item }} = require("./item");\n\n{cart}',
        "item.js": 'exports.item = () => { const { LIMIT } = require("./cart"); return LIMIT; };\n',
        "constants.js": "exports.NAME = 1;\n",
    }
    changed = fix(app(files)).changed
    assert changed["cart.js"].endswith(f'require("./item");\n\n{expected}')
    assert (
        changed["item.js"] == 'const { LIMIT } = require("./constants");\n\nexports.item = () => { return LIMIT; };\n'
    )


def test_a_dead_definition_leaves_the_export_list_too():
    files = {
        "main.js": 'import { a } from "./a.js";\na();\n',
        "a.js": "let a, z;\nfunction idle() {}\nexport { a, idle };\n",
    }
    fix(app(files), rule="dead-symbol").expect({"a.js": "let a;\nexport { a };\n"})


def test_a_context_gets_a_file_of_its_own():
    context = 'import { createContext } from "react";\n\nexport const ThemeContext = createContext("light");\n'
    files = {
        "main.js": 'import App from "./App";\nrender(<App />);\n',
        "App.jsx": f'import TopBar from "./TopBar";\n{context}\nexport default () => <TopBar of={{ThemeContext}} />;\n',
        "TopBar.jsx": 'import { ThemeContext } from "./App";\n\nexport default () => <p>{use(ThemeContext)}</p>;\n',
    }
    assert fix(app(files)).changed["ThemeContext.jsx"] == context


def test_a_merge_does_not_make_one_build_load_the_other():
    copy = "export function sum(all) {\n  let n = 0;\n"
    copy += "  for (const a of all) {\n    n += a.price * a.count - Math.min(a.rebate, 3);\n  }\n  return n;\n}\n"
    files = {"main.js": 'export { sum } from "./full/a.js";\nexport { sum as add } from "./mini/a.js";\n'}
    for build in ("full", "mini"):
        files |= {f"{build}/a.js": f'import "./all.js";\n{copy}', f"{build}/all.js": "export {};" + "\n" * 1000}
    fix(app(files), rule="duplicate-function").expect_refusal("load much code")


def test_an_unused_commonjs_export_goes():
    kept = "exports.used = function () { return this.helper() };\nexports.helper = () => 1;\nexports.job = start();\n"
    files = {"main.js": 'require("./a").used();\n', "a.js": f"{kept}\n// Old.\nmodule.exports.idle = () => 2;\n"}
    fix(app(files), rule="dead-symbol").expect({"a.js": kept})


def test_a_private_helper_goes_with_its_only_user_though_its_name_is_common():
    source = "const stringify = (a) => `${a}`;\n\nexport const idle = () => stringify(1);\n\nexport const used = 1;\n"
    outcome = fix(
        app({"main.js": 'import { used } from "./a.js";\nJSON.stringify(used);\n', "a.js": source}), "dead-symbol"
    )
    outcome.expect({"a.js": "export const used = 1;\n"})
    assert "`idle` and `stringify`" in outcome.patches[0].steps[0]


def test_a_package_that_imports_itself_by_name_gets_a_path_that_node_can_find():
    files = {
        "package.json": '{"name": "@shop/money", "type": "module", "exports": {".": "./src/index.js"}}',
        "src/index.js": 'export * from "./add.js";\nexport * from "./total.js";\n',
        "src/add.js": "export const add = (a, b) => a + b;\n",
        "src/total.js": 'import { add } from "@shop/money";\nexport const total = (list) => list.reduce(add);\n',
    }
    fix(files).expect({"src/total.js": files["src/total.js"].replace("@shop/money", "./add.js")})


def needed_back(definitions, name="MODE", clause="{ MODE }", **others):
    files = {
        "main.js": 'import { boot } from "./boot.js";\nboot();\n',
        "boot.js": f'import {{ banner }} from "./banner.js";\n{definitions}\n'
        f"export const boot = () => banner({name});\n",
        "banner.js": f'import {clause} from "./boot.js";\nexport const banner = () => [import.meta.url, {name}];\n',
    }
    return fix(app(files | {f"{stem}.js": text for stem, text in others.items()}))


@pytest.mark.parametrize(
    "set_up",
    [
        'process.env.MODE ??= "live";',
        "process.loadEnvFile();",
        'import "dotenv/config";',
        'import "./env.js";',
        'Object.assign(process.env, { MODE: "live" });',
    ],
)
def test_a_constant_is_not_read_before_the_environment_is_set(set_up):
    others = {"env": 'process.env["MODE"] = "live";\n'} if "./env" in set_up else {}
    needed_back(f"{set_up}\nexport const MODE = process.env.MODE;", **others).expect_refusal(
        "would run in the other order"
    )


def test_a_constant_is_not_read_before_a_global_is_set():
    needed_back('globalThis.mode = "live";\nexport const MODE = globalThis.mode;').expect_refusal(
        "would run in the other order"
    )


LOGGER = "export class Logger {\n  constructor() { this.n = 0; }\n  info(a) { console.log(a); }\n}\n"


def test_an_instance_joins_its_class():
    definitions = 'import { Logger } from "./logger.js";\nexport const logger = new Logger();'
    outcome = needed_back(definitions, "logger", "{ logger }", logger=LOGGER)
    assert outcome.changed["logger.js"] == f"{LOGGER}\nexport const logger = new Logger();\n"


def test_what_a_statement_of_its_own_exports_by_default_can_move():
    outcome = needed_back("const theme = { gap: 4 };\nexport default theme;", "theme", "theme")
    assert outcome.changed["theme.js"] == "export const theme = { gap: 4 };\n"


def test_a_class_that_only_jsdoc_names_gets_a_typedef():
    seat = "/** @param {Hall} hall */\nexport const seat = (hall) => hall.name;\n"
    files = {
        "main.js": 'import { Hall } from "./hall.js";\nnew Hall();\n',
        "hall.js": 'import { seat } from "./seat.js";\nexport class Hall { first() { return seat(this); } }\n',
        "seat.js": f'import {{ Hall }} from "./hall.js";\n\n{seat}',
    }
    fix(app(files)).expect({"seat.js": f'/** @typedef {{import("./hall.js").Hall}} Hall */\n\n{seat}'})


@pytest.mark.parametrize(
    ("set_up", "value", "others"),
    [
        ('import "./polyfill.js";', "typeof localStorage", {"polyfill": "globalThis.localStorage = {};\n"}),
        ('import "core-js";', "typeof fetch", {}),
        ("process.argv.splice(2, 1);", "process.argv[2]", {}),
        ('import path from "node:path";\nprocess.chdir("..");', 'path.resolve("out")', {}),
        ('import "./env.js";', "process.env.MODE", {"env": "const { env } = process;\nenv.MODE ??= 1;\n"}),
    ],
)
def test_a_constant_is_not_read_before_its_surroundings_are_set_up(set_up, value, others):
    needed_back(f"{set_up}\nexport const MODE = {value};", **others).expect_refusal("would run in the other order")


def test_a_specifier_that_depends_on_the_platform_is_not_pinned_to_one():
    imports = '{"#store": {"browser": "./web.js", "default": "./disk.js"}}'
    files = {
        "package.json": f'{{"private": true, "type": "module", "main": "save.js", "imports": {imports}}}',
        "save.js": 'import { put } from "#store";\nexport const save = () => put(import.meta.url);\n',
        "web.js": 'export { put } from "./local.js";\nexport { save } from "./save.js";\n',
        "disk.js": "export const put = () => 1;\n",
        "local.js": "export const put = () => 2;\n",
    }
    assert "save.js" not in fix(files).changed


STAMPS = {
    "main.js": 'require("./order").place();\n',
    "order.js": 'const audit = require("./audit");\nexports.now = () => 1;\n'
    "exports.place = () => audit.stamp(__dirname);\n",
    "audit.js": 'const order = require("./order");\nexports.stamp = () => order.now(__dirname);\n',
}


@pytest.mark.parametrize(
    ("test", "is_fixed"),
    [
        ('require("../order").place();', True),
        ('Object.assign({}, { now: 1 }, require("../order").place);', True),
        ('mock.method(require("../order"), "now", () => 5);', False),
        ('let order;\nbefore(() => { order = require("../order"); jest.spyOn(order, "now"); });', False),
        ('Object.assign(require("../order"), { now: () => 5 });', False),
        ('const order = require("../order");\nrequire("./freeze")(order);', False),
    ],
)
def test_a_function_that_is_stubbed_on_its_module_is_still_read_from_there(test, is_fixed):
    freeze = 'module.exports = (target) => mock.method(target, "now", () => 5);'
    assert bool(fix(app(STAMPS | {"test/order.js": test, "test/freeze.js": freeze})).patches) == is_fixed


def test_style_sheets_keep_their_order():
    files = {
        "main.js": 'import { dialog } from "./ui/index.js";\ndialog();\n',
        "ui/index.js": 'export * from "./dialog.js";\nexport * from "./button.js";\n',
        "ui/dialog.js": 'import { button } from "./index.js";\nimport css from "./dialog.css";\n'
        "export const dialog = () => button(css);\n",
        "ui/button.js": 'import css from "./button.css";\nexport const button = () => css;\n',
        "ui/dialog.css": "",
        "ui/button.css": "",
    }
    fix(app(files), fixers=["direct-import"]).expect_refusal("both use the style sheets")


def test_a_method_is_not_said_to_need_what_its_neighbour_in_the_exports_needs():
    files = {
        "main.js": 'require("./user").describe();\n',
        "user.js": 'const post = require("./post");\nmodule.exports = { name() {}, describe() { post.all(); } };\n',
        "post.js": 'exports.all = () => {\n  const { name } = require("./user");\n  return name();\n};\n',
    }
    assert not any("need each other" in reason for reason in fix(app(files)).reasons)
    fix(app(files)).expect_refusal("part of the file's export list")


def test_two_moves_that_end_a_cycle_go_together_and_a_shared_helper_lodges_with_none_of_its_users():
    def preset(name):
        return f'import {{ truthy }} from "./meta.js";\nexport const {name} = () => [truthy(1), import.meta.url];\n'

    files = {
        "main.js": 'import { read } from "./meta.js";\nconsole.log(read());\n',
        "meta.js": 'import { config } from "./config.js";\n\nexport const truthy = (a) => Boolean(a);\n\n'
        "export const hasPackage = (a) => a.length > 0;\n\nexport const read = () => [config(), import.meta.url];\n",
        "config.js": 'import { hasPackage } from "./meta.js";\nimport { node } from "./node.js";\n'
        'import { web } from "./web.js";\n'
        "export const config = () => [hasPackage([node(), web()]), import.meta.url];\n",
        "node.js": preset("node"),
        "web.js": preset("web"),
    }
    outcome = fix(app(files))
    assert outcome.patches[0].title.endswith("to break an import cycle")
    assert outcome.changed["truthy.js"] == "export const truthy = (a) => Boolean(a);\n"


@pytest.mark.parametrize(("query", "is_fixed"), [("?tenant=2", False), ("", True)])
def test_state_stays_in_a_module_of_which_there_is_a_second_instance(query, is_fixed):
    files = {
        "main.js": 'import { place } from "./orders.js";\n'
        f'import {{ label }} from "./orders.js{query}";\nconsole.log(place(), label());\n',
        "orders.js": 'import { heading } from "./report.js";\nconst used = [];\n'
        "export const label = () => used.push(1);\nexport const place = () => [heading(), import.meta.url];\n",
        "report.js": 'import { label } from "./orders.js";\nexport const heading = () => [label(), import.meta.url];\n',
    }
    assert bool(fix(app(files)).changed) == is_fixed
