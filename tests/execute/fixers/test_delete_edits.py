"""The edits behind a deletion leave a file as a person would."""

import pytest

from ndx.languages.editor import CannotEditError
from tests.support.code import codebase, tidy
from tests.support.javascript import app


def edited(edit, path, source, names):
    code = codebase(app({path: source}))
    result = getattr(code.language(path).editor, edit)(code, path, names).files[path]
    return result and result.decode()


def removed(path, source, *names):
    return edited("remove_definitions", path, source, names)


def text(source):
    return tidy({"": source})[""]


CART = """
    import math
    import os


    class Cart:
        # In cents.
        LIMIT = 9

        def first(self):
            return math.pi

        @property
        def size(self):
            return os.sep

        @size.setter
        def size(self, value): ...


    TOTAL = 1
    """


@pytest.mark.parametrize(
    ("names", "imports", "body"),
    [
        (["LIMIT", "size"], "import math\n\n\n", "    def first(self):\n        return math.pi\n"),
        (["first", "size"], "", "    # In cents.\n    LIMIT = 9\n"),
        (["LIMIT", "first", "size"], "", "    pass\n"),
    ],
)
def test_python_members_go_with_their_comments_and_imports(names, imports, body):
    assert removed("a.py", CART, *(f"Cart.{name}" for name in names)) == f"{imports}class Cart:\n{body}\n\nTOTAL = 1\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('__all__ = ["a", "b"]', '__all__ = ["b"]'),
        ('__all__ = ("a", "b")', '__all__ = ("b",)'),
        ('__all__ = "b", "a"', '__all__ = "b",'),
        ('__all__ = [\n    # Ours\n    "a",\n    "b",\n]', '__all__ = [\n    # Ours\n    "b",\n]'),
        ('__all__ = ["a"]', "__all__ = []"),
        ('__all__ = ["b"]\n__all__.append("a")', '__all__ = ["b"]'),
    ],
)
def test_a_name_leaves_dunder_all(before, after):
    assert removed("a.py", f"{before}\na = 1\nb = 2\n", "a") == f"{after}\nb = 2\n"


@pytest.mark.parametrize(("path", "mark", "keyword"), [("a.py", "#", ""), ("a.js", "//", "const ")])
def test_a_heading_goes_with_the_last_of_its_section(path, mark, keyword):
    def source(*lines):
        return "\n\n".join(keyword + line if " = " in line else f"{mark} {line}" for line in lines) + "\n"

    before = source("a = 1", "--- Faxes ---", "b = 2", "c = 3", "Mail", "d = 4")
    assert removed(path, before, "b") == source("a = 1", "--- Faxes ---", "c = 3", "Mail", "d = 4")
    assert removed(path, before, "b", "c") == source("a = 1", "Mail", "d = 4")
    assert removed(path, before, "d") == source("a = 1", "--- Faxes ---", "b = 2", "c = 3")


def test_typescript_members_go_with_their_overloads_and_comments():
    before = """
        import { round } from "maths";

        export class Cart {
          static readonly LIMIT = 9;

          total() {}

          /** Rounded. */
          price(a: string): void;
          price(a: unknown) {
            round(a);
          }
        }

        export const api = {
          get: () => 1,

          // Not yet.
          put() {
            return 2;
          },
        };

        export enum Size { Small = 1, Large = 2, Huge }
        """
    after = """
        export class Cart {
          total() {}
        }

        export const api = {
          get: () => 1,
        };

        export enum Size { Large = 2, Huge }
        """
    assert removed("a.ts", before, "Cart.LIMIT", "Cart.price", "api.put", "Size.Small") == text(after)
    with pytest.raises(CannotEditError, match="numbered anew"):
        removed("a.ts", before, "Size.Large")


@pytest.mark.parametrize(
    ("before", "name", "after"),
    [
        ("export const a = 1;\nexport let b = a;\n", "a", "const a = 1;\nexport let b = a;\n"),
        ("export default function a() {}\nexport let b;\n", "default", "function a() {}\nexport let b;\n"),
        ("@x export class A {}\nexport let b;\n", "A", "@x class A {}\nexport let b;\n"),
        ("export @x class A {}\nexport let b;\n", "A", "@x class A {}\nexport let b;\n"),
        ("export function a(): 1;\nexport function a() {}\n", "a", "function a(): 1;\nfunction a() {}\n\nexport {};\n"),
        ("let a, b;\nexport { a as c, b };\n", "c", "let a, b;\nexport { b };\n"),
        ("let a, b;\nmodule.exports = { a, b };\n", "a", "let a, b;\nmodule.exports = { b };\n"),
        ('export { a, b } from "x";\n', "a", 'export { b } from "x";\n'),
        ('import { a, b } from "x";\nexport { a, b };\n', "a", 'import { b } from "x";\nexport { b };\n'),
    ],
)
def test_an_export_is_dropped(before, name, after):
    assert edited("stop_exporting", "a.ts", before, [name]) == after


def test_one_of_two_names_in_a_statement_stays_exported():
    with pytest.raises(CannotEditError, match="together with something else"):
        edited("stop_exporting", "a.ts", "export const a = 1, b = 2;\n", ["a"])


def test_tests_go_with_their_group_and_their_imports():
    before = """
        import { old, used } from "./a";

        describe("old", () => {
          beforeEach(() => old.reset());
          it("works", () => old());
        });

        describe("both", () => {
          it("is new", () => used());

          it("is old", () => old());
        });
        """
    after = 'import { used } from "./a";\n\ndescribe("both", () => {\n  it("is new", () => used());\n});\n'
    assert edited("remove_tests", "a.test.js", before, [4, 5, 11]) == after
    assert edited("remove_tests", "a.test.js", before, [5, 9, 11]) is None
    python = "from a import old\n\n\nclass TestOld:\n    def test_it(self):\n        old()\n\n\ndef test_new(): ...\n"
    assert edited("remove_tests", "test_a.py", python, [6]) == "def test_new(): ...\n"
