"""The map by keyboard, on a desktop and on a phone."""

import pytest
from playwright.sync_api import expect

DESKTOP, PHONE = 1280, 360


def tab_to(page, text):
    for _ in range(60):
        page.keyboard.press("Tab")
        if text in page.evaluate("document.activeElement.matches('a, button') ? document.activeElement.innerText : ''"):
            return
    pytest.fail(f"Tab never reaches {text}")


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_an_answer_opens_in_view_with_the_focus_and_back_returns_to_the_same_place(opened, troubled, width):
    page = opened(troubled, width=width)
    tab_to(page, "Skip to details")
    page.keyboard.press("Enter")
    tab_to(page, "more")
    page.keyboard.press("Enter")
    tab_to(page, "step_0 ")
    card = page.locator(".finding", has_text="step_0 ")
    place = card.bounding_box()
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_contain_text("step_0 ")
    expect(page.locator("h1")).to_be_focused()
    expect(page.locator("h1")).to_be_in_viewport(ratio=1)
    page.go_back()
    expect(card).to_be_focused()
    assert card.bounding_box() == place


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_a_box_is_opened_and_left_by_keyboard(opened, troubled, width):
    page = opened(troubled, "#zone=shop", width)
    tab_to(page, "prices.py")
    page.keyboard.press("Enter")
    expect(page.locator("h1:focus")).to_have_text("prices.py")
    page.go_back()
    expect(page.locator(".box:focus b")).to_have_text("prices.py")
    page.go_forward()
    expect(page.locator("h1")).to_have_text("prices.py")
    page.keyboard.press("Escape")
    expect(page.locator("h1")).to_have_text("shop")
    expect(page.locator("#stage:focus, h1:focus")).to_be_in_viewport()


def test_on_a_phone_the_search_fits_the_window(opened, troubled):
    page = opened(troubled, width=PHONE)
    page.keyboard.press("/")
    page.keyboard.type("shop")
    for part in ("#query", "#matches"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE


def test_search_takes_dotted_names_lines_severities_and_accents(opened, troubled):
    page = opened(troubled)
    for query, first in {
        "shop.prices": "shop/prices.py",
        "shop.orders.total": "total",
        "prices.py:5": "price",
        "shop/prices.py:1": "Import cycle",
        "critical": "Import cycle",
        "CAFE\u0301": "café",
        "cafe": "café",
    }.items():
        page.get_by_label("Search").fill(query)
        assert page.locator("#options [aria-selected] span").first.inner_text().startswith(first), query
    page.keyboard.press("Enter")
    expect(page.locator("h1:focus")).to_have_text("café")
