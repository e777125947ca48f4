import pytest

from ndx.index.table import index_of
from ndx.model.patch import Symbol
from tests.support.code import codebase

RATES = {
    "shop/__init__.py": "from shop.rates import vat as tax\n",
    "shop/rates.py": "def vat():\n    return 1\n\ndef duty():\n    return 2\n",
    "shop/till.py": "from shop.rates import vat\n\ndef total():\n    return vat()\n",
}
VAT = Symbol("shop/rates.py", "vat")
KIT = {"kit/index.js": 'export { vat as tax } from "./rates.js";\n', "kit/rates.js": "export function vat() {}\n"}


def rows_in(path, rows):
    return [(row.line, row.owner, row.kind, row.when) for row in rows if row.path == path]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("from shop import tax as t\nt()\n", [(1, "", "import", "load"), (2, "", "call", "load")]),
        ("import shop.till\ndef f():\n    return shop.rates.vat\n", [(3, "f", "read", "call")]),
        ("from shop.till import *\nclass A:\n    def m(self):\n        vat()\n", [(4, "A.m", "call", "call")]),
        ("from shop import rates\nrates.vat = 1\n", [(2, "", "write", "load")]),
        ("from shop import rates\nsetattr(rates, 'vat', 1)\n", [(2, "", "write", "load")]),
        ("from shop import rates\ndef f(x: 'rates.vat'): pass\n", [(2, "f", "read", "never")]),
        ("def f():\n    patch('shop.till.vat')\n", [(2, "f", "mock", "call")]),
        ("HOOK = 'shop.rates:vat'\n", [(1, "HOOK", "string", "load")]),
        ("from shop import rates\ndef f(rates):\n    return rates.vat  # vat\n", []),
        ("def vat(): pass\nvat()\n", []),
    ],
)
def test_a_python_name_is_followed_to_its_definition(source, expected):
    assert rows_in("main.py", index_of(codebase(RATES | {"main.py": source})).references_to(VAT)) == expected


def test_a_write_to_an_imported_name_passes_through_the_importer():
    index = index_of(codebase(RATES | {"main.py": "from shop import till\ntill.vat = 1\npatch('shop.till.vat')\n"}))
    rows = index.references_through("shop/till.py", "vat")
    assert {(row.path, row.kind, row.target) for row in rows} == {
        ("main.py", "write", VAT),
        ("main.py", "mock", VAT),
        ("shop/till.py", "call", VAT),
    }


@pytest.mark.parametrize(
    ("path", "source", "escapes"),
    [
        ("main.py", "from shop import rates\nalias = rates\n", True),
        ("main.py", "import shop.rates\nshop.rates.__dict__\n", True),
        ("main.py", "import importlib\nm = importlib.import_module('shop.rates')\n", True),
        ("main.py", "import sys\nsys.modules['shop.rates']\n", True),
        ("shop/rates.py", "names = globals\n", True),
        ("shop/rates.py", "from builtins import eval as run\ndef f(): run('x')\n", True),
        ("shop/rates.py", "from sys import modules as m\ndef f(): m[__name__]\n", True),
        ("shop/rates.py", "from shop.frames import scan\nscan()\n", True),
        ("main.py", "from shop import rates\nrates.vat(getattr(rates, 'duty'), rates.__doc__)\n", False),
        ("main.py", "from shop import rates\npatch(rates.__name__ + '.vat')\n", True),
        ("shop/rates.py", "def f(x):\n    return locals(), vars(x)\n", False),
    ],
)
def test_whatever_is_no_fixed_name_access_is_an_escape(path, source, escapes):
    frames = {"shop/frames.py": "import sys\ndef scan():\n    return sys._getframe(1).f_globals\n"}
    assert bool(index_of(codebase(RATES | frames | {path: source})).escapes("shop/rates.py")) == escapes


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('import { tax } from "./kit/index.js";\ntax();\n', [(1, "", "import", "load"), (2, "", "call", "load")]),
        ('import * as kit from "./kit/index.js";\nconst f = () => kit.tax;\n', [(2, "f", "read", "call")]),
        ('import * as kit from "./kit/index.js";\nvi.spyOn(kit, "tax");\n', [(2, "", "write", "load")]),
        ('import * as kit from "./kit/index.js";\nkit[name];\n', [(2, "", "escape", "load")]),
        ("const vat = 1;\n// tax\n", []),
    ],
)
def test_a_javascript_name_is_followed_to_its_definition(source, expected):
    rows = index_of(codebase(KIT | {"main.js": source})).references_to(Symbol("kit/rates.js", "vat"))
    assert rows_in("main.js", rows) == expected


def test_a_member_may_be_meant_by_any_receiver():
    files = {"a.py": "class A:\n    def run(self): pass\n", "b.py": "def f(x):\n    x.run()\n"}
    assert rows_in("b.py", index_of(codebase(files)).references_to(Symbol("a.py", "A.run"))) == [
        (2, "f", "read", "call")
    ]


def test_listings_are_by_path_dotted_name_or_wildcard_and_never_in_a_changelog():
    outside = {
        "shop/meson.build": "install(\n  'rates.py',\n)",
        "docs/api.rst": ".. automodule:: shop.rates\n",
        "MANIFEST.in": "include shop/*.py\n",
        "CHANGELOG.md": "Added `shop/rates.py`.",
        "other.cfg": "rates = other/rates.py",
    }
    assert index_of(codebase(RATES | outside)).listings("shop/rates.py") == [
        ("MANIFEST.in", 1, "shop/*.py"),
        ("docs/api.rst", 1, "shop.rates"),
        ("shop/meson.build", 2, "rates.py"),
    ]
