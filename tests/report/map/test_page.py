"""The map in a real browser."""

from playwright.sync_api import expect

from ndx.model.backlog import Suppression
from ndx.report.map.page import map_page
from tests.support.code import write
from tests.support.command import ndx
from tests.support.layered import LAYERED, plugins
from tests.support.scans import scanned

MARKUP = "<img src=x onerror=alert(1)><!--<script>$data.py"


def box(page, name):
    return page.locator(".box").filter(has=page.get_by_text(name, exact=True))


def test_clicks_lead_from_zones_to_files_to_a_finding_and_back(opened, tmp_path):
    page = opened(ndx("analyze", "--format", "html", cwd=write(tmp_path / "shop", LAYERED)).stdout)
    tops = [box(page, zone).bounding_box()["y"] for zone in ("web", "orders", "db")]
    assert tops == sorted(set(tops))
    expect(page.locator(".box.cyclic b")).to_have_text(["orders", "db"])
    expect(page.locator(".arrow.wrong")).to_have_count(1)

    box(page, "db").click()
    expect(page.locator(".box b")).to_have_text(["__init__.py", "pool.py", "rows.py"])
    box(page, "pool.py").click()
    expect(page.locator("h1")).to_have_text("pool.py")
    page.locator(".finding", has_text="import-cycle").click()
    expect(page.locator(".box b")).to_have_text(["orders/cart.py", "db/pool.py"])
    page.go_back()
    expect(page.locator("h1")).to_have_text("pool.py")


def test_pointing_at_a_box_shows_the_arrows_that_others_imply(opened):
    page = opened(map_page(scanned(LAYERED)))
    expect(page.locator(".arrow.implied")).to_have_count(0)
    box(page, "web").hover()
    expect(page.locator(".arrow.implied")).to_have_count(1)
    expect(page.locator(".box.lit")).to_have_count(3)


def test_names_like_markup_stay_text(opened):
    folder = "<b>&amp;</script>"
    files = {MARKUP: "import a\n", "a.py": "", "bad\udcff.py": "def (:\n"} | {f"{folder}/{n}.py": "" for n in "xyz"}
    page = opened(map_page(scanned(files)))
    page.get_by_label("Search").fill("onerror")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(MARKUP)
    expect(page.locator(".box.chosen")).to_have_text(MARKUP)
    page.get_by_label("Search").fill("x.py")
    page.locator("#matches .row").click()
    expect(page.locator("#panel")).to_contain_text(f"{folder}/x.py")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_a_large_project_opens_by_folder_and_a_link_leads_to_a_file(opened):
    page = opened(map_page(scanned(plugins(200))), "#file=app/plugins/p150/two.py")
    expect(page.locator("#trail a")).to_have_text(["project", "plugins/", "p150", "two.py"])
    page.locator("#trail a", has_text="plugins/").click()
    expect(page.locator(".box")).to_have_count(50)
    page.locator(".layer .more").click()
    expect(page.locator(".box")).to_have_count(150)
    assert page.evaluate("document.getElementById('stage').scrollWidth <= document.getElementById('stage').clientWidth")


def test_a_file_that_a_crowded_zone_holds_back_is_shown_when_it_is_chosen(opened):
    page = opened(map_page(scanned({f"m{number:02}.py": "" for number in range(70)})), "#file=m69.py")
    expect(page.locator(".box.chosen")).to_have_text("m69.py")


def test_an_acknowledged_finding_is_listed_and_counted_but_not_marked(opened):
    scan = scanned(LAYERED)
    page = opened(map_page(scan, [Suppression(each, "exact", 1, each.hash, "By design") for each in scan.findings]))
    expect(page.locator(".box.cyclic, .arrow.wrong, .box .badge")).to_have_count(0)
    expect(page.locator(".figures div", has_text="in cycles").locator("b")).to_have_text("2")
    expect(box(page, "db")).to_contain_text("1 in cycles")
    page.locator(".finding.acknowledged").first.click()
    expect(page.locator("#panel")).to_contain_text("Acknowledged: By design")


def test_it_follows_the_system_s_colours_until_the_button_is_pressed(opened):
    page = opened(map_page(scanned({})))
    light, dark = "rgb(245, 246, 249)", "rgb(14, 17, 23)"
    expect(page.locator("#layers")).to_contain_text("no source files")
    expect(page.locator("body")).to_have_css("background-color", light)
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", dark)
    page.locator("#theme").click()
    expect(page.locator("body")).to_have_css("background-color", light)
