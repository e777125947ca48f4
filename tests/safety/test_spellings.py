"""One hazard, a table that is filled on load, rewritten at random into spellings that do the same."""

import random

import pytest

from tests.support.behaviour import PYTHON, assert_fixed, assert_kept

# Each wraps an expression that uses `t`. It gives a definition to add, if any, and the new expression.
PYTHON_SPELLINGS = [
    ("", "(lambda t: {inner})(t)"),
    ("", "[{inner} for t in [t]][0]"),
    ("", "{{'k': {inner} for t in (t,)}}['k']"),
    ("", "list(map(lambda t: {inner}, [t]))"),
    ("", "({inner} if len('a') else None)"),
    ("def f{n}(t): return {inner}", "f{n}(t)"),
    ("def f{n}(*, other):\n    alias = other\n    t = alias\n    return {inner}", "f{n}(other=t)"),
    ("def f{n}(*all):\n    for t in all:\n        found = {inner}\n    return found", "f{n}(*[t])"),
    ("def f{n}(t):\n    def later(): return {inner}\n    return later", "f{n}(t)()"),
    ("class C{n}:\n    def __init__(self, t): self.found = {inner}", "C{n}(t).found"),
    (
        "class C{n}:\n    def __init__(self, t): self.t = t\n    @property\n    def it(self):\n"
        "        t = self.t\n        return {inner}",
        "C{n}(t).it",
    ),
    ("class C{n}:\n    @staticmethod\n    def go(t): return {inner}", "C{n}.go(t)"),
]
JAVASCRIPT_SPELLINGS = [
    ("", "((t) => {inner})(t)"),
    ("", "[t].map((t) => {inner})[0]"),
    ("", "(({{ held: t }}) => {inner})({{ held: t }})"),
    ("", "(1 ? {inner} : 0)"),
    ("function f{n}(other) {{ const t = other; return {inner}; }}", "f{n}(t)"),
    ("function f{n}(...all) {{ for (const t of all) return {inner}; }}", "f{n}(...[t])"),
    ("const f{n} = (t) => () => {inner};", "f{n}(t)()"),
    ("class C{n} {{ constructor(t) {{ this.found = {inner}; }} }}", "new C{n}(t).found"),
    ("const o{n} = {{ go(t) {{ return {inner}; }} }};", "o{n}.go(t)"),
]


def respelled(spellings, seed, expression):
    """The definitions and the expression. The same seed takes the same spellings."""
    chance, definitions = random.Random(seed), []
    for n, (definition, use) in enumerate(chance.choices(spellings, k=chance.randint(1, 3))):
        definitions.append(definition.format(n=n, inner=expression))
        expression = use.format(n=n, inner=expression)
    return "".join(f"{each}\n" for each in definitions if each), expression


def python_program(seed, expression):
    definitions, expression = respelled(PYTHON_SPELLINGS, seed, expression)
    helpers = f"{definitions}def use(t): return {expression}\n"
    is_elsewhere = seed % 2
    work = "from app.helpers import use\n" if is_elsewhere else helpers
    files = {"app/__init__.py": "", "app/state.py": "TABLE = [1]\n"} | (
        {"app/helpers.py": helpers} if is_elsewhere else {}
    )
    main = "from app import core\nprint(core.run())\n"
    if seed % 4 < 2:  # a definition that nothing uses
        core = f"from app.state import TABLE\n{work}_idle = use(TABLE)\ndef run(): return TABLE\n"
    else:  # an import that nothing uses
        core = "import app.leaf\nfrom app.state import TABLE\ndef run(): return [*TABLE], bool(__file__)\n"
        files["app/leaf.py"] = (
            f"from app.state import TABLE\n{work}DONE = use(TABLE)\n"
            "def go():\n    from app.core import run\n    return run(), bool(__file__), DONE\n"
        )
        files["other.py"] = "from app.leaf import go\nif __name__ == '__main__':\n    print(go())\n"
    files |= {"app/core.py": core, "main.py": f"{main}if __name__ == '__main__': ...\n"}
    return files, [*PYTHON, "import main"]


def javascript_program(seed, expression):
    definitions, expression = respelled(JAVASCRIPT_SPELLINGS, seed, expression)
    helpers = f"{definitions}const use = (t) => {expression};\n"
    files = {"package.json": '{"private": true, "type": "module", "main": "main.js"}'}
    files |= {"helpers.js": f"{helpers}export {{ use }};\n"} if seed % 2 else {}
    work = 'import { use } from "./helpers.js";\n' if seed % 2 else helpers
    files["core.js"] = f"{work}const table = [1];\nconst idle = use(table);\nexport const run = () => table;\n"
    files["main.js"] = 'import { run } from "./core.js";\nconsole.log(run());\n'
    return files, ["node", "main.js"]


@pytest.mark.parametrize("seed", range(40))
def test_python_work_is_kept_in_any_spelling_and_idle_code_goes(seed, tmp_path):
    assert_kept(tmp_path / "hazard", *python_program(seed, "t.append(7)"))
    assert_fixed(tmp_path / "twin", *python_program(seed, "t.count(7)"))


@pytest.mark.parametrize("seed", range(12))
def test_javascript_work_is_kept_in_any_spelling_and_idle_code_goes(seed, tmp_path):
    assert_kept(tmp_path / "hazard", *javascript_program(seed, "t.push(7)"))
    assert_fixed(tmp_path / "twin", *javascript_program(seed, "t.includes(7)"))
