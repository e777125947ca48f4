import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ndx.analyze.compare import compare
from ndx.analyze.scanner import scan
from ndx.model.patch import Patch
from tests.support.scans import program, scanned

MIXED = {
    "main.py": program("from desk.lamp import on", "on()"),
    "desk/__init__.py": "",
    "desk/lamp.py": "def on(): pass\ndef dim(): pass\n",
    "package.json": '{"private": true, "main": "web/main.js"}',
    "web/main.js": 'import "./menu.js";\n',
    "web/menu.js": 'import "./main.js";\n',
    "NOTES.md": "Nothing yet.\n",
}


@pytest.mark.parametrize(
    "edits",
    [
        {"desk/lamp.py": "import main\ndef on(): pass\n"},
        {"web/menu.js": "export const open = 1;\n"},
        {"NOTES.md": "Call `dim` at night.\n"},
        {"NOTES.md": None, "desk/fan.py": "SPEED = 1\n"},
        {"package.json": '{"private": true, "main": "web/other.js"}', "web/other.js": ""},
    ],
    ids=str,
)
def test_a_scan_after_a_patch_equals_a_fresh_one(edits):
    before = scanned(MIXED)
    patch = Patch({path: text if text is None else text.encode() for path, text in edits.items()})
    fresh = scanned({path: text for path, text in (MIXED | edits).items() if text is not None})
    assert scan(before.code.after(patch)).findings == fresh.findings != before.findings
    assert scan(before.code).findings == before.findings


FOLDERS = ["", "a/", "a/b/", "src/a/", "lib/", "tests/", "_/", "é (1)/", ".x/"]
NAMES = ["__init__.py", "main.py", "m.py", "m.pyi", "n.py", ".py", "index.js", "m.ts", "m.d.ts", "-.js", "notes.txt"]
LINES = [
    *("import a.m", "from a.b import *", "from . import m, n", "from ..m import f", "import m as f", "f(m)"),
    *("def f(): return g", "class g(f): pass", "if __name__ == '__main__': f()", "def ("),
    *("import {f} from './m'", "export * from '../index.js'", "export function f() {}", "import * as m from './m'"),
]
PATHS = st.builds(str.__add__, st.sampled_from(FOLDERS), st.sampled_from(NAMES))
PROJECTS = st.dictionaries(PATHS, st.lists(st.sampled_from(LINES), max_size=4).map("\n".join), max_size=12)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(PROJECTS, PROJECTS)
def test_any_project_can_be_scanned_and_compared(files, edits):
    before, after = scanned(files, layers=("a", "lib")), scanned(files | edits, layers=("a", "lib"))
    assert sorted(path for zone in after.zones for path in zone.files) == list(after.code.paths)
    assert len({finding.hash for finding in after.findings}) == len(after.findings)
    assert all(finding.subjects and (finding.locations or not finding.actionable) for finding in after.findings)
    assert set(compare(before, after).gone) <= set(before.findings)
    same = compare(after, after)
    assert same.gone == same.smaller == same.new == same.worse == ()
