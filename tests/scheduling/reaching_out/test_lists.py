import io
import re
from datetime import date
from zipfile import ZipFile

import pytest

from channels_app.contacts.access import reject
from channels_app.contacts.consent import opt_out
from channels_app.models import Message
from operations.backups.set_aside import set_aside_all
from privacy.erasure.identity import Identity
from privacy.erasure.people import erase
from privacy.export import export_patient
from privacy.models import Retention
from privacy.retention import delete_expired
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Appointment, Broadcast, Patient, Recipient, Source
from scheduling.patients.deaths import mark_deceased
from scheduling.patients.duplicates import merge_patients
from scheduling.patients.records import save_patient
from tenants.models import Label
from tests.clinic_day.people import BRUNA, OTAVIO, colleague, patient, status_of
from tests.clock import march, outside_any_scope
from tests.dashboard.staff import Forms, page_of, words
from tests.helpers import attention, booked, message_of
from tests.world import MARINA

ADD = "scheduling/broadcast/add/"


@pytest.fixture
def label(aurora):
    made = Label.objects.create(name="Gripe")
    made.patients.add(aurora.marina)
    return made


def crowd(label, count):
    people = [patient(f"Pessoa {number}", f"55119666600{number:02}") for number in range(count)]
    label.patients.add(*people)
    return people


def start(api, label=None, **body):
    made = api.post("broadcasts", {"text": "Olá, {nome}! A vacina chegou.", "label": label and label.pk, **body})
    assert made.status_code == 201, made.json()
    return f"broadcasts/{made.json()['id']}"


def go_on(clock, looks=2):
    for _look in range(looks):
        clock.shift(seconds=30)
        clock.beat()


def test_the_desk_previews_and_sends_one_message_to_each_phone(aurora, whatsapp, label, desk, clock):
    quiet, blocked, gone = crowd(label, 3)
    opt_out(quiet.contact, "staff")
    reject(blocked.contact)
    mark_deceased(gone, by=aurora.owner)
    label.patients.add(patient("Pedro Teles"), save_patient(Patient(name="Sem Fone")), patient("Fixo", "551133330000"))
    label.patients.add(patient("Lisboa", "+351213123456"))

    page = desk.submit(ADD, text="Olá, {name}!", label=label.pk, asks="booking")
    assert "another channel 2" in words(page)
    for shown in ("will get it 1", "no more messages 1", "Blocked contact 1", "death 1", "on file 1", "the list 1"):
        assert shown in words(page)
    assert "Olá, Marina!" in words(page)
    assert not Broadcast.objects.exists()
    form = {**Forms(page.text).by_id["broadcast_form"], "send": re.search(r'name="send" value="(\w+)"', page.text)[1]}
    assert "Nothing was sent" in words(desk.post(ADD, {**form, "text": "Outro texto"}))
    desk.post(ADD, form)
    desk.post(ADD, form)
    go_on(clock, 3)

    assert [sent.to for sent in whatsapp.gateway.sent] == [MARINA]
    whatsapp.say("sim")
    for _step in range(4):
        booked() or whatsapp.say("1")
    page = desk.read(page_of(Broadcast.objects.get()))
    for shown in ("Sending finished", "delivered 1", "answered 1", "booked 1", "another channel 2"):
        assert shown in page


def test_each_condition_picks_its_patients(aurora, whatsapp, api, clock):
    other = colleague("Dr. Caio", aurora.service)
    otavio, bruna = patient("Otávio Brandão", OTAVIO), patient("Bruna Reis", BRUNA)
    aurora.book(march(12, 15), notify=False)
    aurora.book(march(12, 16), otavio, professional=other, notify=False)
    cancel_appointment(aurora.book(march(12, 17), bruna, notify=False), by=Source.STAFF)
    for who in (aurora.marina, bruna):
        past = {"starts_at": march(1, 9).replace(year=2025), "ends_at": march(1, 10).replace(year=2025)}
        Appointment.objects.create(patient=who, professional=aurora.doctor, service=aurora.service, **past)

    def preview(**conditions):
        answer = api.post("broadcasts/preview", {"text": "{name}", **conditions}).json()
        return answer["phones"], answer["text"].partition("\n")[0]

    assert preview(day="2026-03-12") == (2, "Marina")
    assert preview(day="2026-03-12", professional=other.pk) == (1, "Otávio")
    assert preview(professional=aurora.doctor.pk) == (2, "Marina")
    assert preview(months_away=6) == (1, "Bruna")
    assert preview(months_away=18) == (0, "")
    for body, cause in [
        ({"text": "Olá"}, "Say who gets it"),
        ({"text": "{preço}", "months_away": 6}, "not a placeholder"),
        ({"text": "Olá", "months_away": 18}, "Nobody"),
        ({"text": "Olá", "months_away": 6, "asks": "confirmation"}, "give the day"),
        ({"text": "Olá", "day": date.max}, "Check the year"),
    ]:
        assert cause in message_of(api.post("broadcasts", body))


@pytest.mark.parametrize("change", ["opt_out", "block", "death", "new_phone", "stop", "restore"])
def test_a_queued_message_is_checked_again_as_it_leaves(aurora, whatsapp, api, label, clock, change):
    whatsapp.instance.update(next_send_at=march(10, 10, 4))
    path = start(api, label)
    clock.beat()
    assert Message.objects.get().status == "queued"
    {
        "opt_out": lambda: opt_out(aurora.marina.contact, "staff"),
        "block": lambda: reject(aurora.marina.contact),
        "death": lambda: mark_deceased(aurora.marina, by=aurora.owner),
        "new_phone": lambda: save_patient(aurora.marina, phone="+5511955550199"),
        "stop": lambda: api.post(f"{path}/stop"),
        "restore": lambda: outside_any_scope(set_aside_all),
    }[change]()
    clock.jump_to(march(10, 10, 5))
    assert whatsapp.sent == []


def test_a_stopped_list_made_again_reaches_only_the_rest(whatsapp, api, label, clock):
    crowd(label, 4)
    path = start(api, label)
    clock.run()
    clock.lose_wakeups()
    assert api.post(f"{path}/stop").json()["state"] == "stopped"
    go_on(clock)
    assert 0 < len(whatsapp.sent) < 5
    start(api, label)
    start(api, label)
    go_on(clock, 5)
    assert len(whatsapp.sent) == len({sent.to for sent in whatsapp.gateway.sent}) == 5


def test_after_a_restore_the_same_list_reaches_nobody_who_may_have_had_it(whatsapp, api, label, clock):
    crowd(label, 4)
    path = start(api, label, per_day=1)
    clock.run()
    outside_any_scope(set_aside_all)
    assert api.get(path).json()["state"] == "stopped"
    again = {"text": Broadcast.objects.get().text, "label": label.pk}
    assert api.post("broadcasts/preview", again).json()["left_out"] == {"has_it": 5}


def test_a_list_leaves_the_warm_up_to_reminders_and_keeps_quiet_hours(aurora, whatsapp, api, label, clock):
    whatsapp.instance.update(ramp_start_per_day=5, ramp_end_per_day=5)
    crowd(label, 4)
    for hour, who in [(15, patient("Otávio Brandão", OTAVIO)), (16, patient("Bruna Reis", BRUNA))]:
        aurora.book(march(11, hour), who, notify=False)
    assert api.post("broadcasts/preview", {"text": "Olá", "label": label.pk}).json()["last_day"] == "2026-03-11"
    path = start(api, label)
    go_on(clock, 3)
    assert len(whatsapp.sent) == 2
    clock.jump_to(march(10, 16, 1))
    assert [sent.to for sent in whatsapp.gateway.sent[2:]] == [OTAVIO, BRUNA]
    clock.jump_to(march(11, 3))
    assert api.get(path).json()["results"]["waiting"] == 3
    clock.jump_to(march(11, 8, 1))
    assert len(whatsapp.sent) > 4


def test_lists_use_half_of_the_minute_so_a_reply_does_not_wait(whatsapp, api, label, clock):
    whatsapp.set_settings(max_per_minute=4)
    crowd(label, 4)
    for text in ("Um", "Dois", "Três", "Quatro"):
        start(api, label, text=text)
    clock.run(seconds=30)
    assert len(whatsapp.sent) == 2
    whatsapp.write("oi", by=OTAVIO)
    clock.run(seconds=15)
    assert whatsapp.heard_by(OTAVIO)


def test_a_yes_confirms_the_visit_that_the_list_asked_about(aurora, whatsapp, api, clock):
    visit = aurora.book(march(12, 15), notify=False)
    start(api, day="2026-03-12", asks="confirmation")
    clock.run()
    whatsapp.say("sim")
    assert status_of(visit) == "confirmed"


@pytest.mark.parametrize(
    ("asks", "answer", "status"),
    [("nothing", "1", "confirmed"), ("nothing", "ok", "booked"), ("booking", "1", "booked")],
)
def test_a_number_after_mere_news_is_for_the_reminder_above(aurora, whatsapp, api, label, clock, asks, answer, status):
    visit = aurora.book(march(11, 15), notify=False)
    clock.jump_to(march(10, 16, 1))
    start(api, label, asks=asks)
    go_on(clock)
    assert "vacina" in whatsapp.sent[1]
    whatsapp.say(answer)
    assert status_of(visit) == status


def test_an_answer_for_the_team_reaches_it_with_the_question(whatsapp, api, label, clock):
    start(api, label, text="Quer o laudo por e-mail?", asks="staff")
    clock.run()
    whatsapp.say("sim")
    assert "Quer o laudo por e-mail?" in api.get("attention").json()["results"][0]["detail"]


def test_the_model_is_shown_the_message_that_is_being_answered(whatsapp, api, label, model, clock):
    start(api, label)
    clock.run()
    model.will("É a da gripe.")
    whatsapp.say("qual vacina?")
    assert re.search("to a list of patients.*A vacina chegou", str(model.requests[0]))


@pytest.mark.parametrize("language", ["pt-br", "en", "es"])
def test_the_word_that_the_message_offers_opts_out(aurora, whatsapp, api, label, clock, language):
    aurora.marina.contact.update(language=language)
    start(api, label)
    clock.run()
    whatsapp.say(whatsapp.sent[0].split()[-1].strip("."))
    assert whatsapp.chat().contact.opted_out_at


def test_at_meta_a_list_takes_a_template_and_stops_if_it_keeps_failing(official, api, label, clock):
    assert api.post("broadcasts/preview", {"text": "Olá", "label": label.pk}).json()["left_out"] == {"no_template": 1}
    crowd(label, 19)
    api.put(f"{official.path}/settings", {"max_per_minute": 20})
    template = {"name": "recado", "values": {"1": "{name}", "2": "a vacina chegou"}}
    path = f"broadcasts/{api.post('broadcasts', {'template': template, 'label': label.pk}).json()['id']}"
    clock.run()
    assert official.sent[0].text == "Olá, Marina! Temos um recado: a vacina chegou"
    official.fake.templates.clear()
    go_on(clock, 8)
    assert "132001" in api.get(path).json()["problem"]
    assert attention() == ["send_failed"]


@pytest.mark.parametrize("is_reported_late", [False, True])
def test_a_short_list_that_wholly_fails_reaches_staff(official, api, label, clock, is_reported_late):
    crowd(label, 1)
    if not is_reported_late:
        official.fake.templates.clear()
    template = {"name": "recado", "values": {"1": "{name}", "2": "a vacina chegou"}}
    path = f"broadcasts/{api.post('broadcasts', {'template': template, 'label': label.pk}).json()['id']}"
    go_on(clock, 3)
    for sent in official.sent:
        assert (api.get(path).json()["state"], attention()) == ("finished", [])
        official.hear(official.status(sent, "failed", errors=[{"code": 131026}]))
    assert (api.get(path).json()["state"], attention()) == ("stopped", ["send_failed"])
    assert ("131026" if is_reported_late else "132001") in api.get(path).json()["problem"]


def test_a_list_whose_label_is_removed_does_not_grow(whatsapp, api, label, clock):
    patient("Otávio Brandão", OTAVIO)
    path = start(api, label)
    label.delete()
    clock.run()
    assert (api.get(path).json()["state"], whatsapp.sent) == ("stopped", [])


def test_merging_export_erasure_and_retention_cover_a_list(aurora, whatsapp, api, label, clock):
    (other,) = crowd(label, 1)
    start(api, label)
    go_on(clock)
    kept = merge_patients(aurora.marina, into=patient("Marina T."))
    export_patient(kept, out := io.BytesIO())
    assert "A vacina chegou" in ZipFile(out).read("broadcast.jsonl").decode()
    erase(Identity.of(kept), {}, anonymises=True)
    assert [each.patient for each in Recipient.objects.all()] == [other]
    Retention.objects.create(message_days=30)
    clock.shift(days=31)
    delete_expired()
    assert not Broadcast.objects.exists()
