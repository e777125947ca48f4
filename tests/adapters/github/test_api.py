import time

import pytest

from ndx.adapters.git.mirror import Mirror
from ndx.adapters.git.origin import Origin
from ndx.adapters.git.shared_attempts import push_failed_attempts
from ndx.adapters.git.workspace import Workspace
from ndx.adapters.github.api import GitHubApi
from ndx.adapters.github.retry import Retry
from ndx.adapters.state.failed_attempts import FILE, REF
from ndx.model.agents import FailedAttempt
from ndx.model.errors import NdxError
from ndx.model.hosting import FileChange
from tests.support.github.api import NAME, READ_TOKEN, TOKEN
from tests.support.github.stage import staged
from tests.support.repository import git

SECONDARY = {"message": "You have exceeded a secondary rate limit."}


@pytest.fixture
def stage(tmp_path):
    with staged(tmp_path, {"a.py": ""}) as fresh:
        yield fresh


def client(stage, token=TOKEN):
    waits = []
    return GitHubApi(stage.github.api_url, NAME, token, Retry(waits.append)), waits


def origin(stage, token=TOKEN):
    return Origin(f"{stage.github.url}/{NAME}", stage.github.url, token)


def primary(seconds):
    headers = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": int(time.time()) + seconds}
    return 403, {"message": "API rate limit exceeded for installation."}, headers


@pytest.mark.parametrize(
    ("fault", "expected"),
    [
        ((502,), [1, 2]),
        ((0,), [1, 2]),
        ((403, SECONDARY), [60, 120]),
        ((429, SECONDARY, {"Retry-After": 7}), [7, 7]),
        ((422, {"message": "Validation Failed", "errors": [{"message": "Could not resolve to a node"}]}), [1, 2]),
    ],
)
def test_a_passing_fault_is_waited_out(stage, fault, expected):
    pull, (api, waits) = stage.github.add_pull("main"), client(stage)
    stage.github.fail("PATCH /pulls/1", *fault, times=2)
    api.edit(1, "new")
    assert (pull.body, waits) == ("new", expected)


def test_the_primary_limit_is_waited_out_unless_that_takes_too_long(stage):
    api, waits = client(stage)
    stage.github.fail("GET /pulls", *primary(300))
    assert api.pull_requests("any") == []
    stage.github.fail("GET /pulls", *primary(3000))
    with pytest.raises(NdxError, match="rate limit"):
        api.pull_requests("any")
    assert waits == [pytest.approx(300, abs=30)]


def test_retries_end(stage):
    stage.github.fail("GET /pulls", 503, times=99)
    with pytest.raises(NdxError, match="Run again later"):
        client(stage)[0].pull_requests("any")
    assert len(stage.github.requests) == 4


@pytest.mark.parametrize(("lands", "posts"), [(True, 1), (False, 2)])
def test_a_comment_is_repeated_only_if_it_did_not_land(stage, lands, posts):
    stage.github.page_size = 1
    stage.github.add_comment(1, "visitor", "first")
    stage.github.fail("POST /issues/1/comments", 0, lands=lands)
    client(stage)[0].comment(1, "hello")
    assert (stage.replies(), len(stage.github.writes)) == (["hello"], posts)


@pytest.mark.parametrize(
    ("changes", "remedy"),
    [
        ({"token": READ_TOKEN}, "pull-requests: write"),
        ({"token": "dummy-expired"}, "`token` input is wrong or has expired"),
        ({"branch": "missing"}, "does not have the branch"),
        ({"branch": "main"}, "Check the `base` and `branch` inputs"),
        ({"branch": "taken"}, "`concurrency` group"),
        ({"title": "x" * 300}, "title is too long.*Lower the `cycles`"),
        ({"body": "x" * 70_000}, "body is too long.*Lower the `cycles`"),
    ],
)
def test_each_refusal_of_the_api_names_what_to_change(stage, changes, remedy):
    stage.push({"b.py": ""}, "fix")
    git(stage.remote, "branch", "taken", "fix")
    stage.github.add_pull("taken")
    request = {"token": TOKEN, "branch": "fix", "base": "main", "title": "t", "body": "b", "draft": False} | changes
    api, waits = client(stage, request.pop("token"))
    with pytest.raises(NdxError, match=remedy):
        api.open(**request)
    assert waits == []


@pytest.mark.parametrize(
    ("token", "branch", "rule", "remedy"),
    [
        (READ_TOKEN, "fix", "", "contents: write"),
        (TOKEN, "main/fix", "", "another branch is in the way"),
        (TOKEN, "fix", "GH013: Commits must have verified signatures.", "`sign-commits`"),
        (TOKEN, "fix", "GH006: Protected branch update failed", "Exempt the branch"),
        (TOKEN, "fix", "refusing to allow a GitHub App to create or update workflow", "`workflows` permission"),
    ],
)
def test_each_refusal_of_a_push_names_what_to_change(stage, token, branch, rule, remedy):
    stage.on_push(f'echo "{rule}"; exit {int(bool(rule))}')
    mirror = Mirror(stage.root / "mirror", origin(stage, token))
    base = mirror.fetch("main")
    sha = mirror.write_commit(mirror.write_tree(base, [FileChange("a.py", "100644", None)]), base, "Remove")
    with pytest.raises(NdxError, match=remedy):
        mirror.push(f"refs/heads/{branch}", sha, "")


@pytest.mark.parametrize("version", [4, 5, 6, 7])
def test_a_checkouts_credential_is_neither_doubled_nor_copied(stage, version):
    workspace, newer = Workspace(stage.checkout(version)), stage.push({"b.py": ""})
    copy = workspace.copy_to(stage.root / "copy", origin(stage), newer)
    assert "extraheader" not in git(copy, "config", "--list")
    with workspace.borrowed(origin(stage), newer, ".") as root:
        assert (root / "b.py").exists()
    assert "extraheader" in git(workspace.root, "config", "--list")


def test_jobs_of_a_matrix_keep_each_others_failed_attempts(stage):
    for folder in ("api", "web"):
        mirror = Mirror(stage.root / folder, origin(stage))
        push_failed_attempts(mirror, folder, {"task": FailedAttempt("f", f"too hard in {folder}")})
    assert git(stage.remote, "show", f"{REF}:{FILE}").count("too hard") == 2
