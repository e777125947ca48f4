"""`ndx analyze` as text, and `ndx explain`."""

import re
import shlex

import pytest

from tests.support.code import write
from tests.support.command import ndx, ndx_json
from tests.support.healing import SHOP
from tests.support.repository import files_on_disk, git, repository
from tests.support.scans import LIBRARY, long_function

# Each of the two functions needs the other, and its own file's place on the disk.
KNOT = LIBRARY | {
    "a.py": "import b\n\n\ndef ping():\n    return b.pong(), __file__\n",
    "b.py": "import a\n\n\ndef pong():\n    return a.ping(), __file__\n",
}


def first_hash(root):
    return ndx_json("analyze", cwd=root)["findings"][0]["hash"]


def test_the_suggested_commands_lead_from_the_scan_to_the_planned_diff_and_to_that_commit(tmp_path):
    root = repository(tmp_path / "my shop", SHOP)
    before = files_on_disk(root)

    def follow(text, command):
        return ndx(*shlex.split(re.search(rf"^  ndx ({command} .*)", text, re.MULTILINE)[1], True), cwd=tmp_path).stdout

    scan = ndx("analyze", "my shop", cwd=tmp_path).stdout
    assert scan.startswith("7 files in 2 zones: 2 actionable findings (2 critical).\n")
    assert "    shop/prices.py:1  imports shop/orders.py\n" in scan
    assert (scan.count("  Why  Files in a cycle"), scan.count("  Fix  Yes: ")) == (1, 2)
    explanation = follow(scan, "explain")
    assert "\n    -import shop.orders\n" in explanation
    assert files_on_disk(root) == before

    run = follow(explanation, "work")
    assert "\n-import shop.orders\n" in git(root, "show", "HEAD")
    assert re.search(r"Before +After\n  Actionable findings +2 +1\n  Import cycles +2 +1\n", run)
    assert "  git -C 'my shop' log --patch -1 " in run


@pytest.mark.parametrize(("work", "needs_a_test"), [("sqlite3.connect(':memory:')", True), ("1", False)])
def test_a_plan_says_which_test_it_needs(tmp_path, work, needs_a_test):
    orders = (
        f"import sqlite3\nimport billing\n\nRATE = 2\nDB = {work}\n\n\ndef place():\n    return billing.bill(), DB\n"
    )
    billing = "from orders import RATE\n\n\ndef bill():\n    return RATE, __file__\n"
    write(tmp_path, LIBRARY | {"orders.py": orders, "billing.py": billing})
    text = ndx("explain", first_hash(tmp_path), cwd=tmp_path).stdout
    assert ("Yes, if your tests run that code: Move RATE" if needs_a_test else "Yes: Move RATE") in text
    assert ("It takes a test that loads `orders.py`" in text) == needs_a_test


def test_a_declined_fix_has_its_reason_in_both_commands(tmp_path):
    document = ndx_json("explain", first_hash(write(tmp_path, KNOT))[:5], cwd=tmp_path)
    assert (document["verdict"], document["plan"]) == ("declined", None)
    assert f"  Fix  Not by codemod: {document['refusals'][0]}\n" in ndx("analyze", cwd=tmp_path).stdout
    assert "  Fix  Maybe: " in ndx("analyze", "--no-plan", cwd=tmp_path).stdout


def test_a_fix_that_the_config_s_limit_forbids_is_not_planned(tmp_path):
    write(tmp_path, SHOP | {".rex/config.yml": "limits:\n  changed-lines: 1\n"})
    text = ndx("explain", first_hash(tmp_path), cwd=tmp_path).stdout
    assert "Not by codemod: " in text and "limit" in text and "--- a/" not in text


def test_an_acknowledged_finding_is_counted_and_explained_but_not_put_forward(tmp_path):
    digest = first_hash(write(tmp_path, KNOT))
    ndx("ack", digest, "--reason", "They play together", cwd=tmp_path)
    scan = ndx("analyze", cwd=tmp_path).stdout
    assert "nothing actionable" in scan and "Suppressed: 1 acknowledged finding." in scan and digest not in scan
    text = ndx("explain", digest, cwd=tmp_path).stdout
    assert "They play together" in text and f"ndx unack {digest}" in text
    write(tmp_path, {"b.py": ""})
    assert "no longer has the finding" in ndx("explain", digest, cwd=tmp_path, status=2).stderr


def test_a_task_that_a_person_deferred_is_on_hold(tmp_path):
    task = ndx_json("recommend", "--accept", cwd=write(tmp_path, KNOT))["tasks"][0]["id"]
    prd = tmp_path / ".rex/prd.yml"
    prd.write_text(prd.read_text().replace("status: pending", "status: deferred"))
    assert ndx_json("explain", task, cwd=tmp_path)["verdict"] == "held"


def test_five_findings_come_first_and_the_rest_is_a_flag_away(tmp_path):
    long = {f"m{number}.py": long_function("f", 150 + 40 * number, 50) for number in range(7)}
    root = write(tmp_path, KNOT | long | {".rex/config.yml": "rules:\n  duplicate-function: off\n"})
    short, full = (ndx("analyze", *flags, cwd=root).stdout for flags in ([], ["--all"]))
    assert re.findall(r"(?m)^\w+  ([a-z-]+)  ", short) == ["import-cycle", *["god-function"] * 4]
    assert "And 3 more: 3 god-function." in short and "takes an agent" in short
    assert full.count("  god-function  ") == 7 and "Not actionable (" in full


def test_a_broken_acknowledgment_file_is_a_note_and_does_not_hide_the_scan(tmp_path):
    text = ndx("analyze", cwd=write(tmp_path, KNOT | {".rex/acknowledged-findings.json": "{"})).stdout
    assert "import-cycle" in text and re.search(r"Note: .*acknowledged-findings.json", text)


@pytest.mark.parametrize("prefix", ["", "zzz"])
def test_an_unknown_hash_names_the_remedy(tmp_path, prefix):
    assert "ndx analyze --all" in ndx("explain", prefix, cwd=write(tmp_path, KNOT), status=2).stderr
