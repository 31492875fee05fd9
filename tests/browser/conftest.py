import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.browser.pages import Desk
from tests.running import Product

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture
def product(tmp_path, migrated_servers):
    if CHROMIUM is None:
        pytest.skip("needs Chromium on the PATH")
    with Product(tmp_path, **migrated_servers) as running:
        yield running


@pytest.fixture
def desk(product):
    """A browser at the running product. The test fails if a page logs an error or a request is refused."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        # Far from the clinic, whose own time zone every page must keep.
        desk = Desk(product, browser.new_page(viewport={"width": 1360, "height": 900}, timezone_id="Asia/Tokyo"))
        yield desk
        assert desk.problems == []
