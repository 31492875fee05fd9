from playwright.sync_api import expect

from tests.browser.pages import SCRIPT
from tests.fakes.codechat import GLOBAL_KEY, upsert
from tests.running import wait_for
from tests.world import MARINA, STRANGER

NEW_MESSAGE_WITHIN_MS = 2000


def test_a_receptionist_takes_a_chat_over_answers_books_and_gives_it_back(desk, product, gateway):
    api, page = desk.log_in_to_new_clinic(), desk.page
    service = api("POST", "services", {"name": "Consulta", "duration_minutes": 30})["id"]
    hours = [{"weekday": day, "start": "09:00", "end": "12:00"} for day in range(5)]
    api("POST", "professionals", {"name": "Dra. Helena", "services": [service], "hours": hours})
    api("POST", "patients", {"name": SCRIPT, "phone": "+5511955550101"})
    gateway.add_instance("aurora", state="open")
    number = api("POST", "instances", {"name": "aurora", "base_url": gateway.url, "api_key": GLOBAL_KEY})["id"]
    api("POST", f"instances/{number}/connect")
    api("PUT", f"instances/{number}/agent-hook", {"enabled": True, "target": "builtin"})
    api("PUT", f"instances/{number}/settings", {"debounce_ms": 50})

    def write(text, by=MARINA, name=SCRIPT):
        body = upsert("aurora", by, text, pushName=name)
        product.http.post(gateway.instances["aurora"].webhook["url"], json=body).raise_for_status()

    def heard():
        return [sent.text for sent in gateway.sent if sent.to == MARINA]

    desk.open("channels_app/quickreply/add/?back=/admin/channels_app/chat/")
    page.fill("#id_name", "endereço")
    page.fill("#id_text", "Ficamos na Rua A.")
    page.click("[name=_save]")
    page.click("#sound")
    write("oi", by=STRANGER, name="João")
    write(f"oi {SCRIPT}")
    page.locator(".b-chat-row", has_text=SCRIPT).click()
    box, messages, switch = page.locator("#composer textarea"), page.locator("#messages"), page.get_by_role("switch")
    expect(messages).to_contain_text(f"oi {SCRIPT}")
    wait_for(heard)
    expect(switch).to_be_checked()

    box.fill("/endereco")
    box.press("Enter")
    expect(box).to_have_value("Ficamos na Rua A.")
    box.press("Enter")
    wait_for(lambda: heard()[-1] == "Ficamos na Rua A.")
    expect(switch).not_to_be_checked()

    box.press("Alt+n")
    box.fill("Pedir a guia")
    write("obrigada")
    expect(messages).to_contain_text("obrigada", timeout=NEW_MESSAGE_WITHIN_MS)
    expect(box).to_have_value("Pedir a guia")

    # The draft, and that it is a note, outlive a visit to another chat.
    page.fill("#find [name=q]", "joao")
    expect(page.locator(".b-chat-row")).to_have_count(1)
    page.click(".b-chat-row")
    expect(box).to_have_value("")
    page.click("#tab-mine")
    page.fill("#find [name=q]", "")
    page.locator(".b-chat-row", has_text=SCRIPT).click()
    expect(box).to_have_value("Pedir a guia")
    box.press("Enter")
    expect(page.locator(".b-note")).to_contain_text("Pedir a guia")
    assert heard()[-1] == "Ficamos na Rua A."

    page.click("[id^=book-]")
    page.locator(".b-slots label").last.click()
    assert desk.barriers() == []
    page.click("#confirm-booking")
    expect(page.locator("#chat-patients .b-visit")).to_contain_text("Dra. Helena")

    page.set_viewport_size({"width": 390, "height": 800})
    page.emulate_media(color_scheme="dark")
    page.reload()
    page.click("#resolve")
    expect(switch).to_be_checked()
    assert desk.barriers() == []
    answers = len(heard())
    write("oi")
    wait_for(lambda: len(heard()) > answers)

    page.click("#open-panel")
    page.click("#chat-patients h2 a")
    expect(page.locator("#timeline")).to_contain_text(f"oi {SCRIPT}")
    assert desk.barriers() == []
    desk.open("")
    assert desk.barriers() == []
