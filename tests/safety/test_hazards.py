"""Programs in which a tempting fix changes the result. `<<hazard|harmless>>` marks where each differs from its twin."""

import re

import pytest

from tests.support.behaviour import PYTHON, assert_fixed, assert_kept

_CHOICE = re.compile(r"<<(.*?)\|(.*?)>>", re.DOTALL)
MAIN = "from app import core\ndef result(): return core.run()\n"


def asks_for(name, call="()"):
    """`leaf.py`, which reaches back into `core.py`, and whose own function cannot move."""
    return f"def go():\n    from app.core import {name}\n    return {name}{call}, bool(__file__)\n"


def core(text):
    return f"from app.leaf import go\n{text}def run(): return go()\n"


def moving(definitions, name, call="()", **others):
    return {"core": core(definitions), "leaf": asks_for(name, call), **others}


def hoisting(on_load, set_up, **others):
    """`leaf.py` imports `core.py` late, after `main.py` has set something up."""
    return {
        "core": f"from app.leaf import same\n{on_load}\ndef run(): return same(RATE), bool(__file__)\n",
        "leaf": "def same(x): return x\n" + asks_for("run"),
        "main": f"from app.leaf import go\ndef result():\n    {set_up}\n    return go()\n",
        **others,
    }


def copies(first="pass", name="total"):
    body = f"    {first}\n    found = 0\n    for item in items:\n        found += item * RATE\n"
    body += "    if found < 0:\n        raise ValueError(found, items[0], items[-1])\n"
    return f"from app.rates import RATE\ndef {name}(items):\n{body}    return round(found, len(items) + 1)\n"


def merging(first, second, result):
    return {
        "a": first,
        "b": second,
        "rates": "RATE = 1\n",
        "main": f"from app import a, b\ndef result(): return {result}\n",
    }


def mocking(patch):
    test = (
        f"from unittest.mock import patch\nfrom app import core\nMODULE = 'app.core'\n"
        f"mocked = <<{patch}|patch('os.sep', '/')>>\n"
    )
    probe = "__import__('tests.test_rate').test_rate.mocked.start() and 0, main.result()"
    test = test.replace("MODULE = 'app.core'\n", "<<MODULE = 'app.core'|>>\n")
    return moving("import math\nRATE = 1\ndef rate(): return math.floor(RATE)\n", "rate") | {
        "tests/test_rate": test,
        "probe": probe,
    }


def annotating(reading):
    return {
        "core": "from app.leaf import Part\ndef make(part: Part) -> Part: return bool(__file__)\n",
        "leaf": "class Part:\n    def go(self):\n        from app.core import make\n"
        "        return make(self), bool(__file__)\n",
        "main": "import functools<<, inspect|>>\nfrom app.core import make\nfrom app.leaf import Part\n"
        f"def result(): return <<{reading}|make(1)>>, Part().go()\n",
    }


BACK = "def seven():\n    from app.core import SEVEN\n    return SEVEN, bool(__file__)\n"
TABLE = "TABLE = []\ndef run(): return TABLE\n"
LATE = (
    "from app import core\ndef result():\n    first = core.run()\n    from app import leaf\n"
    "    return first, leaf.seven()\n"
)
SEVEN = "def seven(): return 7\n"
HAZARDS = {
    # An import that nothing uses
    "fills a list by +=": {
        "core": TABLE + "SEVEN = 7\nimport app.leaf\n",
        "leaf": "from app.core import TABLE\n<<TABLE += [7]|>>\ndef seven(): return TABLE, bool(__file__)\n",
        "main": LATE.replace("core.run()", "list(core.run()), core.SEVEN"),
    },
    "adds a subclass": {
        "base": "class Base: ...\n",
        "core": "import app.leaf\nfrom app.base import Base\nSEVEN = 7\n"
        "def run(): return <<len(Base.__subclasses__())|bool(Base())>>\n",
        "leaf": f"from app.base import Base\nclass One(Base): ...\n{BACK}",
        "main": LATE.replace("leaf.seven()", "leaf.seven(), bool(leaf.One())"),
    },
    "is fetched from its package": {
        "core": "import app.leaf\nSEVEN = 7\ndef run(name='le'): return <<getattr(app, name + 'af').seven()|name>>\n",
        "leaf": BACK,
        "main": LATE,
    },
    "is fetched from sys.modules": {
        "core": "import sys, app.leaf\nSEVEN = 7\n"
        "def run(name='leaf'): return <<sys.modules['app.' + name].seven()|sys.maxsize>>\n",
        "leaf": BACK,
        "main": LATE,
    },
    "loads a standard submodule": {
        "core": "import xml, app.leaf\nSEVEN = 7\ndef run(): return <<xml.sax.saxutils.escape('<')|xml.__name__>>\n",
        "leaf": f"import xml.sax.saxutils\n{BACK}",
        "main": LATE,
    },
    "is found among the loaded modules": {
        "core": "import sys, app.leaf\nSEVEN = 7\ndef run(): return <<'app.le' + 'af' in sys.modules|sys.maxsize>>\n",
        "leaf": BACK,
        "main": LATE,
    },
    "takes a name that its module computes": {
        "state": "MADE = []\n<<def __getattr__(name): return MADE.append(name)|engine = 1>>\n",
        "core": "import app.leaf\nfrom app.state import MADE\nSEVEN = 7\ndef run(): return 'engine' in MADE\n",
        "leaf": f"from app.state import engine\n{BACK}".replace("SEVEN, ", "SEVEN, engine, "),
        "main": LATE,
    },
    # A definition that nothing uses
    "takes from an iterator": {
        "core": "_rows = <<reversed|list>>([1, 7])\n_head = dict(zip('k', _rows))\ndef run(): return [*_rows]\n"
    },
    "gives a defaultdict a key": {
        "core": "<<from collections import defaultdict\nSEEN = defaultdict(int)|SEEN = {7: 0}>>\n"
        "_zero = SEEN[7]\ndef run(): return [*SEEN]\n"
    },
    "rebinds a global in a comprehension": {
        "core": "most = 0\n_all = [<<(most := n)|n>> for n in (1, 7)]\ndef run(): return most\n"
    },
    "loads a submodule for another file": {
        "core": "import logging.handlers\nfrom app import leaf\ndef _old(): return logging.handlers\n"
        "def run(): return leaf.run()\n",
        "leaf": "import logging\ndef run(): return <<logging.handlers.MemoryHandler(7).capacity|logging.INFO>>\n",
    },
    "is read from locals()": {"core": "A = 7\nALL = <<dict(locals())|{chr(65): 1}>>\ndef run(): return ALL[chr(65)]\n"},
    "is read from its class's module": {
        "core": f"import sys\n{SEVEN}class Job:\n"
        f"    def get(self, name): return <<getattr(sys.modules[self.__module__], name)()|sys.maxsize>>\n"
        "def run(): return Job().get('se' + 'ven')\n"
    },
    "is located by a prefix": {
        "core": "<<import pydoc|>>\ndef run(end='af'): return <<pydoc.locate(f'app.le{end}').run()|end>>\n",
        "leaf": "def run(): return 7\n",
    },
    "is read by its file's path": {
        "core": "RETRIES = 3\ndef run(): return 1\n",
        "main": "<<import runpy|>>\n" + MAIN.replace("run()", "run(), <<len(runpy.run_path(core.__file__))|0>>"),
    },
    "is found in its package's folder": {
        "core": "import os, app\ndef run(): return <<sorted(os.listdir(app.__path__[0]))|os.sep, app.__doc__>>\n",
        "spelling": "LIMIT = 5\n",
    },
    "is called by unittest": {
        "core": "import unittest\nSEEN = []\ndef <<setUpModule|set_up>>(): SEEN.append(1)\n"
        "class Health(unittest.TestCase):\n    def runTest(self): ...\n"
        "def run(): return unittest.TestSuite([Health()]).run(unittest.TestResult()).testsRun, SEEN\n"
    },
    "is named in an old pickle": {
        "core": "def run(): ...\n",
        "old": "class Cart: ...\n",
        "main": f"import os<<, pickle|>>\n{MAIN}",
        "probe": "<<callable(main.pickle.loads(b'capp.old\\nCart\\n.'))|main.result()>>",
    },
    "is listed among its module's annotations": {
        "core": "RETRIES: int = 3\ndef run(): return <<list(__annotations__)|[]>>\n",
    },
    # A definition that would move
    "reads a class's attribute after it is set": moving(
        "from app.state import Config\n<<Config.rate = 7|>>\nRATE = Config.rate\n",
        "RATE",
        "",
        state="class Config:\n    rate = 1\n",
    ),
    "needs a module from a path that is added on load": moving(
        "<<import sys\nsys.path.append('extra')\nimport plus|from app import plus>>\ndef rate(): return plus.seven()\n",
        "rate",
        **{"<<extra|app>>/plus": SEVEN},
    ),
    "is set through globals()": moving("RATE = 1\ndef rate(): return RATE\n<<globals().update(RATE=7)|>>\n", "rate"),
    "reads a table after it is filled": moving(
        "from app.state import RATES, set_up\nset_up()\ndef rate(a=RATES['a']): return a\n",
        "rate",
        state="RATES = {'a': 1}\ndef set_up(): <<RATES['a'] = 7|pass>>\n",
    ),
    "is computed after the precision is set": moving(
        "import decimal\n<<decimal.getcontext().prec = 1|>>\nRATE = decimal.Decimal(20) / 3\n", "RATE", ""
    ),
    "has a default that was replaced on load": moving(
        "import sys\n<<sys.argv = [7]|>>\ndef first(words=sys.argv): return words[0]\n", "first"
    ),
    "reads the environment after another file sets it": moving(
        "import os, app.env\nRATE = os.getenv('RATE')\n", "RATE", "", env="import os\n<<os.environ['RATE'] = '7'|>>\n"
    ),
    "uses a built-in name that a star import replaces": moving(
        "<<from math import *|>>\ndef area(): return pow(3, 2)\n", "area"
    ),
    "has a built-in name planted in its module": moving("def size(): return len('a')\n", "size")
    | {"main": MAIN.replace("return", "return <<setattr(core, 'len', str)|0>>,")},
    "is known by its module": moving("def job(): ...\n", "job", "<<.__module__|()>>"),
    "is known by its class's module": moving(
        "class Job:\n    def key(self): return <<type(self).__module__|7>>\n", "Job", "().key()"
    ),
    "shows its module in a traceback": {
        "core": core("class RefusedError(Exception): ...\n"),
        "leaf": "<<from traceback import format_exception_only as show|show = str>>\n"
        + asks_for("RefusedError").replace("RefusedError()", "show(RefusedError())"),
    },
    "logs its file's name": moving("import logging\ndef note(): logging.getLogger('app').warning('paid')\n", "note")
    | {
        "main": f"import logging, sys\n{MAIN}".replace(
            "return", "return logging.basicConfig(stream=sys.stdout, format='%(<<module|name>>)s'),"
        )
    },
    "is filled by a decorator": moving(
        "TABLE = []\ndef add(function):\n    TABLE.append(function())\n<<@add\ndef seven(): return 7|>>\n", "TABLE", ""
    )
    | {
        "probe": "__import__('app.leaf').leaf.go()",
        "main": "def result():\n    from app.core import add, run\n    return run(), add(int)\n",
    },
    "is filled by its subclasses": moving(
        "TABLE = []\n<<class Base:\n    def __init_subclass__(cls): TABLE.append(7)\nclass One(Base): ...|>>\n",
        "TABLE",
        "",
    )
    | {
        "probe": "__import__('app.leaf').leaf.go()",
        "main": "def result():\n    from app.core import run\n    return run()\n",
    },
    "numbers itself": moving(
        "class Field:\n    made = 5\n    def __init__(self):\n        <<Field.made += 1|pass>>\n"
        "        self.n = Field.made\nFIRST = Field()\nSECOND = Field()\n",
        "SECOND",
        ".n",
    ),
    "is replaced by a star import": moving(
        "from app.slow import seven\n<<from app.fast import *|>>\n", "seven", slow="def seven(): return 1\n", fast=SEVEN
    ),
    "is mocked by a computed name": mocking("patch(f'{MODULE}.RATE', 7)"),
    "is mocked by a keyword": mocking("patch.multiple(core, RATE=7)"),
    "is mocked by way of another module": mocking("patch('app.user.core.RATE', 7)")
    | {"user": "from app import core\n"},
    "is mocked on its module": mocking("patch.object(core, 'RATE', 7)"),
    "uses what is mocked through its module": mocking("patch('app.core.math.floor', return_value=7)"),
    # A module that would load sooner
    "reads the environment": hoisting(
        "import os\nRATE = <<os.getenv('RATE')|os.sep>>", "import os; os.environ['RATE'] = '7'"
    ),
    "reads the working folder": hoisting(
        "from pathlib import Path\nRATE = Path(<<|__file__>>).absolute().name", "import os; os.chdir('app')"
    ),
    "copies a function that is replaced": hoisting(
        "<<from time import time|time = int>>\nRATE = time is int", "import time; time.time = int"
    ),
    "makes a logger": hoisting(
        "<<import logging\nRATE = type(logging.getLogger('a')).__name__|RATE = 1>>",
        "import logging; logging.setLoggerClass(type('Audit', (logging.Logger,), {}))",
    ),
    "needs a module of another system": hoisting("<<import winreg|import math>>\nRATE = 1", "pass")
    | {"probe": "<<'loads'|main.result()>>"},
    "copies a global": hoisting(
        "from app.state import RATE",
        "from app import state; state.start()",
        state="RATE = None\ndef start():\n    <<global RATE|>>\n    RATE = 7\n",
    ),
    "needs a package that is not installed": {
        "core": core("<<import absent|>>\ndef heavy(): return <<absent.work()|1>>\n"),
        "leaf": SEVEN + asks_for("heavy"),
        "tests/test_core": "from app.core import run\nrun()\n",
        "main": "from app.leaf import seven as result\n",
    },
    "has its class printed from a call": {
        "core": core("class Money: pass\n"),
        "leaf": "def go():\n    from app.core import Money\n"
        "    return <<str(type(Money()))|bool(Money())>>, bool(__file__)\n",
    },
    "is patched by its module's name": moving("def send(): return 1\ndef deliver(): return send()\n", "deliver")
    | {
        "main": "from unittest import mock\nfrom app import core\n"
        "def result():\n    with mock.patch(<<core.__name__ + '.send'|'os.sep'>>, int): return core.run()\n"
    },
    # A package that would be passed by
    "is replaced on the package": {
        "app/__init__": "from app.base import price\nfrom app.core import run\n",
        "base": "def price(): return 1\n",
        "core": "import app\ndef run(): return app.price()\n",
        "main": "import app\ndef sale(target): <<target.price = int|pass>>\n"
        "def result(): return sale(<<app|1>>), app.run(), app.price()\n",
    },
    # An annotation that would be erased
    "is read from a signature": annotating("inspect.signature(make).return_annotation.__name__"),
    "is read from the arguments": annotating("inspect.getfullargspec(make).annotations['part'].__name__"),
    "is read to dispatch": annotating("bool(functools.singledispatch(str).register(make))"),
    # A copy that would be merged
    "reads a global that is assigned again": merging(
        copies(), copies() + "def rise():\n    <<global RATE|>>\n    RATE = 7\n", "b.rise(), a.total([1]), b.total([1])"
    ),
    "counts its calls": merging(
        *[copies("<<total.calls = items[0] = getattr(total, 'calls', 0) + 1|pass>>")] * 2, "a.total([0]), b.total([0])"
    ),
    "is asked for its name": merging(
        copies(), copies(name="gross"), "a.total([1]), <<[f.__name__ for f in [b.gross]]|b.gross([1])>>"
    ),
    "has another format": merging(
        copies("print(f'{7:.1f}')"), copies("print(f'{7:.<<2|1>>f}')"), "a.total([]), b.total([])"
    ),
    "shows its local names": merging(
        copies("print(<<[*locals()]|1>>)"),
        copies("print(<<[*locals()]|1>>)").replace("items", "xs"),
        "a.total([]), b.total([])",
    ),
    "is told from its twin": merging(copies(), copies(), "<<len({a.total, b.total})|a.total([]), b.total([])>>"),
}


def program(case, choice):
    """The files are modules of `app`, unless they have a folder. `main` defines `result`."""
    chosen = {_CHOICE.sub(choice, name): _CHOICE.sub(choice, text) for name, text in case.items()}
    main, probe = chosen.pop("main", MAIN), chosen.pop("probe", "main.result()")
    files = {f"{name}.py" if "/" in name else f"app/{name}.py": text for name, text in chosen.items()}
    files = {"app/__init__.py": "", "main.py": f"{main}if __name__ == '__main__': print(result())\n"} | files
    return files, [*PYTHON, f"import main; print({probe})"]


@pytest.mark.parametrize("name", HAZARDS)
def test_a_hazard_changes_nothing_and_its_harmless_twin_is_fixed(name, tmp_path):
    assert_kept(tmp_path / "hazard", *program(HAZARDS[name], r"\1"))
    assert_fixed(tmp_path / "twin", *program(HAZARDS[name], r"\2"))
