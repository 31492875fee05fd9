"""A clinic chooses its languages, and translates its own texts into them."""

import pytest

from channels_app.models import Contact
from scheduling.models import Service
from tenants.scope import clinic_scope
from tests.clock import march
from tests.dashboard.staff import Staff
from tests.helpers import error_of
from tests.world import WhatsApp, make_clinic


@pytest.fixture
def owner(aurora):
    return Staff(aurora.owner)


@pytest.fixture
def page(aurora):
    aurora.service.update(preparation="Jejum de 8 horas.")
    aurora.marina.contact.update(language="es")
    return f"tenants/clinic/{aurora.clinic.pk}/translations/?language=es"


def test_a_us_clinic_has_no_portuguese_in_its_menu_or_its_texts(gateway, clock):
    maple = make_clinic("Maple", timezone="America/New_York", language="en")
    with clinic_scope(maple.clinic):
        assert WhatsApp(maple.clinic, gateway, clock, "maple").say("menu").endswith("Español")
    texts = Staff(maple.owner).get("scheduling/messagetext/").context["adminform"]
    assert [fieldset.name for fieldset in texts] == ["English", "Español"]


def test_the_owner_chooses_the_languages(aurora, owner, whatsapp):
    owner.save(f"tenants/clinic/{aurora.clinic.pk}/change/", patient_languages=["es"])
    assert aurora.api.get("clinic/languages").json() == {"language": "pt-br", "offered_languages": ["pt-br", "es"]}
    assert "English" not in whatsapp.say("menu")


def test_the_api_chooses_them_and_keeps_the_clinics_own(api):
    assert api.put("clinic/languages", {"offered_languages": ["en"]}).json()["offered_languages"] == ["pt-br", "en"]
    assert error_of(api.put("clinic/languages", {"offered_languages": ["fr"]})) == (400, "validation_failed")


def test_saving_a_contacts_page_neither_fixes_nor_undoes_a_recognised_language(aurora, owner, whatsapp):
    path = f"channels_app/contact/{aurora.marina.contact_id}/change/"
    opened = owner.form(path)
    whatsapp.say("hola")
    owner.post(path, {**opened, "name": "Marina T."})
    contact = Contact.objects.get(name="Marina T.")
    assert contact.language == "es"
    assert not contact.is_language_chosen


def test_a_translation_is_sent_until_its_original_changes(aurora, owner, whatsapp, clock, page):
    owner.save(page, **{f"service-{aurora.service.pk}-preparation": "Ayuno de 8 horas."})
    aurora.book(march(12, 15))
    clock.run()
    assert "Ayuno de 8 horas." in whatsapp.sent[-1]

    aurora.service.update(preparation="Jejum de 12 horas.")
    clock.jump_to(march(11, 16))
    assert "Jejum de 12 horas." in whatsapp.sent[-1]
    assert "no longer sent: Ayuno de 8 horas." in owner.read(page)


def test_a_translation_typed_on_a_stale_page_is_kept_and_not_sent(aurora, owner, page):
    opened = owner.form(page)
    aurora.service.update(preparation="Jejum de 12 horas.")
    owner.post(page, {**opened, f"service-{aurora.service.pk}-preparation": "Ayuno de 8 horas."})
    assert "no longer sent: Ayuno de 8 horas." in owner.read(page)


def test_a_stale_page_erases_no_translation(aurora, owner, page):
    opened = owner.form(page)
    owner.save(page, **{f"service-{aurora.service.pk}-preparation": "Ayuno de 8 horas."})
    owner.post(page, opened)
    assert "Ayuno de 8 horas." in owner.read(page)


def test_a_long_catalog_is_translated_a_page_at_a_time(aurora, owner, page):
    exams = [Service(name=f"Exame {number}", duration_minutes=15, preparation="Jejum.") for number in range(400)]
    on_page_two = Service.objects.bulk_create(exams)[49]
    assert "Save and see the next page" in owner.read(page)
    opened = owner.form(f"{page}&p=2")
    aurora.service.update(preparation="")  # which moves it to page one
    owner.post(f"{page}&p=3", {**opened, f"service-{on_page_two.pk}-preparation": "Ayuno."})
    assert Service.objects.get(pk=on_page_two.pk).translation("preparation", "es") == "Ayuno."
