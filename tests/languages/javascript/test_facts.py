import subprocess
import sys

import pytest

from ndx.languages.registry import language_of
from tests.support.javascript import facts


def imported(source, path="a.js"):
    return [(each.specifier, each.name, each.local, each.kind) for each in facts(source, path).imports]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('import a, { b as c } from "m"', [("m", "default", "a", "eager"), ("m", "b", "c", "eager")]),
        ('import * as a from "m"', [("m", "", "a", "eager")]),
        ('import "m"', [("m", "", "", "eager")]),
        ('export { a as b } from "m"', [("m", "a", "b", "eager")]),
        ('export * from "m"; export * as n from "m"', [("m", "*", "", "eager"), ("m", "", "n", "eager")]),
        ('const { a, b: c } = require("m")', [("m", "a", "a", "eager"), ("m", "b", "c", "eager")]),
        ('var a = require("m").b', [("m", "b", "a", "eager")]),
        ('const { a, ...rest } = require("m")', [("m", "", "", "eager")]),
        ('(function () { require("m") })()', [("m", "", "", "eager")]),
        ('function f() { const a = require("m") }', [("m", "", "a", "lazy")]),
        ('class A { b = require("m"); static c = require("n") }', [("m", "", "", "lazy"), ("n", "", "", "eager")]),
        ('const { a } = await import("m")', [("m", "a", "a", "lazy")]),
        (
            'if (require.main === module) require("m"); else require("n")',
            [("m", "", "", "lazy"), ("n", "", "", "eager")],
        ),
        ('import("m").then(go)', [("m", "", "", "lazy")]),
        ('require(path.join(__dirname, "lib", "m"))', [("./lib/m", "", "", "eager")]),
        ('module.exports = { a: require("m").b }', [("m", "b", "a", "eager")]),
        ('/** @type {import("./m").A} */ let a', [("./m", "A", "", "type")]),
        ('/** @import { A } from "./m" */', [("./m", "", "", "type")]),
        ('/// <reference path="m.d.ts" />', [("./m.d.ts", "", "", "type")]),
        ('/** Call import("./m") first. */ // require("m")\nlet a = \'require("m")\'', []),
        ('loader.require("m"); prerequire("m"); require.resolve("m")', []),
        ("require(path.join(root, 'package.json'))", []),
    ],
)
def test_reads_each_form_of_import(source, expected):
    assert imported(source) == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('export type * from "m"', [("m", "*", "", "type")]),
        ('let a: import("m").B<string>', [("m", "B", "", "type")]),
        ('let a: import("m").B[]', [("m", "B", "", "type")]),
        ('let a: typeof import("m")', [("m", "", "", "type")]),
        ('export { default } from "./m.json" with { type: "json" }', [("./m.json", "default", "default", "eager")]),
        ("interface F {\n  (): void\n\n  /** Next. */\n  <T>(a: T): T\n  <U>(): U\n}", []),
        ('declare module "a" {\n  global {\n    var b: 1\n  }\n}', []),
        ("interface Box<in out T, out U> {}", []),
    ],
)
def test_reads_syntax_that_the_grammar_lacks(source, expected):
    assert (facts(source).error, imported(source, "a.ts")) == ("", expected)


@pytest.mark.parametrize(
    ("source", "prefix"),
    [
        ("import(`./units/${name}.js`)", "./units/"),
        ('require("./rules/" + name)', "./rules/"),
        ('require(path.join(__dirname, "plugins", name))', "./plugins/"),
        ('import.meta.glob("./pages/**/*.vue")', "./pages/"),
        ('require.context("./icons", true)', "./icons/"),
        ("require(name)", ""),
    ],
)
def test_a_computed_import_keeps_its_fixed_prefix(source, prefix):
    assert [(each.specifier, each.computed) for each in facts(source, "a.js").imports] == [(prefix, True)]


@pytest.mark.parametrize(
    ("use", "is_erased"),
    [
        ("let a: X", True),
        ("let a: typeof X.y", True),
        ("class A implements X {}", True),
        ("let a = b as X.Y", True),
        ("function f(X: number) { return X }", True),
        ("function f() { if (a) { var X = 1 } return X }", True),
        ("let a = { X: 1 }.X", True),
        ("export type { X }", True),
        ("class A extends X {}", False),
        ("type A = { [X]: 1 }", False),
        ("let a = { X }", False),
        ("function f(a = X) { var X }", False),
        ("function f<X>() { return X }", False),
        ("{ let X } X()", False),
        ("class A { m(@X() X: number) {} }", False),
        ("export { X }", False),
        ("let a = <X.Y />", False),
        ("/** @jsx X */ let a = <p />", False),
    ],
)
def test_an_import_is_erasable_unless_its_value_is_used(use, is_erased):
    (binding,) = facts(f'import {{ X }} from "./x"\n{use}', "a.tsx").imports
    assert bool(binding.erasure) == is_erased


@pytest.mark.parametrize(
    ("source", "exports"),
    [
        ("const a = 1; export { a as b }", {"b": "a"}),
        ("export default function shop() {}", {"default": "shop"}),
        ("export default () => 1", {"default": "default"}),
        ("function a() {}\nmodule.exports = { a, b: a, c() {} }", {"a": "a", "b": "a", "c": "c"}),
        ("class A {}\nmodule.exports = A", {"": "A", "default": "A"}),
        ("exports.a = module.exports.b = 1", {"a": "a", "b": "b"}),
        ("function a() {}\nexports.a = wrap(a)", {"a": "exports.a"}),
        ('const a = 1; export { a } from "m"', {"a": "exports.a"}),
    ],
)
def test_exports_have_an_outer_and_an_inner_name(source, exports):
    assert dict(facts(source, "a.js").exports) == exports


def test_cases_that_share_a_body_are_one_decision():
    cases = "".join(f'case "{n}":\n' + "return 1;\n" * (n % 10 == 9) for n in range(30))
    assert facts(f"function f(a) {{ switch (a) {{\n{cases}}} }}").functions[0].branches == 3


def test_measures_functions_without_their_comments():
    steps = "\n".join(f"  // if (a) {{\n\n  if (n > {n}) n = a ? 'if (' : b?.c;" for n in range(30))
    (function,) = facts(f"export const f = (n) => {{\n{steps}\n}}").functions
    assert (function.name, function.code_lines, function.branches) == ("f", 32, 60)


@pytest.mark.parametrize(
    ("other", "is_same"),
    [
        ("function g(x) { /* sum */ const y = [x, 'a',]\n return { y: y, n: g(x) } }", False),
        ("function g(x) { /* sum */ const b = [x, 'a',]\n return { b, n: g(x) } }", True),
        ("function g(x) { const y = [x, 'a']; return { y, n: g(x) } }", False),
        ("function g(x) { const b = [x, 'a']; return\n{ b, n: g(x) } }", False),
    ],
)
def test_tokens_ignore_names_and_layout_but_not_property_names(other, is_same):
    tokens = language_of("a.js").tokens
    first = tokens("a.js", b'function f(a) { const b = [a, "a"]; return { b, n: f(a) }; }', "f")
    assert (first == tokens("a.js", other.encode(), "g")) == is_same


@pytest.mark.parametrize(
    ("path", "source"),
    [
        (
            "a.vue",
            '<template/>\n<script setup lang="ts" generic="T extends A<B>">\nimport A from "./a"</script>',
        ),
        (
            "a.svelte",
            '<script type="application/ld+json">{"a": 1}</script>\n<script>\nimport A from "./a"</script>',
        ),
        ("a.astro", '---\n\nimport A from "./a"\n---\n<A />'),
    ],
)
def test_reads_the_scripts_of_components(path, source):
    found = facts(source, path)
    assert (found.error, [(each.specifier, each.line, each.erasure) for each in found.imports]) == (
        "",
        [("./a", 3, "")],
    )


@pytest.mark.parametrize(
    ("source", "error"),
    [
        (b'import { a } from "./m";\nfunction f( {', "syntax error on line 2"),
        ('import { a } from "./m";'.encode("utf-16"), "is in UTF-16"),
        (b'import { a } from "./m";\rlet b;\r', "has bare carriage returns"),
    ],
)
def test_a_file_that_does_not_parse_says_why_and_keeps_its_imports(source, error):
    found = facts(source)
    assert (found.error, [each.specifier for each in found.imports]) == (error, ["./m"])


def test_deep_nesting_is_an_error_and_no_crash():
    assert facts("let " + "[\n" * 3000 + "a" + "]" * 3000 + " = b").error == "is nested too deeply"


def test_a_python_project_does_not_pay_for_javascript():
    script = "import sys, ndx.languages.registry; print(*sorted(m for m in sys.modules if 'script' in m))"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert {name.rpartition(".")[2] for name in loaded.split()} == {"javascript", "endings", "language"}


@pytest.mark.parametrize(("term", "error"), [("a.b", "is nested too deeply"), ("'text'", "")])
def test_a_sum_of_thousands_of_terms_is_skipped_unless_they_are_literals(term, error):
    assert facts('import * as a from "a";\nexport const x = ' + f"{term} +\n" * 3000 + "1;").error == error
