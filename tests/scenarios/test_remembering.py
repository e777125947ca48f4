"""What `.rex/` remembers through regressions, reverts, renames and people's edits."""

import json
import re
import shlex
import subprocess
import sys

import pytest
import yaml

from tests.support.code import write
from tests.support.command import NDX, ndx, ndx_json
from tests.support.repository import commit, git, repository

ACKS, PRD = ".rex/acknowledged-findings.json", ".rex/prd.yml"
APP = {".rex/config.yml": "kind: application\nentry-points: [main.py]\n", ".gitignore": "__pycache__/\n"}
CART = "from shop.tax import rate\n\n\ndef total():\n    return rate()\n"
TAX = "def rate():\n    return 2\n"
SHOP = APP | {
    "main.py": "from shop.cart import total\n\nprint(total())\n",
    "shop/__init__.py": "",
    "shop/cart.py": CART,
    "shop/tax.py": TAX,
}
CYCLE = SHOP | {"shop/tax.py": f"import shop.cart\n\n\n{TAX}"}
LAZY = SHOP | {
    "shop/tax.py": "def rate(again=False):\n    from shop.cart import total\n\n    return again and total()\n"
}
CRASH = {"shop/tax.py": "from shop.cart import total\n\n\ndef rate(again=False):\n    return again and total()\n"}
LEGACY = "\n\ndef legacy_rate():\n    return 3\n"
UNUSED = SHOP | {"shop/tax.py": TAX + LEGACY}


def heal(root, *options):
    """And merge."""
    result = ndx_json("self-heal", *options, "--check", "true", cwd=root)
    if result["cycles"]:
        git(root, "switch", "--quiet", "main")
        git(root, "merge", "--quiet", "ndx/self-heal")
        git(root, "branch", "--delete", "ndx/self-heal")
    return result["cycles"]


def backlog(root, *options):
    report = ndx_json("recommend", "--actionable-only", *options, cwd=root)
    return report["tasks"], report["suppressed"]


def acknowledge(root, *options):
    [task], _ = backlog(root, *options)
    ndx("ack", task["findings"][0]["hash"], "--reason", "Called from another repository", *options, cwd=root)
    commit(root, {})


def rename(root, old, new, old_name, new_name):
    git(root, "mv", old, new)
    texts = {path: (root / path).read_text() for path in git(root, "ls-files", "*.py").split()}
    commit(root, {path: text.replace(old_name, new_name) for path, text in texts.items()})


def test_a_regression_is_a_task_again_and_review_says_so(tmp_path):
    root = repository(tmp_path, CYCLE)
    assert len(heal(root)) == 1
    commit(root, CRASH)
    [task], suppressed = backlog(root)
    assert (task["status"], task["cameBack"], suppressed) == ("pending", True, [])
    assert "came back" in ndx("review", "--base", "HEAD~", "--fail-on", "critical", cwd=root, status=1).stdout
    commit(root, CYCLE)
    assert len(heal(root)) == 1


@pytest.mark.parametrize("way", ["plain", "squashed", "code only"])
def test_a_reverted_fix_is_declined_until_a_person_takes_that_back(tmp_path, way):
    root = repository(tmp_path, CYCLE)
    heal(root)
    if way == "squashed":
        git(root, "commit", "--amend", "--message", "Tidy up (#12)")
    git(root, "revert", "--no-commit", "HEAD")
    if way == "code only":
        git(root, "checkout", "HEAD", "--", ".rex")
    git(root, "commit", *(["--message", "Undo that (#13)"] if way == "squashed" else ["--no-edit"]))

    tasks, [suppressed] = backlog(root)
    assert (tasks, suppressed["resolution"]) == ([], "declined")
    assert git(root, "rev-parse", "--short=12", "HEAD") in suppressed["reason"]
    if way == "plain":
        assert heal(root) == []
        ndx("unack", suppressed["entry"], cwd=root)
        commit(root, {})
        assert len(heal(root)) == 1


def test_accepting_a_lazy_cycle_does_not_accept_one_that_crashes(tmp_path):
    root = repository(tmp_path, LAZY)
    acknowledge(root)
    commit(root, CRASH)
    ndx("review", "--base", "HEAD~", "--fail-on", "critical", cwd=root, status=1)
    [task], _ = backlog(root)
    assert task["gotWorse"]
    acknowledge(root)
    ndx("review", "--base", "HEAD~2", "--fail-on", "critical", cwd=root)


@pytest.mark.parametrize("hold", ["acknowledged", "closed"])
def test_a_decision_follows_a_renamed_folder_and_then_a_renamed_file(tmp_path, monkeypatch, hold):
    for role in ("AUTHOR", "COMMITTER"):  # young code is left alone anyway
        monkeypatch.setenv(f"GIT_{role}_DATE", "2020-01-01T00:00:00Z")
    root = repository(tmp_path, UNUSED)
    if hold == "acknowledged":
        acknowledge(root)
    else:
        ndx("recommend", "--accept", cwd=root)
        commit(root, {PRD: (root / PRD).read_text().replace("status: pending", "status: closed")})
    rename(root, "shop", "shops", "shop.", "shops.")
    assert backlog(root)[0] == []
    rename(root, "shops/tax.py", "shops/duty.py", ".tax", ".duty")
    commit(root, {"shops/cart.py": (root / "shops/cart.py").read_text() + "\n\ndef spare():\n    return 0\n"})
    assert len(heal(root, "2")) == 1
    assert "spare" not in (root / "shops/cart.py").read_text()
    assert "legacy_rate" in (root / "shops/duty.py").read_text()


@pytest.mark.parametrize(
    "change",
    [{"shop/tax.py": TAX, "shop/cart.py": CART + LEGACY}, {"shop/tax.py": TAX + LEGACY.replace("legacy", "old")}],
)
def test_code_that_may_be_the_acknowledged_code_waits_for_a_person(tmp_path, change):
    root = repository(tmp_path, UNUSED)
    acknowledge(root)
    commit(root, change)
    assert heal(root) == []
    [task], suppressed = backlog(root)
    assert ("may be the acknowledged finding" in task["doubt"], suppressed) == (True, [])
    assert len(ndx_json("work", "--task", task["id"], "--check", "true", cwd=root)["cycles"]) == 1


@pytest.mark.parametrize("evidence", [{}, {"rule": "injection", "files": ["db.py"]}])
def test_one_entry_hides_one_problem(tmp_path, evidence):
    def report(*texts):
        findings = [{"type": "anti-pattern", "scope": "db", "text": text, **evidence} for text in texts]
        write(root, {"f.json": json.dumps(findings)})

    own, others = "SQL injection in function get_user", ["SQL injection in function get_order"]
    others.append("Shell injection in function get_user")
    root = repository(tmp_path, {"db.py": ""})
    report(own)
    acknowledge(root, "--findings", "f.json")
    for present in ([own], []):
        report(*present, *others)
        tasks, suppressed = backlog(root, "--findings", "f.json")
        assert sorted(finding["text"] for task in tasks for finding in task["findings"]) == others
        assert [each["finding"]["text"] for each in suppressed] == present


def test_what_acknowledged_code_needs_stays_while_its_dead_neighbours_go(tmp_path):
    legacy = "from shop.old import table\n\n\n" + TAX + "\n\ndef legacy_rate():\n    return table()\n"
    others = {"shop/old.py": "def table():\n    return 3\n", "shop/spare.py": "def spare():\n    return 0\n"}
    root = repository(tmp_path, SHOP | others | {"shop/tax.py": legacy})
    findings = [finding for task in backlog(root)[0] for finding in task["findings"]]
    [kept] = (finding["hash"] for finding in findings if " legacy_rate in " in finding["text"])
    ndx("ack", kept, "--reason", "Called from another repository", cwd=root)
    heal(root, "3")
    assert [(root / path).exists() for path in others] == [True, False]
    subprocess.run([sys.executable, "-c", "import shop.tax as tax; tax.legacy_rate()"], cwd=root, check=True)


TWO_TASKS = CYCLE | {"shop/cart.py": CART + LEGACY}


def test_comments_last_through_a_cycle(tmp_path):
    root = repository(tmp_path, TWO_TASKS | {ACKS: '{"version": 1, "findings": [\n  // Ask Kim first\n]}\n'})
    ndx("recommend", "--accept", cwd=root)
    text = (root / PRD).read_text().replace("priority: critical\n", "priority: critical  # before the release\n")
    write(root, {PRD: f"# Reviewed in May\n{text}"})
    heal(root)
    assert "// Ask Kim first" in git(root, "show", f"HEAD:{ACKS}")
    assert re.match(r"(?s)# Reviewed in May\n.*critical  # before the release\n", git(root, "show", f"HEAD:{PRD}"))


@pytest.mark.parametrize(("priority", "fixed"), [("high", "import-cycle"), ("critical", "dead-symbol")])
def test_a_status_that_is_saved_during_a_run_lasts_and_is_obeyed(tmp_path, priority, fixed):
    """The check stands in for the person. The critical task is the one whose fix is being checked just then."""
    root = repository(tmp_path / "shop", TWO_TASKS)
    ndx("recommend", "--accept", cwd=root)
    commit(root, {})
    saved = (root / PRD).read_text().replace(f"{priority}\n  status: pending", f"{priority}\n  status: deferred # no")
    write(tmp_path, {"save.py": f"open({str(root / PRD)!r}, 'w').write({saved!r})\n"})
    check = shlex.join([sys.executable, str(tmp_path / "save.py")])
    cycles = ndx_json("self-heal", "2", "--check", check, cwd=root)["cycles"]
    assert [cycle["findings"][0]["rule"] for cycle in cycles] == [fixed]
    assert "status: deferred  # no" in git(root, "show", f"ndx/self-heal:{PRD}")
    assert "status: deferred" in (root / PRD).read_text()


def test_an_acknowledgment_that_is_made_during_a_run_lasts_and_is_obeyed(tmp_path):
    root = repository(tmp_path / "shop", TWO_TASKS)
    unused = backlog(root)[0][1]["findings"][0]["hash"]
    check = shlex.join([NDX, "ack", unused, "--reason", "Ours", str(root)])
    write(tmp_path, {"person.sh": f"test -e {root / ACKS} || {check}\n"})
    assert len(ndx_json("self-heal", "2", "--check", f"sh {tmp_path}/person.sh", cwd=root)["cycles"]) == 1
    entries = json.loads(git(root, "show", f"ndx/self-heal:{ACKS}"))["findings"]
    assert sorted(entry["reason"] for entry in entries) == ["Ours", "completed"]


def test_one_fix_among_a_dozen_other_findings_adds_few_lines_which_github_folds(tmp_path):
    branches = "".join(f"    if x == {number}:\n        return {number} + NUMBER\n" for number in range(3))
    long = {f"shop/m{n}.py": f"def f{n}(x):\n{branches.replace('NUMBER', str(n))}" for n in range(12)}
    uses = "".join(f"from shop.m{n} import f{n}\n\nf{n}(1)\n" for n in range(12))
    config = APP[".rex/config.yml"] + "rules: {god-function: {max-lines: 4}, duplicate-function: off}\n"
    root = repository(tmp_path, CYCLE | long | {"main.py": SHOP["main.py"] + uses, ".rex/config.yml": config})
    heal(root, "2")
    assert [task["status"] for task in yaml.safe_load((root / PRD).read_text())["tasks"]].count("blocked") == 12
    assert sum(int(line.split()[0]) for line in git(root, "diff", "--numstat", "HEAD~", "--", ".rex").split("\n")) <= 30
    folded = git(root, "check-attr", "linguist-generated", PRD, ACKS, ".rex/config.yml")
    assert [line.split()[-1] for line in folded.split("\n")] == ["set", "set", "unspecified"]
