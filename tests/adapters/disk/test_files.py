import os
import shutil

import pytest

from ndx.adapters.disk.files import LARGEST_PARSED, read_snapshot
from ndx.model.errors import NdxError
from ndx.wiring.scanning import scan_directory
from tests.support.code import write
from tests.support.repository import commit, git, repository
from tests.support.scans import dead, program

IGNORING = {
    ".gitignore": "*.log\n/build/\n!\n",
    "a.py": "A = 1\n",
    "run.log": "",
    "build/out.py": "",
    "pkg/.gitignore": "!keep.log\nlocal.py\n",
    "pkg/keep.log": "",
    "pkg/local.py": "",
    "pkg/build/b.py": "",
    ".rex/prd.yml": "",
}
TRACKED = {".gitignore", "a.py", "pkg/.gitignore", "pkg/keep.log", "pkg/build/b.py"}
APP = {
    "main.py": program("import post.stamps"),
    "post/__init__.py": "",
    "post/stamps.py": "",
    "post/telegram.py": "WORDS = 10\n",
}
LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 12345\n"


def test_the_same_files_with_git_without_a_repository_and_without_the_program(tmp_path, monkeypatch):
    assert read_snapshot(write(tmp_path / "plain", IGNORING)).paths == TRACKED
    root = repository(tmp_path / "repo", IGNORING)
    assert read_snapshot(root).paths == TRACKED
    monkeypatch.setenv("PATH", "")
    assert read_snapshot(root).paths == TRACKED


def test_untracked_files_are_read_and_deleted_ones_and_environments_are_not(tmp_path):
    root = repository(tmp_path, {"a.py": "", "gone.py": ""})
    write(root, {"new.py": "N = 1\n", "env/pyvenv.cfg": "", "env/lib/x.py": "", "node_modules/y/index.js": ""})
    (root / "gone.py").unlink()
    snapshot = read_snapshot(root)
    assert (snapshot.paths, snapshot.untracked, snapshot.skipped) == ({"a.py", "new.py"}, {"new.py"}, {})
    assert snapshot.read("new.py") == b"N = 1\n"


def test_no_commits_yet(tmp_path):
    git(write(tmp_path, {"a.py": ""}), "init", "--quiet")
    assert read_snapshot(tmp_path).untracked == {"a.py"}


def test_a_folder_inside_a_worktree_has_surroundings(tmp_path):
    root = repository(tmp_path / "repo", {"svc/api/a.py": "", "svc/b.py": "B", "ci.yml": "", ".rex/prd.yml": ""})
    git(root, "worktree", "add", "--quiet", tmp_path / "tree")
    snapshot = read_snapshot(tmp_path / "tree/svc/api")
    assert (snapshot.name, snapshot.paths, snapshot.surroundings) == ("api", {"a.py"}, ("../../ci.yml", "../b.py"))
    assert snapshot.read("../b.py") == b"B"


def test_a_folder_that_git_ignores_is_a_project_of_its_own(tmp_path):
    snapshot = read_snapshot(repository(tmp_path, IGNORING) / "build")
    assert (snapshot.paths, snapshot.surroundings) == ({"out.py"}, ())


def test_odd_names(tmp_path):
    names = {"a b.py", "café.py", "-rf.py", "Case.py", "case.py", "tab\tand\nbreak.py", os.fsdecode(b"\xff.py")}
    snapshot = read_snapshot(repository(tmp_path, dict.fromkeys(names, "X = 1\n")))
    assert {name for name in snapshot.paths if snapshot.read(name) == b"X = 1\n"} == names


def test_links_are_never_followed(tmp_path):
    outside = write(tmp_path / "outside", {"secret.py": "KEY = 1\n"})
    root = repository(tmp_path / "repo", {"a.py": "", "swapped/secret.py": ""})
    shutil.rmtree(root / "swapped")
    for name, target in {"swapped": outside, "file.py": outside / "secret.py", "loop": "loop"}.items():
        (root / name).symlink_to(target)
    snapshot = read_snapshot(root)
    assert snapshot.paths == {"a.py"}
    assert snapshot.skipped == dict.fromkeys(["file.py", "loop", "swapped"], "is a symbolic link")
    assert snapshot.read("file.py") == snapshot.read("swapped/secret.py") == b""


def test_a_pipe_is_skipped_and_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.py")
    assert read_snapshot(tmp_path).skipped == {"pipe.py": "is not a regular file"}


def test_submodules_and_nested_repositories_are_skipped(tmp_path):
    root = repository(tmp_path, {"a.py": ""})
    repository(root / "module", {"b.py": ""})
    commit(root, {})
    repository(root / "nested", {"c.py": ""})
    snapshot = read_snapshot(root)
    assert (snapshot.paths, list(snapshot.skipped)) == ({"a.py"}, ["module", "nested"])


def test_the_repositorys_file_monitor_is_not_run(tmp_path):
    root = repository(tmp_path / "repo", {"a.py": ""})
    git(root, "config", "core.fsmonitor", f"touch {tmp_path}/ran #")
    assert read_snapshot(root).paths == {"a.py"}
    assert not (tmp_path / "ran").exists()


def test_what_is_no_folder_is_refused(tmp_path):
    with pytest.raises(NdxError, match="is not a folder"):
        read_snapshot(tmp_path / "nowhere")


def test_a_mention_in_rex_keeps_nothing_alive(tmp_path):
    assert dead(scan_directory(repository(tmp_path, APP | {".rex/notes.md": "post.telegram"}))) == {"post/telegram.py"}


def test_a_mention_in_the_surroundings_does(tmp_path):
    files = {f"app/{path}": text for path, text in APP.items()} | {"deploy.sh": "python -m post.telegram"}
    assert dead(scan_directory(repository(tmp_path, files) / "app")) == set()


def test_a_file_too_large_to_parse_still_spares_what_it_names(tmp_path):
    padding = "#" * (LARGEST_PARSED + 1)
    result = scan_directory(write(tmp_path, APP | {"huge.py": padding}))
    assert (result.skipped, dead(result)) == ({"huge.py": "is larger than 5 MB"}, {"post/telegram.py"})
    assert dead(scan_directory(write(tmp_path, {"huge.py": f"{padding}\nimport post.telegram"}))) == set()


def test_a_link_spares_its_target(tmp_path):
    (write(tmp_path, APP) / "post" / "cable.py").symlink_to("telegram.py")
    assert dead(scan_directory(tmp_path)) == set()


def test_an_untracked_file_is_work_in_progress(tmp_path):
    write(repository(tmp_path, APP), {"post/draft.py": "from post.telegram import WORDS\n"})
    assert dead(scan_directory(tmp_path)) == set()


def test_code_behind_an_lfs_pointer_could_use_anything(tmp_path):
    assert dead(scan_directory(write(tmp_path, APP | {"film.mp4": LFS_POINTER}))) == {"post/telegram.py"}
    result = scan_directory(write(tmp_path, {"study.ipynb": LFS_POINTER}))
    assert (result.skipped["study.ipynb"], dead(result)) == ("is a Git LFS pointer", set())
    assert result.notes == ("Dead code is not reported, because study.ipynb could not be read.",)


def test_so_could_code_outside_a_sparse_checkout(tmp_path):
    root = repository(tmp_path, APP | {"jobs/nightly.py": "import post.telegram\n"})
    git(root, "sparse-checkout", "set", "--sparse-index", "post")
    result = scan_directory(root)
    assert (result.skipped, dead(result)) == ({"jobs/nightly.py": "is outside the sparse checkout"}, set())
