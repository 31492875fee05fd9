import pytest

from tests.dashboard.staff import errors
from tests.world import MARINA, STRANGER

ON_CALL = "5511955550191@s.whatsapp.net"


@pytest.fixture
def settings_page(aurora):
    return f"tenants/clinic/{aurora.clinic.pk}/change/"


def test_the_clinics_own_texts_go_to_the_patient_and_the_alert_to_whoever_is_on_call(
    owner, whatsapp, gateway, settings_page
):
    assert set(errors(owner.submit(settings_page, on_call_phone="123"))) == {"on_call_phone"}
    owner.save(settings_page, on_call_phone="11 95555-0191", crisis_text="Ligue 188.", emergency_text="Ligue 192.")
    whatsapp.say("quero me matar")
    whatsapp.say("meu pai desmaiou e não respira", by=STRANGER)
    assert (gateway.texts(MARINA), gateway.texts(STRANGER)) == (["Ligue 188."], ["Ligue 192."])
    assert len(gateway.texts(ON_CALL)) == 2
    first_page = owner.read()
    assert "May be in crisis urgent" in first_page
    assert "Who is on call?" not in first_page


def test_a_handoff_that_nobody_takes_turns_urgent_after_the_clinics_minutes(
    owner, whatsapp, gateway, clock, settings_page
):
    owner.save(settings_page, on_call_phone="11 95555-0191", escalate_after_minutes=5)
    whatsapp.say("quero um atendente")
    assert "urgent" not in owner.read("tenants/attentionitem/live/")
    clock.shift(minutes=5)
    clock.beat()
    assert "urgent: nobody has answered" in owner.read("tenants/attentionitem/live/")
    assert "b-urgent" in owner.get("tenants/attentionitem/badge/").text
    assert len(gateway.texts(ON_CALL)) == 1


def test_a_staff_message_to_whoever_is_on_call_does_not_recall_their_alert(
    owner, whatsapp, gateway, clock, settings_page
):
    owner.save(settings_page, on_call_phone="11 95555-0191")
    whatsapp.write("quero me matar")
    whatsapp.staff_write("Bom dia, doutora", to=ON_CALL)
    clock.run()
    assert "Urgente" in "".join(gateway.texts(ON_CALL))
