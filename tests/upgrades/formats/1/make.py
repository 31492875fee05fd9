"""Makes this folder's used install. Its people and dialogues are model-written.

It imports the code of data format 1, not today's. Run it from a checkout of commit 3197001:

    bin/with-servers .venv/bin/python PATH/TO/make.py
"""

import os
import re
import sqlite3
import subprocess
import sys
import tempfile
from datetime import timedelta
from pathlib import Path

HERE = Path(__file__).resolve().parent
POSTGRESQL = os.environ.pop("DATABASE_URL")
DATA = tempfile.TemporaryDirectory()
os.environ.update(
    BALCAO_DATA_DIR=DATA.name,
    DJANGO_SETTINGS_MODULE="config.settings",
    ENCRYPTION_KEYS="dGhlLWtleS1vZi10aGUtdXBncmFkZS1maXh0dXJlcyE=",
    SECRET_KEY="the-secret-key-of-the-upgrade-fixtures",
    PRIVATE_HOSTS_ALLOWED="127.0.0.1",
    LOG_LEVEL="WARNING",
    REDIS_URL="",
)
sys.path.insert(0, os.getcwd())

import django

django.setup()

# ruff: noqa: E402
# isort: off
import psycopg
import time_machine
from django.apps import apps
from django.conf import settings
from django.contrib.admin.models import CHANGE, LogEntry
from django.contrib.auth.models import Group, Permission
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test.utils import setup_test_environment
from django_celery_beat import models as beat
from django_celery_beat.schedulers import DatabaseScheduler

from agents import models as agents
from agents.voice.models import PhoneCall, Voice
from channels_app import models as channels
from channels_app.consent import opt_out
from channels_app.desk import add_note
from channels_app.handoff import hand_off
from config.celery import app
from privacy.models import Retention
from scheduling import follow_ups, models as scheduling
from scheduling.calendars.feed import issue_feed
from scheduling.imports import jobs
from scheduling.patients import save_patient
from scheduling.statuses import cancel_appointment
from scheduling.waitlist.entries import join_waitlist
from tenants import models as tenants
from tenants.scope import all_clinics, clinic_scope
from tests.admin.staff import Staff, hire
from tests.agents.voice.line import Line
from tests.clock import START, Clock, march
from tests.fakes import google as fake_google
from tests.fakes.codechat import FakeCodeChat
from tests.fakes.receiver import Crm
from tests.files import picture, send_file
from tests.scheduling.calendars import steps
from tests.world import WhatsApp, make_clinic, set_policy

PEOPLE = ["Otávio Reis", "Rita Melo", "Davi Luz", "Lia Prado", "Nuno Sá", "Bia Costa", "Ivo Dias", "Eva Lins"]
PHONES = {name.split()[0]: f"+55119555502{place:02}" for place, name in enumerate(PEOPLE)}
PDF = {"base64": "JVBERi0xLjQgcHJlcGFybw==", "file_name": "preparo.pdf"}


def address(name):
    return f"{PHONES[name][1:]}@s.whatsapp.net"


def patient(name):
    return scheduling.Patient.objects.get(name__startswith=name)


def upload(text):
    job = scheduling.Import()
    jobs.upload(job, SimpleUploadedFile("pacientes.csv", text.encode()))
    return job


def live_a_morning(aurora, whatsapp, clock, google):
    """What is over by the time that the install stops."""
    for name, phone in zip(PEOPLE, PHONES.values(), strict=True):
        save_patient(scheduling.Patient(name=name), phone=phone)
    set_policy(pix_key="financeiro@aurora.example", pix_city="São Paulo", follows_up=True, waitlist_minutes=60)
    aurora.clinic.owner_phone = "+5511955550900"
    aurora.clinic.save()
    owner = Staff(aurora.owner)
    steps.connect(owner)
    calendar = google.add_calendar("Consultório", id="consultorio@calendar.example")
    google.add_event(calendar, march(13, 9), march(13, 10))
    steps.choose(owner, aurora.doctor, calendar)

    for text in ("oi", "1", "3", "sim"):
        whatsapp.say(text)
    send_file(whatsapp, "image", picture((16, 16)))
    whatsapp.say("oi", by=address("Eva"))
    opt_out(patient("Eva").contact, channels.ConsentSource.STAFF, by=aurora.owner)

    freed = aurora.book(march(12, 9), patient("Rita"), notify=False)
    for name in ("Nuno", "Lia"):
        join_waitlist(scheduling.WaitlistEntry(patient=patient(name), service=aurora.service, last_day=None))
    cancel_appointment(freed, by=scheduling.Source.STAFF)
    upload("nome;telefone\nTeo Braga;11955550300\n;11955550301\n")
    aurora.api.post("patients", {"name": "Sem Telefone"}, Idempotency_Key="once")
    removed = aurora.api.post("patients", {"name": "Removido"}).json()["id"]
    aurora.api.delete(f"patients/{removed}")
    clock.run(seconds=60)
    clock.beat()


def leave_work_queued(aurora, whatsapp, clock, crm):
    """No worker runs from here on."""
    aurora.api.post("webhooks", {"url": crm.url, "events": ["*"], "secret": crm.secret})
    scheduling.AlertRecipient.objects.create(name="Gerente", address="+5511955550901")
    aurora.book(march(12, 15), patient("Rita"))
    exam = scheduling.Service.objects.create(name="Exame", duration_minutes=30, price=250, deposit="50.5")
    aurora.doctor.services.add(exam)
    exam.refresh_from_db()
    aurora.book(march(13, 15), patient("Davi"), service=exam)
    cancel_appointment(aurora.book(march(12, 11), patient("Bia"), notify=False), by=scheduling.Source.STAFF)

    whatsapp.api_send("Seu resultado está pronto.")
    whatsapp.api_send(type="document", media=PDF)
    whatsapp.write("oi", by=address("Otávio"))
    whatsapp.write(
        "", by=address("Ivo"), messageType="documentMessage", content={"mediaKey": "a2V5", "mimetype": "text/plain"}
    )
    hand_off(whatsapp.chat(address("Eva")), "Quer falar com a recepção.")
    follow_ups.arm(patient("Bia").contact, "Bia Costa", {"goal": "book"})
    channels.Errand.objects.create(
        instance=whatsapp.instance, chat=whatsapp.chat(), kind="missed_call", key="call-1", due_at=clock.now
    )
    Line(aurora, "number-1").ring(PHONES["Ivo"]).tool("find_times", service="Consulta")
    upload("nome;telefone\nUma Reis;11955550302\n")
    scheduling.RemoteWrite.objects.create(digest="0" * 64, summary="Marcar Rita Melo", due_at=clock.now)


def fill_the_other_tables(aurora, whatsapp, clock):
    owner, doctor, chat = aurora.owner, aurora.doctor, whatsapp.chat()
    visit, later = scheduling.Appointment.objects.earliest("pk"), clock.now + timedelta(days=7)
    reply = chat.messages.filter(origin="agent").earliest("pk")
    member = hire(aurora, "recepcao")

    Retention.objects.get_or_create()
    Voice.objects.update_or_create(defaults={"greeting": "Clínica Aurora, bom dia!"})
    call = PhoneCall.objects.get()
    call.verified.add(patient("Ivo"))
    call.booked.add(visit)
    agents.Assistant.objects.update_or_create(defaults={"instructions": "Seja breve."})
    agents.MediaSettings.objects.update_or_create(defaults={"api_key": "transcriber-key"})
    step = {"id": "call_1", "name": "find_times", "arguments": '{"date_from": "2026-03-11"}', "result": "{}"}
    agents.ToolSteps.objects.create(message=reply, steps=[step])
    agents.Proposal.objects.create(
        user=owner, tool="cancel_visit", arguments={"visit": visit.pk}, read_back="Cancelar?", language="pt-br"
    )
    agents.ModelUsage.objects.create(
        chat=chat, model="m", input_tokens=1000, cached_tokens=200, output_tokens=30, cost="0.0012", duration_ms=900
    )

    place = scheduling.Location.objects.create(name="Centro", address="Rua das Flores, 100")
    plan = scheduling.HealthPlan.objects.create(name="Saúde Mais")
    scan = scheduling.Service.objects.create(name="Ultrassom", active=False)
    scan.resources.add(scheduling.Resource.objects.create(name="Sala 1", location=place))
    scheduling.Rate.objects.create(professional=doctor, service=scan, plan=plan, price="99.9")
    scheduling.TimeOff.objects.create(professional=doctor, starts_at=march(20, 9), ends_at=march(21, 9))
    scheduling.Holiday.objects.create(name="Padroeira", day=march(25, 9).date(), location=place)
    scheduling.EarlierPhone.objects.create(patient=patient("Otávio"), contact=patient("Ivo").contact)
    scheduling.Series.objects.create()
    scheduling.Connector.objects.create(url="https://agenda.invalid", secret="agenda-secret")
    scheduling.MessageText.objects.create(kind="rebooking", language="pt-br", text="{nome}, sentimos sua falta 💙")
    issue_feed(doctor)

    channels.Gateway.objects.create(name="Shared", base_url="https://shared.invalid", api_key="shared-key")
    channels.ContactAlias.objects.create(contact=chat.contact, value="123456789@lid")
    channels.QuickReply.objects.create(name="Endereço", text="Rua das Flores, 100.\nTem estacionamento.")
    channels.StaffPhone.objects.create(member=member, code="BALCAO-123456", code_expires_at=later)
    channels.Template.objects.create(
        instance=whatsapp.instance, purpose="other", name="aviso", parameters=[["", "text"]]
    )
    add_note(chat, "Prefere manhãs.", by=owner)

    tenants.FaqEntry.objects.create(question="Tem estacionamento?", answer="Sim.")
    tenants.Invitation.objects.create(email="nova@aurora.example", digest="1" * 64, invited_by=owner, expires_at=later)
    tenants.SecondFactor.objects.create(user=member.user, secret="JBSWY3DPEHPK3PXP", recovery_digests=["2" * 64])
    tenants.AttemptCount.objects.create(key="3" * 64, count=1, until=later)
    group = Group.objects.create(name="Recepção")
    group.permissions.add(Permission.objects.get(codename="view_patient"))
    member.user.groups.add(group)
    member.user.user_permissions.add(Permission.objects.get(codename="view_chat"))
    LogEntry.objects.log_actions(owner.pk, [doctor], CHANGE)

    DatabaseScheduler(app).sync()
    beat.SolarSchedule.objects.create(event="sunrise", latitude="-23.55", longitude="-46.63")
    beat.ClockedSchedule.objects.create(clocked_time=later)


def use_an_install():
    setup_test_environment()
    call_command("migrate", verbosity=0)
    with time_machine.travel(START, tick=False) as traveller, FakeCodeChat() as gateway:
        clock = Clock(traveller)
        with fake_google.FakeGoogle() as google, Crm(clock) as crm:
            settings.GOOGLE_CLIENT_ID, settings.GOOGLE_CLIENT_SECRET = fake_google.CLIENT_ID, fake_google.CLIENT_SECRET
            settings.GOOGLE_BASE_URL = google.url
            tenants.User.objects.create_superuser("admin", password="the-operators-password")
            aurora, _other = make_clinic("Clínica Aurora"), make_clinic("Clínica Boreal")
            whatsapp = WhatsApp(aurora.clinic, gateway, clock, "clinica-aurora", aurora.api)
            with clinic_scope(aurora.clinic):
                live_a_morning(aurora, whatsapp, clock, google)
                leave_work_queued(aurora, whatsapp, clock, crm)
                fill_the_other_tables(aurora, whatsapp, clock)
                whatsapp.instance.update(base_url="https://gateway.invalid")
                tenants.Webhook.objects.update(url="https://crm.invalid")
        print("Stopped at", clock.now)
    with all_clinics():
        empty = [model for model in apps.get_models(include_auto_created=True) if not model._base_manager.exists()]
    assert not empty, empty
    (HERE / "api-key.txt").write_text(aurora.api.client.defaults["HTTP_AUTHORIZATION"].split()[1] + "\n")


def manage(*arguments, **environment):
    subprocess.run([sys.executable, "manage.py", *arguments], env={**os.environ, **environment}, check=True)


def write_fixture():
    with sqlite3.connect(settings.DATABASES["default"]["NAME"]) as database:
        (HERE / "sqlite.sql").write_text("\n".join(database.iterdump()) + "\n")

    backup = HERE / "backup.zip"
    backup.unlink(missing_ok=True)
    manage("backup", backup)

    manage("restore", backup, DATABASE_URL=POSTGRESQL)
    with psycopg.connect(POSTGRESQL) as database:  # loading beat's schedule stamped it with the real time
        database.execute(
            "UPDATE django_celery_beat_periodictasks SET last_update = %s", [beat.PeriodicTasks.last_change()]
        )
    options = ["--rows-per-insert=1000", "--no-owner", "--no-privileges", "--no-comments"]
    dump = subprocess.run(["pg_dump", *options, POSTGRESQL], capture_output=True, text=True, check=True).stdout
    # Comments, and the lines that only psql or this version of the server understands.
    dump = re.sub(r"^(--|\\(un)?restrict |SET transaction_timeout).*\n", "", dump, flags=re.MULTILINE)
    (HERE / "postgresql.sql").write_text(re.sub(r";\n\n+", ";\n", dump).lstrip())


if __name__ == "__main__":
    use_an_install()
    write_fixture()
