from pathlib import Path

from tests.support.agent_projects import GOD_FUNCTION, split
from tests.support.github.api import TOKEN
from tests.support.github.stage import staged
from tests.support.model_server import KEY, call, model_server
from tests.support.repository import git

HOOK, PASSWORD = "https://hooks.example/T0/9f8e7d6c5b4a", "hunter2-7c1d9e4b"
WORKFLOW = """
on: schedule
env:
  STRIPE_API_KEY: sk_test_for_everyone
  DEPLOY_HOOK: ${{ secrets.HOOK }}
jobs:
  heal:
    strategy: {matrix: {db: [sqlite]}}
    env:
      ENGINE: ${{ matrix.db }}
    steps:
      - run: echo "REGION=north" >> "$GITHUB_ENV"
"""
FINISH = call("finish", title="Split it", steps=["Split."])


def everything_published(stage, run):
    report = Path(run.outputs["report"]).read_text()
    bodies = [pull.body for pull in stage.github.pulls]
    return "\n".join([run.log, run.summary, report, *bodies, git(stage.remote, "log", "--all", "--patch")])


def test_commands_get_the_usual_variables_those_in_plain_text_and_those_asked_for(stage, tmp_path):
    stage.push({".github/workflows/ndx.yml": WORKFLOW, ".rex/config.yml": "pass-env: [NPM_TOKEN]\n"})
    passed = {"LC_TIME": "C", "PIP_RETRIES": "7", "STRIPE_API_KEY": "sk_test_for_everyone", "ENGINE": "sqlite"}
    passed |= {"REGION": "north", "NPM_TOKEN": "npm_0123456789abcdef", "DB_PASSWORD": PASSWORD}
    withheld = {"DEPLOY_HOOK": HOOK, "GITHUB_ARTIFACTS": "/steers", "UV_PUBLISH_PASSWORD": "p4ss", "GH_TOKEN": TOKEN}
    commands = {name: f"env > {tmp_path / name}" for name in ("setup", "checks")}

    run = stage.run(env=passed | withheld, pass_env="DB_PASSWORD, GH_TOKEN", **commands)

    for name in commands:
        seen = dict(line.partition("=")[::2] for line in (tmp_path / name).read_text().splitlines())
        assert {name: seen[name] for name in seen.keys() & (passed | withheld)} == passed
    assert "`GH_TOKEN` is in `pass-env`, but ndx never passes its own token" in run.log


def test_a_check_that_fails_before_any_change_is_told_what_was_withheld(stage):
    stage.push({".github/workflows/ndx.yml": WORKFLOW})
    options = {"env": {"DEPLOY_HOOK": HOOK}, "checks": 'test -n "$DEPLOY_HOOK"'}
    assert "were withheld: DEPLOY_HOOK" in stage.run(**options).summary
    assert "were withheld" not in stage.run(pass_env="DEPLOY_HOOK", **options).summary


def test_what_a_check_prints_of_a_variable_is_published_nowhere(stage, tmp_path):
    (tmp_path / "dotenv").write_text(HOOK)
    leak = f'echo "cannot use ${{DB_PASSWORD:0:12}}... at $(cat {tmp_path}/dotenv)"'
    check = f"grep -q import billing/prices.py || {{ {leak}; false; }}"
    run = stage.run(env={"DB_PASSWORD": PASSWORD, "DEPLOY_HOOK": HOOK}, pass_env="DB_PASSWORD", checks=check, cycles=3)
    published = everything_published(stage, run)
    assert "cannot use ***... at ***" in published
    assert PASSWORD[:12] not in published
    assert HOOK not in published


def test_a_model_is_not_told_a_variable_that_a_check_prints(tmp_path):
    check = 'grep -q _price_of shop/pricing.py && echo "login with $DB_PASSWORD failed" && exit 1; python -m pytest -q'
    script = call("write_file", path="shop/pricing.py", text=split()), FINISH, call("give_up", reason="No.")
    with staged(tmp_path, GOD_FUNCTION) as stage, model_server(*script) as server:
        model = {
            "model": "openai:small",
            "base_url": server.url,
            "env": {"OPENAI_API_KEY": KEY, "DB_PASSWORD": PASSWORD},
        }
        run = stage.run(checks=check, pass_env="DB_PASSWORD", **model)
    assert "login with *** failed" in server.heard()
    assert PASSWORD not in server.heard() + everything_published(stage, run)


def test_a_fix_that_holds_a_withheld_value_is_not_published(tmp_path):
    (tmp_path / "fixed.py").write_text(split().replace("def _price_of", f"# See {HOOK}\ndef _price_of"))
    with staged(tmp_path, GOD_FUNCTION) as stage:
        agent = f"cp {tmp_path}/fixed.py shop/pricing.py"
        run = stage.run(agent_command=agent, checks="python -m pytest -q", env={"DEPLOY_HOOK": HOOK}, status=2)
    assert "one of the job's variables into `shop/pricing.py`" in run.log
    assert stage.github.pushes == 0


def test_a_secret_that_the_workflow_puts_into_a_check_is_not_quoted(stage):
    workflow = "jobs:\n  heal:\n    steps:\n      - with:\n          checks: LOGIN=${{ secrets.DB }} true\n"
    stage.push({".github/workflows/ndx.yml": workflow})
    run = stage.run(checks=f"LOGIN={PASSWORD} true")
    assert "`LOGIN=*** true`" in stage.github.pulls[0].body
    assert PASSWORD not in everything_published(stage, run)
