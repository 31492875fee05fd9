import pytest

from channels_app.contacts.access import reject
from channels_app.contacts.consent import opt_out
from channels_app.models import Chat, Contact, Message, Template
from scheduling.patients.deaths import mark_deceased
from tenants.accounts.staff import change_role
from tenants.models import Role
from tenants.scope import clinic_scope
from tests.clinic_day.people import BRUNA, OTAVIO, patient
from tests.clock import march
from tests.dashboard.staff import Staff, hire, page_of, words
from tests.world import MARINA, WhatsApp

FIND = "scheduling/patient/write/"


def page_for(who):
    return f"scheduling/patient/{who.pk}/write/"


def test_a_patient_with_no_chat_is_written_to_once_and_the_chat_is_the_writers(aurora, whatsapp, desk, clock):
    visit = aurora.book(march(12, 15), notify=False)
    for page in (desk.get(page_of(aurora.marina)), desk.get(page_of(visit)), desk.get(FIND, q="marina")):
        assert page_for(aurora.marina) in page.text
    form = {**desk.form(page_for(aurora.marina)), "text": "Seu exame chegou"}
    desk.post(page_for(aurora.marina), form)
    assert "done only once" in words(desk.post(page_for(aurora.marina), form))
    clock.run()
    assert whatsapp.heard_by(MARINA) == ["Seu exame chegou"]
    assert whatsapp.say("que bom") == ""
    assert whatsapp.chat().assignee == desk.user


def test_a_typed_phone_becomes_a_contact_only_on_sending(whatsapp, desk, clock):
    path = f"{FIND}?q=11955550102&to_phone=1"
    form = desk.form(path)
    assert Contact.objects.count() == 1
    desk.post(path, {**form, "text": "Olá"})
    clock.run()
    assert whatsapp.heard_by(OTAVIO) == ["Olá"]


def test_a_typed_landline_is_warned_of_before_it_is_a_contact(whatsapp, desk):
    assert "has a landline" in desk.read(FIND, q="1133330000", to_phone=1)


@pytest.mark.parametrize(
    ("obstacle", "cause"), [(lambda contact: opt_out(contact, "staff"), "opted out"), (reject, "blocked")]
)
def test_a_page_opened_earlier_does_not_get_past_an_opt_out_or_a_block(aurora, whatsapp, desk, obstacle, cause):
    form = desk.form(page_for(aurora.marina))
    obstacle(aurora.marina.contact)
    assert cause in words(desk.post(page_for(aurora.marina), {**form, "text": "Olá"}))
    assert not Chat.objects.exists()


def test_a_first_message_waits_for_quiet_hours_and_the_warm_up_and_an_opt_out_stops_it(aurora, whatsapp, desk, clock):
    whatsapp.instance.update(ramp_start_per_day=1, ramp_end_per_day=1)
    people = [aurora.marina, patient("Otávio Brandão", OTAVIO), patient("Bruna Reis", BRUNA)]
    clock.jump_to(march(10, 22))
    for who in people:
        assert "waits for the end of quiet hours" in words(desk.submit(page_for(who), text="Olá"))
    opt_out(aurora.marina.contact, "staff")
    clock.run()
    assert whatsapp.sent == []
    clock.jump_to(march(11, 8, 1))
    assert [sent.to for sent in whatsapp.gateway.sent] == [OTAVIO]


@pytest.mark.parametrize("news", [lambda who, by: reject(who.contact), mark_deceased])
def test_a_block_or_a_death_stops_a_first_message_that_waits(aurora, whatsapp, desk, clock, news):
    clock.jump_to(march(10, 22))
    for who in (aurora.marina, patient("Otávio Brandão", OTAVIO)):
        desk.submit(page_for(who), text="Olá")
    news(aurora.marina, by=desk.user)
    clock.jump_to(march(11, 8, 1))
    clock.jump_to(march(11, 8, 5))
    assert [sent.to for sent in whatsapp.gateway.sent] == [OTAVIO]


def test_nobody_writes_beyond_their_reach(aurora, rival, whatsapp, gateway, owner, clock):
    WhatsApp(rival.clinic, gateway, clock, "boreal").say("oi")
    with clinic_scope(rival.clinic):
        assert owner.press(f"{FIND}?chat={Chat.objects.get().pk}", text="Olá").status_code == 404
        number = Chat.objects.get().instance_id
    assert owner.press(f"{page_for(aurora.marina)}?number={number}", text="Olá").status_code == 404
    whatsapp.say("oi")
    member = hire(aurora, "helena")
    change_role(member, Role.PROFESSIONAL, aurora.doctor.pk)
    doctor, reader = Staff(member.user), Staff(hire(aurora, "rita", Role.READ_ONLY).user)
    assert doctor.press(page_for(aurora.marina), text="Olá").status_code == 404
    assert doctor.press(f"{FIND}?chat={whatsapp.chat().pk}", text="Olá").status_code == 404
    doctor.press(f"{FIND}?q=11955550101&to_phone=1", text="Olá")
    assert reader.press(page_for(aurora.marina), text="Olá").status_code == 403
    assert not Message.objects.filter(origin="human").exists()


def test_a_closed_window_takes_a_template_that_staff_fill_in(aurora, official, desk, clock):
    official.say("oi")
    clock.jump_to(march(12, 10))
    path = f"{FIND}?chat={official.chat().pk}"
    assert path in desk.get(page_of(official.chat())).text
    assert "so choose a template" in words(desk.press(path, text="Olá"))
    assert "Temos um recado: {{2}}" in desk.read(FIND, chat=official.chat().pk)
    desk.submit(f"{path}&template={Template.objects.get().pk}", value_1="Marina", value_2="o exame chegou")
    clock.run()
    assert (official.sent[-1].body["type"], official.sent[-1].text) == (
        "template",
        "Olá, Marina! Temos um recado: o exame chegou",
    )


def test_fetching_keeps_only_approved_templates_that_the_form_can_fill(official, owner):
    kept, body = Template.objects.get(), {"type": "BODY", "text": "Oi"}
    official.fake.other_templates = [
        {"name": "pending", "language": "en", "status": "PENDING", "components": [body]},
        {"name": "photo", "language": "en", "status": "APPROVED", "components": [body, {"type": "HEADER"}]},
        {"name": "plain", "language": "en", "status": "APPROVED", "components": [body, {"type": "FOOTER"}]},
    ]
    owner.press("channels_app/template/fetch/")
    assert [each.name for each in Template.objects.order_by("pk")] == ["recado", "plain"]
    official.fake.other_templates = []
    owner.press("channels_app/template/fetch/")
    assert list(Template.objects.all()) == [kept]
