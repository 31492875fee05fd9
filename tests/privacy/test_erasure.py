"""Erasure reaches whatever names the person, and says what it leaves."""

import json
import re
from itertools import cycle

import pytest
from django.apps import apps
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.db import models

from channels_app.contacts.consent import opt_in
from channels_app.models import Contact, ErasedOptOut
from common.fields import FoldedNameField
from common.text import fold
from privacy.models import AuditEntry
from scheduling.models import Import, Patient, Professional
from tenants.models import ClinicOwned, DayTotal
from tests.clinic_day.people import BRUNA, OTAVIO, patient
from tests.clock import march
from tests.dashboard.rows import fill
from tests.dashboard.staff import Forms, Staff, hire, words
from tests.privacy.test_privacy import everything
from tests.tenants.models.random_rows import BY_FIELD_TYPE

HER_PHONE = "+5511977770001"
SPELLINGS = [
    *("Inês de Sá", "INES SA", "ines_sa", "Sá, Inês", "Ine\u0302s  Sa\u0301"),
    *("(11) 97777-0001", "+55 11 97777 0001", "11977770001", "97777-0001", "551177770001"),
]


def preview(owner, row, kind="patient"):
    return owner.press(f"privacy/{kind}record/{row.pk}/erase/")


def confirm(owner, page, **changes):
    form = Forms(page.text).by_id["erase_form"]
    return owner.post(page.request["PATH_INFO"].removeprefix("/admin/"), {**form, **changes})


def some_row(model):
    """The table's last row, or a new one with only what it cannot do without."""
    if row := model._base_manager.order_by("pk").last():
        return row
    row = model()
    for field in model._meta.concrete_fields:
        if field.is_relation and not field.null and field.name != "clinic":
            setattr(row, field.name, some_row(field.related_model))
        elif not (field.null or field.primary_key or field.is_relation) and getattr(row, field.attname) is None:
            setattr(row, field.attname, BY_FIELD_TYPE.get(field.get_internal_type(), [{} if is_text(field) else 1])[0])
    row.save()
    return row


def is_text(field):
    return isinstance(field, models.CharField | models.TextField | models.JSONField) and not field.choices


def with_text(field, value, spellings):
    fitting = [each for each in spellings if len(each) + 6 <= (field.max_length or 99)]
    texts = [f"a {each} b c" for each in fitting]
    if isinstance(value, dict):
        return {**value, "anything": {"nested": texts}}
    if isinstance(value, list):
        return [*value, {"anything": " ".join(texts)}]
    return next(iter(texts), value) if field.max_length else " ".join(texts)


def test_she_is_in_every_text_field_and_then_in_none_nor_in_any_file(aurora, owner):
    her = patient("Inês de Sá", HER_PHONE)
    fill(aurora, "Amanda")
    owner.submit("scheduling/import/add/", file=SimpleUploadedFile("lista.csv", b"Nome\nINES DE SA\n"))
    Import.objects.update(state="ready", due_at=None)
    tables = [model for model in apps.get_models() if issubclass(model, ClinicOwned) and not model._meta.proxy]
    tables.remove(DayTotal)  # only counts and ids
    rows, first = [aurora.clinic, *map(some_row, tables)], cycle(range(len(SPELLINGS)))
    filled = set()
    for row in rows:
        for field in filter(is_text, row._meta.concrete_fields):
            at = next(first)
            if isinstance(row, Patient | Professional) and field.name == "name":
                at = len(SPELLINGS) - 1  # her phone: her name here would make a namesake, whose mentions stay
            value = with_text(field, getattr(row, field.attname), SPELLINGS[at:] + SPELLINGS[:at])
            if not isinstance(field, FoldedNameField):
                type(row)._base_manager.filter(pk=row.pk).update(**{field.attname: value})
                filled.add(type(row).__name__)

    def naming_her():
        files = {"folder": " ".join(each.read_text() for each in settings.MEDIA_ROOT.glob(f"{aurora.clinic.pk}/*/*"))}
        texts = {**everything(aurora.clinic), **files}
        return {name for name, text in texts.items() if re.search(r"(?<![a-z])ines|7777\D?0001", fold(text))}

    assert naming_her() >= filled | {"folder"}
    owner.press(f"privacy/patientrecord/{her.pk}/erase/", confirmed="1")
    assert naming_her() <= {"MonthlyUsage"}  # the operator's totals keep the clinic's name as it was billed


def test_the_owner_sees_each_passage_first_and_afterwards_what_remains(aurora, owner):
    maria, other = patient("Maria Silva", HER_PHONE), patient("Maria Silva Santos", OTAVIO)
    notes = ["Indicada por maria silva, (11) 97777-0001", "Maria Silva Santos, (21) 97777-0001", "Vem com Maria Silva"]
    visits = [aurora.book(march(12, 9 + at), other, notes=text) for at, text in enumerate(notes)]
    page = preview(owner, maria)
    assert "Indicada por maria silva" in words(page)
    assert "Santos, (21)" not in words(page)
    assert Patient.objects.filter(pk=maria.pk).exists()

    late = aurora.book(march(13, 9), other, notes="Irmã de Maria Silva")
    result = confirm(owner, page, goes=[f"scheduling.appointment:{visits[0].pk}:notes"])
    assert list(other.appointments.order_by("pk").values_list("notes", flat=True)) == [
        "Indicada por […], […]",
        *notes[1:],
        "Irmã de […]",
    ]
    assert words(result).count("Appointment: notes You chose to keep it.") == 1
    assert f"/appointment/{visits[2].pk}/" in result.text
    assert f"/appointment/{late.pk}/" not in result.text


def test_with_a_namesake_a_passage_stays_unless_it_has_her_phone_or_is_ticked(aurora, owner):
    maria, namesake = patient("Maria Silva", HER_PHONE), patient("Maria Silva", OTAVIO)
    for at, text in enumerate(["Maria Silva pediu recibo", "Maria Silva, 11 97777-0001"]):
        aurora.book(march(12, 9 + at), notes=text)
    result = words(confirm(owner, preview(owner, maria)))
    assert list(aurora.marina.appointments.order_by("pk").values_list("notes", flat=True)) == [
        "Maria Silva pediu recibo",
        "[…], […]",
    ]
    assert Patient.objects.get(pk=namesake.pk).name == "Maria Silva"
    assert "Someone else here has the same name" in result


def test_a_phone_that_stays_for_her_son_loses_her_name(aurora, owner):
    patient("Téo Lima")
    aurora.marina.contact.update(name="Marina Teles")
    assert "stays for the other patients" in words(confirm(owner, preview(owner, aurora.marina)))
    assert Contact.objects.get().name == ""
    assert "Marina" not in owner.read("privacy/auditentry/")


def test_an_opt_out_outlives_erasure_in_a_form_that_hides_the_phone(aurora, whatsapp, owner, tmp_path):
    whatsapp.say("SAIR")
    confirm(owner, preview(owner, aurora.marina))
    assert "955550101" not in json.dumps(everything(aurora.clinic))
    (tmp_path / "list").write_text("Nome;Celular\nMarina Teles;11 95555-0101\nBruna Reis;11 95555-0107")
    call_command("import_patients", tmp_path / "list", "--clinic", aurora.clinic.pk)
    (contact,) = Contact.objects.exclude(opted_out_at=None)
    assert contact.phone == "+5511955550101"
    opt_in(contact, "staff")
    assert not ErasedOptOut.objects.exists()


def test_an_erased_contact_who_had_opted_out_is_answered_and_still_opted_out(whatsapp, owner):
    whatsapp.say("SAIR", by=BRUNA)
    confirm(owner, preview(owner, whatsapp.chat(BRUNA).contact, "contact"))
    whatsapp.clock.shift(minutes=1)
    assert whatsapp.say("oi", by=BRUNA)
    assert whatsapp.chat(BRUNA).contact.opted_out_at


def test_each_request_has_a_reference_that_the_trail_finds(aurora, owner):
    exported = owner.press(f"privacy/patientrecord/{aurora.marina.pk}/export/")
    erased = words(confirm(owner, preview(owner, aurora.marina)))
    references = list(AuditEntry.objects.exclude(reference="").order_by("pk").values_list("reference", flat=True))
    assert references[0] in exported["Content-Disposition"]
    assert references[1] in erased
    found = owner.get("privacy/auditentry/", q=references[1].lower()).context["cl"].result_list
    assert [entry.action for entry in found] == ["erased"]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ({"user": "paula"}, ["Marina Teles", "Otávio Brandão"]),
        ({"user": "paula", "q": "otavio"}, ["Otávio Brandão"]),
        ({"user": "paula", "until": "2026-03-10"}, ["Marina Teles"]),
        ({"since": "2026-03-11", "user": ""}, ["Otávio Brandão"]),
        ({"since": "ontem"}, []),
    ],
)
def test_the_trail_is_filtered_by_user_patient_and_date(aurora, owner, clock, query, found):
    paula, otavio = Staff(hire(aurora, "paula").user), patient("Otávio Brandão", OTAVIO)
    for each in (aurora.marina, otavio):
        paula.read(f"scheduling/patient/{each.pk}/change/")
        clock.shift(days=1)
    entries = owner.get("privacy/auditentry/", **query).context["cl"].result_list
    assert sorted(entry.patient.name for entry in entries) == found
    assert {each.patient for each in owner.get("privacy/auditentry/", about=otavio.pk).context["cl"].result_list} == {
        otavio
    }
