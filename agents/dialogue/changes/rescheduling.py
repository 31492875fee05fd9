"""Moving and cancelling in a chat: ask which visit, read the change back, and make it only on a yes."""

from dataclasses import replace
from datetime import datetime

from django.utils.translation import gettext as _

from agents.dialogue import menu, to_staff
from agents.dialogue.changes.read_backs import appointment_facts, confirmation, facts, read_back
from agents.dialogue.requests import Option, Reply, Request, ask
from agents.dialogue.times import offers
from agents.dialogue.times.search import Held, Search
from agents.models import Question
from channels_app.models import Chat
from common.text import paragraphs
from scheduling.availability.need import Need
from scheduling.availability.rules import is_late_change, providers_of
from scheduling.booking.appointments import move_appointment
from scheduling.booking.queries import changeable_appointments
from scheduling.booking.series import cancel_following, following
from scheduling.booking.statuses import cancel_appointment
from scheduling.models import Appointment, Notice, Policy
from scheduling.payments.pricing import price_of
from scheduling.wording import spoken_time, spoken_time_for

APPOINTMENTS_LISTED = 12


def propose_move(chat: Chat, request: Request, held: Held = ()) -> Reply:
    appointment = _chosen_appointment(chat, request, _("Which visit would you like to move?"))
    if isinstance(appointment, Reply):
        return appointment
    request = request.but(appointment=appointment.pk, professional=request.professional or appointment.professional_id)
    professional = (
        providers_of(appointment.service, appointment.health_plan).filter(pk=request.professional or 0).first()
    )
    if appointment.is_active and (request.starts_at, professional) == (appointment.starts_at, appointment.professional):
        return Reply(_("That visit is already booked:") + "\n" + menu.describe(appointment))
    need = Need.to_move(appointment, professional=professional, by_patient=True)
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
        paragraphs(facts(need, slot, price, request.zone), _late_change_note(appointment)),
        request.but(
            professional=slot.professional.pk, was=_state(appointment), quoted_prices=(price,), summary=summary
        ),
        (_("Choose another time"), request.without_time()),
    )
    return replace(asking, held=[(need, slot)])


def propose_cancellation(chat: Chat, request: Request) -> Reply:
    appointment = _chosen_appointment(chat, request, _("Which visit would you like to cancel?"))
    if isinstance(appointment, Reply):
        return appointment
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
    body = paragraphs(appointment_facts(appointment, with_price=False), _late_change_note(appointment))
    return read_back(question, title, body, request.but(summary=summary), *others)


def _names(appointment: Appointment) -> dict[str, object]:
    when = spoken_time(appointment.starts_at)
    return {"service": appointment.service, "patient": appointment.patient.first_name, "when": when}


def carry_out(chat: Chat, request: Request) -> Reply | None:
    """Make the change and word its confirmation, or return None if the facts are no longer those read back."""
    appointment = changeable_appointments(chat.contact).filter(pk=request.appointment or 0).first()
    if appointment is None or _state(appointment) != request.was:
        return None
    if request.whole_series and request.quoted_weeks != len(following(appointment)):
        return None
    if request.goal == "cancel":
        cancel = cancel_following if request.whole_series else cancel_appointment
        cancel(
            appointment,
            by=to_staff.source_of(chat),
            notice=Notice.CALLED_OFF if chat.instance.traits.is_spoken else None,
        )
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


def _late_change_note(appointment: Appointment) -> str:
    if not is_late_change(appointment):
        return ""
    policy = Policy.current()
    note = _("It is less than %(hours)s hours before the visit, so this counts as a late change.")
    return f"{note % {'hours': policy.late_change_hours}} {policy.translated('late_change_text')}".strip()


def _chosen_appointment(chat: Chat, request: Request, question: str) -> Appointment | Reply:
    appointments = list(changeable_appointments(chat.contact))
    named = next((appointment for appointment in appointments if appointment.pk == request.appointment), None)
    if named:
        return named
    if request.appointment:
        return Reply(_("That visit is no longer booked."))
    appointments = [appointment for appointment in appointments if appointment.pk in request.visits] or appointments
    if not appointments:
        return menu.no_appointments(may_mean_messages=request.goal == "cancel")
    if len(appointments) == 1:
        return appointments[0]
    options = [
        (menu.describe(appointment), request.but(appointment=appointment.pk))
        for appointment in appointments[:APPOINTMENTS_LISTED]
    ]
    return ask(Question.Kind.CHOICE, question, request, options)


def _state(appointment: Appointment) -> tuple[datetime, int]:
    return appointment.starts_at, appointment.professional_id
