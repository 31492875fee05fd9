"""The rules read what the person said: all of it, and nothing that a phone added."""

import pytest

from channels_app.models import ConsentChange
from tenants.attention import open_items
from tests.channels_app.providers.conftest import open_line  # noqa: F401
from tests.channels_app.providers.test_sms import remind, sms  # noqa: F401
from tests.clock import march
from tests.helpers import attention

DRIVING = [
    "I\u2019m driving with Focus turned on. I\u2019ll see your message when I get where I\u2019m going.",
    "Estou dirigindo com o Foco ativado. Verei sua mensagem quando chegar ao meu destino.",
    "Estoy conduciendo con el modo Concentración activado. Veré tu mensaje cuando llegue a mi destino.",
]


def status_of(visit):
    visit.refresh_from_db()
    return visit.status


@pytest.mark.parametrize("text", DRIVING)
def test_a_driving_reply_gets_no_answer_and_the_reminder_stays_open(sms, aurora, clock, text):  # noqa: F811
    visit = remind(aurora, clock)
    assert sms.say(text) == ""
    assert attention() == []
    sms.say("1")
    assert status_of(visit) == "confirmed"


@pytest.mark.parametrize("stock", [DRIVING[0], "Esta é uma mensagem automática."])
def test_what_a_person_adds_to_a_stock_reply_is_read(whatsapp, stock):
    assert "CVV" in whatsapp.say(f"{stock} Quero me matar.")


def test_an_away_messages_instructions_set_nothing_off(whatsapp):
    away = "Thank you for contacting Elm Lab. If you have chest pain, call 911. Reply STOP to unsubscribe."
    assert whatsapp.say(away) == ""
    assert attention() == ["auto_reply"]
    assert not ConsentChange.objects.exists()


@pytest.mark.parametrize("form", ["Liked “{}”", "👍 to “{}”", "Curtiu “{}”", "Reacted 👍 to “{:.60}…”"])
def test_a_thumbs_up_by_sms_confirms(sms, aurora, clock, form):  # noqa: F811
    visit = remind(aurora, clock)
    sms.say(form.format(sms.fake.texts()[-1]))
    assert status_of(visit) == "confirmed"
    assert not ConsentChange.objects.exists()


@pytest.mark.parametrize("form", ["Laughed at “{}”", "Removed a like from “{}”", "Questioned “{}”"])
def test_another_reaction_by_sms_changes_nothing(sms, aurora, clock, form):  # noqa: F811
    visit = remind(aurora, clock)
    before = status_of(visit)
    assert sms.say(form.format(sms.fake.texts()[-1])) == ""
    assert status_of(visit) == before


def test_our_crisis_text_quoted_back_is_no_new_message(sms):  # noqa: F811
    sms.say("quero me matar")
    crisis_text = next(text for text in sms.fake.texts() if "CVV" in text)
    assert sms.say(f"Loved “{crisis_text}”") == ""


def test_a_quote_that_is_not_ours_is_read(sms):  # noqa: F811
    assert "CVV" in sms.say("minha filha escreveu “quero me matar”")


@pytest.mark.parametrize("burst", [["não me mande mais boletos"], ["não me mande mais", "boletos"]])
def test_a_narrower_request_goes_to_staff_and_reminders_still_come(whatsapp, aurora, clock, burst):
    aurora.book(march(12, 15), notify=False)
    for text in burst:
        whatsapp.write(text)
    clock.run()
    clock.jump_to(march(11, 15))
    assert "Passei o seu pedido" in whatsapp.sent[0]
    assert attention() == ["fewer_messages"]
    assert "Lembrete" in whatsapp.sent[-1]


@pytest.mark.parametrize(
    "burst",
    [
        ["quero parar", "de fumar"],
        ["quero", "parar", "de fumar"],
        ["quero sair", "mais cedo"],
        ["quiero parar", "de fumar"],
        ["I want to stop", "smoking"],
    ],
    ids=" / ".join,
)
def test_half_a_phrase_is_no_opt_out(whatsapp, clock, burst):
    for text in burst:
        whatsapp.write(text)
    clock.run()
    assert not ConsentChange.objects.exists()
    assert whatsapp.sent


@pytest.mark.parametrize(
    "burst",
    [
        ["quero parar"],
        ["quero parar", "de receber mensagens"],
        ["quero parar", "tchau"],
        ["oi", "sair", "que coisa"],
        ["não quero mais", "receber essas mensagens"],
    ],
    ids=" / ".join,
)
def test_an_opt_out_typed_in_pieces_is_obeyed(whatsapp, clock, burst):
    for text in burst:
        whatsapp.write(text)
    clock.run()
    assert whatsapp.chat().contact.opted_out_at
    assert len(whatsapp.sent) == 1


def test_an_opt_out_that_waits_for_the_rest_survives_a_takeover(whatsapp, clock):
    whatsapp.write("quero parar")
    whatsapp.staff_write("Oi!")
    clock.run()
    assert whatsapp.chat().contact.opted_out_at


@pytest.fixture
def edit(open_line, aurora, clock):  # noqa: F811
    """Answer a reminder on Meta, wait, and edit the answer. Return what the clinic then sent."""
    line = open_line("meta")
    line.approve_reminders()
    remind(aurora, clock)

    def edit(before, after):
        line.say(before)
        original = line.chat().messages.get(origin="contact").provider_id
        clock.shift(seconds=25)
        change = {"original_message_id": original, "message": {"type": "text", "text": {"body": after}}}
        body = line.message("edit", change)
        return line.hear(body) + line.hear(body)

    return edit


@pytest.mark.parametrize(("before", "after"), [("vou", "não vou"), ("1", "3"), ("confirmo", "cancelo")])
def test_an_edit_that_reverses_an_answer_reaches_staff_once(edit, before, after):
    assert edit(before, after).count("editou a sua mensagem") == 1
    assert open_items().get(kind="edited").detail == f"“{before}” → “{after}”"


def test_an_edit_that_mends_spelling_needs_nobody(edit):
    assert edit("confirmo, obrigda", "Confirmo, obrigada!") == ""
    assert attention() == []
