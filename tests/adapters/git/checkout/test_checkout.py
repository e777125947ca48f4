import os

import pytest

from ndx.model.checkout import Identity
from ndx.model.errors import NdxError
from ndx.model.patch import Patch
from tests.support.checkouts import EDIT, PROJECT, STATE, changed_by_head, committed, opened, sh
from tests.support.code import write
from tests.support.repository import commit, files_on_disk, git, repository, state_of


@pytest.fixture
def root(tmp_path):
    return repository(tmp_path / "project", PROJECT)


def test_a_commit_holds_the_patch_and_the_state_and_nothing_else(root):
    write(root, {"notes.txt": "mine", ".rex/config.yml": "kind: library\n"})
    git(root, "add", ".rex")
    start = git(root, "rev-parse", "main")
    assert committed(root) == git(root, "rev-parse", "ndx/self-heal")
    assert changed_by_head(root) == ["A\t.rex/prd.yml", "M\ta.py"]
    assert git(root, "status", "--porcelain", "--branch") == "## ndx/self-heal\nA  .rex/config.yml\n?? notes.txt"
    assert git(root, "rev-parse", "main") == start


def test_an_ignored_rex_folder_is_committed_all_the_same(root):
    commit(root, {".gitignore": ".rex/\n"})
    committed(root)
    assert "A\t.rex/prd.yml" in changed_by_head(root)


def test_a_dry_run_builds_on_its_earlier_patches_and_leaves_nothing(root):
    before = state_of(root), git(root, "count-objects")
    with opened(root, branch=None) as checkout:
        assert checkout.commit(EDIT, STATE, "Fix\n") == ""
        with checkout.trial(Patch({"pkg/b.py": b"b = 2\n"})):
            assert sh(checkout.directory, "cat a.py pkg/b.py; git log -1 --format=%s") == "a = 2\nb = 2\nFix"
    assert (state_of(root), git(root, "count-objects")) == before


def test_only_a_commit_of_this_run_is_amended(root):
    with opened(root) as checkout:
        first = checkout.commit(EDIT, STATE, "Fix\n\nWhy.\n")
        assert checkout.amend(STATE) == ""
        second = checkout.amend({".rex/prd.yml": b"newer\n"})
    assert first != second == git(root, "rev-parse", "HEAD")
    assert git(root, "log", "--format=%B", "main..") == "Fix\n\nWhy."
    assert changed_by_head(root) == ["A\t.rex/prd.yml", "M\ta.py"]
    with opened(root) as checkout:
        assert checkout.amend({".rex/prd.yml": b"newest\n"}) == ""


def test_a_folder_inside_a_repository_has_paths_of_its_own(root):
    committed(root / "pkg", Patch({"b.py": b"b = 2\n"}))
    assert changed_by_head(root) == ["A\tpkg/.rex/prd.yml", "M\tpkg/b.py"]


@pytest.mark.parametrize(
    "name", ["with space.py", "-dash.py", "crème.py", "*.py", ":(top)x.py", "a\nb.py", "\udce9.py"]
)
def test_odd_names(root, name):
    commit(root, {name: "x = 1\n"})
    with opened(root) as checkout:
        assert checkout.why_unwritable(name) == checkout.why_unwritable(f"{name}i") == ""
        with checkout.trial(EDIT):
            write(checkout.directory, {name: "by a check\n"})
        assert (checkout.directory / name).read_text() == "x = 1\n"
        checkout.commit(Patch({name: b"x = 2\n"}), {}, "Fix\n")
    assert len(changed_by_head(root)) == 1
    assert git(root, "status", "--porcelain") == ""


@pytest.mark.parametrize("trusts_modes", ["true", "false"])
def test_run_bits_survive_an_edit_and_a_move(root, trusts_modes):
    sh(root, f"chmod +x a.py pkg/b.py; git commit -qam Modes; git config core.fileMode {trusts_modes}")
    committed(root, Patch({**EDIT.files, "pkg/b.py": None, "c.py": b"b = 1\n"}, moved_files={"pkg/b.py": "c.py"}))
    assert git(root, "ls-tree", "--format=%(objectmode)", "HEAD", "a.py", "c.py").split() == ["100755", "100755"]
    assert os.access(root / "a.py", os.X_OK) and os.access(root / "c.py", os.X_OK)


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_root_leaves_files_with_their_owner(root, monkeypatch):
    for path in ("", "pkg", "pkg/b.py"):
        os.chown(root / path, 1001, 1002)
    monkeypatch.setenv("SUDO_UID", "1001")  # or git would not trust the folder
    committed(root, Patch({"pkg/b.py": b"b = 2\n", "pkg/new/c.py": b""}))
    assert {(root / path).stat().st_uid for path in ("pkg/b.py", "pkg/new", "pkg/new/c.py")} == {1001}


def test_autocrlf_keeps_crlf_on_the_disk_and_lf_in_the_commit(root):
    sh(root, "git config core.autocrlf true; git config core.safecrlf true; rm a.py; git checkout a.py")
    committed(root, Patch({"a.py": b"a = 2\r\n"}))
    assert (root / "a.py").read_bytes() == b"a = 2\r\n"
    assert git(root, "ls-files", "--eol", "a.py").split()[:2] == ["i/lf", "w/crlf"]
    assert git(root, "status", "--porcelain") == ""


def test_a_worktree_is_healed_without_disturbing_the_main_one(root, tmp_path):
    git(root, "worktree", "add", "--quiet", "--detach", str(tmp_path / "other"))
    with opened(root, branch=None):
        committed(tmp_path / "other")
    assert git(tmp_path / "other", "branch", "--show-current") == "ndx/self-heal"
    assert git(root, "status", "--porcelain", "--branch") == "## main"
    with pytest.raises(NdxError, match="another worktree"):
        committed(root)


def test_a_sparse_checkout_keeps_the_files_that_it_lacks(root):
    git(root, "sparse-checkout", "set", "--cone", "elsewhere")
    with opened(root) as checkout:
        assert not (checkout.directory / "pkg").exists()
        assert "sparse" in checkout.why_unwritable("pkg/b.py")
        checkout.commit(EDIT, STATE, "Fix\n")
    assert changed_by_head(root) == ["A\t.rex/prd.yml", "M\ta.py"]
    assert git(root, "status", "--porcelain") == ""
    assert (root / ".rex/prd.yml").exists()


def test_whose_name_is_on_the_commit(root, monkeypatch):
    def authors():
        return git(root, "show", "--no-patch", "--format=%an %ae, %cn")

    committed(root)
    assert authors() == "Test test@example.com, Test"
    committed(root, identity=Identity("Bot", "bot@example.com"))
    assert authors() == "Bot bot@example.com, Bot"
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    committed(root)
    assert authors() == "ndx ndx@localhost, ndx"


def test_no_hook_runs(root, tmp_path):
    for hook in (
        "pre-commit",
        "commit-msg",
        "post-commit",
        "post-checkout",
        "reference-transaction",
        "post-index-change",
    ):
        write(root, {f".git/hooks/{hook}": f"#!/bin/sh\ntouch {tmp_path}/ran\nexit 1\n"})
        (root / ".git/hooks" / hook).chmod(0o755)
    assert committed(root)
    assert not (tmp_path / "ran").exists()


def test_commits_are_signed_where_that_is_configured_and_works(root, tmp_path):
    signer = tmp_path / "signer"
    signer.write_text("#!/bin/sh\ncat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED D\\n' >&2; echo a-signature\n")
    signer.chmod(0o755)
    sh(root, f"git config commit.gpgSign true; git config gpg.program {signer}")
    assert "gpgsig a-signature" in git(root, "cat-file", "commit", committed(root))
    git(root, "config", "gpg.program", "false")
    lines = []
    assert "gpgsig" not in git(root, "cat-file", "commit", committed(root, progress=lines.append))
    assert "not signed" in lines[0]


def test_paths_that_a_patch_may_not_write(root, tmp_path):
    (root / "linked").symlink_to(tmp_path)
    (root / "alias.py").symlink_to("a.py")
    repository(root / "sub", {"s.py": ""})
    commit(root, {"local.env": "mine"})
    git(root, "update-index", "--assume-unchanged", "pkg/b.py")
    reasons = {
        "linked/x.py": "symbolic link",
        "alias.py": "symbolic link",
        "sub/s.py": "another repository",
        "sub": "submodule",
        "a.py/x.py": "is a file",
        "A.py": "case alone",
        "local.env": "not tracked",
        "other.env": "ignored",
        "pkg/b.py": "overlook",
    }
    with opened(root) as checkout:
        assert {path: reason for path, reason in reasons.items() if reason in checkout.why_unwritable(path)} == reasons


@pytest.mark.parametrize(
    ("setup", "branch", "cause"),
    [
        ("echo 1 >> a.py", "fixes", "uncommitted changes in a.py"),
        ("echo 1 > new.py; git add new.py", "fixes", "uncommitted changes in new.py"),
        ("rm -rf .git", "fixes", "not in a git repository"),
        ("rm -rf .git; git init -q", "fixes", "no commit yet"),
        ("git rev-parse HEAD > .git/MERGE_HEAD", "fixes", "A merge is in progress"),
        ("true", "two words", "not a valid name"),
        ("git branch ndx", "ndx/self-heal", "cannot have a branch `ndx/self-heal` beside `ndx`"),
        ("git switch -qc fixes; echo 1 >> a.py; git commit -qam Own; git switch -q main", "fixes", "has commits"),
    ],
)
def test_a_checkout_that_is_not_ready_is_refused_with_a_remedy(root, setup, branch, cause):
    sh(root, setup)
    before = files_on_disk(root)
    with pytest.raises(NdxError, match=cause) as refusal:
        committed(root, branch=branch)
    assert refusal.value.remedy
    assert files_on_disk(root) == before


@pytest.mark.parametrize(
    "merge", ["git merge -q ndx/self-heal", "git merge --squash ndx/self-heal; git commit -qm All"]
)
def test_a_branch_that_was_merged_starts_afresh(root, merge):
    committed(root)
    sh(root, f"git switch -q main; {merge}")
    main = commit(root, {"later.py": ""})
    committed(root, Patch({"a.py": b"a = 3\n"}))
    assert git(root, "rev-parse", "ndx/self-heal^") == main
