"""Feegow behind the `Vendor` interface, and its writes."""

import json
from base64 import urlsafe_b64decode
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import BaseModel

from scheduling.backends.systems.base import Booking, Catalog, FreeTime, Person, Placed, Vendor, Visit, Wanted, unclear
from scheduling.backends.systems.feegow import patients
from scheduling.backends.systems.feegow.api import UNITS, Api
from scheduling.backends.systems.feegow.catalog import Units, read_catalog
from scheduling.backends.systems.feegow.formats import DAY_FIRST, Id
from scheduling.backends.systems.feegow.openings import Opening, find_openings
from scheduling.backends.systems.feegow.rooms import Rooms
from scheduling.backends.systems.feegow.visits import Visits
from scheduling.errors import AgendaRefused, AgendaUnavailable, SlotTaken, TokenRejected
from scheduling.models import RemoteStatus
from scheduling.models.connector import STANDING

BY_PATIENT, BY_PROFESSIONAL = 1, 2


class NewVisit(BaseModel):
    agendamento_id: Id


class Feegow(Vendor):
    name = "Feegow"

    @cached_property
    def _api(self) -> Api:
        return Api(self.connector.token)

    @cached_property
    def _rooms(self) -> Rooms:
        return Rooms(self._api, self.connector.notes.get("rooms", {}))

    @cached_property
    def _visits(self) -> Visits:
        return Visits(self._api, self._rooms)

    def account(self) -> str:
        self._api.get(UNITS, Units)
        with suppress(IndexError, KeyError, TypeError, ValueError):  # the token is a JWT that names its licence
            return str(json.loads(urlsafe_b64decode(self.connector.token.split(".")[1] + "=="))["licenseID"])[:40]
        return ""

    def catalog(self) -> Catalog:
        return read_catalog(self._api, self._rooms)

    def free_times(self, wanted: Wanted, professionals: list[str], first: date, last: date) -> list[FreeTime]:
        return [each.time for each in find_openings(self._api, self._rooms, wanted, professionals, first, last)]

    def person(self, patient_id: str) -> Person | None:
        return patients.read_person(self._api, patient_id)

    def patient_id(self, person: Person) -> str:
        return patients.find_or_create(self._api, person)

    def visits(self, first: date, last: date) -> list[Visit]:
        return self._visits.on_days(first, last)

    def visit(self, visit_id: str) -> Visit | None:
        return self._visits.by_id(visit_id)

    def book(self, booking: Booking, *, call_id: str) -> Placed:
        """Feegow has no key for a repeat. So after any failure, look whether this try or an earlier one got there."""
        try:
            return self._create(booking)
        except TokenRejected:
            raise
        except SlotTaken:  # perhaps by an earlier try, so a look that fails leaves it in doubt
            if placed := self._already_there(booking):
                return placed
            raise
        except AgendaUnavailable:
            with suppress(AgendaUnavailable):
                if placed := self._already_there(booking):
                    return placed
            raise

    def _create(self, booking: Booking) -> Placed:
        opening, plan = self._opening_for(booking), booking.wanted.plan
        theirs = self.connector.notes.get("specialties", {}).get(booking.professional, [])
        needed = self.connector.notes.get("needs", {}).get(booking.wanted.service, [])
        ids = {
            "local_id": opening.room,
            "paciente_id": booking.patient,
            "profissional_id": booking.professional,
            "procedimento_id": booking.wanted.service,
            "especialidade_id": min(theirs, key=lambda each: each not in needed, default=""),
            "convenio_id": plan,
        }
        # Under a plan the value must be 0, which Feegow does not check.
        money = {"plano": int(bool(plan)), "valor": 0 if plan else int((booking.price or 0) * 100)}
        numbers = {name: int(value) for name, value in ids.items() if value}
        made = self._api.post("appoints/new-appoint", NewVisit, **numbers, **money, **_when(booking))
        return Placed(made.agendamento_id, opening.time.unit)

    def _opening_for(self, booking: Booking) -> Opening:
        day = timezone.localdate(booking.starts_at)
        openings = find_openings(self._api, self._rooms, booking.wanted, [booking.professional], day, day)
        if at_that_time := [each for each in openings if each.time.starts_at == booking.starts_at]:
            return min(at_that_time)
        raise SlotTaken

    def _already_there(self, booking: Booking) -> Placed | None:
        day = timezone.localdate(booking.starts_at)
        asked = (booking.patient, booking.professional, booking.wanted.service, booking.starts_at)
        for visit in self._visits.on_days(day, day, booking.patient):
            is_the_same = (visit.patient, visit.professional, visit.service, visit.starts_at) == asked
            if is_the_same and visit.status in STANDING:
                return Placed(visit.id, visit.unit, visit.status)
        return None

    def move(self, visit_id: str, booking: Booking, *, call_id: str) -> Placed:
        visit = self.visit(visit_id)
        if visit is None:
            raise AgendaRefused(_("This visit is no longer in Feegow."))
        booking = replace(booking, patient=visit.patient)
        if visit.status not in STANDING:
            if placed := self._moved(visit, booking):  # by an earlier try
                return placed
            if visit.status != RemoteStatus.RESCHEDULED:
                raise AgendaRefused(_("This visit is no longer in Feegow."))
        if visit.professional != booking.professional:  # Feegow moves a visit only within one professional's agenda
            placed = self.book(booking, call_id=call_id)
            try:
                self.cancel(visit_id, booking.by_clinic, call_id=call_id)
            except AgendaRefused as refusal:
                raise unclear(str(refusal)) from refusal
            return placed
        if visit.starts_at != booking.starts_at:
            try:
                self._reschedule(visit_id, booking)
            except SlotTaken:  # perhaps by the same move, asked for twice at once
                since = self.visit(visit_id)
                if since != visit and (placed := self._moved(since, booking)):
                    return placed
                raise
        try:
            placed = self._moved(self.visit(visit_id), booking)
        except AgendaRefused as refusal:
            raise unclear(str(refusal)) from refusal
        if placed is None:
            raise unclear(_("It does not show the visit at the new time."))
        return placed

    def _reschedule(self, visit_id: str, booking: Booking) -> None:
        self._opening_for(booking)
        try:
            self._api.post("appoints/reschedule", Any, **_reason(visit_id, booking.by_clinic), **_when(booking))
        except AgendaRefused:
            raise
        except AgendaUnavailable:
            pass  # what is read next settles it

    def _moved(self, visit: Visit | None, booking: Booking) -> Placed | None:
        """No source says whether a moved visit keeps its id, so look for it both ways."""
        is_there = visit and (visit.professional, visit.starts_at) == (booking.professional, booking.starts_at)
        if visit and is_there and visit.status != RemoteStatus.CANCELLED:
            return Placed(visit.id, visit.unit, visit.status)
        return self._already_there(booking)

    def cancel(self, visit_id: str, by_clinic: bool, *, call_id: str) -> None:
        try:
            self._api.post("appoints/cancel-appoint", Any, **_reason(visit_id, by_clinic))
        except AgendaUnavailable as failure:
            with suppress(AgendaUnavailable):
                visit = self.visit(visit_id)
                if visit is None or visit.status == RemoteStatus.CANCELLED:
                    return
            raise failure

    def confirm(self, visit_id: str) -> None:
        self._api.post("appoints/confirm", Any, agendamento_id=int(visit_id))


def _when(booking: Booking) -> dict[str, str]:
    wall = timezone.localtime(booking.starts_at)
    return {"data": wall.strftime(DAY_FIRST), "horario": wall.strftime("%H:%M:%S")}  # the docs' `hora` is ignored


def _reason(visit_id: str, by_clinic: bool) -> dict[str, int]:
    if not visit_id.isdecimal():
        raise AgendaRefused(_("This visit is no longer in Feegow."))
    return {"agendamento_id": int(visit_id), "motivo_id": BY_PROFESSIONAL if by_clinic else BY_PATIENT}
