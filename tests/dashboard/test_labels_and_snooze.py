import pytest
from django.db import transaction

from channels_app.contacts.merging import merge_contacts
from channels_app.models import Message
from tenants.accounts.staff import change_role
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind, Label, Role
from tenants.scope import clinic_scope
from tests.clock import march
from tests.dashboard.staff import Staff, hire, words
from tests.dashboard.test_inbox import INBOX, listed, resolve
from tests.world import MARINA, STRANGER


@pytest.fixture
def chat(whatsapp):
    whatsapp.say("oi")
    return f"{INBOX}{whatsapp.chat().pk}"


def snooze(staff, chat, **when):
    return staff.press(f"{chat}/snooze/", seen=Message.objects.latest("pk").pk, **(when or {"preset": "hour"}))


def test_a_label_filters_the_list_and_survives_a_merge(receptionist, rival, whatsapp, chat):
    whatsapp.write("oi", by=STRANGER)
    label = Label.objects.create(name="Orçamento")
    with clinic_scope(rival.clinic):
        theirs = Label.objects.create(name="Boreal")
    assert receptionist.press(f"{chat}/set-label/", label=theirs.pk, turn="on").status_code == 400
    for _twice in range(2):
        receptionist.press(f"{chat}/set-label/", label=label.pk, turn="on")
    assert listed(receptionist, label=label.pk) == [whatsapp.chat()]
    kept = whatsapp.chat(STRANGER)
    with transaction.atomic():
        merge_contacts(whatsapp.chat().contact, into=kept.contact)
    assert listed(receptionist, label=label.pk) == [kept]
    receptionist.press(f"{INBOX}{kept.pk}/set-label/", label=label.pk)
    assert listed(receptionist, label=label.pk) == []


def test_a_professional_cannot_label(aurora, chat):
    aurora.book(march(12, 15))
    member, label = hire(aurora, "helena"), Label.objects.create(name="Orçamento")
    change_role(member, Role.PROFESSIONAL, aurora.doctor.pk)
    assert Staff(member.user).press(f"{chat}/set-label/", label=label.pk, turn="on").status_code == 403


def test_a_snoozed_chat_comes_back_at_its_time_and_waits_until_resolved(receptionist, whatsapp, chat, clock):
    assert "Snoozed until 03/10/2026 11:30" in words(snooze(receptionist, chat, until="2026-03-10T11:30"))
    assert listed(receptionist, show="unread") == []
    assert listed(receptionist, show="snoozed") == [whatsapp.chat()]
    clock.shift(hours=2)
    assert listed(receptionist, show="snoozed") == []
    assert listed(receptionist, show="waiting") == [whatsapp.chat()]
    resolve(receptionist, chat)
    assert listed(receptionist, show="waiting") == []


def test_it_comes_back_when_the_patient_writes_and_not_when_staff_do(receptionist, whatsapp, chat, clock):
    snooze(receptionist, chat, preset="opening")
    assert whatsapp.chat().snoozed_until == march(11, 8)
    receptionist.press(f"{chat}/reply/", text="Vejo amanhã")
    assert listed(receptionist, show="mine") == []
    whatsapp.say("obrigada")
    assert listed(receptionist, show="waiting") == [whatsapp.chat()]
    receptionist.press(f"{chat}/reply/", text="De nada")
    assert whatsapp.chat().snoozed_until is None


def test_an_urgent_item_is_never_hidden(receptionist, whatsapp, chat):
    ask_for_attention(AttentionKind.HANDOFF, whatsapp.chat())
    snooze(receptionist, chat)
    assert listed(receptionist, show="waiting") == []
    ask_for_attention(AttentionKind.HANDOFF, whatsapp.chat(), urgent=True)
    assert listed(receptionist, show="waiting") == [whatsapp.chat()]
    assert "cannot be snoozed" in snooze(receptionist, chat, preset="week").text


def test_a_snooze_is_refused_with_a_bad_time_or_an_unseen_message(receptionist, whatsapp, chat):
    for until in ["", "soon", "2026-03-10T09:00", "9999-12-31T23:59", "0001-01-01T00:00"]:
        assert snooze(receptionist, chat, until=until).status_code == 400, until
    assert "has just arrived" in receptionist.press(f"{chat}/snooze/", preset="hour", seen=0).text
    assert whatsapp.chat().snoozed_until is None


def test_the_api_labels_snoozes_and_filters(api, whatsapp, chat):
    whatsapp.write("oi", by=STRANGER)
    label, chats = Label.objects.create(name="Orçamento"), f"{whatsapp.path}/chats"
    changed = api.patch(f"{chats}/{MARINA}", {"labels": [label.pk], "snoozed_until": "2026-03-11T09:00"}).json()
    assert changed["snoozed_until"] == "2026-03-11T12:00:00Z"
    assert api.patch(f"{chats}/{MARINA}", changed).json() == changed
    assert api.get(chats, label=label.pk).json()["results"] == [changed]
    assert api.get(chats, snoozed="true").json()["results"] == [changed]
    assert [each["jid"] for each in api.get(chats, snoozed="false").json()["results"]] == [STRANGER]
    assert api.patch(f"{chats}/{MARINA}", {"labels": [], "snoozed_until": "2020-01-01T09:00"}).status_code == 400
    assert list(whatsapp.chat().labels.all()) == [label]
    assert api.patch(f"{chats}/{MARINA}", {"snoozed_until": None}).json()["snoozed_until"] is None
