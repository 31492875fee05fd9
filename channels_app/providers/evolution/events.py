"""Evolution's webhook bodies (versions 2.3.6 and 2.3.7). Their `apikey` and `server_url` are never read."""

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
from channels_app.providers.events import Amended, Event
from channels_app.providers.reading import dig, id_at, items, moment, number, text_at


def read_events(body: dict[str, Any]) -> list[Event | None]:
    data, own_address = body.get("data"), id_at(body, "sender")
    match body.get("event"):
        case "messages.upsert":
            return [read_row(data)]
        case "send.message":
            return [read_row(data, through_api=True)]
        case "messages.set":
            return [read_row(row, is_history=True) for row in items(data)]
        case "messages.update":
            return [read_status(id_at(data, "keyId"), data)]
        case "messages.edited":
            # This event names no sender. It also fires for deletions, which we take from "messages.delete" instead.
            at = moment((number(dig(data, "timestampMs")) or 0) // 1000)
            edit = content.amendment("protocolMessage", data, None, by_contact=None, at=at)
            return [edit] if edit and not edit.deleted else []
        case "messages.delete" if party := content.person(*_addresses(data)):
            return [Amended(id_at(data, "id"), party, dig(data, "fromMe") is not True, moment(None), deleted=True)]
        case "connection.update":
            return [read_connection(data, id_at(data, "wuid") or own_address)]
        case "qrcode.updated":
            return [read_qr_code(data)]
        case "call":
            return [read_call(data)]
    return []


def _addresses(key: Any) -> list[str]:
    # In a message of our own, senderPn is the clinic's.
    return [id_at(key, name) for name in ("remoteJid", "remoteJidAlt", *([] if dig(key, "fromMe") else ["senderPn"]))]


def read_row(data: Any, *, through_api: bool = False, is_history: bool = False) -> Event | None:
    key, message_type = dig(data, "key"), text_at(data, "messageType")
    body = dig(data, "message", message_type)
    if isinstance(body, str):
        body = {"text": body}
    if isinstance(body, dict) and dig(data, "contextInfo"):
        body = {**body, "contextInfo": data["contextInfo"]}
    row = Row(
        id=id_at(key, "id"),
        origin=Origin.API if through_api else Origin.HUMAN if dig(key, "fromMe") is True else Origin.CONTACT,
        addresses=_addresses(key),
        author_addresses=[id_at(key, "participant"), id_at(key, "participantAlt")],
        push_name=text_at(data, "pushName", limit=120),
        type=message_type,
        body=body,
        timestamp=dig(data, "messageTimestamp"),
        locator=lambda kind, file: {"key": key, "message": {kind: file}},
    )
    return read_message(row, is_history=is_history)
