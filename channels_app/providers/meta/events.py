"""One change of a Meta Cloud API webhook."""

import re
from typing import Any

from channels_app.models import Kind, Origin, Status
from channels_app.providers.events import (
    Amended,
    Called,
    CallState,
    Content,
    Event,
    Party,
    Renumbered,
    StatusChanged,
    Written,
    advert,
    contact_cards,
    place,
    unsupported,
)
from channels_app.providers.meta.errors import explain
from channels_app.providers.reading import dig, first, id_at, items, moment, number, text_at
from common.phones import match_key

PHONE = re.compile(r"[0-9]{5,18}")
USER_ID = re.compile(r"[A-Z]{2}\.(?:ENT\.)?[A-Za-z0-9]{1,128}")
STATUSES = {
    status.value: status for status in (Status.SENT, Status.DELIVERED, Status.READ, Status.PLAYED, Status.FAILED)
}
# Types and subtypes that nobody wrote: a chat was opened, calls were allowed, a security code changed.
MARKERS = {"request_welcome", "call_permission_reply", "customer_identity_changed"}
NOT_YET_AVAILABLE = 131060


def read_change(change: dict[str, Any]) -> list[Event]:
    value = change.get("value")
    contacts = items(value, "contacts")
    events: list[Event | None] = []
    match change.get("field"):
        case "messages":
            events += [
                _message(each, _party(each, "from", contacts), Origin.CONTACT) for each in items(value, "messages")
            ]
            events += [_status(each) for each in items(value, "statuses")]
        case "smb_message_echoes":
            events += [_message(each, _party(each, "to"), Origin.HUMAN) for each in items(value, "message_echoes")]
        case "history":
            threads = [thread for chunk in items(value, "history") for thread in items(chunk, "threads")]
            events += [_old_message(each, thread) for thread in threads for each in items(thread, "messages")]
        case "calls":
            events += [_call(each, _party(each, "from", contacts)) for each in items(value, "calls")]
    return [event for event in events if event]


def person(digits: str, user_id: str = "", name: str = "") -> Party | None:
    alias = user_id if USER_ID.fullmatch(user_id) else ""
    if PHONE.fullmatch(digits):
        return Party(f"{digits}@s.whatsapp.net", match_key(digits), alias, name)
    return Party(alias, "", alias, name) if alias else None


def _party(message: Any, side: str, contacts: list[Any] | None = None) -> Party | None:
    ids = {"wa_id": id_at(message, side), "user_id": id_at(message, f"{side}_user_id")}
    # By id and never by position: one body may hold several people, in any order.
    same = (each for each in contacts or [] if any(id_at(each, key) == value != "" for key, value in ids.items()))
    contact = next(same, None)
    digits, user_id = (value or id_at(contact, key) for key, value in ids.items())
    return person(digits, user_id, text_at(contact, "profile", "name", limit=120).strip())


def _old_message(message: Any, thread: Any) -> Event | None:
    who = id_at(thread, "id")
    is_theirs = who in (id_at(message, "from"), id_at(message, "from_user_id"))
    return _message(message, person(who, who), Origin.CONTACT if is_theirs else Origin.HUMAN, is_history=True)


def _message(message: Any, party: Party | None, origin: Origin, *, is_history: bool = False) -> Event | None:
    provider_id, at = id_at(message, "id"), moment(dig(message, "timestamp"))
    if not (provider_id and party) or dig(message, "group_id"):
        return None
    kind, by_contact = text_at(message, "type"), origin == Origin.CONTACT
    target = id_at(message, kind, "original_message_id")
    if kind == "revoke":
        return Amended(target, party, by_contact, at, deleted=True)
    if kind == "edit":
        return Amended(target, party, by_contact, at, text=_content(dig(message, "edit", "message")).text or None)
    if _is_a_marker(message):
        return None
    if kind == "system":
        new = person(id_at(message, "system", "wa_id"), id_at(message, "system", "user_id"))
        return Renumbered(provider_id, party, new.phone) if new and not is_history else None
    content = _content(message).with_facts(
        push_name=party.name,
        forwarded=True in (dig(message, "context", "forwarded"), dig(message, "context", "frequently_forwarded")),
        ad=advert(dig(message, "referral", "headline"), dig(message, "referral", "body")),
        is_placeholder=number(dig(first(message, "errors"), "code")) == NOT_YET_AVAILABLE,
    )
    return Written(provider_id, party, origin, content, at, is_history=is_history)


def _is_a_marker(message: Any) -> bool:
    kind = text_at(message, "type")
    return kind in MARKERS or text_at(message, kind, "type") in MARKERS


def _content(message: Any) -> Content:
    kind, quoted = text_at(message, "type"), id_at(message, "context", "id")
    body = dig(message, kind)
    if kind in Kind.with_files():
        media = {
            "mime": text_at(body, "mime_type", limit=100),
            "file_name": text_at(body, "filename", limit=200),
            "ptt": dig(body, "voice") is True,
            "locator": id_at(body, "id"),
        }
        return Content(Kind(kind), text_at(body, "caption"), quoted, media=media)
    match kind:
        case "text":
            return Content.of_text(text_at(body, "body"), quoted)
        case "button":
            return Content.of_text(text_at(body, "text"), quoted, choice_id=id_at(body, "payload"))
        case "interactive" if form := dig(body, "nfm_reply"):  # a filled-in form, whose fields are the sender's own
            return unsupported(text_at(form, "response_json"), quoted)
        case "order":
            products = (text_at(each, "product_retailer_id") for each in items(body, "product_items"))
            return unsupported(", ".join(filter(None, [text_at(body, "text"), *products])), quoted)
        case "interactive":
            tapped = dig(body, text_at(body, "type"))
            return Content.of_text(text_at(tapped, "title"), quoted, choice_id=id_at(tapped, "id"))
        case "reaction":
            return Content(Kind.REACTION, text_at(body, "emoji", limit=64), id_at(body, "message_id"))
        case "location":
            return place(body, dig(body, "latitude"), dig(body, "longitude"), quoted)
        case "contacts" if items(body):
            cards = [(dig(card, "name", "formatted_name"), dig(first(card, "phones"), "phone")) for card in body]
            return contact_cards(cards, quoted)
    return Content(Kind.UNKNOWN, "", quoted)


def _status(report: Any) -> StatusChanged | None:
    status = STATUSES.get(text_at(report, "status"))
    if status is None or not id_at(report, "id"):
        return None
    error = explain(first(report, "errors")) if items(report, "errors") else None
    our_id = id_at(report, "biz_opaque_callback_data")
    return StatusChanged(id_at(report, "id"), status, our_id, str(error or ""), error=error)


def _call(call: Any, party: Party | None) -> Called | None:
    if not (party and id_at(call, "id")) or dig(call, "direction") == "BUSINESS_INITIATED":
        return None
    state = CallState.RINGING
    if dig(call, "event") == "terminate":
        state = CallState.ANSWERED if dig(call, "duration") else CallState.ENDED
    return Called(id_at(call, "id"), party, state, moment(dig(call, "timestamp")))
