"""What is asked of another system, in plain values. Every id is that system's own, and "" means none.

A method runs outside any transaction, and may make several calls. It raises `SlotTaken` for a time that cannot be had,
`AgendaRefused` for any other clear no, and `AgendaUnavailable` when it cannot tell what happened.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal
from typing import Any, ClassVar, NamedTuple

from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise
from pydantic import ValidationError

from common.text import given_name_first, words_in
from scheduling.errors import AgendaUnavailable
from scheduling.models import Connector, RemoteStatus

TIMEOUT_SECONDS = 8


class Wanted(NamedTuple):
    service: str
    minutes: int
    plan: str
    unit: str


class FreeTime(NamedTuple):
    professional: str
    starts_at: datetime
    unit: str = ""


# A call's `repr` is how its repeat is recognised, so what may differ between two tries is left out of it.
@dataclass(frozen=True)
class Booking:
    patient: str
    wanted: Wanted
    professional: str
    starts_at: datetime
    price: Decimal | None = field(repr=False)
    by_clinic: bool = field(default=False, repr=False)


class Placed(NamedTuple):
    id: str
    unit: str = ""
    status: str = RemoteStatus.BOOKED


@dataclass(frozen=True)
class Person:
    name: str
    # In E.164, the best one for messages first.
    phones: tuple[str, ...] = ()
    birth_date: date | None = None
    cpf: str = ""
    email: str = ""
    external_id: str = ""
    # The id that they had there when last seen.
    id: str = field(default="", repr=False)
    # WhatsApp may hide a phone, so a record of ours can have a chat and no phone.
    has_a_chat: bool = field(default=False, repr=False)

    def is_on_file_as(self, theirs: "Person") -> bool:
        """Whether this record of ours and that one of theirs are one person.

        A family shares a phone, so the name must agree. Anyone can type a name and a CPF in a chat, so a record that
        has one is matched only by its phone: a match shows it the other record's visits.
        """
        details = [(self.birth_date, theirs.birth_date), (self.cpf, theirs.cpf)]
        known = [mine == other for mine, other in details if mine and other]
        name, other_name = (words_in(given_name_first(each.name)) for each in (self, theirs))
        # Twins share a birth date, and often a first name too: Maria Clara and Maria Luiza.
        is_shortened = name[:1] == other_name[:1] and (set(name) <= set(other_name) or set(other_name) <= set(name))
        is_named_alike = is_shortened if known else name == other_name
        is_proven = not set(self.phones).isdisjoint(theirs.phones) if self.phones or self.has_a_chat else bool(known)
        return is_named_alike and is_proven and all(known)


class Visit(NamedTuple):
    id: str
    status: str
    patient: str
    professional: str
    service: str
    # None if it could not be read.
    starts_at: datetime | None
    minutes: int | None = None
    unit: str = ""
    plan: str = ""
    cancelled_by_patient: bool = False
    # None if it states none.
    price: Decimal | None = None


class Entry(NamedTuple):
    """A unit, professional, service or plan. `values` are fields of our own model, `name` among them."""

    id: str
    values: dict[str, Any]


class Offer(NamedTuple):
    """What one professional does: each service with their price for it, the plans that they take, and where."""

    prices: dict[str, Decimal | None]
    plans: list[str]
    units: list[str]


class Catalog(NamedTuple):
    units: list[Entry]
    professionals: list[Entry]
    services: list[Entry]
    plans: list[Entry]
    offers: dict[str, Offer]
    # Any JSON that the vendor's module needs later. It comes back as `connector.notes`.
    notes: dict[str, Any]


class System(ABC):
    """A repeat of a write after an unclear answer has the same `call_id`, and must not be made twice."""

    name: ClassVar[StrOrPromise]

    def __init__(self, connector: Connector) -> None:
        self.connector = connector

    @abstractmethod
    def free_times(self, wanted: Wanted, professionals: list[str], first: date, last: date) -> list[FreeTime]: ...

    @abstractmethod
    def patient_id(self, person: Person) -> str:
        """Find the patient there, or create them."""

    @abstractmethod
    def book(self, booking: Booking, *, call_id: str) -> Placed: ...

    @abstractmethod
    def move(self, visit_id: str, booking: Booking, *, call_id: str) -> Placed: ...

    @abstractmethod
    def cancel(self, visit_id: str, by_clinic: bool, *, call_id: str) -> None: ...


class Vendor(System):
    """A product that is reached with a token and tells us nothing by itself, so it is read every few minutes."""

    @abstractmethod
    def account(self) -> str:
        """Try the token, and name the account whose ids it reaches."""

    @abstractmethod
    def catalog(self) -> Catalog: ...

    @abstractmethod
    def visits(self, first: date, last: date) -> list[Visit]: ...

    @abstractmethod
    def visit(self, visit_id: str) -> Visit | None: ...

    @abstractmethod
    def person(self, patient_id: str) -> Person | None: ...

    @abstractmethod
    def confirm(self, visit_id: str) -> None: ...


def unclear(cause: str | Promise | ValidationError) -> AgendaUnavailable:
    if isinstance(cause, ValidationError):
        cause = _("Invalid field: %(field)s") % {"field": ".".join(map(str, cause.errors()[0]["loc"])) or "JSON"}
    return AgendaUnavailable(_("The outside agenda gave no clear answer. %(cause)s") % {"cause": cause})
