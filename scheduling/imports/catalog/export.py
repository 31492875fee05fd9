"""The catalog as sheets that can be imported again. Those of an empty catalog serve as templates."""

from collections.abc import Callable, Iterator
from typing import Any

from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from scheduling.imports.catalog.columns import Subject
from scheduling.imports.catalog.wording import in_words, written_day
from scheduling.models import Coverage, Professional, Rate, Service, WorkingHours
from scheduling.models.catalog import not_over

Sheet = Iterator[list[object]]
AGES = ["min_age", "max_age"]
OF_A_SERVICE = [
    *("category", "other_names", "code", "duration_minutes", "price", "first_visit_minutes", "first_visit_price"),
    *(*AGES, "preparation", "preparation_hours", "what_to_bring", "is_return", "active"),
]


def professionals() -> Sheet:
    details = [*AGES, "active"]
    yield [capfirst(_("professional")), *WEEKDAYS.values(), *_headings(Professional, details)]
    for person in Professional.objects.prefetch_related("hours__location"):
        usual = [period for period in person.hours.all() if period.is_usual]
        week = [written_day(period for period in usual if period.weekday == day) for day in WEEKDAYS]
        yield [person.name, *week, *_values(person, details)]


def services() -> Sheet:
    yield [capfirst(_("service")), capfirst(_("professionals")), *_headings(Service, OF_A_SERVICE)]
    for each in Service.objects.prefetch_related("professionals"):
        yield [each.name, "; ".join(person.name for person in each.professionals.all()), *_values(each, OF_A_SERVICE)]


def rotas() -> Sheet:
    rules = ["location", "repeat", "first_day", "last_day", "services"]
    yield [*map(capfirst, [_("professional"), _("day"), _("working hours")]), *_headings(WorkingHours, rules)]
    names = dict(Service.objects.values_list("pk", "name"))
    periods = WorkingHours.objects.filter(not_over(timezone.localdate())).select_related("professional", "location")
    for each in (
        period for period in periods.order_by("professional", "day", "weekday", "start") if not period.is_usual
    ):
        days = [None if each.day else each.get_repeat_display(), each.first_day, each.last_day]
        clocks, only_for = f"{each.start:%H:%M}-{each.end:%H:%M}", "; ".join(names[pk] for pk in each.services)
        yield [each.professional, each.day or each.get_weekday_display(), clocks, each.location, *days, only_for]


def rates() -> Sheet:
    yield list(map(capfirst, [_("service"), _("health plan"), _("professional"), _("price"), _("accepted")]))
    covered, yes = Coverage.objects.order_by("service", "plan"), _("Yes")
    for service, plan, price in covered.values_list("service__name", "plan__name", "price"):
        yield [service, plan, None, price, yes]
    for rate in Rate.objects.select_related("service", "plan", "professional").order_by("service", "plan", "pk"):
        yield [
            rate.service or _("All"),
            rate.plan or _("Private"),
            rate.professional,
            rate.price,
            in_words(rate.accepted),
        ]


def _headings(model: Any, names: list[str]) -> list[object]:
    return [capfirst(model._meta.get_field(name).verbose_name) for name in names]


def _values(row: Professional | Service, names: list[str]) -> list[object]:
    values = (getattr(row, name) for name in names)
    return [in_words(value) if isinstance(value, bool) else value for value in values]


SHEETS: dict[str, Callable[[], Sheet]] = {
    Subject.PROFESSIONALS: professionals,
    Subject.SERVICES: services,
    Subject.ROTAS: rotas,
    Subject.RATES: rates,
}
