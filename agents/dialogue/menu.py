"""The menu, and the answers in it that change nothing."""

from itertools import groupby

from django.utils import translation
from django.utils.dates import WEEKDAYS
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from agents.dialogue.requests import Option, Reply, Wish, ask
from agents.models import Question
from channels_app.models import Contact
from common.text import paragraphs
from scheduling.booking.queries import changeable_visits
from scheduling.models import Appointment, HealthPlan, Location, Service
from scheduling.models.appointment import EXPECTED
from scheduling.wording import instructions, spoken_clock, spoken_price, visit_time
from tenants.models import FaqEntry, OpeningHours
from tenants.scope import current_clinic

MENU = Wish(goal="menu")


def describe(visit: Appointment) -> str:
    line = _("%(patient)s: %(service)s with %(professional)s, %(when)s") % {
        "patient": visit.patient,
        "service": visit.service,
        "professional": visit.professional,
        "when": visit_time(visit),
    }
    return line if visit.status in EXPECTED else f"{line} ({visit.get_status_display().lower()})"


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


def no_visits(*, may_mean_messages: bool = False) -> Reply:
    text, more = _("I see no upcoming visit for this number."), [(_("Talk to a person"), Wish(goal="staff"))]
    if may_mean_messages:
        text += " " + _("What would you like to do?")
        more.append((_("Stop getting messages"), Wish(goal="opt_out")))
    return _then(text, *more)


def my_visits(contact: Contact) -> Reply:
    lines = [f"• {describe(visit)}" for visit in changeable_visits(contact)]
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
    for service in Service.objects.filter(active=True).exclude(preparation="", what_to_bring=""):
        others.append(
            (_("How to prepare: %(service)s") % {"service": service}, Wish(goal="prepare", service=service.pk))
        )
    return _then(chosen.answer if chosen else _facts(), *others, (_("Talk to a person"), Wish(goal="staff")))


def preparation(wish: Wish) -> Reply:
    service = Service.objects.filter(pk=wish.service or 0).first()
    text = instructions(service) if service else ""
    return Reply(f"*{service}*\n{text}") if text else clinic_information(wish)


def _facts() -> str:
    clinic = current_clinic()
    hours = [
        f"{capfirst(WEEKDAYS[weekday])}: "
        + ", ".join(f"{spoken_clock(period.start)}–{spoken_clock(period.end)}" for period in periods)
        for weekday, periods in groupby(OpeningHours.objects.all(), lambda period: period.weekday)
    ]
    prices = [
        f"{service}: {spoken_price(service.price)}"
        for service in Service.objects.filter(active=True)
        if service.price is not None
    ]
    places = [
        f"*{clinic}*",
        clinic.address,
        *(f"{place}: {place.address}" for place in Location.objects.exclude(address="")),
    ]
    plans = ", ".join(map(str, HealthPlan.objects.filter(active=True, rates__isnull=False).distinct()))
    taken = plans and _("Health plans, depending on the professional: %(plans)s") % {"plans": plans}
    return paragraphs("\n".join(filter(None, places)), "\n".join(hours), "\n".join(prices), taken, clinic.prices)
