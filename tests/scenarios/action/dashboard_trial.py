"""The rest of the dashboard's life. Each story takes several runs, so `make test-dashboard` has them."""

import shutil

import pytest

from tests.support.github.api import APP_TOKEN, READ_TOKEN
from tests.support.github.stage import staged, tangle


@pytest.fixture
def stage(stage):
    stage.github.may_write_issues = True
    return stage


def resolutions(stage, branch="ndx/self-heal"):
    return {entry["scope"]: entry["resolution"] for entry in stage.acknowledged(branch)}


def test_a_refusal_is_listed_and_a_tick_takes_it_back_once(stage):
    stage.run()
    stage.github.close(stage.github.pulls[0])
    stage.run()
    stage.squash(stage.github.pulls[1])
    stage.run()
    assert resolutions(stage, "main")["billing"] == "declined"

    stage.run("issues", stage.tick(("<summary>Declined (1)", "billing")))
    assert resolutions(stage)["billing"] == "completed"

    stage.github.close(stage.github.pulls[2])
    assert stage.run().result == "nothing-to-fix"
    assert "<summary>Declined (2)" in stage.github.issues[0].body


def test_a_likely_finding_waits_until_somebody_decides(tmp_path):
    main = "from shop import prices, stock\n\nif __name__ == '__main__':\n    print(prices.RATE, stock.SIZE)\n"
    files = {"main.py": main, "shop/__init__.py": "", "shop/prices.py": "RATE = 1\n", "shop/stock.py": "SIZE = 1\n"}
    with staged(tmp_path, files) as stage:
        stage.github.may_write_issues = True
        young = {"shop/prices.py": "discount", "shop/stock.py": "reserve"}
        stage.push({path: f"{files[path]}\n\ndef {name}():\n    return 2\n" for path, name in young.items()})
        assert stage.run().result == "nothing-to-fix"
        assert "30 days" in stage.section("## Waiting for your decision")

        assert stage.run("issues", stage.tick(("reserve", "Keep it as it is"))).result == "nothing-to-fix"
        assert stage.run("issues", stage.tick(("discount", "Fix it")), cycles=2).outputs["fixed"] == "1"
    said = {entry["resolution"]: entry["text"] for entry in stage.acknowledged()}
    assert "reserve" in said["accepted"]
    assert "discount" in said["completed"]


def test_a_tick_outlasts_a_failed_run_and_can_be_withdrawn(stage):
    stage.run()
    (issue,) = stage.github.issues
    stage.run("issues", stage.tick(("## Next", "stock")), setup="echo private output; false", status=2)
    assert issue.body.startswith("> [!CAUTION]\n> **The last run failed.** The set-up command")
    assert "\nprivate output" not in issue.body
    assert "shipping" in stage.section("## Next")
    assert "stock" in stage.section("## Your answers")

    assert stage.run("issues", stage.tick(("## Your answers", "stock"))).result == "unchanged"
    assert "failed" not in issue.body
    assert "stock" in stage.section("## Next")


def test_closing_it_switches_it_off_and_a_copy_is_not_taken_for_it(stage):
    stage.run(token=APP_TOKEN)
    (issue,) = stage.github.issues
    stage.tick(("## Next", "stock"))
    issue.state, body = "closed", issue.body
    copy = stage.github.add_issue(issue.title, body, author="visitor", labels=issue.labels, editor="maintainer")
    assert stage.run(token=APP_TOKEN).result == "unchanged"
    assert [each.body for each in stage.github.issues] == [body, body]

    issue.state = "open"
    assert stage.run(token=APP_TOKEN).result == "updated"
    assert issue.body != copy.body == body


def test_one_that_cannot_be_read_is_not_opened_again(stage):
    stage.github.fail("GET /issues", 422)
    run = stage.run()
    assert (run.result, stage.github.issues) == ("created", [])
    assert "::warning::The dashboard is not updated." in run.log


def test_two_jobs_pass_on_a_tick_and_a_failure(tmp_path):
    with staged(tmp_path, tangle("billing") | tangle("stock")) as stage:
        stage.github.may_write_issues = True
        stage.push({"stock/prices.py": "# mine\n"}, "theirs")
        stage.github.add_pull("theirs", author="colleague")
        stage.run(cycles=2)
        tick = stage.tick(("## Put off", "stock"))

        def both(status=0, **inputs):
            first, second = stage.checkout(), stage.checkout()
            stage.run("issues", tick, first, status, mode="prepare", token=READ_TOKEN, **inputs)
            shutil.copytree(first / "ndx-output", second / "ndx-output")
            return stage.run("issues", tick, second, status, mode="publish")

        both(status=2, setup="false")
        assert "The `prepare` job failed. The set-up command `false`" in stage.github.issues[0].body
        assert both().result == "updated"
        assert sorted(stage.fixed_packages()) == ["billing", "stock"]
