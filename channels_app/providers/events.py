"""What a provider can tell us, in our own terms."""

import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from enum import Enum, auto
from typing import Any, Self

from channels_app.models import ConnectionState, Kind, Origin, Status
from channels_app.providers.reading import degrees, text_at
from common.errors import Refusal

LONGEST_SUMMARY = 1000


@dataclass(frozen=True)
class Party:
    """The other side of a chat."""

    address: str
    phone: str = ""
    alias: str = ""
    name: str = ""
    is_group: bool = False


@dataclass(frozen=True)
class Content:
    kind: Kind
    text: str = ""
    refers_to: str = ""
    details: dict[str, Any] = field(default_factory=dict)
    # The fields of its Media row, if it has a file.
    media: dict[str, Any] | None = None

    @classmethod
    def of_text(cls, text: str, refers_to: str, *, choice_id: str = "") -> Self:
        """`choice_id` is that of the button or the row that was tapped."""
        details = {"choice_id": choice_id} if choice_id else {}
        return cls(Kind.TEXT if text.strip() else Kind.UNKNOWN, text, refers_to, details)

    def with_facts(self, **facts: Any) -> Self:
        """A copy whose details also have those of `facts` that are not empty."""
        return replace(self, details={**self.details, **{name: value for name, value in facts.items() if value}})


def unsupported(summary: str, refers_to: str) -> Content:
    """Something that only staff can deal with. They see `summary`, and no responder takes it for a request."""
    return Content(Kind.UNKNOWN, "", refers_to).with_facts(summary=summary[:LONGEST_SUMMARY])


def advert(headline: Any, text: Any) -> dict[str, str] | None:
    """The ad or post that someone tapped to start writing."""
    ad = {"headline": text_at(headline, limit=200).strip(), "text": text_at(text, limit=500).strip()}
    return ad if any(ad.values()) else None


def place(named: Any, latitude: Any, longitude: Any, refers_to: str) -> Content:
    name = f"{text_at(named, 'name', limit=300)} {text_at(named, 'address', limit=300)}".strip()
    location = {"latitude": degrees(latitude), "longitude": degrees(longitude), "name": name}
    return Content(
        Kind.LOCATION, name or "{latitude}, {longitude}".format(**location), refers_to, {"location": location}
    )


def contact_cards(names_and_phones: list[tuple[Any, Any]], refers_to: str) -> Content:
    cards = [
        {"name": text_at(name, limit=120), "phone": text_at(phone, limit=40)} for name, phone in names_and_phones[:50]
    ]
    return Content(
        Kind.CONTACT, ", ".join(card["name"] or card["phone"] for card in cards), refers_to, {"contacts": cards}
    )


def choice_id(number: int) -> str:
    return f"option-{number}"


def number_chosen(tapped_id: str) -> int | None:
    match = re.fullmatch(r"option-([1-9][0-9]?)", tapped_id)
    return int(match[1]) if match else None


@dataclass(frozen=True)
class Written:
    provider_id: str
    party: Party
    origin: Origin
    content: Content
    at: datetime
    # Synced from the phone's past. `origin` then says only which side wrote it.
    is_history: bool = False


@dataclass(frozen=True)
class Amended:
    """An edit or a deletion. `text` is None when the provider cannot read the new text."""

    provider_id: str
    # `party` and `by_contact` are None when the provider does not say who made the change.
    party: Party | None
    by_contact: bool | None
    at: datetime
    deleted: bool = False
    text: str | None = None


@dataclass(frozen=True)
class StatusChanged:
    provider_id: str
    status: Status
    # The id that we gave the message, from a provider that hands it back.
    our_id: str = ""
    reason: str = ""
    opted_out: bool = False
    # For a failure, the error that the send would have raised had the provider known then.
    error: Refusal | None = None
    # The contact's LID, which a gateway may show here and nowhere else.
    alias: str = ""


class CallState(Enum):
    RINGING = auto()
    ANSWERED = auto()
    ENDED = auto()


@dataclass(frozen=True)
class Called:
    call_id: str
    party: Party
    state: CallState
    at: datetime


@dataclass(frozen=True)
class Renumbered:
    """The account moved to another phone, which is empty if it is hidden."""

    provider_id: str
    party: Party
    phone: str


@dataclass(frozen=True)
class Connection:
    state: ConnectionState
    qr_code: str = ""
    own_address: str = ""
    problem: str = ""


@dataclass(frozen=True)
class OwnAddress:
    address: str


Event = Written | Amended | StatusChanged | Called | Renumbered | Connection | OwnAddress
