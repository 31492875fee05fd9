"""A visit's facts and free times, as the pages show them and take them back."""

from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

from django.http import HttpRequest
from django.utils import timezone
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from common.text import whole_number
from scheduling.availability.need import Need, Slot
from scheduling.availability.rules import last_bookable_day
from scheduling.errors import SlotTaken
from scheduling.models import Appointment, HealthPlan, Location, Professional, Service, WebBooking
from scheduling.web import limits
from scheduling.web.pages.shell import kept, link
from scheduling.web.times import free_days, offered_slot
from scheduling.wording import arrival_order_note, clock_of, instructions, spoken_day, spoken_price, spoken_time_for
from tenants.scope import current_clinic

LAST_STAMP = datetime(2200, 1, 1, tzinfo=UTC).timestamp()


def facts(
    service: Service,
    professional: Professional | None,
    starts_at: datetime | None,
    location: Location | None,
    plan: HealthPlan | None,
    *,
    block_ends: datetime | None = None,
    price: Decimal | None = None,
    deposit: Decimal | None = None,
) -> dict[str, Any]:
    address = ", ".join(filter(None, [location.name, location.address])) if location else current_clinic().address
    # For a remote visit the zone is named, since the visitor may be anywhere.
    zone = f" ({current_clinic().timezone.rpartition('/')[2].replace('_', ' ')})" if service.is_remote else ""
    names = {"service": service, "professional": professional}
    lines = [
        _("%(service)s with %(professional)s") % names if professional else service.name,
        starts_at and not service.is_remote and address,
        block_ends and arrival_order_note(block_ends),
        plan and _("Health plan: %(plan)s, subject to its authorisation") % {"plan": plan},
        price == 0 and not plan and _("No charge"),
        price and _("Price: %(price)s") % {"price": spoken_price(price)},
        deposit and _("It needs a deposit of %(amount)s.") % {"amount": spoken_price(deposit)},
    ]
    return {
        "when": starts_at and capfirst(spoken_time_for(starts_at, service, "")) + zone,
        "lines": [line for line in lines if line],
        "preparation": instructions(service),
    }


def facts_of_slot(need: Need, slot: Slot, price: Decimal | None, deposit: Decimal | None = None) -> dict[str, Any]:
    where = slot.professional, slot.starts_at, slot.location or need.location, need.plan
    return facts(
        need.service, *where, block_ends=slot.ends_at if slot.places_left else None, price=price, deposit=deposit
    )


def facts_of_booking(booking: WebBooking) -> dict[str, Any]:
    where = booking.professional, booking.starts_at, booking.location, booking.health_plan
    return facts(booking.service, *where, price=booking.price, deposit=booking.deposit)


def facts_of_visit(visit: Appointment) -> dict[str, Any]:
    where = visit.professional, visit.starts_at, visit.location, visit.health_plan
    return facts(visit.service, *where, block_ends=visit.ends_at if visit.in_arrival_order else None, price=visit.price)


def slot_key(professional_id: int, starts_at: datetime) -> str:
    return f"{professional_id}-{starts_at.timestamp():.0f}"


def time_named(key: str) -> tuple[Professional, datetime]:
    person, _dash, stamp = key.partition("-")
    professional = Professional.objects.filter(pk=whole_number(person)).first()
    if professional is None or not 0 < whole_number(stamp) < LAST_STAMP:
        raise SlotTaken
    return professional, datetime.fromtimestamp(int(stamp), UTC)


def slot_named(need: Need, key: str) -> Slot:
    professional, starts_at = time_named(key)
    if need.professional not in (None, professional):
        raise SlotTaken
    with limits.searching():
        return offered_slot(need, professional, starts_at)


def times_to_show(request: HttpRequest, need: Need, query: dict[str, object]) -> dict[str, Any]:
    first_day = today = timezone.localdate()
    with suppress(ValueError):
        first_day = date.fromisoformat(request.GET.get("from", ""))
    with limits.searching():
        found = free_days(need, first_day)
    slots = [slot for _day, times in found.days for slot in times]
    people, places = ({getattr(slot, name) for slot in slots} for name in ("professional", "location"))

    def notes_on(slot: Slot) -> list[str]:
        notes = [len(people) > 1 and slot.professional, len(places) > 1 and slot.location]
        return [str(note) for note in (*notes, slot.places_left and _("in order of arrival")) if note]

    def shown_day(day: date, times: list[Slot]) -> dict[str, Any]:
        """What holds for all of its times is said once."""
        shared = [note for note in notes_on(times[0]) if all(note in notes_on(slot) for slot in times)]
        buttons = [
            (
                slot_key(slot.professional.pk, slot.starts_at),
                clock_of(slot.starts_at),
                ", ".join(note for note in notes_on(slot) if note not in shared),
            )
            for slot in times
        ]
        return {"date": day, "name": capfirst(spoken_day(day)), "note": ", ".join(shared), "times": buttons}

    return {
        "days": [shown_day(day, times) for day, times in found.days],
        "shared": [str(*each) for each in ({need.service}, people, places - {None}) if len(each) == 1],
        "hidden": {**query, **kept(request)},
        "later": found.next_day and link(request, {**query, "from": found.next_day}),
        "earlier": first_day > today and link(request, query),
        "dates": [today.isoformat(), last_bookable_day().isoformat()],
    }
