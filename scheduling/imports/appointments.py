"""Visits that were booked elsewhere. Nobody is told of them, and no deposit is asked."""

import re
from copy import copy
from datetime import timedelta
from typing import TypeVar

from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refusal
from common.text import fold
from scheduling.availability.need import Need, Slot
from scheduling.booking.reservations import claim_time, reserve
from scheduling.calendars.mirror import note_change
from scheduling.imports.records import ImportedAppointment
from scheduling.models import Appointment, Connector, Import, Patient, Professional, Service, Source
from scheduling.models.appointment import EXPECTED
from scheduling.notices.plan import plan_notices
from scheduling.payments.pricing import price_of

Named = TypeVar("Named", Professional, Service)
TITLE = re.compile(r"^(dra?|dr\(a\)|doutora?|doctor)(\.\s*|\s+)")


def takes_time(appointment: ImportedAppointment | None) -> bool:
    """History is only recorded. A visit that is still to come must fit the agenda."""
    return appointment is not None and appointment.status in EXPECTED and appointment.starts_at > timezone.now()


class AppointmentImporter:
    def __init__(self, job: Import) -> None:
        self.job = job
        self.professionals, self.services = list(Professional.objects.all()), list(Service.objects.all())
        self.is_elsewhere = Connector.objects.filter(enabled=True).exists()

    def draft(self, appointment: ImportedAppointment) -> Appointment:
        """An unsaved appointment for the row, with no patient yet."""
        professional = _named(self.professionals, appointment.professional, _("professional"))
        service = _named(self.services, appointment.service, _("service"))
        if appointment.starts_at > timezone.now() and appointment.status not in [
            *EXPECTED,
            Appointment.Status.CANCELLED,
        ]:
            raise Refusal(_("This visit is marked as over, but its date is in the future."))
        return Appointment(
            professional=professional,
            service=service,
            starts_at=appointment.starts_at,
            ends_at=appointment.starts_at + timedelta(minutes=appointment.minutes or service.duration_minutes),
            status=appointment.status,
            notes=appointment.notes,
            source=Source.IMPORT,
        )

    def claim(self, draft: Appointment, patient: Patient) -> tuple[Need, Slot]:
        if self.is_elsewhere:
            raise Refusal(_("The clinic's agenda is in another system, so future visits must be booked there."))
        service = copy(draft.service)
        service.duration_minutes = (draft.ends_at - draft.starts_at) // timedelta(minutes=1)
        need = Need.of(service, patient, first_visit=False, overbooks=self.job.overbooks)
        return need, claim_time(need, draft.professional, draft.starts_at)

    def book(self, draft: Appointment, need: Need, slot: Slot) -> None:
        draft.ends_at, draft.location, draft.in_arrival_order = slot.ends_at, slot.location, slot.places_left > 0
        draft.health_plan, draft.price = need.plan, price_of(need, draft.professional, draft.starts_at)
        if slot.seat is None:
            draft.overbooking_reason, draft.overbooked_by = _("Imported"), self.job.user
        draft.save()
        reserve(slot, draft)
        note_change(draft)
        if self.job.reminds:
            plan_notices(draft, None)


def _named(rows: list[Named], name: str, kind: str) -> Named:
    def plain(text: str) -> str:
        return TITLE.sub("", fold(text))

    if name:
        found = [row for row in rows if fold(row.name) == fold(name)]
        found = found or [row for row in rows if plain(row.name) == plain(name)]
    else:
        found = rows
    found = [row for row in found if row.active] or found
    if len(found) == 1:
        return found[0]
    if not name:
        raise Refusal(_("The row does not say which %(kind)s.") % {"kind": kind})
    text = _("More than one %(kind)s is called “%(name)s”.") if found else _("No %(kind)s here is called “%(name)s”.")
    raise Refusal(text % {"kind": kind, "name": name})
