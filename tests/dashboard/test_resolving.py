"""Resolving means the same in the list as in the chat, and what is unresolved reaches whoever has it."""

import pytest

from tenants.attention import ask_for_attention, open_items
from tenants.models import AttentionKind
from tests.dashboard.staff import button_on, words

LIST = "tenants/attentionitem/"


@pytest.fixture
def chat(whatsapp):
    whatsapp.say("oi")
    return f"channels_app/chat/{whatsapp.chat().pk}"


def resolve_first(staff, **fields):
    return staff.press(button_on(staff.get(LIST), "resolve"), **fields)


def test_resolving_a_handoff_in_the_list_gives_the_chat_back(receptionist, whatsapp):
    whatsapp.say("quero um atendente")
    resolve_first(receptionist)
    assert whatsapp.chat().resolved_at is not None
    assert "Marcar" in whatsapp.say("oi")


@pytest.mark.parametrize("path", ["", LIST])
def test_a_crisis_stands_above_older_urgent_items(receptionist, whatsapp, aurora, clock, path):
    ask_for_attention(AttentionKind.CALL_PATIENT, aurora.marina, "Ligar antes das 11h", urgent=True)
    clock.shift(minutes=1)
    whatsapp.say("quero me matar")
    page = receptionist.read(path)
    assert page.index("quero me matar") < page.index("Ligar antes das 11h")


def test_a_crisis_is_closed_only_after_a_question_and_can_be_reopened(receptionist, whatsapp):
    whatsapp.say("quero me matar")
    assert "only if someone has spoken to them" in words(resolve_first(receptionist))
    assert open_items().count() == 1
    page = resolve_first(receptionist, confirmed="yes")
    assert not open_items().exists()
    receptionist.press(button_on(page, "reopen"))
    assert open_items().get().urgent
    assert "Marcar" not in whatsapp.say("oi")


def test_the_list_does_not_close_a_crisis_over_an_unread_message(receptionist, whatsapp, clock):
    whatsapp.say("quero me matar")
    clock.shift(minutes=1)
    whatsapp.say("tem alguém aí?")
    page = resolve_first(receptionist, confirmed="yes")
    assert "The patient has written since" in words(page)
    assert "hx-confirm" in page.text
    assert open_items().filter(kind=AttentionKind.CRISIS).exists()


def test_closing_another_task_leaves_a_crisis_with_staff(receptionist, whatsapp):
    whatsapp.say("quero me matar")
    for kind in (AttentionKind.ATTACHMENT, AttentionKind.WAITING):
        receptionist.press(f"{LIST}{ask_for_attention(kind, whatsapp.chat()).pk}/resolve/")
    assert open_items().get().kind == AttentionKind.CRISIS
    assert whatsapp.chat().silences.exists()


def test_an_item_that_says_more_than_the_page_showed_stays_open(receptionist, whatsapp, chat):
    ask_for_attention(AttentionKind.QUESTION, whatsapp.chat(), "Tem estacionamento?")
    stale = button_on(receptionist.get(), "resolve")
    ask_for_attention(AttentionKind.QUESTION, whatsapp.chat(), "Tem estacionamento? E rampa?")
    assert "changed while your page was open" in words(receptionist.press(stale))
    assert open_items().exists()


def test_reopening_beside_a_newer_item_is_refused(receptionist, whatsapp, chat):
    ask_for_attention(AttentionKind.QUESTION, whatsapp.chat())
    reopen = button_on(resolve_first(receptionist), "reopen")
    ask_for_attention(AttentionKind.QUESTION, whatsapp.chat())
    assert "already open" in words(receptionist.press(reopen))
    assert open_items().count() == 1


def test_resolve_promises_the_assistant_only_if_it_will_come_back(receptionist, chat):
    assert "give the conversation back to the assistant" in receptionist.press(f"{chat}/reply/", text="Olá").text
    assert "The assistant stays off." in receptionist.press(f"{chat}/set-assistant/", turn="off").text


@pytest.mark.parametrize(
    ("minutes", "text", "is_answered", "reaches_her"),
    [
        (31, "e aí?", False, True),
        (31, "quero marcar uma consulta", True, True),
        (31, "obrigada", True, False),
        (3 * 24 * 60, "e aí?", True, True),
    ],
)
def test_a_follow_up_reaches_whoever_has_the_chat(
    receptionist, whatsapp, clock, chat, minutes, text, is_answered, reaches_her
):
    receptionist.press(f"{chat}/reply/", text="Já te retorno")
    clock.run()
    clock.shift(minutes=minutes)
    assert bool(whatsapp.say(text)) == is_answered
    assert open_items().filter(detail=text).exists() == reaches_her


def test_a_resolved_chat_is_the_assistants_again(receptionist, whatsapp, clock, chat):
    receptionist.press(f"{chat}/reply/", text="Já te retorno")
    clock.run()
    receptionist.press(f"{chat}/resolve/", seen=whatsapp.chat().messages.latest("pk").pk)
    assert "Marcar" in whatsapp.say("oi")
    assert not open_items().exists()
