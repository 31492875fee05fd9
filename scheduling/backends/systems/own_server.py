"""The signed calls to a server of the clinic's own. docs/integrator/outside-agenda.md is their contract."""

import json
from datetime import UTC, date, datetime
from typing import Annotated, Any, Literal, TypeVar
from uuid import uuid4

import httpx2
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from pydantic import AwareDatetime, BaseModel, Field, ValidationError

from common import http
from common.signed_calls import post_signed
from scheduling.backends.systems import base
from scheduling.backends.systems.base import Booking, FreeTime, Person, Placed, System, Wanted, unclear
from scheduling.errors import SlotTaken

Id = Annotated[str, Field(min_length=1, max_length=128, pattern=r"^[^\x00]+$", coerce_numbers_to_str=True)]
Moment = Annotated[AwareDatetime, Field(gt=datetime(2000, 1, 1, tzinfo=UTC), lt=datetime(2200, 1, 1, tzinfo=UTC))]
Answer = TypeVar("Answer", bound=BaseModel)


class Time(BaseModel):
    professional: Id
    starts_at: Moment


class Times(BaseModel):
    times: list[Time]


class Record(BaseModel):
    id: Id


class Done(BaseModel):
    ok: Literal[True]


class OwnServer(System):
    name = _("A server of our own")

    def free_times(self, wanted: Wanted, professionals: list[str], first: date, last: date) -> list[FreeTime]:
        query = {**_what(wanted), "professionals": professionals, "from": str(first), "to": str(last)}
        return [FreeTime(time.professional, time.starts_at) for time in self._post("find_times", query, Times).times]

    def patient_id(self, person: Person) -> str:
        facts = {
            "name": person.name,
            "phone": next(iter(person.phones), None),
            "birth_date": person.birth_date and str(person.birth_date),
            "external_id": person.external_id or None,
        }
        return self._post("find_or_create_patient", facts, Record).id

    def book(self, booking: Booking, *, call_id: str) -> Placed:
        body = {"patient": booking.patient, **_what(booking.wanted), **_when(booking)}
        return Placed(self._post("book", body, Record, call_id).id)

    def move(self, visit_id: str, booking: Booking, *, call_id: str) -> Placed:
        self._post("move", {"appointment": visit_id, **_when(booking)}, Done, call_id)
        return Placed(visit_id)

    def cancel(self, visit_id: str, by_clinic: bool, *, call_id: str) -> None:
        self._post("cancel", {"appointment": visit_id}, Done, call_id)

    def _post(self, action: str, body: dict[str, Any], shape: type[Answer], call_id: str = "") -> Answer:
        try:
            response = post_signed(
                self.connector.url,
                self.connector.secret,
                json.dumps({"action": action, **body}, ensure_ascii=False).encode(),
                event_id=call_id or str(uuid4()),
                event_type=f"agenda.{action}",
                user_agent="Balcao-Agenda/1",
                timeout=base.TIMEOUT_SECONDS,
            )
        except httpx2.HTTPError as error:
            raise unclear(http.explain(error)) from error
        if response.status_code == 409:
            raise SlotTaken
        if response.status_code != 200:
            raise unclear(f"HTTP {response.status_code}")
        try:
            return shape.model_validate_json(response.content)
        except ValidationError as error:
            raise unclear(error) from error


def _what(wanted: Wanted) -> dict[str, Any]:
    return {"service": wanted.service, "duration_minutes": wanted.minutes, "health_plan": wanted.plan or None}


def _when(booking: Booking) -> dict[str, str]:
    return {"professional": booking.professional, "starts_at": timezone.localtime(booking.starts_at).isoformat()}
