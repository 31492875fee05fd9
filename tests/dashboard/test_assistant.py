from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from agents.models import Assistant, ModelUsage
from channels_app.models import Chat, Instance
from scheduling.models import Appointment
from tenants.models import Clinic
from tests.dashboard.rows import fill
from tests.dashboard.staff import Staff, errors

SETTINGS = "agents/assistant/"


def test_a_visit_is_booked_in_try_it_and_marked_as_a_test(receptionist, clock):
    for text in ["oi", "1", "1", "Joana Prado", "1"]:
        receptionist.press("try-it/", text=text)
        clock.run()
    assert Appointment.objects.get().source == "assistant"
    for page in ["try-it/live/", "", "scheduling/appointment/", "scheduling/patient/"]:
        assert "Joana Prado Test" in receptionist.read(page)


def test_the_receptionist_is_typing_until_it_answers(receptionist, clock):
    assert 'id="typing"' in receptionist.press("try-it/", text="oi").text
    clock.run()
    update = receptionist.get("try-it/live/").text
    assert 'id="typing"' not in update
    assert "b-from-clinic" in update


def test_each_user_has_their_own_test_chat_and_can_start_over(receptionist, owner):
    assert "bom dia" in receptionist.press("try-it/", text="bom dia").text
    assert "bom dia" not in owner.read("try-it/")
    assert "bom dia" not in receptionist.press("try-it/start-over/").text


def test_try_it_says_why_nobody_answers(receptionist):
    receptionist.press("try-it/", text="oi")
    receptionist.press(f"channels_app/chat/{Chat.objects.get().pk}/set-assistant/", turn="off")
    assert "Turned off for this conversation" in receptionist.read("try-it/")


def test_an_empty_test_message_is_refused(receptionist):
    assert receptionist.press("try-it/", text=" ").status_code == 400


def test_try_it_is_not_among_the_numbers(owner):
    owner.press("try-it/", text="oi")
    assert "No number yet" in owner.read()
    assert owner.get(f"channels_app/instance/{Instance.objects.get().pk}/change/").status_code == 404


def test_try_it_says_who_answers(owner):
    assert "basic mode answers" in owner.read("try-it/")
    owner.save(SETTINGS, base_url="https://model.invalid/v1", model="small-one")
    assert "The AI model small-one answers" in owner.read("try-it/")


def test_the_model_key_is_kept_until_the_address_changes_or_it_is_removed(owner):
    owner.save(SETTINGS, base_url="https://model.invalid/v1", api_key="sk-own")
    owner.save(SETTINGS, instructions="Seja breve.")
    assert Assistant.objects.values_list("api_key", "instructions").get() == ("sk-own", "Seja breve.")
    for address in ("https://other.invalid/v1", ""):
        assert set(errors(owner.submit(SETTINGS, base_url=address))) == {"api_key"}
    owner.save(SETTINGS, base_url="", forget_key="on")
    assert Assistant.objects.get().api_key == ""


def test_a_refused_form_does_not_echo_the_key(owner):
    page = owner.submit(SETTINGS, base_url="not an address", api_key="sk-own")
    assert set(errors(page)) == {"base_url"}
    assert "sk-own" not in page.text


def test_usage_is_totalled_by_conversation(owner, aurora, rival):
    fill(rival, "Zebedeu")
    fill(aurora, "Amanda")
    again = fill(aurora, "Bruno")[ModelUsage]
    again.pk = None
    again.save()
    totals = "Bruno 2 2,000 400 60 Amanda 1 1,000 200 30 Total of all conversations 3 3,000 600 90"
    assert totals in owner.read("agents/modelusage/")
    assert "Total of all" not in owner.read("agents/modelusage/", show="last-month")


@pytest.mark.parametrize("zone", ["America/Sao_Paulo", "America/New_York", "Europe/Berlin"])
def test_last_months_usage_starts_at_the_clinics_midnight(aurora, clock, zone):
    clock.shift(days=30)  # to April, past a clock change
    Clinic.objects.filter(pk=aurora.clinic.pk).update(timezone=zone)
    first = datetime(2026, 3, 1, tzinfo=ZoneInfo(zone))
    for model, at in (("in-february", first - timedelta(minutes=1)), ("in-march", first)):
        usage = ModelUsage.objects.create(model=model, input_tokens=1, cached_tokens=0, output_tokens=1, duration_ms=1)
        usage.update(created_at=at)
    page = Staff(aurora.owner).read("agents/modelusage/", show="last-month")
    assert "in-february" not in page
    assert "in-march" in page


def test_the_limit_on_future_visits_is_changed(owner):
    owner.save(SETTINGS, max_future_visits=2)
    assert Assistant.current().max_future_visits == 2


def test_the_operator_is_told_why_they_cannot_verify_a_phone(operator):
    assert "To join them, open your account" in operator.get("staff-assistant/").text


def test_try_it_suggests_sentences_about_this_clinic_that_work(owner, clock):
    suggestion = "like to book consulta on Thursday afternoon"
    assert suggestion in owner.read("try-it/")
    owner.press("try-it/", text=f"I'd {suggestion}")
    clock.run()
    assert "Thursday, March 12" in owner.read("try-it/")
