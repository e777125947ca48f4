"""The map under an accessibility checker, and at the size of the largest projects."""

import pytest
from playwright.sync_api import expect

from ndx.report.map.page import map_page
from tests.support.layered import plugins
from tests.support.made import made
from tests.support.scans import scanned

VIEWS = [
    "addressOf(home)",
    "'#zone=shop'",
    "'#file=shop/prices.py'",
    "'#file=shop/prices.py&definition=price'",
    "'#finding=gone'",
    *(f"addressOf(findings.find((each) => each.rule === '{rule}'))" for rule in ("import-cycle", "dead-symbol")),
]


def serious_faults(page):
    faults = page.evaluate("axe.run().then((result) => result.violations)")
    serious = (fault for fault in faults if fault["impact"] in ("serious", "critical"))
    return [(fault["id"], node["html"], node["failureSummary"]) for fault in serious for node in fault["nodes"]]


@pytest.mark.parametrize("width", [1280, 360])
@pytest.mark.parametrize("colours", ["light", "dark"])
def test_an_accessibility_checker_finds_nothing_serious(opened, troubled, colours, width):
    page = opened(troubled, width=width)
    page.emulate_media(color_scheme=colours)
    page.evaluate(made("build/axe.js").read_text())
    for view in VIEWS:
        page.evaluate(f"new Promise((done) => {{ onhashchange = () => done(); location.hash = {view}; }})")
        assert serious_faults(page) == [], view
    for query in ("s", "nothing like it"):
        page.get_by_label("Search").fill(query)
        assert serious_faults(page) == [], query


def test_a_very_large_project_draws_only_what_is_asked_for(opened):
    page = opened(map_page(scanned(plugins(3000))))
    page.get_by_label("Search").fill("p")
    expect(page.get_by_role("option", selected=True).first).to_be_visible()
    page.get_by_label("Search").fill("app.plugins.p2999.two")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("two.py")
    page.locator("#trail a", has_text="plugins/").click()
    expect(page.locator(".box")).to_have_count(50)
    assert page.locator("*").count() < 1000
