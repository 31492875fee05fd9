"""The catalog as sheets that can be imported again. Those of an empty catalog serve as templates."""

from collections.abc import Callable, Iterator

from django.utils.dates import WEEKDAYS
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from scheduling.imports.catalog.columns import Subject
from scheduling.imports.catalog.wording import in_words, written_day
from scheduling.models import Professional, Rate, Service

Sheet = Iterator[list[object]]


def professionals() -> Sheet:
    yield [capfirst(_("professional")), *WEEKDAYS.values(), capfirst(_("can be booked"))]
    for person in Professional.objects.prefetch_related("hours"):
        week = [written_day(period for period in person.hours.all() if period.weekday == day) for day in WEEKDAYS]
        yield [person.name, *week, in_words(person.active)]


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
        yield [each.name, each.duration_minutes, each.price, people, *before_the_visit, in_words(each.active)]


def rates() -> Sheet:
    yield list(map(capfirst, [_("service"), _("health plan"), _("professional"), _("price"), _("accepted")]))
    for rate in Rate.objects.select_related("service", "plan", "professional").order_by("service", "plan", "pk"):
        yield [rate.service or _("All"), rate.plan or _("Private"), rate.professional, rate.price, _("Yes")]


SHEETS: dict[str, Callable[[], Sheet]] = {
    Subject.PROFESSIONALS: professionals,
    Subject.SERVICES: services,
    Subject.RATES: rates,
}
