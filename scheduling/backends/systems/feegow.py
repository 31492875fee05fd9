"""Feegow Clinic, through its public API. docs/contributor/agenda-vendors.md lists the facts and their sources."""

import json
import re
from base64 import urlsafe_b64decode
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache, cached_property
from typing import Annotated, Any, NamedTuple

import httpx2
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import BaseModel, BeforeValidator, Field, TypeAdapter, ValidationError

from common import http
from common.phones import InvalidNumber, is_landline, parse_phone, spellings_of
from common.text import fold, storable, words_in
from scheduling.backends.systems import base
from scheduling.backends.systems.base import (
    Booking,
    Catalog,
    Entry,
    FreeTime,
    Offer,
    Person,
    Placed,
    Vendor,
    Visit,
    Wanted,
    unclear,
)
from scheduling.errors import AgendaRefused, AgendaUnavailable, SlotTaken, TokenRejected
from scheduling.models import RemoteStatus
from scheduling.models.connector import STANDING
from tenants.clinics.hours import DAY, instant
from tenants.scope import current_clinic

DAY_FIRST = "%d-%m-%Y"
# A search of 180 days or more is refused, and less is known of the search for free times.
SEARCH_DAYS, FREE_TIME_DAYS = 170, 60
PAGE, USUAL_PAGE, MOST_PAGES = 200, 50, 1000
MOST_ON_A_PHONE = 50
BY_PATIENT, BY_PROFESSIONAL = 1, 2
MAIN_UNIT = NO_ROOM = "0"
CANCELLED_BY_PATIENT = "11"
STATUSES = {
    "1": RemoteStatus.BOOKED,
    "7": RemoteStatus.CONFIRMED,
    **dict.fromkeys(["2", "4", "5", "101", "103", "105"], RemoteStatus.ARRIVED),
    "3": RemoteStatus.COMPLETED,
    "6": RemoteStatus.NO_SHOW,
    "15": RemoteStatus.RESCHEDULED,
    **dict.fromkeys([CANCELLED_BY_PATIENT, "16", "22"], RemoteStatus.CANCELLED),
}
# A 409 says what it means only in its text. These match it folded.
NOT_FOUND = re.compile(r"nao existe|nao (foi )?encontrad|nenhum")
TAKEN = re.compile("ocupad")
CALLED_OFF = re.compile(r"cancel|desmarc")


def _keyed(value: Any) -> Any:
    """PHP writes a map as a list when it is empty, or when its keys count from 0."""
    return {str(place): each for place, each in enumerate(value)} if isinstance(value, list) else value


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [] if value in (None, "") else [value]


# Numbers come as numbers or as texts, and anything optional may be null.
Id = Annotated[str, Field(pattern=r"^\d{1,18}$", coerce_numbers_to_str=True)]
Text = Annotated[str, BeforeValidator(lambda value: " ".join(storable(str("" if value is None else value)).split()))]
Texts = Annotated[list[Text], BeforeValidator(_listed)]
Keyed = BeforeValidator(_keyed)


class Unit(BaseModel):
    unidade_id: Id
    nome_fantasia: Text = ""
    endereco: Text = ""
    numero: Text = ""
    complementos: Text = ""
    bairro: Text = ""


class Units(BaseModel):
    matriz: list[Unit] = []
    unidades: list[Unit] = []


class Room(BaseModel):
    id: Id
    unidade_id: Text = ""


class Specialty(BaseModel):
    especialidade_id: Text = ""


class Doctor(BaseModel):
    profissional_id: Id
    nome: Text = ""
    tratamento: Text = ""
    especialidades: Annotated[list[Specialty], BeforeValidator(_listed)] = []


class Procedure(BaseModel):
    procedimento_id: Id
    nome: Text = ""
    valor: Text = ""
    tempo: Text = ""
    especialidade_id: Texts = []
    permite_agendamento_online: Text = ""


class Insurer(BaseModel):
    convenio_id: Id
    nome: Text = ""


class Rooms(BaseModel):
    local_id: Annotated[dict[Id, Annotated[dict[date, list[time]], Keyed]], Keyed] = {}


class Schedule(BaseModel):
    profissional_id: Annotated[dict[Id, Rooms], Keyed] = {}


class Lock(BaseModel):
    date_start: Text = ""
    date_end: Text = ""
    time_start: Text = ""
    time_end: Text = ""
    professional_id: Text = ""
    week_day: Texts = []
    units: Texts = []


class Row(BaseModel):
    agendamento_id: Id
    status_id: Text = ""
    data: Text = ""
    horario: Text = ""
    duracao: Text = ""
    paciente_id: Text = ""
    profissional_id: Text = ""
    procedimento_id: Text = ""
    convenio_id: Text = ""
    unidade_id: Text = ""
    local_id: Text = ""


class StatusName(BaseModel):
    id: Id
    status: Text = ""


class Listed(BaseModel):
    patient_id: Id
    nome: Text = ""


class Documents(BaseModel):
    cpf: Text = ""


class Record(BaseModel):
    nome: Text
    nascimento: Text = ""
    celulares: Texts = []
    telefones: Texts = []
    email: Texts = []
    documentos: Annotated[Documents | None, Keyed] = None


class NewPatient(BaseModel):
    paciente_id: Id


class NewVisit(BaseModel):
    agendamento_id: Id


class Opening(NamedTuple):
    time: FreeTime
    room: str


class NotFound(AgendaRefused):
    pass


class Feegow(Vendor):
    name = "Feegow"

    def account(self) -> str:
        self._get("company/list-unity", Units)
        with suppress(IndexError, KeyError, TypeError, ValueError):  # the token is a JWT that names its licence
            return str(json.loads(urlsafe_b64decode(self.connector.token.split(".")[1] + "=="))["licenseID"])[:40]
        return ""

    # The catalog

    def catalog(self) -> Catalog:
        company = self._get("company/list-unity", Units)
        units = [*company.matriz, *company.unidades]
        doctors, procedures = self._list("professional/list", Doctor, ativo=1), self._list("procedures/list", Procedure)
        staff = {
            unit.unidade_id: self._list("professional/list", Doctor, ativo=1, unidade_id=unit.unidade_id)
            for unit in units
        }
        return Catalog(
            units=[_unit_entry(unit) for unit in units],
            professionals=[
                Entry(each.profissional_id, {"name": f"{each.tratamento} {each.nome}".strip(), "active": True})
                for each in doctors
            ],
            services=[_service_entry(procedure) for procedure in procedures],
            plans=[
                Entry(each.convenio_id, {"name": each.nome, "active": True})
                for each in self._list("insurance/list", Insurer)
            ],
            offers={doctor.profissional_id: self._offer_of(doctor, staff) for doctor in doctors},
            notes={
                "rooms": self._rooms,
                "specialties": {each.profissional_id: _specialties_of(each) for each in doctors},
                "needs": {each.procedimento_id: each.especialidade_id for each in procedures if each.especialidade_id},
            },
        )

    def _offer_of(self, doctor: Doctor, staff: dict[str, list[Doctor]]) -> Offer:
        whose, specialties = {"profissional_id": doctor.profissional_id}, set(_specialties_of(doctor))
        return Offer(
            prices={
                each.procedimento_id: _price(each.valor)
                for each in self._list("procedures/list", Procedure, **whose)
                if not any(each.especialidade_id) or specialties & set(each.especialidade_id)
            },
            plans=[each.convenio_id for each in self._list("professional/insurance", Insurer, **whose)],
            units=[
                unit
                for unit, doctors in staff.items()
                if any(each.profissional_id == doctor.profissional_id for each in doctors)
            ],
        )

    @cached_property
    def _rooms(self) -> dict[str, str]:
        return {room.id: room.unidade_id or MAIN_UNIT for room in self._list("company/list-local", Room)}

    def _unit_of(self, room: str) -> str:
        known = {"": MAIN_UNIT, NO_ROOM: MAIN_UNIT, **self.connector.notes.get("rooms", {})}
        return known[room] if room in known else self._rooms.get(room, "")

    # Free times

    def free_times(self, wanted: Wanted, professionals: list[str], first: date, last: date) -> list[FreeTime]:
        spans = _spans(first, last, FREE_TIME_DAYS)
        return [opening.time for span in spans for opening in self._openings(wanted, professionals, *span)]

    def _openings(self, wanted: Wanted, professionals: list[str], first: date, last: date) -> list[Opening]:
        query = {
            "tipo": "P",
            "procedimento_id": wanted.service,
            **_between(first, last),
            "unidade_id": wanted.unit,  # 0 is the main unit, and none is every unit
            "convenio_id": wanted.plan,
            "profissional_id": "" if professionals[1:] else professionals[0],
        }
        schedule = Schedule()
        with suppress(NotFound):
            schedule = self._get("appoints/available-schedule", Annotated[Schedule, Keyed], **query)
        found = [
            Opening(FreeTime(doctor, instant(day, clock, current_clinic().zone), self._unit_of(room)), room)
            for doctor, rooms in schedule.profissional_id.items()
            for room, days in rooms.local_id.items()
            for day, clocks in days.items()
            for clock in clocks
            if doctor in professionals and first <= day <= last
        ]
        # The schedule still lists the times that the desk has blocked.
        locks = self._list("lock/list", Lock, date_start=str(first), date_end=str(last)) if found else []
        return [each for each in found if not any(_blocks(lock, each.time, wanted.minutes) for lock in locks)]

    def _opening_for(self, booking: Booking) -> Opening:
        day = timezone.localdate(booking.starts_at)
        openings = self._openings(booking.wanted, [booking.professional], day, day)
        if at_that_time := [each for each in openings if each.time.starts_at == booking.starts_at]:
            return min(at_that_time)
        raise SlotTaken

    # Patients

    def person(self, patient_id: str) -> Person | None:
        try:
            record = self._get("patient/search", Record, paciente_id=patient_id)
        except NotFound:
            return None
        phones = dict.fromkeys(filter(None, map(_phone, [*record.celulares, *record.telefones])))
        return Person(
            record.nome,
            tuple(sorted(phones, key=is_landline)),
            _day(record.nascimento),
            cpf=re.sub(r"\D", "", record.documentos.cpf) if record.documentos else "",
            email=next(filter(None, record.email), ""),
            id=patient_id,
        )

    def patient_id(self, person: Person) -> str:
        if person.id and self.person(person.id):  # their desk may have merged the record into another
            return person.id
        holders = self._patients(cpf=person.cpf) if person.cpf else []
        spellings = sorted({_national(each) for phone in person.phones for each in spellings_of(phone)})
        listed = [*holders, *(each for phone in spellings for each in self._patients(telefone=phone))]
        first_name = words_in(person.name)[:1]
        for namesake in dict.fromkeys(each.patient_id for each in listed if words_in(each.nome)[:1] == first_name):
            if (theirs := self.person(namesake)) and person.is_on_file_as(theirs):
                return namesake
        record = {
            "nome_completo": person.name,
            "nome_paciente": person.name,
            "celular": _national(person.phones[0]) if person.phones else "",
            "data_nascimento": str(person.birth_date or ""),
            "email": person.email,
            # With a CPF that is on file, Feegow would answer with that other record.
            "cpf": "" if holders else person.cpf,
        }
        return self._post("patient/create", NewPatient, **record).paciente_id

    def _patients(self, **only: str) -> list[Listed]:
        return self._list("patient/list", Listed, limit=MOST_ON_A_PHONE, offset=0, **only)

    # Reading visits

    def visits(self, first: date, last: date) -> list[Visit]:
        return [self._visit(row) for span in _spans(first, last, SEARCH_DAYS) for row in self._rows(*span)]

    def _rows(self, first: date, last: date, **only: str) -> list[Row]:
        """`start` is how many to skip, and `offset` the size of a page. Feegow may cap that, or ignore both."""
        rows: dict[str, Row] = {}
        query, start = {**_between(first, last), "list_procedures": 1, "offset": PAGE, **only}, 0
        for _page in range(MOST_PAGES):
            page, before = self._list("appoints/search", Row, start=start, **query), len(rows)
            rows |= {row.agendamento_id: row for row in page}
            if len(page) < USUAL_PAGE or len(rows) == before:
                return list(rows.values())
            start += len(page)
        raise unclear(_("Its list of visits has no end."))

    def visit(self, visit_id: str) -> Visit | None:
        rows = self._list("appoints/search", Row, agendamento_id=visit_id)
        return next((self._visit(row) for row in rows if row.agendamento_id == visit_id), None)

    def _visit(self, row: Row) -> Visit:
        day, clock = _day(row.data), _clock(row.horario)
        patient, doctor, procedure, plan = (
            each if each != "0" else ""
            for each in (row.paciente_id, row.profissional_id, row.procedimento_id, row.convenio_id)
        )
        return Visit(
            row.agendamento_id,
            STATUSES.get(row.status_id) or self._own_statuses.get(row.status_id, RemoteStatus.BOOKED),
            patient,
            doctor,
            procedure,
            starts_at=instant(day, clock, current_clinic().zone) if day and clock is not None else None,
            minutes=_minutes(row.duracao),
            unit=row.unidade_id or self._unit_of(row.local_id),
            plan=plan,
            cancelled_by_patient=row.status_id == CANCELLED_BY_PATIENT,
        )

    @cached_property
    def _own_statuses(self) -> dict[str, RemoteStatus]:
        """A licence may have statuses that the docs do not list. Those that call a visit off say so."""
        named = self._list("appoints/status", StatusName)
        return {each.id: RemoteStatus.CANCELLED for each in named if CALLED_OFF.search(fold(each.status))}

    # Writing visits

    def book(self, booking: Booking, *, call_id: str) -> Placed:
        """Feegow has no key for a repeat. So after any failure, look whether this try or an earlier one got there."""
        try:
            return self._create(booking)
        except TokenRejected:
            raise
        except (SlotTaken, AgendaUnavailable):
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
        made = self._post("appoints/new-appoint", NewVisit, **numbers, **money, **_when(booking))
        return Placed(made.agendamento_id, opening.time.unit)

    def _already_there(self, booking: Booking) -> Placed | None:
        day = timezone.localdate(booking.starts_at)
        asked = (booking.patient, booking.professional, booking.wanted.service, booking.starts_at)
        for visit in map(self._visit, self._rows(day, day, paciente_id=booking.patient)):
            if (
                visit.patient,
                visit.professional,
                visit.service,
                visit.starts_at,
            ) == asked and visit.status in STANDING:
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
            self._opening_for(booking)
            try:
                self._post("appoints/reschedule", Any, **_reason(visit_id, booking.by_clinic), **_when(booking))
            except AgendaRefused:
                raise
            except AgendaUnavailable:
                pass  # what is read next settles it
        try:
            placed = self._moved(self.visit(visit_id), booking)
        except AgendaRefused as refusal:
            raise unclear(str(refusal)) from refusal
        if placed is None:
            raise unclear(_("It does not show the visit at the new time."))
        return placed

    def _moved(self, visit: Visit | None, booking: Booking) -> Placed | None:
        """No source says whether a moved visit keeps its id, so look for it both ways."""
        is_there = visit and (visit.professional, visit.starts_at) == (booking.professional, booking.starts_at)
        if visit and is_there and visit.status != RemoteStatus.CANCELLED:
            return Placed(visit.id, visit.unit, visit.status)
        return self._already_there(booking)

    def cancel(self, visit_id: str, by_clinic: bool, *, call_id: str) -> None:
        try:
            self._post("appoints/cancel-appoint", Any, **_reason(visit_id, by_clinic))
        except AgendaUnavailable as failure:
            with suppress(AgendaUnavailable):
                visit = self.visit(visit_id)
                if visit is None or visit.status == RemoteStatus.CANCELLED:
                    return
            raise failure

    def confirm(self, visit_id: str) -> None:
        self._post("appoints/confirm", Any, agendamento_id=int(visit_id))

    # HTTP

    def _list(self, path: str, shape: Any, **query: Any) -> list[Any]:
        try:
            return self._get(path, list[shape], **query)
        except NotFound:
            return []

    def _get(self, path: str, shape: Any, **query: Any) -> Any:
        return self._call("GET", path, shape, params=_filled(query))

    def _post(self, path: str, shape: Any, **body: Any) -> Any:
        return self._call("POST", path, shape, json=_filled(body))

    def _call(self, method: str, path: str, shape: Any, **request: Any) -> Any:
        headers = {"x-access-token": self.connector.token, "Accept": "application/json"}
        try:
            response = http.client(trusted=True).request(
                method, f"{settings.FEEGOW_BASE_URL}/{path}", headers=headers, timeout=base.TIMEOUT_SECONDS, **request
            )
        except httpx2.HTTPError as error:
            raise unclear(http.explain(error)) from error
        try:
            return _adapter(shape).validate_python(_content_of(response))
        except ValidationError as error:
            raise unclear(error) from None  # its text holds the patient's details


def _content_of(response: httpx2.Response) -> Any:
    status, body = response.status_code, None
    if status in (401, 403):
        raise TokenRejected(_("Feegow does not accept the token. Ask Feegow's master user for a new one."))
    with suppress(ValueError):
        body = response.json()
    if status == 200 and isinstance(body, list):  # the older docs show some lists with no envelope
        return body
    if not isinstance(body, dict) or status not in (200, 409, 422):
        raise unclear(f"HTTP {status}")
    if status == 200 and body.get("success") is True:
        return body.get("content")
    if status == 200 and body.get("success") is not False:
        raise unclear(_("Invalid field: %(field)s") % {"field": "success"})
    # A 422 has no envelope: it maps each field to its complaints.
    said = body.get("content") or body.get("message") or "; ".join(f"{name}: {why}" for name, why in body.items())
    reason = storable(str(said))[:300]
    if status != 422 and TAKEN.search(fold(reason)):
        raise SlotTaken
    refusal = NotFound if status != 422 and NOT_FOUND.search(fold(reason)) else AgendaRefused
    raise refusal(_("Feegow refused: %(reason)s") % {"reason": reason})


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _filled(values: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value != ""}


def _spans(first: date, last: date, days: int) -> Iterator[tuple[date, date]]:
    while first <= last:
        yield first, min(last, first + DAY * (days - 1))
        first += DAY * days


def _between(first: date, last: date) -> dict[str, str]:
    return {"data_start": first.strftime(DAY_FIRST), "data_end": last.strftime(DAY_FIRST)}


def _when(booking: Booking) -> dict[str, str]:
    wall = timezone.localtime(booking.starts_at)
    return {"data": wall.strftime(DAY_FIRST), "horario": wall.strftime("%H:%M:%S")}  # the docs' `hora` is ignored


def _reason(visit_id: str, by_clinic: bool) -> dict[str, int]:
    if not visit_id.isdecimal():
        raise AgendaRefused(_("This visit is no longer in Feegow."))
    return {"agendamento_id": int(visit_id), "motivo_id": BY_PROFESSIONAL if by_clinic else BY_PATIENT}


def _blocks(lock: Lock, free: FreeTime, minutes: int) -> bool:
    start = timezone.localtime(free.starts_at)
    day, units, weekdays = start.date(), set(filter(None, lock.units)), set(filter(None, lock.week_day))
    if lock.professional_id not in ("", "0", free.professional) or (units and free.unit not in units):
        return False
    first, last = _day(lock.date_start), _day(lock.date_end)
    # No source says whether 1 is Sunday or Monday, so a day is blocked if either reading blocks it.
    is_that_weekday = not weekdays or bool(weekdays & {str(day.isoweekday()), str(day.isoweekday() % 7 + 1)})
    if not (first and first <= day <= (last or first) and is_that_weekday):
        return False
    opens, closes = _clock(lock.time_start) or time.min, _clock(lock.time_end)
    is_over = closes is not None and time.min < closes <= start.time()  # 00:00 is the end of the day
    return not is_over and start + timedelta(minutes=minutes) > datetime.combine(day, opens, start.tzinfo)


def _unit_entry(unit: Unit) -> Entry:
    address = ", ".join(filter(None, [unit.endereco, unit.numero, unit.complementos, unit.bairro]))
    return Entry(unit.unidade_id, {"name": unit.nome_fantasia, "address": address[:300]})


def _service_entry(procedure: Procedure) -> Entry:
    values = {
        "name": procedure.nome,
        "price": _price(procedure.valor),
        "duration_minutes": _minutes(procedure.tempo),
        "active": procedure.permite_agendamento_online not in ("False", "0", "N"),
    }
    return Entry(procedure.procedimento_id, values)


def _specialties_of(doctor: Doctor) -> list[str]:
    return [each.especialidade_id for each in doctor.especialidades if each.especialidade_id.isdecimal()]


def _price(cents: str) -> Decimal | None:
    """A procedure with no price has 0, which must not be quoted as free."""
    if not re.fullmatch(r"\d{1,9}(\.\d+)?", cents):
        return None
    return (Decimal(cents) / 100).quantize(Decimal("0.01")) or None


def _minutes(length: str) -> int | None:
    """From "30" or "00:30:00"."""
    clock = _clock(length) if ":" in length else None
    minutes = clock.hour * 60 + clock.minute if clock else int(length) if re.fullmatch(r"\d{1,4}", length) else 0
    return minutes if 5 <= minutes <= 12 * 60 else None


def _day(text: str) -> date | None:
    """Which of the two formats comes depends on the route."""
    for pattern in (DAY_FIRST, "%Y-%m-%d"):
        with suppress(ValueError):
            day = datetime.strptime(text[:10], pattern).date()  # noqa: DTZ007
            return day if 1900 <= day.year < 2200 else None
    return None


def _clock(text: str) -> time | None:
    with suppress(ValueError):
        return time.fromisoformat(text).replace(tzinfo=None)
    return None


def _phone(typed: str) -> str:
    with suppress(InvalidNumber):
        return parse_phone(typed, "BR")
    return ""


def _national(phone: str) -> str:
    return phone.removeprefix("+").removeprefix("55")
