import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.code import write
from tests.support.command import ndx
from tests.support.layered import TROUBLED
from tests.support.made import made

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=made("build/tools/bin/chromium").resolve(), args=QUIET)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a page with the network off. Afterwards, it has asked for nothing and logged nothing."""
    file, complaints = tmp_path / "map.html", []
    context = browser.new_context(offline=True, color_scheme="light")
    page = context.new_page()
    for event in ("console", "pageerror", "dialog"):
        page.on(event, lambda what: complaints.append(what))
    page.on("request", lambda request: request.url.startswith(file.as_uri()) or complaints.append(request.url))

    def open_page(text, address="", width=1280):
        page.set_viewport_size({"width": width, "height": 800 if width > 900 else 640})
        file.write_text(text, "ascii")
        page.goto(file.as_uri() + address)
        return page

    yield open_page
    context.close()
    assert complaints == []


@pytest.fixture(scope="session")
def troubled(tmp_path_factory):
    """The map of a project with one finding of each prospect."""
    folder = tmp_path_factory.mktemp("troubled")
    write(folder / "my shop", TROUBLED)
    return ndx("analyze", "my shop", "--format", "html", cwd=folder).stdout
