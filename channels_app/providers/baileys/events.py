"""The events that CodeChat and Evolution have in common, once each has taken them out of its own envelope."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from channels_app.models import ConnectionState, Instance, Origin, Status
from channels_app.providers.baileys import content as baileys
from channels_app.providers.baileys.message_types import AMENDMENTS, MARKERS
from channels_app.providers.events import Called, CallState, Connection, Event, OwnAddress, StatusChanged, Written
from channels_app.providers.reading import dig, id_at, iso_moment, moment, number, text_at

LOGGED_OUT = 401
STATES = {
    "open": ConnectionState.OPEN,
    "connecting": ConnectionState.CONNECTING,
    "close": ConnectionState.CLOSED,
    "refused": ConnectionState.LOGGED_OUT,
}
CALL_STATES = {
    "offer": CallState.RINGING,
    "accept": CallState.ANSWERED,
    **dict.fromkeys(["timeout", "reject", "terminate"], CallState.ENDED),
}


@dataclass(frozen=True)
class Row:
    """One message, as a gateway stores it."""

    id: str
    origin: Origin
    # The chat's addresses and, in a group, the author's. Only its suffix says whether each is a phone or a LID.
    addresses: list[str]
    author_addresses: list[str]
    push_name: str
    type: str
    body: Any
    timestamp: Any
    # What the gateway needs to hand over a file, from that part's type and body. It cannot open every wrapper itself.
    locator: Callable[[str, Any], dict[str, Any]]
    number: int | None = None


def read_message(row: Row, *, is_history: bool = False) -> Event | None:
    from_us = row.origin != Origin.CONTACT
    # On an outgoing message pushName is the clinic's own name, and in history it is often just the digits.
    name = "" if from_us or row.push_name.isdigit() else row.push_name.strip()
    party = baileys.group(row.addresses[0]) or baileys.person(*row.addresses, name=name)
    if not row.id or party is None:
        return None

    at = moment(row.timestamp)
    message_type, body = baileys.unwrap(row.type, row.body)
    if message_type in MARKERS:
        return None
    if message_type in AMENDMENTS:
        return baileys.amendment(message_type, body, party, by_contact=not from_us, at=at)

    sender = baileys.person(*row.author_addresses) if party.is_group else None
    content = baileys.content(message_type, body).with_facts(
        push_name=name, sender=sender and sender.address, row=row.number
    )
    if content.media is not None and "viewOnce" not in row.type and dig(body, "viewOnce") is not True:
        content.media["locator"] = json.dumps(row.locator(*baileys.file_of(message_type, body)))
    return Written(row.id, party, row.origin, content, at, is_history=is_history)


def read_connection(data: Any, own_address: str = "") -> Connection | None:
    state = STATES.get(text_at(data, "state"))
    if state == ConnectionState.CLOSED and number(dig(data, "statusReason")) == LOGGED_OUT:
        state = ConnectionState.LOGGED_OUT
    owner = baileys.person(own_address)
    return Connection(state, own_address=owner.address if owner else "") if state else None


def read_qr_code(data: Any) -> Connection | None:
    code = text_at(data, "qrcode", "code", limit=2000)
    return Connection(ConnectionState.CONNECTING, qr_code=code) if code else None


def read_status(provider_id: str, data: Any) -> StatusChanged | None:
    status, party = baileys.status(dig(data, "status")), baileys.person(id_at(data, "remoteJid"))
    # A receipt comes from the contact's own device, so its address is theirs.
    alias = party.alias if party and status in (Status.DELIVERED, Status.READ, Status.PLAYED) else ""
    return StatusChanged(provider_id, status, alias=alias) if status else None


def read_call(data: Any) -> Called | None:
    party = baileys.person(*(id_at(data, name) for name in ("chatId", "from", "callerPn")))
    state = CALL_STATES.get(text_at(data, "status"))
    if not (party and state and id_at(data, "id")) or dig(data, "isGroup"):
        return None
    return Called(id_at(data, "id"), party, state, iso_moment(dig(data, "date")))


def with_own_address(instance: Instance, jid: str, events: list[Event | None]) -> list[Event]:
    owner = baileys.person(jid)
    news = OwnAddress(owner.address) if owner and owner.address != instance.own_address else None
    return [event for event in (news, *events) if event]
