"""What the README's first screen promises."""

import stat

import pytest
from playwright.sync_api import expect

from tests.running import own_servers


@pytest.fixture
def migrated_servers():
    """Override the fixture with unmigrated servers: a newcomer starts with nothing."""
    with own_servers() as servers:
        yield servers


def test_with_no_key_a_newcomer_logs_in_books_in_try_it_and_sees_the_appointment(product, desk, tmp_path):
    assert f"{product.url}/admin/" in product.output
    assert stat.S_IMODE((tmp_path / "data" / "encryption.key").stat().st_mode) == 0o600
    desk.log_in("admin", product.password)
    desk.page.click("#open-try-it")
    desk.book_in_try_it("Ana Lima")
    desk.page.click("#open-appointments")
    expect(desk.page.locator("#result_list")).to_contain_text("Ana Lima")
