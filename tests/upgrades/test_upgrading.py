"""An install that an earlier release left behind, opened by today's code."""

from decimal import Decimal
from io import StringIO

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone
from django_celery_beat.models import PeriodicTask

from agents.voice.models import PhoneCall
from channels_app.models import Chat, Contact, Instance
from config.celery import app
from dashboard.totals import triggers
from scheduling.availability.need import Need
from scheduling.availability.rules import providers_of
from scheduling.models import Appointment, Import, LinkedCalendar, Rate, WorkingHours
from scheduling.payments.pricing import price_of
from tenants.admin.pages import admin_url
from tenants.models import Clinic, ClinicOwned, Delivery
from tenants.scope import all_clinics, clinic_scope
from tests.clock import march
from tests.helpers import attention
from tests.upgrades.released import (
    BIA,
    DAVI,
    FORMATS,
    LIA,
    MANAGER,
    MARINA,
    OTAVIO,
    OWNER,
    RITA,
    differences,
    finds_an_old_message,
)
from tests.world import Api

# These are checked again and again, so they always have a next time.
POLLED = (Instance, LinkedCalendar)


@pytest.fixture
def upgraded(released, as_it_was_left):
    call_command("migrate", verbosity=0)
    return released


def unfinished():
    owned = (model for model in apps.get_models() if issubclass(model, ClinicOwned) and model not in POLLED)
    queues = (model for model in owned if hasattr(model, "due_at"))
    return [row for model in queues for row in model.objects.filter(due_at__isnull=False)]


def run_stored_schedule(clock, until):
    clock.traveller.move_to(max(until, timezone.now()))
    for entry in PeriodicTask.objects.filter(interval__isnull=False):
        app.send_task(entry.task)
    clock.run(seconds=90)


@pytest.mark.parametrize("each", FORMATS, ids=str)
def test_its_migrations_still_load_and_it_has_rows_in_every_table(each):
    loader = MigrationLoader(None)
    assert each.migrations <= set(loader.graph.nodes)
    written = each.members["rows.jsonl"].decode()
    models = loader.project_state(sorted(each.migrations)).apps.get_models()
    tables = [model._meta.label_lower for model in models if not model._meta.proxy]
    assert [table for table in tables if f'"model": "{table}"' not in written] == []


def test_everything_is_still_there_and_its_logins_and_keys_work(upgraded, client):
    assert differences(upgraded) == []
    assert triggers.are_installed()
    assert {entry.task for entry in PeriodicTask.objects.all()} - set(app.tasks) == set()

    api = Api(upgraded.api_key)
    assert finds_an_old_message(api)
    ids = [patient["id"] for patient in api.get("patients").json()["results"]]
    removed = max(ids) + 1
    assert api.post("patients", {"name": "Teo Braga"}).json()["id"] > removed
    client.cookies["sessionid"] = Session.objects.get().pk
    assert "Clínica Aurora" in client.get("/admin/").text
    with clinic_scope(Clinic.objects.get(name="Clínica Aurora")):
        rows = [row for model in (Chat, PhoneCall, Appointment) for row in model.objects.all()]
        rate = Rate.objects.get()
        rate.professional.services.add(rate.service)
        assert list(providers_of(rate.service, rate.plan)) == [rate.professional]
        assert price_of(Need(rate.service, plan=rate.plan), rate.professional) == Decimal("99.9")
        assert all(period.is_usual for period in WorkingHours.objects.all())
    assert {client.get(admin_url(row, "change", row.pk)).status_code for row in rows} == {200}


def test_new_fields_of_numbers_and_contacts_follow_from_the_old(released, as_it_was_left):
    with connection.cursor() as cursor:
        cursor.execute("UPDATE channels_app_contact SET phone = '+551133330000' WHERE id = 1")
        cursor.execute("UPDATE channels_app_instance SET provider = 'meta' WHERE provider = 'codechat'")
        changed = "provider = 'wts', jitter_ms = 0, debounce_ms = 4000"
        cursor.execute(f"UPDATE channels_app_instance SET {changed} WHERE provider = 'vapi'")
    call_command("migrate", verbosity=0)
    with all_clinics():
        found = Instance.objects.values_list("provider", "adapts_debounce", "min_interval_ms", "max_per_minute")
        assert set(found) == {("meta", True, 0, 1200), ("wts", False, 3000, 20)}
        assert Contact.objects.get(is_landline=True).pk == 1


def test_the_work_that_it_had_queued_is_finished(upgraded, outside, gateway, clock):
    crm, calendar = outside()
    events = set(Delivery.objects.values_list("event_id", flat=True))
    call_command("setup", stdout=StringIO())

    run_stored_schedule(clock, march(10, 10, 6))
    assert "Seu resultado está pronto." in gateway.texts(MARINA)
    assert [sent.body["attachment"][1] for sent in gateway.sent if "attachment" in sent.body] == [b"%PDF-1.4 preparo"]
    assert "Não conseguimos atender" in gateway.texts(MARINA)[-1]
    assert "Clínica Aurora" in gateway.texts(OTAVIO)[0]
    assert "está marcado" in gateway.texts(RITA)[0]
    assert "sinal de R$\xa050,50" in gateway.texts(DAVI)[0]
    assert "às 11h" in gateway.texts(LIA)[0]
    assert len(gateway.texts(MANAGER)) == 3
    assert events <= {body["id"] for body in crm.bodies}
    assert ("Rita", march(12, 15)) in calendar.agenda
    assert set(Import.objects.values_list("state", flat=True)) == {"ready"}
    assert "check_agenda" in attention()

    run_stored_schedule(clock, march(10, 12, 30))
    assert "Urgente" in gateway.texts(OWNER)[0]
    assert "Quer continuar?" in gateway.texts(BIA)[0]
    assert Appointment.objects.get(patient__name="Davi Luz").status == "cancelled"

    run_stored_schedule(clock, march(11, 15, 1))
    assert "Lembrete" in gateway.texts(RITA)[1]

    run_stored_schedule(clock, march(14, 10))
    assert unfinished() == []
