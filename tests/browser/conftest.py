"""One real browser for all these tests. It closes after them, as it holds an event loop."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
SCREENS = {
    "desktop": {"viewport": {"width": 1200, "height": 850}},
    "phone": {"viewport": {"width": 375, "height": 700}, "is_mobile": True, "has_touch": True},
}


@pytest.fixture(scope="package")
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("Chromium is not installed")
    expect.set_options(timeout=90_000)  # It only keeps a broken test from hanging.
    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)


@pytest.fixture
def visit(browser, request):
    """Opens an address. A script error, a broken policy or a request elsewhere fails the test."""
    pages, faults = [], []

    def note(entry):
        if entry.type == "error" and "the server responded with a status" not in entry.text:
            faults.append(entry.text)

    def open_page(url, screen="desktop"):
        page = browser.new_page(**SCREENS[screen], offline=url.startswith("file:"))
        own = ("blob:", "data:", "/".join(url.split("/")[:3]) + "/")
        page.set_default_timeout(90_000)
        page.on("console", note)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        pages.append(page)
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        if folder := os.environ.get("TRIMWATCH_TEST_SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{request.node.name}.png", full_page=True)
        page.context.close()
    assert faults == []
