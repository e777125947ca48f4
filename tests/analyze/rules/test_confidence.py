"""Each hazard takes `certain` from one definition that is otherwise certainly unused."""

import pytest

from ndx.analyze.liveness.verdicts import ONLY_TESTS, UNDECLARED
from tests.index.test_kinds import PROGRAM
from tests.support.javascript import app
from tests.support.scans import doubts, found, program, scanned

RATES = "def vat():\n    return 1\n\ndef duty():\n    return 2\n"
SHOP = {"main.py": program("from shop.rates import vat", "vat()"), "shop/__init__.py": "", "shop/rates.py": RATES}
DUTY = "shop/rates.py:duty"
LIVE = None


def main(*lines):
    return {"main.py": program("from shop.rates import vat", "vat()", *lines)}


def rates(old, new):
    return {"shop/rates.py": RATES.replace(old, new)}


def holding(code):
    """A module that imports ours is handed around."""
    return main("from shop import till", "show(till)") | {"shop/till.py": f"from shop import rates\n{code}\n"}


def check(files, key, expected):
    doubt = doubts(scanned(files)).get(key)
    assert doubt == expected if not expected else expected in (doubt or "")


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, ""),
        (main("def duty(): pass", "duty()"), ""),
        (main("vat()  # duty"), ""),
        ({"CHANGELOG.md": "`duty` is no longer called.", "poetry.lock": "duty"}, ""),
        ({"shop/__init__.py": "from shop.rates import duty\n__all__ = ['duty']\n"}, ""),
        (main("from shop._version import VERSION"), ""),
        (main("import logging", "logging.getLogger('shop.rates')"), ""),
        (rates("def duty", "# No longer used by the till.\ndef duty"), ""),
        ({"tests/test_rates.py": "from shop.rates import duty\ndef test(): duty()\n"}, ONLY_TESTS),
        ({"tests/test_rates.py": "def test(): patch('shop.rates.duty')\n"}, ONLY_TESTS),
        (main("import importlib", "vars(importlib.import_module(input()))"), "by a computed name"),
        (main("import importlib", "importlib.import_module(input()).duty()"), "by a computed name"),
        (main("import importlib", "importlib.import_module(input()).start()"), ""),
        (main("import inspect", "vars(inspect.getmodule(vat))"), "may hand one of its neighbours"),
        (main("import sys", "table = sys.modules"), "can get at any module"),
        (main("from importlib import import_module as load", "map(load, input())"), "can get at any module"),
        (main("import sys", "sys.modules['extra'] = None", "'extra' in sys.modules"), ""),
        (main("import sys", "print(sys.modules.keys())"), ""),
        (rates("def vat", "# A licence.\n'''Has vat, and once had duty.'''\ndef vat"), ""),
        (rates("return 1", "# Why.\n    '''Unlike duty.'''"), ""),
        (holding(""), "`shop/till.py` holds its module"),
        (holding("def pay(): rates.vat()"), ""),
        (rates("return 2", "'''\n    >>> 1\n    '''"), "a comment"),
        (rates("return 1", "from . import rates as me; return vars(me)"), LIVE),
        (main("load(f'shop.{input()}')"), "fits the string `shop.*`"),
        (main("import timeit", "timeit.timeit('x = duty ()')"), "a string has its name"),
        (rates("def duty", "# Called by the till's firmware.\ndef duty"), "a comment"),
        (rates("return 1", "# duty()\n    return 1"), "commented out"),
        (rates("return 1", "# Unlike duty(), it is flat.\n    return 1"), ""),
        (rates("return 1", "'''See :func:`duty`.'''"), "documentation in its file"),
        (rates("return 2", "return _('Duty')"), "translation extractor"),
        (rates("def vat", "import game\ngame.run()\ndef vat"), "`game.run` may read"),
        (rates("def duty():\n    return 2", "import web\nduty = web.connect(1)"), "may be why it is there"),
        (rates("def duty", "# Do not remove.\ndef duty"), LIVE),
        (rates("def duty():", "def duty():  # noqa"), LIVE),
        ({"pyproject.toml": '[tool.vulture]\nignore_names = ["du*"]'}, LIVE),
        ({"shop/__init__.py": "try:\n    from shop.rates import duty\nexcept ImportError:\n    pass\n"}, LIVE),
        ({"receipt.md": "{{ duty() }}"}, LIVE),
        (
            main("import shop.settings") | {"shop/settings.py": "from shop.rates import *", "a.ini": "shop.settings"},
            LIVE,
        ),
    ],
    ids=str,
)
def test_a_python_function(change, expected):
    check(SHOP | change, DUTY, expected)


def test_a_frame_reader_puts_in_doubt_only_the_modules_that_lead_to_it():
    files = SHOP | main("import shop.menu", "shop.menu.show()")
    files["shop/frames.py"] = "import sys\ndef names():\n    return sys._getframe(2).f_globals\n"
    files["shop/scan.py"] = "from shop.frames import names\ndef scan():\n    return names()\n"
    files["shop/menu.py"] = "from shop.scan import scan\ndef show():\n    return scan()\ndef _item(): pass\n"
    result = doubts(scanned(files))
    assert "can read the names" in result["shop/menu.py:_item"]
    assert result[DUTY] == ""


def test_what_doubtful_code_uses_is_never_certain_and_no_finding_of_its_own():
    files = SHOP | {"shop/rates.py": RATES + "\n# Deprecated.\ndef levy():\n    return duty()\n"}
    assert list(doubts(scanned(files))) == ["shop/rates.py:levy"]


def test_an_undeclared_name_of_a_published_application_is_likely():
    files = PROGRAM | {"tidy/rules.py": "class Rule: pass\ndef sweep(): pass\ndef _dust(): pass\n"}
    assert doubts(scanned(files)) == {"tidy/rules.py:sweep": UNDECLARED, "tidy/rules.py:_dust": ""}
    assert [each.confidence for each in found("dead-symbol", files)] == ["certain", "likely"]


def test_unreferenced_in_company_is_a_convention():
    rules = "import lexer\ndef t_plus(): pass\ndef t_minus(): pass\ndef t_times(): pass\n"
    files = SHOP | {"shop/rates.py": f"def vat(): pass\n{rules}"}
    assert "`t_*`" in doubts(scanned(files))["shop/rates.py:t_plus"]
    assert doubts(scanned(SHOP | {"shop/rates.py": f"def vat(): pass\n{rules}lexer.build()\n"})) == {}


TABS = {"main.ts": 'import { open } from "./tabs";\nopen();\n', "tabs.ts": "export function open() {}\n"}


@pytest.mark.parametrize(
    ("spare", "others", "expected"),
    [
        ("export function spare() {}", {}, ""),
        ("const spare = 1;", {"site.css": ".spare {}"}, ""),
        ("export function spare() {}", {"main.ts": TABS["main.ts"] + "go(require.cache);"}, "any module"),
        (
            "export function spare() {}",
            {"main.ts": TABS["main.ts"] + "const load = require; load(name);"},
            "any module",
        ),
        (
            "export function spare() {}",
            {"tabs.ts": "export function open() { this[k]; }\nexport function spare() {}"},
            "`this`",
        ),
        ("/** @public */\nexport function spare() {}", {}, LIVE),
        ("type Ok = true;\nconst spare: Ok = true;", {}, "compile-time check"),
        ("function spare() {}", {"tabs.test.ts": 'rewire("./tabs").__get__("spare");'}, "a string has its name"),
        ("export function spare() {}", {"tabs.stories.ts": 'import { spare } from "./tabs";\nspare();'}, ONLY_TESTS),
        ("export function spare() {}", {"testing/make.ts": 'import { spare } from "../tabs";\nspare();'}, ONLY_TESTS),
    ],
)
def test_a_typescript_definition(spare, others, expected):
    check(app(TABS | {"tabs.ts": f"{TABS['tabs.ts']}{spare}\n"} | others, main="main.ts"), "tabs.ts:spare", expected)
