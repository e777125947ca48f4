"""The user goes on working in their checkout while a check runs with a patch."""

import subprocess
from contextlib import contextmanager

import pytest

from tests.support.checkouts import sh
from tests.support.command import NDX, wait_until
from tests.support.healing import HEALED, SHOP
from tests.support.repository import files_on_disk, git, repository

UNITS = "shop/units.py"


@pytest.fixture
def root(tmp_path):
    return repository(tmp_path / "project", SHOP)


@contextmanager
def while_a_patch_is_checked(root, *options):
    """Gives a list that afterwards holds the lines that the run printed."""
    reached, go_on, lines = root.with_name("reached"), root.with_name("go-on"), []
    check = f"grep -q stock {UNITS} || {{ touch {reached}; until [ -e {go_on} ]; do sleep 0.02; done; }}"
    command = [NDX, "self-heal", "--check", check, *options]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE, text=True) as run:
        try:
            wait_until(lambda: reached.exists() or run.poll() is not None)
            assert reached.exists()
            yield lines
        finally:
            go_on.touch()
        lines += run.communicate()[0].splitlines()
    assert run.returncode == 0


@pytest.mark.parametrize("options", [(), ("--dry-run",)])
def test_saved_files_stay(root, options):
    with while_a_patch_is_checked(root, *options):
        sh(root, f"echo '# Mine.' | tee -a {UNITS} shop/orders.py shop/new.py")
    edited = {path: SHOP.get(path, "") + "# Mine.\n" for path in (UNITS, "shop/orders.py", "shop/new.py")}
    assert files_on_disk(root) == {path: text.encode() for path, text in (SHOP | edited).items()}


def test_a_staged_version_stays(root):
    with while_a_patch_is_checked(root):
        sh(root, "echo '# Staged.' > shop/orders.py; git add shop/orders.py; echo '# Saved.' > shop/orders.py")
    assert sh(root, "git show :shop/orders.py; cat shop/orders.py") == "# Staged.\n# Saved."


def test_the_users_commit_has_nothing_of_ours_and_the_run_says_where_the_fix_is(root):
    with while_a_patch_is_checked(root) as lines:
        sh(root, "echo '# Mine.' >> shop/orders.py; git commit -qam Mine")
    assert sh(root, "git show --name-only --format= main; git status -sb") == "shop/orders.py\n## main"
    assert git(root, "show", f"ndx/self-heal:{UNITS}") + "\n" == HEALED[UNITS]
    assert any("ndx/self-heal" in line and "left alone" in line for line in lines)
