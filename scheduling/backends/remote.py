"""An agenda that another system keeps. It owns hours, rooms and overlaps; the rules in `rules` still hold."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal

from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import AwareDatetime, BaseModel, Field

from common.errors import Conflict
from scheduling.availability import rules
from scheduling.availability.need import Need, Slot
from scheduling.backends import client
from scheduling.backends.base import Agenda, Times
from scheduling.errors import SlotTaken
from scheduling.models import Appointment, Connector, Patient, Professional, Service
from scheduling.models.appointment import ACTIVE
from scheduling.wording import spoken_time

Id = Annotated[str, Field(min_length=1, max_length=128, pattern=r"^[^\x00]+$", coerce_numbers_to_str=True)]
Moment = Annotated[AwareDatetime, Field(gt=datetime(2000, 1, 1, tzinfo=UTC), lt=datetime(2200, 1, 1, tzinfo=UTC))]
# The remote id of an appointment from Try it, which the other system never hears of.
NOT_THERE = "try-it"


class FreeTime(BaseModel):
    professional: Id
    starts_at: Moment


class FreeTimes(BaseModel):
    times: list[FreeTime]


class Record(BaseModel):
    id: Id


class Done(BaseModel):
    ok: Literal[True]


def code(row: Professional | Service) -> str:
    return row.external_id or str(row.pk)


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
        self.connector = connector

    def _times(self, need: Need, first_day: date, last_day: date) -> Times:
        people = {code(person): person for person in rules.candidates(need)}
        if not people or first_day > last_day:
            return _Listed(need, [])
        query = {**_what(need), "professionals": list(people), "from": str(first_day), "to": str(last_day)}
        answer, earliest = client.read(self.connector, "find_times", query, FreeTimes), rules.earliest_start(need)
        free = {(people.get(time.professional), time.starts_at.astimezone(UTC)) for time in answer.times}
        return _Listed(
            need,
            [
                Slot(person, start, start + need.duration)
                for person, start in free
                if person and start >= earliest and first_day <= timezone.localdate(start) <= last_day
            ],
        )

    def hold(self, need: Need, slot: Slot, until: datetime, **owner: object) -> None:
        """The other system holds nothing. If the time is gone by the yes, the patient is offered others."""

    def _patient_id(self, patient: Patient) -> str:
        facts = {
            "name": patient.name,
            "phone": patient.phone or None,
            "birth_date": patient.birth_date and str(patient.birth_date),
            "external_id": patient.external_id or None,
        }
        return client.read(self.connector, "find_or_create_patient", facts, Record).id

    def book(self, need: Need, professional: Professional, starts_at: datetime) -> Slot:
        slot = _of_age(need, _checked(need, professional, starts_at))
        assert need.patient is not None
        if need.patient.is_test:
            return slot._replace(remote_id=NOT_THERE)
        body = {"patient": self._patient_id(need.patient), **_what(need), **_when(slot)}
        summary = _("Book %(patient)s with %(professional)s, %(when)s") % _names(need, slot)
        return slot._replace(remote_id=client.write(self.connector, "book", body, Record, summary).id)

    def move(self, need: Need, professional: Professional, starts_at: datetime) -> Slot:
        slot = _of_age(need, _checked(need, professional, starts_at))
        assert need.moving is not None
        summary = _("Move %(patient)s to %(professional)s, %(when)s") % _names(need, slot)
        if need.moving.remote_id != NOT_THERE:
            client.write(self.connector, "move", {"appointment": need.moving.remote_id, **_when(slot)}, Done, summary)
        return slot._replace(remote_id=need.moving.remote_id)

    def cancel(self, appointment: Appointment) -> None:
        summary = _("Cancel %(visit)s") % {"visit": appointment}
        if appointment.remote_id != NOT_THERE:
            client.write(self.connector, "cancel", {"appointment": appointment.remote_id}, Done, summary)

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


def _of_age(need: Need, slot: Slot) -> Slot:
    return slot._replace(seat=None) if rules.overrides_age_limit(need, slot.professional, _day_of(slot)) else slot


def _day_of(slot: Slot) -> date:
    return timezone.localdate(slot.starts_at)


def _what(need: Need) -> dict[str, Any]:
    minutes, plan = int(need.duration.total_seconds() // 60), need.plan and need.plan.name
    return {"service": code(need.service), "duration_minutes": minutes, "health_plan": plan}


def _when(slot: Slot) -> dict[str, str]:
    return {"professional": code(slot.professional), "starts_at": timezone.localtime(slot.starts_at).isoformat()}


def _names(need: Need, slot: Slot) -> dict[str, object]:
    return {"patient": need.patient, "professional": slot.professional, "when": spoken_time(slot.starts_at)}
