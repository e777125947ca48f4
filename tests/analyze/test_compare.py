from ndx.analyze.compare import compare
from ndx.analyze.scanner import scan
from ndx.model.patch import Patch, Symbol
from tests.analyze.rules.test_bidirectional_coupling import zones
from tests.analyze.rules.test_duplicate_function import HEAD, WRAP, pair
from tests.support.scans import long_function, program, scanned


def verdicts(files, edits, **claims):
    """The rules of what is gone, smaller, new and worse. Without claims, two plain scans must give the same."""
    before = scanned(files)
    patch = Patch({path: text if text is None else text.encode() for path, text in edits.items()}, **claims)
    result = compare(before, scan(before.code.after(patch)), patch)
    if not claims:
        later = {path: text for path, text in (files | edits).items() if text is not None}
        assert compare(before, scanned(later)) == result
    kinds = {kind: getattr(result, kind) for kind in ("gone", "smaller", "new", "worse")}
    return {kind: [finding.rule for finding in findings] for kind, findings in kinds.items() if findings}


CYCLE = ["import-cycle"]
CHAIN = {"a.py": "import b\n", "b.py": "import a, c\n", "c.py": "import b, d\n", "d.py": "import c\n", "e.py": ""}


def test_a_cycle_that_falls_into_smaller_ones_is_smaller():
    assert verdicts(CHAIN, {"c.py": "import d\n"}) == {"smaller": CYCLE}


def test_a_cycle_goes_or_comes():
    assert verdicts(CHAIN, {"b.py": "", "d.py": ""}) == {"gone": CYCLE}
    assert verdicts(CHAIN, {"e.py": "import f\n", "f.py": "import e\n"}) == {"new": CYCLE}


def test_making_an_import_lazy_is_no_cure_and_the_reverse_is_worse():
    eager, lazy = {"b.py": "import a\n"}, {"b.py": "def f():\n    import a\n"}
    assert verdicts({"a.py": "import b\n"} | eager, lazy) == {}
    assert verdicts({"a.py": "import b\n"} | lazy, eager) == {"worse": CYCLE}


def test_drawing_a_free_file_in_is_worse_even_if_others_are_freed():
    assert verdicts(CHAIN, {"b.py": "import e\n", "e.py": "import a\n", "d.py": ""})["worse"] == CYCLE


def test_joining_two_cycles_is_worse():
    assert verdicts(CHAIN | {"c.py": "import d\n"}, {"c.py": CHAIN["c.py"]}) == {"worse": CYCLE}


def test_a_renamed_folder_changes_nothing():
    files = {"a.py": "from . import b\n", "b.py": "from . import a\n" + long_function("f", 60, 50), "__init__.py": ""}
    old, new = ({f"{folder}/{name}": text for name, text in files.items()} for folder in ("old", "new"))
    assert verdicts(old, dict.fromkeys(old) | new) == {}


def test_a_long_function_is_followed_to_another_file():
    files = {"a.py": long_function("tally", 120, 30)}
    move = {"a.py": "", "b.py": files["a.py"]}
    assert verdicts(files, move) == {}
    assert verdicts(files, move, moved_symbols={Symbol("a.py", "tally"): Symbol("b.py", "tally")}) == {}


def test_a_long_function_may_gain_a_line_but_not_many():
    files = {"a.py": long_function("tally", 120, 30)}
    assert verdicts(files, {"a.py": long_function("tally", 121, 30)}) == {}
    assert verdicts(files, {"a.py": long_function("tally", 140, 30)}) == {"worse": ["god-function"]}
    assert verdicts(files, {"a.py": long_function("tally", 110, 30)}) == {"smaller": ["god-function"]}


APP = {
    "main.py": program("from kit.saw import cut", "from kit.glue import stick", "cut()"),
    "kit/__init__.py": "",
    "kit/saw.py": "def cut(): pass\n",
    "kit/glue.py": "def stick(): pass\n",
}


def test_code_that_only_an_idle_import_kept_was_dead_already():
    assert verdicts(APP, {"main.py": program("from kit.saw import cut", "cut()")}) == {}


def test_code_that_loses_its_last_use_is_newly_dead():
    assert verdicts(APP, {"main.py": program("from kit.glue import stick")}) == {"new": ["dead-module"]}
    assert verdicts(APP, {"main.py": program("import kit.saw, kit.glue", "kit.glue.stick()")}) == {
        "new": ["dead-symbol"]
    }


def test_unused_new_code_is_new():
    assert verdicts(APP, {"kit/saw.py": APP["kit/saw.py"] + "def rip(): pass\n"}) == {"new": ["dead-symbol"]}


def test_a_fresh_copy_is_new_but_old_functions_that_turn_out_alike_are_not():
    assert verdicts(pair(HEAD + WRAP, ""), {"pkg/b.py": HEAD + WRAP}) == {"new": ["duplicate-function"]}
    assert verdicts(pair(HEAD + WRAP, "def wrap(): pass\n"), {"pkg/b.py": HEAD + WRAP}) == {}


def test_merging_one_of_three_copies_is_smaller():
    files = pair(HEAD + WRAP, HEAD + WRAP) | {"pkg/c.py": HEAD + WRAP}
    merged = {Symbol("pkg/c.py", "wrap"): Symbol("pkg/a.py", "wrap")}
    edits = {"pkg/c.py": "from pkg.a import wrap\n"}
    assert verdicts(files, edits, moved_symbols=merged) == {"smaller": ["duplicate-function"]}


def test_coupling_is_not_cured_by_evening_it_out():
    clear, even = (zones("store", "view", along=3, against=against, size=9) for against in (1, 2))
    assert verdicts(clear, even) == {"worse": ["bidirectional-coupling"]}
    assert verdicts(even, clear) == {}
    assert verdicts(clear, {"store/l0.py": ""}) == {"gone": ["bidirectional-coupling"]}
