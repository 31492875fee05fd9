"""Forms as busy staff use them: on a slow link, with repeated taps, and beside a colleague."""

from playwright.sync_api import expect

from tests.browser.test_agenda import MONDAY, drag
from tests.running import wait_for


def set_up_a_visit(api):
    service = api("POST", "services", {"name": "Retorno", "duration_minutes": 10})["id"]
    hours = [{"weekday": 0, "start": "09:00", "end": "13:00"}]
    doctor = api("POST", "professionals", {"name": "Dra. Helena", "services": [service], "hours": hours})["id"]
    patient = api("POST", "patients", {"name": "Marina Teles", "phone": "+5511955550101"})["id"]
    booking = {"patient": patient, "professional": doctor, "service": service}
    return api("POST", "appointments", {**booking, "starts_at": f"{MONDAY}T09:00:00-03:00"})["id"]


def slow_down(page):
    link = {"offline": False, "latency": 400, "downloadThroughput": -1, "uploadThroughput": -1}
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", link)


def test_a_busy_desk_loses_and_doubles_nothing(desk):
    """One test, since starting the product costs more than all of its scenes."""
    api, page = desk.log_in_to_new_clinic(), desk.page
    visit = set_up_a_visit(api)

    # The browser is in English, and the page in Portuguese.
    desk.open("scheduling/service/add/")
    page.fill("#id_name", "Consulta")
    page.get_by_label("Preço", exact=True).press_sequentially("150,50")
    page.click("[name=_save]")
    expect(page.locator("#result_list")).to_contain_text("150,50")

    desk.open(f"scheduling/appointment/{visit}/change/")
    colleague = page.context.browser.new_context(storage_state=page.context.storage_state()).new_page()
    colleague.goto(page.url)
    start = colleague.locator(".b-dated:has(#id_starts_at) [type=text]")
    expect(start).to_have_value(f"{MONDAY:%d/%m/%Y} 09:00")
    start.fill(f"{MONDAY:%d%m%Y}1030")
    start.press("Enter")
    colleague.wait_for_url("**/appointment/")
    page.fill("#id_notes", "Traz exames")
    page.click("[name=_save]")
    page.wait_for_url("**/appointment/")
    saved = api("GET", f"appointments/{visit}")
    assert saved["starts_at"][:16] == f"{MONDAY}T10:30"
    assert saved["notes"] == "Traz exames"

    desk.open(f"scheduling/patient/{saved['patient']}/change/")
    birth = page.locator(".b-dated:has(#id_birth_date) [type=text]")
    birth.fill("1/2/85")
    page.click("[name=_save]")
    expect(birth).to_be_focused()
    expect(birth).to_have_value("1/2/85")
    page.click("#go-back", no_wait_after=True)
    wait_for(lambda: page.title() and desk.problems)  # the browser asks before leaving what was typed
    desk.problems.clear()
    birth.fill("1/2/1985")
    page.click("[name=_save]")
    expect(page.locator("#result_list")).to_contain_text("01/02/1985")

    desk.open("scheduling/appointment/add/")
    expect(page.get_by_role("combobox", name="Paciente")).to_be_visible()

    desk.open("scheduling/appointment/agenda/")
    page.locator(".b-dated [type=text]").fill("")
    page.keyboard.type(f"{MONDAY:%d/%m/%Y}\n")
    drawn = page.locator(".b-visit")
    expect(drawn).to_contain_text("10:30 Marina Teles")
    assert drawn.evaluate("box => box.scrollHeight <= box.clientHeight")
    assert desk.problems == []
    page.context.set_offline(True)
    drag(page, drawn, 3)
    page.click("#move .b-primary")
    expect(page.locator("#move [role=alert]")).not_to_be_empty()
    page.keyboard.press("Escape")
    expect(drawn).to_contain_text("10:30")
    expect(page.locator("#agenda-stale")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("#agenda-stale")).to_be_hidden()
    desk.problems.clear()  # the browser logs each request that it could not send

    desk.open("tenants/apikey/add/")
    page.fill("#id_name", "CRM")
    slow_down(page)
    page.locator("[name=_save]").evaluate("save => [0, 100, 250].forEach((ms) => setTimeout(() => save.click(), ms))")
    expect(page.locator(".b-secret")).to_be_visible()
    page.reload()
    expect(page.locator("#result_list tbody tr", has_text="CRM")).to_have_count(1)
