"""The verdict on a patch, from what the gate saw. The doubts are given, so that no static step decides instead."""

from dataclasses import replace

import pytest

from ndx.adapters.git.checkout.checkout import open_checkout
from ndx.analyze.scanner import scan
from ndx.execute.fixers.catalog import codemods
from ndx.execute.gate.examiner import Examiner
from ndx.execute.gate.improvement import Improvement
from ndx.execute.gate.pipeline import Gate
from ndx.model.patch import Symbol
from ndx.report.commit_message import commit_message
from ndx.safety.verdict import Doubt
from tests.support.code import codebase
from tests.support.healing import HEALED, SHOP, UNITTEST, Scripted, good_fix, heal_with, patch_of
from tests.support.repository import repository

PRICES = "shop/prices.py"
SPARE = "\n\ndef spare():\n    return 1\n"
FILES = {**SHOP, PRICES: SHOP[PRICES] + SPARE}
FIX = patch_of({PRICES: HEALED[PRICES] + SPARE})


class Doubting(Examiner):
    doubts = ()

    def examine(self, patch):
        return replace(Improvement(scan(self.before.code.after(patch)), (), (), (), ()), doubts=self.doubts)


@pytest.fixture
def verify(tmp_path):
    def run(patch, *doubts, check=UNITTEST, rewritten=False):
        code, root = codebase(FILES), repository(tmp_path / "project", FILES)
        with open_checkout(root, None, None, print) as checkout, checkout.shell() as shell:
            examiner = Doubting(scan(code), (), checkout, rewritten)
            examiner.doubts = doubts
            gate = Gate.of(code, [f"echo >> {tmp_path}/runs; {check}"], shell, checkout, print)
            outcome = gate.verify(examiner, patch)
        return getattr(outcome, "evidence", None) or outcome.reason, len((tmp_path / "runs").read_text())

    return run


def running(name):
    return Doubt("It is unclear", must_run=(Symbol(PRICES, name),))


def test_a_doubt_that_loading_settles_leaves_a_fix_proven(verify):
    assert verify(FIX, Doubt("It is unclear", must_load=(PRICES,)), check="true") == ("proven", 2)


def test_a_doubt_that_a_test_settles_makes_it_tested(verify):
    assert verify(FIX, running("price")) == ("tested", 2)


def test_a_function_that_the_baseline_never_ran_needs_no_second_run(verify):
    reason = "It is unclear. A test would settle it, but no test runs `spare` in `shop/prices.py`."
    assert verify(FIX, running("spare")) == (reason, 1)


def test_a_function_has_to_run_with_the_patch_too(verify):
    bypass = patch_of({"shop/orders.py": "import shop.prices\n\n\ndef total(items):\n    return 6\n"})
    assert "no test runs `price`" in verify(bypass, running("price"))[0]


def test_a_check_that_loads_the_users_copy_is_no_evidence(verify, tmp_path):
    (tmp_path / "check.sh").write_text(f"cd {tmp_path}/project && {UNITTEST}")
    assert "no test runs `price`" in verify(FIX, running("price"), check=f"{UNITTEST}; sh {tmp_path}/check.sh")[0]


@pytest.mark.parametrize(
    ("old", "new", "outcome"),
    [
        ("PRICES[item]", "PRICES.get(item)", "tested"),
        ("return 1", "return 2", "no test runs `spare`"),
        (
            "PRICES[item]",
            "PRICES.get(item) or _guess()\n\n\ndef _guess():\n    return 0",
            "no test runs its new `_guess`",
        ),
    ],
)
def test_every_function_that_an_agent_writes_has_to_run(verify, old, new, outcome):
    assert outcome in verify(patch_of({PRICES: FILES[PRICES].replace(old, new)}), rewritten=True)[0]


def test_the_commit_says_what_the_evidence_is(tmp_path):
    (cycle,) = heal_with(repository(tmp_path, SHOP), Scripted({PRICES: [good_fix()]})).cycles
    assert "\n\nProven: " in commit_message(cycle)


# Only the check's command line calls `on_start`.
HOOKS = {
    "main.py": "from app.hooks import run\n\nif __name__ == '__main__':\n    run()\n",
    "app/__init__.py": "",
    "app/hooks.py": "def run():\n    return 1\n\n\ndef on_start():\n    return 2\n\n\ndef on_stop():\n    return 3\n",
}


def test_a_dead_function_that_ran_stays_and_its_dead_neighbour_goes(tmp_path):
    root = repository(tmp_path, HOOKS)
    check = "python -c 'import app.hooks; app.hooks.on_start()'"
    result = heal_with(root, *codemods(["delete-dead-code"]), checks=(check,))
    assert [each.reason for each in result.rejected] == [
        "`on_start` in `app/hooks.py` is in use: it runs in the project's checks."
    ]
    assert (root / "app/hooks.py").read_text() == HOOKS["app/hooks.py"].partition("\n\ndef on_stop")[0]
    later = heal_with(root, *codemods(["delete-dead-code"]), checks=())
    assert (later.cycles, later.left) == ((), ())


def test_code_that_only_tests_use_can_go_with_them_and_the_next_fix_is_not_blamed(tmp_path):
    tested = "import unittest\nfrom app.hooks import on_stop\n\n\nclass Stop(unittest.TestCase):\n"
    tested += "    def test_stop(self):\n        self.assertEqual(on_stop(), 3)\n"
    other = tested.replace("on_stop", "run").replace("3", "1")
    root = repository(tmp_path, {**HOOKS, "test_stop.py": tested, "test_run.py": other})
    code = codebase({**HOOKS, "test_stop.py": tested, "test_run.py": other})
    hooks = HOOKS["app/hooks.py"].partition("\n\ndef on_stop")[0]
    first = patch_of(
        {"app/hooks.py": hooks, "test_stop.py": None},
        removed_symbols=frozenset({Symbol("app/hooks.py", "on_stop")}),
        removed_tests=frozenset({"test_stop.py"}),
    )
    with open_checkout(root, None, None, print) as checkout, checkout.shell() as shell:
        gate = Gate.of(code, [UNITTEST], shell, checkout, print)
        verified = gate.verify(Doubting(scan(code), (), checkout, False), first)
        assert verified.claims[-1].endswith("passes (1 test).")
        checkout.commit(first, {}, "Remove it")
        second = patch_of({"app/hooks.py": hooks + "# Done.\n"})
        assert gate.verify(Doubting(verified.improvement.scan, (), checkout, False), second).evidence == "proven"


def test_a_secret_in_a_load_error_reaches_no_commit(tmp_path, monkeypatch):
    monkeypatch.setenv("DATABASE", "hunter2-hunter2")
    failing = "import os\n\nraise OSError(os.environ['DATABASE'])\n"
    root = repository(tmp_path, {**SHOP, PRICES: SHOP[PRICES] + failing})
    fixer = Scripted({PRICES: [patch_of({PRICES: HEALED[PRICES] + failing})]})
    (cycle,) = heal_with(root, fixer).cycles
    assert "could not be loaded alone" in cycle.verified[2] and "hunter2" not in commit_message(cycle)
