"""What "Saved." means, and what staff and patients are told about it."""

from decimal import Decimal

import pytest

from channels_app.models import Chat, Gateway
from scheduling.models import Appointment, HealthPlan, Notice, Patient, Policy, Rate, Service, TimeOff
from scheduling.notices.texts import save_text
from scheduling.payments.deposits import how_to_pay
from tenants.attention import open_items
from tenants.models import User
from tests.clinic_day.people import colleague, patient, plan, service
from tests.clock import march
from tests.dashboard.staff import Staff, errors, page_of, words
from tests.world import MARINA, set_policy


def test_a_displaced_visit_saved_untouched_gets_its_time_back(aurora, receptionist):
    visit = aurora.book(march(10, 15))
    receptionist.press("scheduling/timeoff/today/", professional=aurora.doctor.pk, absent="1")
    assert "starts_at" in errors(receptionist.submit(page_of(visit)))
    assert "still needs a new time" in words(receptionist.save(page_of(visit), notes="Ligar"))
    receptionist.press(f"scheduling/timeoff/{TimeOff.objects.get().pk}/remove/")
    receptionist.save(page_of(visit))
    assert Appointment.objects.get().status == "booked"
    assert visit.reservations.exists()


def test_a_move_keeps_the_agreed_price_and_says_when_another_professional_changes_it(aurora, receptionist):
    aurora.service.update(price=100)
    visit, paulo = aurora.book(march(12, 9)), colleague("Dr. Paulo", aurora.service)
    aurora.service.update(price=180)
    receptionist.save(page_of(visit), starts_at="2026-03-12T10:00")
    assert Appointment.objects.get().price == 100
    assert "price went from R$100.00 to R$180.00" in words(receptionist.save(page_of(visit), professional=paulo.pk))


def test_booking_a_patient_in_two_places_at_once_is_pointed_out(aurora, receptionist):
    aurora.book(march(12, 9))
    paulo = colleague("Dr. Paulo", aurora.service)
    booking = {"patient": aurora.marina.pk, "professional": paulo.pk, "starts_at": "2026-03-12T09:00"}
    assert "another visit at the same time" in words(receptionist.save("scheduling/appointment/add/", **booking))


def test_switching_off_a_professional_leads_to_their_visits(aurora, owner):
    aurora.book(march(12, 9))
    assert "get their reminders: 1 visit to come" in words(owner.save(page_of(aurora.doctor), active=""))
    assert "Marina Teles" in owner.read("scheduling/appointment/", professional__id__exact=aurora.doctor.pk)


def test_a_service_says_who_offers_it(aurora, owner, receptionist):
    assert "Nobody offers Retorno yet" in words(owner.save("scheduling/service/add/", name="Retorno"))
    added = Service.objects.get(name="Retorno")
    assert "Offered by Nobody" in receptionist.read(page_of(added))
    owner.save(page_of(added), offered_by=aurora.doctor.pk)
    assert "Offered by Dra. Helena" in receptionist.read(page_of(added))


def test_the_menu_quotes_what_booking_charges_and_only_what_can_be_booked(aurora, whatsapp):
    aurora.service.update(price="150.50")
    Rate.objects.create(professional=aurora.doctor, price=220)
    orphan = service("Botox", price=900)
    plan("Unimed", aurora.doctor)
    plan("Amil", colleague("Dr. Paulo"))
    Rate.objects.create(professional=aurora.doctor, service=orphan, plan=plan("Bradesco"))
    whatsapp.say("oi")
    answer = whatsapp.say("5")
    assert "220,00" in answer
    assert "Unimed" in answer
    assert [word for word in ("150,50", "Botox", "Amil", "Bradesco") if word in answer] == []


def test_money_is_read_in_the_pages_language(aurora):
    typed = {
        "pt-br": {"150,50": "150.50", "1.500": "1500", "1.500,25": "1500.25", "150.50": "150.50"},
        "en": {"150,50": "150.50", "1,500": "1500", "1,500.25": "1500.25"},
    }
    for language, amounts in typed.items():
        staff = Staff(aurora.owner, language)
        for text, amount in amounts.items():
            staff.submit(page_of(aurora.service), price=text)
            assert Service.objects.get().price == Decimal(amount), text
    assert "price" in errors(staff.submit(page_of(aurora.service), price="1.500,25"))
    assert Staff(aurora.owner, "pt-br").form(page_of(aurora.service))["price"] == ["1500,25"]


@pytest.mark.parametrize("born", ["2085-01-01", "0085-01-01"])
def test_an_impossible_birth_date_is_refused(aurora, receptionist, api, born):
    assert "Check the year" in errors(receptionist.submit(page_of(aurora.marina), birth_date=born))["birth_date"]
    assert api.patch(f"patients/{aurora.marina.pk}", {"birth_date": born}).status_code == 400


def test_the_checklist_ticks_only_what_is_done(aurora, owner):
    def done():
        return {step.name for step in owner.get("setup/").context["steps"] if step.is_done}

    aurora.book(march(12, 9))
    aurora.clinic.owner_phone = "+5511955550190"
    aurora.clinic.save()
    assert done() == {"preset", "professional"}
    owner.save(page_of(aurora.clinic), address="Rua das Flores, 10")
    aurora.service.update(price=100)
    assert done() == {"preset", "professional", "clinic", "services"}
    service("Botox")
    assert "services" not in done()


@pytest.mark.parametrize(
    ("text", "sent"),
    [
        ("Até {quando}! Estamos em {endereco}. Traga o RG.", "15h! Traga o RG."),
        ("Até {quando}, em {endereco}.", "Clínica Aurora"),
    ],
)
def test_a_message_leaves_out_an_address_that_the_clinic_has_not_given(aurora, whatsapp, clock, text, sent):
    save_text(Notice.BOOKED, "pt-br", text)
    aurora.book(march(12, 15))
    clock.run()
    assert sent in whatsapp.heard_by(MARINA)[-1]


def test_pix_is_only_for_brazil(aurora, owner):
    set_policy(pix_key="pix@example.com", pix_city="Santos")
    assert "Pix key" in owner.read("scheduling/policy/")
    aurora.clinic.country = "US"
    aurora.clinic.save()
    assert "Pix" not in owner.read("scheduling/policy/")
    assert "Carnaval" not in owner.read("scheduling/policy/")
    assert errors(owner.submit(page_of(aurora.service), deposit="40")) == {
        "deposit": "First give a payment link in the booking rules."
    }
    Policy.forget()
    assert "Pix" not in how_to_pay()


def test_try_it_raises_no_alarm_and_leaves_nothing_behind(receptionist, clock):
    receptionist.press("try-it/", text="quero me matar")
    clock.run()
    assert not open_items().get().urgent
    assert Chat.objects.get().unread_count == 0
    receptionist.press("try-it/start-over/")
    assert not open_items().exists()


def test_an_earlier_phone_still_finds_the_patient_and_shows_its_conversation(aurora, whatsapp, receptionist):
    whatsapp.say("bom dia, tudo bem?")
    receptionist.save("scheduling/waitlistentry/add/", patient=aurora.marina.pk, service=aurora.service.pk)
    receptionist.save(page_of(aurora.marina), phone="11 95555-0199")
    assert "bom dia, tudo bem?" in receptionist.read(page_of(aurora.marina))
    for path in ("scheduling/patient/", "scheduling/waitlistentry/"):
        assert "Marina Teles" in receptionist.read(path, q="(11) 95555-0101")
        assert "Marina Teles" in receptionist.read(path, q="0199")
        assert "Marina Teles" not in receptionist.read(path, q="0155")


def test_search_needs_no_apostrophe(receptionist):
    names = ["Rita D'Ávila", "Rui D’Ávila", "Rosa Davila"]
    for name in names:
        patient(name)
    for typed in ("davila", "d'ávila"):
        found = receptionist.get("scheduling/patient/", q=typed).context["cl"].result_list
        assert {each.name for each in found} == {*names}


def test_a_duplicate_patient_is_pointed_out_on_saving(aurora, receptionist):
    page = receptionist.save("scheduling/patient/add/", name="marina teles", phone="11 95555-0101")
    assert "looks like the same person" in words(page)
    assert f"{aurora.marina.pk}/merge/?other={Patient.objects.latest('pk').pk}" in page.text


def test_a_plan_is_one_whatever_its_case(owner, api):
    unimed = plan("Unimed")
    assert "already listed" in errors(owner.submit("scheduling/healthplan/add/", name=" unimed"))["name"]
    assert api.post("health-plans", {"name": "UNIMED"}).status_code == 409
    owner.save(page_of(unimed), name="UNIMED")
    assert HealthPlan.objects.get().name == "UNIMED"


def test_a_new_number_starts_on_the_shared_gateway(owner):
    shared = Gateway.objects.create(name="Nosso", provider="codechat", base_url="https://gateway.invalid", api_key="k")
    assert owner.form("channels_app/instance/add/?provider=codechat")["gateway"] == [str(shared.pk)]


def test_one_logs_in_by_name_or_e_mail_in_any_case(aurora, client):
    User.objects.filter(pk=aurora.owner.pk).update(email="dona@example.com")
    for typed in (aurora.owner.username.upper(), "Dona@Example.com"):
        client.logout()
        assert client.post("/admin/login/", {"username": typed, "password": aurora.password}).status_code == 302
