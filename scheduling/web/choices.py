"""What a visitor has chosen so far, read from the page's address, and the next question. One with a single answer is
not asked, and a choice that no longer exists is asked again."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple, TypeVar

from django.db.models import Model
from django.utils.translation import gettext as _

from common.text import fold, whole_number
from scheduling.availability.need import Need
from scheduling.availability.rules import bookable_services, plans_taken, providers_of
from scheduling.backends import agenda_for
from scheduling.models import HealthPlan, Location, Professional, Service
from scheduling.models.catalog import AgeLimited
from scheduling.payments.pricing import private_prices
from scheduling.wording import spoken_ages, spoken_price

Row = TypeVar("Row", bound=Model)
ANY, PRIVATE = "any", "private"


class Option(NamedTuple):
    value: object
    label: str
    note: str = ""
    # More words by which a search finds it.
    also: str = ""
    # A long list shows its groups first.
    group: str = ""


@dataclass
class Question:
    name: str
    text: str
    options: list[Option]


@dataclass
class Choices:
    # The parameters that count, and the words for each that the visitor may change.
    query: dict[str, object] = field(default_factory=dict)
    labels: dict[str, str] = field(default_factory=dict)
    # One of these is set.
    question: Question | None = None
    need: Need | None = None

    def take(self, name: str, value: object, label: object) -> None:
        self.query[name], self.labels[name] = value, str(label)


class _Unanswered(Exception):
    pass


def read_choices(given: Mapping[str, str]) -> Choices:
    choices = Choices()
    asked_for = Professional.objects.filter(pk=whole_number(given.get("professional", "")), active=True).first()
    if asked_for and bookable_services().filter(professionals=asked_for).exists():
        choices.take("professional", asked_for.pk, asked_for)
    else:
        asked_for = None
    try:
        service = _service(choices, given, asked_for)
        plan = _plan(choices, given, service, asked_for)
        location = _location(choices, given, service, plan, asked_for)
        professional = asked_for or _professional(choices, given, service, plan, location)
        is_first = _is_first_visit(choices, given, service, plan)
    except _Unanswered as unanswered:
        choices.question = Question(*unanswered.args)
    else:
        choices.need = Need(service, None, professional, location, plan, is_first, by_patient=True)
    return choices


def _among(rows: Iterable[Row], typed: str) -> Row | None:
    return next((row for row in rows if row.pk == whole_number(typed)), None)


def ages_of(row: AgeLimited) -> str:
    return _("For patients %(ages)s") % {"ages": spoken_ages(row)} if row.has_age_limit else ""


def _price_range(prices: set[Decimal]) -> str:
    return " – ".join(dict.fromkeys(spoken_price(price) for price in (min(prices), max(prices)))) if prices else ""


def _service(choices: Choices, given: Mapping[str, str], professional: Professional | None) -> Service:
    offered = bookable_services().filter(professionals=professional) if professional else bookable_services()
    if chosen := offered.filter(pk=whole_number(given.get("service", ""))).first():
        choices.take("service", chosen.pk, chosen)
        return chosen
    services = sorted(offered, key=lambda service: (fold(service.category), service.category and fold(service.name)))
    if len(services) == 1 and not given.get("service"):
        choices.query["service"] = services[0].pk
        return services[0]
    options = [
        Option(each.pk, each.name, ages_of(each), f"{each.other_names} {each.code}", each.category) for each in services
    ]
    raise _Unanswered("service", _("What would you like to book?"), options)


def _plan(
    choices: Choices, given: Mapping[str, str], service: Service, professional: Professional | None
) -> HealthPlan | None:
    plans, typed = list(plans_taken(service, professional)), given.get("plan", "")
    if chosen := _among(plans, typed):
        choices.take("plan", chosen.pk, chosen)
    elif plans and typed == PRIVATE:
        choices.take("plan", PRIVATE, _("Private"))
    elif plans or whole_number(typed):  # a plan that is no longer taken must not turn private unasked
        who = professional.pk if professional else None
        usual, first = (private_prices([service], who, first_visit=each).get(service, set()) for each in (False, True))
        options = [Option(PRIVATE, _("Private"), _price_range(usual | first))]
        options += [Option(plan.pk, plan.name) for plan in plans]
        raise _Unanswered("plan", _("Is it a private visit, or with a health plan?"), options)
    elif typed == PRIVATE:
        choices.query["plan"] = PRIVATE
    return chosen


def _location(
    choices: Choices,
    given: Mapping[str, str],
    service: Service,
    plan: HealthPlan | None,
    professional: Professional | None,
) -> Location | None:
    locations = agenda_for().locations_for(service, plan, professional.pk if professional else None)
    typed = given.get("location", "")
    if chosen := _among(locations, typed):
        choices.take("location", chosen.pk, chosen)
    elif locations[1:] and typed == ANY:
        choices.take("location", ANY, _("Wherever is free first"))
    elif locations[1:]:
        options = [Option(each.pk, each.name, each.address) for each in locations]
        raise _Unanswered("location", _("Where?"), [Option(ANY, _("Wherever is free first")), *options])
    return chosen


def _professional(
    choices: Choices, given: Mapping[str, str], service: Service, plan: HealthPlan | None, location: Location | None
) -> Professional | None:
    providers = providers_of(service, plan)
    people = agenda_for().working_at(location, service, providers)
    if len(people) < 2:
        return None
    if given.get("professional") == ANY:
        choices.take("professional", ANY, _("Whoever is free first"))
        return None
    options = [Option(person.pk, person.name, ages_of(person)) for person in people]
    raise _Unanswered("professional", _("With whom?"), [Option(ANY, _("Whoever is free first")), *options])


def _is_first_visit(choices: Choices, given: Mapping[str, str], service: Service, plan: HealthPlan | None) -> bool:
    """Nothing on file may be shown yet, so the visitor is asked."""
    if not (service.first_visit_minutes or (service.first_visit_price is not None and plan is None)):
        return False
    answers = {"yes": _("First visit"), "no": _("Has been here before")}
    if (typed := given.get("first", "")) not in answers:
        options = [Option(value, label) for value, label in answers.items()]
        raise _Unanswered("first", _("Is it the patient's first visit to this clinic?"), options)
    choices.take("first", typed, answers[typed])
    return typed == "yes"
