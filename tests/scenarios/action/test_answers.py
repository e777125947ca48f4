import json

from tests.support.github.stage import ACKNOWLEDGMENTS, BRANCH


def declined(stage):
    return [entry for entry in stage.acknowledged() if entry["resolution"] == "declined"]


def test_closing_declines_the_fixes_until_a_person_undoes_that(proposed):
    github, refused = proposed.github, proposed.fixed_packages()
    github.close(github.pulls[0])
    github.page_size = 1
    for _ in range(2):
        github.add_pull(BRANCH, author="colleague", state="closed")

    assert proposed.run(cycles=3).result == "created"
    (other,) = proposed.fixed_packages()
    assert other not in refused
    assert sorted(entry["scope"] for entry in declined(proposed)) == sorted(refused)
    assert "pull request 1 was closed unmerged" in declined(proposed)[0]["reason"]
    assert "Recorded as declined (2)" in github.pulls[-1].body

    proposed.squash(github.pulls[-1])
    proposed.push({ACKNOWLEDGMENTS: json.dumps({"version": 1, "findings": []})})
    proposed.run(cycles=3)
    assert proposed.fixed_packages() == refused


def test_a_drop_rebuilds_without_that_cycle_and_lasts(proposed):
    first, second = proposed.fixed_packages()
    assert proposed.say("/ndx drop 2 we are rewriting this\r\nThanks!").result == "updated"
    assert proposed.fixed_packages() == [first]
    (entry,) = declined(proposed)
    assert (entry["scope"], entry["reason"], entry["acknowledgedBy"]) == (second, "we are rewriting this", "colleague")
    assert proposed.github.comments[0].reactions == ["+1"]

    proposed.run(cycles=3)
    assert len(proposed.commits()) == 2
    assert second not in proposed.fixed_packages()


def test_dropping_every_cycle_closes_the_pull_request_and_is_remembered(proposed):
    dropped = proposed.fixed_packages()
    assert proposed.say("/ndx drop 1, 2 not now").result == "nothing-to-fix"
    assert proposed.github.pulls[0].state == "closed"
    proposed.run(cycles=3)
    assert not set(proposed.fixed_packages()) & set(dropped)
    assert [entry["reason"] for entry in declined(proposed)] == ["not now", "not now"]


def test_a_drop_lasts_although_its_rebuild_failed(proposed):
    first, _ = proposed.fixed_packages()
    proposed.say("/ndx drop 1", setup="false", status=2)
    assert proposed.run().result == "updated"
    assert first not in proposed.fixed_packages()


def test_rebase_rebuilds_as_many_cycles_on_the_new_base(proposed):
    base = proposed.push({"README.md": "new"})
    assert proposed.say("/ndx rebase").result == "updated"
    assert proposed.github.tip(f"{BRANCH}~2") == base


def test_only_people_who_can_write_are_obeyed(proposed):
    assert proposed.say("/ndx drop 1", author="visitor").result == "skipped"
    assert "GET /collaborators/visitor/permission" in proposed.github.requests
    assert (proposed.github.writes, proposed.github.pushes) == ([], 0)


def test_a_mistaken_command_gets_an_answer(proposed):
    assert proposed.say("/ndx drop 7").result == "skipped"
    assert proposed.replies()[0].startswith("There is no cycle 7: this pull request has 2.")


def test_a_record_in_somebody_elses_pull_request_counts_for_nothing(stage, first_run):
    stage.github.filters = False
    body = first_run.github.pulls[0].body
    stage.github.add_pull(BRANCH, body=body, state="closed", author="visitor")
    stage.github.add_pull(BRANCH, body=body, state="closed", repository="visitor/shop")
    stage.github.add_pull("other", body=body, state="closed")
    stage.github.add_pull(BRANCH, body=body, repository="visitor/shop")
    run = stage.run(cycles=3)
    assert (run.result, run.outputs["fixed"]) == ("created", "3")


def test_restore_takes_a_closing_back_although_the_branch_has_been_rewritten(proposed):
    github, refused = proposed.github, proposed.fixed_packages()
    github.close(github.pulls[0])
    proposed.run()
    assert proposed.say("/ndx restore", author="visitor").result == "skipped"

    assert proposed.say("/ndx restore").result == "updated"
    assert set(refused) < set(proposed.fixed_packages())
    assert declined(proposed) == []
    assert proposed.run().result == "unchanged"


def test_restore_takes_back_a_refusal_that_the_base_records(proposed):
    _, dropped = proposed.fixed_packages()
    proposed.say("/ndx drop 2")
    proposed.squash(proposed.github.pulls[0])
    assert proposed.say("/ndx restore", cycles=2).result == "created"
    assert dropped in proposed.fixed_packages()
    assert declined(proposed) == []
