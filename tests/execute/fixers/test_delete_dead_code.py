import pytest

from tests.support.fixing import fix

MAIN = {"main.py": "from app.work import run\n\nif __name__ == '__main__':\n    run()\n", "app/__init__.py": ""}
RUN = "def run():\n    return 1\n"


@pytest.mark.parametrize(
    "text",
    [
        "import math\nROOT = math.sqrt(2)\n",
        "from pathlib import Path\nHERE = Path(__file__).resolve().parent\n",
        "PLAIN = 'a-b'.replace('-', '')\n",
        "from dataclasses import dataclass\n@dataclass\nclass Row:\n    n: int\nEMPTY = Row(0)\n",
    ],
)
def test_a_module_that_only_works_out_values_does_no_work(text):
    fix(MAIN | {"app/work.py": RUN, "app/old.py": text}, None).expect({"app/old.py": None})


def test_dead_definitions_go_with_their_helpers_comments_and_imports():
    work = """
        from __future__ import annotations

        import math
        import os

        # ---- sums ----


        def _half(n):
            return math.floor(n / 2)


        # No longer called.
        def quarter(n):
            return _half(_half(n))


        # The one that matters.
        def run():
            return os.sep
        """
    outcome = fix(MAIN | {"app/work.py": work}, None)
    expected = "from __future__ import annotations\n\nimport os\n\n# ---- sums ----\n\n\n# The one that matters.\n"
    outcome.expect({"app/work.py": expected + "def run():\n    return os.sep\n"})


def test_a_dead_module_goes_with_its_stub_and_what_only_it_used():
    files = {
        "app/work.py": RUN + "\n\ndef legacy():\n    return 2\n",
        "app/fax.py": "from app.modem import dial\nfrom app.work import legacy\n\n\ndef fax(): dial, legacy\n",
        "app/fax.pyi": "def fax() -> int: ...\n",
        "app/modem.py": "def dial(): ...\n",
    }
    outcome = fix(MAIN | files, None)
    outcome.expect({"app/fax.py": None, "app/fax.pyi": None, "app/modem.py": None, "app/work.py": RUN})
    assert len(outcome.patches) == 1


@pytest.mark.parametrize(
    ("extra", "others"),
    [
        ("from web import route\n@route\ndef spare(): ...", {}),
        ("from jobs import schedule\nspare = schedule()", {}),
        ("class Base:\n    def __init_subclass__(cls): ...\nclass Spare(Base): ...", {}),
        ("from threading import Thread\nclass Job(Thread):\n    def run(self): ...\nJob().start()", {}),
        ("def spare(): ...", {"deploy.yml": "command: app.work:spare"}),
        ("def do_spare(): ...\ndef call(n): return globals()['do_' + n]\nprint(call)", {}),
        ("def spare(): ...", {"pyproject.toml": "[project]\nname = 'app'"}),
        ("def spare(): ...", {"tests/conftest.py": "from app.work import spare\n"}),
        ("def __getattr__(name): ...", {}),
        ("", {"app/admin.py": "import django\n", "app/templatetags/money.py": "def cents(): ...\n"}),
    ],
)
def test_what_may_be_used_in_a_way_that_no_import_shows_stays(extra, others):
    assert fix(MAIN | {"app/work.py": f"{RUN}{extra}\n"} | others, None).changed == {}


def test_both_arms_of_a_fallback_import_outlive_their_last_user():
    head = "try:\n    import fast\nexcept ImportError:\n    fast = None\n\n\n"
    fix(MAIN | {"app/work.py": f"{head}def spare():\n    return fast\n\n\n{RUN}"}, None).expect(
        {"app/work.py": head + RUN}
    )


def test_files_that_are_read_and_executed_stay():
    runner = (
        "from pathlib import Path\ndef run():\n    for path in Path().rglob('r_*'):\n        exec(path.read_text())\n"
    )
    assert fix(MAIN | {"app/work.py": runner, "app/r_late.py": "FEE = 2\n"}, None).changed == {}


def test_an_import_stays_if_it_loads_a_submodule_that_is_reached_through_its_package():
    head = "import logging\nfrom logging import handlers\n\n\n"
    run = "def run():\n    return logging.handlers.QueueHandler\n"
    work = f"{head}def spare():\n    return handlers\n\n\n{run}"
    fix(MAIN | {"app/work.py": work}, None).expect({"app/work.py": head + run})
