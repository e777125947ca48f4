"""The map says what to do next, and tells the truth."""

import shlex

from playwright.sync_api import expect

from ndx.report.map.page import map_page
from tests.support.command import ndx
from tests.support.layered import TROUBLED
from tests.support.repository import git, repository
from tests.support.scans import LIBRARY, scanned


def choose(page, query):
    page.get_by_label("Search").fill(query)
    page.keyboard.press("Enter")


def test_a_cycle_draws_and_lists_its_cut(opened):
    files = {f"{name}.py": "from base import X\n" for name in "abc"} | {"top.py": "import a, b, c\nLIMIT = 1\n"}
    page = opened(map_page(scanned(LIBRARY | files | {"base.py": "X = 1\nfrom top import LIMIT\n"})))
    page.locator(".finding", has_text="import-cycle").click()
    expect(page.locator("#cut .place")).to_have_text(["base.py:2takes LIMIT from top.py"])
    expect(page.locator(".box.cutting")).to_have_text(["base.py"])
    page.mouse.move(0, 0)
    expect(page.locator(".arrow.cut")).to_have_count(1)
    expect(page.locator(".arrow.down")).to_have_count(6)


def test_in_a_large_cycle_the_diagram_follows_the_chosen_import(opened):
    ring = {f"m{number}.py": f"import m{number + 1}\n" for number in range(150)}
    page = opened(map_page(scanned(LIBRARY | ring | {"m150.py": "def late():\n    import m0\n"})))
    page.locator(".finding", has_text="import-cycle").press("Enter")
    expect(page.locator(".box")).to_have_count(151)
    expect(page.locator(".box.cutting")).not_to_be_in_viewport()
    page.locator("#cut .place").focus()
    expect(page.locator(".box.cutting")).to_be_in_viewport()


def test_the_filters_narrow_the_list_together(opened, troubled):
    page = opened(troubled)
    tags = page.locator("#findings .tag")
    page.get_by_label("Fix", exact=True).select_option("fixable")
    expect(tags).to_contain_text(["import-cycle", "dead-symbol"])
    expect(page.locator("#findings .fixable")).to_have_count(2)
    page.get_by_label("Severity").select_option("critical")
    expect(tags).to_have_text(["import-cyclecritical"])
    page.get_by_label("Rule").select_option("dead-symbol")
    expect(page.locator("#findings")).to_have_text("No finding here passes the filters.")
    page.get_by_label("Severity").select_option("")
    page.get_by_label("Confidence").select_option("certain")
    expect(tags).to_have_count(1)


def test_a_finding_has_its_plan_and_commands_that_run_as_shown(opened, troubled, tmp_path):
    root = repository(tmp_path / "my shop", TROUBLED)
    page = opened(troubled)
    page.locator(".finding", has_text="import-cycle").click()
    expect(page.locator("#fix")).to_contain_text("Yes: ")
    work, explain, acknowledge = (shlex.split(line)[1:] for line in page.locator("pre").all_inner_texts())
    assert "The cycle ends without 1 import:" in ndx(*explain, cwd=tmp_path).stdout
    ndx(*work, "--dry-run", cwd=tmp_path)
    ndx(*acknowledge, cwd=tmp_path)
    assert git(root, "status", "--porcelain", "--", ".rex/acknowledged-findings.json")


def test_a_finding_that_no_codemod_takes_says_so(opened, troubled):
    page = opened(troubled)
    choose(page, "god-function step_3")
    expect(page.locator("#fix")).to_contain_text("Not by codemod: ")


def test_an_unused_definition_shows_its_evidence(opened, troubled):
    page = opened(troubled)
    choose(page, "shop.prices.forgotten")
    page.locator(".finding", has_text="dead-symbol").click()
    expect(page.locator(".place code")).to_have_text(["shop/prices.py:12"])
    expect(page.locator("#panel")).to_contain_text("No other code refers to it.")


def test_a_live_definition_shows_the_chain_that_keeps_it_alive(opened, troubled):
    page = opened(troubled)
    choose(page, "café")
    expect(page.locator("#chain code")).to_have_text(["main.py", "total", "price", "café"])
    expect(page.locator("#panel")).to_contain_text("entry point")


def test_a_project_of_one_zone_shows_its_skipped_files(opened):
    page = opened(map_page(scanned({"a.py": "", "b.py": "def (:\n"})))
    expect(page.locator("#panel")).to_contain_text("b.py does not parse")


def test_a_link_to_something_that_has_gone_says_so(opened, troubled):
    page = opened(troubled, "#finding=0123456789ab")
    expect(page.get_by_role("alert")).to_contain_text("This map has no finding 0123456789ab.")
    page.evaluate("location.hash = '#file=shop/prices.py&definition=gone'")
    expect(page.get_by_role("alert")).to_contain_text("This map has no definition gone.")
    expect(page.locator("h1")).to_have_text("prices.py")
