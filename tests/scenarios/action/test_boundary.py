import shutil
import zipfile

from tests.support.code import write
from tests.support.github.api import READ_TOKEN, TOKEN
from tests.support.github.stage import BRANCH, staged, tangle
from tests.support.repository import git, state_of

KEY = "dummy-model-key"


def test_the_projects_commands_get_no_secret_and_git_runs_no_hook(stage, tmp_path):
    workspace, seen = stage.checkout(), tmp_path / "seen"
    stage.push({"README.md": "so that the checkout has to move"})
    for name in ("post-checkout", "pre-commit", "pre-push", "reference-transaction"):
        write(workspace, {f".git/hooks/{name}": f"#!/bin/sh\necho hook >> {seen}\n"})
        (workspace / ".git/hooks" / name).chmod(0o755)
    env = {"GH_TOKEN": TOKEN, "COPY": f"x{TOKEN}", "ACTIONS_RUNTIME_TOKEN": "dummy", "TZ": "Europe/Oslo"}

    run = stage.run(workspace=workspace, env=env, api_key=KEY, setup=f"env >> {seen}", checks=f"env >> {seen}")

    assert run.result == "created"
    assert "TZ=Europe/Oslo" in seen.read_text()
    for secret in (TOKEN, KEY, "ACTIONS_RUNTIME_TOKEN", "GITHUB_OUTPUT", "INPUT_", "\nhook\n"):
        assert secret not in seen.read_text()
    assert TOKEN not in run.log + run.summary


def test_what_a_command_prints_is_no_workflow_command(stage):
    run = stage.run(setup=r"printf '  ::warning::one\r::notice::two\nsee ##[group]three\n'; false", status=2)
    assert "warning::one" in run.log
    assert [command.split("::")[1].split()[0] for command in run.commands] == ["add-mask", "error"]
    assert "##[" not in run.log


def test_prepare_reads_and_publish_runs_no_project_code(stage, tmp_path):
    first, second, ran = stage.checkout(), tmp_path / "second", tmp_path / "ran"
    assert stage.run(workspace=first, mode="prepare", token=READ_TOKEN, cycles=2).result == "prepared"
    assert (stage.github.writes, stage.github.pushes, git(first, "status", "--porcelain")) == ([], 0, "")
    shutil.copytree(first / "ndx-output", second / "ndx-output")
    base = stage.github.tip("main")
    stage.push({"README.md": "the base moves on between the jobs"})
    publishing = {
        "workspace": second,
        "mode": "publish",
        "cycles": 2,
        "setup": f"touch {ran}",
        "checks": f"touch {ran}",
    }

    file = second / "ndx-output/proposal.json"
    prepared = file.read_text()
    file.write_text(prepared.replace("billing/prices.py", ".github/workflows/ci.yml"))
    assert "ndx may not change `.github/workflows/ci.yml`" in stage.run(status=2, **publishing).log
    file.write_text(prepared.replace(base, stage.push({"a.txt": "unreviewed"}, "feature")))
    assert "not built on a recent commit of `main`" in stage.run(status=2, **publishing).log
    assert stage.github.pushes == 0

    file.write_text(prepared)
    assert stage.run(**publishing).result == "created"
    assert stage.github.tip(f"{BRANCH}~2") == base
    assert not ran.exists()


def test_a_command_crosses_the_two_jobs(proposed):
    workspace, (first, _) = proposed.checkout(), proposed.fixed_packages()
    assert proposed.say("/ndx drop 2", workspace=workspace, mode="prepare", token=READ_TOKEN).result == "prepared"
    assert proposed.say("/ndx drop 2", workspace=workspace, mode="publish").result == "updated"
    assert proposed.fixed_packages() == [first]


def empty_wheel(folder, name):
    with zipfile.ZipFile(folder / f"{name}-1-py3-none-any.whl", "w") as archive:
        archive.writestr(f"{name}.py", "")
        archive.writestr(f"{name}-1.dist-info/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
        archive.writestr(f"{name}-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        archive.writestr(f"{name}-1.dist-info/RECORD", "")


def test_the_set_up_is_detected_and_leaves_nothing_behind(tmp_path):
    for name in ("rates", "pip", "setuptools", "wheel"):
        empty_wheel(tmp_path, name)
    offline = {"UV_OFFLINE": "1", "UV_FIND_LINKS": str(tmp_path)}
    with staged(tmp_path, tangle("billing") | {"requirements.txt": "rates\n"}) as stage:
        workspace = stage.checkout()
        before = state_of(workspace)
        run = stage.run(workspace=workspace, checks="python -c 'import rates'", env=offline)
    assert run.result == "created"
    assert "`python -c 'import rates'` passes" in run.summary
    assert state_of(workspace) == before


def test_what_a_set_up_writes_stays_out_of_the_commits_and_the_workspace(stage):
    workspace = stage.checkout()
    before = state_of(workspace)
    stage.run(
        workspace=workspace, setup="mkdir built && touch built/a stray\necho '# x' >> .gitignore", checks="ls built/a"
    )
    assert len(stage.fixed_packages()) == 1
    assert state_of(workspace) == before
