"""Addresses and message content as the Baileys library writes them. Any field may be absent, null or mistyped."""

import re
from dataclasses import replace
from datetime import datetime
from typing import Any

from channels_app.models import Kind, Status
from channels_app.providers.baileys import message_types as types
from channels_app.providers.baileys.formatted import file_in, words_in
from channels_app.providers.events import Amended, Content, Party, advert, contact_cards, place, unsupported
from channels_app.providers.reading import count, dig, id_at, items, text_at
from common.phones import match_key

PERSON = re.compile(r"([0-9]{5,18})(?::[0-9]+)?@(s\.whatsapp\.net|lid)")
GROUP = re.compile(r"[0-9][0-9-]{5,40}@g\.us")
NOT_A_PERSON = ("@g.us", "@broadcast", "@newsletter")
MAX_WRAPPERS = 5
CHOICE_PATHS = [("selectedButtonId",), ("selectedId",), ("singleSelectReply", "selectedRowId")]
LONGEST_QUOTE = 300
STATUS_NAMES = ["ERROR", "PENDING", "SERVER_ACK", "DELIVERY_ACK", "READ", "PLAYED"]
STATUSES = {
    "ERROR": Status.FAILED,
    "SERVER_ACK": Status.SENT,
    "DELIVERY_ACK": Status.DELIVERED,
    "READ": Status.READ,
    "PLAYED": Status.PLAYED,
}


def status(value: Any) -> Status | None:
    name = STATUS_NAMES[value] if isinstance(value, int) and 0 <= value < len(STATUS_NAMES) else str(value)
    return STATUSES.get(name)


def person(*jids: str, name: str = "") -> Party | None:
    """Who these addresses name, going by their suffixes. None for groups, broadcasts and channels."""
    if any(jid.endswith(NOT_A_PERSON) for jid in jids):
        return None
    found = {match[2]: match[1] for jid in jids if (match := PERSON.fullmatch(jid))}
    digits, lid = found.get("s.whatsapp.net"), f"{found['lid']}@lid" if "lid" in found else ""
    if digits:
        return Party(f"{digits}@s.whatsapp.net", match_key(digits), lid, name)
    return Party(lid, "", lid, name) if lid else None


def group(jid: str) -> Party | None:
    return Party(jid, alias=jid, is_group=True) if GROUP.fullmatch(jid) else None


def unwrap(message_type: str, body: Any) -> tuple[str, Any]:
    for _ in range(MAX_WRAPPERS):
        if message_type not in types.WRAPPERS:
            break
        message_type, body = _sole_part(dig(body, "message"))
    return message_type, body


def _sole_part(message: Any) -> tuple[str, Any]:
    parts = message.items() if isinstance(message, dict) else ()
    present = [(name, body) for name, body in parts if body is not None]
    # A marker may come beside the real content, or alone.
    return min(present, key=lambda part: part[0] in types.MARKERS, default=("unknown", None))


def content(message_type: str, body: Any) -> Content:
    context = dig(body, "contextInfo")
    is_forwarded = dig(context, "isForwarded") is True
    return _bare_content(message_type, body, id_at(context, "stanzaId")).with_facts(
        forwarded=is_forwarded,
        mentions=[id_at(jid) for jid in items(context, "mentionedJid")[:50]],
        # What was quoted may be older than anything that we have.
        quoted_text=_bare_content(*unwrap(*_sole_part(dig(context, "quotedMessage"))), "").text[:LONGEST_QUOTE],
        ad=advert(dig(context, "externalAdReply", "title"), dig(context, "externalAdReply", "body")),
        by_a_system=message_type in types.FORMATTED and not is_forwarded,
        is_placeholder=message_type in types.PLACEHOLDERS,
    )


def file_of(message_type: str, body: Any) -> tuple[str, Any]:
    """The part of an unwrapped message that holds its file."""
    return (file_in(body) if message_type in types.FORMATTED else None) or (message_type, body)


def _bare_content(message_type: str, body: Any, quoted: str) -> Content:
    if message_type in types.FORMATTED:
        file, words = file_in(body), words_in(body)
        return replace(_bare_content(*file, quoted), text=words) if file else Content.of_text(words, quoted)
    if message_type in types.TEXTS:
        tapped = next(filter(None, (id_at(body, *path) for path in CHOICE_PATHS)), "")
        return Content.of_text(text_at(body) or text_at(body, *types.TEXTS[message_type]), quoted, choice_id=tapped)
    if message_type in types.MEDIA:
        media = {
            "mime": text_at(body, "mimetype", limit=100),
            "file_name": text_at(body, "fileName", limit=200),
            "size": count(dig(body, "fileLength")),
            "seconds": count(dig(body, "seconds")),
            "ptt": dig(body, "ptt") is True,
        }
        return Content(types.MEDIA[message_type], text_at(body, "caption"), quoted, media=media)
    if message_type == types.REACTION:
        return Content(Kind.REACTION, text_at(body, "text", limit=64), id_at(body, "key", "id"))
    if message_type in types.PLACES:
        return place(body, dig(body, "degreesLatitude"), dig(body, "degreesLongitude"), quoted)
    if message_type in types.CARDS:
        return contact_cards([_card(card) for card in items(body, "contacts") or [body]], quoted)
    return unsupported(words_in(body) if message_type in types.FOR_STAFF else "", quoted)


def _card(card: Any) -> tuple[Any, str]:
    phone = re.search(r"TEL[^:\n]{0,80}:([^\n]{1,40})", text_at(card, "vcard", limit=4000))
    return dig(card, "displayName"), phone[1].strip() if phone else ""


def amendment(
    message_type: str, body: Any, party: Party | None, *, by_contact: bool | None, at: datetime
) -> Amended | None:
    # The key inside an edit is written from the editor's side, so only its id can be used.
    if message_type == "secretEncryptedMessage":
        is_edit = dig(body, "secretEncType") in ("MESSAGE_EDIT", 2)
        return Amended(id_at(body, "targetMessageKey", "id"), party, by_contact, at) if is_edit else None
    target = id_at(body, "key", "id")
    if dig(body, "type") in ("REVOKE", 0):
        return Amended(target, party, by_contact, at, deleted=True)
    if dig(body, "type") in ("MESSAGE_EDIT", 14):
        text = content(*unwrap(*_sole_part(dig(body, "editedMessage")))).text
        return Amended(target, party, by_contact, at, text=text or None)
    return None
