import json

import pytest

from tests.support.scans import LIBRARY, dead, found, program, scanned

APP = {
    "main.py": program("from post.stamps import price", "price()"),
    "post/__init__.py": "",
    "post/stamps.py": "def price():\n    return 1\n",
}
OLD_FILE = APP | {"post/telegram.py": "def wire():\n    return 2\n"}
OLD_FUNCTION = APP | {"post/stamps.py": "def price():\n    return 1\n\ndef franking():\n    return 2\n"}


def main_with(*lines):
    return {"main.py": program("from post.stamps import price", "price()", *lines)}


def test_a_file_is_dead_with_its_stub_and_with_what_only_it_imports():
    files = OLD_FILE | {
        "post/telegram.py": "import post.morse, post.stamps\n",
        "post/telegram.pyi": "",
        "post/morse.py": "DOT = 1\n",
    }
    assert {finding.files: finding.text for finding in found("dead-module", files)} == {
        ("post/telegram.py", "post/telegram.pyi"): "post/telegram.py is unused: nothing imports or names it",
        ("post/morse.py",): "post/morse.py is unused: only dead code imports it (post/telegram.py)",
    }


def test_an_index_file_goes_only_with_its_whole_folder():
    files = APP | {"post/pigeon/__init__.py": "", "post/pigeon/loft.py": "PERCHES = 4\n"}
    assert dead(scanned(files)) == {"post/pigeon/__init__.py", "post/pigeon/loft.py"}
    assert dead(scanned(files | {"post/pigeon/map.svg": ""})) == {"post/pigeon/loft.py"}


def test_definitions_that_only_use_each_other_are_dead():
    text = "def price():\n    return 1\nRATE = 2\ndef odd():\n    return even()\ndef even():\n    return odd() + RATE\n"
    result = scanned(APP | {"post/stamps.py": text})
    assert dead(result) == {"post/stamps.py:RATE", "post/stamps.py:odd", "post/stamps.py:even"}
    assert "The variable RATE in post/stamps.py is used only by dead code" in [each.text for each in result.findings]


def test_the_plain_cases_are_dead():
    assert dead(scanned(OLD_FILE)) == {"post/telegram.py"}
    assert dead(scanned(OLD_FUNCTION)) == {"post/stamps.py:franking"}


NOTEBOOK = json.dumps({"cells": [{"source": "import post\nwire()\nfranking()"}]})


@pytest.mark.parametrize(
    "change",
    [
        {"tests/test_old.py": "import post.telegram\n"},
        {"vendor/old.py": "import post.telegram\n"},
        {"broken.py": "import post.telegram\ndef (:\n"},
        {"Makefile": "send:\n\tpython -m post.telegram\n"},
        {"send.ps1": "python post\\telegram.py".encode("utf-16")},
        {"study.ipynb": NOTEBOOK},
        {"post/telegram.py": "import atexit\natexit.register(print)\n"},
        {"post/telegram.py": program("X = 1")},
        {"post/telegram.py": "from post.stamps import price\n"},
        {"post/telegram.py": "# Deprecated: use post.stamps.\nRATE = 1\n"},
        main_with('HINT = "try: python -m post.telegram now"'),
        main_with('SENDER = "post.telegram:send"'),
        main_with("import importlib", "importlib.import_module('post.' + input())"),
    ],
    ids=str,
)
def test_a_file_is_spared(change):
    assert "post/telegram.py" not in dead(scanned(OLD_FILE | change))


def test_a_word_that_merely_equals_its_name_does_not_spare_a_file():
    assert dead(scanned(OLD_FILE | main_with("price().telegram"))) == {"post/telegram.py"}


def test_a_folder_that_is_named_but_never_imported_from_may_be_loaded_whole():
    files = APP | {"post/routes/north.py": "STOPS = 1\n"}
    assert dead(scanned(files)) == {"post/routes/north.py"}
    assert dead(scanned(files | main_with('load_all("routes")'))) == set()


@pytest.mark.parametrize(
    "change",
    [
        {"README.md": "Call `franking` for bulk mail."},
        {"study.ipynb": NOTEBOOK},
        {"state.pickle": b"\x80\x04\x8c\x08franking\x94"},
        {"tests/test_old.py": "from post.stamps import franking\n"},
        {"service.ini": "rates = post.stamps\n"},
        {"post/stamps.py": OLD_FUNCTION["post/stamps.py"].replace("return 1", "return globals()[input()]")},
        {"post/stamps.py": "import web\n" + OLD_FUNCTION["post/stamps.py"].replace("def fr", "@web.route\ndef fr")},
        {"post/stamps.py": "import web\ndef price(): pass\nclass Franking(web.View): pass\n"},
        {"post/stamps.py": "def price(): pass\ndef franking(): warn(DeprecationWarning)\n"},
        main_with('run("franking")'),
        main_with("import post", "getattr(post.stamps, input())"),
        main_with("from post.desk import stamps", "register(stamps)") | {"post/desk.py": "from post import stamps\n"},
        main_with('configure("post.stamps")'),
        main_with("from post import stamps", "getattr(stamps, input())"),
        main_with("from post import stamps", "register(stamps)"),
        main_with("from post.stamps import *"),
    ],
    ids=str,
)
def test_a_definition_is_spared(change):
    assert dead(scanned(OLD_FUNCTION | change)) == set()


@pytest.mark.parametrize(
    "change",
    [
        main_with("from post import stamps", "stamps.price()"),
        {"README.md": "Prices are in post/stamps.py"},
        {"locale/de.po": "#: franking\n", "locales/de.json": '{"franking": 1}'},
    ],
    ids=str,
)
def test_a_definition_is_not_spared(change):
    assert dead(scanned(OLD_FUNCTION | change)) == {"post/stamps.py:franking"}


def test_a_name_may_be_built_from_a_prefix():
    files = APP | {"post/stamps.py": "def price(): pass\ndef on_sale(): pass\n"}
    assert dead(scanned(files)) == {"post/stamps.py:on_sale"}
    assert dead(scanned(files | main_with('dispatch(f"on_{input()}")'))) == set()


def test_subclasses_may_be_found_through_their_base():
    files = APP | {"post/stamps.py": "class Stamp: pass\nclass Airmail(Stamp): pass\ndef price(): return Stamp\n"}
    assert dead(scanned(files)) == {"post/stamps.py:Airmail"}
    assert dead(scanned(files | main_with("price().__subclasses__()"))) == set()


def test_a_library_has_only_private_dead_code():
    private = {"post/_draft.py": "NOTE = 1\n", "post/stamps.py": "def franking(): pass\ndef _glue(): pass\n"}
    files = {**OLD_FILE, **LIBRARY, **private, "main.py": ""}
    assert dead(scanned(files)) == {"post/_draft.py", "post/stamps.py:_glue"}


def test_with_no_entry_point_nothing_is_dead_and_the_scan_says_so():
    files = {path: text for path, text in OLD_FILE.items() if path != "main.py"}
    result = scanned(files)
    assert dead(result) == set()
    assert result.notes[0].startswith("No entry point was found in the 3 .py files of this project")
    assert dead(scanned(files, entry_points=("post/stamps.py",))) == {"post/telegram.py"}


def test_when_most_files_seem_dead_an_entry_point_was_missed():
    result = scanned(APP | {f"post/page{number}.py": f"PAGE{number} = 1\n" for number in range(10)})
    assert dead(result) == set()
    assert result.notes[0].startswith("No entry point reaches most of")


def test_an_excluded_file_is_not_reported_and_its_uses_count():
    files = OLD_FUNCTION | {"post/telegram.py": "from post.stamps import franking\nSEND = franking\n"}
    assert dead(scanned(files)) == {"post/telegram.py", "post/stamps.py:franking"}
    assert dead(scanned(files, exclude=("telegram.py",))) == set()


@pytest.mark.parametrize("count", [3, 150])
def test_a_chain_of_private_helpers_is_live_from_another_file_however_long(count):
    chain = "".join(f"def _step{n}():\n    return _step{n + 1}()\n" for n in range(count)) + f"_step{count} = int\n"
    files = main_with("import post.steps", "post.steps._step0()") | {"post/steps.py": chain + "_step = 1\n"}
    assert dead(scanned(APP | files)) == {"post/steps.py:_step"}


def test_a_module_that_a_factory_in_its_package_imports_is_not_held_whole():
    factory = "def create():\n    from . import stamps\n    return stamps.price()\n"
    files = OLD_FUNCTION | {"main.py": program("from post import create", "create()"), "post/__init__.py": factory}
    assert dead(scanned(files)) == {"post/stamps.py:franking"}


def test_a_neighbour_is_not_taken_for_a_piece_of_a_built_name():
    files = APP | {"post/stamps.py": "_OLD_WIDTH = 1\n_WIDTH = 2\ndef price():\n    return _WIDTH\n"}
    assert dead(scanned(files)) == {"post/stamps.py:_OLD_WIDTH"}
