import re

import pytest

from channels_app.admin.transcript import PAGE, styled
from channels_app.models import Access, Contact
from tests.admin.staff import words
from tests.fakes.codechat import error
from tests.world import STRANGER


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
    assert "until someone gives the conversation back" in words(receptionist.press(f"{chat}/turn-off/"))
    assert whatsapp.say("oi") == ""
    assert "Silent" in receptionist.read("channels_app/chat/")
    assert "The assistant answers here." in words(receptionist.press(f"{chat}/resume/"))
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
    assert ("linha 0." in latest, "linha 1." in latest) == (False, True)
    assert ("linha 0." in earlier, "linha 1." in earlier) == (True, False)
    assert receptionist.get(f"{chat}/change/", before="x").status_code == 404


@pytest.mark.parametrize("typed", ["marina", "(11) 95555-0101", "+5511955550101", "0101"])
def test_a_conversation_is_found_by_name_or_phone(receptionist, whatsapp, chat, typed):
    whatsapp.say("oi", by=STRANGER)
    found = receptionist.get("channels_app/chat/", q=typed).context["cl"].result_list
    assert list(found) == [whatsapp.chat()]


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


def test_a_waiting_contact_is_approved_and_answered_then_rejected(receptionist, whatsapp, clock):
    whatsapp.instance.update(business_mode=False)
    whatsapp.say("oi", by=STRANGER)
    contact = Contact.objects.get(access=Access.PENDING)
    page = f"channels_app/contact/{contact.pk}"
    assert contact.pairing_code in receptionist.read(f"{page}/change/")
    receptionist.press(f"{page}/approve/")
    clock.run()
    assert len(whatsapp.sent) == 2
    receptionist.press(f"{page}/reject/")
    assert whatsapp.say("oi", by=STRANGER) == ""


def test_a_contacts_language_and_consent_are_changed(receptionist, aurora):
    page = f"channels_app/contact/{aurora.marina.contact_id}"
    receptionist.press(f"{page}/opt-out/")
    receptionist.save(f"{page}/change/", name="Marina", language="en")
    contact = Contact.objects.get()
    assert (contact.name, contact.language, contact.opted_out_at is None) == ("Marina", "en", False)
    receptionist.press(f"{page}/opt-in/")
    assert Contact.objects.get().opted_out_at is None
