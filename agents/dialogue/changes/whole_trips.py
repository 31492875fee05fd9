"""Moving or cancelling all the procedures of a trip, on one yes."""

from dataclasses import replace

from django.utils.translation import gettext as _

from agents.dialogue import menu, to_staff
from agents.dialogue.changes import read_backs
from agents.dialogue.requests import Option, Reply, Request
from agents.dialogue.times import offers
from agents.dialogue.times.search import Held
from agents.dialogue.times.trips import TripSearch, in_order
from channels_app.models import Chat
from common.text import paragraphs
from scheduling.availability.rules import late_change_note
from scheduling.booking.queries import trip_of
from scheduling.booking.trips import cancel_trip, move_trip, needs_to_move, placements_of
from scheduling.models import Appointment, Professional
from scheduling.payments.totals import prices_of
from scheduling.wording import spoken_time


def propose_move(chat: Chat, request: Request, visits: list[Appointment], held: Held) -> Reply:
    first = visits[0]
    request = request.but(appointment=first.pk, whole_trip=True, visits=tuple(each.pk for each in visits))
    if request.starts_at == first.starts_at and all(each.is_active for each in visits):
        return menu.already_booked(first)
    search = _search(chat, request, visits, held)
    run = offers.held_run(search, request)
    if isinstance(run, Reply):
        return run
    stops = in_order(search.needs, run)
    agreed, body = read_backs.trip_read_back(_with_its_state(request, visits), stops)
    names = {**_names(visits), "new": spoken_time(stops[0][1].starts_at)}
    asking = read_backs.read_back(
        _("Shall I move all the procedures of %(when)s to these times?") % names,
        _("Move, from %(when)s to:") % names,
        paragraphs(body, late_change_note(first)),
        agreed.but(summary=_("move %(service)s for %(patient)s from %(when)s to %(new)s") % names),
        (_("Choose another time"), request.without_time()),
        *_only_one(request, visits),
    )
    return replace(asking, held=stops)


def _search(chat: Chat, request: Request, visits: list[Appointment], held: Held) -> TripSearch:
    """With the same professionals, in the same place, if that has a time when the patient wants one."""
    asked_for = Professional.objects.filter(pk=request.professional).first() if request.professional else None
    needs = needs_to_move(visits, professional=asked_for, by_patient=True)
    same = tuple(
        replace(need, professional=need.professional or visit.professional, location=visit.location)
        for need, visit in zip(needs, visits, strict=True)
    )
    as_it_is = TripSearch(chat, same, held)
    return as_it_is if offers.has_a_time(as_it_is, request) else TripSearch(chat, tuple(needs), held)


def propose_cancellation(request: Request, visits: list[Appointment]) -> Reply:
    request = request.but(appointment=visits[0].pk, whole_trip=True, visits=tuple(each.pk for each in visits))
    summary = _("cancel %(service)s for %(patient)s, %(when)s") % _names(visits)
    return read_backs.read_back(
        _("Shall I cancel all of these?"),
        _("Cancel:"),
        paragraphs(read_backs.appointment_facts(*visits, with_price=False), late_change_note(visits[0])),
        _with_its_state(request, visits).but(summary=summary),
        (_("Move them instead"), Request(goal="move", appointment=visits[0].pk, whole_trip=True)),
        *_only_one(request, visits),
    )


def _only_one(request: Request, visits: list[Appointment]) -> list[Option]:
    alone = Request(goal=request.goal, whole_trip=False)
    return [(_("Only %(service)s") % {"service": each.service}, alone.but(appointment=each.pk)) for each in visits]


def _with_its_state(request: Request, visits: list[Appointment]) -> Request:
    state = tuple((each.pk, each.starts_at, each.professional_id) for each in visits)
    return request.but(was=state[0][1:], trip_was=state)


def _names(visits: list[Appointment]) -> dict[str, object]:
    services = " + ".join(each.service.name for each in visits)
    return {"service": services, "patient": visits[0].patient.first_name, "when": spoken_time(visits[0].starts_at)}


def carry_out(chat: Chat, request: Request, first: Appointment) -> Reply | None:
    """None if the trip, the times or the prices are no longer those that were read back."""
    visits, by = trip_of(first), to_staff.source_of(chat)
    if _with_its_state(request, visits).trip_was != request.trip_was:
        return None
    if request.goal == "cancel":
        cancel_trip(first, by=by, notice=read_backs.notice_of_cancellation(chat))
        facts = read_backs.appointment_facts(*visits, with_price=False)
        return Reply(paragraphs(_("Done, these visits are cancelled."), facts), is_confirmation=True)
    stops = TripSearch(chat, tuple(needs_to_move(visits, by_patient=True))).stops_at(request.stops)
    if stops is None or request.quoted_prices != tuple(price for price, _by_plan in prices_of(stops)):
        return None
    moved = move_trip(first, placements_of(stops), by=by)
    return read_backs.confirmation(_("Done, your visits have been moved."), moved, zone=request.zone)
