import pytest

from ndx.execute.gate.diagnostics import added, diagnostics

FORMS = {
    "flake8": "./shop/{file}.py:{line}:1: F401 '{name}' imported but unused",
    "mypy": 'shop/{file}.py:{line}: error: Name "{name}" is not defined  [name-defined]\nshop/a.py:1: note: See',
    "pyright": '/p/{file}.py\n  /p/{file}.py:{line}:5 - error: "{name}" is not defined (reportUndefinedVariable)',
    "ruff": "F401 [*] `{name}` imported but unused\n --> shop/{file}.py:{line}:8\n  |\n{line} | import {name}",
    "tsc": "src/{file}.ts({line},7): error TS2304: Cannot find name '{name}'.",
    "eslint": "\n/p/src/{file}.js\n  {line}:7  error  '{name}' is never used  no-unused-vars\n\n\u2716 1 problem",
    "biome": "src/{file}.ts:{line}:7 lint/correctness/{name}  FIXABLE  \u2501\u2501\u2501\u2501",
    "oxlint": "  x eslint(no-unused-vars): Variable '{name}' is never used.\n   ,-[src/{file}.js:{line}:7]",
}


@pytest.mark.parametrize("tool", FORMS)
def test_a_problem_may_move_within_a_patch_but_none_may_be_added(tool):
    def found(*problems):
        return list(diagnostics("\n".join(FORMS[tool].format(file=f, line=n, name=name) for f, n, name in problems)))

    before = found(("a", 3, "os"))
    touched = [f"shop/{file}.{ending}" for file in "ab" for ending in ("py", "js", "ts")]
    assert len(before) == 1
    assert added(before, found(("b", 12, "os")), touched) == []
    assert len(added(before, found(("c", 3, "os")), touched)) == 1
    assert ["sys" in each.line for each in added(before, found(("a", 3, "sys")), touched)] == [True]


def test_a_formatter_names_files():
    output = "[warn] src/a.ts\n[warn] Code style issues found.\nWould reformat: b.py\nwould reformat /p/c.py\n"
    assert [each.file for each in diagnostics(output)] == ["a.ts", "b.py", "c.py"]


def test_a_crash_is_no_diagnostic():
    output = "tests/conftest.py:3: in <module>\na.py:1: DeprecationWarning: old\n/p/a.js:3\n    at f (/p/a.js:3:5)\n"
    assert list(diagnostics(output)) == []
