import pytest

from ndx.languages.javascript.components import template_names, template_tags
from ndx.languages.registry import language_of
from tests.support.code import codebase
from tests.support.javascript import edges


def facts(path, source):
    return language_of(path).facts(path, source.encode())


@pytest.mark.parametrize(
    "source",
    [
        'const a = <a href="?a=1&b=2">R&D && {b && c} &</a>',
        "const a = sql<Row[]>`select ${b}`, c = styled.div<{ on: (a: B) => void }>`top: 0`",
        'vi.mock("x", async (real) => ({ ...(await real<typeof import("x")>()) }))',
        "abstract class A { accessor a = 1; static accessor #b = 2; abstract override c(): void }",
        "type A = [symbol: 1, any: 2]; type B = { abstract: 1 }; let using = 1",
        "for (using a of b) {}",
        "type A = B extends (infer C extends D ? 1 : 2) ? 1 : 2",
        "f<<T>() => T>()",
        r"type A = `run \`${B}\``; if (using) f(using ? 1 : 2)",
        "export default function (a: A): B; declare const c: unique symbol; let using = 1",
    ],
)
def test_typescript_that_the_grammar_lacks_is_read(source):
    found = facts("a.tsx", f'{source}\nimport "./last"\n')
    assert (found.error, found.imports[-1].specifier, found.imports[-1].line) == ("", "./last", 2)


@pytest.mark.parametrize(
    "source",
    [
        'a = f"{b:=^10} {c(1):=+8.2f}"\nd = {e for f in g if (e:=f)}',
        "a = [*b for b in c], {**b for b in c}\nd = 1, *[2]",
        "def f():\n    return (a +\n  b)",
        'a = b"\\u", rf"\\{{"',
    ],
)
def test_python_that_the_grammar_lacks_is_read(source):
    found = facts("a.py", f"{source}\nimport last\n")
    assert (found.error, found.imports[-1].specifier) == ("", "last")


@pytest.mark.parametrize(
    ("path", "source"),
    [
        ("a.ts", "f(a & , b)"),
        ("a.ts", "f(<span slot='title'>{(a)}</span>)"),
        ("a.tsx", "const a = <b>&"),
        ("a.ts", "function f() { g(1 2) }"),
        ("a.py", "lazy a"),
    ],
)
def test_broken_code_is_still_an_error(path, source):
    assert facts(path, source).error == "syntax error on line 1"


def test_a_lazy_import_is_a_lazy_edge():
    files = {"a.py": "lazy import b\nif b:\n    lazy from c import d\nimport e\n", "b.py": "", "c.py": "", "e.py": ""}
    assert edges(files, "a.py") == {"b.py": "lazy", "c.py": "lazy", "e.py": "eager"}


def test_an_import_in_type_arguments_is_a_type_edge():
    assert edges({"a.ts": 'await f<typeof import("./b")>()', "b.ts": ""}, "a.ts") == {"b.ts": "type"}


def test_names_and_text_in_a_gap_are_kept():
    source = "import { Row } from './b'\nfunction f() { return sql<Row[]>`a` }\nconst g = () => <b>x & y</b>\n"
    code = codebase({"a.tsx": source, "b.ts": "export type Row = 1"})
    assert "Row" in [use.name for use in code.outline("a.tsx").defining("f")[0].references]
    assert "x & y" in language_of("a.tsx").tokens("a.tsx", source.encode(), "g")


def test_a_template_names_what_it_uses_in_any_spelling():
    source = b"<script setup>import Spare from './a'</script><template><tide-chart v-focus :a='$cart.b'/></template>"
    names = template_names("a.vue", source)
    assert names >= {"TideChart", "tideChart", "vFocus", "cart"}
    assert "Spare" not in names
    assert template_tags("a.vue", source) == {"Script", "Template", "TideChart"}


def test_a_script_in_a_comment_or_in_jsx_is_told_apart():
    source = "<!-- <script>not code</script> -->\n<script>import './b'; const a = <b /></script>"
    assert (facts("a.vue", source).error, len(facts("a.vue", source).imports)) == ("", 1)
