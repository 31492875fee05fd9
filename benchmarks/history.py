"""A clinic with a past in every table that grows. Ten times the size is ten times as long at the same pace."""

from datetime import timedelta
from typing import Any

from django.db.models import F, Model
from django.utils import timezone

from agents.models import AgentCall, ModelUsage
from agents.voice.models import PhoneCall
from benchmarks.chats import copy_for_each, fill_inbox
from benchmarks.clinics import BusyClinic, analyze
from channels_app.media.storage import keep
from channels_app.models import Chat, ConsentChange, Contact, Media, Message
from privacy.models import AuditEntry, ContactRecord, PatientRecord
from scheduling.catalog.records import save_service
from scheduling.models import (
    Appointment,
    GoogleAccount,
    LinkedCalendar,
    Location,
    MirroredEvent,
    Patient,
    Professional,
    Reminder,
    Service,
    TimeOff,
    WaitlistEntry,
)
from tenants.models import AttentionItem, Clinic, Delivery, User
from tenants.scope import clinic_scope
from tests.dashboard.rows import fill

PATIENTS = 10_000
DAYS = 70
LONG_CHAT = 1_000
OTHER_CLINICS = 100
BOOKED_AHEAD = timedelta(days=31)


def build(scale: int, booked_ahead: float = 0.5) -> tuple[User, dict[type[Model], Any]]:
    """Build the clinic, and return its owner and a row of each admin model.

    The chat, contact and patient have the longest past.
    """
    busy, days = BusyClinic(patients=PATIENTS * scale), DAYS * scale
    busy.fill(range(-days, 0), 0.75)
    busy.fill(range(31), booked_ahead)
    owner = User.objects.get(username=busy.username)
    Clinic.objects.bulk_create(Clinic(name=f"Clínica {number}") for number in range(OTHER_CLINICS * scale))
    with clinic_scope(busy.clinic):
        _spread_over(days)
        busy.professionals[-1].services.add(save_service(Service(name="Eletrocardiograma", duration_minutes=30)))
        chat = fill_inbox(owner, long_chat=LONG_CHAT * scale)
        rows = fill(busy, "Amanda")
        keep(Media.objects.get(), "file", b"%PDF-")
        Message.objects.filter(chat=rows[Chat]).update(chat=chat, instance=chat.instance)
        _add_what_each_appointment_left(rows, chat)
        _keep_off_the_agenda(rows)
        rows[Location].update(latitude=-23.56, longitude=-46.65)  # so that a caller can be sent its map
        patient = chat.contact.patients.get()
        rows |= {
            type(row): row
            for row in (
                *(chat, chat.instance, chat.contact, ContactRecord.objects.get(pk=chat.contact_id)),
                *(patient, PatientRecord.objects.get(pk=patient.pk), busy.professionals[0], busy.service),
            )
        }
    analyze()
    return owner, rows


def _spread_over(days: int) -> None:
    made = F("starts_at") - BOOKED_AHEAD
    Appointment.objects.update(created_at=made, updated_at=made)
    people: list[Any] = [Contact, Patient]
    for model in people:
        ids = list(model.objects.order_by("-pk").values_list("pk", flat=True))
        for day in range(days):
            some, at = ids[len(ids) * day // days : len(ids) * (day + 1) // days], timezone.now() - timedelta(day)
            model.objects.filter(pk__in=some).update(created_at=at, updated_at=at)


def _add_what_each_appointment_left(rows: dict[type[Model], Any], chat: Chat) -> None:
    appointments = Appointment.objects.filter(status=Appointment.Status.COMPLETED)
    appointments = appointments.annotate(
        contact_id=F("patient__contact"), chat_id=F("patient__contact__chats"), turn=F("pk") % 100
    )
    some, few = appointments.filter(turn__lt=10), appointments.filter(turn=0)
    when, patient, appointment = {"created_at": "other.starts_at"}, {"patient_id": "other.patient_id"}, "other.id"
    in_chat = {**when, "chat_id": "other.chat_id", "instance_id": str(chat.instance_id), "message_id": "NULL"}
    contact, settled = {"contact_id": "other.contact_id"}, {"due_at": "NULL"}
    span = {"starts_at": "other.starts_at", "ends_at": "other.ends_at"}
    left: list[tuple[Any, Any, dict[str, str]]] = [
        (AuditEntry, appointments, when | patient | contact),
        (ModelUsage, appointments, in_chat),
        (AgentCall, appointments, in_chat),
        (Reminder, appointments, settled | {"appointment_id": appointment, "outcome": "'queued'"}),
        (MirroredEvent, appointments, span | {"appointment_id": appointment, "change": "''"}),
        (Delivery, appointments, when | settled | {"status": "'delivered'"}),
        (PhoneCall, some, in_chat | {"vapi_id": "'past-' || other.id", "outcome": "'completed'"}),
        (AttentionItem, some, when | settled | {"subject_id": "other.chat_id", "resolved_at": "other.ends_at"}),
        (WaitlistEntry, some, when | patient | {"status": "'served'"}),
        (ConsentChange, few, when | contact | {"message_id": "NULL"}),
        (TimeOff, few, span | {"professional_id": "other.professional_id"}),
    ]
    for model, others, changed in left:
        original = rows.get(model) or model.objects.latest("pk")
        copy_for_each(model.objects.filter(pk=original.pk), others, changed)


def _keep_off_the_agenda(rows: dict[type[Model], Any]) -> None:
    """The admin's sample rows must neither be offered to a caller nor have us call Google."""
    rows[Professional].update(active=False)
    rows[Service].update(active=False)
    LinkedCalendar.objects.all().delete()
    GoogleAccount.objects.update(state=GoogleAccount.State.DISCONNECTED)
