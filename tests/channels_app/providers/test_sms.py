from urllib.parse import urlencode, urlsplit

import pytest

from channels_app.models import Contact, Message
from channels_app.models.traits import TRAITS
from channels_app.providers import registry
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import AlertRecipient, Appointment
from scheduling.notices.booking_alerts import save_recipient
from tenants.models import AttentionItem
from tests.channels_app.providers.lines import on, set_clinic
from tests.clinic_day.people import MARINAS_PHONE, patient
from tests.clock import march
from tests.fakes import twilio
from tests.fakes.model import call
from tests.helpers import attention, booked
from tests.mangling import mangled, stuck_chats
from tests.world import Browser

OWNER = "+5511955550900"


class Sms:
    def __init__(self, fake, api, clock, provider="twilio"):
        self.fake, self.clock = fake, clock
        place = {"base_url": fake.url, "api_key": twilio.TOKEN, "account_sid": twilio.ACCOUNT}
        made = api.post("instances", {"provider": provider, "phone_number_id": "+1 (202) 555-0100", **place}).json()
        self.path = f"instances/{made['id']}"
        assert api.post(f"{self.path}/connect").json()["state"] == "open"
        api.put(f"{self.path}/agent-hook", {"enabled": True, "target": "builtin"})
        self.url = fake.sms_url.partition("#")[0]

    def post(self, form, url=None, **signing):
        """As it arrives from a proxy: over plain HTTP, with only the signature to show the public address."""
        url = urlsplit(url or self.url)
        headers = {"X-Twilio-Signature": twilio.signature(url.geturl(), form, **signing)}
        path = url._replace(scheme="", netloc="").geturl()
        return Browser().post(path, urlencode(form), "application/x-www-form-urlencoded", headers=headers)

    def text(self, body, **more):
        return {"MessageSid": next(twilio.sids), "From": MARINAS_PHONE, "To": twilio.NUMBER, "Body": body, **more}

    def say(self, body, **more):
        before = len(self.fake.sent)
        answer = self.post(self.text(body, **more))
        assert (answer.status_code, answer.text, answer["Content-Type"]) == (200, "<Response/>", "text/xml")
        self.clock.run()
        return "\n".join(self.fake.texts()[before:])

    def report(self, status, **more):
        sent = self.fake.sent[-1]
        form = {"MessageSid": sent["sid"], "MessageStatus": status, "From": twilio.NUMBER, **more}
        assert self.post(form, sent["StatusCallback"]).status_code == 200
        self.clock.run()


@pytest.fixture
def sms(aurora, clock, settings):
    settings.PUBLIC_BASE_URL = "https://clinic.example"
    with twilio.FakeTwilio() as fake:
        yield Sms(fake, aurora.api, clock)


def remind(aurora, clock, who=None):
    """Book quietly, and go to the time of the first reminder."""
    appointment = aurora.book(march(12, 15), who, notify=False)
    clock.jump_to(march(11, 15))
    return appointment


def marina():
    return Contact.objects.get(phone=MARINAS_PHONE)


def test_the_stand_in_signs_as_twilio_does():
    form = {"Body": "Olá", "From": "+12025550143", "To": "+12025550100"}
    assert twilio.signature("https://clinic.example/hooks/sms?t=1", form) == "oA9mu0BHMgownlN7QRPcrgjWKi0="


def test_a_patient_books_by_text_is_reminded_there_and_confirms(sms, clock):
    for text in ("oi", "1", "3"):
        sms.say(text)
    assert "está marcado" in sms.say("YES")
    assert len(booked()) == 1
    sms.report("delivered")
    sms.report("sent")
    assert Message.objects.latest("pk").status == "delivered"


def test_a_wrong_signature_stores_nothing_and_a_repeat_is_answered_once(sms, clock):
    form = sms.text("oi")
    assert sms.post(form, token="another").status_code == 403
    assert sms.post(form, sms.url.replace("https", "http")).status_code == 403
    assert not Message.objects.exists()
    assert [sms.post(form).status_code for _again in range(2)] == [200, 200]
    clock.run()
    assert len(sms.fake.sent) == 1


def test_stop_and_start_are_recorded_and_left_to_twilio_to_answer(aurora, sms, clock):
    assert sms.say("Stop") == ""
    remind(aurora, clock)
    assert sms.fake.sent == []
    assert marina().opted_out_at
    assert sms.say("YES") == ""
    assert list(marina().consent_changes.order_by("pk").values_list("granted", flat=True)) == [False, True]


def test_a_bare_cancel_is_an_opt_out_and_staff_call_about_the_visit(aurora, sms):
    aurora.book(march(12, 15), notify=False)
    assert sms.say("CANCEL") == ""
    assert booked() == [march(12, 15)]
    assert attention() == ["texted_cancel"]
    assert marina().opted_out_at


def test_sair_is_ours_to_acknowledge_and_a_later_yes_does_not_undo_it(sms):
    assert "lembretes" in sms.say("SAIR")
    sms.say("yes")
    assert marina().opted_out_at


def test_help_names_the_clinic_and_how_to_stop(sms):
    answer = sms.say("HELP")
    assert "Clínica Aurora" in answer
    assert "STOP" in answer


@pytest.mark.parametrize("late", [False, True])
def test_error_21610_records_the_opt_out_and_puts_the_patient_on_the_call_list(aurora, sms, clock, late):
    if not late:
        sms.fake.stopped.add(MARINAS_PHONE)
    remind(aurora, clock)
    if late:
        sms.report("failed", ErrorCode="21610")
    assert (marina().consent_changes.get().source, attention()) == ("carrier", ["call_patient"])
    assert "2025550143" not in AttentionItem.objects.get().detail


def test_a_missing_registration_is_named(aurora, sms, clock, owner):
    remind(aurora, clock)
    sms.report("undelivered", ErrorCode="30034")
    assert "A2P 10DLC" in owner.read()


def test_a_refused_token_holds_the_queue_and_shows(aurora, sms, clock, owner):
    sms.fake.token = "rotated"
    remind(aurora, clock)
    assert "token de autenticação" in owner.read()
    assert Message.objects.get().status == "queued"


def test_a_send_whose_answer_is_lost_is_settled_by_its_status(sms, clock):
    sms.fake.faults.append("lose answer")
    sms.say("oi")
    sms.report("delivered")
    clock.jump_to(march(10, 10, 10))
    assert (len(sms.fake.sent), attention()) == (1, [])


def test_a_picture_goes_to_staff(sms):
    sms.say("", NumMedia="1")
    assert attention() == ["attachment"]


@on("codechat")
def test_a_reminder_that_fails_on_whatsapp_goes_by_sms_and_can_be_answered_there(aurora, line, sms, clock):
    remind(aurora, clock)
    assert (len(line.sent), sms.fake.sent) == (1, [])
    line.hear(line.status(line.sent[0], "failed"))
    line.hear(line.status(line.sent[0], "failed"))
    assert (sms.fake.texts(), attention()) == ([line.sent[0].text], [])
    sms.say("1")
    assert Appointment.objects.get().status == "confirmed"


@on("codechat")
def test_a_reminder_that_fails_on_both_reaches_the_call_list(aurora, line, sms, clock):
    remind(aurora, clock)
    sms.fake.faults.append(twilio.refusal(21614))
    line.hear(line.status(line.sent[0], "failed"))
    assert attention() == ["call_patient"]


@on("codechat")
def test_a_late_failure_sends_no_text_about_a_visit_that_has_changed(aurora, line, sms, clock):
    cancel_appointment(remind(aurora, clock), by="staff")
    line.hear(line.status(line.sent[0], "failed"))
    assert not [text for text in sms.fake.texts() if "Lembrete" in text]


@on("codechat")
def test_reminders_do_not_wait_out_a_long_whatsapp_outage(aurora, line, sms, clock):
    line.say("oi")
    line.go_down()
    remind(aurora, clock)
    clock.jump_to(march(11, 15, 20))
    assert "Lembrete" in sms.fake.texts()[-1]


@on("codechat")
def test_staff_choose_a_patients_channel(aurora, line, sms, clock, owner):
    line.say("oi")
    owner.save(f"channels_app/contact/{marina().pk}/change/", preferred_channel="sms")
    owner.press(f"channels_app/contact/{marina().pk}/opt-in/")
    remind(aurora, clock)
    assert (len(line.sent), len(sms.fake.sent)) == (1, 1)
    assert marina().consent_changes.get().by == aurora.owner


@on("codechat")
@pytest.mark.parametrize("channel", ["sms", "call"])
def test_a_patient_whose_channel_cannot_carry_a_reminder_is_called(aurora, line, clock, channel):
    assert aurora.api.patch(f"contacts/{marina().pk}", {"preferred_channel": channel}).status_code == 200
    remind(aurora, clock)
    assert line.sent == []
    assert "call_patient" in attention()


@on("codechat")
def test_a_landline_gets_no_reminder_and_goes_on_the_call_list(aurora, line, sms, clock):
    remind(aurora, clock, patient("Dona Zefa", "+551130000199"))
    assert (line.sent, sms.fake.sent, attention()) == ([], [], ["call_patient"])


@on("codechat")
def test_the_owner_can_have_alerts_by_sms(aurora, line, sms, clock):
    set_clinic(aurora, owner_phone=OWNER, alerts_by_sms=True)
    save_recipient(AlertRecipient(name="Dona", channel="sms", address=OWNER))
    aurora.book(march(12, 15), notify=False)
    clock.run()
    line.say("dor no peito e falta de ar")
    assert [sent["To"] for sent in sms.fake.sent] == [OWNER, OWNER]


def test_the_doctor_notices_that_replies_go_elsewhere(sms, owner):
    sms.fake.sms_url = "https://api.vapi.example/twilio/sms"
    assert "replies elsewhere" in owner.press("doctor/").text


def test_a_second_sms_provider_needs_only_its_class_and_its_line(aurora, whatsapp, clock, monkeypatch):
    class Acme(registry.Twilio):
        key = "acme"

    monkeypatch.setattr(registry, "PROVIDERS", [*registry.PROVIDERS, Acme])
    monkeypatch.setitem(TRAITS, Acme.key, Acme)  # as the app does for each listed provider when it loads
    with twilio.FakeTwilio() as fake:
        Sms(fake, aurora.api, clock, provider="acme")
        aurora.marina.contact.update(preferred_channel="sms")
        aurora.book(march(12, 15))
        clock.run()
        assert (len(fake.sent), whatsapp.sent) == (1, [])


def test_mangled_forms_never_give_a_server_error_or_a_stuck_chat(sms, clock):
    sms.say("oi")
    report = {"MessageSid": sms.fake.sent[0]["sid"], "MessageStatus": "undelivered", "ErrorCode": "30006"}
    forms = [sms.text("oi", NumMedia="0"), sms.text("", NumMedia="1"), sms.text("HELP", OptOutType="HELP"), report]
    for form in mangled(forms * 15, share=0.2):
        assert sms.post({name: str(value) for name, value in form.items()}).status_code == 200
    assert sms.post(dict.fromkeys(map(str, range(2000)), "")).status_code == 400
    clock.run()
    assert Message.objects.count() > 20
    assert stuck_chats() == []


def test_texts_have_no_formatting_marks_but_those_that_a_person_typed(sms, model, api, clock):
    model.will(call("propose_booking", date="2026-03-12", time="15:00", lead_in="Aceitamos **Pix**."))
    read_back = sms.say("marca quinta 15h. aceita pix?")
    assert "Aceitamos Pix." in read_back
    assert "*" not in read_back + sms.say("sim")
    api.post(f"{sms.path}/messages", {"to": MARINAS_PHONE, "type": "text", "text": "Disque *611* hoje"})
    clock.run()
    assert sms.fake.sent[-1]["Body"] == "Disque *611* hoje"


def test_an_application_on_the_number_is_noticed_and_connecting_clears_it(sms, api, owner):
    sms.fake.application = "AP" + "c" * 32
    assert "replies elsewhere" in owner.press("doctor/").text
    api.post(f"{sms.path}/connect")
    assert "replies elsewhere" not in owner.press("doctor/").text


def test_a_picture_with_no_body_field_goes_to_staff(sms, clock):
    form = sms.text("", NumMedia="1", MediaContentType0="image/jpeg")
    del form["Body"]
    sms.post(form)
    clock.run()
    assert attention() == ["attachment"]
