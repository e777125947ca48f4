import json
import time

import pytest
import yaml

from ndx.execute.agent.brief import explained
from ndx.model.errors import NdxError
from ndx.model.patch import Refusal
from ndx.model.results import ModelUsage
from ndx.wiring.options import Declined
from ndx.wiring.scanning import scan_directory
from tests.support.healing import BAD_FIX, HEALED, SHOP, UNITTEST, Scripted, fixing_both, good_fix, heal_with, patch_of
from tests.support.repository import commit, git, repository, state_of

PRICES, UNITS = HEALED  # the cycle of UNITS comes first in the backlog
LEDGER = ".rex/acknowledged-findings.json"
NO = Refusal("They need each other.")


@pytest.fixture
def shop(tmp_path):
    return repository(tmp_path / "project", SHOP)


def acknowledged(root, revision="HEAD"):
    return {entry["hash"]: entry for entry in json.loads(git(root, "show", f"{revision}:{LEDGER}"))["findings"]}


def statuses(root):
    tasks = yaml.safe_load(git(root, "show", "HEAD:.rex/prd.yml"))["tasks"]
    return {task["status"]: task.get("reason") for task in tasks}


def test_each_cycle_is_one_commit_with_its_fix_and_its_acknowledgment(shop):
    result = heal_with(shop, fixing_both(), checks=(UNITTEST,))
    assert [(cycle.number, cycle.outcome) for cycle in result.cycles] == [(1, "fixed"), (2, "fixed")]
    assert [cycle.commit for cycle in result.cycles] == git(shop, "rev-list", "--reverse", "main..").split()
    first = result.cycles[0]
    assert set(git(shop, "show", "--name-only", "--format=", first.commit).split()) == {
        *first.patch.files,
        LEDGER,
        ".rex/prd.yml",
        ".rex/.gitattributes",
    }
    assert set(acknowledged(shop, first.commit)) == {first.findings[0].hash}
    assert first.verified[-1] == "`python -m unittest` passes (2 tests)."
    assert first.removed_links == ((UNITS, "shop/stock.py"),)
    assert (result.before.files_in_cycles, result.after.files_in_cycles) == (4, 0)
    assert (result.stopped, result.left) == ("Nothing is left to fix.", ())
    assert git(shop, "status", "--porcelain", "--branch") == "## ndx/self-heal"


def test_a_second_run_carries_on_and_a_third_changes_nothing(shop):
    assert heal_with(shop, fixing_both(), cycles=1).stopped == "Ran the 1 cycle asked for."
    assert len(heal_with(shop, fixing_both()).cycles) == 1
    before = state_of(shop)
    assert heal_with(shop, fixing_both()).cycles == ()
    assert state_of(shop) == before


def test_a_declined_task_costs_no_cycle_and_is_asked_about_once(shop):
    fixer = Scripted({UNITS: [NO], PRICES: [good_fix()]})
    result = heal_with(shop, fixer)
    assert [list(cycle.patch.files) for cycle in result.cycles] == [[PRICES]]
    assert fixer.asked == [UNITS, PRICES]
    assert [(each.fixer, each.reason) for each in result.rejected] == [("scripted", NO.reason)]
    assert NO.reason in statuses(shop)["blocked"]


def test_a_reason_found_after_the_last_fix_still_reaches_the_prd(shop):
    (cycle,) = heal_with(shop, Scripted({UNITS: [good_fix(UNITS)], PRICES: [NO]})).cycles
    assert NO.reason in statuses(shop)["blocked"]
    assert git(shop, "rev-list", "main..") == cycle.commit


def test_a_declined_task_is_asked_about_again_once_its_files_have_changed(shop):
    touching = good_fix(also={"shop/stock.py": SHOP["shop/stock.py"] + "# Changed.\n"})
    fixer = Scripted({UNITS: [NO], PRICES: [touching]})
    heal_with(shop, fixer)
    assert fixer.asked == [UNITS, PRICES, UNITS]


def test_a_cycle_that_only_shrinks_is_committed_and_stays_open(shop):
    commit(shop, {"shop/orders.py": "import shop.stock\n" + SHOP["shop/orders.py"]})
    commit(shop, {"shop/stock.py": "import shop.orders\n" + SHOP["shop/stock.py"]})
    result = heal_with(shop, Scripted({PRICES: [good_fix()]}), cycles=1)
    (cycle,) = result.cycles
    assert (cycle.outcome, [len(each.files) for each in cycle.remaining]) == ("reduced", [3])
    assert not (shop / LEDGER).exists() or acknowledged(shop) == {}
    assert [task.id for task in result.left] == [cycle.task.id]


def test_a_dry_run_verifies_every_cycle_and_leaves_the_repository_as_it_was(shop):
    before = state_of(shop)
    result = heal_with(shop, fixing_both(), dry_run=True, checks=("python -m pytest -q",))
    assert [cycle.commit for cycle in result.cycles] == ["", ""]
    assert "-import shop.stock" in result.cycles[0].diff
    assert state_of(shop) == before


def test_with_nothing_fixed_the_repository_is_as_it_was(shop):
    before = state_of(shop)
    result = heal_with(shop, Scripted({PRICES: [BAD_FIX]}), checks=(UNITTEST,))
    assert result.rejected[0].reason == "`python -m unittest` now fails `tests.test_shop.ShopTest.test_total`."
    assert state_of(shop) == before


def test_the_next_patch_is_tried_and_its_technique_is_reported(shop):
    direct = patch_of({PRICES: HEALED[PRICES]}, technique="unused-import")
    (cycle,) = heal_with(shop, Scripted({PRICES: [BAD_FIX, direct]}), checks=(UNITTEST,)).cycles
    assert cycle.fixer == "unused-import"
    assert (shop / PRICES).read_text() == HEALED[PRICES]


def test_a_codemod_gets_three_trials_at_a_task(shop):
    patches = [patch_of({PRICES: HEALED[PRICES] + f"# {number}\n"}) for number in range(4)]
    assert heal_with(shop, Scripted({PRICES: patches}), checks=(f"! grep '# [012]' {PRICES}",)).cycles == ()


def test_a_fixer_that_crashes_costs_its_own_task_alone(shop):
    lines = []
    crashing = (1 / 0 for _ in "x")
    result = heal_with(shop, Scripted({PRICES: crashing, UNITS: [good_fix(UNITS)]}), progress=lines.append)
    assert len(result.cycles) == 1
    assert "ZeroDivisionError" in result.rejected[0].reason
    assert any("Traceback" in line for line in lines)


def test_a_folder_inside_a_repository(tmp_path):
    root = repository(tmp_path / "mono", {f"services/shop/{path}": body for path, body in SHOP.items()})
    assert len(heal_with(root / "services/shop", fixing_both(), checks=(UNITTEST,)).cycles) == 2
    assert f"services/shop/{LEDGER}" in git(root, "ls-files").split()


def test_the_deadline_keeps_the_finished_cycles(shop, monkeypatch):
    clock, skipped = time.monotonic, []
    monkeypatch.setattr(time, "monotonic", lambda: clock() + sum(skipped))

    def progress(line):
        if line.startswith("Cycle 1 is verified"):
            skipped.append(7200)

    result = heal_with(shop, fixing_both(), progress=progress, deadline=clock() + 3600)
    assert (len(result.cycles), result.stopped) == (1, "The time budget is spent.")
    assert (result.after.import_cycles, git(shop, "status", "--porcelain")) == (1, "")


def test_a_declined_finding_is_suppressed_and_goes_into_the_first_commit(shop):
    finding = next(
        each for each in scan_directory(shop).findings if each.rule == "import-cycle" and PRICES in each.files
    )
    result = heal_with(shop, fixing_both(), declined=(Declined(finding, "We like it.", "ada"),))
    assert [list(cycle.patch.files) for cycle in result.cycles] == [[UNITS]]
    assert [each.finding.hash for each in result.suppressed] == [finding.hash]
    entry = acknowledged(shop)[finding.hash]
    assert (entry["reason"], entry["acknowledgedBy"]) == ("We like it.", "ada")


def test_a_set_up_problem_after_a_finished_cycle_ends_the_run_and_keeps_the_cycle(shop):
    def out_of_order():
        raise NdxError("The tool has gone.", "Install it.")
        yield

    result = heal_with(shop, Scripted({UNITS: [good_fix(UNITS)], PRICES: out_of_order()}))
    assert (len(result.cycles), result.stopped) == (1, "The tool has gone. Install it.")
    assert (shop / UNITS).read_text() == HEALED[UNITS]


class Paid(Scripted):
    usage = ModelUsage("a-model", 30, 3)
    task_usage = ModelUsage("a-model", 10, 1)
    misconfigured = None


def test_an_agent_gets_what_the_codemods_declined_and_its_usage_is_reported(shop):
    agent = Paid({PRICES: [good_fix()], UNITS: [good_fix(UNITS)]}, name="agent")
    result = heal_with(shop, Scripted({PRICES: [NO], UNITS: [good_fix(UNITS)]}), agent, checks=(UNITTEST,))
    assert [(cycle.fixer, cycle.usage) for cycle in result.cycles] == [("scripted", None), ("agent", Paid.task_usage)]
    assert (agent.asked, result.usage) == ([PRICES], Paid.usage)


def test_an_agent_is_not_asked_without_checks_that_work(tmp_path):
    root = repository(tmp_path / "untested", {path: body for path, body in SHOP.items() if path.startswith("shop")})
    agent = Paid({PRICES: [good_fix()]}, name="agent")
    assert "never accepted without project checks" in heal_with(root, agent, checks=()).rejected[0].reason
    assert "not seen to run any" in heal_with(root, agent, checks=("true",)).rejected[0].reason
    assert agent.asked == []


def test_a_fixer_is_shown_the_output_of_the_check_that_turned_its_patch_down(shop):
    told = []

    class Listening(Scripted):
        def propose(self, assignment):
            for patch in super().propose(assignment):
                yield patch
                told.append(explained(assignment.refusals[-1]))

    heal_with(shop, Listening({PRICES: [BAD_FIX]}), checks=(UNITTEST,))
    assert "AssertionError: 8 != 6" in told[0]
