"""Services, professionals and plans for a model: all of a small catalogue, or a large one's outline and matches."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import groupby
from typing import Self

from django.db.models import Prefetch, QuerySet
from django.utils import timezone, translation

from agents.reader.names import directory
from agents.reader.sentences import LONGEST
from common.text import fold, words_in
from scheduling.availability.rules import plans_taken, services_covered
from scheduling.catalog.wording import describe_days
from scheduling.models import HealthPlan, Location, Policy, Professional, Service, WorkingHours
from scheduling.models.catalog import AgeLimited, not_over
from scheduling.payments.pricing import plan_prices, private_prices
from scheduling.wording import spoken_ages, spoken_price
from tenants.clinics.revisions import kept_until_revised
from tenants.models import WeeklyPeriod

WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]
# A catalogue within both of these is sent whole. The first spares describing one that cannot fit.
MOST_SERVICES_SENT, LONGEST_SENT = 50, 4000
# The characters that each of an outline's lists may take.
LONGEST_LIST = 450
MOST_SERVICES, MOST_OTHERS = 5, 3
BETWEEN_NAMES = re.compile(r"[,;.?!\n+]| (?:e|ou|and|or|y) ")
OUTLINED = (
    "The catalogue is too long to list, and look_up finds any service, professional or plan that you were not shown. "
    "To book you need no look-up: pass their own words for the service."
)

Taken = dict[int, Decimal | None]


def catalog_sections() -> dict[str, str]:
    return _whole() or _outline()


def is_outlined() -> bool:
    return not _whole()


@kept_until_revised
def _whole() -> dict[str, str]:
    """Empty if it is too long."""
    services = list(Service.objects.filter(active=True)[: MOST_SERVICES_SENT + 1])
    if len(services) > MOST_SERVICES_SENT:
        return {}
    plans = dict(HealthPlan.objects.filter(active=True).values_list("pk", "name"))
    taken = plan_prices(services) if plans else {}
    varying = [service for service, prices in private_prices(services).items() if prices != {service.price}]
    sections = {
        "Locations": "\n".join(map(_place, Location.objects.all())),
        "Services": "\n".join(_service(each, {each.price} if each.price is not None else ()) for each in services),
        "Health plans": "\n".join(f"- id {pk}: {name}" for pk, name in plans.items()),
        "Professionals": "\n".join(_with_terms(person, plans, taken, varying) for person in _people()),
    }
    return sections if sum(map(len, sections.values())) <= LONGEST_SENT else {}


def _outline() -> dict[str, str]:
    services = Service.objects.filter(active=True).only("name", "category")
    categories = Counter(each.category or each.name.split()[0] for each in services)
    people, plans = Professional.objects.filter(active=True), HealthPlan.objects.filter(active=True)
    return {
        "Locations": _some(list(map(_place, Location.objects.all())), "\n"),
        "Services": f"{OUTLINED}\nKinds: " + _some([name for name, _count in categories.most_common()]),
        "Health plans, by id": _some([f"{plan.pk} {plan.name}" for plan in plans]),
        "Professionals, by id": _some([f"{person.pk} {person.name}" for person in people]),
    }


def _some(items: Sequence[str], between: str = ", ", room: int = LONGEST_LIST) -> str:
    shown = []
    for item in items:
        if (room := room - len(item) - len(between)) < 0:
            break
        shown.append(item)
    return between.join(shown if len(shown) == len(items) else [*shown, f"and {len(items) - len(shown)} more"])


@dataclass
class Subjects:
    """The ids that a conversation is about, the likeliest first."""

    services: list[int] = field(default_factory=list)
    professionals: list[int] = field(default_factory=list)
    plans: list[int] = field(default_factory=list)
    places: list[int] = field(default_factory=list)

    @classmethod
    def named_in(cls, text: str) -> Self:
        """A phrase that fits few services comes before one that fits many."""
        parts = (" ".join(words_in(part)) for part in BETWEEN_NAMES.split(fold(text[:LONGEST])))
        named = [directory.services_named(directory.terms_in(part)) for part in parts if part]
        services = [pk for fitting in sorted(named, key=len) for pk in fitting]
        words = " ".join(words_in(text[:LONGEST]))
        people = directory.professionals_named(words, ())
        return cls(services, people, directory.plans_named(words), directory.places_named(words))


def describe(subjects: Subjects) -> list[str]:
    """What the outline leaves out about them, in a line for each."""
    ids = list(dict.fromkeys(subjects.services))
    found = Service.objects.filter(active=True).in_bulk(ids[:MOST_SERVICES])
    services = [found[pk] for pk in ids if pk in found]
    plans = list(HealthPlan.objects.filter(active=True, pk__in=list(dict.fromkeys(subjects.plans))[:MOST_OTHERS]))
    people = _people().filter(pk__in=list(dict.fromkeys(subjects.professionals))[:MOST_OTHERS])
    places = Location.objects.filter(pk__in=subjects.places[:MOST_OTHERS])
    more = len(ids) - MOST_SERVICES
    return [
        *_with_providers(services, plans),
        *([f"{more} more services fit their words: ask which, or look_up."] if more > 0 else []),
        *(_with_offers(person, plans) for person in people),
        *(f"Plan id {plan.pk}: {plan.name}, taken for {services_covered(plan).count()} services" for plan in plans),
        *(f"Location {_place(place)[2:]}" for place in places),
    ]


def _with_providers(services: list[Service], plans: list[HealthPlan]) -> list[str]:
    if not services:
        return []
    prices, taken, lines = private_prices(services), plan_prices(services), []
    for service in services:
        theirs = {person: terms for (pk, person), terms in taken.items() if pk == service.pk}
        facts = [f"Service {_service(service, prices.get(service, ()))[2:]}", f"professionals {_ids(theirs)}"]
        facts += [_under(plan, theirs) for plan in plans]
        if not plans and len(services) <= 2:
            facts.append(f"plans taken {_ids({pk for terms in theirs.values() for pk in terms})}")
        lines.append("; ".join(facts))
    return lines


def _under(plan: HealthPlan, by_professional: dict[int, Taken]) -> str:
    prices = {person: terms[plan.pk] for person, terms in by_professional.items() if plan.pk in terms}
    if not prices:
        return f"{plan.name} not taken"
    by = "" if len(prices) == len(by_professional) else f" only by {_ids(prices)}"
    paid = {price for price in prices.values() if price is not None}
    return f"{plan.name} taken{by}" + (f", and the patient pays {_range(paid)}" if paid else "")


def _with_offers(person: Professional, plans: list[HealthPlan]) -> str:
    kinds = Counter(each.category or each.name for each in person.services.all() if each.active)
    taken = set(plans_taken(professional=person).values_list("pk", flat=True))
    facts = [
        f"Professional id {person.pk}: {person.name}",
        _some([name for name, _count in kinds.most_common()], room=LONGEST_LIST // 3),
        _ages(person),
        *(f"takes {each.name} for some services" if each.pk in taken else f"never takes {each.name}" for each in plans),
        not plans and f"plans taken {_ids(taken)}",
        _hours(person),
    ]
    return "; ".join(fact for fact in facts if fact)


def _with_terms(
    person: Professional, plans: dict[int, str], taken: dict[tuple[int, int], Taken], varying: list[Service]
) -> str:
    """`varying` are the services whose private price depends on the professional."""
    services = [service for service in person.services.all() if service.active]
    terms = defaultdict(list)
    for service, (price,) in (private_prices(varying, person.pk) if varying else {}).items():
        if price != service.price:
            terms[f"private at {spoken_price(price)}"].append(service.pk)
    for service in services:
        for plan, paid in taken.get((service.pk, person.pk), {}).items():
            terms[f"takes {plans[plan]}" + ("" if paid is None else f" at {spoken_price(paid)}")].append(service.pk)
    rates = [
        f"{text} for " + ("all" if len(ids) == len(services) else f"services {ids}") for text, ids in terms.items()
    ]
    offered = f"services {[service.pk for service in services]}"
    return "; ".join(filter(None, [f"- id {person.pk}: {person.name}", offered, _ages(person), *rates, _hours(person)]))


def _people() -> QuerySet[Professional]:
    hours = WorkingHours.objects.filter(not_over(timezone.localdate())).select_related("location")
    return Professional.objects.filter(active=True).prefetch_related("services", Prefetch("hours", hours))


def _place(place: Location) -> str:
    return f"- id {place.pk}: {place.name}, {place.address}"


def _service(service: Service, prices: Collection[Decimal]) -> str:
    facts = [
        f"- id {service.pk}: {service.name}, {service.duration_minutes} min",
        service.first_visit_minutes and f"first visit {service.first_visit_minutes} min",
        prices and _range(prices),
        service.first_visit_price is not None and f"first visit {spoken_price(service.first_visit_price)}",
        service.is_return
        and f"free within {Policy.current().free_return_days} days of a visit with the same professional",
        service.deposit and f"deposit {spoken_price(service.deposit)}",
        _ages(service),
        service.is_remote and "remote",
        service.is_weekly and "can be weekly",
        (service.preparation or service.what_to_bring) and "has preparation text",
    ]
    return ", ".join(str(fact) for fact in facts if fact)


def _range(prices: Collection[Decimal]) -> str:
    return " to ".join(dict.fromkeys(map(spoken_price, (min(prices), max(prices)))))


def _ids(ids: Iterable[int]) -> str:
    return "[" + _some(list(map(str, sorted(ids))), ",", LONGEST_LIST // 4) + "]"


@translation.override("en")
def _ages(row: AgeLimited) -> str:
    return f"patients {spoken_ages(row)}" if row.has_age_limit else ""


@translation.override("en")
def _hours(person: Professional) -> str:
    at_each_place = defaultdict(list)
    for period in person.hours.all():
        at_each_place[f" at {period.location}" if period.location else ""].append(period)
    parts = []
    for place, periods in at_each_place.items():
        usual = weekly(period for period in periods if period.is_usual)
        others = (f"{describe_days(period)} {_clocks(period)}" for period in periods if not period.is_usual)
        parts += [f"{hours}{place}" for hours in (usual, *others) if hours]
    return _some(parts, "; ")


def weekly(periods: Iterable[WeeklyPeriod]) -> str:
    days = groupby(periods, lambda period: period.weekday)
    return ", ".join(f"{WEEKDAYS[weekday]} " + " ".join(map(_clocks, same_day)) for weekday, same_day in days)


def _clocks(period: WeeklyPeriod) -> str:
    return f"{period.start:%H:%M}-{period.end:%H:%M}"
