"""`ndx self-heal`, `work` and `demo`, as people run them."""

import json
import os
import pty
import re
import subprocess

import pytest

from tests.support.code import write
from tests.support.command import NDX, ndx, ndx_json
from tests.support.healing import HEALED, SHOP
from tests.support.repository import files_on_disk, git, repository, state_of

LEDGER = ".rex/acknowledged-findings.json"


@pytest.fixture
def shop(tmp_path):
    return repository(tmp_path / "project", SHOP)


def test_self_heal_detects_the_checks_fixes_and_reports_in_json(shop):
    report = ndx_json("self-heal", 3, shop.name, cwd=shop.parent)
    assert (report["branch"], report["checks"]) == ("ndx/self-heal", ["python -m pytest -q"])
    assert (report["before"]["filesInCycles"], report["after"]["filesInCycles"], report["rejected"]) == (4, 0, [])
    assert [(each["number"], each["fixer"], each["outcome"]) for each in report["cycles"]] == [
        (1, "unused-import", "fixed"),
        (2, "unused-import", "fixed"),
    ]
    assert report["cycles"][1]["commit"] == git(shop, "rev-parse", "ndx/self-heal")
    assert {path: (shop / path).read_text() for path in HEALED} == HEALED
    assert git(shop, "status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize(("subject", "start"), [("fix(cart): round up", "refactor: drop "), ("Fix: round up", "Drop ")])
def test_a_commit_follows_the_convention_of_the_project(shop, subject, start):
    for _ in range(2):
        git(shop, "commit", "--allow-empty", "--message", subject)
    ndx("self-heal", cwd=shop)
    assert git(shop, "log", "-1", "--format=%s").startswith(start)


def test_with_no_checks_the_report_says_so_at_the_top_and_a_dry_run_shows_the_diff(tmp_path):
    root = repository(tmp_path, {path: body for path, body in SHOP.items() if path.startswith("shop")})
    before = state_of(root)
    done = ndx("self-heal", ".", "--dry-run", cwd=root)
    assert done.stdout.startswith("No checks ran")
    assert "\nCycle 1: " in done.stdout and "Cycle 2" not in done.stdout
    assert "    -import shop.stock\n" in done.stdout
    assert "Scanning" in done.stderr
    assert state_of(root) == before


def test_capture_only_writes_the_prd_and_commits_nothing(shop):
    assert ndx_json("self-heal", "--capture-only", "--check", "false", cwd=shop)["cycles"] == []
    assert git(shop, "status", "--porcelain", "--branch", "-uall") == "## main\n?? .rex/prd.yml"


def test_the_step_commands_by_hand_do_what_one_cycle_does(shop, tmp_path):
    def files(root):
        return {
            path: re.sub(rb'"acknowledged(At|By)": "[^"]*"', b"", body) for path, body in files_on_disk(root).items()
        }

    assert "recommend --accept" in ndx("work", cwd=shop).stdout
    ndx("recommend", "--actionable-only", "--accept", cwd=shop)
    (cycle,) = ndx_json("work", "--check", "true", cwd=shop)["cycles"]
    assert not (shop / LEDGER).exists()
    ndx("recommend", "--acknowledge-completed", cwd=shop)
    assert [entry["hash"] for entry in json.loads((shop / LEDGER).read_text())["findings"]] == [
        cycle["findings"][0]["hash"]
    ]
    other = repository(tmp_path / "other", SHOP)
    ndx("self-heal", "--check", "true", cwd=other)
    assert files(shop) == files(other)


def test_work_takes_the_task_and_the_branch_that_it_is_given(shop):
    last = ndx_json("recommend", "--actionable-only", "--accept", cwd=shop)["tasks"][-1]["id"]
    report = ndx_json("work", "--task", last[:5], "--branch", "tidy", "--check", "true", cwd=shop)
    assert [cycle["task"] for cycle in report["cycles"]] == [last]
    assert git(shop, "branch", "--show-current") == "tidy"


@pytest.mark.parametrize("choice", [("--rule", "dead-module"), ("--fixer", "move-file")])
def test_other_rules_and_fixers_are_left_out(shop, choice):
    before = state_of(shop)
    assert ndx_json("self-heal", *choice, cwd=shop)["cycles"] == []
    assert state_of(shop) == before


@pytest.mark.parametrize(
    ("arguments", "files", "message"),
    [
        (["self-heal", "0"], {}, "Ask for 1 to"),
        (["self-heal", "three"], {}, "`three` is not a number of cycles"),
        (["self-heal", "1", "nowhere"], {}, "nowhere is not a folder"),
        (["self-heal", "1", ".."], {}, "git init"),
        (["self-heal", "--rule", "import-cycles"], {}, "Did you mean `import-cycle`?"),
        (["self-heal", "--check", "no-such-tool"], {}, "no-such-tool"),
        (["self-heal"], {"shop/stock.py": ""}, "git stash"),
        (["self-heal"], {LEDGER: '{"findings": ['}, LEDGER),
        (["work", "--task", "zzz"], {}, "No task has the id"),
        (["selfheal"], {}, "Did you mean 'self-heal'?"),
    ],
)
def test_a_run_that_cannot_start_says_why_and_changes_nothing(shop, arguments, files, message):
    before = state_of(write(shop, files))
    done = ndx(*arguments, cwd=shop, status=2)
    assert message in done.stderr and done.stdout == ""
    assert state_of(shop) == before


def test_help_lists_every_command(tmp_path):
    listed = re.findall(r"^  ([a-z][a-z-]+)  ", ndx("--help", cwd=tmp_path).stdout, re.MULTILINE)
    assert {"self-heal", "analyze", "recommend", "work", "status", "ack", "unack", "review", "demo"} <= set(listed)


def test_the_demo_runs_three_cycles_and_shows_the_pull_request_with_progress_on_a_terminal(tmp_path):
    screen, terminal = pty.openpty()
    env = {**os.environ, "TMPDIR": str(tmp_path), "TERM": "xterm"}
    with subprocess.Popen([NDX, "demo"], env=env, stdout=subprocess.PIPE, stderr=terminal, text=True) as demo:
        os.close(terminal)
        shown = b"".join(iter(lambda: read_or_nothing(screen), b"")).decode()
        body = demo.stdout.read()
    os.close(screen)
    assert demo.returncode == 0, shown
    assert re.findall(r"^## Cycle (\d)", body, re.MULTILINE) == ["1", "2", "3"]
    assert body.count("-m unittest` passes (7 tests)") == 3
    assert "Cycle 3 is verified" in shown and "\x1b[" in shown
    assert list(tmp_path.iterdir()) == []


def read_or_nothing(screen):
    try:
        return os.read(screen, 4096)
    except OSError:  # how Linux says that the terminal has closed
        return b""
