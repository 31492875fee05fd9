from datetime import datetime, timedelta

from playwright.sync_api import expect

from tests.browser.pages import SCRIPT
from tests.clock import SAO_PAULO

TODAY = datetime.now(SAO_PAULO).date()
MONDAY = TODAY + timedelta(days=14 - TODAY.weekday())


def drag(page, appointment, rows):
    """Drag an appointment down by `rows` times its own height."""
    box = appointment.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + 5
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x, y + box["height"] * rows, steps=8)
    page.mouse.up()


def test_a_visit_is_dragged_to_a_free_time_and_a_clash_is_explained(desk):
    api, page = desk.log_in_to_new_clinic(), desk.page
    service = api("POST", "services", {"name": "Consulta", "duration_minutes": 30})["id"]
    hours = [{"weekday": 0, "start": "09:00", "end": "13:00"}]
    doctor = api("POST", "professionals", {"name": "Dra. Helena", "services": [service], "hours": hours})["id"]
    for number, (name, clock) in enumerate({SCRIPT: "09:00", "Otávio Brandão": "10:00"}.items()):
        patient = api("POST", "patients", {"name": name, "phone": f"+551195555010{number}"})["id"]
        appointment = {"patient": patient, "professional": doctor, "service": service}
        api("POST", "appointments", {**appointment, "starts_at": f"{MONDAY}T{clock}:00-03:00"})

    desk.open(f"scheduling/appointment/agenda/?day={MONDAY}")
    first = page.locator(".b-visit", has_text=SCRIPT)
    expect(first).to_contain_text("9:00")
    assert desk.barriers() == []

    drag(page, first, 2)
    page.click("#move .b-primary")
    expect(page.locator("#move [role=alert]")).not_to_be_empty()
    expect(page.locator("#move-overbook")).to_be_visible()
    page.keyboard.press("Escape")
    expect(first).to_contain_text("9:00")

    drag(page, first, 4)
    expect(page.locator("#move-who")).to_have_text(SCRIPT)
    page.click("#move .b-primary")
    expect(page.locator("#move")).to_be_hidden()
    expect(page.locator("#told")).to_contain_text("não tem número")
    starts = [appointment["starts_at"][11:16] for appointment in api("GET", "appointments")["results"]]
    assert sorted(starts) == ["10:00", "11:00"]

    page.reload()
    box = first.bounding_box()
    page.mouse.click(box["x"] + 50, box["y"] + box["height"] * 2 + 5)
    page.wait_for_url(f"**/add/?*starts_at={MONDAY}T12%3A00*")
