"""Whether an imported visit fits the agenda: for real, or in a preview's rehearsal."""

from collections import defaultdict
from copy import copy
from datetime import date, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common.errors import Refusal
from scheduling.availability.need import Need, Slot
from scheduling.booking.reservations import claim_time, occupy
from scheduling.imports.records import VisitRow
from scheduling.imports.saving.visits import Visit
from scheduling.models import Appointment, Connector, Import, Patient, Reservation


class Agenda:
    def __init__(self, job: Import) -> None:
        self.job, self.is_elsewhere = job, Connector.objects.filter(enabled=True).exists()

    def check_it_is_ours(self) -> None:
        if self.is_elsewhere:
            raise Refusal(_("The clinic's agenda is in another system, so future visits must be booked there."))

    def need_of(self, row: VisitRow, patient: Patient) -> Need:
        service = copy(row.service)
        service.duration_minutes = row.length // timedelta(minutes=1)
        return Need.of(service, patient, first_visit=False, overbooks=self.job.overbooks)


class Rehearsal(Agenda):
    """It holds the times that earlier rows would have taken or freed, and checks each new one among them."""

    def __init__(self, job: Import) -> None:
        super().__init__(job)
        self.taken: dict[date, dict[Visit, Slot]] = defaultdict(dict)
        self.freed: dict[date, set[int]] = defaultdict(set)

    def take(self, visit: Visit, row: VisitRow, patient: Patient) -> None:
        """Refuse as the import would. If `visit` has a time already, it is moved from there."""
        day, need = timezone.localdate(row.starts_at), self.need_of(row, patient)
        if visit.pk:
            need = Need.to_move(Appointment.objects.get(pk=visit.pk), overbooks=self.job.overbooks)
        with transaction.atomic():
            if self.freed[day]:
                Reservation.objects.filter(appointment__in=self.freed[day]).delete()
            occupy(slot for other, slot in self.taken[day].items() if other is not visit and _may_clash(slot, row))
            slot = claim_time(need, row.professional, row.starts_at)
            transaction.set_rollback(True)
        self.free(visit)
        self.taken[day][visit] = slot

    def free(self, visit: Visit) -> None:
        day = timezone.localdate(visit.here.starts_at)
        self.taken[day].pop(visit, None)
        self.freed[day] |= {visit.pk} if visit.pk else set()


def _may_clash(slot: Slot, row: VisitRow) -> bool:
    margin = max((room.cleaning for room in slot.rooms), default=timedelta(0)) + timedelta(hours=1)
    is_near = slot.starts_at - margin < row.starts_at + row.length and row.starts_at < slot.ends_at + margin
    return is_near and (bool(slot.rooms) or slot.professional == row.professional)
