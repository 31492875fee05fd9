"""Keeping a clinic's totals up to date. It takes no lock, and any number of workers may do it at once.

A total's row is saved empty before it is counted, and a note is deleted only after the totals that it outdates. So a
change that the count missed either still has its note, or has had the row deleted.
"""

from datetime import UTC, date, timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone

from tenants.clinics.days import Days
from tenants.clinics.hours import DAY
from tenants.models import Change, DayTotal
from tenants.scope import all_clinics
from tenants.totals.tally import Tally, is_outdated

# New rows write no note, so a day waits this long for the transactions that began in it.
SETTLES_IN = timedelta(hours=1)
BATCH = 500
NOTES_AT_ONCE = 20_000
COUNTED_AT_ONCE = 2000


def store_totals(wanted: list[tuple[Tally, Days]]) -> bool:
    """Keep these tallies' totals for those of their days that are over, and no others. False if more are to count."""
    drop_outdated()
    tallies = {tally.name: tally for tally, _days in wanted}
    DayTotal.objects.exclude(name__in=tallies).delete()
    last_over = timezone.localdate(timezone.now() - SETTLES_IN) - DAY
    for tally, days in wanted:
        _make_room(tally, Days(days.first_day, min(days.last_day, last_over)))
    empty = list(DayTotal.objects.filter(rows__isnull=True, name__in=tallies).order_by("-day")[:COUNTED_AT_ONCE])
    for total in empty:
        tally, day = tallies[total.name], Days(total.day, total.day)
        rows = tally.count(day)
        # The settings may have changed since the row was saved.
        DayTotal.objects.filter(pk=total.pk, basis=tally.bases(day)[total.day]).update(rows=rows)
    return len(empty) < COUNTED_AT_ONCE


def drop_unneeded_notes() -> None:
    """Those of clinics that keep no totals. Any that they come to keep is counted after the change."""
    with all_clinics():
        Change.objects.filter(~Exists(DayTotal.objects.filter(clinic=OuterRef("clinic")))).delete()


def drop_outdated() -> None:
    """Not inside a transaction: a count that began meanwhile would miss its changes, and lose their notes."""
    while notes := list(Change.objects.values_list("pk", flat=True)[:NOTES_AT_ONCE]):
        _delete(DayTotal, list(DayTotal.objects.filter(is_outdated()).values_list("pk", flat=True)))
        _delete(Change, notes)


def _make_room(tally: Tally, days: Days) -> None:
    bases, found = tally.bases(days), list(DayTotal.objects.filter(name=tally.name).values_list("pk", "day", "basis"))
    _delete(DayTotal, [pk for pk, day, basis in found if basis != bases.get(day)])
    missing = bases.items() - {(day, basis) for _pk, day, basis in found}
    DayTotal.objects.bulk_create((_empty(tally, *each) for each in sorted(missing)), BATCH, ignore_conflicts=True)


def _empty(tally: Tally, day: date, basis: str) -> DayTotal:
    start, end = Days(day, day).span
    since = start.astimezone(UTC) - tally.looks_back
    return DayTotal(name=tally.name, day=day, basis=basis, topic=tally.topic, since=since, until=end)


def _delete(model: type[DayTotal | Change], ids: list[int]) -> None:
    for start in range(0, len(ids), BATCH):
        model.objects.filter(pk__in=ids[start : start + BATCH]).delete()
