"""Where a unit is, as a pin on the map or, where a number cannot send one, as a link."""

from dataclasses import replace

from agents.dialogue.requests import Reply, Request
from channels_app.models import Chat, Contact, Kind
from channels_app.providers.registry import provider_for
from common.text import paragraphs
from scheduling.booking.queries import list_upcoming_appointments
from scheduling.models import Location

MOST_PINS = 3


def units_meant(contact: Contact, location_id: int | None) -> list[Location]:
    """The one that was named, else that of their next visit, else all of a few. Only those that are on the map."""
    units = list(Location.objects.all())
    if units and not location_id:
        location_id = next((each.location_id for each in list_upcoming_appointments(contact) if each.location_id), None)
    meant = [unit for unit in units if location_id in (None, unit.pk) and unit.latitude is not None]
    return meant if len(meant) <= MOST_PINS else []


def link_to(unit: Location) -> str:
    return f"https://www.google.com/maps/search/?api=1&query={unit.latitude}%2C{unit.longitude}"


def pin_of(unit: Location) -> dict[str, object]:
    return {"latitude": unit.latitude, "longitude": unit.longitude, "name": unit.name}


def with_pins(reply: Reply, chat: Chat, request: Request) -> Reply:
    units = units_meant(chat.contact, request.location)
    if Kind.LOCATION in provider_for(chat.instance).sendable:
        return replace(reply, pins=units)
    return replace(reply, text=paragraphs(reply.text, *(f"{unit}: {link_to(unit)}" for unit in units)))
