"""A new patient on a phone, inside another site's frame."""

from contextlib import closing
from threading import Thread
from urllib.parse import parse_qs, urlsplit
from wsgiref.simple_server import make_server

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.core.handlers.wsgi import WSGIHandler
from django.core.servers.basehttp import ThreadedWSGIServer, WSGIRequestHandler
from django.db import connections
from playwright.sync_api import expect, sync_playwright

from scheduling.models import Appointment
from scheduling.payments.deposits import pix_code
from scheduling.web.links import visit_url
from tests.browser.conftest import CHROMIUM
from tests.clinic_day.people import BRUNA, colleague, service
from tests.clock import march
from tests.fakes.codechat import OWNER
from tests.helpers import booked
from tests.world import set_policy

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


@pytest.fixture
def served(whatsapp, settings):
    """The product's pages on a port, under the test's own database and clock."""
    django_app = WSGIHandler()

    def app(environ, start_response):
        if environ["PATH_INFO"] == "/site":  # stands for the clinic's own site
            start_response("200 OK", [("Content-Type", "text/html")])
            return [b'<meta name="viewport" content="width=device-width"><link rel="icon" href="data:,">']
        try:
            with closing(django_app(environ, start_response)) as response:
                return list(response)
        finally:
            connections.close_all()

    with make_server("127.0.0.1", 0, app, ThreadedWSGIServer, WSGIRequestHandler) as server:
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        settings.PUBLIC_BASE_URL = f"http://localhost:{server.server_port}"
        yield settings.PUBLIC_BASE_URL
        server.shutdown()


@pytest.fixture
def page(monkeypatch, served):
    if CHROMIUM is None:
        pytest.skip("needs Chromium on the PATH")
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")  # Playwright runs an event loop on this thread
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--test-third-party-cookie-phaseout"])
        yield browser.new_page(**PHONE, locale="pt-BR", timezone_id="Asia/Tokyo")
        connections.close_all()  # under that loop, Django gave this thread another connection


def test_a_new_patient_books_proves_the_phone_and_later_moves_the_visit(aurora, api, whatsapp, served, page):
    colleague("Dr. Caio", aurora.service, service("Retorno", aurora.doctor))
    responses = []
    page.on("response", lambda response: responses.append(response))
    # The clinic's own site, at another host name of the same test server.
    site, embed = f"{served.replace('localhost', '127.0.0.1')}/", api.put("booking-page", {"enabled": True})
    page.goto(f"{site}site")
    page.evaluate("snippet => { document.body.innerHTML = snippet }", embed.json()["embed"])
    frame = page.frame_locator("iframe")

    frame.get_by_role("link", name="Consulta").tap()
    frame.get_by_role("link", name="Dra. Helena").tap()
    frame.get_by_role("group", name="12 de março").get_by_role("button", name="15h", exact=True).tap()
    frame.get_by_label("Nome completo").fill("Bruna Reis")
    frame.get_by_label("Celular").fill("11 95555-0103")
    page.keyboard.press("Enter")
    code = frame.locator(".code").inner_text()
    page.evaluate("history.back()")
    frame.get_by_role("button", name="Continuar").tap()
    expect(frame.locator(".code")).to_have_text(code)
    chat = urlsplit(frame.get_by_role("link", name="WhatsApp").get_attribute("href"))
    assert chat.path == f"/{OWNER.partition('@')[0]}"
    confirmation = whatsapp.say(parse_qs(chat.query)["text"][0], by=BRUNA)
    expect(frame.get_by_role("heading", name="Seu horário está marcado")).to_be_visible(timeout=10_000)
    expect(frame.get_by_role("link", name="Adicionar ao calendário")).to_be_visible()
    assert (booked(), Appointment.objects.get().source, page.context.cookies()) == ([march(12, 15)], "web", [])

    page.goto(next(word for word in confirmation.split() if "/visit/" in word))
    page.get_by_role("link", name="Mudar o horário").tap()
    page.wait_for_url("**/move")
    assert Axe().run(page).response["violations"] == []
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_role("group", name="13 de março").get_by_role("button", name="9h", exact=True).tap()
    page.get_by_role("button", name="Sim, remarcar").tap()
    expect(page.get_by_role("heading", name="Seu horário foi remarcado")).to_be_visible()
    assert booked() == [march(13, 9)]
    assert {urlsplit(each.url).port for each in responses} == {urlsplit(site).port}


def test_the_pix_code_is_copied_inside_another_sites_frame(aurora, api, served, page):
    set_policy(pix_key="clinica@example.com", pix_city="São Paulo")
    api.put("booking-page", {"enabled": True})
    (visit := aurora.book(march(12, 15))).update(status=Appointment.Status.AWAITING_DEPOSIT, deposit=50)
    page.goto(f"{served.replace('localhost', '127.0.0.1')}/site")
    page.evaluate("html => { document.body.innerHTML = html }", f'<iframe src="{visit_url(visit)}"></iframe><input>')
    frame = page.frame_locator("iframe")
    frame.get_by_role("button", name="Copiar o código Pix").click()
    expect(frame.get_by_role("status")).to_contain_text("Copiado")
    page.press("input", "ControlOrMeta+v")
    expect(page.locator("input")).to_have_value(pix_code(visit))
