"""Naming a chat from outside: by phone, or by WhatsApp address."""

import re

from django.utils.translation import gettext as _

from channels_app.providers.baileys import content as baileys
from channels_app.providers.events import Party
from channels_app.providers.meta import events as meta_events
from channels_app.providers.wts import events as wts_events
from common.phones import InvalidNumber, match_key, spellings_of


def party_named(name: str, *, field: str) -> Party:
    name = name.strip()
    digits = re.sub(r"[\s().+-]", "", name)
    if re.fullmatch(r"[1-9][0-9]{9,14}", digits):
        # A phone has no address until the gateway says which one WhatsApp uses.
        return Party(address="", phone=match_key(digits))
    if party := baileys.person(name) or baileys.group(name) or meta_events.person("", name):
        return party
    if name.endswith("@wts") and wts_events.SESSION_ID.fullmatch(name[:-4]):
        return wts_events.person(name[:-4])
    raise InvalidNumber(_("Use a phone with its country code, or a WhatsApp address."), field=field)


def as_jid(name: str, *, field: str) -> str:
    return party_named(name, field=field).address or re.sub(r"[^0-9]", "", name) + "@s.whatsapp.net"


def is_listed(jids: list[str], phone: str, *addresses: str) -> bool:
    """Whether someone is among `jids`, with or without the ninth digit."""
    spellings = {f"{digits}@s.whatsapp.net" for digits in spellings_of(phone)}
    return not {*spellings, *addresses}.isdisjoint(jids)
