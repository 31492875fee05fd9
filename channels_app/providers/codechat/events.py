"""CodeChat's webhook bodies (version 1.3.7)."""

import re
from typing import Any

from channels_app.models import Origin
from channels_app.providers.baileys import content
from channels_app.providers.baileys.events import (
    Row,
    read_call,
    read_connection,
    read_message,
    read_qr_code,
    read_status,
)
from channels_app.providers.events import Event
from channels_app.providers.reading import dig, id_at, items, number, text_at

# Sends through the gateway's API have ULIDs; the phone and WhatsApp Web make ids of other shapes.
ULID = re.compile(r"[0-7][0-9A-HJKMNP-TV-Z]{25}")
KEY = ("keyId", "keyFromMe", "keyRemoteJid")


def read_events(body: dict[str, Any]) -> list[Event | None]:
    data, own_address = body.get("data"), id_at(body, "instance", "ownerJid")
    match body.get("event"):
        case "messages.upsert":
            return [read_row(data)]
        case "send.message":
            return [read_row(data, through_api=True)]
        case "messages.set":
            return [read_row(row, is_history=True) for row in items(data)]
        case "messages.update":
            return [read_status(id_at(data, "id"), data)]
        case "connection.update":
            return [read_connection(data, own_address)]
        case "qrcode.updated":
            return [read_qr_code(data)]
        case "call.upsert":
            return [read_call(data)]
    return []


def read_row(data: Any, *, through_api: bool = False, is_history: bool = False) -> Event | None:
    provider_id, address, origin = id_at(data, "keyId"), id_at(data, "keyRemoteJid"), Origin.CONTACT
    if through_api or dig(data, "keyFromMe") is True:
        origin = Origin.API if through_api or ULID.fullmatch(provider_id) else Origin.HUMAN
    if dig(data, "isGroup") and not content.group(address):
        return None
    row = Row(
        id=provider_id,
        origin=origin,
        addresses=[address, id_at(data, "keyLid")],
        author_addresses=[id_at(data, "keyParticipant"), id_at(data, "keyParticipantLid")],
        push_name=text_at(data, "pushName", limit=120),
        type=text_at(data, "messageType"),
        body=dig(data, "content"),
        timestamp=dig(data, "messageTimestamp"),
        locator=lambda kind, file: {**{part: dig(data, part) for part in KEY}, "messageType": kind, "content": file},
        number=number(dig(data, "id")),
    )
    return read_message(row, is_history=is_history)
