"""Moving and cancelling in a chat: ask which visit, read the change back, and make it only on a yes."""

from dataclasses import replace
from datetime import datetime

from django.utils.translation import gettext as _

from agents.dialogue import menu, to_staff
from agents.dialogue.changes import whole_trips
from agents.dialogue.changes.read_backs import (
    appointment_facts,
    confirmation,
    facts,
    notice_of_cancellation,
    read_back,
)
from agents.dialogue.requests import Option, Reply, Request, ask
from agents.dialogue.times import offers
from agents.dialogue.times.search import Held, Search
from agents.models import Question
from channels_app.models import Chat
from common.text import paragraphs
from scheduling.availability.need import Need
from scheduling.availability.rules import age_objection, late_change_note, providers_of
from scheduling.booking.appointments import move_appointment
from scheduling.booking.queries import by_outing, changeable_appointments, trip_of
from scheduling.booking.series import cancel_following, following
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Appointment
from scheduling.payments.pricing import price_of
from scheduling.wording import spoken_time, spoken_time_for

APPOINTMENTS_LISTED = 12


def propose_move(chat: Chat, request: Request, held: Held = ()) -> Reply:
    visits = _chosen_visits(chat, request, _("Which visit would you like to move?"))
    if isinstance(visits, Reply):
        return visits
    if len(visits) > 1:
        return whole_trips.propose_move(chat, request, visits, held)
    appointment = visits[0]
    request = request.but(appointment=appointment.pk, professional=request.professional or appointment.professional_id)
    professional = (
        providers_of(appointment.service, appointment.health_plan).filter(pk=request.professional or 0).first()
    )
    if appointment.is_active and (request.starts_at, professional) == (appointment.starts_at, appointment.professional):
        return menu.already_booked(appointment)
    need = Need.to_move(appointment, professional=professional, by_patient=True)
    if objection := age_objection(need):
        return Reply(objection)
    run = offers.held_run(Search(chat, (need,), held), request)
    if isinstance(run, Reply):
        return run
    slot = run[0]
    price = price_of(need, slot.professional, slot.starts_at)
    names = {**_names(appointment), "new": spoken_time_for(slot.starts_at, need.service, "", request.zone)}
    summary = _("move %(service)s for %(patient)s from %(when)s to %(new)s") % names
    asking = read_back(
        _("Shall I move the visit of %(when)s to this time?") % names,
        _("Move, from %(when)s to:") % names,
        paragraphs(facts(need, slot, price, request.zone), _rest_of_trip(appointment), late_change_note(appointment)),
        request.but(
            professional=slot.professional.pk, was=_state(appointment), quoted_prices=(price,), summary=summary
        ),
        (_("Choose another time"), request.without_time()),
    )
    return replace(asking, held=[(need, slot)])


def propose_cancellation(chat: Chat, request: Request) -> Reply:
    visits = _chosen_visits(chat, request, _("Which visit would you like to cancel?"))
    if isinstance(visits, Reply):
        return visits
    if len(visits) > 1:
        return whole_trips.propose_cancellation(request, visits)
    appointment = visits[0]
    later = following(appointment)
    request = request.but(
        appointment=appointment.pk, was=_state(appointment), whole_series=request.whole_series and bool(later)
    )
    others: list[Option] = [(_("Move it instead"), Request(goal="move", appointment=appointment.pk))]
    question, title = _("Shall I cancel this visit?"), _("Cancel:")
    summary = _("cancel %(service)s for %(patient)s, %(when)s") % _names(appointment)
    if request.whole_series:
        question = _("Shall I cancel this visit and the later ones of its series (%(count)s)?") % {"count": len(later)}
        title = _("Cancel, with the later ones of its series (%(count)s):") % {"count": len(later)}
        summary += ", " + _("and every week after")
        request = request.but(quoted_weeks=len(later))
    elif later:
        question += " " + _("The other weeks stay.")
        others.append((_("Cancel the later weeks too"), request.but(whole_series=True)))
    if rest := _rest_of_trip(appointment):
        others.append((_("Cancel all of them"), request.but(whole_trip=True)))
    body = paragraphs(appointment_facts(appointment, with_price=False), rest, late_change_note(appointment))
    return read_back(question, title, body, request.but(summary=summary), *others)


def _rest_of_trip(appointment: Appointment) -> str:
    others = [each.service.name for each in trip_of(appointment) if each != appointment]
    return _("This changes nothing for: %(services)s.") % {"services": ", ".join(others)} if others else ""


def _names(appointment: Appointment) -> dict[str, object]:
    when = spoken_time(appointment.starts_at)
    return {"service": appointment.service, "patient": appointment.patient.first_name, "when": when}


def carry_out(chat: Chat, request: Request) -> Reply | None:
    """Make the change and word its confirmation, or return None if the facts are no longer those read back."""
    appointment = changeable_appointments(chat.contact).filter(pk=request.appointment or 0).first()
    if appointment is None or _state(appointment) != request.was:
        return None
    if request.trip_was:
        return whole_trips.carry_out(chat, request, appointment)
    if request.whole_series and request.quoted_weeks != len(following(appointment)):
        return None
    if request.goal == "cancel":
        cancel = cancel_following if request.whole_series else cancel_appointment
        cancel(appointment, by=to_staff.source_of(chat), notice=notice_of_cancellation(chat))
        done = (
            _("Done, this visit and the later ones are cancelled.")
            if request.whole_series
            else _("Done, this visit is cancelled.")
        )
        return Reply(paragraphs(done, appointment_facts(appointment, with_price=False)), is_confirmation=True)
    professional = providers_of(appointment.service).filter(pk=request.professional or 0).first()
    if professional is None or request.starts_at is None:
        return None
    if request.quoted_prices != (price_of(Need.to_move(appointment), professional, request.starts_at),):
        return None
    move_appointment(appointment, starts_at=request.starts_at, professional=professional, by=to_staff.source_of(chat))
    return confirmation(_("Done, your visit has been moved."), [appointment], zone=request.zone)


def _chosen_visits(chat: Chat, request: Request, question: str) -> list[Appointment] | Reply:
    """One visit, or those of a trip. A trip goes as a whole unless one of its procedures was singled out."""
    appointments = list(changeable_appointments(chat.contact))
    named = next((appointment for appointment in appointments if appointment.pk == request.appointment), None)
    if named:
        return trip_of(named) if request.whole_trip else [named]
    if request.appointment:
        return Reply(_("That visit is no longer booked."))
    meant = [appointment for appointment in appointments if appointment.pk in request.visits] or appointments
    if not meant:
        return menu.no_appointments(may_mean_messages=request.goal == "cancel")
    whole = [
        visits for visits in by_outing(appointments) if set(visits) <= set(meant) and request.whole_trip is not False
    ]
    outings = whole + [[each] for each in meant if not any(each in visits for visits in whole)]
    if len(outings) == 1:
        return trip_of(outings[0][0]) if outings[0][1:] else outings[0]
    options = [
        (menu.describe(*visits), request.but(appointment=visits[0].pk, whole_trip=len(visits) > 1 or None))
        for visits in sorted(outings, key=lambda visits: visits[0].starts_at)[:APPOINTMENTS_LISTED]
    ]
    return ask(Question.Kind.CHOICE, question, request, options)


def _state(appointment: Appointment) -> tuple[datetime, int]:
    return appointment.starts_at, appointment.professional_id
