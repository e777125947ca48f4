"""The files that ndx 0.1.0 really wrote. Never edit them: every later release has to open them whole."""

import json
from pathlib import Path

import pytest
import yaml

from tests.support.code import write
from tests.support.command import ndx_json
from tests.support.released_project import FOREIGN, PROJECT
from tests.support.repository import commit, repository

SAMPLES = Path(__file__).parents[1] / "adapters/state/samples/0.1.0"
ACKS, PRD = ".rex/acknowledged-findings.json", ".rex/prd.yml"
WRITTEN = {path: (SAMPLES / Path(path).name).read_text() for path in (ACKS, PRD)}
FIXED = {"shop/tax.py": PROJECT["shop/tax.py"].replace("import shop.cart\n\n\n", "")}
EAGER = {"shop/stock.py": "from shop.orders import order\n\n\ndef take(again=False):\n    return again and order()\n"}


@pytest.fixture
def root(tmp_path):
    return repository(tmp_path, PROJECT | FIXED | WRITTEN)


def test_every_task_and_entry_opens_and_outlasts_a_cycle(root):
    def essentials(tasks):
        keys = ("id", "title", "priority", "status")
        return sorted(([task[key] for key in keys], [each["hash"] for each in task["findings"]]) for task in tasks)

    tasks = yaml.safe_load(WRITTEN[PRD])["tasks"]
    assert essentials(ndx_json("status", cwd=root)["tasks"]) == essentials(tasks)

    [cycle] = ndx_json("self-heal", "3", "--check", "true", cwd=root)["cycles"]
    assert [symbol["name"] for finding in cycle["findings"] for symbol in finding["symbols"]] == ["old"]
    entries = json.loads((root / ACKS).read_text())["findings"]
    assert [each for each in entries if " old " not in each["text"]] == json.loads(WRITTEN[ACKS])["findings"]
    untouched = [task for task in tasks if task["id"] != cycle["task"]]
    assert [
        task for task in yaml.safe_load((root / PRD).read_text())["tasks"] if task["id"] != cycle["task"]
    ] == untouched


def test_its_entries_hide_their_own_outside_findings_and_no_others(root):
    other = FOREIGN[0] | {"text": "SQL injection in function get_order"}
    report = ndx_json("recommend", "--findings", "f.json", cwd=write(root, {"f.json": json.dumps([*FOREIGN, other])}))
    assert [each["finding"]["text"] for each in report["suppressed"]] == [each["text"] for each in FOREIGN[:2]]


@pytest.mark.parametrize("command", ["review", "recommend"])
def test_its_entries_hide_neither_a_regression_nor_a_worse_finding(root, command):
    commit(root, PROJECT | EAGER)
    if command == "review":
        report = ndx_json("review", "--base", "HEAD~", cwd=root)
        assert (len(report["cameBack"]), len(report["worse"]), report["suppressed"]) == (1, 1, [])
        return
    for _ in range(2):
        tasks = ndx_json("recommend", "--accept", "--actionable-only", cwd=root)["tasks"]
        marks = sorted((task["cameBack"], task["gotWorse"]) for task in tasks if task["priority"] == "critical")
        assert marks == [(False, True), (True, False)]
