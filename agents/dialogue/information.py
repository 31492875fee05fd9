"""Answers from the clinic's own data. They change nothing and, unless they must ask which, bring no options."""

from collections.abc import Callable, Iterable
from itertools import groupby

from django.db.models import F, Q
from django.utils.dates import WEEKDAYS
from django.utils.text import capfirst, get_text_list
from django.utils.translation import gettext as _

from agents.dialogue import to_staff
from agents.dialogue.requests import Reply, Request, Topic, ask
from agents.models import Question
from channels_app.models import Chat
from common.text import paragraphs
from scheduling.availability.need import Need
from scheduling.availability.rules import bookable_services, providers_of
from scheduling.models import HealthPlan, Location, Professional, Rate, Service
from scheduling.payments.pricing import private_prices
from scheduling.wording import instructions, spoken_clock, spoken_price
from tenants.models import FaqEntry, OpeningHours
from tenants.scope import current_clinic

MOST_LISTED = 12


def answer(chat: Chat, request: Request) -> Reply:
    """What the clinic has not filled in goes to staff."""
    if request.faqs:
        return _which_question(request)
    entry = FaqEntry.objects.filter(pk=request.faq).first() if request.faq else None
    text = entry.answer if entry else request.topic and ANSWERS[request.topic](request)
    return Reply(text) if text else to_staff.ask_staff(chat, "")


def overview() -> str:
    anything = Request(goal="info")
    places = "\n".join(filter(None, [f"*{current_clinic()}*", *_addresses()]))
    return paragraphs(places, _weekly_hours(), _price_list(anything), _plans_taken(), current_clinic().prices)


def _which_question(request: Request) -> Reply:
    options = [
        (each.question, Request(goal="info", faq=each.pk)) for each in FaqEntry.objects.filter(pk__in=request.faqs)
    ]
    options.append((_("No, ask the team"), Request(goal="ask_staff", note=request.note)))
    return ask(Question.Kind.MENU, _("Is this what you would like to know?"), Request(goal="menu"), options)


def _addresses() -> list[str]:
    places = (f"{place}: {place.address}" for place in Location.objects.exclude(address=""))
    return list(filter(None, [current_clinic().address, *places]))


def _address(request: Request) -> str:
    addresses = "\n".join(_addresses())
    return addresses and _("Our address:") + "\n" + addresses


def _weekly_hours() -> str:
    return "\n".join(
        f"{capfirst(WEEKDAYS[weekday])}: "
        + ", ".join(f"{spoken_clock(period.start)}–{spoken_clock(period.end)}" for period in periods)
        for weekday, periods in groupby(OpeningHours.objects.all(), lambda period: period.weekday)
    )


def _hours(request: Request) -> str:
    hours = _weekly_hours()
    return hours and _("Our hours:") + "\n" + hours


def _services(request: Request) -> list[Service]:
    services = bookable_services()
    return list(services.filter(pk__in=request.services) if request.services else services)


def _price_list(request: Request) -> str:
    """What a booking would charge, which may depend on the professional."""
    lines = []
    for service, prices in private_prices(_services(request), request.professional).items():
        ends = dict.fromkeys(map(spoken_price, (min(prices), max(prices))))
        lines.append(f"{service}: {' – '.join(ends)}")
    return "\n".join(lines)


def _price(request: Request) -> str:
    prices = _price_list(request)
    if prices.count("\n") >= MOST_LISTED:
        return _("Which one would you like the price of? Write its name with your question.")
    return paragraphs(
        prices and _("Private prices:") + "\n" + prices,
        current_clinic().prices if prices or not request.services else "",
    )


def _plans_taken(professional: int | None = None) -> str:
    """Those under which something can be booked."""
    rates = Rate.objects.filter(
        Q(service=None) | Q(service=F("professional__services")),
        professional__active=True,
        professional__services__active=True,
        **{"professional": professional} if professional else {},
    )
    plans = ", ".join(map(str, HealthPlan.objects.filter(active=True, rates__in=rates).distinct()))
    return plans and _("Health plans, depending on the professional: %(plans)s") % {"plans": plans}


def _plans(request: Request) -> str:
    plan = HealthPlan.objects.filter(pk=request.plan or 0, active=True).first()
    if plan is None:
        taken = _plans_taken()
        return taken and f"{taken}. " + _("With any other, the visit is private.")
    services = _services(request)
    takers = _names(person for service in services for person in providers_of(service, plan))
    asked_for = Professional.objects.filter(pk=request.professional or 0).first()
    if len(services) == 1 and (not takers or (asked_for and asked_for.name not in takers)):
        return not_taken(Need(services[0], professional=asked_for, plan=plan))
    if not takers:
        return paragraphs(_("We do not take %(plan)s.") % {"plan": plan}, _plans_taken())
    shown = [*takers[:MOST_LISTED], *["…"] * (len(takers) > MOST_LISTED)]
    return _("We take %(plan)s with %(professionals)s.") % {
        "plan": plan,
        "professionals": get_text_list(shown, _("and")),
    }


def not_taken(need: Need) -> str:
    names = {"professional": need.professional, "plan": need.plan, "service": need.service}
    if need.professional:
        return _("%(professional)s does not take %(plan)s for %(service)s.") % names
    return _("We do not take %(plan)s for %(service)s.") % names


def _names(people: Iterable[Professional]) -> list[str]:
    return list(dict.fromkeys(person.name for person in people))


def _preparation(request: Request) -> str:
    texts = [f"*{service}*\n{text}" for service in _services(request) if (text := instructions(service))]
    if len(texts) > MOST_LISTED // 4:
        return _("Which one would you like to prepare for? Write its name with your question.")
    return paragraphs(*texts)


ANSWERS: dict[Topic, Callable[[Request], str]] = {
    "price": _price,
    "payment": lambda request: current_clinic().prices,
    "plans": _plans,
    "address": _address,
    "hours": _hours,
    "prepare": _preparation,
    "no_visit_then": lambda request: _("I see no visit on that day."),
}
