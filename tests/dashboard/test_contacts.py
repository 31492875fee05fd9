import pytest

from channels_app.models import Access, Contact
from tests.dashboard.staff import words
from tests.helpers import attention
from tests.world import STRANGER

CONTACTS = "channels_app/contact/"


@pytest.fixture
def waiting(whatsapp):
    whatsapp.instance.update(business_mode=False)
    whatsapp.say("oi", by=STRANGER, pushName="Bruno")
    return Contact.objects.get(access=Access.PENDING)


def test_one_click_on_the_first_page_switches_business_mode_and_tells_the_owner(owner, aurora, whatsapp, clock):
    owner.save(f"tenants/clinic/{aurora.clinic.pk}/change/", owner_phone="(11) 95555-0190")
    switch = f"channels_app/instance/{whatsapp.instance.pk}/set-business-mode/"
    assert switch in owner.get().text
    for _ in range(2):
        assert "Off: new contacts wait" in words(owner.press(switch, turn="off", next="/admin/"))
    clock.run()
    assert [(sent.to[:13], "desligado" in sent.text) for sent in whatsapp.gateway.sent] == [("5511955550190", True)]
    assert "código" in whatsapp.say("oi", by=STRANGER)


def test_a_waiting_contact_is_approved_and_answered_then_revoked(receptionist, whatsapp, clock, waiting):
    first_page = receptionist.get()
    assert waiting.pairing_code in words(first_page)
    assert f"{CONTACTS}{waiting.pk}/approve/" in first_page.text
    receptionist.press(f"{CONTACTS}{waiting.pk}/approve/")
    clock.run()
    assert (len(whatsapp.sent), attention()) == (2, [])
    assert "Bruno" in receptionist.read(CONTACTS, show="authorized")
    receptionist.press(f"{CONTACTS}{waiting.pk}/revoke/")
    assert whatsapp.say("oi", by=STRANGER) == ""
    assert "Bruno" in receptionist.read(CONTACTS, show="rejected")


def test_a_rejected_contact_is_not_answered_or_given_another_code(receptionist, whatsapp, waiting):
    receptionist.press(f"{CONTACTS}{waiting.pk}/reject/")
    assert (whatsapp.say("oi", by=STRANGER), attention()) == ("", [])


def test_only_a_right_code_that_has_not_expired_approves(receptionist, whatsapp, clock, waiting):
    def type_in(code):
        return words(receptionist.press(f"{CONTACTS}approve-code/", code=code))

    assert "No contact is waiting" in type_in("x")
    clock.shift(hours=1)
    assert "has expired" in type_in(waiting.pairing_code)
    whatsapp.say("oi", by=STRANGER)
    waiting.refresh_from_db()
    assert "Bruno can now talk" in type_in(f"{waiting.pairing_code[:3]} {waiting.pairing_code[3:]}")


def test_the_assistant_is_shown_as_on_only_for_those_it_would_answer(receptionist, whatsapp, waiting):
    whatsapp.api_send("Olá", to="5511955550188")
    header = f"channels_app/chat/{whatsapp.chat(STRANGER).pk}/live/"
    assert receptionist.read("channels_app/chat/").count("Waiting for approval") == 2
    assert "until you approve them" in receptionist.read(header)
    whatsapp.set_settings(business_mode=True)
    assert "The assistant answers here." in receptionist.read(header)


def test_an_authorized_contact_is_excluded_before_ever_writing_and_included_again(receptionist, aurora, whatsapp):
    switch = f"{CONTACTS}{aurora.marina.contact_id}/set-assistant/"
    receptionist.press(switch, turn="off")
    assert "Excluded" in receptionist.read(CONTACTS, show="authorized")
    assert whatsapp.say("oi") == ""
    receptionist.press(switch, turn="on")
    assert whatsapp.say("oi")


def test_a_contact_is_edited_and_each_change_of_consent_is_listed(receptionist, aurora, whatsapp):
    page = f"{CONTACTS}{aurora.marina.contact_id}"
    whatsapp.say("PARAR")
    receptionist.press(f"{page}/opt-in/")
    receptionist.press(f"{page}/opt-out/")
    receptionist.save(f"{page}/change/", name="Marina", language="en")
    contact = Contact.objects.get()
    assert contact.name == "Marina"
    assert contact.language == "en"
    assert contact.opted_out_at is not None
    history = receptionist.read(f"{page}/change/").partition("Consent history")[2]
    when = "Tue, Mar 10, 2026, 10:02 AM"
    assert f"Accepts messages again Staff: paula {when} Opted out The contact's message: “PARAR” {when}" in history


def test_a_contact_is_shown_and_found_by_its_patients_name(receptionist, aurora):
    contact = aurora.marina.contact
    contact.update(name="Mãe")
    assert "Marina Teles" in receptionist.read("channels_app/contact/", q="teles")
    assert "Marina Teles" in receptionist.read(f"channels_app/contact/{contact.pk}/change/")
