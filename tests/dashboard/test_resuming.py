import pytest

from tenants.attention import open_items
from tenants.models import AttentionKind


@pytest.fixture
def suspend(request, operator, aurora, whatsapp):
    page, switch = {
        "clinic": (f"tenants/clinic/{aurora.clinic.pk}/limits/", "suspended"),
        "number": (f"channels_app/instance/{whatsapp.instance.pk}/change/", "suspended"),
        "install": ("tenants/install/", "sending_suspended"),
    }[getattr(request, "param", "clinic")]

    def turn(is_on):
        operator.submit(page, **{switch: "on" if is_on else ""})
        whatsapp.clock.run(minutes=1)

    return turn


def waiting():
    return open_items().filter(kind=AttentionKind.WAITING).count()


@pytest.mark.parametrize("suspend", ["clinic", "number", "install"], indirect=True)
def test_what_was_written_during_a_suspension_is_answered_once_when_it_ends(suspend, whatsapp):
    suspend(True)
    assert whatsapp.say("Oi") == whatsapp.say("Quero marcar uma consulta") == ""
    assert waiting() == 1
    suspend(False)
    answers = list(whatsapp.sent)
    assert "Tenho estes horários" in answers[-1]
    assert waiting() == 0
    suspend(True)
    suspend(False)
    assert whatsapp.sent == answers


@pytest.mark.parametrize("writes_again", [False, True])
def test_what_has_gone_stale_stays_with_staff(suspend, whatsapp, writes_again):
    suspend(True)
    whatsapp.say("Quero marcar uma consulta")
    whatsapp.clock.shift(hours=13)
    if writes_again:
        whatsapp.say("Oi")
    suspend(False)
    assert (bool(whatsapp.sent), waiting()) == (writes_again, 1)
    assert "Tenho estes horários" not in "".join(whatsapp.sent)


def test_what_staff_answered_from_the_phone_is_not_answered_again(suspend, whatsapp):
    suspend(True)
    whatsapp.say("Quero marcar uma consulta")
    whatsapp.staff_write("Marquei para amanhã")
    whatsapp.clock.shift(hours=1)
    whatsapp.say("Obrigada")
    suspend(False)
    assert whatsapp.sent
    assert "Tenho estes horários" not in "".join(whatsapp.sent)


@pytest.mark.parametrize("suspend", ["number"], indirect=True)
def test_what_staff_resolved_is_not_answered_when_the_patient_writes_again(suspend, whatsapp, owner):
    suspend(True)
    whatsapp.say("Quero marcar uma consulta")
    chat = whatsapp.chat()
    owner.press(f"channels_app/chat/{chat.pk}/resolve/", seen=chat.messages.latest("pk").pk)
    assert waiting() == 0
    whatsapp.clock.shift(minutes=5)
    whatsapp.say("Obrigada")
    suspend(False)
    assert (bool(whatsapp.sent), waiting()) == (True, 0)
    assert "Tenho estes horários" not in "".join(whatsapp.sent)
