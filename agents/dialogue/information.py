"""Answers from the clinic's own data. They change nothing and, unless they must ask which, bring no options."""

from collections.abc import Callable
from itertools import groupby

from django.utils.dates import WEEKDAYS
from django.utils.text import capfirst, get_text_list
from django.utils.translation import gettext as _

from agents.dialogue import to_staff
from agents.dialogue.requests import Reply, Request, Topic, ask
from agents.knowledge.search import under_headings, with_keys
from agents.models import Question
from channels_app.models import Chat
from common.text import paragraphs
from scheduling.availability.need import Need
from scheduling.availability.rules import bookable_services, plans_taken
from scheduling.models import HealthPlan, Location, Professional, Service
from scheduling.payments.pricing import plan_prices, private_prices
from scheduling.wording import instructions, spoken_clock, spoken_price
from tenants.models import FaqEntry, OpeningHours
from tenants.scope import current_clinic

MOST_LISTED = 12
MOST_IN_THE_OVERVIEW = 30


def answer(chat: Chat, request: Request) -> Reply:
    """What the clinic has not filled in goes to staff."""
    if request.faqs:
        return _which_question(request)
    if request.passages:
        return _from_the_documents(chat, request)
    entry = FaqEntry.objects.filter(pk=request.faq).first() if request.faq else None
    text = entry.answer if entry else request.topic and ANSWERS[request.topic](request)
    return Reply(text) if text else to_staff.pass_question_on(chat, "")


def overview() -> str:
    anything = Request(goal="info")
    places = "\n".join(filter(None, [f"*{current_clinic()}*", *_addresses()]))
    prices = _price_list(anything)
    prices = prices if prices.count("\n") < MOST_IN_THE_OVERVIEW else ""
    return paragraphs(places, _weekly_hours(), prices, _plans_taken(), current_clinic().prices)


def _which_question(request: Request) -> Reply:
    options = [
        (each.question, Request(goal="info", faq=each.pk)) for each in FaqEntry.objects.filter(pk__in=request.faqs)
    ]
    options.append((_("No, ask the team"), _for_staff(request)))
    return ask(Question.Kind.MENU, _("Is this what you would like to know?"), Request(goal="menu"), options)


def _from_the_documents(chat: Chat, request: Request) -> Reply:
    """The clinic's words, unchanged. They are given as the answer only if the reader is sure."""
    sections = under_headings(with_keys(request.passages))
    quoted = paragraphs(*(f"*{heading}*\n" + "\n".join(texts) for heading, texts in sections.items()))
    if not quoted:
        return to_staff.pass_question_on(chat, request.note)
    if not request.note:
        return Reply(quoted)
    text = paragraphs(_("I found this in the clinic's information:"), quoted, _("Does that answer your question?"))
    options = [(_("Yes, thanks"), Request(goal="thanks")), (_("No, ask the team"), _for_staff(request))]
    return ask(Question.Kind.MENU, text, Request(goal="menu"), options)


def _for_staff(request: Request) -> Request:
    return Request(goal="ask_staff", note=request.note)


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


def _share_under_the_plan(request: Request) -> str:
    """What the patient still pays, where the plan that they named covers the one service that they asked about."""
    plan, services = HealthPlan.objects.filter(pk=request.plan or 0, active=True).first(), _services(request)
    if plan is None or len(services) != 1:
        return ""
    shares = [share for taken in plan_prices(services).values() if (share := taken.get(plan.pk))]
    if not shares:
        return ""
    amounts = " – ".join(dict.fromkeys(map(spoken_price, (min(shares), max(shares)))))
    return _("%(service)s with %(plan)s: you pay %(price)s.") % {"service": services[0], "plan": plan, "price": amounts}


def _price(request: Request) -> str:
    if share := _share_under_the_plan(request):
        return share
    prices = _price_list(request)
    if prices.count("\n") >= MOST_LISTED:
        return _("Which one would you like the price of? Write its name with your question.")
    return paragraphs(
        prices and _("Private prices:") + "\n" + prices,
        current_clinic().prices if prices or not request.services else "",
    )


def _plans_taken(professional: int | None = None) -> str:
    """Those under which something can be booked."""
    plans = ", ".join(map(str, plans_taken(professional=professional)))
    return plans and _("Health plans, depending on the professional: %(plans)s") % {"plans": plans}


def _plans(request: Request) -> str:
    plan = HealthPlan.objects.filter(pk=request.plan or 0, active=True).first()
    if plan is None:
        taken = _plans_taken()
        return taken and f"{taken}. " + _("With any other, the visit is private.")
    services = _services(request)
    takers = _takers(plan, services)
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


def _takers(plan: HealthPlan, services: list[Service]) -> list[str]:
    ids = {person for (_service, person), taken in plan_prices(services).items() if plan.pk in taken}
    return list(dict.fromkeys(person.name for person in Professional.objects.filter(pk__in=ids)))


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
