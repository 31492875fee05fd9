from datetime import date, datetime

from scheduling.availability.need import Need, Slot
from scheduling.availability.planner import Planner
from scheduling.backends.base import Agenda, Times
from scheduling.booking import reservations
from scheduling.calendars.busy import refresh_before_proposal
from scheduling.models import Appointment, Professional


class LocalAgenda(Agenda):
    """Our own calendar. A slot that it books is locked, and `reservations.reserve` ties it to its visit."""

    keeps_our_hours = rolls_back = True

    def _times(self, need: Need, first_day: date, last_day: date) -> Times:
        return Planner(need, first_day, last_day)

    def hold(self, need: Need, slot: Slot, until: datetime, **owner: object) -> None:
        refresh_before_proposal([slot.professional])
        claimed = reservations.claim_time(need, slot.professional, slot.starts_at)
        if need.holder or owner:
            reservations.hold(claimed, need.holder, until, **owner)

    def book(self, need: Need, professional: Professional, starts_at: datetime) -> Slot:
        return reservations.claim_time(need, professional, starts_at)

    move = book

    def cancel(self, appointment: Appointment, *, by_clinic: bool) -> None:
        appointment.reservations.all().delete()
