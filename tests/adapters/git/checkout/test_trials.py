"""What a command finds in the private checkout, and what becomes of its doings."""

import os
import tempfile

import pytest

from ndx.model.patch import Patch
from ndx.model.shell import Command
from tests.support.checkouts import EDIT, PROJECT, opened, printed_with, sh
from tests.support.code import write
from tests.support.repository import commit, files_on_disk, git, repository, state_of


@pytest.fixture
def root(tmp_path):
    return repository(tmp_path / "project", PROJECT)


def test_a_trial_puts_the_patch_into_the_private_checkout_alone(root):
    before = files_on_disk(root)
    with opened(root) as checkout:
        private = checkout.directory
        with checkout.trial(Patch({**EDIT.files, "pkg/b.py": None, "new/c.py": b"c = 1\n"})):
            assert files_on_disk(private) == {".gitignore": b"*.env\n", "a.py": b"a = 2\n", "new/c.py": b"c = 1\n"}
            assert not (private / "pkg").exists()
            assert files_on_disk(root) == before
        assert files_on_disk(private) == before
        assert not (private / "new").exists()
    assert not private.parent.exists()


def test_no_two_versions_of_a_file_share_a_second(root):
    with opened(root) as checkout:
        file = checkout.directory / "a.py"
        seconds = [int(file.stat().st_mtime)]
        with checkout.trial(EDIT):
            seconds.append(int(file.stat().st_mtime))
        seconds.append(int(file.stat().st_mtime))
    assert len(set(seconds)) == 3


@pytest.mark.parametrize(
    "check",
    [
        "echo 1 >> pkg/b.py; echo 1 >> a.py; echo 1 >> notes.txt",
        "rm -r pkg a.py notes.txt .gitignore .git",
        "chmod +x pkg/b.py; mkdir -p out/deep; echo x > out/deep/log; echo x > empty/log; ln -s /nowhere link",
        "echo x > log; git add -A; git commit -qm Own; git switch -qc own; git tag v1; git gc -q --prune=now",
        "rm pkg/b.py; mkdir pkg/b.py; echo x > pkg/b.py/log; git init -q nested; echo x > nested/log",
        "rm -r pkg; ln -s {outside} pkg",
    ],
)
def test_what_a_check_does_is_undone_and_never_reaches_the_user(root, check):
    write(root, {"notes.txt": "mine", "local.env": "mine"})
    (root / "empty").mkdir()
    before = state_of(root)
    with opened(root) as checkout:
        private = checkout.directory
        with checkout.trial(Patch({**EDIT.files, "pkg/c.py": b""})):
            sh(private, check.format(outside=root / "pkg"))
        assert state_of(private) == before
        assert sorted(os.listdir(private)) == [".git", ".gitignore", "a.py", "empty", "local.env", "notes.txt", "pkg"]
    assert state_of(root) == before


def test_no_way_leads_back_to_the_users_files(root, tmp_path):
    (tmp_path / "alias").symlink_to(root)
    (root / "tracked-link").symlink_to(root / "pkg")
    commit(root, {".gitignore": "*.env\nnode_modules\nbuild\n"})
    write(root, {"node_modules/left/index.js": "mine", "build/table.py": "mine", "local.env": f"DB={root}/build/db"})
    (root / "build/db").write_text("mine")
    (root / "node_modules/own").symlink_to(tmp_path / "alias/pkg")
    before = state_of(root)
    targets = f"node_modules/left/index.js build/table.py tracked-link/b.py node_modules/own/b.py {root}/a.py"
    check = (
        f'. ./local.env; for file in {targets} "$DB" "$HERE/a.py"; do echo lost >> $file; done; cat pkg/b.py build/db'
    )
    env = {**os.environ, "HERE": str(tmp_path / "alias")}
    assert printed_with(EDIT, root, f"{check}; git clean -qfdx", env) == "b = 1\nlost\nlost\nminelost"
    assert state_of(root) == before


def test_a_check_has_history_tags_submodules_neighbours_and_uncommitted_settings(root, tmp_path):
    repository(tmp_path / "library", {"lib.py": "of the submodule\n"})
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", "--quiet", "../library", "vendor")
    commit(root, {".rex/config.yml": "committed\n"})
    git(root, "tag", "--annotate", "--message", "One", "v1")
    git(root, "remote", "add", "origin", str(tmp_path / "library"))
    write(tmp_path, {"beside.txt": "beside\n", "project/.rex/config.yml": "edited\n"})
    before = state_of(root)
    check = "git describe; git remote; git -C vendor ls-files; cat vendor/lib.py ../beside.txt .rex/config.yml"
    spoiling = "echo x > vendor/lib.py; git -C vendor commit -qam Own >&2"
    with opened(root) as checkout:
        for _ in range(2):
            with checkout.trial(EDIT):
                printed = checkout.shell().run(Command(f"{check}; {spoiling}")).stdout.decode()
            assert printed == "v1\nlib.py\nof the submodule\nbeside\nedited\n"
    assert (state_of(root), git(root / "vendor", "log", "--format=%s")) == (before, "Start")


def test_what_the_user_does_after_the_start_is_not_copied(root):
    before = files_on_disk(root)
    with opened(root) as checkout:
        sh(root, "git switch -qc other; echo 3 > a.py; git mv pkg lib; git commit -qam Other; echo x > new.py")
        assert files_on_disk(checkout.directory) == before


def test_what_is_too_large_is_left_out_and_named(root):
    large = b"x" * 2**21
    write(root, {"data/large.env": large, "small.env": "", "node_modules/left/large.js": large})
    lines = []
    with opened(root, progress=lines.append, copied_megabytes=1) as checkout:
        assert files_on_disk(checkout.directory).keys() - PROJECT.keys() == {"small.env", "node_modules/left/large.js"}
    assert lines[0].startswith("Too large for the private checkout: data;")


def test_a_worktree_inside_the_checkout_is_not_copied(root):
    git(root, "worktree", "add", "--quiet", "--detach", "worktrees/other")
    with opened(root) as checkout:
        assert files_on_disk(checkout.directory).keys() == PROJECT.keys()


def test_an_outside_programs_work_is_read_and_then_undone_commits_and_all(root):
    write(root, {"notes.txt": "mine", ".rex/prd.yml": "mine", "old.env": "mine"})
    before = state_of(root)
    work = "echo c > pkg/c.py; git add -A; git commit -qm One; git switch -qc own; rm pkg/b.py; echo x > notes.txt"
    with opened(root / "pkg") as checkout:
        private = checkout.directory.parent
        with checkout.lend() as changes:
            sh(private, f"{work}; echo x > smuggled.env")
            assert changes() == {"../notes.txt": b"x\n", "b.py": None, "c.py": b"c\n"}
        assert state_of(private) == before
    assert state_of(root) == before


def test_a_temporary_folder_inside_the_repository_is_not_used(root, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(root / "pkg"))
    with opened(root) as checkout:
        assert not checkout.directory.is_relative_to(root)


def test_runs_in_two_repositories_leave_each_other_alone(root, tmp_path):
    with opened(root) as checkout:
        private = checkout.directory
        with opened(repository(tmp_path / "other", PROJECT)) as other:
            assert other.directory.exists() and private.exists()
