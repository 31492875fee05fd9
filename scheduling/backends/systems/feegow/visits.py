"""Reading the visits in Feegow's agenda."""

import re
from datetime import date
from functools import cached_property
from typing import Any

from django.utils.translation import gettext as _
from pydantic import BaseModel

from common.text import fold
from scheduling.backends.systems.base import Visit, unclear
from scheduling.backends.systems.feegow.api import Api, NotFound
from scheduling.backends.systems.feegow.formats import (
    Id,
    Text,
    between,
    clock_from,
    day_from,
    minutes_from,
    spans,
    written_price,
)
from scheduling.backends.systems.feegow.rooms import Rooms
from scheduling.models import RemoteStatus
from tenants.clinics.hours import instant
from tenants.scope import current_clinic

# A search of 180 days or more is refused.
DAYS_AT_A_TIME = 170
PAGE, USUAL_PAGE, MOST_PAGES = 200, 50, 1000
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
CALLED_OFF = re.compile(r"cancel|desmarc")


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
    valor: Text = ""
    valor_total_agendamento: Text = ""


class StatusName(BaseModel):
    id: Id
    status: Text = ""


class Visits:
    def __init__(self, api: Api, rooms: Rooms) -> None:
        self.api, self.rooms = api, rooms

    def on_days(self, first: date, last: date, patient: str = "") -> list[Visit]:
        return [self._visit(row) for span in spans(first, last, DAYS_AT_A_TIME) for row in self._rows(*span, patient)]

    def _rows(self, first: date, last: date, patient: str) -> list[Row]:
        """`start` is how many to skip, and `offset` the size of a page. Feegow may cap that, or ignore both."""
        rows: dict[str, Row] = {}
        query, start = {**between(first, last), "list_procedures": 1, "offset": PAGE, "paciente_id": patient}, 0
        for _page in range(MOST_PAGES):
            page, before = self._search(start=start, **query), len(rows)
            rows |= {row.agendamento_id: row for row in page}
            if len(page) < USUAL_PAGE or len(rows) == before:
                return list(rows.values())
            start += len(page)
        raise unclear(_("Its list of visits has no end."))

    def by_id(self, visit_id: str) -> Visit | None:
        rows = self._search(agendamento_id=visit_id)
        return next((self._visit(row) for row in rows if row.agendamento_id == visit_id), None)

    def _search(self, **query: Any) -> list[Row]:
        try:
            return self.api.get("appoints/search", list[Row], **query)
        except NotFound as refusal:
            if "agendamento" in fold(str(refusal)):
                return []
            raise  # something else is missing, and an empty answer would cancel every copy

    def _visit(self, row: Row) -> Visit:
        day, clock = day_from(row.data), clock_from(row.horario)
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
            minutes=minutes_from(row.duracao),
            unit=row.unidade_id or self.rooms.unit_of(row.local_id),
            plan=plan,
            cancelled_by_patient=row.status_id == CANCELLED_BY_PATIENT,
            price=written_price(row.valor_total_agendamento) or written_price(row.valor),
        )

    @cached_property
    def _own_statuses(self) -> dict[str, RemoteStatus]:
        """A licence may have statuses that the docs do not list. Those that call a visit off say so."""
        named = self.api.rows("appoints/status", StatusName)
        return {each.id: RemoteStatus.CANCELLED for each in named if CALLED_OFF.search(fold(each.status))}
