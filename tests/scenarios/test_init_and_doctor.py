import re
import sys
from pathlib import Path

import pytest
import yaml

from ndx.adapters.state.config_file import parse_config, read_config
from tests.support.code import write
from tests.support.command import ndx, ndx_json
from tests.support.engines import call
from tests.support.healing import SHOP, UNITTEST
from tests.support.made import ROOT, made
from tests.support.repository import files_on_disk, git, repository, state_of
from tests.support.scans import LIBRARY

BIN = Path(sys.executable).parent
WORKFLOW = ".github/workflows/ndx.yml"


def test_init_detects_the_project_and_writes_a_config_whose_comments_are_valid_too(tmp_path):
    text = ndx("init", cwd=repository(tmp_path, SHOP | LIBRARY)).stdout
    assert "python (7 files)" in text and "Allow GitHub Actions to create and approve pull requests" in text
    assert read_config(tmp_path).kind == "library"
    uncommented = re.sub(rb"(?m)^# (?![A-Z])", b"", (tmp_path / ".rex/config.yml").read_bytes())
    assert parse_config(uncommented).checks == ("python -m pytest -q",)


def test_the_workflows_pass_the_linters_with_one_for_each_project(tmp_path, monkeypatch):
    ours = {path: (ROOT / path).read_text() for path in ("action.yml", "Dockerfile", ".github/zizmor.yml")}
    folders = [".", "apps/api", "apps-api", "no: #1 é"]
    monkeypatch.chdir(repository(tmp_path, ours | {f"{folder}/main.py": "" for folder in folders}))
    workflows = [(folder / Path(ndx_json("init", folder, cwd=".")["written"][1])).resolve() for folder in folders]
    assert len(set(workflows)) == len(folders)
    for folder, workflow in zip(folders, workflows, strict=True):
        jobs = yaml.safe_load(workflow.read_text())["jobs"]
        assert [job["steps"][0]["with"].get("path", ".") for job in jobs.values()] == [folder, folder]
        assert jobs["review"]["permissions"] == {"contents": "read", "pull-requests": "write"}
    call(BIN / "zizmor", "--offline", "--strict-collection", *workflows)
    call(BIN / "check-jsonschema", "--builtin-schema", "vendor.github-workflows", *workflows)
    for workflow in workflows:
        workflow.write_text(workflow.read_text().replace("OWNER/ndx@v1", "./"))  # so that the inputs are checked
    call(made("build/tools/bin/actionlint"), *workflows)


def test_init_overwrites_nothing_under_either_ending(tmp_path):
    before = files_on_disk(write(tmp_path, {".rex/config.yaml": "kind: library\n", WORKFLOW: "mine"}))
    assert ndx_json("init", cwd=tmp_path)["written"] == []
    assert "it was not changed" in ndx("init", "--action", "acme/ndx@v1", cwd=tmp_path).stdout
    assert files_on_disk(tmp_path) == before


def test_init_writes_nothing_if_one_file_would_go_through_a_link(tmp_path):
    root = write(tmp_path / "project", {"a.py": ""})
    (tmp_path / "elsewhere").mkdir()
    (root / ".github").symlink_to(tmp_path / "elsewhere")
    assert "symbolic link" in ndx("init", cwd=root, status=2).stderr
    assert list(files_on_disk(tmp_path)) == ["project/a.py"]


@pytest.mark.parametrize("arguments", [["--action", "a/b@c\nrun: x"], ["${{ secrets.X }}"], ["nowhere"]])
def test_init_refuses_what_a_workflow_cannot_hold(tmp_path, arguments):
    before = files_on_disk(repository(tmp_path, {"${{ secrets.X }}/a.py": ""}))
    ndx("init", *arguments, cwd=tmp_path, status=2)
    assert files_on_disk(tmp_path) == before


def diagnosed(root, *arguments, status=0):
    document = ndx_json("doctor", *arguments, cwd=root, status=status)
    assert not (document["ready"] and status)
    return {each["topic"]: (each["status"], each["text"], *each["details"]) for each in document["diagnoses"]}


def test_doctor_runs_the_checks_and_takes_away_what_they_write(tmp_path):
    ndx("init", "--action", "someone/ndx@v2", cwd=repository(tmp_path, SHOP))
    before = state_of(tmp_path)
    found = diagnosed(tmp_path, "--check", f"touch litter && {UNITTEST}")
    assert found["check"][0] == "ok" and "passes (2 tests" in found["check"][1]
    assert found["workflow"] == ("ok", WORKFLOW)
    assert found["backlog"] == ("ok", "2 open tasks; 0 findings suppressed")
    assert state_of(tmp_path) == before


def test_doctor_lists_every_problem_at_once(tmp_path):
    repository(tmp_path, SHOP | {".rex/config.yml": "agent:\n  model: nobody\n"})
    git(tmp_path, "branch", "ndx")
    found = diagnosed(tmp_path, "--check", "echo no database; exit 127", status=1)
    assert [topic for topic, (status, *_) in found.items() if status == "problem"] == ["git", "agent", "check"]
    assert "exit status 127" in found["check"][1] and "| no database" in found["check"]


def test_a_test_that_fails_already_would_not_stop_a_run(tmp_path):
    repository(tmp_path, SHOP | {"shop/units.py": "DOZEN = 13\n"})
    status, text, names = diagnosed(tmp_path, "--check", UNITTEST)["check"]
    assert status == "note" and "fails 1 test" in text and "test_stock" in names


def test_doctor_names_a_broken_config_and_a_missing_repository(tmp_path):
    text = ndx("doctor", cwd=write(tmp_path, {".rex/config.yml": "knid: library\n"}), status=1).stdout
    assert "git init" in text and "knid" in text and "2 problems would stop a run.\nNext: " in text


def test_doctor_sees_a_branch_in_the_way_and_can_leave_the_checks_alone(tmp_path):
    git(repository(tmp_path, SHOP), "branch", "ndx")
    found = diagnosed(tmp_path, "--skip-checks", "--check", "false", status=1)
    assert found["git"][0] == "problem"
    assert found["check"] == ("note", "`false` was not run.")


def test_doctor_says_what_a_run_could_fix_and_verify(tmp_path):
    text = ndx("doctor", "--check", UNITTEST, cwd=repository(tmp_path, SHOP)).stdout
    assert "application, because " in text
    assert "a fix for 2 of 2 open findings" in text and "verify each fix with 2 tests" in text
    assert text.endswith("ndx is ready to run here.\nNext: Run `ndx self-heal --dry-run` to see the first fix.\n")


@pytest.mark.parametrize(
    ("files", "step"),
    [
        ({"a.py": ""}, "Install the project's test tools"),
        ({"a.py": "", "requirements.txt": "pytest\nabsent==1\n"}, "Run `pip install -r requirements.txt`"),
        ({"a.js": "", "package.json": '{"dependencies": {"absent": "1"}}', "yarn.lock": ""}, "Run `yarn install`"),
    ],
)
def test_doctor_is_not_ready_without_checks_or_dependencies(tmp_path, files, step):
    document = ndx_json("doctor", cwd=repository(tmp_path, files))
    assert not document["ready"] and document["next"].startswith(step)
    missing = [each["text"] for each in document["diagnoses"] if each["topic"] == "install"]
    assert missing == ["Not installed: absent."] * step.startswith("Run")


def test_init_leaves_an_application_to_be_detected(tmp_path):
    assert ndx_json("init", cwd=repository(tmp_path, SHOP))["kinds"] == ["application"]
    assert not read_config(tmp_path).kind


def test_a_red_check_would_not_stop_a_run_but_is_the_next_thing_to_see_to(tmp_path):
    document = ndx_json("doctor", "--check", "exit 3", "--check", UNITTEST, cwd=repository(tmp_path, SHOP))
    assert not document["ready"] and document["next"].startswith("Make `exit 3` pass")
