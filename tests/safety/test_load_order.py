import pytest

from ndx.model.patch import Patch, Refusal
from ndx.safety.review import review
from tests.support.code import codebase


def refusal_of(code, patch):
    """Also where only a test could settle it."""
    found = review(code, code.after(patch), patch)
    return found if isinstance(found, Refusal) else next(iter(found), None)


FILES = {
    "main.py": "import hub\nif __name__ == '__main__':\n    hub.go()\n",
    "table.py": "ROWS = []\nLIMIT = 1\n",
    "one.py": "from table import ROWS\nROWS.append(1)\n",
    "two.py": "from table import ROWS\ndef add(n):\n    ROWS.append(n)\nadd(2)\n",
    "tune.py": "import table\ntable.LIMIT = 2\n",
    "copy_limit.py": "import table\nMOST = table.LIMIT\n",
    "idle.py": "X = 1\n",
}


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        ("import one, idle", "import one", ""),
        ("import one, idle", "import idle, one", ""),
        ("import one, tune", "import tune, one", ""),
        ("import one, idle", "import idle", "would no longer load `one.py`"),
        ("def go():\n    import one", "def go(): ...", "would no longer load `one.py`"),
        ("import one\ndef go():\n    import one", "import one\ndef go(): ...", ""),
        ("def go():\n    import one", "import one", "would now load `one.py` at once"),
        ("import one, two", "import two, one", "in the other order"),
        ("import tune, copy_limit", "import copy_limit, tune", "in the other order"),
    ],
)
def test_work_on_load_still_happens_no_sooner_and_in_order(before, after, reason):
    code, patch = codebase(FILES | {"hub.py": before}), Patch({"hub.py": after.encode()})
    refusal = refusal_of(code, patch)
    assert reason in refusal.reason if reason else refusal is None


def test_a_cycle_that_loads_in_one_order_only_keeps_that_order():
    files = {"a.py": "A = 1\nfrom b import B", "b.py": "import c\nB = 1", "c.py": "from a import A"}
    code, patch = codebase(files), Patch({"a.py": b"from b import B\nA = 1"})
    reason = refusal_of(code, patch).reason
    assert reason == "With `a.py` loaded first, `c.py` would need `A` before `a.py` has it."


def test_a_librarys_submodule_stays_an_attribute_of_its_package():
    code = codebase(
        {"kit/__init__.py": "from . import a", "kit/a.py": "from . import b", "kit/b.py": ""}, kind="library"
    )
    patch = Patch({"kit/a.py": b""})
    assert "no longer be an attribute" in refusal_of(code, patch).reason


def test_a_loader_that_takes_a_name_from_a_package_does_not_list_it():
    loader = "import pkgutil\nfrom shop.forms import Form\ndef find(path):\n    return pkgutil.iter_modules(path)\n"
    code = codebase({"shop/__init__.py": "", "shop/find.py": loader, "shop/forms/__init__.py": "Form = 1\n"})
    patch = Patch({"shop/forms/fields.py": b"X = 1\n"})
    assert refusal_of(code, patch) is None


@pytest.mark.parametrize(("init", "refused"), [("", True), ("from . import _hooks\n", False)])
def test_a_private_module_of_a_library_is_loaded_only_by_way_of_a_public_one(init, refused):
    files = {
        "shop/__init__.py": "",
        "shop/_table.py": "ROWS = []\n",
        "shop/_hooks.py": "from ._table import ROWS\nROWS.append(1)\n",
        "shop/_inner.py": "from . import _hooks\n",
        "shop/cart.py": f"{init}from . import _inner\n",
    }
    code, patch = codebase(files, kind="library"), Patch({"shop/_inner.py": b""})
    assert bool(refusal_of(code, patch)) == refused


LOGS = "import logging\nlog = logging.getLogger(__name__)\n"


@pytest.mark.parametrize(
    ("set_up", "late", "reason"),
    [
        ("logging.config.dictConfig({})", LOGS, "reads the state of the process"),
        ("logging.config.dictConfig({'disable_existing_loggers': False})", LOGS, None),
        ("os.chdir('site')", "import os\nHERE = os.path.abspath('.')\n", "reads the state of the process"),
        ("sys.stdout = None", "import sys\ndef show(out=sys.stdout): ...\n", "reads the state of the process"),
        ("os.chdir('site')", LOGS, None),
        ("os.chdir('site')", "def late(): ...\n", ""),
    ],
)
def test_a_module_is_not_loaded_before_the_set_up_that_it_comes_after(set_up, late, reason):
    hub = f"import logging.config, os, sys\ndef go():\n    {set_up}\n    import late\n"
    code, patch = codebase(FILES | {"hub.py": hub, "late.py": late}), Patch({"hub.py": f"import late\n{hub}".encode()})
    found = refusal_of(code, patch)
    if reason is None:  # a test would settle it
        assert found.must_run == (("late.py", ""),)
    else:
        assert reason in found.reason if reason else found is None


@pytest.mark.parametrize(
    ("tests", "is_missed"),
    [
        ("import pytest\n@pytest.fixture\ndef shop(): ...", False),
        ("import unittest\nclass Shop(unittest.TestCase): ...", False),
        ("import os\nos.environ['MODE'] = 'test'", True),
    ],
)
def test_a_program_does_not_miss_the_declaration_of_tests(tests, is_missed):
    code, patch = codebase(FILES | {"hub.py": "import conftest", "conftest.py": tests}), Patch({"hub.py": b""})
    assert bool(refusal_of(code, patch)) == is_missed
