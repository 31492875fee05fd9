"""The menu, and the answers in it that change nothing."""

from django.utils import translation
from django.utils.translation import gettext as _

from agents.dialogue import information
from agents.dialogue.requests import MOST_OPTIONS, Option, Reply, Request, ask, page_of
from agents.models import Question
from channels_app.contacts.records import choose_language
from channels_app.models import Contact
from common.languages import LANGUAGES
from common.text import paragraphs
from scheduling.availability.rules import bookable_services
from scheduling.booking.queries import changeable_appointments, trip_of
from scheduling.models import Appointment, Service
from scheduling.models.appointment import EXPECTED
from scheduling.wording import appointment_time, instructions, spoken_status
from tenants.models import FaqEntry
from tenants.scope import current_clinic

MENU = Request(goal="menu")


def describe(appointment: Appointment, *rest_of_its_trip: Appointment) -> str:
    if rest_of_its_trip:
        services = " + ".join(each.service.name for each in (appointment, *rest_of_its_trip))
        return f"{appointment.patient}: {services}, {appointment_time(appointment)}"
    line = _("%(patient)s: %(service)s with %(professional)s, %(when)s") % {
        "patient": appointment.patient,
        "service": appointment.service,
        "professional": appointment.professional,
        "when": appointment_time(appointment),
    }
    return line if appointment.status in EXPECTED else f"{line} ({spoken_status(appointment).lower()})"


def already_booked(appointment: Appointment) -> Reply:
    return Reply("\n".join([_("That visit is already booked:"), *map(describe, trip_of(appointment))]))


def main_menu(contact: Contact) -> Reply:
    options = [
        (_("Book a visit"), Request(goal="book")),
        (_("See my visits"), Request(goal="list")),
        (_("Move a visit"), Request(goal="move")),
        (_("Cancel a visit"), Request(goal="cancel")),
        (_("Address, hours and prices"), Request(goal="info")),
        (_("Talk to a person"), Request(goal="staff")),
        *((LANGUAGES[code].own_name, Request(goal="language", language=code)) for code in _other_languages()),
    ]
    return ask(Question.Kind.MENU, _("How can I help? Write in your own words, or reply with a number."), MENU, options)


def _other_languages() -> list[str]:
    return [code for code in current_clinic().offered_languages if code != translation.get_language()]


def change_language(contact: Contact, request: Request) -> Reply:
    """The menu in the language asked for, if the clinic offers it. A request that names none means the next one."""
    wanted = request.language or next(iter(_other_languages()), "")
    if wanted in current_clinic().offered_languages:
        choose_language(contact, wanted)
    with translation.override(contact.spoken_language):
        return main_menu(contact)


def _then(text: str, *more: Option) -> Reply:
    options = [(_("Book a visit"), Request(goal="book")), *more, (_("Back to the menu"), MENU)]
    return ask(Question.Kind.MENU, text, MENU, options)


def no_appointments(*, may_mean_messages: bool = False) -> Reply:
    text, more = _("I see no upcoming visit for this number."), [(_("Talk to a person"), Request(goal="staff"))]
    if may_mean_messages:
        text += " " + _("What would you like to do?")
        more.append((_("Stop getting messages"), Request(goal="opt_out")))
    return _then(text, *more)


def book_or_move(request: Request) -> Reply:
    *bookings, move = request.readings
    options = [(_("Book another visit"), bookings[0]), (_("Move a visit"), move)]
    return ask(Question.Kind.CHOICE, _("Is that for a new visit, or to move one that is booked?"), request, options)


def my_appointments(contact: Contact) -> Reply:
    lines = [f"• {describe(appointment)}" for appointment in changeable_appointments(contact)]
    if not lines:
        return no_appointments()
    return _then(
        "\n".join([_("Your upcoming visits:"), *lines]),
        (_("Move a visit"), Request(goal="move")),
        (_("Cancel a visit"), Request(goal="cancel")),
    )


def clinic_information(request: Request) -> Reply:
    faq = list(FaqEntry.objects.all())
    chosen = next((entry for entry in faq if entry.pk == request.faq), None)
    others = [(entry.question, Request(goal="info", faq=entry.pk)) for entry in faq if entry != chosen]
    for service in bookable_services().exclude(preparation="", what_to_bring=""):
        others.append(
            (_("How to prepare: %(service)s") % {"service": service}, Request(goal="prepare", service=service.pk))
        )
    text = chosen.answer if chosen else information.overview()
    if len(others) > MOST_OPTIONS:
        hint = _("Write your question, or choose one of these:")
        text = hint if request.list_from else paragraphs(text, hint)
    shown = page_of(others, Request(goal="info"), request.list_from)
    return _then(text, *shown, (_("Talk to a person"), Request(goal="staff")))


def preparation(request: Request) -> Reply:
    service = Service.objects.filter(pk=request.service or 0).first()
    text = instructions(service) if service else ""
    return Reply(f"*{service}*\n{text}") if text else clinic_information(request)
