"""The menu, and the answers in it that change nothing."""

from itertools import groupby

from django.utils import translation
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from agents.dialogue.wish import Option, Reply, Wish, ask
from agents.models import Question
from channels_app.models import Contact
from scheduling.appointments import upcoming_visits
from scheduling.models import Appointment, Service
from scheduling.wording import spoken_clock, spoken_price, spoken_time
from tenants.models import FaqEntry, OpeningHours, Weekday
from tenants.scope import current_clinic

MENU = Wish(goal="menu")


def describe(visit: Appointment) -> str:
    return _("%(patient)s: %(service)s with %(professional)s, %(when)s") % {
        "patient": visit.patient,
        "service": visit.service,
        "professional": visit.professional,
        "when": spoken_time(visit.starts_at),
    }


def main_menu(contact: Contact) -> Reply:
    greeting = _("Hello! I am the virtual assistant of %(clinic)s. How can I help? Reply with a number.")
    options = [
        (_("Book a visit"), Wish(goal="book")),
        (_("See my visits"), Wish(goal="list")),
        (_("Move a visit"), Wish(goal="move")),
        (_("Cancel a visit"), Wish(goal="cancel")),
        (_("Address, hours and prices"), Wish(goal="info")),
        (_("Talk to a person"), Wish(goal="staff")),
        ("English" if translation.get_language() == "pt-br" else "Português", Wish(goal="language")),
    ]
    return ask(Question.Kind.MENU, greeting % {"clinic": current_clinic()}, MENU, options)


def _then(text: str, *more: Option) -> Reply:
    options = [(_("Book a visit"), Wish(goal="book")), *more, (_("Back to the menu"), MENU)]
    return ask(Question.Kind.MENU, text, MENU, options)


def no_visits() -> Reply:
    return _then(_("I see no upcoming visit for this number."), (_("Talk to a person"), Wish(goal="staff")))


def my_visits(contact: Contact) -> Reply:
    lines = [f"• {describe(visit)}" for visit in upcoming_visits(contact)]
    if not lines:
        return no_visits()
    return _then(
        "\n".join([_("Your upcoming visits:"), *lines]),
        (_("Move a visit"), Wish(goal="move")),
        (_("Cancel a visit"), Wish(goal="cancel")),
    )


def clinic_information(wish: Wish) -> Reply:
    faq = list(FaqEntry.objects.all())
    chosen = next((entry for entry in faq if entry.pk == wish.faq), None)
    others = [(entry.question, Wish(goal="info", faq=entry.pk)) for entry in faq if entry != chosen]
    return _then(chosen.answer if chosen else _facts(), *others, (_("Talk to a person"), Wish(goal="staff")))


def _facts() -> str:
    clinic = current_clinic()
    hours = [
        f"{capfirst(Weekday(weekday).label)}: "
        + ", ".join(f"{spoken_clock(period.start)}–{spoken_clock(period.end)}" for period in periods)
        for weekday, periods in groupby(OpeningHours.objects.all(), lambda period: period.weekday)
    ]
    prices = [
        f"{service}: {spoken_price(service.price)}"
        for service in Service.objects.filter(active=True)
        if service.price is not None
    ]
    sections = [f"*{clinic}*\n{clinic.address}".strip(), "\n".join(hours), "\n".join(prices), clinic.prices]
    return "\n\n".join(section for section in sections if section)
