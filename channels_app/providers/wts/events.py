"""WTS Chat's webhook bodies: the account's events, and the call from a step of one of its chatbots."""

import mimetypes
import re
from collections.abc import Callable
from os.path import splitext
from typing import Any

import phonenumbers

from channels_app.models import Kind, Origin, Status
from channels_app.providers.events import (
    Amended,
    Content,
    Event,
    Party,
    StatusChanged,
    Written,
    advert,
    contact_cards,
    place,
)
from channels_app.providers.reading import count, dig, id_at, iso_moment, items, text_at
from common.phones import match_key

SESSION_ID = re.compile(r"[0-9A-Za-z-]{1,64}")
STATUSES = {"SENT": Status.SENT, "DELIVERED": Status.DELIVERED, "READ": Status.READ, "FAILED": Status.FAILED}
# What the platform writes in a conversation for its own purposes.
NOT_MESSAGES = {"TRANSITION", "TRACK", "NOTE"}
SENT_BY_THE_PLATFORM = {"BOT", "OFFICE_HOURS"}
FILES_IN_A_BURST = 100

# From a session's id and the phones that the event claims for the patient and the channel. None: not our channel.
FindParty = Callable[[str, str, str], Party | None]


def digits_of(phone: Any) -> str:
    """The digits of a real phone, else "": other channels put a piece of an account's id in the same field."""
    digits = re.sub(r"[^0-9]", "", text_at(phone, limit=40))
    try:
        return digits if phonenumbers.is_possible_number(phonenumbers.parse(match_key(digits))) else ""
    except phonenumbers.NumberParseException:
        return ""


def person(session_id: str, digits: str = "", name: str = "") -> Party:
    """The session is an alias, so a contact whose phone shows only later is joined to the one on file."""
    alias = f"{session_id}@wts"
    return (
        Party(f"{digits}@s.whatsapp.net", match_key(digits), alias, name) if digits else Party(alias, "", alias, name)
    )


def read_events(body: dict[str, Any], find_party: FindParty) -> list[Event]:
    if "eventType" not in body:
        return _chatbot_step(body, find_party)
    event = _account_event(body, find_party)
    return [event] if event else []


def _account_event(body: dict[str, Any], find_party: FindParty) -> Event | None:
    message, event_type = body.get("content"), body["eventType"]
    provider_id, session_id = id_at(message, "id"), id_at(message, "sessionId")
    if event_type == "MESSAGE_UPDATED":
        return _update(message, provider_id)
    if event_type not in ("MESSAGE_RECEIVED", "MESSAGE_SENT") or text_at(message, "type") in NOT_MESSAGES:
        return None
    if not (provider_id and SESSION_ID.fullmatch(session_id)):
        return None
    origin, phones = _origin(message), [digits_of(dig(message, "details", side)) for side in ("from", "to")]
    party = find_party(session_id, *(phones if origin == Origin.CONTACT else phones[::-1]))
    content = _content(message, dig(message, "details", "file"), session_id)
    return Written(provider_id, party, origin, content, iso_moment(dig(message, "timestamp"))) if party else None


def _update(message: Any, provider_id: str) -> Event | None:
    status = text_at(message, "status")
    if status == "DELETED":
        return Amended(provider_id, None, None, iso_moment(None), deleted=True)
    reason = text_at(message, "failureReason", limit=200) or text_at(message, "failedReason", limit=200)
    return StatusChanged(provider_id, STATUSES[status], reason=reason) if status in STATUSES else None


def _origin(message: Any) -> Origin:
    if dig(message, "direction") == "FROM_HUB":
        return Origin.CONTACT
    if text_at(message, "origin") in SENT_BY_THE_PLATFORM:
        return Origin.AUTOMATIC
    return Origin.HUMAN if dig(message, "userId") and dig(message, "origin") not in ("API", "CAMPAIGN") else Origin.API


def _chatbot_step(body: dict[str, Any], find_party: FindParty) -> list[Event]:
    message, session_id = body.get("lastMessage"), id_at(body, "sessionId")
    last_id = id_at(message, "id")
    if not (last_id and SESSION_ID.fullmatch(session_id)):
        return []
    party = find_party(
        session_id, digits_of(dig(body, "contact", "phonenumber")), digits_of(dig(body, "channel", "key"))
    )
    if party is None:
        return []
    whole_burst = text_at(body, "lastMessagesAggregated", "text") or text_at(message, "text")
    content = _content({"type": dig(message, "type"), "text": whole_burst}, dig(message, "file"), session_id)
    at = iso_moment(dig(message, "createdAt"))
    # The burst's other files come without their messages, so they get ids made from the last one's.
    files = items(body, "lastMessagesAggregated", "files")[:FILES_IN_A_BURST]
    others = (file for file in files if text_at(file, "publicUrl") not in ("", text_at(message, "file", "publicUrl")))
    parts = {
        f"{last_id[:150]}:{index}": _content({"type": _kind_of(file)}, file, session_id)
        for index, file in enumerate(others)
    }
    parts[last_id] = content
    return [Written(provider_id, party, Origin.CONTACT, part, at) for provider_id, part in parts.items()]


def _kind_of(file: Any) -> str:
    mime = text_at(file, "mimeType") or mimetypes.types_map.get(splitext(text_at(file, "publicUrl"))[1].lower(), "")
    kind = mime.partition("/")[0]
    return kind if kind in (Kind.IMAGE, Kind.AUDIO, Kind.VIDEO) else Kind.DOCUMENT


def _content(message: Any, file: Any, session_id: str) -> Content:
    source = dig(message, "details", "utm")
    ad = advert(dig(source, "headline"), dig(source, "content")) if dig(source, "headline") else None
    is_away = dig(message, "origin") == "OFFICE_HOURS"
    return _bare_content(message, file).with_facts(session=session_id, ad=ad, by_the_app=is_away)


def _bare_content(message: Any, file: Any) -> Content:
    kind, text, quoted = text_at(message, "type").lower(), text_at(message, "text"), id_at(message, "refId")
    if kind in Kind.with_files():
        media = {
            "mime": text_at(file, "mimeType", limit=100),
            "file_name": text_at(file, "name", limit=200),
            "size": count(dig(file, "size")),
            "ptt": kind == Kind.AUDIO,
            "locator": text_at(file, "publicUrl", limit=2000),
        }
        return Content(Kind(kind), text, quoted, media=media)
    if kind == Kind.LOCATION and (spot := dig(message, "details", "location")):
        return place(spot, dig(spot, "latitude"), dig(spot, "longitude"), quoted)
    if kind == Kind.CONTACT and (card := dig(message, "details", "contact")):
        return contact_cards([(dig(card, "name"), text_at(card, "phoneNumber").replace("|", ""))], quoted)
    if kind in (Kind.LOCATION, Kind.CONTACT):  # a chatbot's step gives only their text
        return Content(Kind(kind), text, quoted)
    return Content.of_text(text, quoted)
