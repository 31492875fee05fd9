import json

import pytest

from channels_app.instances.records import instances
from channels_app.models import Message, Template
from scheduling.models import AlertRecipient, Appointment
from scheduling.notices.booking_alerts import save_recipient
from tenants.attention import open_items
from tenants.scope import clinic_scope
from tests.agents.staff.people import last_result
from tests.channels_app.providers.lines import MARINA, OWNER, set_clinic
from tests.clock import march
from tests.dashboard.staff import errors, words
from tests.fakes import meta
from tests.fakes.model import call
from tests.helpers import attention, booked, error_of, message_of

ADD_TEMPLATE = "channels_app/template/add/"


@pytest.fixture
def line(open_line):
    return open_line("meta")


def tap(line, sent, place):
    interactive = sent.body["interactive"]
    option, kind = meta.options_of(interactive)[place - 1], f"{interactive['type']}_reply"
    return line.hear(line.message("interactive", {"type": kind, kind: option}, context={"id": sent.id}))


def test_a_number_is_added_and_connected_in_the_admin(owner):
    with meta.FakeMeta() as fake:
        add = "channels_app/instance/add/?provider=meta"
        assert owner.form(add)["base_url"] == ["https://graph.facebook.com/v25.0"]
        fields = {"name": "oficial", "base_url": f"{fake.url}/v25.0", "api_key": meta.TOKEN, "app_secret": "s3cret"}
        assert set(errors(owner.submit(add, **fields, phone_number_id="+55 11 5555"))) == {"phone_number_id"}
        page = owner.save(add, **fields, phone_number_id=meta.NUMBER_ID, waba_id=meta.ACCOUNT_ID)
        number = instances().get()
        assert all(text in words(page) for text in (number.webhook_url, number.webhook_token, "add templates"))
        assert "This number is ready" in words(owner.press(f"channels_app/instance/{number.pk}/connection/"))
        assert fake.subscription == {"override_callback_uri": number.webhook_url, "verify_token": number.webhook_token}

    change = f"channels_app/instance/{number.pk}/change/"
    assert "s3cret" not in owner.get(change).text
    owner.save(change, api_key="new-token")
    number = instances().get()
    assert (number.api_key, number.setting("app_secret"), number.state) == ("new-token", "s3cret", "open")


def test_the_api_never_shows_the_app_secret_and_a_number_has_one_owner(line, api, rival):
    assert meta.APP_SECRET not in api.get("instances").text + json.dumps(line.made)
    body = {"name": line.name, "provider": "meta", "base_url": f"{line.fake.url}/v25.0", "api_key": "theirs"}
    assert error_of(rival.api.post("instances", {**body, "phone_number_id": meta.NUMBER_ID})) == (409, "conflict")
    assert message_of(rival.api.post("instances", {**body, "department_id": "x"})).startswith("department_id:")
    assert rival.api.post("instances", {**body, "phone_number_id": "200000000000002"}).status_code == 201


def test_the_handshake_needs_the_verify_token(line, client):
    query = {"hub.mode": "subscribe", "hub.challenge": "<b>1158201444"}
    answer = client.get(line.made["webhook_url"], {**query, "hub.verify_token": line.made["verify_token"]})
    assert (answer.text, answer["Content-Type"]) == ("<b>1158201444", "text/plain")
    assert client.get(line.made["webhook_url"], {**query, "hub.verify_token": "é"}).status_code == 403


def test_a_body_that_the_app_secret_did_not_sign_is_refused(line):
    raw = json.dumps(line.text("oi")).encode()
    for headers in ({}, meta.signature(raw, "another"), meta.signature(raw + b" ")):
        assert error_of(line.post(raw, headers)) == (403, "forbidden")
    assert not Message.objects.exists()
    assert line.post(raw + b" " * 3_000_000).status_code == 200


@pytest.mark.parametrize(("secret", "status"), [(meta.APP_SECRET, 200), ("their-own-app", 403), ("", 403)])
def test_each_entry_goes_to_its_own_clinic_only_if_that_clinics_secret_signed_it(
    line, open_line, rival, secret, status
):
    open_line("meta", rival.api, phone_number_id="200000000000002", app_secret=secret)
    ids = {"200000000000002": "Boreal", "200000000000009": "Nobody", meta.NUMBER_ID: "Aurora"}
    entries = [meta.change(number_id=key, messages=[meta.message(MARINA, "text", {"body": ids[key]})]) for key in ids]
    assert line.post(meta.envelope(*entries)).status_code == status
    assert [message.text for message in Message.objects.all()] == ["Aurora"]
    with clinic_scope(rival.clinic):
        assert [message.text for message in Message.objects.all()] == ["Boreal"] * (status == 200)


def test_a_patient_books_by_taps_alone(line):
    line.say("oi")
    for _ in range(3):
        tap(line, line.sent[-1], 1)
    assert [sent.body["interactive"]["type"] for sent in line.sent[:3]] == ["list"] * 3
    assert booked() == [march(10, 14)]
    taps = Message.objects.filter(origin="contact").order_by("pk")[1:]
    assert [(tap.text, tap.refers_to) for tap in taps] == [("1", sent.id) for sent in line.sent[:3]]


def test_a_tap_answers_its_own_message_and_not_the_latest(line):
    line.say("oi")
    tap(line, line.sent[0], 1)
    line.say("menu")
    assert "Posso marcar" in tap(line, line.sent[1], 1)


def test_the_window_is_judged_when_the_message_leaves(line, aurora, clock):
    line.approve_reminders()
    aurora.book(march(12, 15))
    line.say("oi")
    clock.jump_to(march(11, 9))
    line.say("oi")
    clock.jump_to(march(11, 15))
    assert "Lembrete" in line.sent[-1].text
    assert line.sent[-1].body["interactive"]["type"] == "button"
    assert "1. Confirmo" not in line.sent[-1].text
    tap(line, line.sent[-1], 1)
    assert Appointment.objects.get().status == "confirmed"


def test_staff_map_a_template_whose_quick_reply_confirms(line, aurora, clock, owner):
    line.fake.templates["lembrete", "pt_BR"] = ("{{paciente}}, sua consulta é {{data}}.", 3)
    fields = {"instance": line.instance.pk, "purpose": "first_reminder", "name": "lembrete", "buttons": 3}
    for bad, cause in {
        "{name}, {price}": "{price} is not",
        "{name}": "must have {when}",
        "a={name}, {when}": "all",
    }.items():
        assert cause in errors(owner.submit(ADD_TEMPLATE, **fields, parameters=bad))["parameters"]
    assert "paciente={name}" in words(owner.save(ADD_TEMPLATE, **fields, parameters="paciente={nome}, data={when}"))
    assert "already has a template" in words(owner.submit(ADD_TEMPLATE, **fields, parameters="{text}"))

    aurora.book(march(12, 15))
    clock.jump_to(march(11, 15))
    (sent,) = line.sent
    assert sent.text == "Marina, sua consulta é quinta-feira, 12 de março, às 15h."
    payload = sent.body["template"]["components"][1]["parameters"][0]["payload"]
    line.hear(line.message("button", {"payload": payload, "text": "Estarei lá"}, context={"id": sent.id}))
    assert Appointment.objects.get().status == "confirmed"
    page = owner.read(f"channels_app/chat/{line.chat().pk}/change/")
    assert "Sent as the template lembrete" in page
    assert '">1. Confirmo</p>' in owner.get(f"channels_app/chat/{line.chat().pk}/change/").text


def test_the_template_is_in_the_contacts_language(line, aurora, clock):
    line.approve("booked", "Marcada: {{1}}", "when")
    line.approve("booked", "Booked: {{1}}", "when", language="en_US")
    aurora.marina.contact.update(language="en")
    aurora.book(march(12, 15))
    clock.run()
    assert line.sent[0].text.startswith("Booked: Thursday")


@pytest.mark.parametrize(("is_mapped", "cause"), [(False, "não tem um modelo"), (True, "132001")])
def test_a_notice_with_no_usable_template_tells_staff_to_call(line, aurora, clock, is_mapped, cause):
    if is_mapped:
        Template.objects.create(instance=line.instance, purpose="booked", name="never_approved")
    aurora.book(march(12, 15))
    clock.run()
    assert (line.sent, attention()) == ([], ["call_patient"])
    assert cause in open_items().get().detail


def test_when_meta_says_that_the_window_is_closed_the_template_goes(line):
    line.approve("other", "Recado: {{1}}", "text")
    line.say("oi")
    line.fake.last_heard.clear()
    line.api_send(text="Seu exame\nestá pronto")
    assert line.sent[-1].text == "Recado: Seu exame · está pronto"


@pytest.mark.parametrize("has_template", [True, False])
def test_alerts_to_staff_use_their_template_or_show_in_the_admin(line, aurora, clock, has_template):
    set_clinic(aurora, on_call_phone=f"+{OWNER}")
    save_recipient(AlertRecipient(name="Dona", address=f"+{OWNER}"))
    if has_template:
        line.approve("staff_alert", "Aviso: {{1}}", "text")
    line.say("não aguento mais, queria sumir de vez")
    aurora.book(march(12, 15))
    clock.run(minutes=1)
    told = [sent.text for sent in line.sent if sent.to == OWNER]
    assert [("Urgente" in text, "Dra. Helena" in text) for text in told] == [
        (True, False),
        (False, True),
    ] * has_template
    assert open_items().filter(kind="send_failed", urgent=True).exists() != has_template


def test_an_alert_that_the_window_keeps_out_goes_by_another_number(line, open_line, aurora):
    other = open_line("evolution")
    set_clinic(aurora, on_call_phone=f"+{OWNER}")
    line.say("não aguento mais, queria sumir de vez")
    assert [sent.text[:7] for sent in other.sent] == ["Urgente"]


def test_a_failure_that_overtakes_the_answer_stands(line):
    failure = {"errors": [{"code": 131026}]}
    line.fake.faults.append(lambda sent: line.deliver_from_thread(line.status(sent, "failed", **failure)))
    line.say("oi")
    message = Message.objects.get(origin="agent")
    assert message.status == "failed"
    assert "131026" in message.error
    assert attention() == ["send_failed"]


def test_a_payment_problem_stops_the_number_until_a_person_connects_it(line, clock, owner):
    line.fake.faults.append(meta.error(131042))
    line.say("oi")
    clock.jump_to(march(10, 10, 30))
    assert (line.sent, line.instance.state, attention()) == ([], "blocked", ["disconnected"])
    assert "131042" in owner.read()
    assert MARINA not in line.instance.problem
    line.come_back()
    clock.run()
    assert len(line.sent) == 1


def test_a_hidden_phone_is_answered_by_its_id_and_joined_once_it_shows(line, aurora):
    user = {"from_user_id": "BR.1000000000000101"}
    hidden = line.message("text", {"body": "oi"}, by="", **user)
    line.hear(hidden)
    line.api_send(to=user["from_user_id"], text="Olá")
    assert [sent.body["recipient"] for sent in line.sent] == [user["from_user_id"]] * 2
    line.hear(line.message("text", {"body": "oi"}, **user))
    assert (line.chat().contact, line.chat().messages.count()) == (aurora.marina.contact, 5)


def test_the_staff_assistant_promises_no_message_that_the_window_would_refuse(line, owner, aurora, model, clock):
    def ask(tool):
        model.will(tool)
        owner.press("staff-assistant/", text="fala com a Marina")
        clock.run()

    sending = call("send_message", contact_id=aurora.marina.contact_id, text="Chegou!")
    model.will(sending)
    ask("Não dá.")
    assert "24 h" in last_result(model)["error"]
    Template.objects.create(instance=line.instance, purpose=Template.OTHER, name="aviso")
    ask(sending)
    assert "> Chegou!" in Message.objects.latest("pk").text
    ask(call("cancel_appointment", appointment_id=aurora.book(march(12, 15), notify=False).pk))
    assert "24 h" in Message.objects.latest("pk").text


@pytest.mark.parametrize(
    ("languages", "start"), [(["en_US", "es_MX", "pt_BR"], "es_MX"), (["en_US", "pt_BR"], "pt_BR")]
)
def test_a_spanish_speaker_gets_a_spanish_template_or_else_the_clinics(line, aurora, clock, languages, start):
    for language in languages:
        line.approve("booked", language + ": {{1}}", "when", language=language)
    aurora.marina.contact.update(language="es")
    aurora.book(march(12, 15))
    clock.run()
    assert line.sent[0].text.startswith(f"{start}: jueves")


def refuse_late(line, code, sent=None):
    report = line.status(sent or line.sent[-1], "failed", errors=[{"code": code}])
    line.hear(report)
    return report


def test_a_late_rate_limit_is_retried_once_however_often_it_is_reported(line):
    line.say("oi")
    line.hear(refuse_late(line, 131056))
    line.hear(line.status(line.sent[0], "sent"))
    assert line.fake.texts() == [line.sent[0].text] * 2
    assert Message.objects.get(origin="agent").status == "sent"
    assert attention() == []


def test_a_rate_limit_reported_before_the_send_returns_is_retried(line):
    line.fake.faults.append(
        lambda sent: line.deliver_from_thread(line.status(sent, "failed", errors=[{"code": 131056}]))
    )
    line.say("oi")
    assert len(line.sent) == 2
    assert Message.objects.get(origin="agent").provider_id == line.sent[1].id


def test_a_late_rate_limit_that_never_ends_goes_to_staff(line, clock):
    line.say("oi")
    for _ in range(5):
        refuse_late(line, 131056)
        clock.run(minutes=1)
    assert len(line.sent) == 5
    assert attention() == ["send_failed"]


def test_a_reply_refused_late_is_not_sent_again_after_a_takeover(line):
    line.say("oi")
    line.deliver(line.staff_text("Oi, aqui é a Paula."))
    refuse_late(line, 131056)
    assert len(line.sent) == 1


def test_a_reminder_refused_late_is_not_sent_again_for_a_cancelled_visit(line, aurora, clock):
    line.approve_reminders()
    visit = aurora.book(march(12, 15), notify=False)
    clock.jump_to(march(11, 15))
    (reminder,) = line.sent
    aurora.api.post(f"appointments/{visit.pk}/cancel")
    refuse_late(line, 131056, reminder)
    assert line.fake.texts().count(reminder.text) == 1


def test_a_late_payment_failure_blocks_the_number_until_it_is_connected_again(line, clock):
    line.say("oi")
    report = refuse_late(line, 131042)
    clock.jump_to(march(10, 10, 20))
    assert line.instance.state == "blocked"
    assert attention() == ["disconnected"]
    line.come_back()
    line.hear(report)
    assert line.instance.state == "open"
    assert len(line.sent) == 2


def test_a_window_that_meta_reports_closed_afterwards_gets_the_template(line):
    line.approve("other", "Mensagem da clínica: {{1}}", "text")
    line.say("oi")
    refuse_late(line, 131047)
    assert line.sent[1].route == "template"


@pytest.mark.parametrize("is_on_biz_app", [True, False])
def test_connecting_asks_for_the_history_of_a_number_that_is_also_on_the_app(open_line, is_on_biz_app):
    line = open_line("meta", connects=False, waba_id=meta.ACCOUNT_ID)
    line.fake.is_on_biz_app = is_on_biz_app
    for _ in range(2):
        assert line.api.post(f"{line.path}/connect").json()["state"] == "open"
    assert line.fake.syncs == ["smb_app_state_sync", "history"] * is_on_biz_app
