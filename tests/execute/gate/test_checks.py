"""Checks as projects have them: red already, flaky, littering, hanging."""

import pytest

from ndx.adapters.git.checkout.checkout import open_checkout
from ndx.execute.gate.changes import Changes
from ndx.execute.gate.checks import Checks
from ndx.languages.python.toolchain.toolchain import PythonToolchain
from ndx.model.errors import NdxError
from ndx.model.shell import Command
from tests.support.code import codebase, tidy
from tests.support.healing import HEALED, SHOP, UNITTEST, Scripted, fixing_both, good_fix, heal_with, patch_of
from tests.support.repository import git, repository, state_of

PRICES = "shop/prices.py"
PYTEST = "python -m pytest -q"
# Ends the cycle, and changes what a function returns, which only a test can notice.
BAD_FIX = patch_of({PRICES: HEALED[PRICES].replace("[item]", "[item] + 1")})
IS_PATCHED = f"! grep -q shop.orders {PRICES}"


@pytest.fixture
def shop(tmp_path):
    return lambda files=None: repository(tmp_path / "project", {**SHOP, **(files or {})})


@pytest.fixture(autouse=True)
def runs(tmp_path, monkeypatch):
    """A file that gets a line for each run of a check. Also makes pytest start quickly."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("RUNS", str(tmp_path / "runs"))
    return tmp_path / "runs"


def with_test(body):
    head = "import os\nimport unittest\n\n\nclass More(unittest.TestCase):\n    def test_more(self):\n"
    count = "        run = len(open(os.environ['RUNS']).readlines())\n"
    return {"tests/test_more.py": f"{head}{count}        {body}\n"}


def heal_once(root, check, patch=None):
    return heal_with(root, Scripted({PRICES: [patch or good_fix()]}), checks=(f"echo >> $RUNS; {check}",))


def test_there_is_one_baseline_and_then_one_run_for_each_good_patch(shop, runs):
    heal_with(shop(), fixing_both(), checks=("echo >> $RUNS",))
    assert runs.read_text() == "\n" * 3


def test_no_check_runs_while_there_is_nothing_to_verify(shop, runs):
    heal_with(shop(), Scripted({}), checks=("echo >> $RUNS",))
    assert not runs.exists()


@pytest.mark.parametrize("runner", [PYTEST, UNITTEST, f"env -u PYTEST_ADDOPTS {PYTEST}"])
def test_a_test_that_failed_before_blocks_no_fix_and_hides_no_new_failure(shop, runner):
    result = heal_with(
        shop(with_test("self.fail()")), Scripted({PRICES: [BAD_FIX, good_fix()]}), checks=(f"touch $RUNS; {runner}",)
    )
    assert "test_total" in result.rejected[0].reason and "test_more" not in result.rejected[0].reason
    assert result.cycles[0].verified[-1].endswith("still passes the 2 tests that passed before.")
    assert result.notes[0].startswith("1 test failed before any change: ")


@pytest.mark.parametrize(
    "check", ["echo the $((6 * 7))nd line; false", f"{UNITTEST} 2>&1 && echo $((6 * 7))nd line && false"]
)
def test_a_red_check_with_nothing_to_compare_is_set_aside_and_the_others_still_count(shop, check):
    result = heal_with(shop(), Scripted({PRICES: [BAD_FIX, good_fix()]}), checks=(check, UNITTEST))
    assert (len(result.cycles), result.checks) == (1, (UNITTEST,))
    assert result.notes[0].startswith(f"`{check}` was set aside") and "42nd line" in result.notes[0]


@pytest.mark.parametrize("check", ["no-such-program", "python -m no_such_module"])
def test_a_named_check_that_cannot_start_stops_the_run(shop, check):
    root = shop()
    before = state_of(root)
    with pytest.raises(NdxError, match=r"(?s)cannot start.*no.such"):
        heal_once(root, check)
    assert state_of(root) == before


def test_a_linter_that_is_red_already_may_find_nothing_new(shop):
    root = shop({PRICES: SHOP[PRICES] + "\n\nl = 1\nprint(l)\n"})
    good = patch_of({PRICES: HEALED[PRICES] + "\n\nl = 1\nprint(l)\n"})
    bad = patch_of({PRICES: HEALED[PRICES] + "\n\nl = 1\nprint(l);\n"})
    check = "python -m ruff check --isolated --no-cache --select E7 ."
    result = heal_with(root, Scripted({PRICES: [bad, good]}), checks=(check,))
    assert "finds a new problem: `shop/prices.py: E703" in result.rejected[0].reason
    assert result.cycles[0].verified[-1].endswith("finds no new problem; it had 1 already.")


@pytest.mark.parametrize("check", [f"{PYTEST} shop", f"{UNITTEST} discover shop", "node --test"])
def test_a_suite_without_tests_is_no_evidence(shop, check):
    result = heal_with(shop(), Scripted({PRICES: [good_fix()]}), checks=(check,))
    assert result.cycles[0].evidence == "proven"
    assert result.cycles[0].verified[-1] == result.notes[0] and result.notes[0].endswith("no tests ran.")


@pytest.mark.parametrize("fails_when", ["run == 2", "run > 1"], ids=["once", "from then on, with or without a patch"])
def test_a_flaky_test_is_named_and_blocks_no_fix(shop, fails_when):
    result = heal_once(shop(with_test(f"assert not {fails_when}")), UNITTEST)
    assert len(result.cycles) == 1
    assert result.notes == ("Flaky, since the same code gave different results: `tests.test_more.More.test_more`.",)


def test_a_flaky_test_does_not_excuse_a_real_failure(shop):
    result = heal_once(shop(with_test("assert run != 2")), UNITTEST, BAD_FIX)
    assert result.cycles == ()
    assert result.rejected[0].reason.endswith("now fails `tests.test_shop.ShopTest.test_total`.")
    assert "test_more" in result.notes[0]


def test_a_flaky_check_without_per_test_results_is_named(shop):
    result = heal_once(shop(), "test $(wc -l < $RUNS) != 2")
    assert len(result.cycles) == 1 and "wc -l" in result.notes[0]


def test_a_check_that_breaks_down_for_good_stops_the_run(shop):
    with pytest.raises(NdxError, match="without any patch"):
        heal_once(shop(), "test $(wc -l < $RUNS) = 1")


def test_running_fewer_tests_is_a_failure(shop):
    result = heal_once(shop(), f"if {IS_PATCHED}; then {UNITTEST} -k total; else {UNITTEST}; fi")
    assert result.rejected[0].reason.endswith("runs 1 test fewer than before.")


def test_ids_that_differ_in_every_run_are_no_loss(shop, runs):
    unstable = (
        "import os, pytest\n\n@pytest.mark.parametrize('x', [os.urandom(4).hex()])\ndef test_x(x):\n    assert x\n"
    )
    result = heal_once(shop({"tests/test_ids.py": unstable}), PYTEST)
    assert (len(result.cycles), result.notes, runs.read_text()) == (1, (), "\n\n")


def test_what_a_check_writes_enters_no_commit(shop):
    root = shop()
    heal_once(root, f"echo '# Stamp' | tee -a {PRICES} shop/stock.py > report.txt; git add -A")
    assert "Stamp" not in git(root, "show", "--format=", "HEAD")
    assert git(root, "status", "--porcelain") == ""


def test_a_patch_that_makes_a_check_hang_is_refused(shop):
    root = shop({".rex/config.yml": "limits: {check-seconds: 2}\n"})
    result = heal_once(root, f"if {IS_PATCHED}; then sleep 300; fi")
    assert "did not finish in 2 seconds" in result.rejected[0].reason


def test_a_check_that_hangs_from_the_start_is_set_aside(shop):
    result = heal_once(shop({".rex/config.yml": "limits: {check-seconds: 1}\n"}), "sleep 300")
    assert result.checks == () and "runs past `limits.check-seconds`" in result.notes[0]


def test_a_slow_suite_runs_its_nearest_tests_first_and_then_all(shop, runs):
    far = "import os\n\ndef test_far():\n    open(os.environ['RUNS'], 'a').write('.')\n"
    near = "from shop.prices import price\n\ndef test_tea():\n    assert price('tea') == 3\n"
    files = tidy({"tests/test_prices.py": near, **{f"tests/test_far{number}.py": far for number in range(9)}})
    root, code = shop(files), codebase({**SHOP, **files})
    with open_checkout(root, None, None, print) as checkout, checkout.shell() as shell:
        checks = Checks([Command(PYTEST)], code, shell, [PythonToolchain(shell)], checkout, print, slow_seconds=0)
        assert checks.verify(Changes(code, code.after(BAD_FIX), BAD_FIX)).reason.endswith(
            "fails `tests.test_prices.test_tea`."
        )
        assert runs.read_text() == "." * 9
        assert checks.verify(Changes(code, code.after(good_fix()), good_fix())).runs[PYTEST].ran.ok
        assert runs.read_text() == "." * 18


@pytest.mark.parametrize("ignored", ["", "built/\n"])
def test_a_check_may_test_what_an_earlier_one_builds(shop, ignored):
    checks = ("mkdir -p built && cp -r shop tests built", f"cd built && {UNITTEST}")
    result = heal_with(shop({".gitignore": ignored}), Scripted({PRICES: [BAD_FIX, good_fix()]}), checks=checks)
    assert "test_total" in result.rejected[0].reason
    assert [cycle.patch.files for cycle in result.cycles] == [good_fix().files]


def test_the_checks_after_a_flaky_one_still_run(shop):
    checks = ("echo >> $RUNS; test $(wc -l < $RUNS) != 2", UNITTEST)
    assert "test_total" in heal_with(shop(), Scripted({PRICES: [BAD_FIX]}), checks=checks).rejected[0].reason


@pytest.mark.parametrize("complaint", ["a.py:4:1: F401 unused", "a.ts(4,1): error TS1"])
def test_a_refusal_quotes_the_complaint_and_not_the_summary(shop, complaint):
    check = f"if {IS_PATCHED}; then printf '{complaint}\\n\\n1\\nproblem\\nfailed\\n'; exit 1; fi"
    (rejection,) = heal_once(shop(), check).rejected
    assert rejection.reason.endswith(f"now exits with status 1: `{complaint}`")
