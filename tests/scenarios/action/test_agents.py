import json
import os

from tests.support.agent_projects import GOD_FUNCTION, split
from tests.support.code import write
from tests.support.github.api import PERSONAL_TOKEN, READ_TOKEN
from tests.support.github.stage import staged
from tests.support.model_server import KEY, call, model_server
from tests.support.repository import git

PYTEST = "python -m pytest -q"


def test_a_models_fix_is_named_and_is_not_paid_for_twice(tmp_path):
    script = (
        call("write_file", path="shop/pricing.py", text=split()),
        call("finish", title="Split it", steps=["Split."]),
    )
    with staged(tmp_path, GOD_FUNCTION) as stage, model_server(*script) as server:
        inputs = {"model": "openai:small", "base_url": server.url, "api_key": KEY, "checks": PYTEST}
        first, second = stage.run(**inputs), stage.run(**inputs)
    assert (first.result, second.result, len(server.requests)) == ("created", "unchanged", 2)
    (pull,) = stage.github.pulls
    assert "**A model wrote cycle 1.**" in pull.body
    assert "`openai:small`, 2,000 input and 100 output tokens" in pull.body
    assert KEY not in first.log + pull.body


def test_an_agents_failure_is_remembered_on_the_origin(tmp_path):
    calls = tmp_path / "calls"
    with staged(tmp_path, GOD_FUNCTION) as stage:
        assert stage.run(agent_command=f"echo called >> {calls}", checks=PYTEST).result == "nothing-to-fix"
        paid = calls.read_text()
        stage.run(agent_command=f"echo called >> {calls}", checks=PYTEST)
    assert list(json.loads(git(stage.remote, "show", "refs/ndx/agent:failed-tasks.json"))) == ["."]
    assert calls.read_text() == paid


def stand_in_for_npm(folder):
    """It "installs" a program that notes its environment and makes the fix. `presets_trial.py` runs the real ones."""
    program = f"#!/bin/sh\nenv | cat - .env > {folder}/agent-env\ncp {folder}/fixed.py shop/pricing.py\n"
    npm = f'#!/bin/sh\necho "$@" > {folder}/npm-call; env > {folder}/npm-env\n'
    npm += f"install -D {folder}/program node_modules/.bin/copilot\n"
    write(folder, {"fixed.py": split(), "program": program, "bin/npm": npm})
    (folder / "bin/npm").chmod(0o755)
    return {"PATH": f"{folder}/bin:{os.environ['PATH']}"}


def test_copilot_is_installed_and_gets_the_jobs_token_where_that_cannot_write(tmp_path):
    env = stand_in_for_npm(tmp_path) | {"DB_LOGIN": "hunter2-7c1d9e4b"}
    with staged(tmp_path, GOD_FUNCTION | {".rex/config.yml": "agent: {preset: copilot}\n"}) as stage:
        workspace = write(stage.checkout(), {".env": f"LOGIN={env['DB_LOGIN']}"})
        run = stage.run(
            workspace=workspace, mode="prepare", token=READ_TOKEN, env=env, pass_env="DB_LOGIN", checks=PYTEST
        )
        assert (run.result, stage.run(workspace=workspace, mode="publish").result) == ("prepared", "created")
    assert "@github/copilot@" in (tmp_path / "npm-call").read_text()
    assert READ_TOKEN not in (tmp_path / "npm-env").read_text()
    assert f"COPILOT_GITHUB_TOKEN={READ_TOKEN}" in (tmp_path / "agent-env").read_text()
    assert "hunter2" not in (tmp_path / "agent-env").read_text()
    assert "**Written by a model** (`copilot`" in stage.github.pulls[0].body


def test_a_named_agent_is_not_started_within_reach_of_a_token_that_can_write(tmp_path):
    env = stand_in_for_npm(tmp_path)
    workflow = "jobs: {fix: {permissions: {contents: read, copilot-requests: write, issues: write}}}\n"
    job = {"GITHUB_JOB": "fix", "GITHUB_WORKFLOW_REF": "acme/shop/.github/workflows/ndx.yml@refs/heads/main"}
    with staged(tmp_path, GOD_FUNCTION | {".github/workflows/ndx.yml": workflow}) as stage:
        assert "token, which can write (contents)" in stage.run(agent="claude", api_key=KEY, env=env, status=2).log
        reading = {"agent": "copilot", "mode": "prepare", "token": READ_TOKEN, "status": 2}
        assert "token, which can write (issues)" in stage.run(env=env | job, **reading).log
        assert "`api-key`, a token that can write" in stage.run(env=env, api_key=PERSONAL_TOKEN, **reading).log
    assert (stage.github.pushes, (tmp_path / "npm-call").exists()) == (0, False)
