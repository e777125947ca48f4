from tests.support.github.stage import BRANCH

TIMEOUT = "Unable to determine if workflow can be created or updated due to timeout; workflows scope may be required."


def test_a_push_that_is_refused_for_a_passing_reason_is_repeated(stage, tmp_path):
    stage.on_push(f'[ -e {tmp_path}/once ] || {{ touch {tmp_path}/once; echo "{TIMEOUT}"; exit 1; }}')
    assert (stage.run().result, stage.github.pushes) == ("created", 2)


def test_fixes_that_could_not_be_published_are_left_for_publish(stage, tmp_path):
    workspace, ran = stage.checkout(), tmp_path / "ran"
    stage.on_push("echo 'GH013: Repository rule violations found'; exit 1")
    assert "kept in `ndx-output/proposal.json`" in stage.run(workspace=workspace, cycles=2, status=2).summary
    assert (stage.github.pushes, stage.github.tip(BRANCH)) == (1, "")

    stage.on_push("true")
    run = stage.run(workspace=workspace, mode="publish", cycles=2, checks=f"touch {ran}")
    assert (run.result, len(stage.commits()), ran.exists()) == ("created", 2, False)
