"""Keeping our copy of each linked calendar's busy time. A reading that fails leaves the copy as it was."""

from contextlib import nullcontext
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from scheduling.calendars.clashes import reporting_clashes
from scheduling.calendars.errors import GoogleError
from scheduling.calendars.google import Event, Google
from scheduling.calendars.health import review_health
from scheduling.calendars.mirror import (
    LEFT_OUT,
    REMEMBERED_FOR,
    add_events,
    is_ours,
    request_check,
    upcoming_events,
    wording_digest,
)
from scheduling.models import Appointment, BusyTime, GoogleAccount, LinkedCalendar, MirroredEvent, Policy
from tenants.clinics.hours import DAY

POLL_EVERY = timedelta(seconds=60)
POLL_SECONDS = 45
# An event of ours that starts where we put it and ends elsewhere: its id, our end and Google's.
Resized = tuple[str, datetime, datetime]


@dataclass(frozen=True)
class Reading:
    began_at: datetime
    events: list[Event]
    token: str
    # How far ahead the reading reaches. None if it holds only what changed since the last reading.
    until: datetime | None


def poll(calendar_id: int) -> None:
    now = timezone.now()
    row = LinkedCalendar.objects.filter(pk=calendar_id)
    account = GoogleAccount.objects.filter(state=GoogleAccount.State.CONNECTED).first()
    if not row.filter(due_at__lte=now).update(due_at=now + POLL_EVERY if account else None):
        return
    if account and (calendar := row.first()):
        sync(account, calendar, seconds=POLL_SECONDS)


def sync(account: GoogleAccount, calendar: LinkedCalendar, *, seconds: float) -> None:
    try:
        reading = read(Google(account, seconds), calendar)
    except GoogleError as error:
        LinkedCalendar.objects.filter(pk=calendar.pk).update(failures=F("failures") + 1, problem=error.problem)
        review_health()
    else:
        store(calendar, reading)
        if calendar.failures:
            review_health()


def read(google: Google, calendar: LinkedCalendar) -> Reading:
    now = timezone.now()
    needed = now + DAY * (Policy.current().horizon_days + 2)
    until = needed + DAY  # so everything is listed again once a day
    if not calendar.gets_appointments:
        intervals = google.busy_times(calendar.google_id, now - DAY, until)
        return Reading(now, [Event("", interval, is_busy=True) for interval in intervals], "", until)
    # Free/busy cannot tell our own events from the others, so this calendar is listed.
    reaches = calendar.sync_token and calendar.synced_until and calendar.synced_until > needed
    if reaches and (changed := google.events_since(calendar.google_id, calendar.sync_token)):
        return Reading(now, *changed, None)
    return Reading(now, *google.events_between(calendar.google_id, now - DAY, until), until)


@transaction.atomic
def store(calendar: LinkedCalendar, reading: Reading) -> None:
    current = LinkedCalendar.objects.select_for_update().filter(pk=calendar.pk).first()
    if current is None or (current.synced_at and current.synced_at > reading.began_at):
        return  # unlinked, or overtaken by a later reading
    until, is_first = reading.until or current.synced_until, current.synced_at is None
    current.update(synced_at=reading.began_at, synced_until=until, sync_token=reading.token, failures=0, problem="")
    resized = _resized(current, reading)
    if reading.events or reading.until:
        _store_busy_times(current, reading, resized, is_first=is_first)
    if current.gets_appointments:
        _check_our_events(current, reading)
    if shortened := [event_id for event_id, ours, theirs in resized if theirs < ours]:
        request_check(upcoming_events().filter(event_id__in=shortened, due_at=None))


def _resized(calendar: LinkedCalendar, reading: Reading) -> list[Resized]:
    spans = {event.id: event.interval for event in reading.events if event.interval and is_ours(event.id)}
    if not spans:
        return []
    written = MirroredEvent.objects.filter(
        calendar_id=calendar.google_id, appointment__professional=calendar.professional_id
    )
    if not reading.until:  # a full reading reports nearly all of them, and too many to list in a query
        written = written.filter(event_id__in=spans)
    return [
        (event_id, end, span[1])
        for event_id, start, end in written.values_list("event_id", "starts_at", "ends_at")
        if end and (span := spans.get(event_id)) and span[0] == start and span[1] != end
    ]


def _store_busy_times(calendar: LinkedCalendar, reading: Reading, resized: list[Resized], *, is_first: bool) -> None:
    """The time by which a visit's event was lengthened is busy, like any other event."""
    told = {event.id for event in reading.events}
    copy = {
        (event_id, start, end): pk
        for pk, event_id, start, end in calendar.busy_times.values_list("pk", "event_id", "starts_at", "ends_at")
        if reading.until or event_id in told
    }
    busy = {
        (event.id, *event.interval)
        for event in reading.events
        if event.is_busy and event.interval and event.interval[0] < event.interval[1] and not is_ours(event.id)
    }
    busy |= {(event_id, ours, theirs) for event_id, ours, theirs in resized if theirs > ours}
    if busy == copy.keys():
        return
    # A calendar that was just chosen may hold the clinic's own, older events for the same visits.
    with nullcontext() if is_first else reporting_clashes(calendar.professional_id):
        BusyTime.objects.filter(pk__in=[pk for key, pk in copy.items() if key not in busy]).delete()
        BusyTime.objects.bulk_create(
            BusyTime(calendar=calendar, event_id=event_id, starts_at=start, ends_at=end)
            for event_id, start, end in busy - copy.keys()
        )


def _check_our_events(calendar: LinkedCalendar, reading: Reading) -> None:
    """A reading may be older than our last write, so it only says which events the writer should look at."""
    starts = {event.id: event.interval and event.interval[0] for event in reading.events if is_ours(event.id)}
    settled = MirroredEvent.objects.filter(calendar_id=calendar.google_id, due_at=None)
    if reading.until:
        suspects = _out_of_step(calendar, starts, reading.until)
        MirroredEvent.objects.filter(due_at=None, appointment__ends_at__lt=reading.began_at - REMEMBERED_FOR).delete()
    else:
        suspects = [
            event.pk for event in settled.filter(event_id__in=starts) if _differs(event, starts[event.event_id])
        ]
    request_check(settled.filter(pk__in=suspects))
    request_check(settled.filter(appointment=None))


def _out_of_step(calendar: LinkedCalendar, starts: dict[str, datetime | None], until: datetime) -> list[int]:
    """Compare every upcoming visit, which also catches up with renamed patients and with a time disconnected."""
    appointments = Appointment.objects.filter(professional=calendar.professional_id, ends_at__gt=timezone.now())
    missing = appointments.exclude(status__in=LEFT_OUT).exclude(mirrored_events__calendar_id=calendar.google_id)
    add_events(missing.order_by("starts_at"), calendar.google_id)

    full_names = GoogleAccount.objects.filter(full_names=True).exists()
    linked = LinkedCalendar.objects.filter(gets_appointments=True, google_id=calendar.google_id)
    users = set(linked.values_list("professional", flat=True))
    events = upcoming_events().filter(calendar_id=calendar.google_id)
    return [
        event.pk
        for event in events.select_related("appointment__patient__contact", "appointment__professional")
        if (appointment := event.appointment)
        and (
            appointment.status in LEFT_OUT
            or appointment.professional_id not in users
            or (event.starts_at, event.ends_at) != (appointment.starts_at, appointment.ends_at)
            or event.wording_digest != wording_digest(appointment, full_names=full_names)
            or (appointment.starts_at < until and _differs(event, starts.get(event.event_id)))
        )
    ]


def _differs(event: MirroredEvent, starts_in_google: datetime | None) -> bool:
    return starts_in_google != (event.moved_to if event.change else event.starts_at)
