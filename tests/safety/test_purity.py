"""Each definition of `x` that has an effect stands beside a twin that has none."""

import pytest

from ndx.model.patch import Symbol
from ndx.safety.purity import effect_of, module_effect
from tests.support.code import codebase

COUNTER = "class C:\n    made = 0\n    def __init__(self, n): {}\nx = C(1)"
DECORATOR = "import functools\nT = []\ndef d(f):\n    {}\n    @functools.wraps(f)\n    def w(*a): return f(*a)\n    return w\n@d\ndef x(): print(1)"  # noqa: E501
PYTHON = [
    ("x = print('a')", "x = len('a') + 2 ** 3"),
    ("T = []\nx = T.append(1)", "T = []\nx = T.count(1)"),
    ("T = 'a b'.split()\nx = T.pop()", "T = 'a b'.split()\nx = T[0].upper()"),
    ("T = {}\ndef f():\n    t = T\n    t[1] = 2\nx = f()", "T = {}\ndef f():\n    t = dict(T)\n    t[1] = 2\nx = f()"),
    ("T = {}\nx = [t.clear() for t in (T,)]", "T = {}\nx = [t.copy() for t in (T,)]"),
    ("T = []\nx = list(map(T.append, [1]))", "T = []\nx = list(map(str, T))"),
    ("T = []\nx = sorted([1], key=lambda n: T.append(n))", "T = []\nx = sorted([1], key=lambda n: -n)"),
    ("T = []\ndef f(*a, **k): k['t'].append(1)\nx = f(t=T)", "T = []\ndef f(*a, **k): k['t'].append(1)\nx = f(t=[])"),
    ("T = [[]]\nx = [b.append(1) for a, b in enumerate(T)]", "T = [[]]\nx = {a: b for a, b in enumerate(T)}"),
    ("r = reversed([1, 2])\nx = dict(zip('k', r))", "r = [1, 2]\nx = dict(zip('k', r))"),
    ("r = (n for n in 'ab')\nx = ''.join(r)", "x = ''.join(n for n in 'ab')"),
    ("n = 0\ndef f():\n    global n\n    n += 1\nx = f()", "n = 0\ndef f():\n    n = 1\n    n += 1\nx = f()"),
    ("def f(t=[]): t.append(1)\nx = f()", "def f(t=()): return t + (1,)\nx = f()"),
    (
        "def m():\n    n = 0\n    def f():\n        nonlocal n\n        n += 1\n    return f\nf = m()\nx = f()",
        "def m():\n    n = 0\n    def f():\n        nonlocal n\n        n += 1\n    return f\nx = m()()",
    ),
    (COUNTER.format("C.made += 1"), COUNTER.format("self.n = n + C.made")),
    (COUNTER.format("type(self).made = n"), COUNTER.format("self.all = [n]; self.all.append(2)")),
    (DECORATOR.format("T.append(f)"), DECORATOR.format("f.marked = True")),
    (
        "import atexit\n@atexit.register\ndef x(): ...",
        "import functools\n@functools.lru_cache(maxsize=2)\ndef x(): ...",
    ),
    ("from functools import cache\n@cache\ndef f(): ...\nx = f()", "def f(): ...\nx = f()"),
    ("class B:\n    def __init_subclass__(c): ...\nclass x(B): ...", "class B:\n    def f(c): ...\nclass x(B): ..."),
    (
        "class M(type): ...\nclass B(metaclass=M): ...\nclass x(B): ...",
        "import abc\nclass x(metaclass=abc.ABCMeta): ...",
    ),
    (
        "from django.db import models\nclass x(models.Model): ...",
        "import enum\nclass x(enum.Enum):\n    A = enum.auto()",
    ),
    ("class B: ...\nclass x(B): ...\ndef f(): return B.__subclasses__()", "class B(ValueError): ...\nclass x(B): ..."),
    (
        "class D:\n    def __set_name__(s, o, n): ...\nclass x:\n    a = D()",
        "class D:\n    def name(s, o, n): ...\nclass x:\n    a = D()",
    ),
    (
        "class C:\n    @property\n    def p(s): print(1)\nc = C()\nx = c.p",
        "class C:\n    @property\n    def p(s): return 1\nc = C()\nx = c.p",
    ),
    ("class C:\n    def __or__(s, o): ...\nc = C()\nx = c | 1", "class C: ...\nx = C | None"),
    ("class C:\n    def __getattr__(s, n): ...\nc = C()\nx = c.a", "class C:\n    a = 1\nc = C()\nx = c.a"),
    ("from collections import defaultdict\nd = defaultdict(int)\nx = d[1]", "d = {1: 2}\nx = d[1]"),
    ("import os\nx = os.environ['A']", "import os\nx = os.environ.get('A') == '1'"),
    (
        "from pathlib import Path\nx = (Path('a') / 'b').mkdir()",
        "from pathlib import Path\nx = Path(__file__).parent / 'b'",
    ),
    ("import logging\nx = logging.getLogger().setLevel(1)", "import logging\nx = logging.getLogger(__name__)"),
    ("def f(n):\n    assert n\nx = f(1)", "def f(n):\n    return n or 2\nx = f(1)"),
    (
        "from dataclasses import *\nfrom dataclasses import dataclass, field\n@dataclass\nclass C:\n"
        "    n: int = field(default_factory=lambda: print(1))\nx = C()",
        "from dataclasses import dataclass, field\n@dataclass(frozen=True)\nclass C:\n"
        "    n: list[int] = field(default_factory=list)\nx = C([1])",
    ),
    ("def x(a=open('f')): ...", "import typing as t, numpy\ndef x(a: t.List[numpy.ndarray] | None = None) -> 'C': ..."),
    ("from re import purge as compile\nx = compile()", "from re import compile as c, I\nx = c('a' 'b', I)"),
    ("import os\nx = int(os.getenv('A', '1'))", "x = int('1')"),
    ("def f(): return 1, 2\nx, y = f()", "x, y = 1, 2"),
    ("n = 5\nx = (n := 1) == 1", "n = 5\nx = n == 1"),
    ("from math import *\nx = len('a')", "from math import pi\nx = len('a')"),
    ("class M(type): ...\nB = M('B', (), {})\nclass x(B): ...", "class M(type): ...\nclass x(M): ..."),
    ("class C:\n    def __del__(s): ...\nc = C()\nx = [c]", "class C: ...\nc = C()\nx = [c]"),
    ("def len(a): print(a)\nx = len('a')", "import typing\nx = typing.TypeVar('x', bound=int)"),
    (
        "class B:\n    def __init__(s): print(1)\nclass C(B):\n    def __init__(s): super().__init__()\nx = C()",
        "class C(Exception):\n    def __init__(s): super().__init__('a')\nx = C()",
    ),
]
JAVASCRIPT = [
    ("const x = console.log(1)", "const x = Math.max(1, 2) + `${3}`.length"),
    ("const t = []; const x = t.push(1)", "const t = []; const x = t.map((n) => n * 2).join()"),
    ("const t = []; const x = [1].forEach((n) => t.push(n))", "const x = [1].reduce((t, n) => [...t, n], [])"),
    ("const t = {}; const x = Object.assign(t, { a: 1 })", "const t = {}; const x = Object.assign({}, t, { a: 1 })"),
    ("let n = 0; const f = () => ++n; const x = f()", "const f = (n) => ++n; const x = f(1)"),
    (
        "const t = {}; function f({ a }) { a.b = 1 } const x = f({ a: t })",
        "const t = {}; function f({ a }) { a.b = 1 } const x = f({ a: { ...t } })",
    ),
    ("const o = { get a() { alert(1) } }; const x = o.a", "const o = { get a() { return 1 } }; const x = o.a"),
    ("const o = { get a() { alert(1) } }; const x = { ...o }", "const o = { a() { alert(1) } }; const x = { ...o }"),
    ("const o = { toString() { alert(1) } }; const x = `${o}`", "const o = { a: 1 }; const x = `${o.a}`"),
    ("const o = new Proxy({}, { get() {} }); const x = o.a", "const x = new Map([[1, new Set()]])"),
    ("const o = {}; Object.defineProperty(o, 'a', { get: alert }); const x = o.a", "const x = Object.freeze({ a: 1 })"),
    ("const t = {}; const x = Object.freeze(t)", "const t = {}; const x = Object.freeze({ ...t })"),
    ("const r = [1].values(); const [x] = r", "const r = [1].slice(); const [x] = r"),
    ("function* g() { yield 1 } const r = g(); const x = r.next()", "function g() { return [1] } const x = g().pop()"),
    ("const a = process.argv[2]; const x = new URL(a)", "const a = 'file:///a'; const x = new URL(a)"),
    ("const r = /a/g; const x = r.test('a')", "const r = /a/; const x = r.test('a')"),
    (
        "class C { static all = []; constructor() { C.all.push(this) } } const x = new C()",
        "class C { all = []; constructor(private n: number) { this.all.push(n) } } const x = new C(1)",
    ),
    ("class x { static { globalThis.a = 1 } }", "class x extends Error { static a = 1; b = alert(1) }"),
    ("import { d } from 'lib'; @d class x {}", "import { B } from 'lib'; class x extends B {}"),
    ("import { f } from 'lib'; const x = f()", "import { f } from 'lib'; const x = /*#__PURE__*/ f()"),
    (
        "import { z } from 'zod'; const x = z.config({})",
        "import { z } from 'zod'; const x = z.object({ a: z.string() })",
    ),
    ("const x = await Promise.resolve(1)", "enum x { A = 1, B = A << 1 }"),
    ("const x = require('fs').readFileSync('a')", "const x = require('path').join(__dirname, 'a')"),
    ("const tag = () => alert(1); const x = tag`a`", "const tag = (s) => s[0]; const x = tag`a`"),
    (
        "function f() { { const alert = 1 } alert(1) } const x = f()",
        "function f(alert) { alert(1) } const x = f(String)",
    ),
]


@pytest.mark.parametrize(
    ("path", "working", "harmless"), [*(("a.py", *each) for each in PYTHON), *(("a.ts", *each) for each in JAVASCRIPT)]
)
def test_only_what_the_grammar_lists_is_harmless(path, working, harmless):
    assert effect_of(codebase({path: f"{working}\n"}), Symbol(path, "x"))
    assert effect_of(codebase({path: f"{harmless}\n"}), Symbol(path, "x")) == ""


@pytest.mark.parametrize(
    ("files", "line"),
    [
        ({"a.py": "T = []\nT.append(1)\nfor n in T:\n    T += [n]\nif __name__ == '__main__':\n    print(T)\n"}, 0),
        ({"a.py": "from b import T\nmine = T\nmine.append(1)\n", "b.py": "T = []\n"}, 3),
        ({"a.py": "import b\ndef f(): ...\nb.f = f\n", "b.py": "def f(): ...\n"}, 3),
        ({"a.py": "import sys\nif sys.version_info < (3,):\n    raise ImportError\n"}, 2),
        ({"a.py": "try:\n    import json\nexcept ImportError:\n    json = None\n"}, 0),
        ({"a.js": "function A() {}\nA.prototype.f = () => 1;\nmodule.exports = { A };\nexports.b = 1;\n"}, 0),
        ({"a.js": "const { A } = require('./b');\nA.prototype.f = () => 1;\n", "b.js": "exports.A = class {};\n"}, 2),
        ({"a.js": "if (require.main === module) console.log(1);\nif (require.main !== module) console.log(2);\n"}, 2),
        ({"a.js": "export const a = 1;\nArray.prototype.last = () => 1;\n"}, 2),
    ],
)
def test_work_on_a_file_s_own_objects_is_not_felt_outside(files, line):
    assert module_effect(codebase(files), min(files)) == line


@pytest.mark.parametrize(("calls", "effect"), [(20, ""), (20_000, "does too much to follow")])
def test_a_statement_that_does_too_much_counts_as_unknown_work(calls, effect):
    code = codebase({"a.py": "def f(n): return [n]\nx = [" + "f(1), " * calls + "]\n"})
    assert effect_of(code, Symbol("a.py", "x")) == effect
