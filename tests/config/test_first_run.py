"""What the README's first screen promises, in a real browser."""

import shutil
import stat

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.running import Product, own_servers

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium on the PATH")
def test_with_no_key_a_newcomer_logs_in_books_in_try_it_and_sees_the_appointment(tmp_path):
    with own_servers() as servers, Product(tmp_path, **servers) as product, sync_playwright() as playwright:
        assert f"{product.url}/admin/" in product.output
        assert stat.S_IMODE((tmp_path / "data" / "encryption.key").stat().st_mode) == 0o600
        page = playwright.chromium.launch(executable_path=CHROMIUM).new_page()
        problems = []
        page.on("pageerror", lambda error: problems.append(error))
        page.on("response", lambda response: response.status >= 400 and problems.append(response.url))
        page.goto(product.url)
        page.fill("#id_username", "admin")
        page.fill("#id_password", product.password)
        page.click("#login-form button")
        page.click("#open-try-it")
        dialogue = {
            "oi": "Marcar uma consulta",
            "1": "Tenho estes",
            "o 1": "nome completo",
            "Ana Lima": "Posso marcar",
            "sim": "está marcada",
        }
        for text, answer in dialogue.items():
            page.fill("#composer textarea", text)
            page.press("#composer textarea", "Enter")
            expect(page.locator(".b-from-clinic .b-text").last).to_contain_text(answer, timeout=20_000)
        page.click("#open-appointments")
        expect(page.locator("#result_list")).to_contain_text("Ana Lima")
        assert problems == []
