"""The catalog as sheets that can be imported again. Those of an empty catalog serve as templates."""

from collections.abc import Callable, Iterable, Iterator

from django.utils.dates import WEEKDAYS
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from scheduling.imports.catalog.columns import Subject
from scheduling.models import Professional, Rate, Service, WorkingHours

Sheet = Iterator[list[object]]


def written_day(periods: Iterable[WorkingHours]) -> str:
    return ", ".join(f"{period.start:%H:%M}-{period.end:%H:%M}" for period in periods) or _("off")


def professionals() -> Sheet:
    yield [capfirst(_("professional")), *WEEKDAYS.values(), capfirst(_("can be booked"))]
    for person in Professional.objects.prefetch_related("hours"):
        week = [written_day(period for period in person.hours.all() if period.weekday == day) for day in WEEKDAYS]
        yield [person.name, *week, _yes_or_no(person.active)]


def services() -> Sheet:
    texts = [
        _("service"),
        _("duration (minutes)"),
        _("price"),
        _("professionals"),
        _("preparation"),
        _("what to bring"),
        _("can be booked"),
    ]
    yield list(map(capfirst, texts))
    for each in Service.objects.prefetch_related("professionals"):
        people = "; ".join(person.name for person in each.professionals.all())
        before_the_visit = [each.preparation, each.what_to_bring]
        yield [each.name, each.duration_minutes, each.price, people, *before_the_visit, _yes_or_no(each.active)]


def rates() -> Sheet:
    yield list(map(capfirst, [_("service"), _("health plan"), _("professional"), _("price"), _("accepted")]))
    for rate in Rate.objects.select_related("service", "plan", "professional").order_by("service", "plan", "pk"):
        yield [rate.service or _("All"), rate.plan or _("Private"), rate.professional, rate.price, _("Yes")]


def _yes_or_no(value: bool) -> str:
    return _("Yes") if value else _("No")


SHEETS: dict[str, Callable[[], Sheet]] = {
    Subject.PROFESSIONALS: professionals,
    Subject.SERVICES: services,
    Subject.RATES: rates,
}
