"""A run is ended at every kind of step, and nothing is lost. `make test-faults` draws many more of them."""

import os
import random
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.code import write
from tests.support.command import NDX, has_ended, ndx, wait_until
from tests.support.healing import SHOP
from tests.support.person import MARK, Person
from tests.support.repository import files_on_disk, git, repository

KILLS = int(os.environ.get("FAULT_KILLS", 2))
SEED = int(os.environ.get("FAULT_SEED", 1))
FAULTY = Path(__file__).parents[1] / "support" / "faulty.py"

PROJECT = {
    **SHOP,
    "main.py": "import shop.orders\nimport shop.stock\n\nif __name__ == '__main__':\n    print(shop.orders)\n",
    "shop/attic/forgotten.py": "def forgotten():\n    return 1\n",
    "stamp.txt": "",
}
LITTERING = "echo ran >> stamp.txt; echo ran > report.txt; sleep 0.05"
COMMAND = ("self-heal", "5", "--check", LITTERING)


def faults(kills=KILLS):
    """One draw from each of many equal stretches of the run, so that no part of a cycle is missed."""
    generator = random.Random(SEED)
    others = max(kills // 6, 1)
    counts = {"SIGKILL": kills, "SIGKILL-during-git": others, "SIGINT": others, "SIGTERM": others, "full-disk": others}
    for fault, count in counts.items():
        for stretch in range(count):
            yield fault, round((stretch + generator.random()) / count, 4)


def temporary(root):
    (root.parent / "tmp").mkdir(exist_ok=True)
    return {"TMPDIR": str(root.parent / "tmp")}


def run_faulty(root, step, fault):
    command = [sys.executable, "-P", FAULTY, str(step), fault, *COMMAND]
    return subprocess.run(command, cwd=root, env=os.environ | temporary(root), capture_output=True, text=True)


def outcome(root):
    files = {path: re.sub(rb'"acknowledgedAt": "[^"]*"', b"", body) for path, body in files_on_disk(root).items()}
    folders = {path.relative_to(root) for path in root.rglob("*") if path.is_dir() and ".git" not in path.parts}
    return files, folders, git(root, "status", "--porcelain", "--branch"), git(root, "log", "--format=%s", "--stat")


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    return write(repository(tmp_path_factory.mktemp("start"), PROJECT), {"notes.txt": "Not tracked.\n"})


@pytest.fixture(scope="module")
def undisturbed(start, tmp_path_factory):
    root = shutil.copytree(start, tmp_path_factory.mktemp("undisturbed") / "project")
    steps = int(run_faulty(root, 0, "none").stderr.split()[-1])
    assert git(root, "rev-list", "--count", "main..") == "3"
    return steps, outcome(root)


@pytest.fixture
def root(start, tmp_path):
    return shutil.copytree(start, tmp_path / "project")


@pytest.mark.parametrize(("fault", "moment"), list(faults()))
def test_the_next_run_ends_with_the_same_tree_as_an_undisturbed_one(root, undisturbed, fault, moment):
    steps, expected = undisturbed
    ended = run_faulty(root, 1 + int(moment * (steps - 5)), fault)
    assert "Traceback" not in ended.stderr
    if fault == "SIGKILL":
        assert ended.returncode == -signal.SIGKILL
    if fault in ("SIGINT", "SIGTERM"):
        assert ended.returncode == 130
        assert git(root, "status", "--porcelain") == "?? notes.txt"
    ndx(*COMMAND, cwd=root, env=temporary(root))
    assert outcome(root) == expected
    assert list(root.parent.glob("tmp/ndx-*")) == []


@pytest.mark.parametrize(("fault", "moment"), [("none", 0), *faults(KILLS // 4)][: max(KILLS // 2, 2)])
def test_a_person_works_in_the_checkout_throughout(root, undisturbed, fault, moment):
    """They start once the run has accepted the checkout, and go on until it has ended, in whatever way."""
    person = Person(root, random.Random(f"{SEED} {fault} {moment}"))
    step = int(moment * (undisturbed[0] - 5))
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run_faulty, root, step, fault)
        wait_until(lambda: running.done() or any(root.parent.glob("tmp/ndx-run-*")))
        person.edit()
        while not running.done():
            person.work()
    ended = running.result()
    assert "Traceback" not in ended.stderr
    person.check()
    if fault == "none":
        assert git(root, "rev-list", "--count", f"{person.start}..ndx/self-heal") == "3"
        assert MARK not in git(root, "log", "--patch", "ndx/self-heal")
        assert "left alone" in ended.stdout


@contextmanager
def stuck_in_a_check(root, tmp_path):
    """While the first patch is being tried. Gives the run, and the check's process id."""
    mark = tmp_path / "pid"
    check = f"{LITTERING}; grep -q stock shop/units.py || {{ echo $$ > {mark}.new; mv {mark}.new {mark}; sleep 300; }}"
    command, env = [NDX, "self-heal", "--check", check], os.environ | temporary(root)
    with subprocess.Popen(command, cwd=root, env=env, stderr=subprocess.DEVNULL) as run:
        try:
            wait_until(lambda: mark.exists() or run.poll() is not None)
            yield run, int(mark.read_text())
        finally:
            run.kill()


def test_a_second_run_is_told_of_the_first_which_sigterm_then_ends_cleanly(root, tmp_path):
    before = outcome(root)
    with stuck_in_a_check(root, tmp_path) as (run, check):
        assert "Another ndx run" in ndx("self-heal", cwd=root, status=2).stderr
        run.terminate()
        assert run.wait() == 130
    wait_until(lambda: has_ended(check))
    assert (outcome(root), os.listdir(tmp_path / "tmp")) == (before, [])


def test_a_kill_leaves_the_checkout_as_it_was_and_the_next_run_anywhere_clears_up(root, tmp_path):
    before = outcome(root)
    with stuck_in_a_check(root, tmp_path):
        pass
    assert outcome(root) == before
    assert os.listdir(tmp_path / "tmp")
    ndx("self-heal", "--capture-only", cwd=repository(tmp_path / "other", {"a.py": ""}), env=temporary(root))
    assert os.listdir(tmp_path / "tmp") == []
