"""Narrowing a page to one location. What has no location belongs to all of them, so no filter hides it."""

from collections.abc import Callable
from typing import Any

from django.contrib.admin import SimpleListFilter
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from common.text import whole_number
from scheduling.backends import enabled_connector
from scheduling.backends.ids import VendorIds
from scheduling.backends.systems import vendor_of
from scheduling.models import Location, Professional, WorkingHours
from scheduling.models.catalog import not_over


def is_at(location: Location) -> Q:
    return Q(location=location) | Q(location=None)


def working_at(location: Location) -> QuerySet[Professional]:
    if vendor_of(enabled_connector()):  # the hours that are entered here do not count
        return Professional.objects.filter(pk__in=[who for who, unit in VendorIds().places() if unit == location.pk])
    hours = WorkingHours.objects.filter(is_at(location), not_over(timezone.localdate()))
    return Professional.objects.filter(pk__in=hours.values("professional"))


def offered_at(location: Location) -> QuerySet[Any, Any]:
    """The ids of the services of those who work there."""
    return working_at(location).filter(active=True).values("services")


def locations_to_choose(request: HttpRequest) -> tuple[list[Location], Location | None]:
    """The choices, which a clinic with one location does not need, and the one that the query string names."""
    locations, asked = list(Location.objects.all()), whole_number(request.GET.get("location", ""))
    return locations if len(locations) > 1 else [], next((each for each in locations if each.pk == asked), None)


def at_location(condition: Callable[[Location], Q]) -> type[SimpleListFilter]:
    class AtLocation(SimpleListFilter):
        title = _("location")
        parameter_name = "location"

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(str(each.pk), each.name) for each in locations_to_choose(request)[0]]

        def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
            location = locations_to_choose(request)[1]
            return queryset.filter(condition(location)) if location else queryset

    return AtLocation
