"""A link cannot be spoken, so a caller who asks where a unit is gets it by message."""

from datetime import timedelta

from django.utils import timezone
from django.utils.translation import gettext as _

from agents.dialogue.maps import link_to, units_meant
from agents.voice.models import PhoneCall
from agents.voice.speaking import CannotDo, Said
from channels_app.outbound.routes import chat_for
from common.text import paragraphs
from scheduling.notices.outreach import NoticeContent, send
from tenants.scope import current_clinic

LIFETIME = timedelta(hours=2)
MAPS_IN_A_CALL = 2


def send_map(call: PhoneCall, location_id: int | None) -> Said:
    units, contact = units_meant(call.contact, location_id), call.contact
    chat = chat_for(contact) if units and not contact.opted_out_at else None
    if chat is None:
        raise CannotDo(_("I cannot send that by message, but I can tell you the address."))
    if call.steps.filter(name="send_map", answer__has_key="result").count() < MAPS_IN_A_CALL:
        places = ("\n".join(filter(None, [unit.name, unit.address, link_to(unit)])) for unit in units)
        content = NoticeContent(paragraphs(current_clinic().name, *places))
        send(chat, content, kind="map", expires_at=timezone.now() + LIFETIME, ignores_quiet_hours=True, is_awaited=True)
    return Said(_("I am sending you a message with the map."))
