import json

import jsonschema
import pytest

from ndx.report.line_hashes import line_hashes
from tests.support.code import write
from tests.support.command import ndx, ndx_json
from tests.support.layered import LAYERED
from tests.support.made import made
from tests.support.repository import repository
from tests.support.scans import long_function, program


@pytest.fixture(scope="module")
def run_of():
    schema = json.loads(made("build/sarif-schema.json").read_text())

    def valid_run(directory):
        log = json.loads(ndx("analyze", "--format", "sarif", cwd=directory).stdout)
        jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
        (run,) = log["runs"]
        return run

    return valid_run


def place(result):
    physical = result["locations"][0]["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


def test_paths_start_at_the_repository_s_root_and_each_result_has_its_rule_s_help(run_of, tmp_path):
    run = run_of(repository(tmp_path, {f"my api/{path}": body for path, body in LAYERED.items()}) / "my api")
    cycle = run["results"][0]
    assert (cycle["ruleId"], cycle["level"], place(cycle)) == ("import-cycle", "error", ("my%20api/shop/db/pool.py", 2))
    assert run["automationDetails"]["id"] == "ndx/my%20api/"
    for result in run["results"]:
        rule = run["tool"]["driver"]["rules"][result["ruleIndex"]]
        assert rule["id"] == result["ruleId"] and "ndx explain" in rule["help"]["text"]
    assert all(len(rule["fullDescription"]["text"]) <= 1024 for rule in run["tool"]["driver"]["rules"])


def test_a_fingerprint_outlasts_a_change_of_lines(run_of, tmp_path):
    before = run_of(write(tmp_path, LAYERED))["results"][0]
    after = run_of(write(tmp_path, {"shop/db/pool.py": "A = 1\n" + LAYERED["shop/db/pool.py"]}))["results"][0]
    assert place(after) == ("shop/db/pool.py", 3)
    assert after["partialFingerprints"] == before["partialFingerprints"]
    expected = line_hashes((tmp_path / "shop/db/pool.py").read_bytes())[2]
    assert after["partialFingerprints"]["primaryLocationLineHash"] == expected


def test_an_acknowledged_finding_raises_no_alert_but_is_listed(run_of, tmp_path):
    digest = ndx_json("analyze", cwd=write(tmp_path, LAYERED))["findings"][0]["hash"]
    ndx("ack", digest, "--reason", "By design", cwd=tmp_path)
    run = run_of(tmp_path)
    assert [result["ruleId"] for result in run["results"]] == ["bidirectional-coupling"]
    assert [each["hash"] for each in run["properties"]["suppressed"]] == [digest]


def test_odd_names_dead_code_and_broken_files_are_valid_too(run_of, tmp_path):
    files = {"main.py": program(), "[id](1)#é.py": long_function("f", 150, 50), "bad.py": "def (:\n"}
    run = run_of(write(tmp_path, files))
    (god,) = (result for result in run["results"] if result["ruleId"] == "god-function")
    assert place(god) == ("%5Bid%5D%281%29%23%C3%A9.py", 1)
    assert r"\[id\](1)" in god["message"]["text"]
    assert "bad.py" in json.dumps(run["invocations"])


def test_an_empty_folder_gives_a_run_without_results(run_of, tmp_path):
    assert run_of(tmp_path)["results"] == []


def test_a_line_has_the_hash_that_github_computes():
    assert line_hashes(b"") == ["c129715d7a2bc9a3:1"]
    assert line_hashes(b" a\r\nb\r  \t\tc\n d")[:2] == ["271789c17abda88f:1", "54703d4cd895b18:1"]
    assert line_hashes(b"Lorem ipsum dolor sit amet.\n" * 10)[:2] == ["a7f2ff13bc495cf2:1", "a7f2ff13bc495cf2:2"]
