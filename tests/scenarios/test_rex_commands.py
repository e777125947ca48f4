"""`recommend`, `status`, `ack` and `unack`, on real scans and real merges."""

import json
import subprocess

import pytest

from tests.support.code import write
from tests.support.command import ndx, ndx_json
from tests.support.repository import commit, files_on_disk, git, repository

ACKS, PRD = ".rex/acknowledged-findings.json", ".rex/prd.yml"
RING = {"shop/__init__.py": "", "shop/cart.py": "import shop.tax\n", "shop/tax.py": "import shop.cart\n"}


def entries(root):
    return json.loads((root / ACKS).read_text())["findings"]


def edit(root, path, old, new):
    text = (root / path).read_text()
    assert old in text
    (root / path).write_text(text.replace(old, new, 1))


def findings_file(root, *texts):
    findings = [{"type": "suggestion", "scope": text, "text": text} for text in texts]
    return write(root, {"findings.json": json.dumps({"findings": findings})}) / "findings.json"


def game(*zones):
    """The engine's loop imports one file of each zone, against three imports the other way."""
    files = {f"game_engine/{name}.py": "" for name in ("__init__", "clock", "physics", "sound")}
    files["game_engine/loop.py"] = "".join(f"import {zone}.{init}\n" for zone, init in zones)
    for zone, init in zones:
        files |= {f"{zone}/__init__.py": "", f"{zone}/{init}.py": ""}
        for name, used in (("map", "clock"), ("menu", "physics"), ("panel", "sound")):
            files[f"{zone}/{name}.py"] = f"import game_engine.{used}\nimport {zone}.{init}\n"
    return files


def couplings(root):
    report = ndx_json("recommend", "--actionable-only", cwd=root)
    found = [finding for task in report["tasks"] for finding in task["findings"]]
    return [finding for finding in found if finding["rule"] == "bidirectional-coupling"], report["suppressed"]


@pytest.mark.parametrize("billings_file", ["invoice", "hud"])
def test_an_acknowledgment_follows_a_renamed_folder_and_does_not_swallow_billing(tmp_path, billings_file):
    root = repository(tmp_path, game(("world_ui", "hud")))
    [old], _ = couplings(root)
    ndx("ack", old["hash"][:6], "--reason", "The HUD is drawn by the loop", cwd=root)

    git(root, "mv", "world_ui", "world_inventory_ui")
    commit(root, game(("world_inventory_ui", "hud"), ("billing", billings_file)))
    [new], [suppressed] = couplings(root)

    assert "billing" in new["text"]
    assert "inventory" in suppressed["finding"]["text"]
    assert (suppressed["match"], suppressed["entry"]) == ("fuzzy", old["hash"])
    assert 0.9 < suppressed["score"] < 1
    ndx("unack", suppressed["finding"]["hash"], cwd=root)
    assert entries(root) == []


def test_a_zone_that_replaces_another_with_the_same_file_names_is_not_taken_for_it(tmp_path):
    def project(zone, name):
        uses = {f"{zone}/api.py": f"{name} = 1\n", "game_engine/loop.py": f"from {zone}.api import {name}\n"}
        return game((zone, "api")) | uses

    root = repository(tmp_path, project("world_ui", "draw"))
    ndx("ack", couplings(root)[0][0]["hash"], "--reason", "Known", cwd=root)
    git(root, "rm", "-r", "world_ui")
    [new], suppressed = couplings(write(root, project("billing", "charge")))
    assert ("billing" in new["text"], suppressed) == (True, [])


def test_an_entry_of_n_dx_suppresses_by_text_and_survives_among_hundreds(tmp_path):
    text = "bidirectional coupling between game-engine and world-{}ui"
    kind = {"type": "anti-pattern", "scope": "game-engine"}
    theirs = [{"hash": f"{number * 7919 % 1000:012x}", "text": f"Note {number}", "x": 1} for number in range(900)]
    theirs.append({"hash": "abcabcabcabc", "text": text.format(""), **kind})
    found = [{"text": text.format("inventory-"), **kind}, {"text": "Split the cart", **kind}]
    write(tmp_path, {ACKS: json.dumps({"version": 1, "findings": theirs}), "f.json": json.dumps({"findings": found})})

    report = ndx_json("recommend", "--findings", "f.json", "--accept", cwd=tmp_path)
    assert [(each["match"], each["score"], each["entry"]) for each in report["suppressed"]] == [
        ("fuzzy", 0.936, "abcabcabcabc")
    ]
    ndx("ack", report["tasks"][0]["id"], "--reason", "Later", cwd=tmp_path)
    assert [entry for entry in entries(tmp_path) if entry.get("reason") != "Later"] == theirs
    assert len(entries(tmp_path)) == 902


def test_looking_writes_nothing_and_an_empty_report_is_a_document(tmp_path):
    before = files_on_disk(write(tmp_path, RING))
    assert "Break the import cycle of cart.py and tax.py in shop" in ndx("recommend", cwd=tmp_path).stdout
    assert ndx_json("status", cwd=tmp_path)["tasks"] == []
    assert files_on_disk(tmp_path) == before


def test_remarks_are_shown_unless_filtered_and_never_accepted(tmp_path):
    write(tmp_path, {"f.json": json.dumps([{"type": "observation", "scope": "shop", "text": "Cohesion is 0.36"}])})
    assert len(ndx_json("recommend", "--findings", "f.json", "--accept", cwd=tmp_path)["tasks"]) == 1
    assert ndx_json("recommend", "--findings", "f.json", "--actionable-only", cwd=tmp_path)["tasks"] == []
    assert not (tmp_path / ".rex").exists()


def test_a_task_fixed_by_hand_is_acknowledged_once_it_has_gone_and_is_seen_to_come_back(tmp_path):
    root = write(tmp_path / "project", RING)
    [task] = ndx_json("recommend", root, "--accept", "--actionable-only", cwd=tmp_path)["tasks"]
    edit(root, PRD, "status: pending", "status: completed")
    assert ndx_json("recommend", "--acknowledge-completed", cwd=root)["unconfirmed"] == [task["id"]]
    assert not (root / ACKS).exists()

    ndx("recommend", "--acknowledge-completed", cwd=write(root, {"shop/tax.py": ""}))
    assert [(entry["text"], entry["reason"]) for entry in entries(root)] == [(task["findings"][0]["text"], "completed")]
    assert (
        "pending    Break the import cycle of cart.py and tax.py in shop\n  - It was fixed once"
        in ndx("recommend", cwd=write(root, RING)).stdout
    )


def test_work_reaches_a_fixable_task_that_a_full_prd_had_no_room_for(tmp_path):
    def mutual(name, other):
        return f"import shop.{other}\n\n\ndef {name}():\n    return shop.{other}.{other}()\n"

    knot = {f"shop/{name}.py": mutual(name, other) for name, other in ("ab", "bc", "ca")}
    root = repository(tmp_path, RING | knot | {".rex/config.yml": "limits: {open-tasks: 1}"})
    ndx("recommend", "--accept", cwd=root)
    assert "cart.py" not in (root / PRD).read_text()
    [cycle] = ndx_json("work", "--check", "true", "--fixer", "unused-import", cwd=root)["cycles"]
    assert cycle["findings"][0]["files"] == ["shop/cart.py", "shop/tax.py"]


def test_a_gitignore_that_covers_rex_does_not_keep_the_state_out_of_the_commit(tmp_path):
    root = repository(tmp_path, RING | {".gitignore": ".rex/\n"})
    ndx("self-heal", "--check", "true", cwd=write(root, {".rex/prd.json": "{}"}))
    assert git(root, "ls-tree", "-r", "--name-only", "HEAD", ".rex").split() == [".rex/.gitattributes", ACKS, PRD]


@pytest.mark.parametrize("form", ["json", "sarif"])
def test_our_own_reports_can_be_read_back(tmp_path, form):
    root = repository(tmp_path, {f"api/{path}": text for path, text in RING.items()}) / "api"
    (tmp_path / "report").write_text(ndx("analyze", "--format", form, cwd=root).stdout)

    def essentials(*arguments):
        [task] = ndx_json("recommend", "--actionable-only", *arguments, cwd=root)["tasks"]
        return [task["findings"][0][key] for key in ("hash", "rule", "type", "scope", "severity")]

    assert essentials("--findings", "../report") == essentials()


def test_ack_closes_the_task_and_unack_reopens_it(tmp_path):
    root = repository(tmp_path / "project", RING)
    [task] = ndx_json("recommend", "--accept", "--actionable-only", cwd=root)["tasks"]
    prd = (root / PRD).read_bytes()
    ndx("ack", task["id"], root, "--reason", "By design", cwd=tmp_path)
    assert [(entry["reason"], entry["acknowledgedBy"]) for entry in entries(root)] == [("By design", "Test")]
    assert "1 task: 1 closed.\n1 finding acknowledged." in ndx("status", cwd=root).stdout
    ndx("unack", task["id"][:4].upper(), cwd=root)
    assert (entries(root), (root / PRD).read_bytes()) == ([], prd)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("ack aaa1 --findings f.json", "needs a reason"),
        ("ack aaa1 bbb --reason x --findings f.json", "No finding has a hash that starts with 'bbb'"),
        ("ack aaa --reason x --findings f.json", "'aaa' is ambiguous"),
        ("unack aaa1 --findings f.json", "No acknowledgment has a hash"),
        ("recommend --accept --findings missing.json", "Cannot read missing.json"),
        ("status missing", "is not a folder"),
    ],
)
def test_a_bad_argument_changes_nothing(tmp_path, arguments, message):
    found = [{"hash": f"aaa{digit}00000000", "type": "suggestion", "scope": "s", "text": digit} for digit in "12"]
    before = files_on_disk(write(tmp_path, {"f.json": json.dumps(found)}))
    assert message in ndx(*arguments.split(), cwd=tmp_path, status=2).stderr
    assert files_on_disk(tmp_path) == before


def test_a_findings_text_cannot_drive_the_terminal_or_the_workflow(tmp_path):
    shown = ndx("recommend", "--findings", findings_file(tmp_path, "a\x1b[2J\n::error::b ##[c]"), cwd=tmp_path).stdout
    assert "a\\x1b[2J ::error::b ## [c]" in shown


def merge(root, branch, style="merge"):
    command = ["git", "-c", f"merge.conflictStyle={style}", "merge", "--no-edit", branch]
    return subprocess.run(command, cwd=root, capture_output=True).returncode


def test_two_branches_that_each_acknowledge_something_merge_cleanly(tmp_path):
    theirs = [{"hash": f"{number * 2**48 // 200:012x}", "text": "old"} for number in range(200)]
    root = repository(tmp_path / "project", {ACKS: json.dumps({"version": 1, "findings": theirs}, indent=2) + "\n"})
    file = findings_file(tmp_path, "left", "right")
    tasks = ndx_json("recommend", "--findings", file, cwd=root)["tasks"]
    for branch, task in zip(("left", "right"), tasks, strict=True):
        git(root, "switch", "--create", branch, "main")
        ndx("ack", task["id"], "--reason", branch, "--findings", file, cwd=root)
        commit(root, {})
    assert merge(root, "left") == 0
    assert len(entries(root)) == 202


@pytest.mark.parametrize("style", ["merge", "diff3"])
def test_repair_unites_both_sides_of_a_real_conflict(tmp_path, style):
    root = repository(tmp_path / "project", {"a.txt": ""})
    for branch, old, new in (("left", "status: pending", "status: deferred"), ("right", ": medium", ": low")):
        git(root, "switch", "--create", branch, "main")
        ndx("recommend", "--accept", "--findings", findings_file(tmp_path, "shared"), cwd=root)
        edit(root, PRD, old, new)
        file = findings_file(tmp_path, "shared", branch)
        tasks = ndx_json("recommend", "--accept", "--findings", file, cwd=root)["accepted"]
        ndx("ack", *tasks, "--reason", branch, "--findings", file, cwd=root)
        commit(root, {})
    assert merge(root, "left", style) == 1

    assert "ndx ack --repair" in ndx("status", cwd=root, status=2).stderr
    assert ndx_json("ack", "--repair", cwd=root)["repaired"] == [ACKS, PRD]
    assert sorted(entry["reason"] for entry in entries(root)) == ["left", "right"]
    assert sorted(
        (task["title"], task["priority"], task["status"]) for task in ndx_json("status", cwd=root)["tasks"]
    ) == [
        ("Fix: left", "medium", "closed"),
        ("Fix: right", "medium", "closed"),
        ("Fix: shared", "low", "deferred"),
    ]


def test_repair_leaves_a_conflict_that_is_cut_short(tmp_path):
    before = files_on_disk(write(tmp_path, {ACKS: "<<<<<<< a\n[]\n=======\n["}))
    assert "line 1: a conflict has no end marker" in ndx("ack", "--repair", cwd=tmp_path, status=2).stderr
    assert files_on_disk(tmp_path) == before
