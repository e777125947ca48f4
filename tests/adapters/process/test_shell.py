import os
import signal
import subprocess
import sys
import time

import pytest

from ndx.adapters.process.processes import KEPT_BYTES
from ndx.adapters.process.shell import LocalShell
from ndx.model.errors import OutOfTimeError
from ndx.model.shell import Command
from tests.support.command import has_ended, wait_until

LEAVES_A_CHILD = "sleep 300 & echo $! > pid.tmp; mv pid.tmp pid"


@pytest.fixture
def shell(tmp_path):
    with LocalShell(tmp_path) as shell:
        yield shell


def test_a_command_gets_its_input_folder_and_variables(shell, tmp_path):
    (tmp_path / "sub").mkdir()
    ran = shell.run(Command('cat; echo "$WORD ${PWD##*/}" >&2; exit 3', {"WORD": "hi"}, b"\xff in", folder="sub"))
    assert (ran.status, ran.stdout, ran.stderr, ran.ok) == (3, b"\xff in", b"hi sub\n", False)


def test_a_missing_program_is_a_status_not_an_exception(shell):
    ran = shell.run(Command(("no-such-program",)))
    assert (ran.status, ran.output) == (127, "no-such-program: No such file or directory")


def test_a_time_out_ends_the_whole_group(shell, tmp_path):
    ran = shell.run(Command(f"{LEAVES_A_CHILD}; echo started; wait", seconds=1))
    assert ran.timed_out and not ran.ok
    assert ran.output == "started\n"
    wait_until(lambda: has_ended(int((tmp_path / "pid").read_text())))


def test_a_child_that_holds_the_pipes_neither_delays_nor_outlives_the_command(shell, tmp_path):
    assert shell.run(Command(LEAVES_A_CHILD)).ok
    wait_until(lambda: has_ended(int((tmp_path / "pid").read_text())))


def test_a_command_ends_when_ndx_is_killed(tmp_path):
    script = (
        "import pathlib, sys; from ndx.adapters.process.shell import Command, LocalShell;"
        "LocalShell(pathlib.Path()).run(Command(sys.argv[1]))"
    )
    with subprocess.Popen([sys.executable, "-c", script, f"{LEAVES_A_CHILD}; wait"], cwd=tmp_path) as ndx:
        wait_until((tmp_path / "pid").exists)
        ndx.send_signal(signal.SIGKILL)
    wait_until(lambda: has_ended(int((tmp_path / "pid").read_text())))


def test_endless_output_keeps_its_two_ends(shell):
    ran = shell.run(Command(f"echo first; yes | head -c {3 * KEPT_BYTES}; echo last"))
    assert ran.cut and len(ran.stdout) < 2.1 * KEPT_BYTES
    assert ran.stdout.startswith(b"first\n") and ran.tail(1) == "last"


def test_the_deadline_ends_commands_that_run_side_by_side(tmp_path):
    shell = LocalShell(tmp_path, deadline=time.monotonic() + 0.2)
    with pytest.raises(OutOfTimeError):
        shell.run_all([Command("sleep 300")] * 3)


def test_results_come_in_the_order_of_the_commands(shell):
    assert [ran.status for ran in shell.run_all([Command("sleep 0.1; exit 1"), Command("exit 2")])] == [1, 2]


def test_commands_get_no_token_or_key_under_any_name(tmp_path):
    secret = "ghs_0123456789abcdef"
    given = {
        "GITHUB_TOKEN": secret,
        "CLONE_URL": f"https://x:{secret}@example.com/r",
        "INPUT_API-KEY": "k",
        "ANTHROPIC_API_KEY": "k",
        "ACTIONS_RUNTIME_TOKEN": "k",
        "GITHUB_ENV": "/steers/later/steps",
        "GIT_INDEX_FILE": ".git/index",
    }
    kept = {"PYTHONPATH": "src", "TOKENIZERS_PARALLELISM": "false", "DATABASE_URL": "postgres://db"}
    seen = LocalShell(tmp_path, {**given, **kept}).run(Command(("env",))).output.splitlines()
    assert {line.partition("=")[0] for line in seen} & {*given, *kept} == set(kept)


@pytest.mark.parametrize(("active", "own_wins"), [("", True), (sys.prefix, True), ("/chosen/by/the/user", False)])
def test_the_projects_virtual_environment_comes_before_ndxs_own(tmp_path, active, own_wins):
    python = tmp_path / ".venv/bin/python"
    python.parent.mkdir(parents=True)
    python.symlink_to(sys.executable)
    (tmp_path / "service").mkdir()
    shell = LocalShell(tmp_path / "service", {**os.environ, "VIRTUAL_ENV": active})
    assert (shell.find("python") == str(python)) == own_wins


def test_scratch_folders_go_with_the_shell(tmp_path):
    with LocalShell(tmp_path) as shell, shell.temporary_folder() as reports:
        assert shell.run(Command(f"touch {reports}/report")).ok
    assert not reports.parent.exists()
