import json

from ndx.acknowledge.ledger import Ledger
from ndx.adapters.git.past import GitPast
from ndx.model.config import Config
from ndx.model.past import FileFate
from ndx.model.records import ACKNOWLEDGMENTS_PATH as ACKS
from ndx.model.records import Records
from ndx.recommend.state import State
from tests.support.findings import SIGNED, dead
from tests.support.repository import commit, git, repository

BODY = "".join(f"line_{number} = {number}\n" for number in range(20))
UNUSED = dead("a.py", "x")
FIX_MESSAGE = f"Remove x\n\n- x is never used [{UNUSED.hash}]\n\nNdx-Cycle: 1"


def test_a_file_is_followed_through_commits_and_the_index_inside_a_folder(tmp_path):
    root = repository(tmp_path, {"api/a b.py": BODY})
    git(root, "mv", "api/a b.py", "api/é.py")
    commit(root, {"api/é.py": BODY + "more = 1\n"})
    git(root, "mv", "api/é.py", "api/c.py")
    assert GitPast(root / "api").fate("a b.py").renamed_to == "c.py"


def test_a_file_with_two_copies_or_a_rewritten_one_is_left_in_doubt(tmp_path):
    root = repository(tmp_path, {"a.py": BODY, "b.py": "b = 1\n"})
    git(root, "rm", "a.py", "b.py")
    commit(root, {"x.py": BODY, "y.py": BODY})
    assert GitPast(root).fate("a.py") == GitPast(root).fate("b.py") == FileFate("", frozenset({"x.py", "y.py"}))


def test_without_a_repository_nothing_is_known(tmp_path):
    past = GitPast(tmp_path)
    assert (past.fate("a.py"), past.reverts(), past.churn().get("a.py")) == (FileFate(), (), None)


def test_a_name_that_was_there_beside_the_old_one_is_not_its_new_name(tmp_path):
    root = repository(tmp_path, {"a.py": "old = 1\nbeside = 2\n"})
    commit(root, {"a.py": "new = 1\nbeside = 2\n"})
    assert [GitPast(root).may_be_renamed("a.py", "old", name) for name in ("new", "beside")] == [True, False]


def test_churn_counts_peoples_commits(tmp_path):
    root = repository(tmp_path, {"a.py": "", "b.py": ""})
    commit(root, {"a.py": "1"})
    commit(root, {"a.py": "2"})
    commit(root, {"b.py": "3"}, FIX_MESSAGE)
    assert [GitPast(root).churn().get(path) for path in ("a.py", "b.py")] == [2, None]


def ledger_file(resolution=""):
    entries = Ledger().acknowledge([UNUSED] * bool(resolution), resolution, SIGNED).values
    return {ACKS: json.dumps({"version": 1, "findings": entries}, indent=2)}


def is_declined(root):
    state = State.of(Records(), Config(), GitPast(root)).recommend([UNUSED])
    return [each.resolution for each in state.suppressed] == ["declined"]


def test_a_reverted_merge_declines_until_that_is_reverted_too(tmp_path):
    root = repository(tmp_path, {"a.py": "x = 1\n"})
    git(root, "switch", "--create", "fix")
    commit(root, {"a.py": ""}, FIX_MESSAGE)
    git(root, "switch", "main")
    git(root, "merge", "--no-ff", "--no-edit", "fix")
    assert not is_declined(root)
    git(root, "revert", "--no-edit", "--mainline", "1", "HEAD")
    assert is_declined(root)
    git(root, "revert", "--no-edit", "HEAD")
    assert not is_declined(root)


def test_a_revert_in_another_project_of_the_repository_declines_nothing_here(tmp_path):
    root = repository(tmp_path, {"api/a.py": "x = 1\n", "web/a.py": "x = 1\n"})
    commit(root, {"api/a.py": ""}, FIX_MESSAGE)
    git(root, "revert", "--no-edit", "HEAD")
    assert (is_declined(root / "api"), is_declined(root / "web")) == (True, False)


def test_taking_an_entry_away_declines_only_a_fix_and_only_with_its_code(tmp_path):
    def after_removing(name, resolution, changed):
        root = repository(tmp_path / name, {"a.py": "", **ledger_file(resolution)})
        commit(root, {changed: "x = 1\n", **ledger_file()})
        return is_declined(root)

    assert after_removing("revert", "completed", "a.py")
    assert not after_removing("tidy", "completed", "b.py")
    assert not after_removing("unack", "accepted", "a.py")
