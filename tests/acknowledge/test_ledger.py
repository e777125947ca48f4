from dataclasses import replace

import pytest

from ndx.acknowledge.ledger import Ledger
from tests.support.findings import SIGNED, coupling, dead, god, tangle, text_only

WORLD_UI = "bidirectional coupling between game-engine and world-ui"
TEXT_ENTRY = {"hash": "a" * 12, "type": "anti-pattern", "scope": "game-engine", "text": WORLD_UI}


def ledger(*findings, resolution="accepted"):
    return Ledger().acknowledge(findings, resolution, SIGNED)


def suppressions(book, *findings, paths=(), source="scan"):
    return list(book.match(findings, paths, source).suppressed.values())


def hides(book, finding, paths=(), source="scan"):
    return [each.match for each in suppressions(book, finding, paths=paths, source=source)]


def test_a_hash_matches_exactly_whatever_the_text():
    finding = tangle("shop/a.py", "shop/b.py")
    [found] = suppressions(Ledger(({"hash": finding.hash.upper(), "text": "other", "reason": "known"},)), finding)
    assert (found.match, found.score, found.entry, found.reason) == ("exact", 1, finding.hash, "known")


@pytest.mark.parametrize(("zone", "score"), [("world-inventory-ui", 0.936), ("billing", 0.896)])
def test_an_entry_without_evidence_matches_by_text_alone(zone, score):
    [found] = suppressions(Ledger((TEXT_ENTRY,)), coupling("game-engine", zone, "game-engine/loop.py", f"{zone}/x.py"))
    assert (found.match, round(found.score, 3), found.entry) == ("fuzzy", score, "a" * 12)


@pytest.mark.parametrize("change", [{"scope": "world"}, {"type": "suggestion"}, {"scope": None}, {"type": None}])
def test_type_and_scope_must_be_the_same(change):
    assert hides(Ledger((TEXT_ENTRY | change,)), text_only(WORLD_UI)) == []


@pytest.mark.parametrize("others", [0, 500])
@pytest.mark.parametrize(("text", "expected"), [("abcdefghijklmn1234567", ["fuzzy"]), ("abcdefghijklmn12345678", [])])
def test_a_score_of_exactly_the_threshold_matches(text, expected, others):
    entries = [TEXT_ENTRY | {"text": "abcdefghijklmnopqrstu"}, *[TEXT_ENTRY | {"text": "unrelated"}] * others]
    assert hides(Ledger(tuple(entries)), text_only(text)) == expected


def test_the_nearest_entry_is_named():
    nearer = TEXT_ENTRY | {"hash": "b" * 12, "text": WORLD_UI + "s"}
    [found] = suppressions(Ledger((TEXT_ENTRY, nearer)), text_only(WORLD_UI + "s!"))
    assert found.entry == "b" * 12


@pytest.mark.parametrize(
    ("resolution", "source"), [("accepted", "scan"), ("declined", "scan"), ("accepted", "file"), ("completed", "file")]
)
def test_evidence_follows_a_renamed_zone_and_no_other(resolution, source):
    book = ledger(coupling("game-engine", "world-ui", "game-engine/loop.py", "world-ui/hud.py"), resolution=resolution)
    renamed = coupling("game-engine", "world-inventory-ui", "game-engine/loop.py", "world-inventory-ui/hud.py")
    billing = coupling("game-engine", "billing", "game-engine/loop.py", "billing/invoice.py")
    namesake = coupling("game-engine", "billing", "game-engine/loop.py", "billing/hud.py")
    assert hides(book, renamed, source=source) == ["fuzzy"]
    assert hides(book, billing, source=source) == []
    assert hides(book, namesake, paths=["world-ui/hud.py"], source=source) == []


def test_an_entry_never_hides_another_rule():
    finding = god("shop/cart.py", "total")
    assert hides(ledger(finding), replace(finding, hash="0" * 12, rule="oversized-module")) == []


def test_an_entry_with_evidence_does_not_hide_a_finding_without_any():
    book = ledger(coupling("game-engine", "world-ui", "game-engine/loop.py", "world-ui/hud.py"))
    assert hides(book, text_only("bidirectional coupling between game-engine and billing")) == []


@pytest.mark.parametrize("resolution", ["accepted", "completed"])
@pytest.mark.parametrize("other", [dead("shop/cart.py", "total_old"), dead("shop/web/cart.py", "total")])
def test_one_dead_symbol_does_not_hide_its_neighbour_or_its_namesake(resolution, other):
    assert hides(ledger(dead("shop/cart.py", "total"), resolution=resolution), other, ["shop/cart.py"]) == []


def test_a_completed_entry_whose_fix_deleted_the_file_does_not_hide_a_namesake():
    book = ledger(dead("shop/old/cart.py", "total"), resolution="completed")
    assert hides(book, dead("shop/new/cart.py", "total"), ["shop/old/other.py"]) == []


@pytest.mark.parametrize("names", ["ab", "abcd", "abd"])
def test_a_completed_cycle_hides_no_other_in_its_files(names):
    book = ledger(tangle("shop/a.py", "shop/b.py", "shop/c.py"), resolution="completed")
    assert hides(book, tangle(*(f"shop/{name}.py" for name in names))) == []


def test_an_accepted_cycle_may_shrink_but_not_grow():
    book = ledger(tangle("shop/a.py", "shop/b.py", "shop/c.py"))
    assert hides(book, tangle("shop/a.py", "shop/b.py")) == ["fuzzy"]
    assert hides(book, tangle("shop/a.py", "shop/b.py", "shop/c.py", "shop/d.py")) == []


def test_a_renamed_cycle_that_gained_a_namesake_has_grown():
    book = ledger(tangle("shop/old/__init__.py", "shop/a.py"))
    assert hides(book, tangle("shop/new/__init__.py", "shop/a.py")) == ["fuzzy"]
    assert hides(book, tangle("shop/new/__init__.py", "shop/a.py", "shop/web/__init__.py")) == []


@pytest.mark.parametrize("path", ["shop/cart.py", "store/cart.py"])
def test_what_our_scan_saw_gone_comes_back_and_is_not_hidden(path):
    again = dead(path, "total")
    found = ledger(dead("shop/cart.py", "total"), resolution="completed").match([again])
    assert (found.came_back, found.suppressed) == ({again.hash}, {})


def test_another_tools_completed_entry_and_another_analyzers_finding_stay_suppressed():
    finding = dead("shop/cart.py", "total")
    [theirs] = suppressions(Ledger(({"hash": finding.hash, "reason": "completed"},)), finding)
    [foreign] = suppressions(ledger(finding, resolution="completed"), finding, source="file")
    assert theirs.came_back and foreign.came_back


LAZY = tangle("shop/a.py", "shop/b.py", severity="warning")
LONG = replace(god("shop/a.py", "f"), size=120)
COUPLED = coupling("shop", "web", "shop/a.py", "web/b.py")


@pytest.mark.parametrize("resolution", ["accepted", "declined"])
@pytest.mark.parametrize(
    ("before", "after", "is_worse"),
    [
        (LAZY, tangle("shop/a.py", "shop/b.py"), True),
        (LAZY, tangle("store/a.py", "store/b.py"), True),
        (LAZY, tangle("shop/a.py", "shop/b.py", "shop/c.py", severity="warning"), True),
        (LAZY, replace(LAZY, severity="info"), False),
        (LONG, replace(LONG, size=140), True),
        (LONG, replace(LONG, size=125), False),
        (COUPLED, replace(COUPLED, size=3), True),
        (COUPLED, coupling("shop", "web", "shop/z.py", "web/b.py"), True),
        (dead("shop/a.py", "f"), replace(dead("shop/a.py", "f"), size=90), False),
        (replace(dead("shop/a.py", "f"), severity="info", confidence="likely"), dead("shop/a.py", "f"), False),
    ],
)
def test_a_worse_finding_is_open_again_until_it_is_acknowledged_anew(before, after, is_worse, resolution):
    book, paths = ledger(before, resolution=resolution), [] if after.files[0].startswith("store") else before.files
    found = book.match([after], paths)
    assert (after.hash in found.got_worse, after.hash in found.suppressed) == (is_worse, not is_worse)
    assert hides(book.acknowledge([after], resolution, SIGNED), after, paths) == ["exact"]


def test_an_entry_follows_its_code_into_another_scope_however_long_the_name():
    moved = replace(dead("an/altogether/different/and/much/longer/folder/cart.py", "total"), scope="an")
    [found] = suppressions(ledger(dead("shop/cart.py", "total")), moved)
    assert (found.match, found.score < 0.75) == ("fuzzy", True)


UNUSED_FILE = replace(dead("shop/cart.py", "x"), hash="1" * 12, rule="dead-module", subjects=("cart.py",), symbols=())


@pytest.mark.parametrize(
    ("other", "is_asked"),
    [
        (dead("shop/tax.py", "total"), True),
        (dead("web/cart.py", "total"), True),
        (UNUSED_FILE, True),
        (dead("shop/cart.py", "other"), False),
        (god("shop/tax.py", "total"), False),
    ],
)
def test_what_may_be_the_acknowledged_code_is_asked_about_once_that_has_vanished(other, is_asked):
    own = dead("shop/cart.py", "total")
    found = ledger(own).match([other], ["shop/cart.py"])
    assert (other.hash in found.questions, found.suppressed) == (is_asked, {})
    assert ledger(own).match([own, other]).questions == {}


def test_of_two_namesakes_one_is_hidden_and_the_other_asked_about():
    near, far = dead("shops/cart.py", "total"), dead("billing/cart.py", "total")
    found = ledger(dead("shop/cart.py", "total")).match([far, near])
    assert (list(found.suppressed), list(found.questions)) == ([near.hash], [far.hash])


INJECTION = "SQL injection in function get_user"


@pytest.mark.parametrize("resolution", ["accepted", "completed"])
@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        (INJECTION, "Possible SQL injection in the function `get_user`", True),
        (INJECTION, "SQL injection in function get_order", False),
        (INJECTION, "SQL injection in function get_user_orders", False),
        (INJECTION, "Shell injection in function get_user", False),
        ("Unchecked input in function login", "Unchecked input in function logout", False),
        ("Unchecked input in login", "Unchecked input in logout", False),
        ("loadUser is far too complex", "saveUser is far too complex", False),
        ("The class Cart does too much", "The class Order does too much", False),
        ("Secret is committed to api/keys.py", "Secret is committed to api/main.py", False),
        ("Secret is committed to api/keys.py", "Secret is committed to apis/keys.py", True),
        ("The bundle has grown to 120KB", "The bundle has grown to 135KB", True),
        ("This function is too long (120 lines)", "This function is much too long (131 lines)", True),
        (WORLD_UI, "bidirectional coupling between game-engine and world-inventory-ui", True),
        (WORLD_UI, "two-way coupling between game-engine and world-ui", True),
        (WORLD_UI, "bidirectional coupling between game-engine and billing", False),
    ],
)
def test_names_in_a_text_are_evidence_whether_quoted_or_not(old, new, is_same, resolution):
    assert hides(ledger(text_only(old), resolution=resolution), text_only(new), source="file") == ["fuzzy"] * is_same


def test_an_entry_whose_own_finding_is_there_hides_no_other():
    own, reworded = text_only(INJECTION), text_only(INJECTION + " again")
    assert [each.finding for each in suppressions(ledger(own), own, reworded, source="file")] == [own]


def test_another_analyzers_entry_follows_a_renamed_scope_but_not_to_a_neighbour():
    book, moved = ledger(text_only(INJECTION, scope="shop")), text_only(INJECTION, scope="store")
    assert hides(book, moved, ["store/db.py"], "file") == ["fuzzy"]
    assert hides(book, moved, ["store/db.py", "shop/db.py"], "file") == []


def test_an_entry_has_the_findings_own_text_and_its_evidence():
    finding = dead("shop/cart.py", "total")
    assert Ledger().acknowledge([finding], "declined", SIGNED, "Used by plugins").values == (
        {
            "hash": finding.hash,
            "text": "The function total in shop/cart.py is never used",
            "type": "suggestion",
            "scope": "shop",
            "reason": "Used by plugins",
            "acknowledgedAt": "2026-01-02T03:04:05Z",
            "acknowledgedBy": "Test",
            "resolution": "declined",
            "rule": "dead-symbol",
            "subjects": ["cart.py:total"],
            "files": ["shop/cart.py"],
            "severity": "warning",
        },
    )


def test_what_we_do_not_understand_survives_in_its_order():
    strange = ({"hash": "ffffffffffff", "x": [1]}, None, 7, {"text": 3, "subjects": {}}, {"hash": "000000000000"})
    finding = dead("shop/cart.py", "total")
    book = Ledger(strange).acknowledge([finding], "completed", SIGNED)
    assert book.match([finding]).came_back == {finding.hash}
    assert book.without({finding.hash}).values == strange


def test_only_a_persons_new_reason_changes_an_entry():
    finding = dead("shop/cart.py", "total")
    book = Ledger(({"hash": finding.hash, "reason": "completed", "ticket": 12},))
    assert book.acknowledge([finding], "completed", SIGNED) == book
    [entry] = book.acknowledge([finding], "accepted", SIGNED, "Needed after all").values
    assert (entry["reason"], entry["resolution"], entry["ticket"]) == ("Needed after all", "accepted", 12)
