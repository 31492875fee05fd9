"""Nothing that a Spanish speaker reads or hears is in Portuguese or English."""

import gettext
import re
from datetime import date, timedelta
from decimal import Decimal

import pytest
from django.conf import settings
from django.utils import translation

from channels_app.contacts.records import choose_language
from common.language_guess import WORDS
from common.text import words_in
from scheduling.availability.closures import public_holidays
from scheduling.models import Appointment, Notice, Patient, Reminder
from scheduling.notices.content import content_for
from tenants.scope import clinic_scope
from tests.agents.voice.line import Line
from tests.clock import march
from tests.helpers import booked
from tests.world import WhatsApp, make_clinic, set_policy

# Spanish too, though no message is recognised as Spanish by them.
ALSO_SPANISH = "he has come dos ha era sale marca marcado marcada agenda seria mes son pago clinica ve sea tarde so"
FOREIGN = (WORDS["pt-br"] | WORDS["en"]) - WORDS["es"] - set(ALSO_SPANISH.split())
# Placeholders, commands, and the menu's names of other languages.
NOT_OURS = re.compile(r"%\(\w+\)s|\{\w+\}|/\w+|^\d+\. (?:English|Português)$", re.MULTILINE)


def leaks(*texts):
    text = NOT_OURS.sub(" ", "\n".join(texts))
    return sorted(FOREIGN.intersection(words_in(text))) + re.findall(r"\w*[ãõçâêôà]\w*", text.lower())


@pytest.fixture(params=[("America/Sao_Paulo", "pt-BR"), ("America/New_York", "en")], ids=["brazil", "us"])
def clinic(request, clock):
    example = make_clinic("Aurora", timezone=request.param[0], language=request.param[1])
    with clinic_scope(example.clinic):
        choose_language(example.marina.contact, "es")
        example.marina.update(birth_date=date(1990, 5, 17))
        yield example


@pytest.fixture
def phone(clinic, gateway, clock):
    whatsapp = WhatsApp(clinic.clinic, gateway, clock, "aurora", clinic.api)
    whatsapp.set_hook(max_replies_per_window=100)
    return whatsapp


@pytest.mark.parametrize("text", ["Su cita: quinta-feira, 12 de março", "Su cita: Thursday", "Shall I book it?"])
def test_a_leak_is_seen(text):
    assert leaks(text)


def test_the_catalogue_is_all_spanish_and_keeps_its_placeholders():
    catalogue = gettext.translation("django", settings.LOCALE_PATHS[0], ["es"])._catalog
    texts = {source: text for source, text in catalogue.items() if source}
    assert {text: leaks(text) for text in texts.values() if leaks(text)} == {}
    for source, text in texts.items():
        assert set(re.findall(r"\{\w+\}", text)) == set(re.findall(r"\{\w+\}", str(source)))


def test_every_branch_of_the_menu(clinic, phone):
    clinic.book(march(12, 15))
    for branch in range(1, 7):
        phone.say("menú")
        phone.say(str(branch))
        for _step in range(3):
            if "\n1. " in phone.sent[-1]:
                phone.say("1")
    assert len(phone.sent) > 20
    assert leaks(*phone.sent) == []


def test_a_booking_with_a_deposit_that_lapses(clinic, phone, clock):
    clinic.service.update(price=Decimal(200), deposit=Decimal(50))
    set_policy(payment_link="https://pagos.example/aurora")
    phone.say("menú")
    for _step in range(6):
        if not booked():
            phone.say("1")
    assert re.search(r"anticipo de R?\$50.00", "".join(phone.sent))
    clock.jump_to(Appointment.objects.get().due_at + timedelta(minutes=1))
    assert "El anticipo no llegó" in phone.sent[-1]
    assert leaks(*phone.sent) == []


def test_a_reminder_and_its_answer(clinic, phone, clock):
    clinic.book(march(12, 15))
    clock.run()
    clock.jump_to(march(11, 16))
    assert "Le recordamos su cita en Aurora el jueves 12 de marzo a las" in phone.sent[-1]
    assert "confirmada" in phone.say("1")
    assert leaks(*phone.sent) == []


def test_an_offer_from_the_waitlist(clinic, phone, clock):
    other = clinic.api.post("patients", {"name": "Bruna Reis"}).json()["id"]
    visit = clinic.book(march(12, 15), Patient.objects.get(pk=other))
    assert clinic.api.post("waitlist", {"patient": clinic.marina.pk, "service": clinic.service.pk}).status_code == 201
    clinic.api.post(f"appointments/{visit.pk}/cancel")
    clock.run()
    assert "Se liberó un horario" in phone.sent[-1]
    assert "quedó agendada" in phone.say("1")
    assert leaks(*phone.sent) == []


def test_every_notice_about_a_visit(clinic):
    visit = clinic.book(march(12, 15))
    for kind in set(Notice) - {Notice.WAITLIST, Notice.TEXT_BACK, Notice.FOLLOW_UP}:
        with translation.override("es"):
            content = content_for(Reminder(kind=kind, minutes_late=20), [visit])
        assert leaks(content.text, *(label for label, _meaning in content.answers)) == [], kind


def test_a_holidays_name(clinic):
    with translation.override("es"):
        assert list(public_holidays(date(2026, 12, 25), date(2026, 12, 25)).values()) == ["día feriado"]


def test_a_phone_call(clinic):
    call = Line(clinic, "number-1").ring()
    assert call.assistant["transcriber"]["language"] == "es-419"
    assert call.assistant["voice"]["voiceId"] == "es-MX-DaliaNeural"
    patient = {"patient_name": "Marina Teles", "birth_date": "1990-05-17"}
    times = call.tool("check_availability", date="2026-03-12")
    read_back = call.tool("book_appointment", starts_at="2026-03-12T15:00", **patient)
    assert "quedó agendada" in call.agree(read_back, saying=["Sí."])
    aloud = [entry["message"] for entry in call.messages if entry["role"] == "bot" and entry["message"] != "Certo."]
    silences = [action.get("exact", "") for hook in call.assistant["hooks"] for action in hook["do"]]
    assert leaks(call.assistant["firstMessage"], re.sub(r"\[.*?\]", "", times), *aloud, *silences) == []
