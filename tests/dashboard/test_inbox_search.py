from datetime import timedelta
from functools import partial

import pytest
from django.core.management import call_command
from django.db import connection

from channels_app.admin.transcript import PAGE
from channels_app.conversations.chats import add_message
from channels_app.models import Message, Origin, Status
from privacy.models import AuditEntry, Retention
from privacy.retention import delete_expired
from tenants.accounts.staff import change_role
from tenants.models import Role
from tests.clock import START, march
from tests.dashboard.staff import Staff, hire
from tests.world import STRANGER, WhatsApp

INBOX = "channels_app/chat/"


def found(staff, typed, **query):
    return [row.message.text for row in staff.get(f"{INBOX}list/", q=typed, **query).context["found_messages"]]


def add(chat, *texts, origin=Origin.CONTACT, **values):
    values = {"origin": origin, "status": Status.RECEIVED, "written_at": START, **values}
    return [add_message(chat, provider_id=f"added{chat.message_count}", text=text, **values) for text in texts]


def test_words_are_found_in_any_order_case_and_accents(receptionist, whatsapp):
    said = "🥰Preciso da <b>DECLARAÇÃO</b> nº 12, para a.b@exemplo.com"
    whatsapp.write(said)
    for typed in ["declaracao", "Declaração preciso", "decla", "preciso", "nº 12", "exemplo", '"da" (para*']:
        assert found(receptionist, typed) == [said], typed
    for typed in ["declaracao atestado", "de", "%", "' OR \\ NOT", "clinic_id"]:
        assert found(receptionist, typed) == [], typed
    assert "&lt;b&gt;<mark>DECLARAÇÃO</mark>" in receptionist.get(INBOX, q="declaracao").text


def test_a_found_message_names_the_patient_of_a_phone_with_no_name(receptionist, whatsapp):
    whatsapp.write("laudo")
    whatsapp.chat().contact.update(name="")
    assert "<strong>Marina Teles</strong>" in receptionist.get(f"{INBOX}list/", q="laudo").text


@pytest.mark.parametrize("few", [0, 500], ids=["many chats", "few chats"])
def test_a_search_keeps_to_the_clinic_the_role_and_what_is_not_private(
    aurora, rival, owner, whatsapp, gateway, clock, monkeypatch, few
):
    monkeypatch.setattr("channels_app.search.messages.FEW_CHATS", few)
    WhatsApp(rival.clinic, gateway, clock, "boreal", rival.api).write("laudo de outra clínica")
    whatsapp.write("laudo da Marina")
    whatsapp.write("laudo de um estranho", by=STRANGER)
    add(whatsapp.chat(), "laudo em particular", is_private=True)
    aurora.book(march(12, 15))
    doctor = hire(aurora, "helena")
    change_role(doctor, Role.PROFESSIONAL, aurora.doctor.pk)
    assert found(owner, "laudo") == ["laudo de um estranho", "laudo da Marina"]
    assert found(Staff(doctor.user), "laudo") == ["laudo da Marina"]
    by_api = aurora.api.get(f"{whatsapp.path}/chats/search", q="laudo").json()["results"]
    assert [message["text"] for message in by_api] == ["laudo de um estranho", "laudo da Marina"]
    assert AuditEntry.objects.filter(action=AuditEntry.Action.OPENED, who__startswith="API").count() == 2


def test_edited_deleted_erased_and_expired_text_is_not_found(aurora, owner, whatsapp, clock):
    whatsapp.write("biópsia erased")
    whatsapp.write("biópsia expired", by=STRANGER)
    edited, deleted = add(whatsapp.chat(STRANGER), "biópsia edited", "biópsia deleted")
    edited.update(text="raio-x")
    deleted.update(deleted_at=START)
    clock.run()
    owner.press(f"privacy/patientrecord/{aurora.marina.pk}/erase/", confirmed="1")
    assert found(owner, "biopsia") == ["biópsia expired"]
    assert found(owner, "raio") == ["raio-x"]
    Retention.objects.update_or_create(defaults={"message_days": 1})
    clock.shift(days=2)
    delete_expired()
    assert found(owner, "biopsia") == []


def test_results_come_a_page_at_a_time(aurora, receptionist, whatsapp, monkeypatch):
    monkeypatch.setattr("channels_app.admin.chat_list.MESSAGES_FOUND", 2)
    whatsapp.write("exame 1")
    add(whatsapp.chat(), "exame 2", "exame 3")
    older = receptionist.get(INBOX, q="exame").context["older_than"]
    assert found(receptionist, "exame") == ["exame 3", "exame 2"]
    assert found(receptionist, "exame", older=older) == ["exame 1"]
    first = aurora.api.get(f"{whatsapp.path}/chats/search", q="exame", limit=2).json()
    rest = aurora.api.get(f"{whatsapp.path}/chats/search", q="exame", cursor=first["next_cursor"]).json()
    assert [message["text"] for message in rest["results"]] == ["exame 1"]
    assert rest["next_cursor"] is None


def test_pages_run_through_the_weeks_and_take_in_messages_still_on_their_way(aurora, whatsapp, clock):
    whatsapp.write("oi")
    clock.run()
    chat, said = whatsapp.chat(), []
    for days, values in enumerate([{}, {"awaits_turn": True}, {}, {}, {"due_at": march(30, 9)}, {}, {}]):
        clock.traveller.shift(timedelta(days=days**3))
        said += add(chat, f"exames {days}", **values)
    search = partial(aurora.api.get, f"{whatsapp.path}/chats/search", q="exame", limit=2)
    pages = [search().json()]
    while cursor := pages[-1]["next_cursor"]:
        pages.append(search(cursor=cursor).json())
    assert [each["text"] for page in pages for each in page["results"]] == [each.text for each in said[::-1]]


def test_a_word_in_any_letters_is_found_as_it_was_written(receptionist, whatsapp):
    whatsapp.write("oi")
    for message in add(whatsapp.chat(), "Weiß", "οδός", "がっこう", "𝐏𝐫𝐨𝐦𝐨"):
        assert found(receptionist, message.text) == [message.text]


def test_a_long_word_is_found_whole(receptionist, whatsapp):
    whatsapp.write("oi")
    (said,) = add(whatsapp.chat(), f"chave {'a1b2' * 20} do Pix")
    assert found(receptionist, f"{'a1b2' * 20} pix") == [said.text]


def test_a_result_opens_the_chat_at_its_message(receptionist, whatsapp):
    whatsapp.write("oi")
    chat = whatsapp.chat()
    said = add(chat, *(f"linha {number}" for number in range(PAGE * 2)))
    (synced,) = add(chat, "do telefone", origin=Origin.HISTORY)
    chat.update(has_synced_history=True)
    for message in (synced, said[0], said[PAGE - 1], said[PAGE], said[-1]):
        page = receptionist.get(f"{INBOX}{chat.pk}/change/", at=message.pk).text
        assert f'data-found="{message.pk}"' in page
        assert f'data-message="{message.pk}"' in page, message.text


def test_a_message_of_any_size_is_stored_and_found(receptionist, whatsapp):
    whatsapp.write("oi")
    add(whatsapp.chat(), "enorme " + "x" * 5000 + " ".join(f"palavra{number}" for number in range(100_000)))
    assert len(found(receptionist, "enorme")) == 1


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite's index depends on triggers")
def test_migrating_puts_back_the_triggers_of_a_rebuilt_table(receptionist, whatsapp):
    with connection.schema_editor() as editor:
        editor._remake_table(Message)
    whatsapp.write("durante")
    call_command("migrate", verbosity=0)
    whatsapp.write("depois")
    assert found(receptionist, "durante") == ["durante"]
    assert found(receptionist, "depois") == ["depois"]
