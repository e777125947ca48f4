from ndx.adapters.state.failed_attempts import REF, GitFailedAttempts
from ndx.model.agents import FailedAttempt
from tests.support.repository import git, repository


def opened(folder):
    return GitFailedAttempts(folder, dry_run=False, progress=print)


def test_each_project_of_a_repository_has_its_own_record(tmp_path):
    root = repository(tmp_path, {"a/x.py": "", "b/x.py": ""})
    opened(root / "a").record("task", FailedAttempt("1", "A test fails:\nits whole output"))
    opened(root / "b").record("task", FailedAttempt("2", "Too hard."))
    assert opened(root / "a").read() == {"task": FailedAttempt("1", "A test fails:")}
    assert opened(root / "b").read() == {"task": FailedAttempt("2", "Too hard.")}
    assert opened(root).read() == {}
    assert git(root, "status", "--porcelain") == ""


def test_a_ref_that_holds_something_else_counts_as_empty(tmp_path):
    root = repository(tmp_path, {"failed-tasks.json": "[1,"})
    git(root, "update-ref", REF, "HEAD")
    assert opened(root).read() == {}
    opened(root).record("task", FailedAttempt("1", "No."))
    assert opened(root).read() == {"task": FailedAttempt("1", "No.")}
