"""Making our copy of a visit agree with what a vendor's system shows.

Its desk owes none of our booking rules, and has spoken to the patient itself: nothing is refused, and no notice goes.
"""

from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from common.round_trips import with_round_trips
from scheduling.availability.need import Need, Slot
from scheduling.backends.client import forget_write
from scheduling.backends.systems.base import Vendor, Visit
from scheduling.booking import statuses
from scheduling.booking.appointments import placement_fields, record_move
from scheduling.booking.effects import record_change
from scheduling.booking.queries import lock_appointment
from scheduling.booking.reservations import lock_professionals, reserve
from scheduling.models import Appointment, Patient, RemotePatient, RemoteRecord, RemoteStatus, RemoteWrite, Source
from scheduling.models.appointment import CHANGEABLE
from scheduling.models.connector import STANDING
from scheduling.notices import follow_ups
from scheduling.notices.plan import plan_notices, recall_notices
from scheduling.payments.pricing import price_of
from scheduling.syncing.connection import copies, lock_connection
from scheduling.syncing.patients import patient_for
from scheduling.waitlist.freed import note_booked
from tenants.attention import ask_for_attention
from tenants.models import AttentionKind

Status = Appointment.Status
BY = Source.AGENDA
UNCONFIRMED = ["", RemoteStatus.BOOKED, RemoteStatus.RESCHEDULED]


class Directory:
    """Our rows, by the vendor's ids."""

    def __init__(self) -> None:
        links = list(RemoteRecord.objects.select_related("unit", "professional", "service", "plan"))
        self.units = {link.remote_id: link.unit for link in links if link.unit}
        self.professionals = {link.remote_id: link.professional for link in links if link.professional}
        self.services = {link.remote_id: link.service for link in links if link.service}
        self.plans = {link.remote_id: link.plan for link in links if link.plan}

    def slot_of(self, visit: Visit) -> Slot | None:
        """None if we could not say when, with whom or for what."""
        professional, service = self.professionals.get(visit.professional), self.services.get(visit.service)
        if not (professional and service and visit.starts_at):
            return None
        ends_at = visit.starts_at + timedelta(minutes=visit.minutes or service.duration_minutes)
        place = self.units.get(visit.unit)
        return Slot(professional, visit.starts_at, ends_at, place, remote_id=visit.id, remote_status=visit.status)

    def lacks_a_row_for(self, visit: Visit) -> bool:
        is_someone_new = visit.professional and visit.professional not in self.professionals
        return bool(is_someone_new or (visit.service and visit.service not in self.services))

    def details_of(self, visit: Visit, copy: Appointment) -> dict[str, object]:
        """Those that differ from the copy's. One that the vendor does not name is left as it is."""
        theirs = {
            "service": self.services.get(visit.service),
            "health_plan": self.plans.get(visit.plan),
            "location": self.units.get(visit.unit),
        }
        details: dict[str, object] = {
            name: row for name, row in theirs.items() if row and row.pk != getattr(copy, f"{name}_id")
        }
        if (price := self.private_price(visit)) and price != copy.price and not copy.health_plan_id:
            details["price"] = price
        return details

    def private_price(self, visit: Visit) -> Decimal | None:
        """Under a plan, the vendor's figure may be what the insurer pays."""
        return None if visit.plan in self.plans else visit.price


class Reading:
    """What the vendor answers from now on. A copy that changes here meanwhile is newer, and waits for the next one."""

    def __init__(self, vendor: Vendor, directory: Directory) -> None:
        self.vendor, self.directory, self.began_at = vendor, directory, timezone.now()
        self.written: set[int] = set()

    def is_new(self, visit: Visit, copy: Appointment | None) -> bool:
        """Whether it is a visit to come that no copy stands for."""
        if not visit.patient or (visit.starts_at and visit.starts_at <= timezone.now()):
            return False
        if copy is None:
            return visit.status in STANDING
        if copy.status == Status.CANCELLED:  # their desk may undo a cancellation that reached it
            return visit.status in STANDING and copy.remote_status == RemoteStatus.CANCELLED
        is_given_a_new_time = not copy.is_changeable and visit.starts_at != copy.starts_at  # after a no-show
        return is_given_a_new_time and visit.status in (*STANDING, RemoteStatus.RESCHEDULED)

    def has_changed(self, visit: Visit, copy: Appointment) -> bool:
        if not copy.is_changeable:
            return copy.status != Status.CANCELLED and visit.status != copy.remote_status
        differs = self._is_elsewhere(visit, copy) or self.directory.details_of(visit, copy)
        return bool(differs) or visit.status != copy.remote_status

    def _is_elsewhere(self, visit: Visit, copy: Appointment) -> bool:
        slot = self.directory.slot_of(visit)
        return slot is None or (slot.professional.pk, slot.starts_at) != (copy.professional_id, copy.starts_at)

    @with_round_trips
    @transaction.atomic
    def apply(self, visit_id: str, visit: Visit | None) -> bool:
        """`visit` is None if the vendor no longer has it. Return False if it stands there and cannot be copied."""
        ours = Q(visit_id=visit_id) | (Q(patient_id=visit.patient) if visit and visit.patient else Q())
        # The notes are read before the copy, because the transaction that records a write also deletes its note.
        if not lock_connection(self.vendor.connector) or RemoteWrite.objects.filter(ours).exclude(due_at=None).exists():
            return True
        if slot := visit and self.directory.slot_of(visit):
            lock_professionals(slot.professional)
        if copy := copies().filter(remote_id=visit_id).last():
            lock_appointment(copy)
            if copy.updated_at > self.began_at:
                return True
            if not (visit and self.is_new(visit, copy)):
                self._update(copy, visit)
        if visit and self.is_new(visit, copy) and not (slot and self._create(visit, slot)):
            return False
        self._settle_writes(visit_id, visit, ours)
        return True

    def _create(self, visit: Visit, slot: Slot) -> bool:
        patient = patient_for(self.vendor, visit.patient)
        if patient is None:
            return False
        if copies().filter(patient=patient, updated_at__gt=self.began_at).exclude(pk__in=self.written).exists():
            return True  # we may just have moved this very visit, which can give it another id
        same = {"professional": slot.professional, "starts_at": slot.starts_at, "status__in": CHANGEABLE}
        if copy := patient.appointments.filter(remote_id="", **same).first():  # the desk had entered it in both
            copy.update(remote_id=visit.id, remote_status=visit.status)
        else:
            copy = self._insert(visit, slot, patient)
        self.written.add(copy.pk)
        _mark(copy, visit, was="")
        return True

    def _insert(self, visit: Visit, slot: Slot, patient: Patient) -> Appointment:
        need = Need(self.directory.services[visit.service], patient, plan=self.directory.plans.get(visit.plan))
        copy = Appointment.objects.create(
            patient=patient,
            service=need.service,
            **placement_fields(slot, "", None),
            source=BY,
            health_plan=need.plan,
            price=self.directory.private_price(visit) or price_of(need, slot.professional, slot.starts_at),
        )
        reserve(slot, copy)
        plan_notices(copy, None)
        if patient.contact:
            follow_ups.disarm(patient.contact)
        note_booked(copy)
        record_change("created", copy, BY)
        return copy

    def _update(self, copy: Appointment, visit: Visit | None) -> None:
        was, is_owed_there = copy.remote_status, owes_confirmation(copy)
        if copy.status == Status.CANCELLED:
            return
        self.written.add(copy.pk)
        slot, is_elsewhere = visit and self.directory.slot_of(visit), not visit or self._is_elsewhere(visit, copy)
        if not copy.is_changeable:
            if visit and not is_elsewhere:
                _mark(copy, visit, was)
            return
        is_left_behind = visit and visit.status == RemoteStatus.RESCHEDULED != was and not is_elsewhere
        is_off = visit is None or visit.status == RemoteStatus.CANCELLED or is_left_behind
        if visit is None or slot is None or is_off or self._is_someone_elses(visit, copy):
            copy.update(remote_status=RemoteStatus.CANCELLED)  # first, so that the vendor is not asked to cancel it
            statuses.cancel_appointment(copy, by=BY, by_clinic=not (visit and visit.cancelled_by_patient))
        else:
            self._take_details(copy, visit)
            if is_elsewhere:
                record_move(copy, slot, by=BY, notify=False)
            _mark(copy, visit, was="" if is_elsewhere else was)
        if is_owed_there and copy.status in (Status.CANCELLED, Status.BOOKED):
            detail = _("The patient confirmed this visit, but it had been moved or cancelled there. Call them.")
            ask_for_attention(AttentionKind.CHECK_AGENDA, copy, detail)

    def _take_details(self, copy: Appointment, visit: Visit) -> None:
        details = self.directory.details_of(visit, copy)
        if not details:
            return
        copy.update(**details)
        if details.keys() & {"service", "health_plan"}:  # the old price was for something else
            ours = price_of(replace(Need.to_move(copy), moving=None), copy.professional, copy.starts_at)
            copy.update(price=self.directory.private_price(visit) or ours)
        recall_notices(copy.reminders.all())
        record_change("updated", copy, BY)

    def _is_someone_elses(self, visit: Visit, copy: Appointment) -> bool:
        if RemotePatient.objects.filter(remote_id=visit.patient, patient=copy.patient_id).exists():
            return False
        return not visit.patient or patient_for(self.vendor, visit.patient) != copy.patient

    def _settle_writes(self, visit_id: str, visit: Visit | None, ours: Q) -> None:
        """A write that got no clear answer turns out to have been made. Staff still have to tell the patient."""
        if visit and visit.status != RemoteStatus.CANCELLED:
            made = RemoteWrite.objects.filter(ours, starts_at=visit.starts_at).exclude(starts_at=None)
        else:
            made = RemoteWrite.objects.filter(visit_id=visit_id, starts_at=None)
        for note in made:
            if copy := copies().filter(remote_id=visit_id).last():
                detail = _("%(change)s: it was made there, and is now recorded here. The patient was not told.")
                # A move to a colleague is a booking and then a cancellation, and may have stopped between them.
                if note.visit_id != visit_id and copies().filter(remote_id=note.visit_id, status__in=CHANGEABLE):
                    detail = _("%(change)s: the new visit was made there. Cancel the old one, and tell the patient.")
                ask_for_attention(AttentionKind.CHECK_AGENDA, copy, detail % {"change": note.summary})
                forget_write(note)


def owes_confirmation(copy: Appointment) -> bool:
    return copy.status == Status.CONFIRMED and copy.remote_status in UNCONFIRMED


def _mark(copy: Appointment, visit: Visit, was: str) -> None:
    """Take the vendor's status, if it is not the one that it `was` known to have."""
    if copy.remote_status != visit.status:
        copy.update(remote_status=visit.status)
    if visit.status == was:
        return
    is_undone = was in statuses.MARKS and visit.status in STANDING
    if is_undone and copy.status in statuses.MARKS and copy.status != visit.status:
        statuses.reopen_appointment(copy, by=BY)
    if visit.status == RemoteStatus.CONFIRMED and copy.status == Status.AWAITING_DEPOSIT:
        copy.update(due_at=None)  # their desk may have taken the deposit, so the visit must not lapse
        ask_for_attention(AttentionKind.CHECK_DEPOSIT, copy, _("It was confirmed in the outside agenda."))
    if visit.status in statuses.MARKS and statuses.may_become(copy, Status(visit.status)):
        statuses.set_status(copy, Status(visit.status), by=BY)
