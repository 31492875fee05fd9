"""The waitlist in a chat."""

from django.db import transaction
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _

from agents.dialogue.changes import record, who
from agents.dialogue.changes.booking import on_file
from agents.dialogue.changes.details import settle
from agents.dialogue.changes.read_backs import confirmation
from agents.dialogue.requests import Reply, Request
from agents.models import Question
from channels_app.models import Chat
from common.errors import Refusal
from common.text import paragraphs
from scheduling.booking.queries import changeable_appointments
from scheduling.errors import AgendaUnavailable
from scheduling.models import Appointment, WaitlistEntry, WaitlistOffer
from scheduling.notices import follow_ups
from scheduling.waitlist import entries
from scheduling.waitlist.freed import waiting
from scheduling.wording import spoken_clock, spoken_day, spoken_time


def join(chat: Chat, request: Request) -> Reply:
    if appointment := _appointment_to_move(chat, request):
        entry = WaitlistEntry(
            patient=appointment.patient, service=appointment.service, health_plan=appointment.health_plan
        )
        entry.appointment, entry.professional = appointment, appointment.professional
    else:
        settled = settle(chat, request.but(companions=(), more_services=None))
        if isinstance(settled, Reply):
            return settled
        request, (need,) = settled
        if not (need.patient and need.patient.name):
            return who.ask_who(chat.contact, request)
        entry = WaitlistEntry(patient=on_file(need), service=need.service, health_plan=need.plan)
        entry.professional = need.professional
        if entry.patient is need.patient:
            record.note_on_file(entry.patient, request.birth_date, {}, need.plan)
    entry.weekdays, entry.earliest, entry.latest = list(request.weekdays), request.earliest, request.latest
    entry.first_day, entry.last_day = request.first_day, request.last_day
    try:
        if not (request.unverified and waiting().filter(patient=entry.patient, service=entry.service).exists()):
            entries.join_waitlist(entry)
    except Refusal:
        return Reply(_("Which days and times would suit you?"))
    follow_ups.disarm(chat.contact)
    # An unverified caller always hears this, so that it does not reveal whether the patient was on the waitlist.
    caution = _("If you were already on it, your days and times stay as they were.") if request.unverified else ""
    return Reply(paragraphs(_joined(entry, on_the_phone=chat.instance.traits.is_spoken), caution))


def _appointment_to_move(chat: Chat, request: Request) -> Appointment | None:
    appointments = list(changeable_appointments(chat.contact))
    if request.appointment:
        return next((appointment for appointment in appointments if appointment.pk == request.appointment), None)
    return (
        appointments[0]
        if len(appointments) == 1 and not (request.service or request.patient or request.patient_name)
        else None
    )


def _joined(entry: WaitlistEntry, *, on_the_phone: bool) -> str:
    if on_the_phone:  # a caller may not be who they say, so nothing on file is named
        return _("You are on the waitlist for %(service)s. If a time opens, we will send you a message.") % {
            "service": entry.service
        }
    text = _("%(patient)s is on the waitlist for %(service)s. If a time opens, I will write here.")
    bounds = [
        ", ".join(str(WEEKDAYS[day]) for day in entry.weekdays),
        " – ".join(dict.fromkeys(spoken_day(day) if day else "…" for day in (entry.first_day, entry.last_day))),
        " – ".join(dict.fromkeys(spoken_clock(clock) if clock else "…" for clock in (entry.earliest, entry.latest))),
    ]
    wanted, appointment = ", ".join(line for line in bounds if line.strip("…")), entry.appointment
    return paragraphs(
        text % {"patient": entry.patient, "service": entry.service},
        wanted and _("I will look for: %(when)s.") % {"when": wanted},
        _("The visit of %(when)s stays until then.") % {"when": spoken_time(appointment.starts_at)}
        if appointment and appointment.is_active
        else "",
        _('You turned our notices off. Write "START" so that I can tell you.')
        if entry.patient.contact and entry.patient.contact.opted_out_at
        else "",
    )


def _own_offer(chat: Chat, request: Request) -> WaitlistOffer | None:
    own = WaitlistOffer.objects.filter(pk=request.offer or 0, entry__patient__contact=chat.contact)
    return own.select_for_update(of=["self"], no_key=True).first()


def show_offer(chat: Chat, request: Request) -> Reply:
    """Ask again in the same words, when the answer was no plain yes."""
    offer = _own_offer(chat, request)
    if not (offer and offer.message and offer.outcome == WaitlistOffer.Outcome.OPEN):
        return _gone(offer)
    details = offer.message.details
    options = [Request.model_validate(option) for option in details["asks"]["options"]]
    return Reply(offer.message.text, Question.Kind.WAITLIST, options[0], options, details["choices"])


def take_offer(chat: Chat, request: Request) -> Reply:
    offer = _own_offer(chat, request)
    if offer and offer.outcome == WaitlistOffer.Outcome.TAKEN:
        return Reply(_("You have already taken that time."))
    try:
        if offer:
            with transaction.atomic():
                appointment = entries.take_offer(offer)
            heading = (
                _("Done, your visit has been moved.") if offer.entry.appointment else _("Done, your visit is booked!")
            )
            return confirmation(heading, [appointment])
    except AgendaUnavailable:
        raise
    except Refusal:
        pass
    return _gone(offer)


def _gone(offer: WaitlistOffer | None) -> Reply:
    still_waits = offer and waiting().filter(pk=offer.entry_id).exists()
    return Reply(_("Sorry, that time has gone.") + (" " + _("You are still on the waitlist.") if still_waits else ""))


def pass_offer(chat: Chat, request: Request) -> Reply:
    if offer := _own_offer(chat, request):
        entries.pass_offer(offer)
    return Reply(_("All right.") + " " + _("You are still on the waitlist."))


def leave(chat: Chat, request: Request) -> Reply:
    own = waiting().filter(patient__contact=chat.contact)
    for entry in own.filter(offers=request.offer) if request.offer else own:
        entries.leave_waitlist(entry)
    return Reply(_("Done, you are off the waitlist. Any visit that you have stays booked."))
