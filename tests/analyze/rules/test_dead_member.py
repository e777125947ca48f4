import pytest

from tests.support.javascript import app
from tests.support.scans import LIBRARY, doubts, program, scanned

LIVE = None
MEMBERS = "    def open(self): pass\n    def shut(self): pass\n    def count(self): pass\n"


def doubt_of(member, body, base="", head="", main="", **others):
    files = {
        "main.py": program("from till import Till", "Till().open(), Till().shut(), Till().count()", main),
        "till.py": f"{head}\nclass Till({base}):\n{MEMBERS}    {body}\n",
    }
    return doubts(scanned(files | others), ["dead-member"]).get(f"till.py:Till.{member}")


METHOD = "def refund(self): pass"
DISPATCH = "\n    def __call__(self, name): return getattr(self, {})()"


@pytest.mark.parametrize(
    ("member", "body", "more", "expected"),
    [
        ("refund", METHOD, {}, ""),
        ("refund", f"@property\n    {METHOD}", {}, ""),
        ("refund", f"@property\n    {METHOD}\n    @refund.setter\n    {METHOD}", {}, "it is data"),
        ("LIMIT", "LIMIT = 3", {}, ""),
        ("_round", "def _round(self): pass", {"head": "import web"}, ""),
        ("colour", "colour = 'red'", {}, "it is data"),
        ("refund", METHOD, {"head": "import web"}, "outside the project"),
        ("refund", METHOD, {"main": "getattr(Till(), input())"}, "by a computed name"),
        ("_round", "def _round(self): pass", {"main": "till = Till(); dir(till)"}, "by a computed name"),
        ("refund", METHOD, {"main": "type('Shop', (Till, dict), {})"}, "passes its class around"),
        ("refund", METHOD + DISPATCH.format("name"), {}, "members of its class by a computed name"),
        ("refund", METHOD, {"test_till.py": "def test(till): till.refund()"}, "only tests"),
        ("do_refund", "def do_refund(self): pass" + DISPATCH.format("'do_' + name"), {}, LIVE),
        ("refund", METHOD, {"main": "anything.refund"}, LIVE),
        ("refund", METHOD, {"head": "import web", "base": "web.View"}, LIVE),
        ("refund", METHOD, {"head": "class Base:\n    def refund(self): pass", "base": "Base"}, LIVE),
        ("refund", f"@abstractmethod\n    {METHOD}", {"head": "from abc import abstractmethod"}, LIVE),
        ("refund", METHOD, {"head": "from typing import Protocol\nclass P(Protocol):\n    " + METHOD}, LIVE),
        ("refund", METHOD, {"receipt.html": "{{ till.refund }}"}, LIVE),
        ("refund", METHOD, {"head": "import threading", "base": "threading.Thread"}, "inherits from"),
        ("run", "def run(self): pass", {"head": "from threading import Thread", "base": "Thread"}, LIVE),
        ("refund", METHOD, {"main": "till = Till()\nfor name in ('open', 'shut'): getattr(till, name)()"}, ""),
        ("write", "def write(self, text): pass", {}, LIVE),
        ("colour", "colour: str = ''", {"head": "from dataclasses import dataclass\n@dataclass"}, LIVE),
        ("refund", METHOD, LIBRARY, LIVE),
    ],
    ids=str,
)
def test_a_python_member(member, body, more, expected):
    doubt = doubt_of(member, body, **more)
    assert doubt == expected if not expected else expected in (doubt or "")


def test_a_method_that_only_dead_ones_call_is_dead_with_what_it_uses():
    till = "def _tax(): pass\nclass Till:\n    def a(self): self.b()\n    def b(self): _tax()\n"
    result = scanned({"main.py": program("import till", "till.Till()"), "till.py": till})
    assert doubts(result, ["dead-member", "dead-symbol"]) == dict.fromkeys(
        ["till.py:Till.a", "till.py:Till.b", "till.py:_tax"], ""
    )


@pytest.mark.parametrize(
    ("source", "use", "expected"),
    [
        ("export class A { used() {} private spare() {} }", "new A().used()", ""),
        ("export class A { used() {} #spare() {} }", "new A().used()", ""),
        ("export class A { used(k) { this[k](); } private spare() {} }", "new A().used()", "by a computed name"),
        ("export class A { used() {} spare() {} }", "window.a = new A().used()", "outside the project"),
        ("export class A { used() {} spare() {} }", "const a = new A(); a.used(key() in a)", "by a computed name"),
        ("export class A { used() {} spare() {} }", "const a = new A(); a.used('used' in a)", ""),
        ("export class A { used() {} get spare() {} }", "console.log(new A().used())", ""),
        ("export class A { get spare() {} }", "new Intl.NumberFormat('en', new A())", "outside the project"),
        ("export class A { get spare() {} }", "(3).toLocaleString('en', new A())", "outside the project"),
        ("export enum A { used, spare }", "go(A.used as A)", "it is data"),
        ('import { Hook } from "host"; export class A implements Hook { spare() {} }', "new A()", LIVE),
        ("export enum A { used, spare }", "Object.keys(A)", LIVE),
        ("export const A = { used: 1, spare: 2 };", "A.used", ""),
        ("export const A = { used: 1, spare: 2 };", "A.hasOwnProperty(key)", LIVE),
        ("export const A = { used: 1, spare: 2 };", "let key: keyof typeof A", LIVE),
    ],
)
def test_a_typescript_member(source, use, expected):
    files = app({"main.ts": f'import {{ A }} from "./a";\n{use};\n', "a.ts": source}, main="main.ts")
    result = doubts(scanned(files), ["dead-member"])
    doubt = result.get("a.ts:A.spare", result.get("a.ts:A.#spare"))
    assert doubt == expected if not expected else expected in (doubt or "")
