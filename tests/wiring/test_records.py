"""What people save in `.rex/` while a command has it open."""

import pytest

from ndx.model.errors import NdxError
from ndx.model.records import ACKNOWLEDGMENTS_PATH as ACKS
from ndx.model.records import PRD_PATH as PRD
from ndx.wiring.records import Desk
from tests.support.code import write
from tests.support.findings import SIGNED, dead, god
from tests.support.repository import commit, git, repository

OLD, OURS, THEIRS, LONG = *(dead("shop/a.py", name) for name in "xyz"), god("shop/a.py", "f")


def acknowledge(desk, *findings):
    return desk.state.acknowledge(findings, "accepted", SIGNED, "why")


@pytest.fixture
def root(tmp_path):
    desk = Desk(repository(tmp_path, {"a.py": ""}))
    desk.keep(acknowledge(desk, OLD).recommend([LONG]))
    commit(tmp_path, {})
    return tmp_path


def test_both_our_changes_and_theirs_are_kept(root):
    ours, theirs = Desk(root), Desk(root)
    theirs.keep(acknowledge(theirs, THEIRS).unacknowledge(frozenset({OLD.hash})))
    write(root, {PRD: (root / PRD).read_text().replace("priority: medium", "priority: low # later")})
    state = acknowledge(ours, OURS)
    ours.keep(state.block(state.backlog.queue[0], "No."))
    kept = Desk(root).state
    assert set(kept.ledger.by_hash) == {OURS.hash, THEIRS.hash}
    assert [(task.priority, task.status, len(task.comments)) for task in kept.backlog.tasks] == [("low", "blocked", 1)]


def test_another_branchs_files_are_no_edits(root):
    desk = Desk(root)
    git(root, "switch", "--create", "other", "HEAD~")
    assert desk.saved_edits() is None
    assert OLD.hash.encode() in desk.render(desk.state)[ACKS]


def test_a_half_saved_file_is_not_overwritten_and_is_read_once_it_is_whole(root):
    desk, text = Desk(root), (root / PRD).read_text().replace("status: pending", "status: deferred")
    write(root, {PRD: text[:-30]})
    with pytest.raises(NdxError, match="changed while ndx was running"):
        desk.keep(desk.state.recommend([]))
    assert (root / PRD).read_text() == text[:-30]
    write(root, {PRD: text})
    assert desk.caught_up(desk.state).backlog.tasks[0].status == "deferred"
