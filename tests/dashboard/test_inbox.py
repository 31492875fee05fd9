import re

import pytest

from channels_app.admin.transcript import PAGE
from channels_app.models import Chat, Note
from scheduling.models import Appointment, HealthPlan, Patient
from scheduling.patients.records import save_patient
from tenants.attention import ask_for_attention, open_items
from tenants.models import AttentionKind, Role
from tests.clock import march
from tests.dashboard.staff import Forms, Staff, errors, hire, words
from tests.fakes.model import call
from tests.world import STRANGER

INBOX = "channels_app/chat/"


@pytest.fixture
def chat(whatsapp):
    whatsapp.say("oi")
    return f"{INBOX}{whatsapp.chat().pk}"


def listed(staff, **query):
    return [row.chat for row in staff.get(INBOX, **query).context["chat_rows"]]


def resolve(staff, chat):
    seen = re.search(r'name="seen" value="(\d+)"', staff.get(f"{chat}/live/").text)[1]
    return staff.press(f"{chat}/resolve/", seen=seen)


def test_those_waiting_for_a_person_are_listed_urgent_first_and_then_oldest(receptionist, whatsapp, clock):
    phones = [f"55119555502{number:02}@s.whatsapp.net" for number in range(4)]
    for phone, text in zip(phones, ["quero um atendente"] * 3 + ["oi"], strict=True):
        whatsapp.say(text, by=phone)
    oldest, newer, urgent, served = map(whatsapp.chat, phones)
    ask_for_attention(AttentionKind.CRISIS, urgent, urgent=True)
    assert listed(receptionist, show="waiting") == [urgent, oldest, newer]
    assert listed(receptionist) == [served, urgent, newer, oldest]
    assert "Waiting 3 Mine Unread 4" in receptionist.read(INBOX)


@pytest.mark.parametrize("typed", ["joao", "JOÃO", "conceicao joão", "Inês", "ines"])
def test_search_ignores_accents_and_finds_the_phones_patients(receptionist, whatsapp, chat, typed):
    whatsapp.say("oi", by=STRANGER)
    contact = whatsapp.chat(STRANGER).contact
    contact.update(name="João da Conceição")
    save_patient(Patient(name="Ines Lima", contact=contact))
    assert listed(receptionist, q=typed) == [whatsapp.chat(STRANGER)]
    assert listed(receptionist, q="%") == []


@pytest.mark.parametrize("looked_at", [1, 2, 4])
def test_a_name_is_found_beyond_the_first_chats(receptionist, whatsapp, clock, monkeypatch, looked_at):
    monkeypatch.setattr("channels_app.admin.chat_list.SEARCHED_FIRST", looked_at)
    monkeypatch.setattr("channels_app.admin.chat_list.PAGE", 1)
    phones = [f"551196666000{number}@s.whatsapp.net" for number in range(3)]
    for phone, name in zip(phones, ["Ana Lima", "Ana Reis", "Ana Luz"], strict=True):
        clock.shift(minutes=1)
        whatsapp.say("oi", by=phone)
        whatsapp.chat(phone).contact.update(name=name)
    assert listed(receptionist, q="lima") == [whatsapp.chat(phones[0])]
    assert [listed(receptionist, q="ana", p=page) for page in range(3)] == [[whatsapp.chat(p)] for p in phones[::-1]]


def test_a_long_list_is_read_a_page_at_a_time(receptionist, whatsapp, monkeypatch):
    monkeypatch.setattr("channels_app.admin.chat_list.PAGE", 1)
    whatsapp.say("oi")
    whatsapp.say("oi", by=STRANGER)
    assert "More conversations" in receptionist.read(INBOX)
    assert listed(receptionist, p=1) == [whatsapp.chat()]


def test_answering_makes_a_chat_mine_until_it_is_given_to_a_colleague(receptionist, owner, whatsapp, chat):
    receptionist.press(f"{chat}/reply/", text="Olá")
    owner.press(f"{chat}/reply/", text="Bom dia")
    assert (listed(receptionist, show="mine"), listed(owner, show="mine")) == ([whatsapp.chat()], [])
    page = receptionist.press(f"{chat}/assign/", assignee=owner.user.pk)
    assert f"paula assigned it to {owner.user}" in words(page)
    assert (listed(receptionist, show="mine"), listed(owner, show="mine")) == ([], [whatsapp.chat()])
    assert "left it unassigned" in words(receptionist.press(f"{chat}/assign/", assignee=""))


def test_a_chat_is_not_given_to_someone_who_cannot_answer_it(receptionist, aurora, rival, whatsapp, chat):
    auditor, doctor = hire(aurora, "auditor", Role.READ_ONLY), hire(aurora, "helena")
    doctor.update(role=Role.PROFESSIONAL, professional=aurora.doctor.pk)
    for nobody in (rival.owner.pk, auditor.user_id, doctor.user_id, "x"):
        assert receptionist.press(f"{chat}/assign/", assignee=nobody).status_code == 400
    assert whatsapp.chat().assignee is None


def test_resolving_clears_what_waited_and_gives_the_chat_back_until_they_write(receptionist, whatsapp, chat):
    whatsapp.say("quero um atendente")
    receptionist.press(f"{chat}/assign/", assignee=receptionist.user.pk)
    assert "paula resolved the conversation" in words(resolve(receptionist, chat))
    assert not open_items().exists()
    assert [listed(receptionist, show=tab) for tab in ("waiting", "mine", "unread")] == [[], [], []]
    assert whatsapp.say("oi")
    assert whatsapp.chat().resolved_at is None


def test_resolving_leaves_an_assistant_that_was_turned_off_on_purpose(receptionist, whatsapp, chat):
    receptionist.press(f"{chat}/set-assistant/", turn="off")
    resolve(receptionist, chat)
    assert whatsapp.say("oi") == ""


def test_a_message_that_nobody_has_seen_is_not_resolved_away(receptionist, whatsapp, chat):
    whatsapp.say("quero um atendente")
    seen = whatsapp.chat().messages.latest("pk").pk
    whatsapp.say("ainda estou aqui")
    refused = receptionist.press(f"{chat}/resolve/", seen=seen)
    assert refused.status_code == 400
    assert "just arrived" in refused.text
    assert listed(receptionist, show="waiting") == [whatsapp.chat()]


def test_a_private_note_reaches_neither_patient_nor_model_nor_api(receptionist, whatsapp, api, model):
    model.will("Olá!", "Pois não.")
    whatsapp.say("bom dia, tudo bem?")
    chat = f"{INBOX}{whatsapp.chat().pk}"
    receptionist.press(f"{chat}/reply/", text="Está devendo", mode="note")
    assert whatsapp.say("uma dúvida") == "Pois não."
    assert re.search("Olá!.*Private note · paula Está devendo.*uma dúvida", receptionist.read(f"{chat}/live/"))
    assert "devendo" not in str([whatsapp.sent, model.requests, list(whatsapp.chat().messages.values())])


def test_a_note_stays_on_the_page_of_its_time(receptionist, whatsapp, chat):
    receptionist.press(f"{chat}/reply/", text="Ligar amanhã", mode="note")
    for number in range(PAGE):
        whatsapp.write(f"linha {number}.")
    latest = receptionist.get(f"{chat}/change/").text
    assert "Ligar amanhã" not in latest
    assert "Ligar amanhã" in receptionist.read(f"{chat}/change/", before=re.search(r"\?before=(\d+)", latest)[1])
    assert Note.objects.count() == 1


def test_a_quick_reply_is_offered_with_the_contacts_first_name(receptionist, whatsapp, chat):
    receptionist.save("channels_app/quickreply/add/", name="/endereço", text="Oi {name}, fica na Rua A.")
    assert set(errors(receptionist.submit("channels_app/quickreply/add/", name="endereço", text="x"))) == {"name"}
    whatsapp.chat().contact.update(name="Marina Teles")
    assert "/endereço Oi Marina, fica na Rua A." in receptionist.read(f"{chat}/change/")
    whatsapp.chat().contact.update(name="")
    assert "/endereço Oi, fica na Rua A." in receptionist.read(f"{chat}/change/")


def test_the_assistants_steps_are_told_in_words_with_their_state(receptionist, whatsapp, model):
    model.will(call("find_times", date_from="x"), call("find_times", date_from="2026-03-12", date_to="2026-03-12"))
    whatsapp.say("tem horário quinta?")
    text = receptionist.read(f"{INBOX}{whatsapp.chat().pk}/live/")
    assert "2 steps · with an error Look for free times Failed Look for free times Mar 12, 2026 Worked" in text


def test_a_poll_is_sent_nothing_until_something_changes(receptionist, whatsapp, clock, chat):
    for path in (f"/admin/{chat}/live/", f"/admin/{INBOX}list/"):
        stamp = {"X-Stamp": receptionist.browser.get(path)["X-Stamp"]}
        assert receptionist.browser.get(path, headers=stamp).status_code == 204
        clock.shift(milliseconds=1)
        whatsapp.write(f"novidade em {path}")
        assert f"novidade em {path}" in receptionist.browser.get(path, headers=stamp).text


def test_the_side_panel_shows_the_visits_and_books_a_free_time_once(receptionist, aurora, whatsapp, clock, chat):
    aurora.book(march(12, 9))
    page = receptionist.get(f"{chat}/change/")
    assert "Marina Teles Thu, Mar 12, 2026, 9:00 AM Consulta · Dra. Helena" in words(page)
    assert "https://web.whatsapp.com/send?phone=5511955550101" in page.text

    book, search = f"scheduling/patient/{aurora.marina.pk}/book/", {"service": aurora.service.pk, "day": "2026-03-12"}
    slot = re.search(r'name="slot" value="(.*?)"', receptionist.get(book, **search).text)[1]
    assert "Booked for Thu, Mar 12, 2026, 9:30 AM" in words(receptionist.press(book, **search, slot=slot, notify="on"))
    clock.run()
    assert "9h30" in whatsapp.sent[-1]
    for refused in (slot, "", "1 x", "x 2026-03-12T10:00"):
        assert 'role="alert"' in receptionist.press(book, **search, slot=refused).text
    assert Appointment.objects.count() == 2


def test_whoever_wrote_is_added_as_a_patient_from_the_side_panel(receptionist, whatsapp):
    whatsapp.say("oi", by=STRANGER)
    chat = whatsapp.chat(STRANGER)
    add = f"/admin/scheduling/patient/add/?contact={chat.contact_id}"
    assert add in receptionist.get(f"{INBOX}{chat.pk}/change/").text
    form = Forms(receptionist.browser.get(add).text).by_id["patient_form"]
    receptionist.browser.post(add, {**form, "name": "Bruno Reis"})
    assert Patient.objects.get(name="Bruno Reis").contact == chat.contact


def test_read_only_staff_leave_a_chat_unread(aurora, whatsapp, chat):
    page = Staff(hire(aurora, "auditor", Role.READ_ONLY).user).get(f"{chat}/change/").text
    assert [control for control in ("mark-read", "<textarea", "hx-post") if control in page] == []
    assert Chat.objects.get().unread_count == 1


def test_a_patient_whose_plan_nobody_takes_is_offered_a_private_visit(receptionist, aurora):
    aurora.marina.update(health_plan=HealthPlan.objects.create(name="Unimed"))
    book = f"scheduling/patient/{aurora.marina.pk}/book/"
    assert "Nobody here does this service under that plan" in receptionist.read(book)
    assert "Book this time" in receptionist.read(book, private="on")
