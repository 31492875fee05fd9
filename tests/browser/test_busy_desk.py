"""A slow link, a cut connection, a colleague and repeated taps. The checks share one started product, to save time."""

import pytest
from playwright.sync_api import expect

from tests.fakes.codechat import GLOBAL_KEY, upsert
from tests.running import wait_for
from tests.world import MARINA, STRANGER

PDF = {"name": "Pedido de exame.pdf", "mimeType": "application/pdf", "buffer": b"%PDF" + bytes(300_000)}
SLOW = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 100_000}
# Makes a live list ask now, without waiting for its next turn.
REFRESH = "document.dispatchEvent(new Event('visibilitychange'))"


class Patients:
    def __init__(self, api, product, gateway):
        self.product, self.gateway = product, gateway
        gateway.add_instance("aurora", state="open")
        number = api("POST", "instances", {"name": "aurora", "base_url": gateway.url, "api_key": GLOBAL_KEY})["id"]
        api("POST", f"instances/{number}/connect")
        api("PUT", f"instances/{number}/agent-hook", {"enabled": True, "target": "builtin"})
        api("PUT", f"instances/{number}/settings", {"debounce_ms": 50})

    def write(self, text, by, name):
        body = upsert("aurora", by, text, pushName=name)
        self.product.http.post(self.gateway.instances["aurora"].webhook["url"], json=body).raise_for_status()


@pytest.fixture
def api(desk):
    api = desk.log_in_to_new_clinic()
    service = api("POST", "services", {"name": "Consulta", "duration_minutes": 30})["id"]
    api("POST", "professionals", {"name": "Dra. Helena", "services": [service], "hours": []})
    return api


def test_a_busy_desk_loses_and_misdirects_nothing(desk, api, product, gateway):
    patients = Patients(api, product, gateway)
    patients.write("oi", MARINA, "Marina")
    patients.write("quero um atendente", STRANGER, "João")
    wait_for(lambda: len(gateway.texts(MARINA)) and api("GET", "attention")["results"])
    check_a_slow_upload(desk, gateway)
    check_a_cut_connection(desk)
    check_a_crisis_under_the_pointer(desk, api, patients)
    check_a_colleague_and_a_second_tap(desk, api)
    desk.problems[:] = [each for each in desk.problems if not any(cut in str(each) for cut in ("ERR_FAILED", "htmx:"))]


def open_chat(desk, name):
    desk.open("channels_app/chat/")
    desk.page.locator(".b-chat-row", has_text=name).click()
    desk.page.wait_for_url("**/change/*")
    return desk.page.locator("#composer textarea")


def check_a_slow_upload(desk, gateway):
    page, box = desk.page, open_chat(desk, "Marina")
    link = page.context.new_cdp_session(page)
    link.send("Network.enable")
    link.send("Network.emulateNetworkConditions", SLOW)
    page.set_input_files("#composer [type=file]", PDF)
    box.press("Enter")
    box.press("Alt+n")
    box.fill("Está devendo")
    box.press("Enter")
    page.locator(".b-modes label").first.click()
    box.fill("meio escri")
    expect(page.locator(".b-pending")).to_have_count(2)
    page.locator(".b-chat-row", has_text="João").click()
    expect(page.locator("#leaving")).to_be_visible()
    expect(page.locator(".b-chat-header")).to_contain_text("João", timeout=20_000)
    link.send("Network.emulateNetworkConditions", {**SLOW, "uploadThroughput": -1})

    expect(open_chat(desk, "Marina")).to_have_value("meio escri")
    expect(page.locator("#messages .b-note")).to_contain_text("Está devendo")
    expect(page.locator("#messages .b-from-clinic").last).to_contain_text(PDF["name"])
    expect(page.locator("#messages .b-from-clinic")).to_have_count(2)  # the menu and the file


def check_a_cut_connection(desk):
    page, box = desk.page, desk.page.locator("#composer textarea")
    page.route("**/reply/", lambda route: route.fetch() and route.abort(), times=1)
    box.fill("Já te retorno")
    box.press("Enter")
    expect(page.locator(".b-pending")).to_contain_text("Sem conexão")
    expect(page.locator(".b-pending")).to_have_count(0, timeout=10_000)
    expect(page.locator("#messages .b-bubble", has_text="Já te retorno")).to_have_count(1)

    page.route("**/live/*", lambda route: route.abort())
    expect(page.locator("#stale")).to_be_visible()
    page.unroute("**/live/*")
    expect(page.locator("#stale")).to_be_hidden()


def check_a_crisis_under_the_pointer(desk, api, patients):
    page = desk.page
    desk.open("")
    page.locator("#attention button").hover()
    patients.write("quero me matar", MARINA, "Marina")
    expect(page.locator("#attention .b-item").first).to_contain_text("Marina", timeout=15_000)
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("#moved")).to_be_visible()
    assert len(api("GET", "attention")["results"]) == 2


def check_a_colleague_and_a_second_tap(desk, api):
    page = desk.page
    desk.open("tenants/attentionitem/")
    rows = page.locator("#result_list tbody tr", has=page.locator("button"))
    crisis = api("GET", "attention", kind="crisis")["results"][0]
    api("POST", f"attention/{crisis['id']}/resolve")
    page.evaluate(REFRESH)
    expect(rows).to_have_count(1)
    expect(page.locator("#list-total")).to_have_text("Total: 1")

    # After the first tap, the reloaded page has another button in the same place.
    page.set_viewport_size({"width": 390, "height": 800})
    desk.open("")
    switch = page.locator("#numbers [role=switch]")
    was_on = switch.get_attribute("aria-checked")
    switch.scroll_into_view_if_needed()
    place = switch.bounding_box()
    with page.expect_navigation(wait_until="domcontentloaded"):
        switch.click()
    page.mouse.click(place["x"] + 5, place["y"] + 5)
    expect(page.locator("#moved")).to_be_visible()
    expect(switch).not_to_have_attribute("aria-checked", was_on)
