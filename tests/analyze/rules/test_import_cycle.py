from ndx.model.config import RuleSettings
from tests.support.scans import found

RING = {
    "farm/__init__.py": "",
    "farm/barn.py": "import farm.field\n",
    "farm/field.py": "import os\nimport farm.pond\n",
    "farm/pond.py": "import farm.barn\nimport farm.field\n",
    "farm/gate.py": "import farm.barn\n",
}


def test_a_cycle_is_one_finding_that_shows_a_shortest_loop():
    (finding,) = found("import-cycle", RING)
    assert finding.files == ("farm/barn.py", "farm/field.py", "farm/pond.py")
    assert finding.links == (("farm/field.py", "farm/pond.py"), ("farm/pond.py", "farm/field.py"))
    assert [location[:2] for location in finding.locations] == [("farm/field.py", 2), ("farm/pond.py", 2)]
    assert (finding.size, finding.severity, finding.scope) == (3, "critical", "farm")
    assert finding.subjects == ("barn.py", "field.py", "pond.py")


def test_a_loop_that_needs_a_lazy_import_is_less_severe():
    (finding,) = found("import-cycle", {"a.py": "import b\n", "b.py": "def f():\n    import a\n"})
    assert finding.severity == "warning"
    assert finding.locations[1].note == "imports a.py lazily"


def test_the_loop_that_runs_on_load_is_shown_before_a_shorter_lazy_one():
    files = {"a.py": "import b\n", "b.py": "import c\ndef f():\n    import a\n", "c.py": "import a\n"}
    (finding,) = found("import-cycle", files)
    assert finding.text == "Import cycle: a.py → b.py → c.py → a.py"


def test_type_only_imports_and_main_guards_close_no_cycle():
    for closing in ("from typing import TYPE_CHECKING\nif TYPE_CHECKING:", 'if __name__ == "__main__":'):
        assert found("import-cycle", {"a.py": "import b\n", "b.py": f"{closing}\n    import a\n"}) == []


def test_the_hash_does_not_depend_on_lines():
    shifted = RING | {"farm/pond.py": "\n\n" + RING["farm/pond.py"]}
    assert found("import-cycle", shifted)[0].hash == found("import-cycle", RING)[0].hash


def test_code_that_is_not_the_projects_own_gets_no_finding():
    for folder in ("tests", "vendor", "examples"):
        assert found("import-cycle", {f"{folder}/{path}": text for path, text in RING.items()}) == []
    assert found("import-cycle", RING, exclude=("farm/",)) == []


def test_a_cycle_of_dead_files_waits_for_their_deletion():
    files = {"main.py": "if __name__ == '__main__':\n    pass\n", "old/__init__.py": ""}
    files |= {"old/a.py": "import old.b\n", "old/b.py": "import old.a\n"}
    assert [finding.severity for finding in found("import-cycle", files)] == ["info"]
    kept = found("import-cycle", files, rules={"dead-module": RuleSettings(enabled=False)})
    assert [finding.severity for finding in kept] == ["critical"]
