"""Real Chromium. Importing this skips a test file where there is none. TOTLAB_SCREENSHOTS is a folder for pictures."""

import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import pytest

playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright, from the test extra")
if not shutil.which("chromium"):
    pytest.skip("needs chromium on the PATH", allow_module_level=True)
expect = playwright.expect


@contextmanager
def chromium(**options):
    """Gives a function that opens a page. Each page has cookies of its own."""
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), ignore_default_args=["--hide-scrollbars"]
        )
        expect.set_options(timeout=60_000)

        def new_page():
            page = browser.new_page(viewport={"width": 1500, "height": 1250}, **options)
            page.set_default_timeout(60_000)
            return page

        yield new_page
        browser.close()


def laptop(page):
    """The body of a fixture: a laptop's window. A script of ours that fails in it fails the test."""
    errors = []
    page.set_viewport_size({"width": 1366, "height": 768})
    page.on("pageerror", lambda error: errors.append(error))
    yield page
    page.close()
    assert not [error for error in errors if "blob:" in error.stack or "file:" in error.stack]


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def current(page):
    return page.locator("[role=treeitem][aria-selected]")


def shoot(page, name):
    if folder := os.environ.get("TOTLAB_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))
