import json
import os
import subprocess
import time
from pathlib import Path

import pytest

from tests.support.code import write
from tests.support.command import NDX
from tests.support.github.api import BOT
from tests.support.github.stage import ACKNOWLEDGMENTS, BRANCH, staged, tangle
from tests.support.repository import git, state_of


def hanging(first="true"):
    """A check that passes for one fix, and hangs on the second."""
    return f'[ "$(cat */prices.py | grep -c import)" -gt 1 ] || {{ {first}; sleep 600; }}'


def test_a_shallow_clone_becomes_a_pull_request_and_is_left_as_it_was(stage):
    workspace = write(stage.checkout(), {"notes.txt": "mine", "built/app": "mine"})
    before = state_of(workspace)
    check = "python -c 'import billing.orders'"
    inputs = {"labels": "bot,\n tech debt", "reviewers": "@colleague acme/core", "draft": "True", "cycles": " 2 "}

    run = stage.run(workspace=workspace, checks=check, **inputs)

    (pull,) = stage.github.pulls
    assert (pull.head, pull.base, pull.title, pull.draft) == (BRANCH, "main", "Break 2 import cycles", True)
    assert (pull.labels, pull.reviewers) == (["bot", "tech debt"], ["colleague", "team core"])
    assert len(stage.commits()) == len(stage.acknowledged()) == 2
    for number, sha in enumerate(stage.commits(), 1):
        author, *files = git(stage.remote, "show", "--format=%an", "--name-only", sha).split()
        assert (author, ACKNOWLEDGMENTS in files) == (BOT, True)
        assert f"/acme/shop/commit/{sha})" in pull.body.split(f"## Cycle {number}")[1]
    assert "| Import cycles | 3 | 1 |" in pull.body
    assert check in pull.body
    report = Path(run.outputs.pop("report"))
    assert [cycle["commit"] for cycle in json.loads(report.read_text())["cycles"]] == stage.commits()
    assert "billing" in report.with_name("map.html").read_text()
    url = f"{stage.github.url}/acme/shop/pull/1"
    expected = {
        "result": "created",
        "pull-request-number": "1",
        "pull-request-url": url,
        "branch": BRANCH,
        "fixed": "2",
    }
    assert run.outputs == expected
    assert url in run.summary
    assert "## Cycle 2" in run.summary
    assert state_of(workspace) == before


def test_an_empty_workspace_is_enough(stage, tmp_path):
    (tmp_path / "empty").mkdir()
    run = stage.run(workspace=tmp_path / "empty", cycles="", path="", branch="", checks="")
    assert (run.result, len(stage.commits())) == ("created", 1)
    assert stage.github.pulls[0].body.startswith("> [!WARNING]\n> **No checks ran")
    assert not any((tmp_path / "empty").iterdir())


def test_a_detached_stale_checkout_is_healed_on_the_current_base(stage):
    git(stage.remote, "tag", "v1", "main")
    workspace = stage.checkout(version=4, ref="v1")
    before, newer = state_of(workspace), stage.push({"README.md": "new"})
    assert stage.run("workflow_dispatch", workspace=workspace, env={"GITHUB_REF": "refs/tags/v1"}).result == "created"
    assert git(stage.remote, "rev-parse", f"{BRANCH}^") == newer
    assert state_of(workspace) == before


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can work in another user's checkout")
def test_no_file_changes_owner(stage):
    workspace = stage.checkout()
    git(workspace, "remote", "set-url", "origin", str(stage.remote))
    for path in (workspace, *workspace.rglob("*")):
        os.chown(path, 1001, 1001)
    assert stage.run(workspace=workspace).result == "created"
    assert {path.lstat().st_uid for path in workspace.rglob("*")} == {1001}


def test_no_fix_no_pull_request(tmp_path):
    with staged(tmp_path, tangle("billing", closed=False)) as stage:
        run = stage.run()
    assert (run.result, run.outputs["fixed"], run.outputs["pull-request-number"]) == ("nothing-to-fix", "0", "")
    assert (stage.github.writes, stage.github.pushes) == ([], 0)


def test_a_dry_run_only_writes_the_summary(stage):
    run = stage.run(dry_run="yes")
    assert (run.result, run.outputs["fixed"]) == ("skipped", "1")
    assert "## Cycle 1" in run.summary
    assert (stage.github.writes, stage.github.pushes) == ([], 0)


def test_uncommitted_work_in_the_workspace_is_refused_and_kept(stage):
    workspace = write(stage.checkout(), {"billing/orders.py": "# mine"})
    before = state_of(workspace)
    assert "uncommitted changes in billing/orders.py" in stage.run(workspace=workspace, status=2).summary
    assert state_of(workspace) == before


def test_a_cancelled_job_leaves_the_workspace_as_it_was(stage, tmp_path):
    workspace, started = stage.checkout(), tmp_path / "started"
    before = state_of(workspace)
    env = stage.environment(tmp_path, workspace, "schedule", {}, {"cycles": 3, "checks": hanging(f"touch {started}")})
    with subprocess.Popen([NDX, "action"], env={**os.environ, **env}) as action:
        while action.poll() is None and not started.exists():
            time.sleep(0.05)
        action.terminate()
    assert (action.returncode, stage.github.pushes) == (130, 0)
    assert state_of(workspace) == before


def test_the_time_budget_publishes_what_is_verified(stage):
    run = stage.run(cycles=3, time_budget="0.3", checks=hanging())
    assert (run.result, len(stage.commits())) == ("created", 1)
    assert "time budget" in json.loads(Path(run.outputs["report"]).read_text())["stopped"]


def test_each_project_of_a_monorepo_has_its_own_pull_request(tmp_path):
    project = {
        **tangle("billing"),
        "pyproject.toml": "[project]\nname = 'a'\nclassifiers = ['Private :: Do Not Upload']",
    }
    files = {f"{folder}/{path}": text for folder in ("apps/api", "worker") for path, text in project.items()}
    with staged(tmp_path, files) as stage:
        folders = json.loads(stage.run(mode="projects").outputs["projects"])
        branches = [stage.run(path=f"./{folder}/", branch=BRANCH).outputs["branch"] for folder in folders]
        assert stage.say("/ndx drop 1", number=1, path="worker").result == "skipped"
    assert branches == [pull.head for pull in stage.github.pulls] == [f"{BRANCH}-apps--api", f"{BRANCH}-worker"]
    assert [stage.fixed_packages(branch) for branch in branches] == [["apps"], ["worker"]]
    assert len(stage.acknowledged(branches[1], "worker/")) == 1
    assert stage.github.pulls[0].title.startswith("apps/api: ")
    assert "/apps/api/billing/prices.py#L1)" in stage.github.pulls[0].body
    assert stage.replies() == []
