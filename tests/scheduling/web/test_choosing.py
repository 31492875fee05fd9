import re
from datetime import time
from decimal import Decimal

from scheduling.catalog.coverage import cover
from scheduling.catalog.records import save_professional
from scheduling.models import Appointment, HealthPlan, Location, Patient, Service, WaitlistEntry, WorkingHours
from scheduling.patients.collecting import choose_details
from tenants.clinics.records import offer_languages
from tenants.models import Clinic
from tests.clinic_day.people import BRUNA, MARINAS_PHONE, colleague, service
from tests.clock import march
from tests.dashboard.staff import Staff, words
from tests.helpers import booked, error_of
from tests.scheduling.web.visitor import Visitor
from tests.world import set_policy, weekday_hours


def test_the_page_is_off_until_the_owner_turns_it_on(aurora, api):
    shown = api.get("booking-page").json()
    off = Visitor(shown["url"])
    assert (shown["enabled"], off.status, "Aurora" in off.text) == (False, 404, False)

    saved = Staff(aurora.owner).submit("scheduling/bookingpage/", enabled="on", colour="#FFEE00")
    assert all(part in words(saved) for part in (shown["url"], "<iframe", f"?service={aurora.service.pk}"))
    assert "data:image/png;base64" in saved.text
    page = Visitor(shown["url"]).response
    assert ("frame-ancestors *" in page["Content-Security-Policy"], "X-Frame-Options" in page) == (True, False)
    red, green, blue = bytes.fromhex(re.search(r"--brand: #(\w+)", page.text)[1])
    assert 130 > red > green > blue == 0  # still yellow, and dark enough for white text

    Clinic.objects.filter(pk=aurora.clinic.pk).update(name="Nova Aurora")
    assert "Nova Aurora" in Visitor(shown["url"]).text
    assert error_of(api.put("booking-page", {"colour": "red"})) == (400, "validation_failed")
    assert api.put("booking-page", {**api.get("booking-page").json(), "enabled": False}).json()["colour"] == "#ffee00"
    assert Visitor(shown["url"]).status == 404


def test_service_plan_unit_and_professional_narrow_the_times_and_set_the_price(aurora, visitor, whatsapp):
    centre, south = (Location.objects.create(name=name, address=f"Rua {name}, 1") for name in ("Centro", "Sul"))
    exam = service("Ultrassom", price=300, preparation="Jejum de 8 horas.", intake="Tem pedido médico?")
    save_professional(aurora.doctor, services=[aurora.service, exam], hours=weekday_hours(location=centre))
    caio, _lia = (colleague(name, exam, location=south) for name in ("Dr. Caio", "Dra. Lia"))
    cover(exam, unimed := HealthPlan.objects.create(name="Unimed"), Decimal(40))
    choose_details(plan=["plan_card_number", "cpf"])

    bruna = visitor().follow("Ultrassom", "Unimed", "Sul")
    assert "Helena" not in bruna.text
    bruna.follow("Dr. Caio").pick(march(12, 15))
    assert all(part in bruna.text for part in ("Rua Sul, 1", "R$ 40,00", "Jejum de 8 horas.", "usa estes dados"))
    given = {"name": "bruna reis", "phone": "11 95555-0103", "plan_card_number": "0123-4", "answer_0": "Sim"}
    assert "Este CPF" in bruna.send(**given, cpf="111").text
    whatsapp.say(bruna.send(**given, cpf="529.982.247-25").whatsapp_text, by=BRUNA)

    visit = Appointment.objects.get()
    assert (visit.professional, visit.location, visit.health_plan, visit.price) == (caio, south, unimed, 40)
    record = visit.patient
    assert (record.name, record.cpf, record.plan_card_number) == ("Bruna Reis", "52998224725", "01234")
    assert (visit.source, visit.notes) == ("web", "Tem pedido médico? Sim")
    assert "Marcado pela página de agendamento R$ 40,00" in Staff(aurora.owner, language=None).read("reports/")
    assert "Particular" in visitor(f"?professional={caio.pk}").text  # his only service is not asked


def test_the_times_are_those_of_the_api_less_the_minimum_notice(aurora, api, visitor):
    aurora.book(march(11, 9))
    listed = api.get("availability", service=aurora.service.pk, **{"from": "2026-03-11", "to": "2026-03-16"})
    page = visitor()
    assert len(page.times) == len(listed.json()["results"]) + 8  # and today's afternoon
    assert not page.offers(march(11, 9)) + page.offers(march(10, 11, 30))
    between = f"?service={aurora.service.pk}&at={aurora.doctor.pk}-{march(12, 9, 10).timestamp():.0f}"
    assert visitor(between).status == 409
    assert page.follow("Outros dias").offers(march(17, 9))


def test_a_mangled_address_still_shows_a_page(visitor):
    for query in ("service=%00", "plan=9&q=%00", "at=1-99999999999999", "at=x", "from=9999-12-31", "from=0001-01-01"):
        assert visitor(f"?{query}&lang=xx").status in (200, 409), query


def test_an_age_limit_needs_the_birth_date_and_points_to_a_colleague(aurora, visitor, whatsapp):
    aurora.doctor.update(min_age=18)
    colleague("Dr. Caio", aurora.service).update(max_age=17)
    child = visitor().follow("Helena").ask_for(march(12, 15))
    assert (child.status, "obrigatório" in child.text) == (400, True)
    assert "só atende pacientes" in child.send(birth_date="2020-01-01").text
    child.follow("Dr. Caio").ask_for(march(12, 15), birth_date="2020-01-01")
    whatsapp.say(child.whatsapp_text, by=BRUNA)
    assert Appointment.objects.get().patient.age == 6


def test_a_birth_date_on_file_outranks_the_typed_one(aurora, visitor, whatsapp):
    aurora.service.update(min_age=18)
    aurora.marina.update(birth_date=march(1, 9).date().replace(year=2015))
    marina = visitor().ask_for(march(12, 15), "Marina Teles", MARINAS_PHONE, birth_date="1990-01-01")
    assert "Não conseguimos marcar" in whatsapp.say(marina.whatsapp_text)
    assert (booked(), "Nada foi marcado" in marina.open().text) == ([], True)


def test_as_in_a_chat_a_returning_patient_is_believed_and_so_is_the_record(aurora, visitor, whatsapp):
    aurora.service.update(price=200, first_visit_price=350, first_visit_minutes=60)
    aurora.book(march(12, 15, 30), notify=False)  # a first visit would not fit before it
    whatsapp.say(visitor().follow("Já veio antes").ask_for(march(12, 15)).whatsapp_text, by=BRUNA)
    whatsapp.say(visitor().follow("Primeira").ask_for(march(13, 9), "Marina Teles", MARINAS_PHONE).whatsapp_text)
    whatsapp.say(visitor().follow("Primeira").ask_for(march(13, 14), "Davi Reis").whatsapp_text, by=BRUNA)
    assert [visit.price for visit in Appointment.objects.filter(source="web").order_by("starts_at")] == [200, 200, 350]


def test_a_price_that_rose_before_the_proof_needs_a_yes(aurora, visitor, whatsapp):
    bruna = visitor().ask_for(march(12, 15))
    aurora.service.update(price=350)
    assert "350,00" in whatsapp.say(bruna.whatsapp_text, by=BRUNA)
    assert (booked(), "R$ 350,00" in bruna.open().text) == ([], True)
    assert "está marcado" in bruna.send(do="accept").text
    assert Appointment.objects.get().price == 350


def test_a_price_that_changed_under_an_open_form_is_shown_first(aurora, visitor, whatsapp):
    bruna = visitor().pick(march(12, 15))
    aurora.service.update(price=500)
    assert "O valor mudou" in bruna.send(name="Bruna Reis", phone="11955550103").text
    assert "Confirme seu telefone" in bruna.send().text


def test_a_deposit_is_shown_before_and_asked_for_after(aurora, visitor, whatsapp):
    set_policy(pix_key="clinica@example.com", pix_city="São Paulo")
    aurora.service.update(price=200, deposit=50)
    bruna = visitor().pick(march(12, 15))
    assert "sinal de R$ 50,00" in bruna.text
    said = whatsapp.say(bruna.send(name="Bruna Reis", phone="11955550103").whatsapp_text, by=BRUNA)
    assert all("br.gov.bcb.pix" in text.lower() for text in (said, bruna.open().text))
    assert Appointment.objects.get().status == "awaiting_deposit"


def test_with_nothing_free_the_waitlist_is_offered_after_the_same_proof(aurora, visitor, whatsapp):
    save_professional(aurora.doctor, hours=[])
    bruna = visitor().follow("lista de espera").send(name="Bruna Reis", phone="11955550103")
    assert not WaitlistEntry.objects.exists()
    assert "está na lista de espera" in whatsapp.say(bruna.whatsapp_text, by=BRUNA)
    assert (WaitlistEntry.objects.get().patient.name, "Você está na lista" in bruna.open().text) == ("Bruna Reis", True)


def test_the_page_and_the_confirmation_are_in_a_language_that_the_clinic_offers(visitor, whatsapp):
    offer_languages([])
    assert "Escolha um horário" in visitor("?lang=es").text
    offer_languages(["es"])
    bruna = visitor().follow("Español").ask_for(march(12, 15))
    assert "Confirme su teléfono" in bruna.post(do="edit").send().text
    assert "Vea o cambie esta cita" in whatsapp.say(bruna.whatsapp_text, by=BRUNA)
    assert Patient.objects.get(name="Bruna Reis").contact.language == "es"


def test_a_large_catalog_and_a_dense_agenda_stay_well_under_100_kb(aurora, visitor):
    many = Service.objects.bulk_create(Service(name=f"Ultrassonografia com Doppler {n:04}") for n in range(1000))
    always = [WorkingHours(weekday=day, start=time(0), end=time(23, 59)) for day in range(7)]
    aurora.service.update(duration_minutes=5)
    save_professional(aurora.doctor, services=[aurora.service, *many], hours=always)
    assert max(len(page.response.content) for page in (visitor(), visitor().follow("Consulta"))) < 50_000
    assert visitor("?q=doppler+0987").follow("0987").times


def test_a_long_list_begins_with_its_categories_and_is_searched_in_a_patients_words(aurora, visitor):
    parts = ["joelho", "ombro", "abdome", "crânio", "mão", "pé"]
    kinds = ["Ressonância", "Ultrassom"]
    exams = [Service.objects.create(name=f"{kind} de {part}", category=kind) for kind in kinds for part in parts]
    save_professional(aurora.doctor, services=[aurora.service, *exams])

    def listed(page):
        return re.findall(r"<li><a [^>]*>([^<]*)", page.response.text)

    assert listed(visitor()) == [*kinds, "Consulta"]
    assert len(listed(visitor().follow("Ultrassom"))) == len(parts)
    assert visitor().follow("Ultrassom", "ombro").times
    for typed, found in {
        "ressonancia do joelho": ["Ressonância de joelho"],
        "exame de ultrasom do abdômen": ["Ultrassom de abdome"],
        "ultrassonografia do pé": ["Ultrassom de pé"],
        "tomografia": [],
    }.items():
        assert listed(visitor(f"?q={typed}")) == found
