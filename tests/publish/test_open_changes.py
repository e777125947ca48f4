from ndx.adapters.github.api import GitHubApi
from ndx.adapters.github.retry import Retry
from ndx.publish import open_changes
from ndx.publish.target import PublishingTarget
from tests.support.github.api import NAME, TOKEN
from tests.support.github.stage import BRANCH, staged
from tests.support.repository import git


def read(stage, folder="."):
    forge, warnings = GitHubApi(stage.github.api_url, NAME, TOKEN, Retry()), []
    target = PublishingTarget(BRANCH, "main", folder, "")
    return open_changes.read_open_changes(forge, target, warnings.append), warnings


def test_hundreds_of_open_pull_requests_cost_a_bounded_number_of_calls(tmp_path):
    with staged(tmp_path, {"a.py": ""}) as stage:
        stage.push({"a.py": "x = 1\n"}, "feature")
        for _ in range(250):
            stage.github.add_pull("feature", author="visitor", repository="visitor/shop")
        changes, warnings = read(stage)
    assert [change.number for change in changes] == list(range(250, 150, -1))
    assert len(stage.github.requests) == 101
    assert warnings == ["ndx has read only 100 of the open pull requests, the most recently updated first."]


def test_the_last_calls_under_the_rate_limit_are_left_for_publishing(tmp_path):
    with staged(tmp_path, {"a.py": ""}) as stage:
        stage.push({"a.py": "x = 1\n"}, "feature")
        for _ in range(5):
            stage.github.add_pull("feature", author="colleague")
        stage.github.rate_limit = 202
        changes, (warning,) = read(stage)
    assert [change.number for change in changes] == [5, 4]
    assert "only 2 of the open pull requests" in warning


def test_a_renamed_file_counts_under_both_names_from_the_projects_folder(tmp_path):
    with staged(tmp_path, {"api/old.py": "def f():\n    return 1\n"}) as stage:
        git(stage.desk, "mv", "api/old.py", "api/new.py")
        stage.push({"web/page.ts": 'import { rate } from "../api/tax-rates";\nrate(total);\n'}, "feature")
        stage.github.add_pull("feature", author="colleague")
        (change,), _ = read(stage, "api")
    assert change.files == {"old.py", "new.py", "../web/page.ts"}
    assert "total" in change.names - change.modules
    assert "tax-rates" in change.modules
