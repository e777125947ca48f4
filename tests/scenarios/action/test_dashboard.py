import pytest

from tests.support.agent_projects import HEAD, QUOTE

LONG_FUNCTION = {"shop/__init__.py": "", "shop/pricing.py": HEAD + QUOTE}


@pytest.fixture
def stage(stage):
    stage.github.may_write_issues = True
    return stage


def test_from_the_first_run_to_the_merge(stage):
    stage.push(LONG_FUNCTION)
    run = stage.run()
    (issue,), (pull,) = stage.github.issues, stage.github.pulls
    assert (issue.title, issue.labels) == ("ndx dashboard", ["ndx-dashboard"])
    assert f"/pull/{pull.number}):\n\n- " in stage.section("## Proposed")
    assert "quote" in stage.section("## For a person or a model")
    assert "| 4 | 3 | 6 |" in stage.section("## Trend")
    assert issue.body.rpartition("\n\n")[0] in run.summary

    writes = stage.github.writes
    issue.labels = []
    stage.run()
    assert stage.github.writes == writes

    assert stage.run("issues", stage.tick(("## Next", "stock"))).result == "updated"
    assert sorted(stage.fixed_packages()) == ["billing", "stock"]
    assert "colleague asked for a fix" in stage.section("## Your answers")
    assert "[x]" not in issue.body

    stage.tick(("## For a person or a model", "quote"), by="maintainer")
    assert stage.run(cycles=3).result == "updated"  # a workflow without the `issues` trigger
    (accepted,) = [entry for entry in stage.acknowledged() if entry["resolution"] == "accepted"]
    assert (accepted["scope"], accepted["acknowledgedBy"]) == ("shop", "maintainer")

    stage.squash(pull)
    assert stage.run().result == "nothing-to-fix"
    assert issue.body.startswith("ndx has no open pull request.\n\n## Trend")
    assert "| 4 | 3 | 6 |" in issue.body
    assert "| 1 | 0 | 0 |" in issue.body
    assert len(stage.github.issues) == 1


def test_only_ticks_of_people_who_can_write_count(stage):
    stage.run()
    (issue,) = stage.github.issues
    clean = issue.body
    assert stage.run("issues", stage.tick(("## Next", "stock"), by="visitor")).result == "skipped"
    assert issue.body == clean
    stage.tick(("## Next", "stock"), by="triage[bot]")
    assert stage.run().result == "unchanged"
    assert issue.body == clean


def test_without_the_permission_it_is_in_the_job_summary(stage):
    stage.github.may_write_issues = False
    run = stage.run(dashboard="")
    assert (run.result, stage.github.issues) == ("created", [])
    assert "## Next" in run.summary
    assert [command for command in run.commands if not command.startswith("::add-mask")] == []
