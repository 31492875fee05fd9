import re

import pytest

from channels_app.admin.transcript import PAGE, styled
from channels_app.models import Chat
from tests.clock import START, march
from tests.dashboard.staff import words
from tests.fakes.codechat import FILE, error
from tests.world import MARINA, STRANGER


@pytest.fixture
def chat(whatsapp):
    whatsapp.say("oi")
    return f"channels_app/chat/{whatsapp.chat().pk}"


def test_a_staff_reply_is_delivered_and_silences_the_assistant(receptionist, whatsapp, clock, chat):
    receptionist.press(f"{chat}/reply/", text="Aqui é a Paula")
    clock.run()
    assert whatsapp.sent[-1] == "Aqui é a Paula"
    assert whatsapp.say("obrigada") == ""
    text = receptionist.read(f"{chat}/change/")
    assert "paula Aqui é a Paula 10:02 AM check Sent" in text
    assert "A person at the clinic answered. It comes back on Tue, Mar 10, 2026, 10:32 AM." in text


@pytest.mark.parametrize("text", ["", " \n", "x" * 5000, "a\0b"])
def test_an_unsendable_reply_is_refused(receptionist, whatsapp, chat, text):
    before = whatsapp.chat().message_count
    assert receptionist.press(f"{chat}/reply/", text=text).status_code == 400
    assert whatsapp.chat().message_count == before


def test_the_assistant_is_turned_off_and_given_the_chat_back(receptionist, whatsapp, chat):
    switch = f"{chat}/set-assistant/"
    assert "until someone gives the conversation back" in words(receptionist.press(switch, turn="off"))
    assert whatsapp.say("oi") == ""
    assert "Wrote while the assistant was silent" in receptionist.read("channels_app/chat/")
    assert "The assistant answers here." in words(receptionist.press(switch, turn="on"))
    assert whatsapp.say("oi")


def test_a_live_update_has_the_new_message_and_leaves_out_the_reply_box(receptionist, whatsapp, chat):
    whatsapp.write("mais uma coisa")
    update = receptionist.get(f"{chat}/live/").text
    assert "mais uma coisa" in update
    assert "<textarea" not in update


def test_the_transcript_shows_what_happened_to_each_message(receptionist, whatsapp, chat):
    for name in ["text", "edit", "document_with_caption", "human_from_whatsapp_web"]:
        whatsapp.post_file(f"{name}.json")
    assert "edited" in receptionist.read(f"{chat}/change/")
    whatsapp.post_file("delete.json")
    asked = whatsapp.staff_write("Pode ser quinta?")
    whatsapp.write("pode", quoting=asked)
    for emoji in ("👎", "👍"):
        whatsapp.write("", messageType="reactionMessage", content={"key": {"id": asked}, "text": emoji})

    text = receptionist.read(f"{chat}/change/")

    for shown in ["deleted", "pedido.pdf", "Staff, from the phone Pode ser quinta? 👍", "Pode ser quinta? pode"]:
        assert shown in text
    assert "👎" not in text
    assert "s.whatsapp.net" not in text


def test_a_failed_message_says_why(receptionist, gateway, clock, chat):
    gateway.faults.append(error(400, "no"))
    receptionist.press(f"{chat}/reply/", text="Olá")
    clock.run()
    assert re.search(r"Olá .* Failed .*400", receptionist.read(f"{chat}/change/"))


def test_a_long_conversation_is_read_a_page_at_a_time(receptionist, whatsapp, chat):
    for number in range(PAGE + 1):
        whatsapp.write(f"linha {number}.")
    latest = receptionist.get(f"{chat}/change/").text
    earlier = receptionist.read(f"{chat}/change/", before=re.search(r"\?before=(\d+)", latest)[1])
    assert "linha 0." not in latest
    assert "linha 1." in latest
    assert "linha 0." in earlier
    assert "linha 1." not in earlier
    assert receptionist.get(f"{chat}/change/", before="x").status_code == 404


@pytest.mark.parametrize("typed", ["marina", "(11) 95555-0101", "+5511955550101", "0101"])
def test_a_conversation_is_found_by_name_or_phone(receptionist, whatsapp, chat, typed):
    whatsapp.say("oi", by=STRANGER)
    found = receptionist.get("channels_app/chat/", q=typed).context["chat_rows"]
    assert [row.chat for row in found] == [whatsapp.chat()]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("*sexta, às 9h*", "<strong>sexta, às 9h</strong>"),
        ("*<b>*", "<strong>&lt;b&gt;</strong>"),
        ("_sim_ ~não~", "<em>sim</em> <s>não</s>"),
        ("2*3*4 a_b_c * x *", "2*3*4 a_b_c * x *"),
    ],
)
def test_whatsapp_styles_are_the_only_markup(text, html):
    assert styled(text) == html


def test_pause_and_resume_in_the_reply_box_are_obeyed_and_not_sent(receptionist, whatsapp, chat):
    assert "Turned off for this conversation" in words(receptionist.press(f"{chat}/reply/", text="/pause"))
    assert whatsapp.say("oi") == ""
    receptionist.press(f"{chat}/reply/", text="/retomar")
    assert whatsapp.say("oi")
    assert not any(text.startswith("/") for text in whatsapp.sent)


@pytest.mark.parametrize(
    ("cause", "shown", "has_switch"),
    [
        (lambda phone: phone.say("/pause"), "Paused by the patient. It stays silent until someone", True),
        (lambda phone: phone.say("quero um atendente"), "Handed to a person. It comes back once the patient", True),
        (lambda phone: phone.set_hook(enabled=False), "no assistant turned on. You can turn it on for this", True),
        (lambda phone: phone.set_hook(ignore=[MARINA]), "numbers that are never answered.", False),
        (lambda phone: phone.instance.update(suspended=True), "until the operator lifts that.", False),
    ],
)
def test_the_header_says_why_the_assistant_is_silent_and_offers_a_switch_that_works(
    receptionist, whatsapp, chat, cause, shown, has_switch
):
    cause(whatsapp)
    page = receptionist.get(f"{chat}/live/")
    assert shown in words(page)
    assert ('role="switch"' in page.text) == has_switch
    if has_switch:
        receptionist.press(f"{chat}/set-assistant/", turn="on")
        assert whatsapp.say("oi")


def test_the_list_says_where_the_assistant_is_silent(receptionist, whatsapp, chat):
    whatsapp.staff_write("Olá")
    assert "Staff: Olá Assistant off" in receptionist.read("channels_app/chat/")


def test_unread_messages_are_counted_until_the_chat_is_seen(receptionist, whatsapp, gateway, clock, chat):
    whatsapp.write("alô", id=41)
    assert 'title="unread">2<' in receptionist.get("channels_app/chat/", show="unread").text
    assert f"{chat}/mark-read/" in receptionist.get(f"{chat}/live/").text
    receptionist.press(f"{chat}/mark-read/")
    clock.run()
    assert "Everything has been read." in receptionist.read("channels_app/chat/", show="unread")
    assert ("read", [41]) in gateway.activity


def test_a_file_is_downloaded_until_its_message_is_deleted(receptionist, whatsapp, chat):
    whatsapp.post_file("document_with_caption.json")
    path = re.search(r"channels_app/chat/\d+/files/\d+/", receptionist.get(f"{chat}/live/").text)[0]
    file = receptionist.get(path)
    assert (file.getvalue(), file["Content-Disposition"]) == (FILE, 'attachment; filename="pedido.pdf"')
    whatsapp.chat().messages.update(deleted_at=START)
    assert "no longer available" in receptionist.read(path)


def test_a_held_message_says_until_when(receptionist, whatsapp, clock):
    clock.jump_to(march(10, 22))
    whatsapp.api_send("Campanha")
    whatsapp.api_send("Só hoje", to=STRANGER, expires_after="1h")
    clock.run()
    held, expiring = (f"channels_app/chat/{chat.pk}/live/" for chat in Chat.objects.order_by("pk"))
    assert "Held until Wed, Mar 11, 2026, 8:00 AM" in receptionist.read(held)
    assert "It expires on Tue, Mar 10, 2026, 11:00 PM" in receptionist.read(expiring)
