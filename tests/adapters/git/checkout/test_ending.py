"""Where the commits go, and when the user's checkout is switched to them."""

import pytest

from ndx.model.patch import Patch
from tests.support.checkouts import EDIT, PROJECT, STATE, committed, opened, sh
from tests.support.code import write
from tests.support.repository import commit, files_on_disk, git, repository

PRD = ".rex/prd.yml"
AGAIN = Patch({"a.py": b"a = 3\n"})


@pytest.fixture
def root(tmp_path):
    return repository(tmp_path / "project", PROJECT)


def as_the_user_sees_it(root):
    return (
        git(root, "rev-parse", "HEAD"),
        git(root, "status", "-sb"),
        git(root, "diff", "--staged"),
        files_on_disk(root),
    )


@pytest.mark.parametrize("is_second_run", [False, True])
@pytest.mark.parametrize(
    "work",
    [
        "echo 1 >> pkg/b.py",
        "echo staged > a.py; git add a.py; echo saved > a.py",
        "echo 1 > new.py",
        "echo 1 >> a.py; git commit -qam Mine",
        "git switch -qc mine",
        "mkdir -p .rex; echo '# Mine.' >> .rex/prd.yml",
    ],
)
def test_a_checkout_that_has_changed_is_left_alone(root, work, is_second_run):
    if is_second_run:
        committed(root)
    lines = []
    with opened(root, progress=lines.append) as checkout:
        checkout.commit(AGAIN, STATE, "Fix\n", STATE if is_second_run else {})
        sh(root, work)
        before = as_the_user_sees_it(root)
    assert as_the_user_sees_it(root) == before
    assert (checkout.is_switched, checkout.branch) == (False, "ndx/self-heal-2" if is_second_run else "ndx/self-heal")
    assert git(root, "show", f"{checkout.branch}:a.py") == "a = 3"
    assert lines[-1].endswith(f"The commits are on {checkout.branch}")


def test_the_checked_out_branch_moves_only_at_the_end(root):
    first = committed(root)
    with opened(root) as checkout:
        second = checkout.commit(AGAIN, STATE, "Fix\n", STATE)
        assert (git(root, "rev-parse", "HEAD"), git(root, "status", "--porcelain")) == (first, "")
    assert (git(root, "rev-parse", "HEAD"), git(root, "status", "-sb")) == (second, "## ndx/self-heal")
    assert (checkout.branch, git(root, "branch")) == ("ndx/self-heal", "  main\n* ndx/self-heal")


@pytest.mark.parametrize("visit", ["true", "git commit -q --allow-empty -m Mine; git switch -q main"])
def test_a_branch_that_the_user_takes_over_midway_stays_theirs(root, visit):
    with opened(root) as checkout:
        checkout.commit(EDIT, STATE, "Fix\n")
        theirs = sh(root, f"git switch -q ndx/self-heal; {visit}; git rev-parse ndx/self-heal")
        assert checkout.amend({PRD: b"newer\n"}) == ""
        second = checkout.commit(AGAIN, STATE, "Fix\n")
    assert git(root, "rev-parse", "ndx/self-heal", "ndx/self-heal-2").split() == [theirs, second]
    assert git(root, "status", "--porcelain") == ""


@pytest.mark.parametrize("how", ["untracked", "ignored", "edited", "staged"])
def test_an_edit_in_rex_that_the_commit_includes_does_not_stop_the_switch(root, how):
    commit(root, {"untracked": {}, "ignored": {".gitignore": ".rex/\n"}}.get(how, STATE))
    write(root, {PRD: "# Mine.\n"})
    if how == "staged":
        git(root, "add", PRD)
    with opened(root) as checkout:
        checkout.commit(EDIT, {PRD: b"# Mine.\nours\n"}, "Fix\n", {PRD: b"# Mine.\n"})
    assert (git(root, "status", "-sb"), (root / PRD).read_text()) == ("## ndx/self-heal", "# Mine.\nours\n")
    assert checkout.edits_taken == (set() if how == "ignored" else {PRD})


@pytest.mark.parametrize(
    "obstacle", ["echo older > .rex/prd.yml; git add .rex", "touch .git/index.lock", "echo mine > new.env"]
)
def test_an_edit_in_rex_stays_when_the_switch_cannot_be_made(root, obstacle):
    commit(root, STATE)
    with opened(root) as checkout:
        checkout.commit(Patch({"new.env": b""}), {PRD: b"# Mine.\nours\n"}, "Fix\n", {PRD: b"# Mine.\n"})
        sh(root, f"{obstacle}; echo '# Mine.' > {PRD}")
        before = as_the_user_sees_it(root)
    assert (checkout.is_switched, as_the_user_sees_it(root)) == (False, before)
