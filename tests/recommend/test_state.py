import random
from dataclasses import replace

import pytest

from ndx.model.config import Config, Limits
from ndx.model.errors import NdxError
from ndx.model.past import Past
from ndx.model.patch import Patch, Symbol
from ndx.model.records import Records
from ndx.recommend.backlog import Backlog
from ndx.recommend.state import State
from ndx.recommend.statuses import set_by_ndx
from tests.support.findings import SIGNED, about_files, coupling, dead, god, tangle, text_only

RING = tangle("shop/a.py", "shop/b.py", "shop/c.py", "shop/d.py")


def next_run(state, limit=50, **edits):
    """Through the PRD, where a person may edit the first task."""
    first, *rest = state.records.tasks
    records = replace(state.records, tasks=(replace(first, **edits), *rest))
    return State.of(records, Config(limits=Limits(open_tasks=limit)))


def capped(limit):
    return State.of(State().records, Config(limits=Limits(open_tasks=limit)))


def statuses(state):
    return [task.status for task in state.records.tasks]


def test_only_actionable_unacknowledged_findings_become_tasks():
    known, remark = dead("shop/a.py", "old"), text_only("Cohesion is 0.36", type="observation")
    state = State().acknowledge([known], "accepted", SIGNED, "why").recommend([known, remark, RING])
    assert [task.findings for task in state.backlog.queue] == [(RING,)]
    assert [each.finding for each in state.suppressed] == [known]


def likely(path, name):
    return replace(dead(path, name), confidence="likely", doubt="A plug-in may call it.")


def apart(count):
    """Unused functions, each in a zone of its own."""
    return [replace(dead(f"z{number}/a.py", f"x{number}"), scope=f"z{number}") for number in range(count)]


def groups(state):
    return sorted(sorted(name for each in task.findings for name in each.subjects) for task in state.backlog.open)


MODULE = about_files("dead-module", ["shop/old.py"], "shop/old.py is unused", type="suggestion")


def test_a_zones_certain_unused_code_is_one_task_and_likely_code_goes_by_file():
    certain = [dead("shop/a.py", "x"), dead("shop/b.py", "y"), MODULE, *apart(1)]
    state = State().recommend([*certain, likely("shop/a.py", "p"), likely("shop/a.py", "q"), likely("shop/b.py", "r")])
    assert groups(state) == [["a.py:p", "a.py:q"], ["a.py:x", "b.py:y", "old.py"], ["a.py:x0"], ["b.py:r"]]
    assert [task.title for task in state.backlog.queue] == [
        "Delete the unused code of a.py, b.py and old.py in shop",
        "Delete the unused x0 from z0/a.py",
    ]


def test_a_run_for_one_rule_takes_no_other_along():
    state = State(backlog=Backlog(chosen_rules=frozenset({"dead-symbol"})))
    assert groups(state.recommend([dead("shop/a.py", "x"), MODULE])) == [["a.py:x"], ["old.py"]]


def test_a_request_lasts_and_covers_only_the_findings_that_were_asked_for():
    findings = [likely("shop/a.py", "p"), likely("shop/a.py", "q"), RING]
    state = next_run(State().recommend(findings).request({findings[0].hash})).recommend(findings)
    assert [task.findings for task in state.backlog.queue] == [(findings[0],), (RING,)]
    assert [task.doubt for task in state.backlog.open] == ["", "", "A plug-in may call it."]


def test_hundreds_of_likely_findings_take_ten_places_and_each_can_still_be_asked_for():
    findings = [likely(f"shop/m{number}.py", "x") for number in range(300)]
    state = State().recommend([*findings, RING])
    assert len(state.records.tasks) == 11
    assert all(state.backlog.find(finding.hash[:8]).findings == (finding,) for finding in findings)


def test_of_two_like_tasks_the_one_in_busy_code_comes_first_but_the_prd_keeps_its_order():
    class Busy(Past):
        def churn(self):
            return {busy: 5}

    orders = []
    for busy in ("z0/a.py", "z1/a.py"):
        state = State.of(Records(), Config(), Busy()).recommend(apart(2))
        assert state.backlog.queue[0].findings[0].files == (busy,)
        orders.append(state.records)
    assert orders[0] == orders[1]


def test_a_large_deletion_is_worth_more_of_a_reviewers_minute_than_a_small_one():
    small, large = apart(2)
    for findings in ([small, replace(large, size=80)], [replace(small, size=80), large]):
        assert State().recommend(findings).backlog.queue[0].findings[0].size == 80


def test_new_unused_code_does_not_join_a_task_that_a_person_holds():
    old, new = dead("shop/a.py", "x"), dead("shop/b.py", "y")
    state = next_run(State().recommend([old]), status="deferred").recommend([old, new])
    assert [task.findings for task in state.backlog.queue] == [(new,)]


@pytest.mark.parametrize("status", ["deferred", "blocked", "closed"])
@pytest.mark.parametrize("staying", [0, 1])
def test_a_hold_outlasts_a_finding_that_vanishes_for_a_while(status, staying):
    findings = [dead("shop/a.py", "x"), dead("shop/b.py", "y")]
    state = next_run(State().recommend(findings), status=status, reason="Ask Kim").recommend(findings[:staying])
    [task] = next_run(state).recommend(findings).records.tasks
    assert (task.status, task.reason, len(task.findings)) == (status, "Ask Kim", 2)


@pytest.mark.parametrize("status", ["deferred", "closed"])
def test_what_may_be_held_code_is_asked_about_in_every_run_until_a_person_answers(status):
    moved, paths = dead("shop/b.py", "x"), ["shop/a.py"]
    state = next_run(State().recommend([dead("shop/a.py", "x")]), status=status)
    for _ in range(3):
        state = next_run(state.recommend([moved], paths))
        assert state.backlog.queue == ()
    assert len(state.request({moved.hash}).recommend([moved], paths).backlog.queue) == 1


@pytest.mark.parametrize(
    ("patch", "is_refused"),
    [
        (Patch(removed_symbols=frozenset({Symbol("shop/a.py", "x")})), True),
        (Patch(moved_symbols={Symbol("shop/a.py", "x"): Symbol("shop/b.py", "x")}), True),
        (Patch({"shop/a.py": None}), True),
        (Patch({"shop/a.py": b""}, removed_symbols=frozenset({Symbol("shop/a.py", "y")})), False),
    ],
)
def test_no_other_fix_may_take_acknowledged_unused_code_away(patch, is_refused):
    kept = dead("shop/a.py", "x")
    state = State().acknowledge([kept], "accepted", SIGNED, "Called from outside").recommend([kept])
    assert bool(state.objection(patch)) == is_refused


def test_tasks_rank_by_severity_then_by_gain():
    pair, lazy = tangle("shop/x.py", "shop/y.py"), tangle("shop/p.py", "shop/q.py", severity="warning")
    expected = [RING, pair, lazy, dead("shop/a.py", "x"), coupling("a", "b", "a/x.py", "b/y.py"), god("shop/a.py", "f")]
    queue = State().recommend(expected[::-1]).backlog.queue
    assert [task.findings[0] for task in queue] == expected
    assert [task.priority for task in queue] == ["critical", "critical", "high", "high", "high", "medium"]


def test_a_task_closes_when_its_finding_goes_and_reopens_when_it_returns():
    gone = next_run(State().recommend([RING])).recommend([])
    assert statuses(gone) == ["closed"]
    assert next_run(gone).recommend([RING]).records == State().recommend([RING]).records


def test_moving_numbers_leave_the_prd_as_it_is():
    first = State().recommend([god("shop/a.py", "f", 120)])
    first = first.block(first.backlog.queue[0], "`shop/a.py:12` failed in 1.5s")
    second = next_run(first).recommend([god("shop/a.py", "f", 131)])
    second = second.block(second.backlog.queue[0], "`shop/a.py:19` failed in 0.25s")
    assert second.records == first.records


def test_a_persons_priority_lasts_and_orders_the_work():
    findings = [RING, god("shop/a.py", "f")]
    state = next_run(State().recommend(findings), priority="low").recommend(findings)
    assert [(task.rule, task.priority) for task in state.backlog.queue] == [
        ("god-function", "medium"),
        ("import-cycle", "low"),
    ]


def test_an_unedited_priority_follows_the_severity():
    state = next_run(State().recommend([RING])).recommend([replace(RING, severity="warning")])
    assert state.backlog.queue[0].priority == "high"


@pytest.mark.parametrize("status", ["deferred", "blocked", "closed", "completed"])
def test_a_status_that_a_person_set_lasts_and_keeps_hench_away(status):
    state = next_run(State().recommend([RING]), status=status).recommend([RING])
    assert (statuses(state), state.backlog.queue) == ([status], ())


def test_closing_a_task_by_hand_does_not_hide_a_new_finding_in_its_file():
    old, new = dead("shop/a.py", "x"), dead("shop/a.py", "y")
    state = next_run(State().recommend([old]), status="closed").recommend([old, new])
    assert [task.findings for task in state.backlog.queue] == [(new,)]


def test_a_blocked_task_waits_for_the_next_run():
    state = State().recommend([RING])
    state = state.block(state.backlog.queue[0], "They need\neach other.").recommend([RING])
    assert state.backlog.queue == ()
    assert state.records.tasks[0].reason == "Not fixed yet: They need each other."
    assert [task.findings for task in next_run(state).recommend([RING]).backlog.queue] == [(RING,)]


def test_a_blocked_task_is_tried_again_in_the_same_run_once_it_has_changed():
    state = State().recommend([RING])
    state = state.block(state.backlog.queue[0], "No.").recommend([tangle("shop/a.py", "shop/b.py")])
    assert [(task.status, task.reason) for task in state.backlog.queue] == [("pending", "")]


def test_a_reduced_cycle_carries_on_with_its_id_and_edits():
    state = next_run(State().recommend([RING]), priority="low", notes={"owner": "billing"}).recommend([RING])
    [before], rest = state.backlog.queue, tangle("shop/c.py", "shop/d.py")
    state = state.reduce(before, [rest]).acknowledge_completed([rest], SIGNED)
    [after] = next_run(state).recommend([rest]).backlog.tasks
    assert after == replace(before, findings=(rest,), title="Break the import cycle of c.py and d.py in shop")
    assert state.ledger.values == ()


def test_the_fixed_part_of_a_group_is_acknowledged_in_a_later_run():
    findings = [dead("shop/a.py", name) for name in "xyz"]
    state = State().recommend(findings)
    state = next_run(state.reduce(state.backlog.queue[0], findings[:1])).acknowledge_completed(findings[:1], SIGNED)
    assert {entry.hash for entry in state.ledger.entries} == {finding.hash for finding in findings[1:]}
    assert [task.title for task in state.backlog.queue] == ["Delete the unused x from shop/a.py"]


def test_both_pieces_of_a_deferred_cycle_stay_deferred():
    pieces = [tangle("shop/a.py", "shop/b.py"), tangle("shop/c.py", "shop/d.py")]
    assert statuses(next_run(State().recommend([RING]), status="deferred").recommend(pieces)) == ["deferred"] * 2


def test_a_large_cycle_is_abridged_and_still_recognized():
    files = [f"shop/m{number:03}.py" for number in range(500)]
    state = next_run(State().recommend([tangle(*files)]), status="deferred")
    assert len(state.backlog.tasks[0].findings[0].files) < 10
    assert statuses(state.recommend([tangle(*files[250:])])) == ["deferred"]


@pytest.mark.parametrize("status", ["deferred", "closed"])
def test_a_persons_status_follows_a_renamed_folder(status):
    state = next_run(State().recommend([dead("shop/old/a.py", "x")]), status=status)
    [task] = state.recommend([dead("shop/new/a.py", "x")]).records.tasks
    assert (task.status, task.title) == (status, "Delete the unused x from shop/new/a.py")


def test_another_cycle_through_one_of_the_files_is_a_new_task():
    state = next_run(State().recommend([RING]), status="deferred").recommend(
        [tangle("shop/a.py", "shop/z.py")], RING.files
    )
    assert sorted(statuses(state)) == ["closed", "pending"]


def test_the_cap_gives_its_room_to_what_can_be_fixed():
    hard = [replace(god("shop/a.py", f"f{number}"), severity="critical") for number in range(5)]
    easy = replace(dead("shop/a.py", "x"), severity="info")
    state = capped(2).recommend([*hard, easy])
    assert [task.rule for task in state.records.tasks] == ["god-function", "dead-symbol"]


def test_the_queue_reaches_beyond_the_cap():
    findings = apart(7)
    state = capped(2).recommend(findings)
    for task in state.backlog.queue[:6]:
        state = state.block(task, "No.").recommend(findings)
    assert len(state.backlog.queue) == 1
    assert sorted(statuses(state)) == ["blocked", "blocked", "pending"]


def test_the_cap_never_drops_a_persons_edit():
    small = god("shop/a.py", "f")
    state = next_run(State().recommend([small]), limit=1, priority="low").recommend([small, RING])
    assert [task.priority for task in state.records.tasks] == ["critical", "low"]


def test_finished_tasks_do_not_pile_up_but_the_newest_shows():
    state = State().recommend([*apart(40), god("shop/a.py", "f")])
    state = next_run(next_run(state).recommend([god("shop/a.py", "f")])).recommend([])
    assert len(state.records.tasks) == 20
    assert "god-function" in {task.rule for task in state.records.tasks}


@pytest.mark.parametrize(("fresh", "expected"), [([], 1), ([RING], 0), ([tangle("shop/a.py", "shop/b.py")], 0)])
def test_completed_is_acknowledged_only_if_the_finding_has_gone(fresh, expected):
    state = next_run(State().recommend([RING]), status="completed").acknowledge_completed(fresh, SIGNED)
    assert len(state.ledger.values) == expected


def test_acknowledging_in_a_later_run_gives_the_same_entry():
    state = State().recommend([tangle(*(f"shop/m{number}.py" for number in range(30)))])
    state = state.complete(state.backlog.queue[0])
    assert next_run(state).acknowledge_completed([], SIGNED).records == state.acknowledge_completed([], SIGNED).records


def test_unacknowledging_a_completed_finding_lasts():
    state = State().recommend([RING])
    state = state.complete(state.backlog.queue[0]).acknowledge_completed([], SIGNED)
    state = next_run(state.unacknowledge(frozenset({RING.hash})))
    assert state.acknowledge_completed([], SIGNED).ledger.values == ()


def test_a_scan_and_a_file_leave_each_others_tasks_alone():
    state = State().recommend([RING]).recommend([text_only("Too complex")], source="file").recommend([RING])
    assert statuses(state) == ["pending", "pending"]
    assert [task.findings for task in state.backlog.queue] == [(RING,)]


def test_a_task_is_found_by_the_start_of_its_id():
    findings = [replace(text_only("x"), hash=digest) for digest in ("abcdef010000", "abcdef010001", "abc000000000")]
    backlog = State().recommend(findings).backlog
    assert len({task.id for task in backlog.tasks}) == 3
    assert backlog.find("ABC0").findings == (findings[2],)
    for prefix in ("abc", "", "xyz"):
        with pytest.raises(NdxError):
            backlog.find(prefix)


MODULES = [f"shop/{name}.py" for name in (*(f"m{number}" for number in range(14)), *"abcd")]


def random_findings(chance):
    files = chance.sample(MODULES[:14], 14)
    cut = chance.choice([2, 3, 11])
    pool = [tangle(*sorted(files[:cut])), tangle(*sorted(files[cut : cut + 2]))]
    pool += [make(f"shop/{file}.py", name) for make in (dead, god) for file in "abc" for name in "xyz"]
    return [finding for finding in pool if chance.random() < 0.6]


@pytest.mark.parametrize("seed", range(40))
def test_after_any_history_accepting_twice_changes_nothing_and_no_finding_is_lost(seed):
    chance = random.Random(seed)
    state, limit = State().recommend([RING]), chance.choice([3, 50])
    for _ in range(8):
        findings = random_findings(chance)
        edits = chance.choice([{}, {"priority": "low"}, {"status": "deferred"}, {"status": "closed", "reason": ""}])
        state = next_run(state, limit, **edits).recommend(findings, MODULES)
        assert next_run(state, limit).recommend(findings, MODULES).records == state.records
        for finding in findings:
            tasks = [task for task in state.backlog.tasks if finding.hash in task.hashes]
            is_settled = any(task.status == "closed" and not set_by_ndx(task) for task in tasks)
            is_suppressed = finding in [each.finding for each in state.suppressed]
            assert sum(task.is_open for task in tasks) == (not is_settled and not is_suppressed)
        if len(queue := state.backlog.queue) > 1:
            state = state.block(queue[0], "No.").complete(queue[1]).acknowledge_completed([], SIGNED)
