"""An agenda that another system keeps. It owns hours, rooms and overlaps; the rules in `rules` still hold."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta

from django.utils import timezone, translation
from django.utils.translation import gettext as _

from common.errors import Conflict
from common.wakeups import wake
from scheduling.availability import rules
from scheduling.availability.need import Need, Slot
from scheduling.availability.timelines import Taken, Timeline
from scheduling.backends import client
from scheduling.backends.base import Agenda, Times
from scheduling.backends.ids import TypedIds, VendorIds, person_of
from scheduling.backends.systems import system_of
from scheduling.backends.systems.base import Booking, Placed, Vendor, Wanted
from scheduling.errors import AgendaRefused, SlotTaken
from scheduling.models import (
    Appointment,
    Connector,
    Location,
    Patient,
    Professional,
    RemoteStatus,
    Reservation,
    Service,
)
from scheduling.models.appointment import ACTIVE, CHANGEABLE
from scheduling.models.connector import NOT_THERE
from scheduling.payments.pricing import price_of
from scheduling.wording import spoken_time
from tenants.clinics.hours import DAY, day_start
from tenants.scope import current_clinic


class _Listed:
    def __init__(self, need: Need, slots: list[Slot]) -> None:
        self.need = need
        self.slots = sorted(slots, key=lambda slot: (slot.starts_at, slot.professional.pk))

    def __iter__(self) -> Iterator[Slot]:
        return (slot for slot in self.slots if rules.is_of_age(self.need, slot.professional, _day_of(slot)))

    def at(self, person: Professional, starts_at: datetime) -> Slot:
        for slot in self.slots:
            if (slot.professional, slot.starts_at) == (person, starts_at):
                return _of_age(self.need, slot)
        raise SlotTaken


class RemoteAgenda(Agenda):
    def __init__(self, connector: Connector) -> None:
        self.system = system_of(connector)
        self.is_a_vendors = isinstance(self.system, Vendor)
        self.ids = VendorIds() if self.is_a_vendors else TypedIds()

    def _places(self, service: Service, people: Iterable[Professional]) -> set[tuple[int, int]]:
        if isinstance(self.ids, VendorIds):
            return self.ids.places(professional__in=people)
        return super()._places(service, people)

    def _times(self, need: Need, first_day: date, last_day: date) -> Times:
        people, wanted = self.ids.of(rules.candidates(need)), self._wanted(need, need.location)
        if not (people and wanted) or first_day > last_day:
            return _Listed(need, [])
        times = client.read(self.system.free_times, wanted, list(people), first_day, last_day)
        earliest, slots = rules.earliest_start(need), dict[tuple[str, datetime], Slot]()
        ours = _kept_here(list(people.values()), day_start(first_day), day_start(last_day + DAY))
        for code, starts_at, unit in sorted(times):
            person, start = people.get(code), starts_at.astimezone(UTC)
            if not (person and start >= earliest and first_day <= timezone.localdate(start) <= last_day):
                continue
            slot = Slot(person, start, start + need.duration, self.ids.units.get(unit))
            is_in_place = not slot.location or _place_of(need, person) in (None, slot.location)
            if is_in_place and ours[person.pk].is_free(start, slot.ends_at):
                slots.setdefault((code, start), slot)
        return _Listed(need, list(slots.values()))

    def _wanted(self, need: Need, location: Location | None) -> Wanted | None:
        """None if the other system does not have the service or the plan."""
        service, plan, unit = map(self.ids.of_one, (need.service, need.plan, location))
        is_known = service and (plan or not need.plan)
        return Wanted(service, need.duration // timedelta(minutes=1), plan, unit) if is_known else None

    def hold(self, need: Need, slot: Slot, until: datetime, **owner: object) -> None:
        """The other system holds nothing. If the time is gone by the yes, the patient is offered others."""

    def _patient_id(self, patient: Patient) -> str:
        remote_id = client.read(self.system.patient_id, person_of(patient, self.ids.of_patient(patient)))
        self.ids.remember(patient, remote_id)
        return remote_id

    def _booking(self, need: Need, slot: Slot) -> Booking:
        """With no patient yet, so that none is created there for a booking that is refused here."""
        person = slot.professional
        wanted, code = self._wanted(need, _place_of(need, person)), self.ids.of_one(person)
        if not (wanted and code):
            text = _("%(system)s does not have this professional, service or health plan.")
            raise AgendaRefused(text % {"system": self.system.name})
        ours = _kept_here([person], slot.starts_at, slot.ends_at)[person.pk]
        if not (need.overbooks or ours.is_free(slot.starts_at, slot.ends_at)):
            raise SlotTaken
        price = price_of(need, person, slot.starts_at) if need.price is None else need.price
        is_displaced = need.moving is not None and need.moving.status == Appointment.Status.DISPLACED
        return Booking("", wanted, code, slot.starts_at, price, by_clinic=is_displaced)

    def _placed(self, slot: Slot, placed: Placed) -> Slot:
        return slot._replace(remote_id=placed.id, remote_status=placed.status, location=self.ids.units.get(placed.unit))

    def book(self, need: Need, professional: Professional, starts_at: datetime) -> Slot:
        slot = _of_age(need, _checked(need, professional, starts_at))
        assert need.patient is not None
        if need.patient.is_test:
            return slot._replace(remote_id=NOT_THERE)
        self._refuse_repeat(patient=need.patient, professional=professional, starts_at=slot.starts_at)
        booking = replace(self._booking(need, slot), patient=self._patient_id(need.patient))
        with _in_staffs_language():
            summary = _("Book %(patient)s with %(professional)s, %(when)s") % _names(need, slot)
        placed = client.write(
            self.system.book, booking, summary=summary, patient_id=booking.patient, starts_at=slot.starts_at
        )
        self._refuse_repeat(remote_id=placed.id)
        return self._placed(slot, placed)

    def _refuse_repeat(self, **same: object) -> None:
        """A vendor answers a repeated booking with the visit that stands, which must not be recorded twice."""
        if self.is_a_vendors and Appointment.objects.filter(status__in=CHANGEABLE, **same).exists():
            raise SlotTaken

    def move(self, need: Need, professional: Professional, starts_at: datetime) -> Slot:
        slot = _of_age(need, _checked(need, professional, starts_at))
        assert need.moving is not None
        visit_id = need.moving.remote_id
        if visit_id == NOT_THERE:
            return slot._replace(remote_id=NOT_THERE)
        with _in_staffs_language():
            summary = _("Move %(patient)s to %(professional)s, %(when)s") % _names(need, slot)
        about = {"visit_id": visit_id, "patient_id": self.ids.of_patient(need.moving.patient), "starts_at": starts_at}
        booking = self._booking(need, slot)
        return self._placed(slot, client.write(self.system.move, visit_id, booking, summary=summary, **about))

    def cancel(self, appointment: Appointment, *, by_clinic: bool) -> None:
        with _in_staffs_language():
            visit_id, summary = appointment.remote_id, _("Cancel %(visit)s") % {"visit": appointment}
        if visit_id != NOT_THERE and appointment.remote_status != RemoteStatus.CANCELLED:
            client.write(self.system.cancel, visit_id, by_clinic, summary=summary, visit_id=visit_id)
            appointment.update(remote_status=RemoteStatus.CANCELLED)
        appointment.reservations.all().delete()

    def confirm(self, appointment: Appointment) -> None:
        if self.is_a_vendors and appointment.remote_status != RemoteStatus.CONFIRMED:
            wake("scheduling.syncing.tasks.write_confirmations", appointment.clinic_id)

    def copy(self, need: Need, professional: Professional, starts_at: datetime, remote_id: str) -> Slot:
        if Appointment.objects.filter(remote_id=remote_id, starts_at=starts_at, status__in=ACTIVE).exists():
            raise Conflict(_("This visit has already been copied."), field="remote_id")
        return _checked(need, professional, starts_at)._replace(remote_id=remote_id)


def _checked(need: Need, professional: Professional, starts_at: datetime) -> Slot:
    rules.bookable_day(starts_at)
    rules.check_not_too_soon(need, starts_at)
    if not rules.candidates(replace(need, professional=professional)):
        raise rules.why_not(need, professional)
    start = starts_at.astimezone(UTC)
    return Slot(professional, start, start + need.duration)


def _kept_here(people: list[Professional], start: datetime, end: datetime) -> dict[int, Timeline]:
    """The visits in our own calendar, which the other system does not know of and would book over."""
    taken: dict[int, list[Taken]] = {person.pk: [] for person in people}
    rows = Reservation.objects.filter(
        resource__in=[person.resource for person in people],
        ends_at__gt=start,
        starts_at__lt=end,
        appointment__remote_id="",
    )
    for person, starts_at, ends_at in rows.values_list("professional", "starts_at", "ends_at"):
        taken[person].append(Taken(starts_at, ends_at))
    return {person: Timeline(spans) for person, spans in taken.items()}


def _place_of(need: Need, professional: Professional) -> Location | None:
    """A visit that stays with its professional stays in its unit: a move there changes only the time."""
    is_staying = need.moving is not None and need.moving.professional_id == professional.pk
    return need.moving.location if need.moving and is_staying else need.location


def _of_age(need: Need, slot: Slot) -> Slot:
    return slot._replace(seat=None) if rules.overrides_age_limit(need, slot.professional, _day_of(slot)) else slot


def _day_of(slot: Slot) -> date:
    return timezone.localdate(slot.starts_at)


def _in_staffs_language() -> translation.override:
    """A write's summary is read by staff, whichever language the patient or the API is being answered in."""
    return translation.override(current_clinic().language)


def _names(need: Need, slot: Slot) -> dict[str, object]:
    return {"patient": need.patient, "professional": slot.professional, "when": spoken_time(slot.starts_at)}
