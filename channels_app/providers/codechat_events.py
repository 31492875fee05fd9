"""CodeChat's webhook bodies (version 1.3.7)."""

import json
import re
from typing import Any

from channels_app.models import ConnectionState, Origin
from channels_app.providers import baileys
from channels_app.providers.events import Connection, Event, StatusChanged, Written
from channels_app.providers.reading import dig, id_at, moment, number, text_at

# Sends through the gateway's API have ULIDs; the phone and WhatsApp Web make ids of other shapes.
ULID = re.compile(r"[0-7][0-9A-HJKMNP-TV-Z]{25}")
NEEDED_TO_DOWNLOAD = ("keyId", "keyFromMe", "keyRemoteJid", "messageType", "content")
LOGGED_OUT = 401
STATES = {
    "open": ConnectionState.OPEN,
    "connecting": ConnectionState.CONNECTING,
    "close": ConnectionState.CLOSED,
    "refused": ConnectionState.LOGGED_OUT,
}


def read_event(body: dict[str, Any]) -> Event | None:
    data, own_address = body.get("data"), id_at(body, "instance", "ownerJid")
    match body.get("event"):
        case "messages.upsert":
            return _message(data, through_api=False)
        case "send.message":
            return _message(data, through_api=True)
        case "messages.update" if status := baileys.status(dig(data, "status")):
            return StatusChanged(id_at(data, "id"), status)
        case "connection.update":
            return read_connection(data, own_address)
        case "qrcode.updated" if code := text_at(data, "qrcode", "code", limit=2000):
            return Connection(ConnectionState.CONNECTING, qr_code=code)
    return None


def read_connection(data: Any, own_address: str = "") -> Connection | None:
    state = STATES.get(text_at(data, "state"))
    if state == ConnectionState.CLOSED and number(dig(data, "statusReason")) == LOGGED_OUT:
        state = ConnectionState.LOGGED_OUT
    owner = baileys.person(own_address)
    return Connection(state, own_address=owner.address if owner else "") if state else None


def _message(data: Any, *, through_api: bool) -> Event | None:
    provider_id, from_us = id_at(data, "keyId"), through_api or dig(data, "keyFromMe") is True
    # On an outgoing message pushName is the clinic's own name.
    name = "" if from_us else text_at(data, "pushName", limit=120).strip()
    address = id_at(data, "keyRemoteJid")
    party = baileys.group(address)
    if party is None and not dig(data, "isGroup"):
        party = baileys.person(address, id_at(data, "keyLid"), name=name)
    if not provider_id or party is None:
        return None

    at = moment(dig(data, "messageTimestamp"))
    outer_type = text_at(data, "messageType")
    message_type, body = baileys.unwrap(outer_type, dig(data, "content"))
    origin = Origin.CONTACT
    if from_us:
        origin = Origin.API if through_api or ULID.fullmatch(provider_id) else Origin.HUMAN
    if message_type in baileys.NOISE:
        return None
    if message_type in baileys.AMENDMENTS:
        return baileys.amendment(message_type, body, party, by_contact=not from_us, at=at)

    content = baileys.content(message_type, body)
    sender = baileys.person(id_at(data, "keyParticipant"), id_at(data, "keyParticipantLid")) if party.is_group else None
    facts = {"push_name": name, "sender": sender and sender.address, "row": number(dig(data, "id"))}
    content.details.update({fact: value for fact, value in facts.items() if value})
    if content.media is not None and "viewOnce" not in outer_type:
        content.media["locator"] = json.dumps({part: dig(data, part) for part in NEEDED_TO_DOWNLOAD})
    return Written(provider_id, party, origin, content, at)
