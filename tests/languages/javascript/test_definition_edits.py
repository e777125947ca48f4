import pytest

from ndx.model.patch import Symbol
from tests.support.code import tidy
from tests.support.javascript import Editing, app, library


def test_moved_code_takes_its_comments_its_licence_and_its_imports():
    edit = Editing(
        app(
            {
                "main.ts": "import { price } from './shop/cart'",
                "shop/tax.ts": "export const tax = 1; export type Rate = number",
                "shop/cart.ts": """
                    // Copyright Acme

                    import { join } from 'node:path'
                    import { tax, type Rate } from './tax'

                    // ---- prices ----

                    interface Item {}

                    /** With tax. */
                    export function price(item: Item): Rate
                    export function price(item: Item, rate?: Rate) {
                      return import('./tax').then(() => tax)
                    }

                    export const label = (item: Item) => join(price(item))
                    """,
            }
        )
    )
    assert edit.apply("move_definitions", "shop/cart.ts", ["price"], "price.ts") == tidy(
        {
            "shop/cart.ts": """
                // Copyright Acme

                import { join } from 'node:path'
                import { price } from '../price'

                export { price } from '../price'

                // ---- prices ----

                export interface Item {}

                export const label = (item: Item) => join(price(item))
                """,
            "price.ts": """
                // Copyright Acme

                import type { Item } from './shop/cart'
                import { tax } from './shop/tax'
                import type { Rate } from './shop/tax'

                /** With tax. */
                export function price(item: Item): Rate
                export function price(item: Item, rate?: Rate) {
                  return import('./shop/tax').then(() => tax)
                }
                """,
        }
    )


def test_an_existing_home_stops_importing_the_definition_and_has_it_before_its_first_use():
    files = {
        "a.js": 'import { b } from "./b.js";\n\nconst LIMIT = 3;\nconst a = () => b;\n\nexport { a, LIMIT };\n',
        "b.js": 'import { LIMIT } from "./a.js";\n\n// Twice as much.\nexport const b = 2 * LIMIT;\n',
    }
    assert Editing(app(files)).apply("move_definitions", "a.js", ["LIMIT"], "b.js") == {
        "a.js": 'import { b } from "./b.js";\n\nconst a = () => b;\n\nexport { a };\n',
        "b.js": "const LIMIT = 3;\n\n// Twice as much.\nexport const b = 2 * LIMIT;\n",
    }


@pytest.mark.parametrize(
    ("before", "after", "home"),
    [
        (
            "const LIMIT = 3;\n\nmodule.exports = { LIMIT };\n",
            'const { LIMIT } = require("./limit");\n\nmodule.exports = { LIMIT };\n',
            "const LIMIT = 3;\n\nmodule.exports = { LIMIT };\n",
        ),
        (
            "exports.a = 1;\n\n/** At most. */\nexports.LIMIT = 3;\n",
            'exports.a = 1;\n\nexports.LIMIT = require("./limit").LIMIT;\n',
            "/** At most. */\nexports.LIMIT = 3;\n",
        ),
    ],
)
def test_commonjs_keeps_its_way_of_exporting_and_its_line_ends(before, after, home):
    def whole(code):
        return f'"use strict";\n\n{code}'.replace("\n", "\r\n")

    edit = Editing(app({"main.js": 'require("./a").LIMIT', "a.js": whole(before).encode()}))
    assert edit.apply("move_definitions", "a.js", ["LIMIT"], "limit.js") == {
        "a.js": whole(after),
        "limit.js": whole(home),
    }


@pytest.mark.parametrize(
    ("source", "more", "reason"),
    [
        ("export let x = 1\nexport const set = () => { x = 2 }", {}, "bound again on line 2"),
        ("let n = 0\nexport const x = () => n++", {}, "assigns `n`"),
        ("export function x() {}\nx.cache = 1", {}, "added to on line 2"),
        ("export default function x() {}", {}, "by default"),
        ("export const x = () => import.meta.url", {}, "import.meta"),
        ("export const x = () => __dirname", {}, "__dirname"),
        ("export const x = (name) => import(`./${name}.js`)", {}, "imports as well"),
        ("if (a) { var mode = 1 }\nexport const x = () => mode", {}, "`mode`"),
        ("export const x = 1, y = 2", {}, "statement to itself"),
        ("const y = 1\nexport const x = () => y", {}, "needs `y`"),
        ("/** @typedef {number} Cents */\n\n/** @type {Cents} */\nexport const x = 1", {}, "`Cents`"),
        ('/** @import { Cents } from "m" */\n\n/** @type {Cents} */\nexport const x = 1', {}, "`Cents`"),
        ("export const x = 1", {"a.d.ts": "export const x: number"}, "along with"),
        ("export const x = 1", {"a.test.js": 'vi.mock("./a.js")'}, "mocks `a.js`"),
        ("export const x = 1", {"b.js": "export const x = 2"}, "already has"),
        ("export const x = 1", {"b.js": "export const y = () => x"}, "means something else"),
        ("export const x = () => name", {"b.js": "export const name = 2"}, "means something else"),
        ("export const x = 1", {"b.js": "exports.y = 2"}, "module systems"),
        ("export const x = 1", {"b.js": '"use client"\nexport const y = 2'}, "directives"),
    ],
)
def test_refuses_a_move_that_could_change_behaviour(source, more, reason):
    Editing(app({"a.js": source, **more})).refuses(reason, "move_definitions", "a.js", ["x"], "b.js")


def test_a_move_must_not_leak_a_name_through_a_star_export():
    files = {
        "main.ts": 'export * as kit from "./b"',
        "b.ts": "export const y = 1\n",
        "a.ts": "const x = 1\nexport const z = x\n",
    }
    Editing(library(files)).refuses("exports `kit.x`", "move_definitions", "a.ts", ["x"], "b.ts")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "// ==== maths ====\n/** Old. */\nfunction x() {}\n\nexport const y = 1\n",
            "// ==== maths ====\n\nexport const y = 1\n",
        ),
        ("// Limits\nconst x = 1\nexport const y = 2\n", "// Limits\nexport const y = 2\n"),
        ("export const x = 1, y = 2\n", "export const y = 2\n"),
        ("const x = 1\nconst y = 2\nexport { x as z, y }\n", "const y = 2\nexport { y }\n"),
        ("function x() {}\n\nmodule.exports = {\n  y: 1,\n  x\n}\n", "module.exports = {\n  y: 1\n}\n"),
        ("exports.y = 1\n\nfunction x() {}\nexports.x = x\n", "exports.y = 1\n"),
        ("export const y = 1\n\nexport default function x() {}", "export const y = 1"),
        (
            'import "p"\nimport { a, b } from "m"\nconst x = () => a(b)\nb()\n',
            'import "p"\nimport { b } from "m"\nb()\n',
        ),
    ],
)
def test_removes_a_definition_with_its_exports_and_spares_its_neighbours(before, after):
    assert Editing(app({"a.js": before})).apply("remove_definitions", "a.js", ["x"]) == {"a.js": after}


def test_a_file_that_loses_its_last_export_stays_a_module():
    edit = Editing(app({"a.ts": "declare global {}\n\nexport type X = 1;\n"}))
    assert edit.apply("remove_definitions", "a.ts", ["X"]) == {"a.ts": "declare global {}\n\nexport {};\n"}


def test_a_merged_copy_keeps_its_name_and_its_twin_gets_exported():
    files = {
        "main.js": 'const { half } = require("./a");\n',
        "a.js": "function half(n) {}\n\nmodule.exports = { half };\n",
        "b.js": "function halve(n) {}\n\nexports.b = () => halve(1);\n",
    }
    assert Editing(app(files)).apply("merge_definition", Symbol("a.js", "half"), Symbol("b.js", "halve")) == {
        "a.js": 'const { halve: half } = require("./b");\n\nmodule.exports = { half };\n',
        "b.js": "function halve(n) {}\n\nexports.b = () => halve(1);\n\nexports.halve = halve;\n",
    }


@pytest.mark.parametrize(
    ("neighbour", "name"),
    [
        ("a/cartItem.ts", "a/taxRate.ts"),
        ("a/CartItem.js", "a/TaxRate.js"),
        ("a/cart_item.mjs", "a/tax_rate.mjs"),
        ("a/cart.ts", "a/tax-rate.ts"),
    ],
)
def test_a_new_module_is_named_like_its_neighbours(neighbour, name):
    edit = Editing({neighbour: "export {}"})
    assert edit.editor.new_module(edit.code, neighbour, ["tax", "rate"]) == name
